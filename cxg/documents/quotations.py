"""Quotations, which may run over several sentences, and who speaks in each.

    The mayor said: "We shut the school. | The builder faked the permits." | It rained.
    ╰────────────────────────── one passage ──────────────────────────────╯  ╰─ one ──╯

A speaker may be named after the quotation, so a text is read in *passages*, in which every
quotation that opens also closes. The text alone decides where they end, and a chunk never cuts one.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from cxg.english.masks import without_fillers
from cxg.english.reading import masked

Item = TypeVar("Item")
Place = tuple[int, int]  # a sentence of the passage, and a character of that

LONGEST_PASSAGE = 40  # sentences: a quotation mark that stays open for longer was astray
LONGEST_SENTENCE = 50_000  # characters: a longer one has too many tokens to get frames
FEWEST_WORDS = 3  # of speech that does not end as a sentence does

_MARK = re.compile(r"""["“”«»]|(?<![\w.,!?])['‘](?=[A-Z])|(?<=[^\ss])['’](?!\w)""")
_MAY_HIDE_MARKS = re.compile("[<&â]")
_ENDS_SPEECH = re.compile(r"[.,!?…;—]\s*\Z")


class Quotation(NamedTuple):
    """From an opening mark to the closing one, or else to where the quotation is given up."""

    start: Place
    end: Place
    closed: bool


def passages(items: Iterable[Item], text: Callable[[Item], str]) -> Iterator[list[Item]]:
    """The sentences of one text, in runs that no quotation reaches out of.

    >>> list(passages(['"Go.', 'Now," she said.', "He went."], str))
    [['"Go.', 'Now," she said.'], ['He went.']]
    """
    passage, marks = [], _Marks()
    for item in items:
        passage.append(item)
        marks.read(text(item))
        if not marks.opened or len(passage) == LONGEST_PASSAGE:
            yield passage
            passage, marks = [], _Marks()
    if passage:
        yield passage


def quotations(texts: Sequence[str]) -> list[Quotation]:
    """The outermost quotations of a passage that are speech, and no mere title or term."""
    marks = _Marks()
    for text in texts:
        marks.read(text)
    if marks.opened:
        marks.found.append(Quotation(marks.opened, (len(texts) - 1, len(texts[-1])), False))
    return [each for each in marks.found if _is_speech(each, texts)]


def _is_speech(quotation: Quotation, texts: Sequence[str]) -> bool:
    (first, start), (last, end), _ = quotation
    words, rest = texts[last][start + 1 : end], texts[last][end + 1 :]
    if first != last:
        return True
    is_introduced = texts[first][:start].rstrip()[-1:] in ("", ":", ",")
    is_ended = bool(_ENDS_SPEECH.search(words))
    return is_introduced and (is_ended or (len(words.split()) >= FEWEST_WORDS and rest[:1] in ".,"))


class _Marks:
    """Pairs the quotation marks of a passage, a sentence at a time."""

    def __init__(self) -> None:
        self.found: list[Quotation] = []
        self.opened: Place | None = None
        self._is_single, self._depth, self._sentence, self._length = False, 0, -1, 0

    def read(self, text: str) -> None:
        self._sentence += 1
        mask = text if len(text) <= LONGEST_SENTENCE else ""
        mask = masked(mask) if _MAY_HIDE_MARKS.search(mask) else mask
        for mark in _MARK.finditer(mask):
            self._take(mark[0] in "'‘’", _opens(mask, mark.start()), mark.start())
        self._length = len(text)

    def _take(self, is_single: bool, opens: bool | None, character: int) -> None:
        place = self._sentence, character
        if not self.opened:
            if opens is not False:
                self.opened, self._is_single, self._depth = place, is_single, 0
        elif is_single != self._is_single:
            return
        elif opens and not character:  # each paragraph of a long quotation opens it again
            self.found.append(Quotation(self.opened, (self._sentence - 1, self._length), False))
            self.opened, self._depth = place, 0
        elif opens or self._depth:
            self._depth += 1 if opens else -1
        else:
            self.found.append(Quotation(self.opened, place, True))
            self.opened = None


def _opens(text: str, place: int) -> bool | None:
    """None, if a straight mark has a space on both sides."""
    if (mark := text[place]) not in "\"'":
        return mark in "“«‘"
    before = without_fillers(text[max(place - 9, 0) : place])[-1:]
    after = without_fillers(text[place + 1 : place + 9])[:1]
    if before.strip() and before not in "([:—":
        return before == "," and after.isalpha()
    return True if after.strip() else (False if before.strip() else None)
