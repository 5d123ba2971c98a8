"""A grammar: a construction inventory, its categorial network, and what came with learning them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cxg.constructions.construction import Construction, Kind
from cxg.corpus.labels import role_feature
from cxg.fcg.inventory import ConstructionInventory
from cxg.frames import Roleset
from cxg.grammar.tree_rules import TreeRules
from cxg.grammar.weights import Weights


@dataclass(eq=False, repr=False)
class Grammar(ConstructionInventory[Construction]):
    """Treat it as read-only: `dataclasses.replace` makes a changed one."""

    weights: Weights | None = None  # of the learned heuristic
    rolesets: dict[str, Roleset] = field(default_factory=dict)  # from the frame files
    recipe: dict[str, Any] = field(default_factory=dict)  # options, and checksums of the corpora
    report: dict[str, Any] = field(default_factory=dict)  # what was read and what was skipped
    tree: dict[str, tuple[str, ...]] = field(default_factory=dict, kw_only=True)  # see `tree_rules`

    @cached_property
    def trees(self) -> TreeRules:
        """Its language, its kind of tree, and how it de-renders one."""
        return TreeRules(self.tree)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The roles that its constructions give, by their features."""
        return {role_feature(label): label for c in self.inventory.values() for _, label in c.roles}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Its senses' rolesets, by the lower case in which a written construction gives them."""
        return {c.roleset.lower(): c.roleset for c in self.inventory.values() if c.roleset}

    def counts(self) -> dict[str, int]:
        """How many constructions there are of each kind."""
        kinds = Counter(construction.kind for construction in self.inventory.values())
        optional = (Kind.CONSTELLATION, Kind.WRITTEN)
        return {kind.value: kinds[kind] for kind in Kind if kinds[kind] or kind not in optional}
