"""What the features of senses and of slots share. Fitting and use make them in the same way."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cxg.constructions.construction import Kind
from cxg.frames import Roleset
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import UNUSED, Keys
from cxg.heuristics import attributes as phrase_attributes
from cxg.heuristics.attributes import AMOUNTS, MANY, Attributes, wordings
from cxg.heuristics.dependencies import DependencyAttributes
from cxg.search.units import NONE, Ints, Units, ints

Floats = NDArray[np.floating[Any]]
Encode = Callable[[Iterable[str]], Iterable[int]]  # attribute values to their ids

STEM = 5  # letters: enough to join "surgeon" to "surgery"
WORDING = "wording"  # the words around a predicate, by which a grammar that goes on knows it again
ROLESET = (
    *("roleset", "sense number", "defined roles", "role functions"),
    *[f"ARG{number} function" for number in range(5)],
    *[f"ARG{number} description" for number in range(4)],
)

_NUMBERED = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
_UNDEFINED = "undefined"
_STEM = re.compile(rf"([a-z]{{1,{STEM}}})[a-z]*")


def of_roleset(name: str, roleset: Roleset | None) -> list[str]:
    """The values of `ROLESET`. The frame files' definitions speak for senses that corpora lack."""
    named = [name, name.rpartition(".")[2]]
    if not roleset:
        return named + [""] * (len(ROLESET) - len(named))
    roles, tag = roleset.roles, roleset.functions.get
    core = sorted([label for label in roles if "ARGM" not in label])
    return [
        *named,
        " ".join(core) or NONE,
        " ".join([f"{label[3:]}:{tag(label, _UNDEFINED) or NONE}" for label in core]) or NONE,
        *[tag(label, _UNDEFINED) or NONE for label in _NUMBERED],
        *[roles.get(label, _UNDEFINED).lower().partition(",")[0] for label in _NUMBERED[:4]],
    ]


def described_words(roleset: Roleset | None) -> dict[str, str]:
    """The stems in a roleset's definition, each with the first role whose description has it.

    >>> described_words(Roleset("find guilty", {"ARG2": "convicted of"}, {}, ()))
    {'find': 'sense', 'guilt': 'sense', 'convi': 'ARG2', 'of': 'ARG2'}
    """
    texts = [*roleset.roles.items(), ("sense", roleset.description)] if roleset else []
    return {stem: place for place, text in texts[::-1] for stem in _STEM.findall(text.lower())}


def eventive_nouns(grammar: Grammar, held_out: Mapping[Any, int]) -> dict[str, int]:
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
    """Makes a row of value ids for each of the `attributes`, and the paper's three heuristics.

    While fitting, `held_out` has the frequencies and link weights that the sentences at hand gave
    to the grammar. Without them, those sentences look as new as a user's will.
    """

    def __init__(
        self,
        grammar: Grammar,
        attributes: Sequence[str],
        encode: Encode,
        held_out: Mapping[Any, int],
    ) -> None:
        self.grammar, self.attributes, self.encode = grammar, attributes, encode
        self.held_out, weights = held_out, grammar.weights
        own = DependencyAttributes(grammar.trees.scheme)
        self._tree = own if grammar.trees.are_dependencies else phrase_attributes
        self._eventive = weights.eventive if weights else eventive_nouns(grammar, held_out)
        self._roleset = cache(lambda name: [*encode(of_roleset(name, grammar.rolesets.get(name)))])
        self._described = cache(lambda name: described_words(grammar.rolesets.get(name)))

    def _predicates(self, units: Units) -> Attributes:
        if "predicates" not in units.known:
            units.known["predicates"] = self._tree.of_predicates(units)
        attributes: Attributes = units.known["predicates"]
        if WORDING in self.attributes:  # few grammars ask for it
            return attributes | {WORDING: wordings(units)}
        return attributes

    def _evokes(self, nouns: Iterable[str]) -> list[str]:
        """How often each evoked a frame."""
        return [noun and AMOUNTS[min(self._eventive.get(noun, 0), MANY)] for noun in nouns]

    def _ids(self, attributes: Attributes, places: Ints | slice = slice(None)) -> dict[str, Ints]:
        """The ids of those that are used, at these places of their columns."""
        if not (names := [name for name in attributes if name in self.attributes]):
            return {}
        values = chain.from_iterable([attributes[name] for name in names])
        ids = ints(self.encode(values)).reshape(len(names), -1)
        return dict(zip(names, ids[:, places], strict=True))

    def _table(self, ids: Mapping[str, Ints], size: int) -> Keys:
        return np.array([*[ids[name] for name in self.attributes], np.full(size, UNUSED)], np.int64)
