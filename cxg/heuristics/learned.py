"""The learned heuristic: one log-linear score for senses, and another for slots.

A sense scores its log-odds against no frame, and a slot its log-odds against no role for that unit.
Each is a sum of feature weights, the paper's three heuristics, and one term from word vectors.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cxg.errors import CxgError
from cxg.fcg.constructions import Construction
from cxg.fcg.index import Index, Reached
from cxg.fcg.steps import SlotChoice, Step
from cxg.fcg.units import Unit
from cxg.heuristics.features import SenseChoice, SenseFeatures, SlotFeatures, SlotGrid
from cxg.heuristics.hints import Hinter, Hints
from cxg.heuristics.templates import SENSE_ATTRIBUTES, SLOT_ATTRIBUTES
from cxg.heuristics.weights import (
    ANY_FRAME,
    HEURISTICS,
    SCALE,
    UNKNOWN,
    Keys,
    Packer,
    Table,
    Weights,
)

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Opening = tuple[Step, ...]
Terms = dict[str, float]
Offer = tuple[Construction, Unit, float]

VECTORS = "the parser's word vectors"
DOUBT = "the parser's doubt about the phrase"
RELAXED = "the tree attaches the phrase elsewhere"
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
    def __init__(self, grammar: "Grammar", index: Index, weights: Weights) -> None:
        self.blend = weights.blend
        self._senses = _Model(weights.senses, SENSE_ATTRIBUTES)
        self._slots = _Model(weights.slots, SLOT_ATTRIBUTES)
        used = {slot.roles[0][1] for route in index.slot_routes for slot in route.slots}
        self._unfitted = sorted(used - {*weights.slots.labels})  # labels of hand-written slots
        self.grid = SlotGrid(index, weights.slots.labels + self._unfitted)
        self._sense_features = SenseFeatures(grammar, self._senses.encode, {})
        self._slot_features = SlotFeatures(grammar, self._slots.encode, {}, self.grid)
        self._hinter = Hinter(index, self.grid.labels)

    def senses(self, predicates: Sequence[Sequence[Opening]]) -> list[float]:
        """The value of the sense step of each opening of each predicate."""
        rows, heuristics = self._sense_features.rows([_sense_choice(each) for each in predicates])
        mixes = [self._senses.heuristics(o[-1].roleset) for each in predicates for o in each]
        scores = iter((self._senses.scores(rows)[:, 0] + (heuristics * mixes).sum(1)).tolist())
        values: list[float] = []
        for openings in predicates:
            share, hints = self._sense_hints(openings)
            values += [share * next(scores) + hint for hint in hints]
        return values

    def slots(self, choices: Sequence[SlotChoice], floor: float) -> list[list[Offer]]:
        """For each choice, the slots whose value and weight come to more than `floor`."""
        choices, hinted = self._hinted(choices)
        if not any(sizes := [len(choice.reached) for choice in choices]):
            return [[] for _ in choices]
        rows = self._slot_features.rows(choices)
        mixes = np.repeat([self._slots.heuristics(c.sense.roleset) for c in choices], sizes, 0)
        frequency, locality, network = mixes.T[:, :, None]
        scores = self._slots.scores(rows.values)
        if self._unfitted:
            scores = np.pad(scores, ((0, 0), (0, len(self._unfitted))))
        scores += frequency * self.grid.frequency.take(rows.routes, 0)
        scores += network * rows.network
        scores += locality * rows.locality[:, None]
        for start, hints in hinted:
            part = scores[start : start + len(hints.odds)]
            part *= self.blend.slot_features
            part += sum(self._hint_terms(hints).values())

        places, columns = (scores + self.grid.weight.take(rows.routes, 0) > floor).nonzero()
        cells = zip(rows.routes[places].tolist(), columns.tolist(), strict=True)
        units = [unit for choice in choices for _, unit in choice.reached]
        values = scores[places, columns].tolist()
        slots = self.grid.slots
        offers = [
            (slots[c], units[p], v) for c, p, v in zip(cells, places.tolist(), values, strict=True)
        ]
        ends = places.searchsorted(np.cumsum(sizes)).tolist()
        return [offers[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def sense_terms(self, opening: Opening) -> Terms:
        """The parts of what `senses` gives for an opening."""
        rows, heuristics = self._sense_features.rows([_sense_choice([opening])])
        terms = self._senses.terms(rows[0], 0, heuristics[0].tolist(), opening[-1].roleset)
        share, (hint,) = self._sense_hints([opening])
        return _scaled(terms, share) | {VECTORS: hint}

    def slot_terms(self, sense: Step, slot: Step, reached: Reached) -> Terms:
        """The parts of what `slots` gave for a step. It gave nothing for a hand-written pattern."""
        label, unit = slot.roles[0]
        reached = [pair for pair in reached if pair[0].slots]
        choice = SlotChoice(sense.structure, sense.predicate, sense.construction, reached)
        (choice,), hinted = self._hinted([choice])
        for place, (route, reached_unit) in enumerate(choice.reached):
            if reached_unit is unit and slot.construction in route.slots:
                rows, column = self._slot_features.rows([choice]), self.grid.labels.index(label)
                frequency = self.grid.frequency[rows.routes[place], column]
                values = (frequency, rows.locality[place], rows.network[place, column])
                terms = self._slots.terms(rows.values[place], column, values, sense.roleset)
                for _, hints in hinted:
                    terms = _scaled(terms, self.blend.slot_features)
                    for name, term in self._hint_terms(hints).items():
                        terms[name] = float(np.broadcast_to(term, hints.odds.shape)[place, column])
                return terms
        return {}

    def _sense_hints(self, openings: Sequence[Opening]) -> tuple[float, list[float]]:
        """What the features count for, and what the word vectors add to each opening."""
        step, blend = openings[0][0], self.blend
        if (vectors := step.structure.vectors) is None:
            return 1.0, [0.0] * len(openings)
        word = step.predicate.start - step.structure.root.start
        evokes = min(max(float(vectors.evokes[word]), -SUREST), SUREST)
        shared = blend.evoking_vectors * evokes + blend.sense_offset
        scores = vectors.senses(word, [opening[-1].roleset or "" for opening in openings])
        return blend.sense_features, [shared + blend.sense_vectors * score for score in scores]

    def _hinted(
        self, choices: Sequence[SlotChoice]
    ) -> tuple[list[SlotChoice], list[tuple[int, Hints]]]:
        """The choices with their relaxed slots, and each sentence's hints with their first row."""
        widened, hinted, start = list[SlotChoice](), [], 0
        for structure, group in groupby(choices, lambda choice: choice.structure):
            together = list(group)
            if structure.vectors:
                together, hints = self._hinter(together)
                hinted.append((start, hints))
            widened += together
            start += sum([len(choice.reached) for choice in together])
        return widened, hinted

    def _hint_terms(self, hints: Hints) -> dict[str, NDArray[Any]]:
        blend = self.blend
        return {
            VECTORS: blend.slot_vectors * np.minimum(hints.odds, SUREST) + blend.slot_offset,
            DOUBT: blend.parser_doubt * hints.doubts[:, None],
            RELAXED: blend.relaxed_slot * hints.relaxed[:, None],
        }


def _sense_choice(openings: Sequence[Opening]) -> SenseChoice:
    step = openings[0][0]
    pairs = tuple([(steps[0].construction.name, steps[-1].construction.name) for steps in openings])
    return SenseChoice(step.structure, step.predicate, pairs)


def _scaled(terms: Terms, factor: float) -> Terms:
    return {name: factor * value for name, value in terms.items()}
