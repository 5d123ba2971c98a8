"""The plain engine, which is the definition. `stages` and `search` get its answers sooner.

A set of constructions is applied in passes. A pass takes each unit from the top down, tries each
construction on it in order, and merges each match. The first to give a feature thus wins, since a
later merge that contradicts it fails. Passes go on until one changes nothing.

Where constructions compete for one word, `explore` gives every way to apply them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cxg.errors import CxgError
from cxg.fcg.constructions import Construction
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings, match
from cxg.fcg.merge import Change, merge, undo
from cxg.fcg.units import InitialStructure, Unit

MOST_PER_UNIT = 100  # applications of a set's constructions, for each unit that it started with

Matches = Callable[[list[Unit]], Iterable[tuple[Construction, Bindings]]]


class Application(NamedTuple):
    """A construction that applied: what it matched, and what its merge changed."""

    construction: Construction
    bindings: Bindings
    changes: list[Change]


def apply(grammar: ConstructionInventory, structure: InitialStructure) -> list[Application]:
    """Apply a grammar's sets in their order, leaving out the search for frames."""
    before, after = grammar.sets_around_search()
    applied = []
    for name in before + after:
        applied += apply_set(
            matcher(grammar.members(name), grammar), structure, grammar.sets[name].once
        )
    return applied


def matcher(constructions: Sequence[Construction], grammar: ConstructionInventory) -> Matches:
    """The matches of one pass over some units, each found once the last has merged."""
    return lambda units: (
        (construction, bindings)
        for unit in units
        for construction in constructions
        for bindings in match(construction.parts, unit, grammar)
    )


def apply_set(matches: Matches, structure: InitialStructure, once: bool) -> list[Application]:
    """Apply one set. A construction applies at most once with the same bindings."""
    applied: list[Application] = []
    used: set[Hashable] = set()
    units, limit = structure.units, MOST_PER_UNIT * len(structure.units)
    while True:
        earlier = len(applied)
        for construction, bindings in matches(units):
            if not once and (key := (construction.name, *bindings.values())) in used:
                continue
            if changes := merge(parts := construction.parts, bindings):
                applied.append(Application(construction, bindings, changes))
                units += [bindings[variable] for variable in parts.made]
                if not once:
                    used.add(key)
                if len(applied) > limit and (parts.made or not once):
                    raise _endless(applied)
        if once or len(applied) == earlier:
            return applied


def _endless(applied: list[Application]) -> CxgError:
    names = sorted({each.construction.name for each in applied[len(applied) // 2 :]})
    return CxgError(
        f"the grammar would apply for ever, and was stopped after {len(applied):,} steps:"
        f" {', '.join(names)} kept applying to what had just been merged"
    )


def explore(
    constructions: Sequence[Construction], unit: Unit, grammar: ConstructionInventory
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
