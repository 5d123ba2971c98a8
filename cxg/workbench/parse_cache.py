"""A parser that remembers, since a corpus is comprehended again after each change to the patch."""

from collections.abc import Sequence
from threading import Lock

from cxg.parser.parsers import tokeniser
from cxg.parser.parsing import Parse, Parser
from cxg.sentence import Sentence

MOST_TOKENS = 60_000  # each keeps its vectors for the role scorer


class CachingParser:
    """The oldest parses give way. It is for parsers that go by the words alone."""

    def __init__(self, parser: Parser, room: int = MOST_TOKENS) -> None:
        self._parser, self._room = parser, room
        self.tokenise = tokeniser(parser)
        self._known: dict[tuple[str, tuple[str, ...]], list[Parse]] = {}
        self._turn = Lock()  # a search may parse while a sentence is comprehended

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """For each sentence, the parses that cover its tokens from left to right."""
        with self._turn:
            return self._parse(sentences)

    def _parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        known, keys = self._known, [(sentence.text, sentence.tokens) for sentence in sentences]
        fresh = {key: each for key, each in zip(keys, sentences, strict=True) if key not in known}
        if fresh:
            known.update(zip(fresh, self._parser.parse([*fresh.values()]), strict=True))
            self._room -= sum(len(tokens) for _, tokens in fresh)
        found = [known[key] for key in keys]
        while self._room < 0:
            del known[oldest := next(iter(known))]
            self._room += len(oldest[1])
        return found
