"""A grammar: a construction inventory, its categorial network, and what came with learning them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from cxg.corpus.frame_files import Roleset
from cxg.fcg.constructions import Kind
from cxg.fcg.inventory import ConstructionInventory
from cxg.heuristics.weights import Weights


@dataclass(eq=False, repr=False)
class Grammar(ConstructionInventory):
    """Treat it as read-only: `dataclasses.replace` makes a changed one."""

    weights: Weights | None = None  # of the learned heuristic
    rolesets: dict[str, Roleset] = field(default_factory=dict)  # from the frame files
    recipe: dict[str, Any] = field(default_factory=dict)  # options, and checksums of the corpora
    report: dict[str, Any] = field(default_factory=dict)  # what was read and what was skipped

    def counts(self) -> dict[str, int]:
        """How many constructions there are of each kind."""
        kinds = Counter(construction.kind for construction in self.inventory.values())
        optional = (Kind.CONSTELLATION, Kind.WRITTEN)
        return {kind.value: kinds[kind] for kind in Kind if kinds[kind] or kind not in optional}
