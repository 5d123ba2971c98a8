"""Matching the forms of many constructions at once, along the routes that an index has walked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cxg.constructions.construction import Construction
from cxg.constructions.forms import Way
from cxg.constructions.spelling import form_conditions, role_paths
from cxg.fcg.match import Bindings, follow
from cxg.fcg.parts import Parts
from cxg.fcg.plain import matches_of
from cxg.fcg.units import Unit
from cxg.frames import CORE
from cxg.grammar.grammar import Grammar

Filled = tuple[tuple[str, Unit], ...]  # labels, and the units that fill those roles


class Route:
    """A node in the trie of all ways: the classes on a way up from a predicate, and down again."""

    __slots__ = ("downs", "lefts", "narrower", "rights", "row", "slots", "ups", "way")

    def __init__(self) -> None:
        self.ups: dict[str, Route] = {}
        self.lefts: dict[str, Route] = {}  # the first step down, on either side
        self.rights: dict[str, Route] = {}
        self.downs: dict[str, Route] = {}
        self.narrower: dict[str, dict[str, Route]] = {}  # by a word feature and its value
        self.way: Way | None = None  # set where some form's way ends
        self.slots: list[Construction] = []  # those that need nothing but this route
        self.row = -1  # its place among the routes that have such slots


Reached = list[tuple[Route, Unit]]


class Match(NamedTuple):
    """A construction whose form fits, and the roles that it would give."""

    construction: Construction
    roles: Filled = ()
    links: tuple[int, ...] = ()  # the weights of the categorial links that it uses


class _Trie:
    __slots__ = ("ends", "following")

    def __init__(self) -> None:
        self.following: dict[Route, _Trie] = {}
        # With each construction its leaves' labels, or None if routes alone don't prove a match.
        self.ends: list[tuple[Construction, tuple[str, ...] | None]] = []


class Patterns:
    """Pieces of tree stand in a trie, by their ways' routes. Other forms are matched in full."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._trie = grammar, _Trie()
        self._others: list[tuple[Construction, Construction]] = []

    def __bool__(self) -> bool:
        return bool(self._trie.following or self._trie.ends or self._others)

    def add(self, construction: Construction, routes: Sequence[Route] | None) -> None:
        """Add a construction, with the routes of its ways if it is a piece of tree."""
        if routes is None:
            self._others.append((construction, form_alone(construction)))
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
            matches = matches_of(conditions, predicate, self._grammar)
            fillings = dict.fromkeys(filled(construction, bindings) for bindings in matches)
            found += [Match(construction, roles) for roles in fillings]
        return found


def form_alone(construction: Construction) -> Construction:
    """The construction without its demands on what others have given."""
    return replace(construction, written=Parts(tuple(form_conditions(construction)), ()))


def filled(construction: Construction, bindings: Bindings) -> Filled:
    """The roles that a match of a form gives."""
    return tuple(
        (label, unit)
        for label, path in role_paths(construction)
        for unit in follow(bindings[path.variable], path.features)[: 1 if label in CORE else None]
        if isinstance(unit, Unit)
    )


def _routes_suffice(construction: Construction) -> bool:
    """Whether reaching all leaves proves a match, with nothing else left to check."""
    form = construction.form
    ways = form.ways()
    leaves = [way.leaf for way in ways]
    deep = [(way.ups, way.leftward) for way in ways if len(way.downs) > 1]
    return (
        leaves == [unit for unit, _ in construction.roles]
        and len(set(deep)) == len(deep)  # two deep ways might have to share a unit, or not to
        and len(form.units)
        == max((len(way.ups) for way in ways), default=1) + sum(len(way.downs) for way in ways)
        and all(len(unit.words) <= (index in leaves) for index, unit in enumerate(form.units))
    )
