"""A grammar under edit. The grammar that it starts from is left as it was."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import compress

import numpy as np

from cxg.constructions.construction import Construction, Kind, in_order
from cxg.fcg.network import CategorialNetwork, borrowed_links, lent
from cxg.fcg.tokens import Mistake, suggestion
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.tables import TableDraft
from cxg.grammar.tree_rules import TreeRules
from cxg.grammar.weights import Blend, Weights

UNLINKED = -1
STRUCTURES = (Kind.ARGUMENT_STRUCTURE, Kind.MODIFIER)

Attributes = tuple[
    Collection[str], Collection[str]
]  # that the engine has for senses, and for slots


class Absent(Mistake):
    """A line names what this grammar lacks, though another may have it."""


def named(name: str, known: Collection[str], what: str) -> list[str]:
    """The name in any letter case or, if it stops before the @, all of that name's trees."""
    if name in known:
        return [name]
    if (wanted := name.lower()) in known:
        return [wanted]
    found = [other for other in known if wanted in (other.lower(), other.lower().split("@")[0])]
    if not found:
        raise Absent(f"the grammar has no {what} {name}{suggestion(name, known)}")
    return found


class Draft:
    """The parts of a grammar, as the statements so far have left them."""

    def __init__(self, base: Grammar, attributes: Attributes) -> None:
        self.base, self._attributes = base, attributes
        self.inventory, self.rolesets = dict(base.inventory), dict(base.rolesets)
        self.sets, self.classes = dict(base.sets), dict(base.classes)
        self.tree = dict(base.tree)
        self.recipe, self.report = base.recipe, base.report
        self.categories = Counter(c.category for c in base.inventory.values() if c.category)
        self.blend = base.weights.blend if base.weights else Blend()
        self.eventive = dict(base.weights.eventive) if base.weights else {}
        self.tables: dict[str, TableDraft] = {}
        if base.weights:
            self.start_tables(base.weights)
        self._links: defaultdict[str, dict[str, int]] = defaultdict(dict)  # the changes, both ways
        self._borrowed, self._lent = dict(base.network.borrowed), lent(base.network.borrowed)
        self._models: dict[str, dict[str, dict[str, int]]] = {}  # what `links_to_structures` gave
        self._structures: dict[str, dict[str, Construction]] = {}

    @property
    def has_dependencies(self) -> bool:
        """Whether its trees are dependency trees."""
        return TreeRules(self.tree).are_dependencies

    def start_tables(self, weights: Weights) -> None:
        """Begin the tables of weights from these."""
        known = dict(zip(("sense", "slot"), self._attributes, strict=True))
        self.tables = {n: TableDraft(each, known.get(n, ())) for n, each in weights.tables.items()}

    def add(self, construction: Construction) -> None:
        """Add a construction, or put it in the place of the one of that name."""
        if construction.name in self.inventory:
            self._count(self.inventory[construction.name], -1)
        self.inventory[construction.name] = construction
        self._count(construction, 1)

    def remove(self, name: str) -> None:
        """Remove a construction."""
        self._count(self.inventory.pop(name), -1)

    def _count(self, construction: Construction, change: int) -> None:
        """A category, and so its links, goes with the last construction that contributes it."""
        if category := construction.category:
            self.categories[category] += change
            if not self.categories[category]:
                del self.categories[category]
        if construction.kind in STRUCTURES:
            self._structures.clear()
            self._models.clear()

    def senses_are_open(self) -> bool:
        """What a sense is unless it says: as the base's senses are, or else open among slots."""
        senses = (c for c in self.base.inventory.values() if c.kind is Kind.SENSE)
        if usual := next(senses, None):
            return usual.open
        return any(c.slot or c.kind is Kind.CONSTELLATION for c in self.inventory.values())

    def structures(self, syn_class: str) -> dict[str, Construction]:
        """By category, those that a word of this class could be linked to, most frequent first."""
        if syn_class not in self._structures:
            self._structures[syn_class] = {
                c.category: c
                for c in sorted(self.inventory.values(), key=lambda c: -c.frequency)
                if c.category and c.kind in STRUCTURES
                if c.form.units[c.form.evoker].syn_class == syn_class
            }
        return self._structures[syn_class]

    def link(self, first: str, second: str, weight: int) -> None:
        """Set a link's weight, which may be `UNLINKED`."""
        for one, other in (first, second), (second, first):
            self._models.pop(one, None)
            if other in (links := self._borrowed.get(one, {})):  # it now needs links of its own
                del self._borrowed[one]
                for category, borrowed in links.items():
                    self.link(one, category, borrowed)
        self._links[first][second] = self._links[second][first] = weight

    def borrow(self, category: str, links: Mapping[str, int]) -> None:
        """Give a category these links. A new one shares the mapping, which is far smaller."""
        if self.neighbours(category) or category in self._links:
            for other, weight in links.items():
                self.link(category, other, weight)
        elif links:
            self._borrowed[category] = links
            self._lent.update(links)
            self._models.pop(category, None)

    def neighbours(self, category: str) -> dict[str, int]:
        """The categories that are now linked to this one, with the weights."""
        found = {**self.base.network.neighbours(category), **self._links.get(category, {})}
        found = borrowed_links(self._borrowed, self._lent, category) | found
        return {c: w for c, w in found.items() if w != UNLINKED and c in self.categories}

    def links_to_structures(self, category: str, syn_class: str) -> Mapping[str, int]:
        """Those of a category's links that lead to the `structures` of a class."""
        if syn_class not in (known := self._models.setdefault(category, {})):
            linked, structures = self.neighbours(category), self.structures(syn_class)
            known[syn_class] = {c: weight for c, weight in linked.items() if c in structures}
        return known[syn_class]

    def grammar(self) -> Grammar:
        """The grammar as it now stands."""
        weights = None
        if self.tables:
            senses, slots, prepositions = (each.table() for each in self.tables.values())
            weights = Weights(senses, slots, self.blend, self.eventive, prepositions)
        # A patch's constructions come first in their set, so that their merges win.
        places = {name: place for place, name in enumerate(self.sets)}
        ordered = sorted(
            self.inventory.values(),
            key=lambda c: (places.get(c.set, 0), c.name in self.base.inventory),
        )
        return Grammar(
            *(in_order(ordered), self._network(), weights, self.rolesets, self.recipe, self.report),
            sets=self.sets,
            classes=self.classes,
            tree=self.tree,
        )

    def _network(self) -> CategorialNetwork:
        """As `CategorialNetwork.of` would make it, without a step for each of the base's links."""
        base = self.base.network
        if not self._links and self.categories.keys() >= {*base.categories, *self._lent}:
            return base
        names = sorted({*base.categories, *self._links})
        places = {name: place for place, name in enumerate(names)}
        old = base.table.astype(np.int64)
        old[:, :2] = np.array([places[name] for name in base.categories], np.int64)[old[:, :2]]
        new = [
            (places[a], places[b], weight)
            for a, linked in self._links.items()
            for b, weight in linked.items()
            if a < b
        ]
        rows = np.concatenate([np.array(new, np.int64).reshape(-1, 3), old])
        rows = rows[np.unique(rows[:, 0] * len(names) + rows[:, 1], return_index=True)[1]]
        alive = np.array([name in self.categories for name in names], bool)
        rows = rows[(rows[:, 2] != UNLINKED) & alive[rows[:, :2]].all(1)]
        used = np.bincount(rows[:, :2].ravel(), minlength=len(names)) > 0
        rows[:, :2] = (used.cumsum() - 1)[rows[:, :2]]
        borrowed = {c: links for c, links in self._borrowed.items() if c in self.categories}
        if gone := self._lent - self.categories.keys():
            kept = {id(links): links for links in borrowed.values()}
            kept = {i: {c: w for c, w in each.items() if c not in gone} for i, each in kept.items()}
            borrowed = {category: kept[id(links)] for category, links in borrowed.items()}
        return CategorialNetwork(list(compress(names, used)), rows.astype(np.int32), borrowed)
