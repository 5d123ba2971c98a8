"""The index compiled from an inventory, which finds what matches without trying all of it.

All legs of all forms share one trie of routes. One walk from a predicate follows that trie through
the tree and gives every unit that some leg reaches. A form then matches a sequence of such units.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from copy import copy
from dataclasses import replace
from operator import attrgetter
from typing import Any

from cxg.fcg.constellations import Shape, shape_of
from cxg.fcg.constructions import ANY_WORD, Construction, Kind, in_order
from cxg.fcg.forms import Form, Leg, Words
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import members
from cxg.fcg.patterns import Filled, Match, Patterns, Reached, Route
from cxg.fcg.spelling import choice_of, has_alternatives
from cxg.fcg.units import Unit

__all__ = ["Filled", "Index", "Match", "Reached", "Route"]

_WORDS = attrgetter("words")


class Index:
    """The constructions of the searched set, each where the search will look for it."""

    def __init__(self, grammar: ConstructionInventory) -> None:
        self.grammar, self.network = grammar, grammar.network
        self.root = Route()
        self.optional = Patterns(grammar)  # modifiers, and slots with conditions of their own
        self.slot_routes: dict[Route, None] = {}
        self.constellations: dict[Shape, Construction] = {}
        self._lexical: dict[str, dict[str | None, list[Construction]]] = {}  # by class and lemma
        self._linked: dict[tuple[Kind, str | None], list[Construction]] = {}
        self._routes: dict[Form, list[Route]] = {}
        self._own: dict[str, Patterns] = {}  # of words and senses that ask for more than a word
        self._structures: dict[str | None, Patterns] = {}
        self._senses: dict[str | None, list[tuple[Construction, int]]] = {}
        adders = self._adders()
        for construction in grammar.inventory.values():
            adders[construction.kind](construction)

    def revised(self, grammar: ConstructionInventory) -> "Index":
        """`Index(grammar)`, but quick if only links, or words and senses with no tree, are new."""
        old, new = self.grammar.inventory, grammar.inventory
        changed = [c for name, c in new.items() if (was := old.get(name)) is not c and was != c]
        changed = [c for c in changed if not c.written]
        if (old.keys() - new.keys()) or not all(_is_word(c, old.get(c.name)) for c in changed):
            return Index(grammar)
        index = copy(self)
        index.grammar, index.network, index._own = grammar, grammar.network, dict(self._own)
        index._structures, index._senses = {}, {}
        index._linked = dict(self._linked)
        index._lexical = {name: dict(by_lemma) for name, by_lemma in self._lexical.items()}
        for c in changed:
            _, syn_class, words = c.form.units[c.form.evoker]
            home: dict[Any, list[Construction]] = index._linked
            key: Any = c.kind, c.category
            if c.kind is Kind.LEXICAL:
                home, key = index._lexical.setdefault(syn_class, {}), dict(words).get("lemma")
            home[key] = [other for other in home.get(key, ()) if other.name != c.name]
            index._adders()[c.kind](c)
            home[key] = list(in_order(home[key]).values())
        return index

    def _adders(self) -> dict[Kind, Callable[[Construction], None]]:
        return {
            Kind.LEXICAL: self._add_lexical,
            Kind.SENSE: self._add_sense,
            Kind.ARGUMENT_STRUCTURE: self._add_roles,
            Kind.MODIFIER: self._add_roles,
            Kind.CONSTELLATION: self._add_constellation,
            Kind.WRITTEN: lambda construction: None,  # which `cxg.fcg.stages` applies
        }

    def _add_lexical(self, construction: Construction) -> None:
        units, evoker = construction.form
        _, syn_class, words = units[evoker]
        lemma = dict(words).get("lemma")
        if not (is_tree := construction.is_tree) or len(units) > 1:
            self._add_own(construction)
        for each in [syn_class] if is_tree else self._choices(syn_class):
            by_lemma = self._lexical.setdefault(each, {})
            for one in [lemma] if is_tree or not lemma else self._choices(lemma):
                by_lemma.setdefault(one, []).append(construction)

    def _add_sense(self, construction: Construction) -> None:
        form = construction.form
        if form != ANY_WORD and (len(form.units) > 1 or not construction.is_tree):
            self._add_own(construction)
        self._add_linked(construction)

    def _add_own(self, construction: Construction) -> None:
        own = self._own[construction.name] = Patterns(self.grammar)
        own.add(construction, self._compile(construction.form) if construction.is_tree else None)

    def _add_roles(self, construction: Construction) -> None:
        routes = self._compile(construction.form) if construction.is_tree else None
        if construction.slot and routes and _is_bare(construction, routes):
            routes[0].slots.append(construction)
            self.slot_routes[routes[0]] = None
        elif construction.slot or construction.kind is Kind.MODIFIER:
            self.optional.add(construction, routes)
        else:
            self._add_linked(construction)

    def _add_linked(self, construction: Construction) -> None:
        category = construction.category if construction.linked else None
        self._linked.setdefault((construction.kind, category), []).append(construction)

    def _add_constellation(self, construction: Construction) -> None:
        self.constellations[shape_of(construction)] = construction

    def _choices(self, value: str) -> list[str]:
        return sorted(members(choice_of(value), self.grammar.classes))

    def _compile(self, form: Form) -> list[Route]:
        if len(form.units) == 1:
            return []
        if (routes := self._routes.get(form)) is None:
            routes = [self._route(leg, form.units[leg.leaf].words) for leg in form.legs()]
            self._routes[form] = routes
        return routes

    def _route(self, leg: Leg, words: Words) -> Route:
        route = self.root
        for syn_class in leg.ups:
            route = _step(route.ups, syn_class)
        route = _step(route.lefts if leg.leftward else route.rights, leg.downs[0])
        for syn_class in leg.downs[1:]:
            route = _step(route.downs, syn_class)
        for feature, value in words[:1]:
            route = _step(route.narrower.setdefault(feature, {}), value)
        route.leg = leg
        return route

    def reach(self, predicate: Unit) -> Reached:
        """Each unit at the end of a leg from this predicate, with the leg's route."""
        reached: Reached = []
        waiting = []
        route, below = self.root.ups.get(predicate.syn_class), predicate
        while route and (above := below.parent) and (route := route.ups.get(above.slot_class)):
            for unit in (*above.children, *above.near_misses):
                if unit.end <= predicate.start:
                    if down := route.lefts.get(unit.slot_class):
                        waiting.append((down, unit))
                elif unit.start >= predicate.end and (down := route.rights.get(unit.slot_class)):
                    waiting.append((down, unit))
            below = above
        for down, unit in waiting:
            if down.leg:
                reached.append((down, unit))
            if down.narrower:
                for feature, values in down.narrower.items():
                    if narrower := values.get(unit.feature(feature)):
                        reached.append((narrower, unit))
            if down.downs and not unit.is_near_miss:
                for child in (*unit.children, *unit.near_misses):
                    if lower := down.downs.get(child.slot_class):
                        waiting.append((lower, child))
        return reached

    def lemmas(self, syn_class: str) -> Container[str | None]:
        """The lemmas that have a lexical construction in a class."""
        return self._lexical.get(syn_class, ())

    def lexical(self, word: Unit) -> list[Match]:
        """A word's lexical constructions or, if none matches, those for any word of its class."""
        if not (word.lemma and (by_lemma := self._lexical.get(word.syn_class))):
            return []
        for lemma in (word.lemma, None):
            if lemma in by_lemma:
                found = [
                    Match(c, roles) for c in by_lemma[lemma] for roles in self.fillings(c, word)
                ]
                if found:
                    return found
        return []

    def fillings(self, construction: Construction, word: Unit) -> Sequence[Filled]:
        """The roles of each way in which a lexical or sense construction matches a word."""
        if patterns := self._own.get(construction.name):
            return [match.roles for match in patterns.matches(word, self.reach(word))]
        _, syn_class, words = construction.form.units[0]
        roles: Filled = ()
        for feature, value in words:
            if word.feature(feature) != value:
                return ()
            if feature == "particle" and word.particle:
                roles = (("V", word.particle),)
        return (roles,) if syn_class == "*" or syn_class == word.syn_class else ()

    def is_plain(self, lexical: Construction) -> bool:
        """Whether a word's openings are the same wherever its lexical construction matches."""
        senses = self.senses(lexical.category)
        return not (lexical.name in self._own or self.structures(lexical.category)) and all(
            sense.form == ANY_WORD for sense, _ in senses
        )

    def structures(self, category: str | None) -> Patterns:
        """The whole argument structures that a lexical category may take."""
        if (patterns := self._structures.get(category)) is None:
            patterns = self._structures[category] = Patterns(self.grammar)
            for construction, _ in self._licensed(Kind.ARGUMENT_STRUCTURE, category):
                routes = self._compile(construction.form) if construction.is_tree else None
                patterns.add(construction, routes)
        return patterns

    def senses(self, category: str | None) -> list[tuple[Construction, int]]:
        """The senses that a lexical category may take, and the weight of the link to each."""
        if (senses := self._senses.get(category)) is None:
            senses = self._senses[category] = list(self._licensed(Kind.SENSE, category))
        return senses

    def _licensed(self, kind: Kind, category: str | None) -> Iterator[tuple[Construction, int]]:
        for neighbour, weight in [(None, 0), *self.network.neighbours(category or "").items()]:
            for construction in self._linked.get((kind, neighbour), ()):
                yield construction, weight


def _is_word(new: Construction, old: Construction | None) -> bool:
    """Whether it is one word or a linked sense, needs no route, and changes at most a weight."""
    _, syn_class, words = new.form.units[new.form.evoker]
    return (
        (new.kind is Kind.LEXICAL or (new.kind is Kind.SENSE and new.linked))
        and (len(new.form.units) == 1 or not new.is_tree)
        and not any(map(has_alternatives, (syn_class, dict(words).get("lemma", ""))))
        and (old is None or replace(old, weight=new.weight) == new)
    )


def _step(routes: dict[str, Route], syn_class: str) -> Route:
    return routes.get(syn_class) or routes.setdefault(syn_class, Route())


def _is_bare(construction: Construction, routes: Sequence[Route]) -> bool:
    """Whether a slot is just one role at the end of one route."""
    units, leg = construction.form.units, routes[0].leg if len(routes) == 1 else None
    return (
        leg is not None
        and not construction.linked
        and len(construction.roles) == 1
        and construction.roles[0][0] == leg.leaf
        and len(units) == len(leg.ups) + len(leg.downs)
        and not any(map(_WORDS, units))
    )
