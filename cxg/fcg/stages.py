"""A grammar's sets of constructions, compiled to be applied before and after the search."""

from collections.abc import Iterator
from functools import cache

from cxg.fcg.compiled import Selector
from cxg.fcg.constructions import Construction
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings
from cxg.fcg.plain import Application, Matches, apply_set
from cxg.fcg.units import InitialStructure, Unit


class Stages:
    """Applies sets as the plain engine does, but tries only what could match."""

    def __init__(self, grammar: ConstructionInventory) -> None:
        self.grammar = grammar
        used = {construction.set for construction in grammar.inventory.values()}
        earlier, later = grammar.sets_around_search()
        self.earlier = [name for name in earlier if name in used]
        self.later = [name for name in later if name in used]
        self._matches = cache(self._compile)

    def apply(self, name: str, structure: InitialStructure) -> list[Application]:
        """Apply one set."""
        return apply_set(self._matches(name), structure, self.grammar.sets[name].once)

    def before(self, structure: InitialStructure) -> list[Application]:
        """Apply the sets that come before the search for frames."""
        return [each for name in self.earlier for each in self.apply(name, structure)]

    def _compile(self, name: str) -> Matches:
        members = self.grammar.members(name)
        changing = {feature.path[-1] for c in members for feature in c.parts.contributing}
        select = Selector([(c, c.parts.conditional) for c in members], changing, self.grammar)

        def matches(unit: Unit) -> Iterator[tuple[Construction, Bindings]]:
            for construction, match in select(unit):
                for bindings in match(unit):
                    yield construction, bindings

        return matches
