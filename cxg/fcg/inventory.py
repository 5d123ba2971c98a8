"""A construction inventory: constructions in ordered sets, their network, and word classes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cxg.fcg.constructions import SEARCHED, Construction
from cxg.fcg.network import CategorialNetwork


class ConstructionSet(NamedTuple):
    """How the constructions of a set are applied."""

    once: bool = False  # in one pass over the units, and not until nothing more applies
    formulation: bool = False  # only from meaning to form


@dataclass(eq=False, repr=False)
class ConstructionInventory:
    """All that the engine needs. Treat it as read-only: `dataclasses.replace` changes a copy."""

    inventory: dict[str, Construction]  # by name
    network: CategorialNetwork
    sets: dict[str, ConstructionSet] = field(default_factory=dict, kw_only=True)  # in their order
    classes: dict[str, frozenset[str]] = field(default_factory=dict, kw_only=True)

    def members(self, name: str) -> list[Construction]:
        """The constructions of a set, in the order in which they are tried."""
        return [c for c in self.inventory.values() if c.set == name]

    def sets_around_search(self) -> tuple[list[str], list[str]]:
        """The sets that comprehension applies before the search for frames, and those after it."""
        names = [name for name, each in self.sets.items() if not each.formulation]
        place = names.index(SEARCHED) if SEARCHED in names else len(names)
        return names[:place], names[place + 1 :]
