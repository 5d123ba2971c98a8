"""The features of the learned heuristic, made in the same way for fitting it and for using it.

They are made for many predicates at once, since an array operation costs more than its numbers.
"""

import math
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.constructions import Construction, Kind
from cxg.fcg.index import Index, Route
from cxg.fcg.steps import SlotChoice
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics import attributes
from cxg.heuristics.attributes import amount, predicate_values
from cxg.heuristics.registry import HALF_A_UNIT
from cxg.heuristics.weights import UNUSED, Keys

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Floats = NDArray[np.float32]
Encode = Callable[[list[str]], list[int]]  # attribute values to their ids
Pairs = tuple[tuple[str, str], ...]  # each the names of a lexical and a sense construction

FAR = 21
_STANDINGS = ("rare", "uncommon", "common", "usual", "nearly always")
_OBJECT = attributes.PREDICATE.index("object")


class SenseChoice(NamedTuple):
    structure: InitialStructure
    word: Unit
    candidates: Pairs


def eventive_nouns(grammar: "Grammar", held_out: Mapping[Any, int]) -> dict[str, int]:
    """These are stored with the weights, so that editing a noun leaves its verb's analysis be."""
    counts = {}
    for name, construction in sorted(grammar.inventory.items()):
        if construction.kind is Kind.LEXICAL and name.endswith("(n)"):
            links = grammar.network.neighbours(name).items()
            if count := max(weight - held_out.get((name, other), 0) for other, weight in links):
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
        self.evokes = lru_cache(maxsize=20_000)(self._evokes)

    def _roleset(self, name: str) -> list[int]:
        return self.encode(attributes.roleset_values(name, self.grammar.rolesets.get(name)))

    def _evokes(self, noun: str) -> int:
        return self.encode([amount(self._eventive.get(noun, 0)) if noun else ""])[0]

    def _link(self, first: str | None, second: str | None) -> int:
        weight = self.grammar.network.neighbours(first or "").get(second or "", 0)
        return weight - self.held_out.get((first, second), 0)

    def _frequency(self, construction: Construction) -> int:
        return construction.frequency - self.held_out.get(construction.name, 0)


class SenseFeatures(Features):
    def __init__(self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int]) -> None:
        super().__init__(grammar, encode, held_out)
        self._candidates = cache(self._describe)

    def rows(self, choices: Sequence[SenseChoice]) -> tuple[Keys, Floats]:
        """A row of ids, and one of heuristics, for each candidate of each choice."""
        shared: list[int] = []
        for structure, word, _ in choices:
            context = predicate_values(structure, word)
            shared += self.encode(context)
            shared.append(self.evokes(context[_OBJECT]))
        own, heuristics = zip(*[self._candidates(c.candidates) for c in choices], strict=True)
        repeated = _table(shared, len(choices)).repeat([len(rows) for rows in own], 0)
        return np.hstack([repeated, np.concatenate(own)]), np.concatenate(heuristics)

    def _describe(self, pairs: Pairs) -> tuple[Keys, Floats]:
        rows, heuristics = [], []
        for names in pairs:
            lexical, sense = (self.grammar.inventory[name] for name in names)
            seen, total = self._link(lexical.category, sense.category), self._frequency(lexical)
            share = (seen + 0.5) / (max(total, seen) + 1)
            standing = _STANDINGS[bisect((0.05, 0.2, 0.5, 0.9), seen / total)] if total else "new"
            own = self.encode([lexical.name, amount(seen), standing])
            rows.append([*self.roleset(sense.roleset or ""), *own, UNUSED])
            heuristics.append((math.log1p(self._frequency(sense)), 0.0, math.log(share)))
        return np.array(rows, np.int64), np.array(heuristics, np.float32)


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
    def __init__(
        self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int], grid: SlotGrid
    ) -> None:
        super().__init__(grammar, encode, held_out)
        self.grid = grid
        self._links = cache(self._links_by_route)
        self._paths: dict[Route, tuple[list[int], int, int]] = {}
        self._distances = encode([amount(distance) for distance in range(FAR + 1)])

    def rows(self, choices: Sequence[SlotChoice]) -> SlotRows:
        encode, units = self.encode, dict[Unit, list[int]]()
        shared: list[int] = []
        own: list[int] = []
        routes: list[int] = []
        distances, linked_rows, links = [], [], []
        for structure, word, sense, reached in choices:
            shared += encode(predicate_values(structure, word))
            shared += self.roleset(sense.roleset or "")
            paths = [self._paths.get(route) or self._path(route) for route, _ in reached]
            heights = {height for _, height, _ in paths}
            turns = {h: encode(v) for h, v in attributes.turn_values(word, heights).items()}
            linked = self._links(sense.category)
            for (_, unit), (path, height, route) in zip(reached, paths, strict=True):
                if unit not in units:
                    units[unit] = encode(attributes.unit_values(structure, unit))
                    units[unit].append(self.evokes(unit.head.lemma))
                gap = unit.start - word.end if unit.start > word.start else word.start - unit.end
                own += units[unit]
                own += path
                own += turns[height]
                own += (self._distances[gap if gap < FAR else FAR], UNUSED)
                if route in linked:
                    linked_rows.append(len(routes))
                    links.append(linked[route])
                routes.append(route)
                distances.append(gap)
        repeated = _table(shared, len(choices)).repeat([len(c.reached) for c in choices], 0)
        values = np.hstack([repeated, _table(own, len(routes))])
        gaps = np.array(distances, np.float32)
        network = np.zeros((len(routes), len(self.grid.labels)), np.float32)
        if links:
            network[linked_rows] = links
        return SlotRows(values, np.array(routes), -gaps / (gaps + HALF_A_UNIT), network)

    def _path(self, route: Route) -> tuple[list[int], int, int]:
        assert route.leg
        values = self.encode(attributes.path_values(route.leg))
        self._paths[route] = values, len(route.leg.ups) - 2, self.grid.rows[route]
        return self._paths[route]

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


def _table(ids: list[int], rows: int) -> Keys:
    return np.fromiter(ids, np.int64, len(ids)).reshape(rows, -1)
