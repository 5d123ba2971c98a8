"""The edges and nodes of the search."""

from dataclasses import dataclass
from typing import NamedTuple

from cxg.fcg.constructions import Construction
from cxg.fcg.index import Filled, Reached
from cxg.fcg.units import InitialStructure, Unit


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


@dataclass(slots=True, eq=False)
class TransientStructure:
    """The initial structure with constructions applied to one of its predicates.

    The steps are the lexical one, a whole argument structure if any, the sense, and then the
    modifiers and slots in sentence order, and their constellation. No steps at all means no frame.
    """

    steps: tuple[Step, ...]
    score: float
    par: float = 0.0  # taken off the sum of the steps: see `cxg.fcg.search`
    options: tuple[Step, ...] = ()  # the modifiers and slots that it could choose among

    @property
    def roleset(self) -> str | None:
        """That of its sense, if it has one."""
        for step in self.steps:
            if step.construction.roleset:
                return step.roleset
        return None


class SlotChoice(NamedTuple):
    """A word in one of its senses, and the units that its slots could take."""

    structure: InitialStructure
    word: Unit
    sense: Construction
    reached: Reached
