"""Examples: corrected sentences in brackets, as users give them and as a patch keeps them."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cxg.brackets import COMMENT, Malformed, Mark, bracketed, read
from cxg.corpus.labels import MODIFIERS, is_propbank_label, long_label, roleset_name
from cxg.english.text import tokenise
from cxg.english.words import lemma, plain
from cxg.errors import CxgError, InputError
from cxg.files import StrPath
from cxg.frames import CORE, Frame, Role
from cxg.parser.parsing import MAX_WINDOW_TOKENS
from cxg.sentence import Sentence, Span

NO_FRAME = "none"
KEPT = f"{COMMENT} example: "  # starts the comment in which a patch keeps one
MAX_CHARACTERS = 20 * MAX_WINDOW_TOKENS

_KEPT = re.compile(rf"\s*{COMMENT}\s*example:", re.IGNORECASE)
_ROLESET = re.compile(r"[^\W_][\w'.-]*\.\w+")
# A concordance's line ends in the sentence's id, and the names of the frame's constructions.
_SENTENCE_ID = re.compile(r"(?<=\S) {2,}[^\s\[\]<>]*\d(?: {2,}[\w,-]+)?$")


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
        return bracketed(self.sentence, self.frame or Frame(NO_FRAME, self.predicate, ()))

    @property
    def subject(self) -> tuple[int, tuple[str, ...]]:
        """What it speaks of: two examples with the same subject must say the same."""
        words = [plain(token).lower() for token in self.sentence.tokens]
        return self.predicate.start, tuple(words[:-1] if words[-1] == "." else words)

    def is_met_by(self, frame: Frame | None) -> bool:
        """Whether a frame has the example's roleset and spans."""
        return _outline(frame) == _outline(self.frame)


def read_example(line: str, path: StrPath = "example", number: int = 1) -> Example:
    """The example on a line. `path` and `number` say where it stood.

    >>> example = read_example("[a0 Sarah] <sleeps:Sleep.01>.")
    >>> print(example)
    [ARG0 Sarah] <sleeps:sleep.01>.
    """
    try:
        if len(line) > MAX_CHARACTERS:
            raise Malformed(f"an example has at most {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)
        if half := re.search("[\ud800-\udfff]", line):
            raise Malformed("this is half of a character: give UTF-8", half.start() + 1)
        text, predicate, roles = read(_SENTENCE_ID.sub("", line.rstrip()))
        sentence = tokenise(text)
        if len(sentence.tokens) > MAX_WINDOW_TOKENS:
            raise Malformed(f"an example has at most {MAX_WINDOW_TOKENS} tokens", 1)
        span = _span(sentence, predicate)
        return Example(sentence, span, _frame(sentence, predicate, roles), f"{path}:{number}")
    except Malformed as fault:
        raise MalformedExample(fault.cause, path, number, fault.column) from None


def read_examples(lines: Iterable[tuple[int, str]], path: StrPath) -> list[Example]:
    """Those of a file that has one a line, among blank lines and comments."""
    examples, faults = [], []
    for number, line in lines:
        if (line := line.lstrip("\ufeff")).strip() and not line.lstrip().startswith(COMMENT):
            try:
                examples.append(read_example(line, path, number))
            except MalformedExample as fault:
                faults.append(fault)
    if faults[1:]:
        listed = "".join([f"\n  {fault}" for fault in faults])
        raise CxgError(f"{len(faults):,} lines are no examples, so none was taught:{listed}")
    if faults:
        raise faults[0]
    return examples


def kept_in(patch: str, path: StrPath) -> list[Example]:
    """Those in a patch's comments. A comment without a predicate in it is only a comment."""
    return [
        read_example(" " * found.end() + line[found.end() :], path, number)
        for number, line in enumerate(patch.split("\n"), 1)
        if (found := _KEPT.match(line)) and re.search("<.*:.*>", line)
    ]


def mentions(sentence: Sentence, words: Collection[str]) -> bool:
    """Whether some token is one of these words, or could have one as its lemma."""
    tags = ("NN", "VBD", "NNS", "JJR", "MD")
    return any(lemma(token, tag) in words for token in sentence.tokens for tag in tags)


def _frame(sentence: Sentence, predicate: Mark, marks: tuple[Mark, ...]) -> Frame | None:
    if predicate.name.lower() == NO_FRAME:
        if marks:
            raise Malformed("a word that evokes no frame has no roles", marks[0].column)
        return None
    if not _ROLESET.fullmatch(predicate.name):
        cause = (
            f"{predicate.name} is no roleset: write one with its sense, such as give.01, or none"
        )
        raise Malformed(cause, predicate.column)
    words, roles = _span(sentence, predicate), list[Role]()
    for mark in marks:
        label, span = long_label(mark.name).upper(), _span(sentence, mark)
        if label == "V" or not is_propbank_label(label):
            cause = f"{mark.name} is no label: write ARG0 to ARG5, or ARGM- and one of {MODIFIERS}"
            raise Malformed(cause, mark.column)
        if label in CORE and any(role.label == label for role in roles):
            raise Malformed(f"{label} is given twice: its second part is C-{label}", mark.column)
        if label == "C-V" and span.start == words.end:
            words = sentence.span(words.start, span.end)
        else:
            roles.append(Role(label, span))
    return Frame(roleset_name(predicate.name.lower()), words, tuple(roles))


def _span(sentence: Sentence, mark: Mark) -> Span:
    tokens = [sentence.span(place, place + 1) for place in range(len(sentence.tokens))]
    inside = [t for t in tokens if t.start_char < mark.end and mark.start < t.end_char]
    if not inside:
        raise Malformed("these brackets hold no word", mark.column)
    for token in inside:
        if token.start_char < mark.start or mark.end < token.end_char:
            raise Malformed(f"a bracket cuts through the token {token.text}", mark.column)
    return sentence.span(inside[0].start, inside[-1].end)


def _outline(frame: Frame | None) -> object:
    if frame is None:
        return None
    roles = {(role.label, role.start, role.end) for role in frame.roles}
    return frame.roleset, frame.predicate.end, roles
