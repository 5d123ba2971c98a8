"""The features of the learned heuristic, made in the same way for fitting it and for using it."""

import math
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.engine import attributes
from cxg.engine.attributes import amount
from cxg.engine.heuristics import HALF_A_UNIT
from cxg.engine.index import Index, Reached, Route
from cxg.grammar.constructions import Construction
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import UNUSED, Keys, Template
from cxg.syntax.units import InitialStructure, Unit

Floats = NDArray[np.float32]
Encode = Callable[[list[str]], list[int]]  # attribute values to their ids
Pairs = tuple[tuple[str, str], ...]

FAR = 21
_STANDINGS = ("rare", "uncommon", "common", "usual", "nearly always")

SENSE_ATTRIBUTES = (
    *(*attributes.PREDICATE, "corpus", *attributes.ROLESET),
    *("lexical", "sense number", "times seen", "standing"),
)
SLOT_ATTRIBUTES = (
    *(*attributes.PREDICATE, "corpus", *attributes.ROLESET),
    *(*attributes.UNIT, *attributes.PATH, *attributes.TURN, "distance"),
)


def _templates(text: str) -> list[Template]:
    return [
        tuple(part.strip().split(" + "))
        for part in text.replace("\n", ";").split(";")
        if part.strip()
    ]


SENSE_TEMPLATES = _templates("""
    voice; predicate tag; lexical; roleset; roleset + lexical; roleset + predicate word
    roleset + corpus; voice + times seen; voice + standing; voice + standing + times seen
    voice + sense number + times seen; voice + defined roles + complements
    voice + ARG2 function + first preposition; voice + standing + particle
    voice + sisters; voice + parent; voice + previous word; voice + next word
    voice + previous tag + next tag; voice + governor; voice + first preposition
    lexical + parent; lexical + next tag; sense number + object
    roleset + predicate tag; roleset + voice + complements; roleset + sisters; roleset + parent
    roleset + governor; roleset + subject; roleset + object; roleset + object tag
    roleset + next phrase; roleset + next head; roleset + first preposition
    roleset + second preposition; roleset + particle; roleset + previous word
    roleset + next word; roleset + previous tag; roleset + next tag; roleset + second next word
""")
SLOT_TEMPLATES = _templates("""
    path; short path + corpus; voice + side + class; short path + predicate tag
    short path + closer subject + way up; short path + turn; short path + controller
    short path + sisters + rank; short path + defined roles + complements; short path + head tag
    short path + head; short path + left sister + right sister; short path + length
    short path + marker; short path + word before; short path + word after
    side + class + distance; side + turn + class; closer subject + side + class
    way up + closer subject + class; class + children; class + first tag + head tag
    head; inner head; voice + side + head; marker + inner head; marker + inner tag
    class + first word; class + last word; first word + last word; voice + side + marker
    roleset; roleset + short path; roleset + side + class; roleset + marker + side
    roleset + inner head; roleset + voice + side; roleset + side + head tag
    roleset + complements + short path; roleset + rank + short path; lemma + marker + voice
    defined roles + voice + side; defined roles + marker; short path + governor
    ARG0 function + ARG1 function + short path; ARG1 function + marker + side
    ARG2 function + marker + side; ARG3 function + marker + side
    ARG2 description + marker; ARG3 description + marker; ARG1 description + marker
""")


class Features:
    """Rows of attribute value ids, and the values of the paper's three heuristics.

    While fitting, `held_out` has the frequencies and link weights that the sentences at hand gave
    to the grammar. Without them, those sentences look as new as a user's will.
    """

    def __init__(self, grammar: Grammar, encode: Encode, held_out: Mapping[Any, int]) -> None:
        self.grammar, self.encode, self.held_out = grammar, encode, held_out
        self.roleset = cache(self._roleset)

    def _roleset(self, name: str) -> list[int]:
        return self.encode(attributes.roleset_values(name, self.grammar.rolesets.get(name)))

    def _link(self, first: str | None, second: str | None) -> int:
        weight = self.grammar.network.neighbours(first or "").get(second or "", 0)
        return weight - self.held_out.get((first, second), 0)

    def _frequency(self, construction: Construction) -> int:
        return construction.frequency - self.held_out.get(construction.name, 0)


class SenseFeatures(Features):
    def __init__(self, grammar: Grammar, encode: Encode, held_out: Mapping[Any, int]) -> None:
        super().__init__(grammar, encode, held_out)
        self._candidates = cache(self._describe)

    def rows(self, word: Unit, context: list[str], pairs: Pairs) -> tuple[Keys, Floats]:
        """A row for each pair of names of a lexical and a sense construction."""
        template, heuristics = self._candidates(pairs)
        rows = template.copy()
        rows[:, : len(context) + 1] = self.encode([*context, _corpus(word)])
        return rows, heuristics

    def _describe(self, pairs: Pairs) -> tuple[Keys, Floats]:
        rows, heuristics = [], []
        for names in pairs:
            lexical, sense = (self.grammar.inventory[name] for name in names)
            seen, total = self._link(lexical.category, sense.category), self._frequency(lexical)
            share = (seen + 0.5) / (max(total, seen) + 1)
            standing = (
                _STANDINGS[bisect((0.05, 0.2, 0.5, 0.9), seen / total)] if total > 0 else "new"
            )
            roleset = sense.roleset or ""
            own = self.encode([lexical.name, roleset.rpartition(".")[2], amount(seen), standing])
            rows.append(
                [0] * (len(attributes.PREDICATE) + 1) + [*self.roleset(roleset), *own, UNUSED]
            )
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
        self, grammar: Grammar, encode: Encode, held_out: Mapping[Any, int], grid: SlotGrid
    ) -> None:
        super().__init__(grammar, encode, held_out)
        self.grid = grid
        self._links = cache(self._links_by_route)
        self._paths: dict[Route, tuple[list[int], int, int]] = {}
        self._units: dict[Unit, list[int]] = {}
        self._structure: InitialStructure | None = None
        self._distances = encode([amount(distance) for distance in range(FAR + 1)])

    def rows(
        self,
        structure: InitialStructure,
        word: Unit,
        context: list[str],
        sense: Construction,
        reached: Reached,
    ) -> SlotRows:
        if structure is not self._structure:
            self._structure, self._units = structure, {}
        encode, units = self.encode, self._units
        paths = [self._paths.get(route) or self._path(route) for route, _ in reached]
        highest = max([height for _, height, _ in paths])
        turns = [encode(values) for values in attributes.turn_values(word, highest + 1)]
        own: list[int] = []
        routes, locality = [], []
        for (_, unit), (path, height, route) in zip(reached, paths, strict=True):
            if unit not in units:
                units[unit] = encode(attributes.unit_values(structure, unit))
            distance = unit.start - word.end if unit.start > word.start else word.start - unit.end
            own += units[unit]
            own += path
            own += turns[height]
            own += (self._distances[distance if distance < FAR else FAR], UNUSED)
            routes.append(route)
            locality.append(-distance / (distance + HALF_A_UNIT))
        shared = encode([*context, _corpus(word)]) + self.roleset(sense.roleset or "")
        rows = np.empty((len(reached), len(SLOT_ATTRIBUTES) + 1), np.int64)
        rows[:, : len(shared)] = shared
        rows[:, len(shared) :] = np.fromiter(own, np.int64, len(own)).reshape(len(reached), -1)
        places, links = self._links(sense.category)
        network = links.take([places.get(route, 0) for route in routes], 0)
        return SlotRows(rows, np.array(routes), np.array(locality, np.float32), network)

    def _path(self, route: Route) -> tuple[list[int], int, int]:
        assert route.leg
        values = self.encode(attributes.path_values(route.leg))
        self._paths[route] = values, len(route.leg.ups) - 2, self.grid.rows[route]
        return self._paths[route]

    def _links_by_route(self, sense: str | None) -> tuple[dict[int, int], Floats]:
        """A sense's links to slots, as those rows of a grid that have any, after an empty one."""
        linked = [c for c in self.grammar.network.neighbours(sense or "") if c in self.grid.cells]
        places: dict[int, int] = {}
        for category in linked:
            places.setdefault(self.grid.cells[category][0], len(places) + 1)
        links = np.zeros((len(places) + 1, len(self.grid.labels)), np.float32)
        for category in linked:
            row, column = self.grid.cells[category]
            links[places[row], column] = math.log1p(self._link(sense, category))
        return places, links


def _corpus(word: Unit) -> str:
    return "" if word.word else "skeleton"
