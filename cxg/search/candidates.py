"""The tables of candidates for a batch, to which each heuristic adds a column of scores.

    openings   word    lexical   sense       slots   frame   route          unit
               gives   give(v)   give.01             0       v↑vp↑s↙np      Sarah
               gives   give(v)   give.14             0       v↑vp↘np        Peter
               watch   watch(n)  watch.01            0       v↑vp↘np        a new watch

An opening is a word's constructions up to its sense, with a whole argument structure if the sense
needs one. A row of slots stands for all the slot constructions at the end of its route.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cxg.constructions.construction import Construction
from cxg.fcg.units import InitialStructure, Unit
from cxg.search.index import Index, Senses
from cxg.search.patterns import Filled, Match, Reached
from cxg.search.units import Ints, Units, ints, rows_of

Entry = tuple[Unit, Match, Senses]  # a word, one of its lexical constructions, and what may follow


@dataclass(slots=True, eq=False)
class Step:
    """One construction applied to one predicate: what a heuristic is asked to value."""

    construction: Construction
    structure: InitialStructure
    predicate: Unit
    roles: Filled  # pairs of a label and the unit that gets it
    links: tuple[int, ...]  # the weights of the categorial links that it uses
    roleset: str | None = None  # once the sense is known, which it is for senses and slots
    score: float = 0.0

    @property
    def distance(self) -> int:
        """How many tokens stand between the predicate and each of its roles, in all."""
        start, end = self.predicate.start, self.predicate.end
        return sum([max(unit.start - end, start - unit.end) for _, unit in self.roles])


def entries(index: Index, words: Sequence[Unit]) -> list[Entry]:
    """The ways in which these words could evoke a frame."""
    classes = index.classes
    return [
        (word, lexical, senses)
        for word in words
        if word.syn_class in classes
        for lexical in index.lexical(word)
        if (senses := index.senses(word, lexical)).ways
    ]


class Openings:
    """A row for each way of each entry. A word's rows are next to each other."""

    def __init__(self, units: Units, entries: Sequence[Entry]) -> None:
        self.units, self.entries = units, entries
        sizes = ints([len(senses.ways) for _, _, senses in entries])
        self.entry = np.arange(len(entries)).repeat(sizes)
        self.word = rows_of([word for word, _, _ in entries])[self.entry]
        self.rolesets = [name for _, _, senses in entries for name in senses.rolesets]
        self._entry: list[int] = self.entry.tolist()
        self._starts: list[int] = (sizes.cumsum() - sizes).tolist()

    def __len__(self) -> int:
        return len(self._entry)

    def __getitem__(self, row: int) -> tuple[Unit, tuple[Match, ...]]:
        """A row's word, and its matches from the lexical construction to the sense."""
        word, lexical, senses = self.entries[entry := self._entry[row]]
        return word, (lexical, *senses.ways[row - self._starts[entry]])

    def step(self, word: Unit, match: Match, roleset: str | None = None) -> Step:
        """A match as a heuristic sees it."""
        where = self.units.structure_of(word), word
        return Step(match[0], *where, match.roles, match.links, roleset or match[0].roleset)


class Slots(NamedTuple):
    """A row for each unit that a slot could take, in frames that each have a word and a sense."""

    units: Units
    words: Sequence[Unit]
    senses: Sequence[Construction]
    frame: Ints  # a place among those, in rising order
    route: Ints  # a place among the index's `slot_routes`
    unit: Ints

    @classmethod
    def of(
        cls,
        units: Units,
        words: Sequence[Unit],
        senses: Sequence[Construction],
        reached: Sequence[Reached],
    ) -> "Slots":
        """The table of what each frame's word has reached."""
        frame = np.arange(len(words)).repeat([*map(len, reached)])
        route = ints([route.row for each in reached for route, _ in each])
        unit = ints([unit.row for each in reached for _, unit in each])
        kept = route >= 0
        return cls(units, words, senses, frame[kept], route[kept], unit[kept])
