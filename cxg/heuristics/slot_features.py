"""The attributes of each unit that a predicate's slots reach, as rows of value ids."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.index import Index, Route
from cxg.fcg.steps import SlotChoice
from cxg.fcg.units import Unit
from cxg.heuristics.attributes.path import PATH, TURN, of_path, of_turns
from cxg.heuristics.attributes.predicate import FUNCTIONS, PREDICATE, functions
from cxg.heuristics.attributes.roleset import ROLESET, STEM
from cxg.heuristics.attributes.unit import UNIT, of_unit
from cxg.heuristics.attributes.values import MANY, NONE, amount
from cxg.heuristics.features import Encode, Features, Floats, as_table, context
from cxg.heuristics.registry import HALF_A_UNIT
from cxg.heuristics.weights import UNKNOWN, UNUSED, Keys

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

SLOT_ATTRIBUTES = (
    *PREDICATE,
    *ROLESET,
    *UNIT,
    "head evokes",  # how often, as a noun
    *PATH,
    *TURN,
    "distance",  # in tokens
    "function",  # what the clause constructions make of the unit, for this predicate
    "described marker",  # the role whose description has the unit's preposition
    "role scorer",  # the opinion of the parser's, if there is one
)


class SlotGrid:
    """The slots of an index as a table, with a row for each route and a column for each label."""

    def __init__(self, index: Index, labels: Sequence[str]) -> None:
        self.labels = labels
        columns = {label: column for column, label in enumerate(labels)}
        self.rows = {route: row for row, route in enumerate(index.slot_routes)}
        self.slots = {
            (row, columns[slot.roles[0][1]]): slot
            for route, row in self.rows.items()
            for slot in route.slots
        }
        self.cells = {slot.category: cell for cell, slot in self.slots.items()}
        rows, places = np.array(list(self.slots), np.intp).reshape(-1, 2).T
        self.frequency = np.zeros((len(self.rows), len(labels)), np.float32)
        self.frequency[rows, places] = np.log1p([slot.frequency for slot in self.slots.values()])
        self.weight = np.full_like(self.frequency, -np.inf)  # where there is no construction
        self.weight[rows, places] = [slot.weight for slot in self.slots.values()]


class SlotRows(NamedTuple):
    """For each unit that a slot reaches: its value ids, its row in the grid, and two heuristics."""

    values: Keys
    routes: NDArray[np.intp]
    locality: Floats
    network: Floats  # with a column for each label


class SlotFeatures(Features):
    """Makes the rows of `SLOT_ATTRIBUTES`."""

    def __init__(
        self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int], grid: SlotGrid
    ) -> None:
        super().__init__(grammar, encode, held_out)
        self.grid = grid
        self._links = cache(self._links_by_route)
        self._described = cache(self._described_ids)
        self._paths: dict[Route, tuple[list[int], int, int]] = {}
        self._distances = encode([amount(distance) for distance in range(MANY + 1)])
        self._functions = dict(zip((*FUNCTIONS, None), encode([*FUNCTIONS, NONE]), strict=True))

    def rows(self, choices: Sequence[SlotChoice], opinions: Sequence[str]) -> SlotRows:
        """A row for each unit reached, of which the role scorer has one of `opinions`, or ""."""
        encode, units = self.encode, dict[Unit, list[int]]()
        shared: list[int] = []
        own: list[int] = []
        routes: list[int] = []
        distances, linked_rows, links = [], [], []
        for structure, word, sense, reached in choices:
            shared += encode(context(structure, word))
            shared += self.roleset(sense.roleset or "")
            paths = [self._paths.get(route) or self._path(route) for route, _ in reached]
            heights = {height for _, height, _ in paths}
            turns = {h: encode(turn.values()) for h, turn in of_turns(word, heights).items()}
            function = functions(word).get
            linked, described = self._links(sense.category), self._described(sense.roleset or "")
            for (_, unit), (path, height, route) in zip(reached, paths, strict=True):
                if unit not in units:
                    units[unit] = encode(of_unit(structure, unit).values())
                    units[unit].append(self.evokes(unit.head.lemma))
                gap = unit.start - word.end if unit.start > word.start else word.start - unit.end
                own += units[unit]
                own += path
                own += turns[height]
                own.append(self._distances[gap if gap < MANY else MANY])
                own.append(self._functions[function((unit.start, unit.end))])
                own.append(described.get(unit.marker[:STEM], UNKNOWN))
                if route in linked:
                    linked_rows.append(len(routes))
                    links.append(linked[route])
                routes.append(route)
                distances.append(gap)
        repeated = as_table(shared, len(choices)).repeat([len(c.reached) for c in choices], 0)
        last = np.full((len(routes), 2), UNUSED)
        last[:, 0] = encode(opinions)
        values = np.hstack([repeated, as_table(own, len(routes)), last])
        gaps = np.array(distances, np.float32)
        network = np.zeros((len(routes), len(self.grid.labels)), np.float32)
        if links:
            network[linked_rows] = links
        return SlotRows(values, np.array(routes), -gaps / (gaps + HALF_A_UNIT), network)

    def _path(self, route: Route) -> tuple[list[int], int, int]:
        assert route.leg
        values = self.encode(of_path(route.leg).values())
        self._paths[route] = values, len(route.leg.ups) - 2, self.grid.rows[route]
        return self._paths[route]

    def _described_ids(self, roleset: str) -> dict[str, int]:
        places = self.described(roleset)
        return dict(zip(places, self.encode(places.values()), strict=True))

    def _links_by_route(self, sense: str | None) -> dict[int, Floats]:
        """The weights of a sense's links to slots, for those rows of the grid that have any."""
        links: dict[int, Floats] = {}
        for category in self.grammar.network.neighbours(sense or ""):
            if cell := self.grid.cells.get(category):
                row, column = cell
                if row not in links:
                    links[row] = np.zeros(len(self.grid.labels), np.float32)
                links[row][column] = math.log1p(self._link(sense, category))
        return links
