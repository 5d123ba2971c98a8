"""The learned heuristic: one log-linear score for senses, and another for slots.

A sense scores its log-odds against no frame, and a slot its log-odds against no role for that unit.
Each is a sum of feature weights, the paper's three heuristics, and one term from word vectors.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cxg.engine.attributes import predicate_values
from cxg.engine.features import (
    SENSE_ATTRIBUTES,
    SLOT_ATTRIBUTES,
    Floats,
    SenseFeatures,
    SlotFeatures,
    SlotGrid,
    SlotRows,
)
from cxg.engine.index import Index, Reached
from cxg.engine.steps import Step
from cxg.errors import CxgError
from cxg.grammar.constructions import Construction
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import ANY_FRAME, HEURISTICS, SCALE, UNKNOWN, Keys, Packer, Table, Weights
from cxg.syntax.units import Unit

Opening = tuple[Step, ...]
Terms = dict[str, float]

VECTORS = "the parser's word vectors"
NEAR_MISS = "a near miss of the parser"
SUREST = 10.0  # the most log-odds that the word vectors may claim


class _Model:
    """One table of weights, ready to score rows of attribute values."""

    def __init__(self, table: Table, attributes: Sequence[str]) -> None:
        if unknown := {name for template in table.templates for name in template} - {*attributes}:
            raise CxgError(f"the grammar's weights use the unknown attribute {min(unknown)!r}")
        self.table, self.pack = table, Packer(table.templates, attributes)
        self.heuristics = cache(self._heuristics)
        self._id = table.ids.get

    def encode(self, values: list[str]) -> list[int]:
        id = self._id
        return [id(value, UNKNOWN) for value in values]

    def scores(self, rows: Keys) -> NDArray[np.float64]:
        weights = self.table.weights.take(self.table.rows(self.pack(rows)), 0)
        scores: NDArray[np.float64] = np.add.reduce(weights, 0, np.int32) / SCALE
        return scores

    def terms(self, row: Keys, column: int, values: Sequence[float], roleset: str | None) -> Terms:
        """The parts of one row's score for one label, in words."""
        keys = self.pack(row[None])[:, 0]
        weights = self.table.weights[self.table.rows(keys)]
        terms = {
            ", ".join(f"{name} = {value}" for name, value in self.table.feature(key)): weight
            / SCALE
            for key, weight in zip(
                keys.tolist(), weights[:, column : column + 1].sum(1).tolist(), strict=True
            )
            if weight
        }
        for name, weight, value in zip(HEURISTICS, self.heuristics(roleset), values, strict=True):
            if weight * value:
                terms[f"the {name} heuristic"] = weight * float(value)
        return terms

    def _heuristics(self, roleset: str | None) -> list[float]:
        zeros = [0.0] * len(HEURISTICS)
        shared, own = (self.table.heuristics.get(key, zeros) for key in (ANY_FRAME, roleset or "-"))
        return [first + second for first, second in zip(shared, own, strict=True)]


class Learned:
    def __init__(self, grammar: Grammar, index: Index, weights: Weights) -> None:
        self.blend = weights.blend
        self._senses = _Model(weights.senses, SENSE_ATTRIBUTES)
        self._slots = _Model(weights.slots, SLOT_ATTRIBUTES)
        used = {slot.roles[0][1] for route in index.slot_routes for slot in route.slots}
        self._unfitted = sorted(used - {*weights.slots.labels})  # labels of hand-written slots
        self.grid = SlotGrid(index, weights.slots.labels + self._unfitted)
        self._sense_features = SenseFeatures(grammar, self._senses.encode, {})
        self._slot_features = SlotFeatures(grammar, self._slots.encode, {}, self.grid)
        self._context: tuple[Unit | None, list[str]] = None, []
        self._columns = cache(self._vector_columns)

    def senses(self, openings: Sequence[Opening]) -> list[float]:
        """The value of each opening's sense step. They are all of one predicate."""
        rows, heuristics = self._sense_rows(openings)
        scores = self._senses.scores(rows)[:, 0].tolist()
        for place, (frequency, _, network) in enumerate(heuristics.tolist()):
            weights = self._senses.heuristics(openings[place][-1].roleset)
            scores[place] += weights[0] * frequency + weights[2] * network
        if hints := self._sense_hints(openings):
            share = self.blend.sense_features
            return [share * score + hint for score, hint in zip(scores, hints, strict=True)]
        return list(scores)

    def slots(
        self, opening: Opening, reached: Reached, floor: float | None
    ) -> list[tuple[Construction, Unit, float]]:
        """The slots whose value and weight come to more than `floor`, with units and values."""
        rows = self._slot_rows(opening[-1], reached)
        frequency, locality, network = self._slots.heuristics(opening[-1].roleset)
        scores = self._slots.scores(rows.values)
        if self._unfitted:
            scores = np.pad(scores, ((0, 0), (0, len(self._unfitted))))
        scores += frequency * self.grid.frequency.take(rows.routes, 0)
        scores += network * rows.network
        scores += locality * rows.locality[:, None]
        if (hints := self._slot_hints(opening[-1], reached)) is not None:
            scores = self.blend.slot_features * scores + hints
            scores += np.array([[self.blend.near_miss * unit.is_near_miss] for _, unit in reached])
        totals = scores + self.grid.weight.take(rows.routes, 0)
        places, columns = (totals > (-np.inf if floor is None else floor)).nonzero()
        cells = zip(rows.routes[places].tolist(), columns.tolist(), strict=True)
        return [
            (self.grid.slots[cell], reached[place][1], value)
            for cell, place, value in zip(
                cells, places.tolist(), scores[places, columns].tolist(), strict=True
            )
        ]

    def sense_terms(self, opening: Opening) -> Terms:
        """The parts of what `senses` gives for an opening."""
        rows, heuristics = self._sense_rows([opening])
        terms = self._senses.terms(rows[0], 0, heuristics[0].tolist(), opening[-1].roleset)
        if hints := self._sense_hints([opening]):
            return _scaled(terms, self.blend.sense_features) | {VECTORS: hints[0]}
        return terms

    def slot_terms(self, sense: Step, slot: Step, reached: Reached) -> Terms:
        """The parts of what `slots` gave for a step. It gave nothing for a hand-written pattern."""
        label, unit = slot.roles[0]
        reached = [pair for pair in reached if pair[0].slots]
        places = [
            i for i, (r, u) in enumerate(reached) if u is unit and slot.construction in r.slots
        ]
        if not places:
            return {}
        place, column = places[0], self.grid.labels.index(label)
        rows = self._slot_rows(sense, reached)
        frequency = self.grid.frequency[rows.routes[place], column]
        values = (frequency, rows.locality[place], rows.network[place, column])
        terms = self._slots.terms(rows.values[place], column, values, sense.roleset)
        if (hints := self._slot_hints(sense, reached)) is not None:
            terms = _scaled(terms, self.blend.slot_features) | {
                VECTORS: float(hints[place, column])
            }
        return terms | ({NEAR_MISS: self.blend.near_miss} if unit.is_near_miss else {})

    def _predicate_values(self, step: Step) -> list[str]:
        context = self._context
        if context[0] is not step.predicate:
            context = self._context = (
                step.predicate,
                predicate_values(step.structure, step.predicate),
            )
        return context[1]

    def _sense_rows(self, openings: Sequence[Opening]) -> tuple[Keys, Floats]:
        step = openings[0][0]
        pairs = tuple([(o[0].construction.name, o[-1].construction.name) for o in openings])
        return self._sense_features.rows(step.predicate, self._predicate_values(step), pairs)

    def _slot_rows(self, sense: Step, reached: Reached) -> SlotRows:
        context = self._predicate_values(sense)
        return self._slot_features.rows(
            sense.structure, sense.predicate, context, sense.construction, reached
        )

    def _sense_hints(self, openings: Sequence[Opening]) -> list[float]:
        step, blend = openings[0][0], self.blend
        if (vectors := step.structure.vectors) is None:
            return []
        word = step.predicate.start - step.structure.root.start
        evokes = min(max(float(vectors.evokes[word]), -SUREST), SUREST)
        shared = blend.evoking_vectors * evokes + blend.sense_offset
        scores = vectors.senses(word, [opening[-1].roleset or "" for opening in openings])
        return [shared + blend.sense_vectors * score for score in scores]

    def _slot_hints(self, sense: Step, reached: Reached) -> Floats | None:
        if (vectors := sense.structure.vectors) is None:
            return None
        offset = sense.structure.root.start
        starts, ends = np.array([(unit.start, unit.end) for _, unit in reached]).T - offset
        odds = vectors.roles(sense.predicate.start - offset, starts, ends)
        odds = odds.take(self._columns(vectors.heads.roles), 1).clip(-SUREST, SUREST)
        return self.blend.slot_vectors * odds + self.blend.slot_offset

    def _vector_columns(self, roles: tuple[str, ...]) -> NDArray[np.intp]:
        """Where the parser has each label. For one that it lacks, its first column says 0."""
        return np.array([roles.index(label) if label in roles else 0 for label in self.grid.labels])


def _scaled(terms: Terms, factor: float) -> Terms:
    return {name: factor * value for name, value in terms.items()}
