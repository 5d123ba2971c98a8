"""Matching the forms of many constructions at once, along the routes that an index has walked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cxg.fcg.constructions import Construction
from cxg.fcg.forms import Leg
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings, follow, match
from cxg.fcg.parts import Parts
from cxg.fcg.spelling import form_conditions, role_paths
from cxg.fcg.units import Unit

Filled = tuple[tuple[str, Unit], ...]  # labels, and the units that fill those roles


class Route:
    """A node in the trie of all legs: the classes on a way up from a predicate, and down again."""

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
    """A construction whose form fits, and the roles that it would give."""

    construction: Construction
    roles: Filled


class _Trie:
    __slots__ = ("ends", "following")

    def __init__(self) -> None:
        self.following: dict[Route, _Trie] = {}
        # With each construction its leaves' labels, or None if routes alone don't prove a match.
        self.ends: list[tuple[Construction, tuple[str, ...] | None]] = []


class Patterns:
    """Pieces of tree stand in a trie, by their legs' routes. Other forms are matched in full."""

    def __init__(self, grammar: ConstructionInventory) -> None:
        self._grammar, self._trie = grammar, _Trie()
        self._others: list[tuple[Construction, Parts]] = []

    def __bool__(self) -> bool:
        return bool(self._trie.following or self._trie.ends or self._others)

    def add(self, construction: Construction, routes: Sequence[Route] | None) -> None:
        """Add a construction, with the routes of its legs if it is a piece of tree."""
        if routes is None:
            self._others.append((construction, Parts(tuple(form_conditions(construction)), ())))
            return
        node = self._trie
        for route in routes:
            node = node.following.get(route) or node.following.setdefault(route, _Trie())
        proven = _routes_suffice(construction)
        labels = tuple([label for _, label in construction.roles]) if proven else None
        node.ends.append((construction, labels))

    def matches(self, predicate: Unit, reached: Reached) -> list[Match]:
        """Each way in which one of the constructions fits."""
        found = []
        waiting: list[tuple[_Trie, int, tuple[Unit, ...]]] = [(self._trie, 0, ())]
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
        for construction, conditions in self._others:
            matches = match(conditions, predicate, self._grammar)
            fillings = dict.fromkeys(_roles(construction, bindings) for bindings in matches)
            found += [Match(construction, roles) for roles in fillings if _apart(predicate, roles)]
        return found


def _roles(construction: Construction, bindings: Bindings) -> Filled:
    return tuple(
        (label, unit)
        for label, path in role_paths(construction)
        for unit in follow(bindings[path.variable], path.features)[:1]
        if isinstance(unit, Unit)
    )


def _apart(predicate: Unit, roles: Filled) -> bool:
    spans = sorted((unit.start, unit.end) for unit in (predicate, *[unit for _, unit in roles]))
    return all(first[1] <= second[0] for first, second in pairwise(spans))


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
