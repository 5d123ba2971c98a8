r"""Sentences in brackets, a frame to a line, as people type them and as a review saves them.

    # id: recipes:3
    <Stir:stir.01> [ARG1 the stock] and serve.
    Stir [ARG1 the stock] and <serve:serve.02>.
    Stir the <stock:none> and serve.

Lines with the same text are one sentence. Only the words in angle brackets are annotated: of any
other, the file does not say whether it evokes a frame. A patch is read as the examples that its
comments keep.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import IO

from cxg.brackets import COMMENT, Malformed, Mark, Marked, bracketed, escaped, read, unescaped
from cxg.corpus.labels import MODIFIERS, is_propbank_label, long_label, roleset_name
from cxg.corpus.tables import Lines
from cxg.english.text import tokenise
from cxg.errors import InputError
from cxg.files import StrPath, plain_name
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import Sentence, Span

NO_FRAME = "none"
TOKENS = "\\tokens "  # starts a line whose tokens are just what stands between its spaces
OWN = "\\own "  # and, before that, one whose roleset and labels are not PropBank's
EXAMPLE = re.compile(rf"\s*{COMMENT}\s*example:(?=.*<.*:.*>)", re.IGNORECASE)  # in a patch

_ROLESET = re.compile(r"[^\W_][\w'.-]*\.\w+")
_PREDICATE = re.compile(rf":\s*({_ROLESET.pattern}|{NO_FRAME})\s*>", re.IGNORECASE)
_TOKENS = re.compile(r"\s*\\tokens\s", re.IGNORECASE)
_OWN = re.compile(r"\s*\\own\s", re.IGNORECASE)
_ID = re.compile(rf"\s*{COMMENT}\s*id\s*:\s*(\S.*)", re.IGNORECASE)
_NO_FRAMES = re.compile(rf"\s*{COMMENT} No frames:")
# A concordance's line ends in the sentence's id, and the names of the frame's constructions.
_SENTENCE_ID = re.compile(r"(?<=\S) {2,}[^\s\[\]<>]*\d(?: {2,}[\w,-]+)?$")


def is_line(line: str) -> bool:
    """Whether a line can only be of this format, or a patch's example."""
    line = line.lstrip("\ufeff")
    if _is_comment(line):
        return bool(EXAMPLE.match(line) or _NO_FRAMES.match(line))
    return (
        "<" in line
        and bool(_PREDICATE.search(line) or _OWN.match(line))
        and not re.match(r'\s*\{\s*"', line)
    )


def read_line(line: str, own: bool = False) -> tuple[Sentence, Frame, Marked]:
    r"""A line's sentence, its frame, whose roleset may be `NO_FRAME`, and where the marks stood.

    With `own`, or after that prefix, any roleset and any labels will do.

    >>> read_line(r"\tokens PS. <Love:love.01> it!")[0].tokens
    ('PS.', 'Love', 'it!')
    """
    if prefix := _OWN.match(line):
        own, line = True, " " * prefix.end() + line[prefix.end() :]
    given, line = _without_prefix(_SENTENCE_ID.sub("", line.rstrip()))
    text, predicate, marks = marked = read(line)
    sentence = _sentence(text, given)
    if predicate.name.lower() == NO_FRAME and marks:
        raise Malformed("a word that evokes no frame has no roles", marks[0].column)
    if predicate.name.lower() != NO_FRAME and not (own or _ROLESET.fullmatch(predicate.name)):
        cause = "is no roleset: write one with its sense, such as give.01, or none"
        raise Malformed(f"{predicate.name} {cause}", predicate.column)
    words, roles = _span(sentence, predicate), tuple([_role(sentence, m, own) for m in marks])
    name = predicate.name if own and predicate.name.lower() != NO_FRAME else predicate.name.lower()
    return sentence, Frame(roleset_name(name), words, roles), marked


def write_line(sentence: Sentence, frame: Frame, own: bool = False) -> str:
    """The line for a frame, over these very tokens. `read_line` needs `own` if it `is_own`."""
    prefix, written = _as_written(sentence)
    return OWN * own + prefix + bracketed(written, _moved(frame, written))


def is_own(frame: Frame) -> bool:
    """Whether its roleset or one of its labels is not in PropBank's style."""
    is_roleset = frame.roleset == NO_FRAME or _ROLESET.fullmatch(frame.roleset)
    return not (is_roleset and all(is_propbank_label(role.label) for role in frame.roles))


def write_lines(frameset: FrameSet) -> str:
    """A line for each frame and for each word that is known to evoke none, or else a comment."""
    sentence, frames = frameset.sentence, list(frameset.frames)
    frameless = (frameset.annotated or frozenset()) - {frame.evoking_token for frame in frames}
    frames += [Frame(NO_FRAME, sentence.span(word, word + 1), ()) for word in frameless]
    frames.sort(key=lambda frame: frame.predicate.start)
    if frames:
        return "".join([write_line(sentence, frame, is_own(frame)) + "\n" for frame in frames])
    if frameset.error:
        why = escaped(f"Refused, since {frameset.error}: {frameset.text}")
        return f"{COMMENT} {why.strip()}\n"
    prefix, written = _as_written(sentence)
    return f"{COMMENT} No frames: {prefix}{escaped(written.text).strip()}".rstrip() + "\n"


def parse(lines: Lines, path: StrPath) -> Iterator[FrameSet]:
    """The sentences, in the order of their first lines.

    A line joins the last sentence that has its tokens. If that one has another id, or has this
    word marked already, the line starts a sentence of its own.
    """
    found: list[tuple[Sentence, dict[int, Frame]]] = []
    last: dict[tuple[str, ...], tuple[Sentence, dict[int, Frame]]] = {}
    for id, sentence, frame in _entries(lines, path):
        first, frames = last.get(sentence.tokens, (None, {}))
        if not (first and frame) or id not in (None, first.id) or frame.predicate.start in frames:
            first, frames = replace(sentence, id=id or str(len(found) + 1)), {}
            last[sentence.tokens] = first, frames
            found.append((first, frames))
        if frame:
            frames[frame.predicate.start] = _moved(frame, first)
    for sentence, frames in found:
        evoked = [frames[word] for word in sorted(frames) if frames[word].roleset != NO_FRAME]
        yield FrameSet(sentence, tuple(evoked), annotated=frozenset(frames))


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write each sentence's id and lines."""
    for frameset in framesets:
        file.write(f"{COMMENT} id: {' '.join(frameset.id.split())}\n{write_lines(frameset)}\n")


def _entries(lines: Lines, path: StrPath) -> Iterator[tuple[str | None, Sentence, Frame | None]]:
    """What each line says, with the id that stood just before it."""
    lines, id = [(number, line.lstrip("\ufeff").rstrip()) for number, line in lines], None
    is_patch = plain_name(path).endswith(".patch") or (
        any(EXAMPLE.match(line) for _, line in lines)
        and not any(is_line(line) for _, line in lines if not _is_comment(line))
    )
    for number, line in lines:
        try:
            if named := _ID.match(line):
                id = named[1]
                continue
            if kept := EXAMPLE.match(line):
                yield id, *read_line(" " * kept.end() + line[kept.end() :])[:2]
            elif is_patch:
                continue
            elif empty := _NO_FRAMES.match(line):
                given, text = _without_prefix(line[empty.end() :])
                yield id, _sentence(unescaped(text).strip(), given), None
            elif line and not _is_comment(line):
                yield id, *read_line(line)[:2]
            else:
                continue
        except Malformed as fault:
            raise InputError(str(fault), path, number) from None
        id = None


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENT)


def _without_prefix(line: str) -> tuple[bool, str]:
    """Whether the tokens are given. Spaces take the prefix's place, so that columns hold."""
    prefix = _TOKENS.match(line)
    return (True, " " * prefix.end() + line[prefix.end() :]) if prefix else (False, line)


@lru_cache(maxsize=16)
def _sentence(text: str, given: bool) -> Sentence:
    if not given:
        return tokenise(text)
    words = list(re.finditer(r"\S+", text))
    return Sentence("1", text, tuple([w[0] for w in words]), tuple([w.start() for w in words]))


def _as_written(sentence: Sentence) -> tuple[str, Sentence]:
    """The prefix that keeps a sentence's tokens, if it needs one, and the sentence to write."""
    again = _sentence(" ".join(sentence.text.split()), False)
    if again.tokens == tuple([re.sub(r"\s+", " ", token) for token in sentence.tokens]):
        return "", sentence
    return TOKENS, Sentence.from_tokens(["".join(token.split()) for token in sentence.tokens])


def _moved(frame: Frame, sentence: Sentence) -> Frame:
    """The frame in a sentence that has the same tokens, but perhaps other spaces."""
    roles = [Role(role.label, sentence.span(role.start, role.end)) for role in frame.roles]
    predicate = sentence.span(frame.predicate.start, frame.predicate.end)
    return Frame(frame.roleset, predicate, tuple(roles))


def _role(sentence: Sentence, mark: Mark, own: bool) -> Role:
    label, span = long_label(mark.name).upper(), _span(sentence, mark)
    if own and mark.name:
        return Role(long_label(mark.name), span)
    if label == "V" or not is_propbank_label(label):
        cause = f"{mark.name} is no label: write ARG0 to ARG5, or ARGM- and one of {MODIFIERS}"
        raise Malformed(cause, mark.column)
    return Role(label, span)


def _span(sentence: Sentence, mark: Mark) -> Span:
    start = max(bisect_right(sentence.offsets, mark.start) - 1, 0)
    end = bisect_left(sentence.offsets, mark.end)
    if start < end and sentence.span(start, start + 1).end_char <= mark.start:
        start += 1
    if start >= end:
        raise Malformed("these brackets hold no word", mark.column)
    for token in (sentence.span(start, start + 1), sentence.span(end - 1, end)):
        if token.start_char < mark.start or mark.end < token.end_char:
            raise Malformed(f"a bracket cuts through the token {token.text}", mark.column)
    return sentence.span(start, end)
