"""A construction inventory: constructions in ordered sets, their network, and word classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Protocol, TypeVar

from cxg.fcg.network import CategorialNetwork
from cxg.fcg.parts import Parts

SEARCHED = "frames"  # the set whose constructions compete for each word, under a heuristic


class Applicable(Protocol):
    """All that the engine asks of a construction."""

    name: str
    set: str

    @property
    def parts(self) -> Parts:
        """What it matches, and what it then merges."""


Member = TypeVar("Member", bound=Applicable)
Classes = Mapping[str, frozenset[str]]


class ConstructionSet(NamedTuple):
    """How the constructions of a set are applied."""

    once: bool = False  # in one pass over the units, and not until nothing more applies
    formulation: bool = False  # only from meaning to form
    documents: bool = False  # last, and only when whole texts are read


@dataclass(eq=False, repr=False)
class ConstructionInventory(Generic[Member]):
    """All that the engine needs. Treat it as read-only: `dataclasses.replace` changes a copy."""

    inventory: dict[str, Member]  # by name
    network: CategorialNetwork
    sets: dict[str, ConstructionSet] = field(default_factory=dict, kw_only=True)  # in their order
    classes: dict[str, frozenset[str]] = field(default_factory=dict, kw_only=True)

    def members(self, name: str) -> list[Member]:
        """The constructions of a set, in the order in which they are tried."""
        return [c for c in self.inventory.values() if c.set == name]

    def sets_around_search(self) -> tuple[list[str], list[str]]:
        """The sets that comprehension applies before the search for frames, and those after it."""
        names = [n for n, each in self.sets.items() if not (each.formulation or each.documents)]
        place = names.index(SEARCHED) if SEARCHED in names else len(names)
        return names[:place], names[place + 1 :]
