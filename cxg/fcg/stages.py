"""A grammar's sets of constructions, compiled to be applied before and after the search."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from cxg.fcg.compiled import Compiled, compiled, needs
from cxg.fcg.constructions import Construction
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings, members
from cxg.fcg.parts import ANY, Choice, Operator
from cxg.fcg.plain import Application, apply_set
from cxg.fcg.units import InitialStructure, Unit

Watched = Callable[[str], bool] | None  # the features whose changes matter to the caller; else all

MANY = 150  # constructions for particular lemmas: a set with more gets a function for each lemma


class Stages:
    """Applies sets as the plain engine does, but through compiled functions."""

    def __init__(self, grammar: ConstructionInventory) -> None:
        self.grammar = grammar
        used = {construction.set for construction in grammar.inventory.values()}
        earlier, later = grammar.sets_around_search()
        self.earlier = [name for name in earlier if name in used]
        self.later = [name for name in later if name in used]
        self._sets = cache(lambda name, watched: _Set(grammar, name, watched))

    def apply(
        self, name: str, structure: InitialStructure, watched: Watched = None
    ) -> list[Application]:
        """Apply one set. It gives at least the applications that changed a `watched` feature."""
        each = self._sets(name, watched)
        return apply_set(each.matches, structure, each.once)

    def before(self, structure: InitialStructure, watched: Watched = None) -> list[Application]:
        """Apply the sets that come before the search for frames."""
        return [each for name in self.earlier for each in self.apply(name, structure, watched)]


class _Set:
    """A function for each class of unit, made when it is first needed."""

    def __init__(self, grammar: ConstructionInventory, name: str, watched: Watched) -> None:
        self._grammar, self._members = grammar, grammar.members(name)
        self.once, self._watched = grammar.sets[name].once, watched
        self._classes = [self._asked(c, "class") for c in self._members]
        lemmas = [self._asked(c, "lemma") for c in self._members]
        if sum(asked is not None for asked in lemmas) <= MANY:
            lemmas = [None] * len(lemmas)
        self._for_any_lemma = [place for place, asked in enumerate(lemmas) if asked is None]
        self._by_lemma: dict[str, list[int]] = defaultdict(list)
        for place, asked in enumerate(lemmas):
            for lemma in asked or ():
                self._by_lemma[lemma].append(place)
        self._functions: dict[str | tuple[str, str], Compiled | None] = {}
        self._needy: set[Compiled] = set()  # which do nothing to a unit without features
        self._compiled = cache(self._compile)

    def matches(self, units: list[Unit]) -> Iterator[tuple[Construction, Bindings]]:
        functions, by_lemma, needy = self._functions, self._by_lemma, self._needy
        for unit in units:
            key = (unit.syn_class, unit.lemma) if unit.lemma in by_lemma else unit.syn_class
            try:
                function = functions[key]
            except KeyError:
                function = functions[key] = self._compiled(self._candidates(unit))
            if function and (unit.features or function not in needy):
                yield from function(unit)

    def _candidates(self, unit: Unit) -> tuple[int, ...]:
        places = sorted(self._for_any_lemma + self._by_lemma.get(unit.lemma, []))
        return tuple(p for p in places if (c := self._classes[p]) is None or unit.syn_class in c)

    def _compile(self, places: tuple[int, ...]) -> Compiled | None:
        candidates = [self._members[place] for place in places]
        if not candidates:
            return None
        function = compiled(candidates, self._grammar, self._is_reported)
        if all(map(needs, candidates)):
            self._needy.add(function)
        return function

    def _is_reported(self, construction: Construction) -> bool:
        changed = [feature.path[-1] for feature in construction.parts.contributing]
        return not (self.once and self._watched) or any(map(self._watched, changed))

    def _asked(self, construction: Construction, feature: str) -> frozenset[str] | None:
        """The values of which the first unit must have one, if the construction names any."""
        parts = construction.parts
        for unit, path, operator, value in parts.conditional:
            asks = (unit, path, operator) == (parts.anchor, (feature,), Operator.IS)
            if asks and isinstance(value, Choice) and value != ANY:
                return members(value, self._grammar.classes)
        return None
