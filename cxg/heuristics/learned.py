"""The learned heuristic: one log-linear score for senses, and another for slots.

A sense scores its log-odds against no frame, and a slot its log-odds against no role for that unit.
Each is a sum of feature weights and the paper's three heuristics. When the parse comes with a role
scorer, that sum is one part among several, which the grammar's `Blend` weighs.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.constructions import Construction
from cxg.fcg.index import Index, Reached
from cxg.fcg.openings import Opening, Pairs, SenseChoice
from cxg.fcg.steps import SlotChoice, Step
from cxg.fcg.units import Unit
from cxg.heuristics.hints import SUREST, Hinter, Hints, SenseHinter
from cxg.heuristics.model import Model, Terms
from cxg.heuristics.proposals import stand_in
from cxg.heuristics.sense_features import SENSE_ATTRIBUTES, SenseFeatures
from cxg.heuristics.slot_features import SLOT_ATTRIBUTES, SlotFeatures, SlotGrid, SlotRows
from cxg.heuristics.weights import Weights

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

__all__ = ["Learned", "Offer", "Opening", "Terms"]

Offer = tuple[Construction, Unit, float]
Parts = dict[str, Any]  # for fields of `Blend`, the numbers or arrays that they multiply
Hinted = list[tuple[slice, Hints]]  # each sentence's hints, and the rows that they are for

SCORER = "the parser's role scorer"
DOUBT = "the parser's doubt about the phrase"
RELAXED = "the tree attaches the phrase elsewhere"
SECOND_TAG = "the parser's doubt about the tag"

_TRACED_AS = {"parser_doubt": DOUBT, "relaxed_slot": RELAXED, "second_tag": SECOND_TAG}


class Learned:
    """A grammar's learned heuristic, ready to value many steps at once."""

    def __init__(self, grammar: "Grammar", index: Index, weights: Weights) -> None:
        self.blend = weights.blend
        self.takes_readings = any("likelier class" in t for t in weights.senses.templates)
        self._senses = Model(weights.senses, SENSE_ATTRIBUTES)
        self._slots = Model(weights.slots, SLOT_ATTRIBUTES)
        used = {slot.roles[0][1] for route in index.slot_routes for slot in route.slots}
        self._unfitted = sorted(used - {*weights.slots.labels})  # labels of hand-written slots
        self.grid = SlotGrid(index, weights.slots.labels + self._unfitted)
        self._sense_features = SenseFeatures(grammar, self._senses.encode, {})
        self._slot_features = SlotFeatures(grammar, self._slots.encode, {}, self.grid)
        self._hinter, self._sense_hinter = Hinter(index, self.grid.labels), SenseHinter(grammar)
        self._inventory, self._mixes = grammar.inventory, cache(self._sense_mixes)

    def senses(self, choices: Sequence[SenseChoice]) -> NDArray[np.float64]:
        """The value of the sense step of each candidate of each choice."""
        parts = self.sense_parts(choices)
        hinted: NDArray[np.bool_] = parts["sense_offset"] > 0
        values = np.where(hinted, self.blended(parts), parts["sense_features"])
        return np.asarray(values, np.float64)

    def sense_parts(self, choices: Sequence[SenseChoice]) -> Parts:
        """What `senses` blends. Without a role scorer, all but the features are 0."""
        rows, heuristics = self._sense_features.rows(choices)
        mixes = np.concatenate([self._mixes(choice.candidates) for choice in choices])
        features = self._senses.scores(rows)[:, 0] + (heuristics * mixes).sum(1)
        return {"sense_features": features} | self._sense_hinter(choices)

    def _sense_mixes(self, pairs: Pairs) -> NDArray[np.float64]:
        return np.array([self._senses.heuristics(self._inventory[s].roleset) for _, s in pairs])

    def slots(self, choices: Sequence[SlotChoice], floor: float) -> list[list[Offer]]:
        """For each choice, the slots whose value and weight come to more than `floor`."""
        choices, hinted = self.hinted(choices)
        if not any(sizes := [len(choice.reached) for choice in choices]):
            return [[] for _ in choices]
        rows, scores = self.slot_scores(choices, hinted)
        borrowed = np.zeros(len(scores), bool)
        for span, hints in hinted:
            scores[span] = self.blended(slot_parts(scores[span], hints))
            borrowed[span] = hints.proposed & (not self._hinter.routes.learned)

        places, columns = (scores + self.grid.weight.take(rows.routes, 0) > floor).nonzero()
        cells = zip(rows.routes[places].tolist(), columns.tolist(), strict=True)
        units = [unit for choice in choices for _, unit in choice.reached]
        values = scores[places, columns].tolist()
        slots = self.grid.slots
        offers = [
            (slots[c], units[p], v) for c, p, v in zip(cells, places.tolist(), values, strict=True)
        ]
        for place in np.flatnonzero(borrowed[places]).tolist():
            offers[place] = _stood_in_for(*offers[place])
        ends = places.searchsorted(np.cumsum(sizes)).tolist()
        return [offers[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def blended(self, parts: Parts) -> Any:
        """The sum of the parts, each times its weight in the blend."""
        return sum([getattr(self.blend, name) * part for name, part in parts.items()])

    def hinted(self, choices: Sequence[SlotChoice]) -> tuple[list[SlotChoice], Hinted]:
        """The choices with their proposed phrases, and the role scorer's hints."""
        widened, hinted, start = list[SlotChoice](), [], 0
        for structure, group in groupby(choices, lambda choice: choice.structure):
            together = list(group)
            if structure.vectors:
                together, hints = self._hinter(together)
                hinted.append((slice(start, start + len(hints.odds)), hints))
            widened += together
            start += sum([len(choice.reached) for choice in together])
        return widened, hinted

    def slot_scores(
        self, choices: Sequence[SlotChoice], hinted: Hinted
    ) -> tuple[SlotRows, NDArray[np.float64]]:
        """For what `hinted` gave: each unit's row, and what its features say for each label."""
        sizes = [len(choice.reached) for choice in choices]
        opinions = [""] * sum(sizes)
        for span, hints in hinted:
            opinions[span] = hints.opinions
        rows = self._slot_features.rows(choices, opinions)
        mixes = np.repeat([self._slots.heuristics(c.sense.roleset) for c in choices], sizes, 0)
        frequency, locality, network = mixes.T[:, :, None]
        scores = self._slots.scores(rows.values)
        if self._unfitted:
            scores = np.pad(scores, ((0, 0), (0, len(self._unfitted))))
        scores += frequency * self.grid.frequency.take(rows.routes, 0)
        scores += network * rows.network
        scores += locality * rows.locality[:, None]
        return rows, scores

    def sense_terms(self, opening: Opening) -> Terms:
        """The parts of what `senses` gives for an opening, in words."""
        pair = opening[0].construction.name, opening[-1].construction.name
        choice = SenseChoice(opening[0].structure, opening[0].predicate, (pair,))
        rows, heuristics = self._sense_features.rows([choice])
        terms = self._senses.terms(rows[0], 0, heuristics[0].tolist(), opening[-1].roleset)
        if opening[0].structure.vectors is None:
            return terms
        hints = {name: float(part[0]) for name, part in self._sense_hinter([choice]).items()}
        return self._with_hints(terms, self.blend.sense_features, hints)

    def slot_terms(self, sense: Step, slot: Step, reached: Reached) -> Terms:
        """The parts of what `slots` gave for a step. It gave nothing for a hand-written pattern."""
        label, unit = slot.roles[0]
        reached = [pair for pair in reached if pair[0].slots]
        choice = SlotChoice(sense.structure, sense.predicate, sense.construction, reached)
        (choice,), hinted = self.hinted([choice])
        for place, (route, reached_unit) in enumerate(choice.reached):
            if reached_unit is unit and (slot.construction in route.slots or place >= len(reached)):
                rows, scores = self.slot_scores([choice], hinted)
                column = self.grid.labels.index(label)
                frequency = self.grid.frequency[rows.routes[place], column]
                values = (frequency, rows.locality[place], rows.network[place, column])
                terms = self._slots.terms(rows.values[place], column, values, sense.roleset)
                for _, hints in hinted:
                    others = {
                        name: float(np.broadcast_to(part, scores.shape)[place, column])
                        for name, part in slot_parts(0, hints).items()
                    }
                    terms = self._with_hints(terms, self.blend.slot_features, others)
                return terms
        return {}

    def _with_hints(self, features: Terms, share: float, others: Terms) -> Terms:
        terms = {name: share * value for name, value in features.items()}
        for field, value in others.items():
            name = _TRACED_AS.get(field, SCORER)
            terms[name] = terms.get(name, 0.0) + getattr(self.blend, field) * value
        return terms


def slot_parts(features: Any, hints: Hints) -> Parts:
    """What `Learned.slots` blends, as arrays that spread over units and labels."""
    return {
        "slot_offset": 1.0,
        "parser_doubt": hints.doubts[:, None],
        "relaxed_slot": hints.proposed[:, None],
        "slot_vectors": np.minimum(hints.odds, SUREST),
        "slot_features": features,
    }


def _stood_in_for(slot: Construction, unit: Unit, value: float) -> Offer:
    """A plain slot lent its score to a proposed phrase, but did not match it."""
    place, label = slot.roles[0]
    return stand_in(label, place < slot.form.evoker), unit, value + slot.weight
