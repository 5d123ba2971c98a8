"""The plain engine, which is the definition. `stages` and `cxg.search` get its answers sooner.

A set of constructions is applied in passes. A pass takes each unit from the top down, tries each
construction on it in order, and merges each match. The first to give a feature thus wins, since a
later merge that contradicts it fails. Passes go on until one changes nothing.

Where constructions compete for one word, `explore` gives every way to apply them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cxg.errors import CxgError
from cxg.fcg.inventory import Applicable, ConstructionInventory
from cxg.fcg.match import Bindings, Explosion, match
from cxg.fcg.merge import Change, merge, undo
from cxg.fcg.units import InitialStructure, Unit

MOST_PER_UNIT = 100  # applications of a set's constructions, for each unit that it started with

Grammar = ConstructionInventory[Any]
Matches = Callable[[list[Unit]], Iterable[tuple[Applicable, Bindings]]]


class Application(NamedTuple):
    """A construction that applied: what it matched, and what its merge changed."""

    construction: Applicable
    bindings: Bindings
    changes: list[Change]


def apply(grammar: Grammar, structure: InitialStructure) -> list[Application]:
    """Apply a grammar's sets in their order, leaving out the search for frames."""
    before, after = grammar.sets_around_search()
    applied = []
    for name in before + after:
        matches = matcher(grammar.members(name), grammar)
        applied += apply_set(matches, structure.units, grammar.sets[name].once)
    return applied


def matcher(constructions: Sequence[Applicable], grammar: Grammar) -> Matches:
    """The matches of one pass over some units, each found once the last has merged."""
    return lambda units: (
        (construction, bindings)
        for unit in units
        for construction in constructions
        for bindings in matches_of(construction, unit, grammar)
    )


def matches_of(construction: Applicable, unit: Unit, grammar: Grammar) -> list[Bindings]:
    """What `match` gives, or a refusal that names the construction."""
    try:
        return match(construction.parts, unit, grammar)
    except Explosion as cause:
        raise exploded(construction, cause) from None


def apply_set(matches: Matches, units: list[Unit], once: bool) -> list[Application]:
    """Apply one set, and add the units that it makes. None applies twice with the same bindings."""
    applied: list[Application] = []
    used: set[Hashable] = set()
    limit = MOST_PER_UNIT * len(units)
    while True:
        earlier = len(applied)
        for construction, bindings in matches(units):
            if not once and (key := (construction.name, *bindings.values())) in used:
                continue
            try:
                changes = merge(parts := construction.parts, bindings)
            except Explosion as cause:
                raise exploded(construction, cause, [] if once else applied) from None
            if changes:
                applied.append(Application(construction, bindings, changes))
                units += [bindings[variable] for variable in parts.made]
                if not once:
                    used.add(key)
                if len(applied) > limit and (parts.made or not once):
                    stopped = f"it was stopped after {len(applied):,} steps"
                    raise exploded(construction, stopped, applied)
        if once or len(applied) == earlier:
            return applied


def exploded(last: Applicable, cause: object, applied: Sequence[Application] = ()) -> CxgError:
    """The refusal of a construction, and of those that fed it, if any `applied` before it."""
    if not applied:
        return CxgError(f"the construction {last.name} explodes: {cause}")
    names = sorted({last.name, *[each.construction.name for each in applied[len(applied) // 2 :]]})
    return CxgError(
        f"the grammar would apply for ever ({cause}):"
        f" {', '.join(names)} kept applying to what had just been merged"
    )


def explore(
    constructions: Sequence[Applicable], unit: Unit, grammar: Grammar
) -> Iterator[tuple[Application, ...]]:
    """Each combination of constructions that can apply to a unit, while it is merged."""
    seen: set[Hashable] = set()

    def onward(applied: tuple[Application, ...]) -> Iterator[tuple[Application, ...]]:
        key = frozenset((each.construction.name, *each.bindings.values()) for each in applied)
        if key in seen:
            return
        seen.add(key)
        yield applied
        for construction in constructions:
            for bindings in match(construction.parts, unit, grammar):
                if changes := merge(construction.parts, bindings):
                    yield from onward((*applied, Application(construction, bindings, changes)))
                    undo(changes)

    return onward(())
