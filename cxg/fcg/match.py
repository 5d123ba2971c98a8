"""Matching: every way to bind a construction's variables so that its conditions hold.

    ?verb object=?thing   ?thing headword=bean|secret

From the unit of "spilled", the first condition binds `?thing` to each of its objects in turn, and
the second keeps those with the right head. Matching never changes the transient structure.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from cxg.errors import CxgError
from cxg.fcg.inventory import Classes, ConstructionInventory
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path
from cxg.fcg.units import Unit, Value

Bindings = dict[str, Value]

MOST_TRIES = 250_000  # values looked at, to match one construction on one unit


class Explosion(CxgError):
    """A construction takes far more than any grammar needs. Whoever applies it adds its name."""


def follow(start: Value, path: Sequence[str]) -> Sequence[Value]:
    """The values at the end of a path of features."""
    values: Sequence[Value] = (start,)
    for name in path:
        values = [value for unit in values if type(unit) is Unit for value in unit.values(name)]
        if len(values) > MOST_TRIES:
            raise Explosion(f"a path of features leads to over {MOST_TRIES:,} values")
    return values


def members(choice: Choice, classes: Classes) -> frozenset[str]:
    """The words that a choice allows."""
    return frozenset(choice.words).union(*[classes[name] for name in choice.classes])


def match(parts: Parts, unit: Unit, grammar: ConstructionInventory[Any]) -> list[Bindings]:
    """The bindings of each match that has this unit as its first variable."""
    found, tries = [{parts.anchor: unit}], 0
    for condition in parts.conditional:
        narrower, found = found, []
        for bindings in narrower:
            if type(owner := bindings[condition.unit]) is Unit:  # only a unit has features
                values = follow(owner, condition.path)
                if (tries := tries + len(values)) > MOST_TRIES:
                    raise Explosion(f"it can be matched in over {MOST_TRIES:,} ways")
                found += _meet(condition, values, bindings, grammar)
        if not found:
            break
    return found


def _meet(
    condition: Feature,
    values: Sequence[Value],
    bindings: Bindings,
    grammar: ConstructionInventory[Any],
) -> Iterator[Bindings]:
    _, _, operator, wanted = condition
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
