"""Examples: corrected sentences in brackets, as users give them and as a patch keeps them."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from cxg.brackets import COMMENT, Malformed, Mark
from cxg.corpus.bracketed import NO_FRAME, OWN, is_own, read_line, write_line
from cxg.english.british import american_spellings
from cxg.english.words import lemma, plain
from cxg.errors import CxgError, InputError
from cxg.files import StrPath
from cxg.frames import CORE, Frame, Role
from cxg.parser.parsing import MAX_WINDOW_TOKENS
from cxg.sentence import Sentence, Span

MAX_CHARACTERS = 20 * MAX_WINDOW_TOKENS


class MalformedExample(InputError):
    """An example that cannot be read, with its file, line and column."""

    def __init__(self, cause: str, path: StrPath, line: int, column: int) -> None:
        super().__init__(cause, path, line)
        self.args, self.column = (cause, path, line, column), column

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.cause}"


class Example(NamedTuple):
    """A sentence, and all of the frame that some of its words should evoke."""

    sentence: Sentence
    predicate: Span
    frame: Frame | None  # None if they should evoke none
    place: str  # its file and line

    def __str__(self) -> str:
        frame = self.frame or Frame(NO_FRAME, self.predicate, ())
        core = [role.label for role in frame.roles if role.label in CORE]
        return write_line(self.sentence, frame, own=is_own(frame) or len({*core}) < len(core))

    @property
    def subject(self) -> tuple[int, tuple[str, ...]]:
        """What it speaks of: a later example with the same subject replaces this one."""
        words = [plain(token).lower() for token in self.sentence.tokens]
        return self.predicate.start, tuple(words[:-1] if words[-1] == "." else words)

    def is_met_by(self, frame: Frame | None) -> bool:
        """Whether a frame has the example's roleset and spans."""
        return _outline(frame) == _outline(self.frame)


def read_example(
    line: str, path: StrPath = "example", number: int = 1, own: bool = False
) -> Example:
    """The example on a line. `path` and `number` say where it stood.

    With `own`, its roleset and labels need not be PropBank's.

    >>> example = read_example("[a0 Sarah] <sleeps:Sleep.01>.")
    >>> print(example)
    [ARG0 Sarah] <sleeps:sleep.01>.
    """
    try:
        if len(line) > MAX_CHARACTERS:
            raise Malformed(f"an example has at most {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)
        if half := re.search("[\ud800-\udfff]", line):
            raise Malformed("this is half of a character: give UTF-8", half.start() + 1)
        sentence, frame, marked = read_line(line, own)
        if len(sentence.tokens) > MAX_WINDOW_TOKENS:
            raise Malformed(f"an example has at most {MAX_WINDOW_TOKENS} tokens", 1)
        whole = _whole(sentence, frame, marked.roles, own or line.lstrip().startswith(OWN))
        return Example(sentence, frame.predicate, whole, f"{path}:{number}")
    except Malformed as fault:
        raise MalformedExample(fault.cause, path, number, fault.column) from None


def read_examples(
    lines: Iterable[tuple[int, str]], path: StrPath, own: bool = False
) -> list[Example]:
    """Those of a file that has one a line, among blank lines and comments."""
    examples, faults = [], []
    for number, line in lines:
        if (line := line.lstrip("\ufeff")).strip() and not line.lstrip().startswith(COMMENT):
            try:
                examples.append(read_example(line, path, number, own))
            except MalformedExample as fault:
                faults.append(fault)
    if faults[1:]:
        listed = "".join([f"\n  {fault}" for fault in faults])
        raise CxgError(f"{len(faults):,} lines are no examples, so none was taught:{listed}")
    if faults:
        raise faults[0]
    return examples


def mentions(sentence: Sentence, words: Collection[str]) -> bool:
    """Whether some token is one of these words, or could have one as its lemma."""
    return any(not forms(token).isdisjoint(words) for token in sentence.tokens)


@lru_cache(maxsize=100_000)
def forms(token: str) -> frozenset[str]:
    """All that a construction could know a token as: its word, and its lemma under any tag."""
    lemmas = {lemma(token, tag) for tag in ("NN", "VBD", "NNS", "JJR", "MD")}
    return frozenset(lemmas.union(*map(american_spellings, lemmas)))


def _whole(sentence: Sentence, frame: Frame, marks: tuple[Mark, ...], own: bool) -> Frame | None:
    """The frame as the grammar would give it, where a particle beside its verb is part of it."""
    words, roles = frame.predicate, list[Role]()
    for role, mark in zip(frame.roles, marks, strict=True):
        if (
            (label := role.label) in CORE
            and not own
            and any(other.label == label for other in roles)
        ):
            raise Malformed(f"{label} is given twice: its second part is C-{label}", mark.column)
        if label == "C-V" and not own and role.start == words.end:
            words = sentence.span(words.start, role.end)
        else:
            roles.append(role)
    return None if frame.roleset == NO_FRAME else Frame(frame.roleset, words, tuple(roles))


def _outline(frame: Frame | None) -> object:
    if frame is None:
        return None
    roles = {(role.label, role.start, role.end) for role in frame.roles}
    return frame.roleset, frame.predicate.end, roles
