"""The attributes of each unit that a predicate's slots reach."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cxg.fcg.units import Unit
from cxg.grammar.features import FUNCTIONS
from cxg.grammar.weights import Keys
from cxg.heuristics import attributes, dependencies
from cxg.heuristics.features import ROLESET, STEM, WORDING, Features, Floats
from cxg.heuristics.registry import HALF_A_UNIT
from cxg.search.candidates import Slots
from cxg.search.index import Index
from cxg.search.units import NONE, ints, rows_of

SLOT_ATTRIBUTES = (
    *attributes.PREDICATE,
    WORDING,
    *dependencies.PREDICATE,
    *dependencies.UNIT,
    *ROLESET,
    *attributes.UNIT,
    "head evokes",  # how often, as a noun
    *attributes.WAY,
    *attributes.TURN,
    "distance",  # in tokens
    "function",  # what the clause constructions make of the unit, for this predicate
    "described marker",  # the role whose description has the unit's preposition
    "role scorer",  # the opinion of the parser's, if there is one
)


class SlotGrid:
    """The slots of an index as a table, with a row for each route and a column for each label."""

    def __init__(self, index: Index, labels: Sequence[str]) -> None:
        used = {slot.roles[0][1] for route in index.slot_routes for slot in route.slots}
        self.labels = [*labels, *sorted(used - {*labels})]
        self.routes = index.slot_routes
        columns, width = {label: at for at, label in enumerate(self.labels)}, len(self.labels)
        self.slots = {  # by their cells, which are counted row after row
            route.row * width + columns[slot.roles[0][1]]: slot
            for route in self.routes
            for slot in route.slots
        }
        self.cells, slots = ints(self.slots), self.slots.values()
        self.frequency = np.zeros((len(self.routes), width), np.float32)
        self.frequency.put(self.cells, np.log1p([slot.frequency for slot in slots]))
        self.weight = np.full_like(self.frequency, -np.inf)  # where there is no construction
        self.weight.put(self.cells, [slot.weight for slot in slots])
        self.categories = [slot.category for slot in slots]
        self.links = index.network.among(self.categories)


class SlotRows(NamedTuple):
    """For each unit that a slot reaches: a column of value ids, and two heuristics."""

    values: Keys
    locality: Floats
    network: Floats  # with a column for each label


class SlotFeatures(Features):
    """Makes the columns of `SLOT_ATTRIBUTES`."""

    def __init__(self, grid: SlotGrid, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.grid, self._way = grid, cache(self._way_of)

    def __call__(self, slots: Slots, opinions: Sequence[str]) -> SlotRows:
        """The role scorer has one of `opinions` of each row, or ""."""
        units, frame, unit = slots.units, slots.frame, slots.unit
        words, rolesets = rows_of(slots.words)[frame], [sense.roleset for sense in slots.senses]
        ids = self._ids(self._predicates(units), units.place[words])
        ids |= zip(ROLESET, np.array([*map(self._roleset, rolesets)])[frame].T, strict=True)

        distinct, places = np.unique(unit, return_inverse=True)
        own = self._tree.of_units(units, distinct)
        ids |= self._ids(own | {"head evokes": self._evokes(own["head"])}, places)

        distinct, places = np.unique(slots.route, return_inverse=True)
        *ways, heights = np.array([*map(self._way, distinct.tolist())])[places].T
        ids |= zip(attributes.WAY, ways, strict=True)
        distinct, places = np.unique(heights * len(units.all) + words, return_inverse=True)
        heights, starts = np.divmod(distinct, len(units.all))
        ids |= self._ids(self._tree.of_turns(units, starts, heights), places)

        gaps = np.maximum(
            units.start[unit] - units.end[words], units.start[words] - units.end[unit]
        )
        ids |= self._ids({"distance": attributes.AMOUNTS}, gaps.clip(max=attributes.MANY))
        pairs = [*zip(frame.tolist(), map(units.all.__getitem__, unit.tolist()), strict=True)]
        functions, described = [*map(_functions, slots.words)], [*map(self._described, rolesets)]
        ids |= self._ids(
            {
                "function": [functions[at].get((u.start, u.end), NONE) for at, u in pairs],
                "described marker": [described[at].get(u.marker[:STEM], "") for at, u in pairs],
                "role scorer": opinions,
            }
        )
        locality = (-gaps / (gaps + HALF_A_UNIT)).astype(np.float32)
        return SlotRows(self._table(ids, len(unit)), locality, self._network(slots))

    def _way_of(self, route: int) -> list[int]:
        """The ids of its attributes, and how high above the word's parent it turns."""
        way = self.grid.routes[route].way
        assert way
        return [*self.encode(attributes.of_way(way).values()), len(way.ups) - 2]

    def _network(self, slots: Slots) -> Floats:
        """For each row and label, the log weight of the link from the sense to that slot."""
        grid, senses = self.grid, dict[str | None, int]()
        sense = ints([senses.setdefault(each.category, len(senses)) for each in slots.senses])
        owners, places, weights = grid.links(names := [*senses])
        if self.held_out:
            links = zip(owners.tolist(), places.tolist(), strict=True)
            weights -= ints(
                [self.held_out.get((names[a], grid.categories[b]), 0) for a, b in links]
            )
        routes, columns = np.divmod(grid.cells[places], len(grid.labels))
        # Rows with the same sense and route are alike, and each link belongs to at most one kind.
        kinds, kind = np.unique(
            sense[slots.frame] * len(grid.routes) + slots.route, return_inverse=True
        )
        found = kinds.searchsorted(keys := owners * len(grid.routes) + routes)
        used = kinds.take(found, mode="clip") == keys
        network = np.zeros((len(kinds), len(grid.labels)), np.float32)
        network[found[used], columns[used]] = np.log1p(weights[used])
        return network[kind]


def _functions(word: Unit) -> dict[tuple[int, int], str]:
    """The function that each span has for a predicate. A second reading has none."""
    features = {} if word.first else word.features
    return {
        (unit.start, unit.end): name
        for name in reversed(FUNCTIONS)
        for unit in features.get(name, ())
        if type(unit) is Unit
    }
