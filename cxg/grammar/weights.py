"""The weights of the learned heuristic.

A feature is a template, such as ("roleset", "preposition"), with a value for each of its one to
three attributes, such as ("give.01", "to"). It is packed without loss into one integer key, so all
of a predicate's features are looked up by a few array operations.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.grammar.sparse import Keys as Keys
from cxg.grammar.sparse import Lookup, Matrix, SparseRows

Template = tuple[str, ...]
Feature = tuple[tuple[str, str], ...]  # pairs of an attribute and its value

VALUE_BITS = 18
MAX_VALUES = 1 << VALUE_BITS
UNKNOWN, UNUSED = 0, 1  # the ids of a value that is hidden or new, and of a template's spare places
SCALE = 100  # weights are whole hundredths, so sums are exact and the same on every machine
HEURISTICS = ("frequency", "locality", "network")
ANY_FRAME = ""
ANY_ROLE = "*"  # as a table's first label, its weights count for all the others


class Packer:
    """Turns the ids of attribute values into feature keys."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self.attributes = list(dict.fromkeys([name for each in templates for name in each]))
        spare = [len(self.attributes)] * 2  # the last row of ids, which is UNUSED
        places = [[*map(self.attributes.index, each), *spare][:3] for each in templates]
        self.places = np.array(places, np.intp).reshape(-1, 3).T.copy()
        self._prefixes = np.arange(len(templates), dtype=np.int64)[:, None] << 3 * VALUE_BITS

    def __call__(self, ids: Keys) -> Keys:
        """From a row of ids for each of `attributes`, a row of keys for each template."""
        first, second, third = self.places
        keys: Keys = (ids << 2 * VALUE_BITS).take(first, 0)
        keys |= (ids << VALUE_BITS).take(second, 0)
        keys |= ids.take(third, 0)
        keys |= self._prefixes
        return keys


@dataclass(eq=False)
class Table:
    """For each feature, a weight for each label."""

    templates: list[Template]
    values: list[str]  # by id
    labels: list[str]
    keys: Keys  # sorted
    weights: Matrix | SparseRows  # a row for each key, then a row of zeros
    heuristics: dict[str, list[float]]  # the weights of HEURISTICS: for ANY_FRAME, and by roleset

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each attribute value."""
        return dict(zip(self.values[UNUSED + 1 :], count(UNUSED + 1)))

    def rows(self, keys: Keys) -> NDArray[np.intp]:
        """The row of `weights` for each key."""
        return self._lookup(keys)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.keys)

    def feature(self, key: int) -> Feature:
        """The feature that a key stands for."""
        template = self.templates[key >> 3 * VALUE_BITS]
        ids = [key >> shift * VALUE_BITS & MAX_VALUES - 1 for shift in (2, 1, 0)]
        return tuple([(name, self.values[id]) for name, id in zip(template, ids, strict=False)])

    def weights_of(self, feature: Feature) -> dict[str, float]:
        """One feature's weight for each label, if the table has its template."""
        template = tuple([name for name, _ in feature])
        if template not in self.templates:
            return {}
        key = self.templates.index(template)
        for id in [*[self.ids.get(value, UNKNOWN) for _, value in feature], UNUSED, UNUSED][:3]:
            key = key << VALUE_BITS | id
        weights = self.weights.take(self.rows(np.array([key])), 0)[0] / SCALE
        return dict(zip(self.labels, weights.tolist(), strict=True))

    def features(self) -> Iterator[tuple[Feature, dict[str, float]]]:
        """Each feature with the weights that are not zero."""
        sparse = SparseRows.of(self.weights)
        weights = (sparse.values / SCALE).tolist()
        labels = [self.labels[column] for column in sparse.columns.tolist()]
        starts = [0, *sparse.sizes.cumsum().tolist()]
        for key, start, end in zip(self.keys.tolist(), starts, starts[1:], strict=False):
            yield self.feature(key), dict(zip(labels[start:end], weights[start:end], strict=True))

    def trimmed(self) -> "Table":
        """The table without the values that no key has. The rest keep their order, as do keys."""
        parts = [self.keys >> shift * VALUE_BITS & MAX_VALUES - 1 for shift in (2, 1, 0)]
        left = np.unique(np.concatenate([[UNKNOWN, UNUSED], *parts]))
        keys = self.keys >> 3 * VALUE_BITS
        for part in parts:
            keys = keys << VALUE_BITS | left.searchsorted(part)
        return replace(self, values=[self.values[id] for id in left], keys=keys)

    @classmethod
    def of(
        cls,
        features: Iterable[tuple[Feature, Mapping[str, float]]],
        labels: list[str],
        heuristics: dict[str, list[float]],
    ) -> "Table":
        """The table whose `features` are these."""
        templates: dict[Template, int] = {}
        ids = {"": UNKNOWN, "\0": UNUSED}
        places = {label: place for place, label in enumerate(labels)}
        found: dict[int, Mapping[str, float]] = {}
        for feature, weights in features:
            key = templates.setdefault(tuple([name for name, _ in feature]), len(templates))
            for value in [*[value for _, value in feature], "\0", "\0"][:3]:
                key = key << VALUE_BITS | ids.setdefault(value, len(ids))
            found[key] = weights
        keys = sorted(found)
        matrix = np.zeros((len(keys) + 1, len(labels)), np.int16)
        for row, key in enumerate(keys):
            for label, weight in found[key].items():
                matrix[row, places[label]] = round(weight * SCALE)
        return cls(list(templates), list(ids), labels, np.array(keys, np.int64), matrix, heuristics)


class Blend(NamedTuple):
    """The weight of each term of a score, when a parse comes with the parser's role scorer.

    Grammar files and texts store these names. `cxg.learning.tuning` finds their values.
    """

    sense_features: float = 0.48
    evoking_vectors: float = 0.29  # the role scorer's log-odds that the word evokes a frame
    sense_vectors: float = 0.18  # its score for the sense
    sense_offset: float = 0.2
    slot_features: float = 0.31
    slot_vectors: float = 0.25  # its log-odds for the role
    slot_offset: float = -0.14
    parser_doubt: float = 1.05  # the parser's log-probability that the unit is a phrase
    relaxed_slot: float = -0.7  # for a proposed phrase, which no path reaches
    constellation_frequency: float = 0.03  # the log count of a constellation of roles
    constellation_link: float = 0.1  # the log count of its link to the sense
    second_tag: float = 0.5  # the log-odds of a word's second-best tag against the best
    unmet_sense: float = 0.0  # for a sense that the role scorer never met
    sense_level: float = 0.0  # its highest score for any of the word's senses, to take that off
    role_fit: float = 0.0  # how much more a close sense scores for the same roles than the leader
    confidence_power: float = 1.0  # of a role's confidence. It decides nothing, and is not tuned


@dataclass(eq=False)
class Weights:
    """All that the learned heuristic has learned, and how formulation chooses prepositions."""

    senses: Table  # has one label: the score of a sense against no frame
    slots: Table  # has a label for each role: its score against no role
    blend: Blend
    eventive: dict[str, int]  # how often a noun evoked its commonest frame: the mark of light verbs
    prepositions: Table = field(default_factory=lambda: Table.of([], [], {}))  # a label for each

    @property
    def tables(self) -> dict[str, Table]:
        """By their names in a grammar's text."""
        return {"sense": self.senses, "slot": self.slots, "preposition": self.prepositions}
