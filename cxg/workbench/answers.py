"""The corpus in brackets that a review saves: a line for each word, in the order of reviewing."""

from pathlib import Path
from typing import NamedTuple

from cxg.brackets import COMMENT, Malformed
from cxg.corpus.bracketed import NO_FRAME, read_line, write_line
from cxg.errors import InputError
from cxg.files import require_writable
from cxg.frames import Frame
from cxg.grammar.patch import locked, patch_text, write_patch
from cxg.sentence import Sentence
from cxg.workbench.editing import Stale

SKIPPED = f"{COMMENT} skipped: "  # a comment, so that the word stays unknown to the corpus
OPEN = "?"  # stands for the roleset of a skipped word

Words = tuple[str, ...]
Key = tuple[Words, int]  # a sentence's words, and the place of one


class Answer(NamedTuple):
    """What the file says of a word."""

    place: int  # among the file's lines
    line: str
    frame: Frame | None  # None if the word was skipped


def words_of(sentence: Sentence) -> Words:
    """What a sentence is known by, whatever its spaces and its place in the text."""
    return tuple(["".join(token.split()) for token in sentence.tokens])


def skipping(sentence: Sentence, word: int) -> str:
    """The line that passes over a word."""
    return SKIPPED + write_line(sentence, Frame(OPEN, sentence.span(word, word + 1), ()))


class Answers:
    """The file is the only state, so other tabs, servers and editors may change it too."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._known: dict[str, tuple[Key, Frame | None]] = {}  # by line, to cut tokens only once
        if path == "-" or not Path(path).parent.is_dir():
            raise InputError("cannot save a review here: name a file in a folder that exists", path)
        require_writable(path)
        self.read()

    def read(self) -> dict[Key, Answer]:
        """All that the file now holds, in its order."""
        return self._parsed(self._lines())

    def save(self, line: str, replaced: str | None) -> None:
        """Write a word's line in place of the one that the user saw, if any."""
        key, frame = self._meaning(line)
        with locked(self.path):
            old = self._parsed(lines := self._lines()).get(key)
            if old and old.line not in (replaced, line):
                raise Stale("this word was reviewed elsewhere meanwhile: here is what was saved")
            if old and not (old.frame or frame):  # skipped again, so the other skipped come first
                del lines[old.place]
                old = None
            place = old.place if old else len(lines)
            lines[place : place + 1] = [line]
            write_patch(self.path, "".join([f"{each}\n" for each in lines]))

    def _lines(self) -> list[str]:
        text = patch_text(self.path) if Path(self.path).exists() else ""
        return text.removesuffix("\n").split("\n") if text else []

    def _parsed(self, lines: list[str]) -> dict[Key, Answer]:
        found = {}
        for place, line in enumerate(lines):
            if line.startswith(SKIPPED) or line.strip()[:1] not in ("", COMMENT):
                try:
                    key, frame = self._meaning(line)
                except Malformed as fault:
                    if line.startswith(SKIPPED):
                        continue
                    raise InputError(str(fault), self.path, place + 1) from None
                found[key] = Answer(place, line, frame)
        return found

    def _meaning(self, line: str) -> tuple[Key, Frame | None]:
        if line not in self._known:
            is_skipped = line.startswith(SKIPPED)
            readable = line.removeprefix(SKIPPED).replace(f":{OPEN}>", f":{NO_FRAME}>")
            sentence, frame, _ = read_line(readable if is_skipped else line)
            key = words_of(sentence), frame.predicate.start
            self._known[line] = key, None if is_skipped else frame
        return self._known[line]
