"""`--parser gold:FILE`: the trees of a file, for sentences that come without them.

It lets a sentence be typed, or taught, in a language whose parser is not spaCy's.
"""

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
        known = self._known.get(_unspaced([text]))
        return replace(known, id=id) if known else tokenise(text, id)

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """Each sentence's tree, if the file has it."""
        pairs = [(each, self._known.get(_unspaced(each.tokens))) for each in sentences]
        return [
            own_parses(known) if known and known.tokens == s.tokens else [] for s, known in pairs
        ]


def _unspaced(words: Iterable[str]) -> str:
    return "".join("".join(words).split())
