"""What a backend is given: tokens that lead back to their text, and perhaps a tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

HIDDEN_WORD = "[WORD]"  # what a skeleton corpus has in place of each word
ROOT = -1  # the head of a word that depends on none


class Phrase(NamedTuple):
    """A labelled node of a tree, over the tokens from `start` up to `end`."""

    label: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Tree:
    """A constituency tree, flat: a tag for each token, and the phrases from the top down.

    (S (NP Sarah/NNP) (VP sleeps/VBZ)) has the phrases S 0-2, NP 0-1 and VP 1-2.
    The TOP node is left out, so a tree may have several topmost phrases, or none.
    """

    tags: tuple[str, ...]
    phrases: tuple[Phrase, ...]


class Dependencies(NamedTuple):
    """A dependency tree, as columns with a cell for each token. What is unknown is empty."""

    heads: tuple[int, ...]  # the place of the token that each depends on, or `ROOT`
    relations: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    fine_tags: tuple[str, ...]  # a second set, where a treebank has its own beside universal ones
    morphology: tuple[str, ...]  # as in "Case=Gen|Number=Sing"


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens `start` up to but not including `end`, and the characters that they cover."""

    start: int
    end: int
    start_char: int
    end_char: int
    text: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """A tokenised sentence. Only the gold parser reads `tree`, `lemmas` and `dependencies`."""

    id: str
    text: str
    tokens: tuple[str, ...]
    offsets: tuple[int, ...]  # where in `text` each token starts
    tree: Tree | None = None
    lemmas: tuple[str, ...] | None = None  # of a skeleton: its predicates', and "" elsewhere
    dependencies: Dependencies | None = field(default=None, compare=False)

    @classmethod
    def from_tokens(
        cls,
        tokens: Sequence[str],
        id: str = "1",
        tree: Tree | None = None,
        lemmas: tuple[str, ...] | None = None,
    ) -> "Sentence":
        """A sentence whose text is its tokens with spaces between.

        >>> Sentence.from_tokens(["Sarah", "sleeps", "."]).span(1, 2)
        Span(start=1, end=2, start_char=6, end_char=12, text='sleeps')
        """
        offsets = tuple(accumulate([len(token) + 1 for token in tokens], initial=0))[:-1]
        return cls(id, " ".join(tokens), tuple(tokens), offsets, tree, lemmas)

    @property
    def is_skeleton(self) -> bool:
        """Whether the corpus left its words out."""
        return self.lemmas is not None

    def span(self, start: int, end: int) -> Span:
        """The tokens from `start` up to `end`, with their characters."""
        start_char = self.offsets[start]
        end_char = self.offsets[end - 1] + len(self.tokens[end - 1])
        return Span(start, end, start_char, end_char, self.text[start_char:end_char])
