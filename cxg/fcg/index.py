"""The index compiled from an inventory, which finds what matches without trying all of it.

All legs of all forms share one trie of routes. One walk from a predicate follows that trie through
the tree and gives every unit that some leg reaches. A form then matches a sequence of such units.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cxg.fcg.constructions import Construction, Kind
from cxg.fcg.forms import Form, Leg, Words
from cxg.fcg.units import Unit

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Filled = tuple[tuple[str, Unit], ...]  # labels, and the units that fill those roles


class Route:
    __slots__ = ("downs", "lefts", "leg", "narrower", "rights", "slots", "ups")

    def __init__(self) -> None:
        self.ups: dict[str, Route] = {}
        self.lefts: dict[str, Route] = {}  # the first step down, on either side
        self.rights: dict[str, Route] = {}
        self.downs: dict[str, Route] = {}
        self.narrower: dict[str, dict[str, Route]] = {}  # by a word feature and its value
        self.leg: Leg | None = None  # set where some form's leg ends
        self.slots: list[Construction] = []  # those that need nothing but this route


Reached = list[tuple[Route, Unit]]


class Match(NamedTuple):
    construction: Construction
    roles: Filled


class Patterns:
    """A trie of constructions, by the routes of their legs in sentence order."""

    __slots__ = ("ends", "following")

    def __init__(self) -> None:
        self.following: dict[Route, Patterns] = {}
        # With each construction its leaves' labels, or None if routes alone don't prove a match.
        self.ends: list[tuple[Construction, tuple[str, ...] | None]] = []

    def matches(self, predicate: Unit, reached: Reached) -> list[Match]:
        found = []
        waiting: list[tuple[Patterns, int, tuple[Unit, ...]]] = [(self, 0, ())]
        for node, position, leaves in waiting:
            for construction, labels in node.ends:
                if labels:
                    found.append(Match(construction, tuple(zip(labels, leaves, strict=True))))
                elif units := construction.form.bind(predicate, leaves):
                    roles = tuple([(label, units[unit]) for unit, label in construction.roles])
                    found.append(Match(construction, roles))
            if following := node.following:
                for route, unit in reached:
                    if route in following and unit.start >= position:
                        waiting.append((following[route], unit.end, (*leaves, unit)))
        return found


class Index:
    def __init__(self, grammar: "Grammar") -> None:
        self.network = grammar.network
        self.root = Route()
        self.optional = Patterns()  # modifiers, and slots with conditions of their own
        self.has_slots = False
        self.slot_routes: dict[Route, None] = {}
        self._lexical: dict[str, dict[str | None, list[Construction]]] = {}  # by class and lemma
        self._linked: dict[tuple[Kind, str | None], list[Construction]] = {}
        self._routes: dict[Form, list[Route]] = {}
        self._structures: dict[str | None, Patterns] = {}
        self._senses: dict[str | None, list[tuple[Construction, int]]] = {}
        for construction in grammar.inventory.values():
            self._add(construction)

    def _add(self, construction: Construction) -> None:
        form = construction.form
        routes = self._compile(form) if len(form.units) > 1 else []
        self.has_slots |= construction.slot
        if construction.kind is Kind.LEXICAL:
            _, syn_class, words = form.units[form.evoker]
            by_lemma = self._lexical.setdefault(syn_class, {})
            by_lemma.setdefault(dict(words).get("lemma"), []).append(construction)
        elif construction.slot and _is_bare(construction, routes):
            routes[0].slots.append(construction)
            self.slot_routes[routes[0]] = None
        elif construction.slot or construction.kind is Kind.MODIFIER:
            self._insert(self.optional, construction)
        else:
            category = construction.category if construction.linked else None
            self._linked.setdefault((construction.kind, category), []).append(construction)

    def _compile(self, form: Form) -> list[Route]:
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

    def _insert(self, patterns: Patterns, construction: Construction) -> None:
        routes = self._compile(construction.form)
        for route in routes:
            patterns = patterns.following.get(route) or patterns.following.setdefault(
                route, Patterns()
            )
        proven = _routes_suffice(construction)
        labels = tuple([label for _, label in construction.roles]) if proven else None
        patterns.ends.append((construction, labels))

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
        units = construction.form.units
        if len(units) > 1:
            self._insert(patterns := Patterns(), construction)
            return [match.roles for match in patterns.matches(word, self.reach(word))]
        _, syn_class, words = units[0]
        roles: Filled = ()
        for feature, value in words:
            if word.feature(feature) != value:
                return ()
            if feature == "particle" and word.particle:
                roles = (("V", word.particle),)
        return (roles,) if syn_class == "*" or syn_class == word.syn_class else ()

    def structures(self, category: str | None) -> Patterns:
        """The whole argument structures that a lexical category may take."""
        if (patterns := self._structures.get(category)) is None:
            patterns = self._structures[category] = Patterns()
            for construction, _ in self._licensed(Kind.ARGUMENT_STRUCTURE, category):
                self._insert(patterns, construction)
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
        and not any(unit.words for unit in units)
    )


def _routes_suffice(construction: Construction) -> bool:
    """Whether reaching all leaves proves a match, with nothing else left to check."""
    form = construction.form
    legs = form.legs()
    leaves = [leg.leaf for leg in legs]
    deep = [(leg.ups, leg.leftward) for leg in legs if len(leg.downs) > 1]
    return (
        leaves == [unit for unit, _ in construction.roles]
        and len(set(deep)) == len(deep)  # two deep legs might have to share a unit, or not to
        and len(form.units)
        == max((len(leg.ups) for leg in legs), default=1) + sum(len(leg.downs) for leg in legs)
        and all(len(unit.words) <= (index in leaves) for index, unit in enumerate(form.units))
    )
