"""The learned heuristic: one log-linear score for senses, and another for slots.

A sense scores its log-odds against no frame, and a slot its log-odds against no role for that unit.
Each is a sum of feature weights and the paper's three heuristics. When the parse comes with a role
scorer, that sum is one part among several, which the grammar's `Blend` weighs.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from cxg.errors import CxgError
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import (
    ANY_FRAME,
    ANY_ROLE,
    HEURISTICS,
    SCALE,
    UNKNOWN,
    Keys,
    Packer,
    Table,
    Weights,
)
from cxg.heuristics.features import Floats
from cxg.heuristics.hints import SUREST, Hinter, scorer_of
from cxg.heuristics.sense_features import SENSE_ATTRIBUTES, SenseFeatures
from cxg.heuristics.slot_features import SLOT_ATTRIBUTES, SlotFeatures, SlotGrid
from cxg.search.candidates import Openings, Slots
from cxg.search.index import Index

Terms = dict[str, float]  # the parts of a score, in words
Parts = dict[str, Any]  # for fields of `Blend`, the numbers or arrays that they multiply

SCORER = "the parser's role scorer"
DOUBT = "the parser's doubt about the phrase"
RELAXED = "the tree attaches the phrase elsewhere"
SECOND_TAG = "the parser's doubt about the tag"
ROLE_FIT = "how well the roles fit this sense"

COLUMNS, CELLS = 400, 250_000  # as many are looked up, and added up, as fit the processor's cache

_TRACED_AS = {"parser_doubt": DOUBT, "relaxed_slot": RELAXED, "second_tag": SECOND_TAG}


class Values(NamedTuple):
    """What the learned heuristic says of a table: a number for each row, or each row and label."""

    scores: Floats
    parts: Parts  # which it has blended, if there is a role scorer
    terms: Callable[..., Terms]  # of the number at these places


class Learned:
    """A grammar's learned heuristic, ready to value whole tables."""

    def __init__(self, grammar: Grammar, index: Index, weights: Weights) -> None:
        self.blend = weights.blend
        self.grid = SlotGrid(index, weights.slots.labels)
        self.hinter = Hinter(index, self.grid.labels)
        self._senses = senses = _Model(weights.senses, SENSE_ATTRIBUTES)
        self._slots = slots = _Model(weights.slots, SLOT_ATTRIBUTES)
        self._sense_features = SenseFeatures(grammar, senses.pack.attributes, senses.encode, {})
        self._slot_features = SlotFeatures(
            self.grid, grammar, slots.pack.attributes, slots.encode, {}
        )
        # Weights that know neither are of version 1, and would take a second reading for free.
        self.takes_readings = bool({"likelier class", "functions"} & {*senses.pack.attributes})
        self._mixes: dict[Hashable, list[float]] = {}

    def senses(self, openings: Openings) -> Values:
        """The value of each opening's sense."""
        ids, heuristics = self._sense_features(openings)
        mixes: list[float] = []
        for _, _, each in openings.entries:
            if each.key not in self._mixes:
                self._mixes[each.key] = [
                    n for name in each.rolesets for n in self._senses.mix(name)
                ]
            mixes += self._mixes[each.key]
        heuristics = heuristics * np.reshape(mixes, heuristics.shape)
        features = self._senses.scores(ids)[:, 0] + heuristics.sum(1)
        scorer = scorer_of(openings.units)
        return self._blended(
            "sense_features",
            features,
            self.hinter.senses(openings, scorer) if scorer else {},
            lambda row: self._senses.terms(ids[:, row], 0, heuristics[row]),
        )

    def tipped(self, senses: Values, fit: Floats) -> Values:
        """The values of senses with one more part: how well their roles fit."""
        added = self.blend.role_fit * fit

        def terms(row: int) -> Terms:
            return senses.terms(row) | ({ROLE_FIT: float(added[row])} if added[row] else {})

        return Values(senses.scores + added, senses.parts | {"role_fit": fit}, terms)

    def slots(self, slots: Slots) -> tuple[Slots, Values]:
        """The table with its proposed phrases, and the value of each row under each label."""
        opinions, parts = [""] * len(slots.unit), {}
        if scorer := scorer_of(slots.units):
            slots, hints = self.hinter.slots(slots, scorer)
            opinions, parts = (
                hints.opinions,
                {
                    "slot_offset": 1.0,
                    "parser_doubt": hints.doubts[:, None],
                    "relaxed_slot": hints.proposed[:, None],
                    "slot_vectors": np.minimum(hints.odds, SUREST),
                },
            )
        if not len(slots.unit):
            return slots, Values(np.zeros((0, len(self.grid.labels))), {}, dict)
        ids, locality, network = self._slot_features(slots, opinions)
        mixes = np.array([self._slots.mix(sense.roleset) for sense in slots.senses])[slots.frame]
        frequency = self.grid.frequency.take(slots.route, 0)
        scores = frequency * mixes[:, :1] + network * mixes[:, 2:]
        scores += (locality * mixes[:, 1])[:, None]
        scores[:, : len(self._slots.table.labels)] += self._slots.scores(ids)

        def terms(row: int, column: int) -> Terms:
            heuristics = mixes[row] * (frequency[row, column], locality[row], network[row, column])
            return self._slots.terms(ids[:, row], column, heuristics)

        return slots, self._blended("slot_features", scores, parts, terms)

    def _blended(
        self, name: str, features: Floats, hints: Parts, terms: Callable[..., Terms]
    ) -> Values:
        if not hints:
            return Values(features, {}, terms)
        blend, parts = self.blend._asdict(), hints | {name: features}

        def all_terms(*places: int) -> Terms:
            found = {term: blend[name] * value for term, value in terms(*places).items()}
            for field, part in hints.items():
                term, value = _TRACED_AS.get(field, SCORER), np.broadcast_to(part, features.shape)
                found[term] = found.get(term, 0.0) + blend[field] * float(value[places])
            return found

        scores: Any = sum([blend[field] * part for field, part in parts.items()])
        return Values(scores, parts, all_terms)


class _Model:
    """One table of weights, ready to score columns of attribute values."""

    def __init__(self, table: Table, attributes: Sequence[str]) -> None:
        self.table, self.pack = table, Packer(table.templates)
        if unknown := {*self.pack.attributes} - {*attributes}:
            raise CxgError(f"the grammar's weights use the unknown attribute {min(unknown)!r}")
        self._is_shared = table.labels[:1] == [ANY_ROLE]
        self.mix, self._id = cache(self._mix), table.ids.get

    def encode(self, values: Iterable[str]) -> Iterable[int]:
        return map(self._id, values, repeat(UNKNOWN))

    def scores(self, ids: Keys) -> Floats:
        """For each column of ids, the sum of its features' weights for each label."""
        sums = np.zeros((ids.shape[1], len(self.table.labels)), np.int32)
        for first in range(0, len(sums), COLUMNS):
            rows = self.table.rows(self.pack(ids[:, first : first + COLUMNS]))
            own, step = sums[first : first + COLUMNS], max(1, CELLS // max(sums[:COLUMNS].size, 1))
            for some in range(0, len(rows), step):
                own += np.add.reduce(
                    self.table.weights.take(rows[some : some + step], 0), 0, np.int32
                )
        if self._is_shared:
            sums[:, 1:] += sums[:, :1]
        return sums / SCALE

    def terms(self, ids: Keys, column: int, heuristics: Floats) -> Terms:
        keys = self.pack(ids[:, None])[:, 0]
        rows = self.table.weights.take(self.table.rows(keys), 0)
        weights = rows[:, column : column + 1].sum(1) + (rows[:, 0] if self._is_shared else 0)
        terms = {
            ", ".join(map(" = ".join, self.table.feature(key))): weight / SCALE
            for key, weight in zip(keys.tolist(), weights.tolist(), strict=True)
            if weight
        }
        named = zip(HEURISTICS, heuristics.tolist(), strict=True)
        return terms | {f"the {name} heuristic": value for name, value in named if value}

    def _mix(self, roleset: str | None) -> list[float]:
        """How much each of the paper's heuristics counts for a roleset."""
        zeros = [0.0] * len(HEURISTICS)
        shared, own = (self.table.heuristics.get(key, zeros) for key in (ANY_FRAME, roleset or "-"))
        return [first + second for first, second in zip(shared, own, strict=True)]
