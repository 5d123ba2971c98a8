"""What the features of senses and of slots share. Fitting and use make them in the same way.

They are made for many predicates at once, since an array operation costs more than its numbers.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.constructions import Construction, Kind
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.attributes.predicate import of_predicate
from cxg.heuristics.attributes.roleset import described_words, of_roleset
from cxg.heuristics.attributes.values import amount
from cxg.heuristics.weights import Keys

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Floats = NDArray[np.float32]
Encode = Callable[[Iterable[str]], list[int]]  # attribute values to their ids


def context(structure: InitialStructure, word: Unit) -> list[str]:
    """The values of a predicate's attributes, which its senses and slots share."""
    if (values := structure.contexts.get(word)) is None:
        values = structure.contexts[word] = [*of_predicate(structure, word).values()]
    return values


def as_table(ids: list[int], rows: int) -> Keys:
    """Ids that were gathered row after row, as an array."""
    return np.fromiter(ids, np.int64, len(ids)).reshape(rows, -1)


def eventive_nouns(grammar: "Grammar", held_out: Mapping[Any, int]) -> dict[str, int]:
    """How often each noun evoked its commonest frame, which is the mark of a light verb's object.

    These are stored with the weights, so that editing a noun leaves its verb's analysis be.
    """
    counts = {}
    for name, construction in sorted(grammar.inventory.items()):
        if construction.kind is Kind.LEXICAL and name.endswith("(n)"):
            links = grammar.network.neighbours(name).items()
            weights = [weight - held_out.get((name, other), 0) for other, weight in links]
            if count := max(weights, default=0):
                counts[name.removesuffix("(n)")] = count
    return counts


class Features:
    """Rows of attribute value ids, and the values of the paper's three heuristics.

    While fitting, `held_out` has the frequencies and link weights that the sentences at hand gave
    to the grammar. Without them, those sentences look as new as a user's will.
    """

    def __init__(self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int]) -> None:
        self.grammar, self.encode, self.held_out = grammar, encode, held_out
        weights = grammar.weights
        self._eventive = weights.eventive if weights else eventive_nouns(grammar, held_out)
        self.roleset = cache(self._roleset)
        self.described = cache(lambda name: described_words(grammar.rolesets.get(name)))
        self.evokes = lru_cache(maxsize=20_000)(self._evokes)

    def _roleset(self, name: str) -> list[int]:
        return self.encode(of_roleset(name, self.grammar.rolesets.get(name)).values())

    def _evokes(self, noun: str) -> int:
        return self.encode([amount(self._eventive.get(noun, 0)) if noun else ""])[0]

    def _link(self, first: str | None, second: str | None) -> int:
        weight = self.grammar.network.neighbours(first or "").get(second or "", 0)
        return weight - self.held_out.get((first, second), 0)

    def _frequency(self, construction: Construction) -> int:
        return construction.frequency - self.held_out.get(construction.name, 0)
