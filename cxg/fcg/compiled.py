"""Matching made quick: conditions become nested functions, and a tree picks what is worth trying.

Each condition is a function that calls the next for every way in which it holds. `Selector` looks
at one feature of a unit after another, and is left with the few constructions that could match.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache, partial

from cxg.fcg.constructions import Construction
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings, follow, members
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Path
from cxg.fcg.units import BUILT_IN, Unit, Value

Matcher = Callable[[Unit], list[Bindings]]
Getter = Callable[[Value], Sequence[Value]]
Check = Callable[[Bindings, list[Bindings]], None]


def compiled(conditions: Sequence[Feature], grammar: ConstructionInventory) -> Matcher:
    """A function that gives what `match` gives."""
    anchor = conditions[0].unit
    binders: dict[str, int] = {anchor: -1}  # the condition that binds each variable
    for place, condition in enumerate(conditions):
        for variable in condition.variables:
            binders.setdefault(variable, place)
    check: Check = lambda bindings, found: found.append(bindings.copy())  # noqa: E731
    for place, condition in reversed(list(enumerate(conditions))):
        binds = any(binders[variable] == place for variable in condition.variables)
        check = _check(condition, binds, {each.unit for each in conditions}, grammar, check)

    def matches(unit: Unit) -> list[Bindings]:
        found: list[Bindings] = []
        check({anchor: unit}, found)
        return found

    return matches


@cache
def getter(path: tuple[str, ...]) -> Getter:
    """A function that follows a path."""
    name = path[0]
    first: Getter = BUILT_IN.get(name) or (lambda unit: unit.features.get(name, ()))
    if len(path) == 1:
        return first
    rest = getter(path[1:])

    def get(unit: Unit) -> Sequence[Value]:
        values = first(unit)
        if len(values) == 1:
            return rest(values[0]) if type(values[0]) is Unit else ()
        return [value for step in values if type(step) is Unit for value in rest(step)]

    return get


def _check(
    condition: Feature, binds: bool, units: set[str], grammar: ConstructionInventory, then: Check
) -> Check:
    variable, path, operator, wanted = condition
    get, absent = getter(path), operator is Operator.IS_NOT

    if isinstance(wanted, Path):
        other, get_other = wanted.variable, partial(follow, path=wanted.features)
        has_features = other in units

        def bind(bindings: Bindings, found: list[Bindings]) -> None:
            for value in get(bindings[variable]):
                if type(value) is Unit or not has_features:
                    bindings[other] = value
                    then(bindings, found)

        def compare(bindings: Bindings, found: list[Bindings]) -> None:
            if set(get_other(bindings[other])).isdisjoint(get(bindings[variable])) == absent:
                then(bindings, found)

        return bind if binds else compare

    assert isinstance(wanted, Choice)
    allowed = members(wanted, grammar.classes)
    excludes = allowed.isdisjoint

    def exists(bindings: Bindings, found: list[Bindings]) -> None:
        if (not get(bindings[variable])) == absent:
            then(bindings, found)

    def choose(bindings: Bindings, found: list[Bindings]) -> None:
        if excludes(get(bindings[variable])) == absent:
            then(bindings, found)

    def linked(bindings: Bindings, found: list[Bindings]) -> None:
        if not any(excludes(grammar.network.neighbours(v)) for v in get(bindings[variable])):
            then(bindings, found)

    return linked if operator is Operator.LINKED else exists if wanted == ANY else choose


Candidate = tuple[Construction, Matcher]
Demand = tuple[frozenset[str] | None, bool]  # the values asked for, or any; and whether it is "!="


class _Node:
    """Some constructions, and the path that best tells which of them are worth trying."""

    __slots__ = ("asked", "branches", "candidates", "get", "mentioned", "path", "places")

    def __init__(self, places: list[int], asked: frozenset[tuple[str, ...]]) -> None:
        self.places, self.asked = places, asked
        self.get: Getter | None = None
        self.path: tuple[str, ...] = ()
        self.mentioned: frozenset[str] = frozenset()
        self.branches: dict[Hashable, _Node] = {}
        self.candidates: list[Candidate] = []


class Selector:
    """Finds the constructions that could match a unit, by features that they cannot change."""

    def __init__(
        self,
        constructions: Sequence[tuple[Construction, Sequence[Feature]]],
        changing: Collection[str],
        grammar: ConstructionInventory,
    ) -> None:
        self._constructions, self._grammar = constructions, grammar
        self._demands = [_demands(each, changing, grammar) for _, each in constructions]
        self._matcher = cache(lambda place: compiled(constructions[place][1], grammar))
        self._root = self._node(list(range(len(constructions))), frozenset())

    def __call__(self, unit: Unit) -> list[Candidate]:
        """The constructions, in their order, each with its matcher."""
        node = self._root
        while get := node.get:
            values = get(unit)
            answer = node.mentioned.intersection(values) if values else None
            node = node.branches.get(answer) or self._branch(node, answer)
        return node.candidates

    def _branch(self, node: _Node, answer: frozenset[str] | None) -> _Node:
        def met(allowed: frozenset[str] | None, absent: bool) -> bool:
            return (
                answer is None or (allowed is not None and allowed.isdisjoint(answer))
            ) == absent

        places = [
            p for p in node.places if all(met(*d) for d in self._demands[p].get(node.path, ()))
        ]
        node.branches[answer] = self._node(places, node.asked | {node.path})
        return node.branches[answer]

    def _node(self, places: list[int], asked: frozenset[tuple[str, ...]]) -> _Node:
        node = _Node(places, asked)
        paths = Counter(path for p in places for path in self._demands[p] if path not in asked)
        if not paths:
            node.candidates = [(self._constructions[p][0], self._matcher(p)) for p in places]
            return node
        node.path = max(paths, key=lambda path: (paths[path], -len(path)))
        demands = [demand for p in places for demand in self._demands[p].get(node.path, ())]
        node.mentioned = frozenset().union(*[allowed for allowed, _ in demands if allowed])
        node.get = getter(node.path)
        return node


def _demands(
    conditions: Sequence[Feature], changing: Collection[str], grammar: ConstructionInventory
) -> dict[tuple[str, ...], list[Demand]]:
    """What the conditions ask of the first unit's paths, whatever the other variables are."""
    demands: dict[tuple[str, ...], list[Demand]] = {}
    for variable, path, operator, wanted in conditions:
        if variable != conditions[0].unit or any(name in changing for name in path):
            continue
        if isinstance(wanted, Choice) and operator is not Operator.LINKED:
            allowed = None if wanted == ANY else members(wanted, grammar.classes)
            demands.setdefault(path, []).append((allowed, operator is Operator.IS_NOT))
        elif operator is Operator.IS and path[0] not in BUILT_IN:
            demands.setdefault(path, []).append((None, False))
    return demands
