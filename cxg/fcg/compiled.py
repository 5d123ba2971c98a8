"""Constructions translated into one Python function, which does what `match` and `merge` do.

    ?verb tag=vbd object=?thing  =>  ?verb tense=past

    if unit.label.lower() in k1:
        for v2 in unit.features.get(k3, ()):
            found.append((v2,))
    ...

The source has only the fragments in this package, and numbered names. A grammar's words and the
names of its features reach it as values, so no grammar can make it run anything else.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import takewhile

from cxg.fcg.constructions import Construction
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.match import Bindings, match, members
from cxg.fcg.merge import UNKNOWN
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path, Term
from cxg.fcg.source import ALWAYS_THERE, UNIT, Source
from cxg.fcg.units import BUILT_IN, Unit

Compiled = Callable[[Unit], Iterable[tuple[Construction, Bindings]]]
Names = dict[str, str]  # what the source calls each variable
Need = tuple[str, Choice | None]  # a feature, and its values or None for any

MOST_GUARDS = 2  # one inside the other
MOST_LOOPS = 17  # Python nests no more than 20


def compiled(
    constructions: Sequence[Construction],
    grammar: ConstructionInventory,
    reported: Callable[[Construction], bool],
) -> Compiled:
    """A function that tries each construction on a unit, in turn.

    It yields the matches of those that are `reported`, and of the few whose merge is intricate, for
    the caller to merge before it goes on. The others it merges itself, and keeps no record.
    """
    source = Source()
    source.line("found = []")

    def translate(run: Sequence[Construction], asked: frozenset[Need]) -> None:
        while run:
            need, length = _shared_need(run, asked)
            with source.block():
                if need and length > 1:  # one test spares all of theirs
                    feature, values = need
                    source.among(
                        UNIT, [feature], members(values, grammar.classes) if values else None
                    )
                    translate(run[:length], asked | {need})
                else:
                    _translate(run[0], grammar, reported(run[0]), source)
            run = run[length:]

    translate(constructions, frozenset())
    source.line("return ()")
    function: Compiled = source.function()
    return function


def needs(construction: Construction) -> list[Need]:
    """What the first unit must have, of the features that constructions give."""
    parts, found = construction.parts, list[Need]()
    for unit, path, operator, value in parts.conditional:
        if unit == parts.anchor and operator is Operator.IS and path[0] not in BUILT_IN:
            if len(path) == 1 and isinstance(value, Choice) and value != ANY:
                found.append((path[0], value))
            found.append((path[0], None))
    return found


def _shared_need(run: Sequence[Construction], asked: frozenset[Need]) -> tuple[Need | None, int]:
    """The need that the most constructions at the start of a run share, and how many they are."""
    lengths = {
        need: sum(1 for _ in takewhile(lambda c, need=need: need in needs(c), run))  # type: ignore[misc]
        for need in needs(run[0])
        if len(asked) < MOST_GUARDS and all(need[0] != feature for feature, _ in asked)
    }
    return max(lengths.items(), key=lambda pair: pair[1], default=(None, 1))


def _translate(
    construction: Construction, grammar: ConstructionInventory, reported: bool, source: Source
) -> None:
    parts, itself = construction.parts, source.constant(construction)
    if not _can_match(parts):
        plainly = source.constant(partial(match, parts, grammar=grammar))
        source.line(f"for bindings in {plainly}({UNIT}): yield {itself}, bindings")
        return
    names = {parts.anchor: UNIT}
    with source.block():
        for condition in sorted(parts.conditional, key=lambda c: not _is_quick(c, parts)):
            _meet(condition, names, grammar, source)
        others = [name for variable, name in names.items() if variable != parts.anchor]
        source.line(f"found.append(({''.join(f'{name},' for name in others)}))")
    source.open("if found")  # all matches are found before the first is merged
    names |= {variable: source.variable() for variable in list(names)[1:]}
    with source.block():
        source.open(f"for ({''.join(f'{name},' for name in list(names.values())[1:])}) in found")
        if reported or not _can_merge(parts):
            pairs = [f"{source.constant(variable)}: {name}" for variable, name in names.items()]
            source.line(f"yield {itself}, {{{', '.join(pairs)}}}")
        else:
            _merge(parts.contributing, names, source)
    source.line("found = []")


def _is_quick(condition: Feature, parts: Parts) -> bool:
    """A test of the first unit's own word binds nothing, so it may go before the others."""
    unit, path, _, value = condition
    is_own = unit == parts.anchor and path in (("lemma",), ("tag",), ("word",), ("marker",))
    return is_own and isinstance(value, Choice)


def _can_match(parts: Parts) -> bool:
    bound, open_loops, depth = {parts.anchor}, 0, 0
    for _, path, operator, value in parts.conditional:
        steps = len(path) + (len(value.features) if isinstance(value, Path) else 0)
        depth += 2 * steps + 2
        if operator is Operator.LINKED or open_loops + steps > MOST_LOOPS or depth > 90:
            return False
        if isinstance(value, Path) and value.variable not in bound:
            bound.add(value.variable)
            open_loops += steps
    return True


def _meet(condition: Feature, names: Names, grammar: ConstructionInventory, source: Source) -> None:
    """Open a block that runs for each way in which the condition holds."""
    variable, path, operator, wanted = condition
    start = source.unit(names[variable])
    if isinstance(wanted, Path) and wanted.variable not in names:
        names[wanted.variable] = source.each(start, path)
        return

    def test() -> None:
        if isinstance(wanted, Path):
            other = source.each(names[wanted.variable], wanted.features)
            source.open(f"if {source.each(start, path)} == {other}")
        else:
            assert isinstance(wanted, Choice)
            source.among(start, path, None if wanted == ANY else members(wanted, grammar.classes))

    source.whether(test, operator is Operator.IS)


def _can_merge(parts: Parts) -> bool:
    """Whether it can be seen if the merge will fail before anything is changed."""
    changed: set[str] = set()
    for _, path, operator, value in parts.contributing:
        values = value.arguments if isinstance(value, Term) else [value]
        steps = [step for each in values if isinstance(each, Path) for step in each.features]
        if operator is Operator.IS and changed.intersection([path[-1], *steps]):
            return False
        if any(step not in ALWAYS_THERE[:3] for step in path[:-1]) or len(steps) > MOST_LOOPS:
            return False
        changed.add(path[-1])
    return not parts.made and len(parts.contributing) < 30


def _merge(contributing: Sequence[Feature], names: Names, source: Source) -> None:
    owners = [source.each(source.unit(names[f.unit]), f.path[:-1]) for f in contributing]
    places = [
        (f"{owner}.features", source.constant(feature.path[-1]))
        for owner, feature in zip(owners, contributing, strict=True)
    ]
    firsts = {}
    for place, (feature, (features, name)) in enumerate(zip(contributing, places, strict=True)):
        if feature.operator is Operator.IS:
            new = firsts[place] = source.assign(f"{_values(feature.value, names, source)}[:1]")
            source.open(
                f"if not ({new} and (old := {features}.get({name})) and {new}[0] not in old)"
            )
    for place, (feature, (features, name)) in enumerate(zip(contributing, places, strict=True)):
        new = firsts.get(place) or source.assign(_values(feature.value, names, source))
        old, put = f"{features}.get({name}, ())", f"{features}[{name}] ="
        if feature.operator is Operator.IS:
            source.line(f"if {new} and not {old}: {put} {new}")
        elif feature.operator is Operator.REPLACE:
            source.line(f"if {new}: {put} {new}")
        elif feature.operator is Operator.ADD:
            joined = f"both if len(both := {old} + {new}) == 1 else tuple(fromkeys(both))"
            source.line(f"if {new}: {put} {joined}")
        else:
            kept = "()" if feature.value == ANY else f"without(old, {new})"
            source.line(f"if old := {old}: {put} {kept}")


def _values(value: Choice | Path | Term, names: Names, source: Source) -> str:
    """An expression for the tuple of values that a contribution gives."""
    if isinstance(value, Choice):
        return source.constant(value.words)
    if isinstance(value, Path):
        return source.all(names[value.variable], value.features)
    unknown = source.constant((UNKNOWN,))
    arguments = [f"({_values(each, names, source)} or {unknown})[0]" for each in value.arguments]
    return f"(({source.constant(value.name)}, {', '.join(arguments)}),)"
