"""The index compiled from an inventory, which finds what matches without trying all of it.

All ways of all forms share one trie of routes. One walk from a predicate follows that trie through
the tree and gives every unit that some way reaches. A form then matches a sequence of such units.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from copy import copy
from dataclasses import replace
from operator import attrgetter

from cxg.constructions.construction import ANY_WORD, Construction, Kind, Shape, in_order, shape_of
from cxg.constructions.forms import ANY_PHRASE, Alternatives, Form, Way, Words, choice_of
from cxg.english.british import known_spelling
from cxg.fcg.match import members
from cxg.fcg.units import Unit
from cxg.frames import PREDICATE
from cxg.grammar.features import RULED_OUT
from cxg.grammar.grammar import Grammar
from cxg.search.decoding import core_bit, fit_together
from cxg.search.patterns import Filled, Match, Patterns, Reached, Route

_WORDS = attrgetter("words")


class Senses:
    """The ways from a lexical construction to a sense, each perhaps through a whole structure.

    Mostly they depend on nothing but the word, and are then listed once for all its occurrences.
    """

    def __init__(self, lexical: Construction, ways: list[tuple[Match, ...]], shared: bool) -> None:
        self.lexical, self.ways, self.is_shared = lexical, ways, shared
        senses = [way[-1].construction for way in ways]
        self.key = lexical.name if shared else (lexical.name, *[sense.name for sense in senses])
        self.rolesets = [sense.roleset for sense in senses]
        self.frequencies = [sense.frequency for sense in senses]
        self.open = [sense.open for sense in senses]


class Index:
    """The constructions of the searched set, each where the search will look for it."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.network = grammar, grammar.network
        self.root = Route()
        self.optional = Patterns(grammar)  # modifiers, and slots with conditions of their own
        self.slot_routes: list[Route] = []
        self.core_bits: dict[str, int] = {}  # of each slot on those routes, by its name
        self.constellations: dict[Shape, Construction] = {}
        self._lexical: dict[str, dict[str | None, list[Construction]]] = {}  # by class and lemma
        self._linked: dict[Kind, dict[str | None, list[Construction]]] = {k: {} for k in Kind}
        self._routes: dict[Form, list[Route]] = {}
        self._own: dict[str, Patterns] = {}  # of words and senses that ask for more than a word
        self._structures: dict[str | None, Patterns] = {}
        self._senses: dict[str | None, list[tuple[Construction, int]]] = {}
        self._shared: dict[str, Senses] = {}
        adders = self._adders()
        for construction in grammar.inventory.values():
            adders[construction.kind](construction)

    @property
    def classes(self) -> Container[str]:
        """Those that have lexical constructions."""
        return self._lexical

    def revised(self, grammar: Grammar) -> "Index":
        """`Index(grammar)`, but quick if only links, or words and senses with no tree, are new."""
        old, new = self.grammar.inventory, grammar.inventory
        changed = [c for name, c in new.items() if (was := old.get(name)) is not c and was != c]
        changed = [c for c in changed if not c.written]
        if (old.keys() - new.keys()) or not all(_is_word(c, old.get(c.name)) for c in changed):
            return Index(grammar)
        index = copy(self)
        index.grammar, index.network, index._own = grammar, grammar.network, dict(self._own)
        index._structures, index._senses, index._shared = {}, {}, {}
        index._linked = {kind: dict(linked) for kind, linked in self._linked.items()}
        index._lexical = {name: dict(by_lemma) for name, by_lemma in self._lexical.items()}
        for c in changed:
            _, syn_class, words = c.form.units[c.form.evoker]
            home, key = index._linked[c.kind], c.category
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
        own.add(construction, self._compile(construction))

    def _add_roles(self, construction: Construction) -> None:
        routes = self._compile(construction)
        if construction.slot and routes and _is_bare(construction, routes):
            if not (route := routes[0]).slots:
                route.row = len(self.slot_routes)
                self.slot_routes.append(route)
            route.slots.append(construction)
            self.core_bits[construction.name] = core_bit(construction, construction.roles[0][1])
        elif construction.slot or construction.kind is Kind.MODIFIER:
            self.optional.add(construction, routes)
        else:
            self._add_linked(construction)

    def _add_linked(self, construction: Construction) -> None:
        category = construction.category if construction.linked else None
        self._linked[construction.kind].setdefault(category, []).append(construction)

    def _add_constellation(self, construction: Construction) -> None:
        self.constellations[shape_of(construction)] = construction

    def _choices(self, value: str) -> list[str]:
        return sorted(members(choice_of(value), self.grammar.classes))

    def _compile(self, construction: Construction) -> list[Route] | None:
        """The route of each of its ways, unless it asks for more than a piece of tree."""
        if not construction.is_tree:
            return None
        form = construction.form
        if len(form.units) == 1:
            return []
        if (routes := self._routes.get(form)) is None:
            routes = [self._route(way, form.units[way.leaf].words) for way in form.ways()]
            self._routes[form] = routes
        return routes

    def _route(self, way: Way, words: Words) -> Route:
        route = self.root
        for syn_class in way.ups:
            route = _step(route.ups, syn_class)
        route = _step(route.lefts if way.leftward else route.rights, way.downs[0])
        for syn_class in way.downs[1:]:
            route = _step(route.downs, syn_class)
        for feature, value in words[:1]:
            route = _step(route.narrower.setdefault(feature, {}), value)
        route.way = way
        return route

    def reach(self, predicate: Unit) -> Reached:
        """Each unit at the end of a way from this predicate, with the way's route."""
        reached: Reached = []
        waiting = []
        route, below = self.root.ups.get(predicate.syn_class), predicate
        while route and (above := below.parent):
            turns = route.ups.get(ANY_PHRASE), (route := route.ups.get(above.slot_class))
            for turn in filter(None, turns):
                for unit in (*above.children, *above.near_misses):
                    if unit is below:  # which in a dependency tree stands where its head does
                        continue
                    if unit.end <= predicate.start:
                        if down := turn.lefts.get(unit.slot_class):
                            waiting.append((down, unit))
                    elif unit.start >= predicate.end and (down := turn.rights.get(unit.slot_class)):
                        waiting.append((down, unit))
            below = above
        for down, unit in waiting:
            if down.way:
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

    def respell(self, words: Iterable[Unit]) -> None:
        """Give a word that the grammar lacks another spelling of its lemma, if it has that."""
        for word in words:
            if (known := self._lexical.get(word.syn_class)) and word.lemma not in known:
                word.lemma = known_spelling(word.lemma, known)

    def lexical(self, word: Unit) -> list[Match]:
        """A word's lexical constructions or, if none matches, those for any word of its class."""
        if not (word.lemma and (by_lemma := self._lexical.get(word.syn_class))):
            return []
        own = by_lemma.get(word.lemma)
        found = own and self._matches(own, word)
        return found or (self.for_any_word(word) if None in by_lemma else [])

    def for_any_word(self, word: Unit) -> list[Match]:
        """The lexical constructions that take any word of this one's class."""
        return self._matches(self._lexical.get(word.syn_class, {}).get(None, ()), word)

    def senses(self, word: Unit, lexical: Match) -> Senses:
        """How a word may go on from one of its lexical constructions."""
        own, barred = lexical.construction, word.features.get(RULED_OUT, ())
        if not barred and (shared := self._shared.get(own.name)):
            return shared
        if (senses := self._senses.get(own.category)) is None:
            senses = self._senses[own.category] = self._licensed(Kind.SENSE, own.category)
        wholes = self._wholes(own.category) if self._linked[Kind.ARGUMENT_STRUCTURE] else None
        if not (barred or wholes) and all(sense.form == ANY_WORD for sense, _ in senses):
            bare = [(Match(sense, (), (link,)),) for sense, link in senses if sense.open]
            return self._shared.setdefault(own.name, Senses(own, [*bare], True))
        fitting = [
            Match(sense, roles, (link,))
            for sense, link in senses
            for _, roles, _ in self._matches([sense], word)
            if str(sense.roleset).lower() not in barred
        ]
        ways: list[tuple[Match, ...]] = [(each,) for each in fitting if each.construction.open]
        neighbours = self.network.neighbours
        for whole, roles, _ in wholes.matches(word, self.reach(word)) if wholes else ():
            first = Match(
                whole, roles, (neighbours(own.category or "").get(whole.category or "", 0),)
            )
            for sense in fitting:
                if not (sense.construction.linked and whole.category):
                    ways.append((first, sense))
                elif whole.category in (links := neighbours(sense.construction.category or "")):
                    ways.append((first, Match(*sense[:2], (*sense.links, links[whole.category]))))
        apart = [
            w for w in ways if not (lexical.roles or w[-1].roles) or fit_together((lexical, *w))
        ]
        return Senses(own, apart, False)

    def modifiers(self, word: Unit, lexical: Construction) -> list[Match]:
        """The modifiers, and slots with conditions of their own, that a word may take."""
        links, found = self.network.neighbours(lexical.category or ""), []
        for construction, roles, _ in self.optional.matches(word, self.reach(word)):
            link = links.get(construction.category or "")
            if roles and (link is not None or not construction.linked):
                found.append(Match(construction, roles, () if link is None else (link,)))
        return found

    def _matches(self, constructions: Sequence[Construction], word: Unit) -> list[Match]:
        """Each way in which these lexical or sense constructions match a word."""
        found = []
        for construction in constructions:
            if construction.name in self._own:
                found += self._own[construction.name].matches(word, self.reach(word))
                continue
            _, syn_class, words = construction.form.units[0]
            roles: Filled = ()
            for feature, value in words:
                if value != (word.lemma if feature == "lemma" else word.feature(feature)):
                    break
                if feature == "particle" and word.particle:
                    roles = ((PREDICATE, word.particle),)
            else:
                if syn_class == word.syn_class or syn_class == "*":
                    found.append(Match(construction, roles))
        return found

    def _wholes(self, category: str | None) -> Patterns:
        """The whole argument structures that a lexical category may take."""
        if (patterns := self._structures.get(category)) is None:
            patterns = self._structures[category] = Patterns(self.grammar)
            for construction, _ in self._licensed(Kind.ARGUMENT_STRUCTURE, category):
                patterns.add(construction, self._compile(construction))
        return patterns

    def _licensed(self, kind: Kind, category: str | None) -> list[tuple[Construction, int]]:
        """The constructions of a kind that a category may take, and the weight of each link."""
        linked, links = self._linked[kind], self.network.neighbours(category or "")
        found = [(each, 0) for each in linked.get(None, ())]
        return found + [(each, links[c]) for c in filter(linked.get, links) for each in linked[c]]


def _is_word(new: Construction, old: Construction | None) -> bool:
    """Whether it is one word or a linked sense, needs no route, and changes at most a weight."""
    _, syn_class, words = new.form.units[new.form.evoker]
    return (
        (new.kind is Kind.LEXICAL or (new.kind is Kind.SENSE and new.linked))
        and (len(new.form.units) == 1 or not new.is_tree)
        and Alternatives not in (type(syn_class), type(dict(words).get("lemma")))
        and (old is None or replace(old, weight=new.weight) == new)
    )


def _step(routes: dict[str, Route], syn_class: str) -> Route:
    return routes.get(syn_class) or routes.setdefault(syn_class, Route())


def _is_bare(construction: Construction, routes: Sequence[Route]) -> bool:
    """Whether a slot is just one role at the end of one route."""
    units, way = construction.form.units, routes[0].way if len(routes) == 1 else None
    return (
        way is not None
        and not construction.linked
        and len(construction.roles) == 1
        and construction.roles[0][0] == way.leaf
        and len(units) == len(way.ups) + len(way.downs)
        and not any(map(_WORDS, units))
    )
