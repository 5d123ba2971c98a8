"""The units of a whole batch as columns, so that one array operation asks about all of them.

    row      0      1     2     3      4     5
    class    none   top   np    pron   vp    v
    parent   0      0     1     2      1     4

A column of units holds their rows. Row 0 stands for a unit that is not there, so that any path can
be followed: `lemma[head[parent[rows]]]` is "none" for a root. Places count the tokens of all
sentences on end, with one gap after each sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.network import ranges
from cxg.fcg.units import InitialStructure, Unit

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Strings = NDArray[Any]

NONE = "none"
NO_UNIT = Unit(NONE, NONE, 0, 1)
NO_UNIT.word = NO_UNIT.lemma = NONE


def ints(values: Iterable[int]) -> Ints:
    """Numbers as an array."""
    return np.fromiter(values, np.intp)


class Runs(NamedTuple):
    """Many short lists of units, each a stretch of `items`. That ends with a spare 0."""

    items: Ints
    starts: Ints
    ends: Ints

    @property
    def sizes(self) -> Ints:
        """How many units each list has."""
        return self.ends - self.starts

    @property
    def last(self) -> Ints:
        """The last unit of each."""
        return self.items[self.ends - 1] * (self.starts < self.ends)

    def at(self, place: int) -> Ints:
        """The unit at this place of each."""
        return self.items.take(self.starts + place, mode="clip") * (self.sizes > place)

    def where(self, wanted: Mask) -> "Runs":
        """Only the units for whose rows the mask holds."""
        kept = wanted[self.items]
        kept[-1] = True
        before = kept.cumsum() - kept
        return Runs(self.items[kept], before[self.starts], before[self.ends])

    def each(self) -> tuple[Ints, Ints]:
        """All units of all lists, each with the place of its list."""
        owners, places = ranges(self.starts, self.ends)
        return owners, self.items[places]

    def without(self, units: Ints) -> "Runs":
        """Each list less one unit."""
        owners, items = self.each()
        kept = items != units[owners]
        bounds = owners[kept].searchsorted(np.arange(len(units) + 1))
        return Runs(np.append(items[kept], 0), bounds[:-1], bounds[1:])


class Units:
    """All units of some structures. `predicates` are the words whose frames are wanted."""

    def __init__(self, structures: Sequence[InitialStructure], predicates: Sequence[Unit]) -> None:
        self.structures, self.predicates = structures, predicates
        self.all = units = [NO_UNIT]
        sizes, shifts, words = [1], [0], list[Unit]()
        for structure in structures:
            own = [*structure.units, *structure.near_misses, *structure.readings]
            units += own
            sizes.append(len(own))
            shifts.append(len(words) - structure.root.start)
            words += [*structure.words, NO_UNIT]
        for row, unit in enumerate(units):
            unit.row = row
        self.owner: list[int] = np.arange(-1, len(structures)).repeat(sizes).tolist()
        shift = ints(shifts).repeat(sizes)
        self.start = ints([unit.start for unit in units]) + shift
        self.end = ints([unit.end for unit in units]) + shift
        self.head = ints([unit.head.row for unit in units])
        self.parent = ints([(unit.parent or NO_UNIT).row for unit in units])
        self.word_at = rows_of([*words, NO_UNIT])
        self.label = _strings([unit.label for unit in units])
        self.word = _strings([unit.word for unit in units])
        self.lemma = _strings([unit.lemma for unit in units])
        self.marker = _strings([unit.marker for unit in units])
        self._classes = codes = defaultdict[str, int](count().__next__)
        self._class = ints([codes[unit.syn_class] for unit in units])
        self.slot_code = ints([codes[unit.slot_class] for unit in units])
        self.syn_class, self.slot_class = _strings([*codes])[[self._class, self.slot_code]]
        lengths = ints([len(unit.children) for unit in units])
        self._children = ints([*[child.row for unit in units for child in unit.children], 0])
        self._bounds = np.append(0, lengths.cumsum())
        # One sorted key for each child, which its parent's row leads, tells where sisters part.
        size, children = len(self.word_at), self._children[:-1]
        parents, above = np.arange(len(units)).repeat(lengths) * size, self.parent * size
        self._before = (parents + self.end[children]).searchsorted(above + self.start + 1)
        self._after = (parents + self.start[children]).searchsorted(above + self.end)
        self.place = np.zeros(len(units), np.intp)  # among the predicates
        self.place[rows_of(predicates)] = np.arange(len(predicates))
        self.known: dict[str, Any] = {}  # what heuristics have worked out, and want again

    def structure_of(self, unit: Unit) -> InitialStructure:
        """The structure that a unit is in."""
        return self.structures[self.owner[unit.row]]

    def are(self, *classes: str, in_slot: bool = False) -> Mask:
        """For each unit, whether it has one of these classes, or fills a slot as one."""
        wanted = np.zeros(len(self._classes) + 1, bool)
        wanted[[self._classes.get(name, -1) for name in classes]] = True
        return wanted[self.slot_code if in_slot else self._class]

    def children(self, rows: Ints) -> Runs:
        """The children of each of these units."""
        return Runs(self._children, self._bounds[rows], self._bounds[rows + 1])

    def before(self, rows: Ints) -> Runs:
        """The sisters that end before each of these units starts, in sentence order."""
        return Runs(self._children, self._bounds[self.parent[rows]], self._before[rows])

    def after(self, rows: Ints) -> Runs:
        """The sisters that start after each of these units ends."""
        return Runs(self._children, self._after[rows], self._bounds[self.parent[rows] + 1])

    def ancestors(self, rows: Ints) -> Ints:
        """A line for each of these units: itself, its parent, and so on up to a 0."""
        lines = [rows]
        while lines[-1].any():
            lines.append(self.parent[lines[-1]])
        return np.stack(lines, 1)


def rows_of(units: Iterable[Unit]) -> Ints:
    """The rows of units that are in a table."""
    return ints([unit.row for unit in units])


def _strings(values: Sequence[str]) -> Strings:
    return np.fromiter(values, object, len(values))
