"""A grammar under edit. The grammar that it starts from is left as it was."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from cxg.grammar.constructions import Construction
from cxg.grammar.grammar import Grammar
from cxg.grammar.network import CategorialNetwork, Link
from cxg.grammar.text.tables import TableDraft
from cxg.grammar.text.tokens import Mistake, suggestion
from cxg.grammar.weights import Blend, Table, Weights

UNLINKED = -1


class Absent(Mistake):
    """A line names what this grammar lacks, though another may have it."""


def named(name: str, known: Collection[str], what: str) -> list[str]:
    """The name in any letter case or, if it stops before the @, all of that name's trees."""
    if name in known:
        return [name]
    wanted = name.lower()
    found = [other for other in known if wanted in (other.lower(), other.lower().split("@")[0])]
    if not found:
        raise Absent(f"the grammar has no {what} {name}{suggestion(name, known)}")
    return found


class Draft:
    def __init__(self, base: Grammar) -> None:
        self.base = base
        self.inventory, self.rolesets = dict(base.inventory), dict(base.rolesets)
        self.recipe, self.report = base.recipe, base.report
        self.categories = Counter(c.category for c in base.inventory.values() if c.category)
        self.has_slots = any(construction.slot for construction in base.inventory.values())
        self.blend = base.weights.blend if base.weights else Blend()
        self.tables: dict[str, TableDraft] = {}
        if base.weights:
            self.start_tables(base.weights.senses, base.weights.slots)
        self._links: dict[Link, int] = {}

    def start_tables(self, senses: Table, slots: Table) -> None:
        self.tables = {"sense": TableDraft(senses), "slot": TableDraft(slots)}

    def add(self, construction: Construction) -> None:
        if construction.name in self.inventory:
            self.remove(construction.name)
        self.inventory[construction.name] = construction
        self.has_slots |= construction.slot
        if construction.category:
            self.categories[construction.category] += 1

    def remove(self, name: str) -> None:
        """A category's links go with the last construction that contributes it."""
        if category := self.inventory.pop(name).category:
            self.categories[category] -= 1
            if not self.categories[category]:
                del self.categories[category]

    def link(self, first: str, second: str, weight: int) -> None:
        self._links[(first, second) if first < second else (second, first)] = weight

    def neighbours(self, category: str) -> dict[str, int]:
        found = dict(self.base.network.neighbours(category))
        for (first, second), weight in self._links.items():
            if category in (first, second):
                found[second if first == category else first] = weight
        return {c: w for c, w in found.items() if w != UNLINKED and c in self.categories}

    def grammar(self) -> Grammar:
        # The learner's order, on which the engine's ties depend.
        ordered = sorted(self.inventory.values(), key=lambda c: (c.kind, -c.frequency, c.name))
        weights = None
        if self.tables:
            weights = Weights(self.tables["sense"].table(), self.tables["slot"].table(), self.blend)
        inventory = {construction.name: construction for construction in ordered}
        return Grammar(inventory, self._network(), weights, self.rolesets, self.recipe, self.report)

    def _network(self) -> CategorialNetwork:
        """As `CategorialNetwork.of` would make it, without a step for each of the base's links."""
        base = self.base.network
        names = sorted(
            {*base.categories, *self.categories, *[c for link in self._links for c in link]}
        )
        places = {name: place for place, name in enumerate(names)}
        old = base.table.astype(np.int64)
        old[:, :2] = np.array([places[name] for name in base.categories], np.int64)[old[:, :2]]
        new = [(places[a], places[b], weight) for (a, b), weight in self._links.items()]
        rows = np.concatenate([np.array(new, np.int64).reshape(-1, 3), old])
        rows = rows[np.unique(rows[:, 0] * len(names) + rows[:, 1], return_index=True)[1]]
        alive = np.array([name in self.categories for name in names], bool)
        rows = rows[(rows[:, 2] != UNLINKED) & alive[rows[:, :2]].all(1)]
        used = np.unique(rows[:, :2])
        rows[:, :2] = used.searchsorted(rows[:, :2])
        return CategorialNetwork([names[place] for place in used.tolist()], rows.astype(np.int32))
