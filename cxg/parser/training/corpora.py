"""The sentences that a parser is trained on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cxg.frames import FrameSet
from cxg.parser.chances import Chances
from cxg.sentence import Sentence


class Example(NamedTuple):
    """A sentence's annotation, and the tokens of which it says whether they evoke a frame."""

    gold: FrameSet
    known: Collection[int]
    chances: Chances = Chances()  # if a teacher made the annotation

    @classmethod
    def whole(cls, gold: FrameSet) -> "Example":
        """A sentence whose every word is annotated."""
        return cls(gold, range(len(gold.tokens)))

    @classmethod
    def bare(cls, words: Sequence[str]) -> "Example":
        """A sentence of which nothing is known."""
        return cls(FrameSet(Sentence.from_tokens(words)), ())


class Corpus(NamedTuple):
    """Examples, and how many times an epoch goes through them."""

    examples: Sequence[Example]
    weight: float = 1
