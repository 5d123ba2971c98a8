"""The columns of scores: a point for a construction and each unit, its weight, the heuristics.

The learned heuristic values a whole table at once. Any other is a function, called for each row.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from cxg.constructions.construction import Construction, Kind
from cxg.errors import UsageError
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import Blend
from cxg.heuristics.features import Floats
from cxg.heuristics.hints import stand_in
from cxg.heuristics.learned import Learned, Terms, Values
from cxg.heuristics.registry import LEARNED, Heuristic, parse_heuristic
from cxg.search.candidates import Openings, Slots, Step
from cxg.search.decoding import Option, core_bit
from cxg.search.index import Index

HOPELESS = -3.0  # a slot that scores less is not even offered as an alternative
FREQUENCY = "the constellation's frequency"
LINK = "its frequency with this sense"


class Offers(NamedTuple):
    """The slots that each frame of a table could take."""

    options: list[list[Option]]
    terms: Callable[[Option], Terms]  # the learned heuristic's, for one of those


class Scorer:
    """Gives each candidate of the search its score."""

    def __init__(
        self, grammar: Grammar, index: Index, heuristic: str | Heuristic | None = None
    ) -> None:
        terms = parse_heuristic(heuristic or (LEARNED if grammar.weights else "network"))
        self.index = index
        self.terms = [(name, weight, value) for name, weight, value in terms if value]
        self.learned: Learned | None = None
        self.learned_weight = sum(term.weight for term in terms if term.heuristic is None)
        if len(self.terms) < len(terms):
            if grammar.weights is None:
                raise UsageError("this grammar has no learned heuristic: only slot grammars do")
            self.learned = Learned(grammar, index, grammar.weights)
        blend = grammar.weights.blend if grammar.weights else Blend()
        self.constellations = ConstellationScores(index, blend, self.learned_weight)
        self._bases: dict[str, float] = {}
        self._shared: dict[Hashable, list[float]] = {}

    def shares(self, step: Step) -> Terms:
        """The parts of a step's score, by name, without the learned heuristic's."""
        construction = step.construction
        whole = construction.kind is Kind.CONSTELLATION
        shares = {
            "units": 0 if whole else self._points(construction),
            "weight": construction.weight,
        }
        shares = {name: share for name, share in shares.items() if share}
        for name, weight, heuristic in () if whole else self.terms:
            shares[name] = shares.get(name, 0.0) + weight * heuristic(step)
        return shares

    def score(self, step: Step) -> float:
        """The sum of those."""
        construction = step.construction
        if (score := self._bases.get(construction.name)) is None:
            score = self._bases[construction.name] = self._base(construction)
        for _, weight, heuristic in self.terms:
            score += weight * heuristic(step)
        return score

    def openings(self, table: Openings) -> tuple[Floats, Values | None]:
        """Each opening's score, and what the learned heuristic made of it."""
        scores: list[float] = []
        for word, lexical, senses in table.entries:
            if (own := self._shared.get(senses.key)) is None:
                if self.terms:
                    first = self.score(table.step(word, lexical))
                    own = [
                        sum([self.score(table.step(word, m)) for m in w], first)
                        for w in senses.ways
                    ]
                else:
                    first = self._base(lexical.construction)
                    own = [sum([self._base(m.construction) for m in w], first) for w in senses.ways]
                    if senses.is_shared:
                        self._shared[senses.key] = own
            scores += own
        values = self.learned.senses(table) if self.learned else None
        return np.array(scores) + (self.learned_weight * values.scores if values else 0), values

    def slots(self, table: Slots, floor: float = HOPELESS) -> Offers:
        """The slots that score more than `floor`, in each frame."""
        if self.learned:
            table, values = self.learned.slots(table)
            grid, width = self.learned.grid, len(self.learned.grid.labels)
            scores = self.learned_weight * values.scores + grid.weight.take(table.route, 0)
            rows, columns = (scores > (-math.inf if self.terms else floor)).nonzero()
            slots = [*map(grid.slots.__getitem__, (table.route[rows] * width + columns).tolist())]
            given = scores[rows, columns].tolist()
            if values.parts and not self.learned.hinter.routes.learned:
                for at in np.flatnonzero(values.parts["relaxed_slot"][rows]).tolist():
                    (place, label), evoker = slots[at].roles[0], slots[at].form.evoker
                    slots[at] = stand_in(label, place < evoker)  # the slot only lent its score
        else:
            routes = [self.index.slot_routes[route] for route in table.route.tolist()]
            rows = np.arange(len(routes)).repeat([len(route.slots) for route in routes])
            slots = [slot for route in routes for slot in route.slots]
            given = [*map(self._base, slots)]

        frames, units = (
            table.frame[rows],
            [*map(table.units.all.__getitem__, table.unit[rows].tolist())],
        )
        labels = [slot.roles[0][1] for slot in slots]
        roles = [*zip(zip(labels, units, strict=True), strict=True)]
        for at, frame in enumerate(frames.tolist()) if self.terms else ():
            word, sense, slot = table.words[frame], table.senses[frame], slots[at]
            where, links = (table.units.structure_of(word), word), (self.link(sense, slot),)
            step = Step(slot, *where, roles[at], links, sense.roleset)
            given[at] += sum([weight * heuristic(step) for _, weight, heuristic in self.terms])
        tokens = [(1 << unit.end) - (1 << unit.start) for unit in units]
        bits = self.index.core_bits  # which a stand-in is not among
        core = [bits[s.name] if s.name in bits else core_bit(s, s.roles[0][1]) for s in slots]
        fields = zip(slots, roles, given, tokens, core, strict=True)
        every: list[Option] = [*map(tuple.__new__, repeat(Option), fields)]  # sooner than `Option`
        starts = frames.searchsorted(np.arange(len(table.words) + 1)).tolist()
        options = [every[start:end] for start, end in pairwise(starts)]
        if self.terms:
            options = [[each for each in own if each.score > floor] for own in options]

        def terms(option: Option) -> Terms:
            if not self.learned:
                return {}
            place = [*map(id, every)].index(id(option))
            return values.terms(rows[place], columns[place])

        return Offers(options, terms)

    def link(self, sense: Construction, other: Construction) -> int:
        """The weight of the link from a sense to a slot or a constellation, or else 0."""
        return self.index.network.neighbours(sense.category or "").get(other.category or "", 0)

    def _points(self, construction: Construction) -> float:
        """For applying, and for each unit. The learned heuristic has features for these."""
        fitted = construction.slot or construction.kind in (Kind.LEXICAL, Kind.SENSE)
        return 0.0 if self.learned and fitted else 1.0 + construction.form.size

    def _base(self, construction: Construction) -> float:
        return self._points(construction) + construction.weight


class ConstellationScores:
    """What a constellation adds: its weight, and more the more often the corpora show it."""

    def __init__(self, index: Index, blend: Blend, share: float) -> None:
        self._per_frequency = share * blend.constellation_frequency
        self._per_link = share * blend.constellation_link
        wholes = index.constellations.values()
        self._names = [each.name for each in wholes]
        self._links = index.network.among([each.category for each in wholes])
        self._unlinked = np.log1p([each.frequency for each in wholes]) * self._per_frequency
        self._unlinked += [each.weight for each in wholes]
        self.unlinked: Terms = dict(zip(self._names, self._unlinked.tolist(), strict=True))
        self._extremes = [float(extreme(self._unlinked, initial=0)) for extreme in (np.max, np.min)]
        # For a sense, the scores of those that it is linked to, and the most and least of any.
        self.linked: dict[str | None, tuple[Terms, float, float]] = {}

    def terms(self, constellation: Construction, link: int) -> Terms:
        """The learned parts of a score, by name."""
        return {
            FREQUENCY: self._per_frequency * math.log1p(constellation.frequency),
            LINK: self._per_link * math.log1p(link),
        }

    def prepare(self, senses: Iterable[str | None]) -> None:
        """Fill `linked` for these categories."""
        if not (new := [sense for sense in dict.fromkeys(senses) if sense not in self.linked]):
            return
        owners, places, links = self._links(new)
        scores = self._unlinked[places] + self._per_link * np.log1p(links)
        own: list[Terms] = [{} for _ in new]
        for owner, place, score in zip(
            owners.tolist(), places.tolist(), scores.tolist(), strict=True
        ):
            own[owner][self._names[place]] = score
        for sense, named in zip(new, own, strict=True):
            every = [*named.values(), *self._extremes]
            self.linked[sense] = named, max(every), min(every)
