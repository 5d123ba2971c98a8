"""Matching: every way to bind a construction's variables so that its conditions hold.

    ?verb object=?thing   ?thing headword=bean|secret

From the unit of "spilled", the first condition binds `?thing` to each of its objects in turn, and
the second keeps those with the right head. Matching never changes the transient structure.
"""

from collections.abc import Iterator, Mapping, Sequence

from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path
from cxg.fcg.units import Unit, Value

Bindings = dict[str, Value]


def follow(start: Value, path: Sequence[str]) -> Sequence[Value]:
    """The values at the end of a path of features."""
    values: Sequence[Value] = (start,)
    for name in path:
        values = [value for unit in values if type(unit) is Unit for value in unit.values(name)]
    return values


def members(choice: Choice, classes: Mapping[str, frozenset[str]]) -> frozenset[str]:
    """The words that a choice allows."""
    return frozenset(choice.words).union(*[classes[name] for name in choice.classes])


def match(parts: Parts, unit: Unit, grammar: ConstructionInventory) -> list[Bindings]:
    """The bindings of each match that has this unit as its first variable."""
    found = [{parts.anchor: unit}]
    for condition in parts.conditional:
        found = [wider for bindings in found for wider in _meet(condition, bindings, grammar)]
        if not found:
            break
    return found


def _meet(
    condition: Feature, bindings: Bindings, grammar: ConstructionInventory
) -> Iterator[Bindings]:
    variable, path, operator, wanted = condition
    if type(bindings[variable]) is not Unit:  # only a unit has features
        return
    values = follow(bindings[variable], path)
    if isinstance(wanted, Path) and wanted.variable not in bindings:
        yield from (bindings | {wanted.variable: value} for value in values)
        return
    if isinstance(wanted, Path):
        allowed = set(follow(bindings[wanted.variable], wanted.features))
    else:
        assert isinstance(wanted, Choice)
        allowed = set(values if wanted == ANY else members(wanted, grammar.classes))
    if operator is Operator.LINKED:
        holds = all(allowed.intersection(grammar.network.neighbours(value)) for value in values)
    else:
        holds = allowed.isdisjoint(values) == (operator is Operator.IS_NOT)
    if holds:
        yield bindings
