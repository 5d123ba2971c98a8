"""`--parser gold:FILE`: the trees of a file, for sentences that come without them.

It lets a sentence be typed, or taught, in a language whose parser is not spaCy's.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cxg.english.text import tokenise
from cxg.parser.parsing import Parse, own_parses
from cxg.sentence import Sentence


class TreebankParser:
    """Looks each sentence up by its tokens. Any other has no tree."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._known = {_unspaced(sentence.tokens): sentence for sentence in sentences}

    def tokenise(self, text: str, id: str = "1") -> Sentence:
        """A text in the tokens that the file gives it, however it is spaced."""
        if not (known := self._known.get(_unspaced([text]))):
            return tokenise(text, id)
        spelling = "".join([rf"\s*({re.escape(token)})" for token in known.tokens])
        if not (found := re.match(spelling, text)):  # a space stands inside a token
            return replace(known, id=id)
        offsets = tuple([found.start(group + 1) for group in range(len(known.tokens))])
        return replace(known, id=id, text=text, offsets=offsets)

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """Each sentence's tree, if the file has it."""
        pairs = [(each, self._known.get(_unspaced(each.tokens))) for each in sentences]
        return [own_parses(known) if known and _cut_alike(known, s) else [] for s, known in pairs]


def _cut_alike(one: Sentence, other: Sentence) -> bool:
    """A line of brackets has no room for the space in a token such as "10 000"."""
    return [*map(_unspaced, one.tokens)] == [*map(_unspaced, other.tokens)]


def _unspaced(words: Iterable[str]) -> str:
    return "".join("".join(words).split())
