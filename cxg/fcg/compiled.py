"""Constructions translated into one Python function, which does what `match` and `merge` do.

    ?verb tag=vbd object=?thing  =>  ?verb tense=past

    for unit in units:
        if unit.label.lower() in k1:
            for v2 in unit.features.get(k3, ()):
                found.append((v2,))
        ...

The source has only the fragments in this package, and numbered names. A grammar's words and the
names of its features reach it as values, so no grammar can make it run anything else.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, dropwhile

from cxg.fcg.inventory import Applicable
from cxg.fcg.match import members
from cxg.fcg.merge import UNKNOWN
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path, Term
from cxg.fcg.plain import Grammar, Matches, matches_of
from cxg.fcg.source import ALWAYS_THERE, UNIT, Source
from cxg.fcg.units import BUILT_IN, GIVEN

Names = dict[str, str]  # what the source calls each variable
Run = Sequence[tuple[Applicable, list[Feature]]]  # constructions, each with its `_guards`

MOST_GUARDS = 4  # that constructions share, one inside the other
MOST_LOOPS = 15  # Python nests no more than 20

_OF_THE_WORD = ("class", "slot-class", "lemma", "tag", "word", "marker")


def compiled(
    constructions: Sequence[Applicable],
    grammar: Grammar,
    reported: Callable[[Applicable], bool],
) -> Matches:
    """A function that takes each unit in turn, and tries each construction on it.

    It yields the matches of those that are `reported`, and of the few whose merge is intricate, for
    the caller to merge before it goes on. The others it merges itself, and keeps no record.
    """
    source = Source()
    changed: dict[Feature, set[str]] = {}  # the features that may have, since a guard was tested

    def translate(run: Run, shared: list[Feature]) -> None:
        while run:
            guard, length = _shared_guard(run, shared)
            with source.block():
                if guard and length > 1:  # one test spares all of theirs
                    _meet(guard, {UNIT: UNIT}, grammar, source)
                    changed[guard] = set()
                    translate(run[:length], [*shared, guard])
                else:
                    first = run[0][0]
                    settled = [each for each in shared if each.path[0] not in changed[each]]
                    _translate(first, settled, grammar, reported(first), source)
                    for each in shared:
                        changed[each].update(f.path[-1] for f in first.parts.contributing)
            run = run[length:]

    classes = [asked(c, "class", grammar) for c in constructions]
    if all(classes):
        source.among(UNIT, ["class"], frozenset[str]().union(*filter(None, classes)))
    source.start_on_unit()
    translate([(c, _guards(c.parts)) for c in constructions], [])
    function: Matches = source.function()
    return function


def asked(construction: Applicable, feature: str, grammar: Grammar) -> frozenset[str] | None:
    """The values of which the first unit must have one, if the construction names any."""
    parts = construction.parts
    for unit, path, operator, value in parts.conditional:
        asks = (unit, path, operator) == (parts.anchor, (feature,), Operator.IS)
        if asks and isinstance(value, Choice) and value != ANY:
            return members(value, grammar.classes)
    return None


def _is_quick(condition: Feature, parts: Parts) -> bool:
    """One look at the first unit binds nothing, so it may go before the other conditions."""
    unit, path, operator, value = condition
    is_own = len(path) == 1 and (path[0] in _OF_THE_WORD or path[0] not in BUILT_IN)
    is_test = isinstance(value, Choice) and operator is not Operator.LINKED
    return unit == parts.anchor and is_own and is_test


def _guards(parts: Parts) -> list[Feature]:
    """The quick tests that the first unit of any match passes."""
    found = []
    for condition in parts.conditional:
        unit, path, operator, _ = condition
        if _is_quick(condition, parts):
            found.append(Feature(UNIT, *condition[1:]))
        if unit == parts.anchor and operator is Operator.IS and path[0] not in BUILT_IN:
            found.append(Feature(UNIT, path[:1], operator, ANY))
    return found


def _shared_guard(run: Run, shared: list[Feature]) -> tuple[Feature | None, int]:
    """The guard that the most constructions at the start of a run have, and how many they are."""
    tested = [each.path for each in shared]
    lengths = {
        guard: next((place for place, (_, own) in enumerate(run) if guard not in own), len(run))
        for guard in run[0][1]
        if len(shared) < MOST_GUARDS and guard.path not in tested
    }
    return max(lengths.items(), key=lambda pair: pair[1], default=(None, 1))


def _translate(
    construction: Applicable,
    settled: list[Feature],
    grammar: Grammar,
    reported: bool,
    source: Source,
) -> None:
    parts, itself = construction.parts, source.constant(construction)
    plainly = source.start_on_construction(partial(matches_of, construction, grammar=grammar))
    if not _can_match(parts):
        source.line(f"for bindings in {plainly}({UNIT}): yield {itself}, bindings")
        return
    names = {parts.anchor: UNIT}
    quick = [each for each in parts.conditional if _is_quick(each, parts)]
    for condition in sorted(quick, key=lambda each: each.operator is not Operator.IS):
        if Feature(UNIT, *condition[1:]) not in settled:
            _meet(condition, names, grammar, source)
    rest = [each for each in parts.conditional if not _is_quick(each, parts)]
    merges_itself = not reported and _can_merge(parts)
    if any(each.variables for each in rest) and (not merges_itself or _changes_its_match(parts)):
        source.line("found = ()")
        with source.block():
            for condition in rest:
                _meet(condition, names, grammar, source)
            source.line("if not found: found = []")
            source.line(f"found.append(({''.join(f'{n},' for n in [*names.values()][1:])}))")
        names |= {variable: source.variable() for variable in [*names][1:]}
        source.open(f"for ({''.join(f'{n},' for n in [*names.values()][1:])}) in found")
    else:
        for condition in rest:
            _meet(condition, names, grammar, source)
    if not merges_itself:
        pairs = [f"{source.constant(variable)}: {name}" for variable, name in names.items()]
        source.line(f"yield {itself}, {{{', '.join(pairs)}}}")
    else:
        if any(f.operator is Operator.ADD for f in parts.contributing) or _has_term(parts):
            source.line(f"merging = {itself}")
        _merge(parts.contributing, names, source)


def _has_term(parts: Parts) -> bool:
    return any(isinstance(each.value, Term) for each in parts.contributing)


def _changes_its_match(parts: Parts) -> bool:
    """Then all matches must be found before the first is merged."""
    later = list(dropwhile(lambda each: not each.variables, parts.conditional))
    paths = [each.path for each in later if not _is_quick(each, parts)]
    paths += [each.value.features for each in later if isinstance(each.value, Path)]
    return not {f.path[-1] for f in parts.contributing}.isdisjoint(chain.from_iterable(paths))


def _depth(parts: Parts) -> int:
    """How many blocks its conditions may open, at most."""
    values = [each.value for each in parts.conditional if isinstance(each.value, Path)]
    steps = sum([len(each.path) + 1 for each in parts.conditional])
    return 2 * (steps + sum([len(value.features) for value in values]))


def _can_match(parts: Parts) -> bool:
    bound, open_loops = {parts.anchor}, 0
    for _, path, operator, value in parts.conditional:
        steps = len(path) + (len(value.features) if isinstance(value, Path) else 0)
        if operator is Operator.LINKED or open_loops + steps > MOST_LOOPS:
            return False
        if isinstance(value, Path) and value.variable not in bound:
            bound.add(value.variable)
            open_loops += steps
    return _depth(parts) <= 85


def _meet(condition: Feature, names: Names, grammar: Grammar, source: Source) -> None:
    """Open a block that runs for each way in which the condition holds."""
    variable, path, operator, wanted = condition
    start = source.unit(names[variable])
    if isinstance(wanted, Path) and wanted.variable not in names:
        names[wanted.variable] = source.each(start, path)
        return

    def test() -> None:
        if isinstance(wanted, Path):
            other = source.each(names[wanted.variable], wanted.features)
            source.leads_to(start, path, other)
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
    is_short = 3 * len(parts.contributing) + _depth(parts) < 85
    return is_short and not parts.made and changed.isdisjoint(GIVEN)


def _merge(contributing: Sequence[Feature], names: Names, source: Source) -> None:
    owners = [source.each(source.unit(names[f.unit]), f.path[:-1]) for f in contributing]
    places = [
        (source.features(owner), source.constant(feature.path[-1]))
        for owner, feature in zip(owners, contributing, strict=True)
    ]
    values = [_values(feature.value, names, source) for feature in contributing]
    sure = [isinstance(f.value, Term | Choice) or not f.value.features for f in contributing]
    for at, (feature, (features, name)) in enumerate(zip(contributing, places, strict=True)):
        if feature.operator is Operator.IS:
            new = values[at] = source.assign(values[at] if sure[at] else f"{values[at]}[:1]")
            if len(contributing) > 1:  # alone, a merge that fails is one that changes nothing
                source.open(
                    f"if {name} not in {features} or not {new} or {new}[0] in {features}[{name}]"
                )
    for feature, (features, name), new, is_one in zip(
        contributing, places, values, sure, strict=True
    ):
        old, put = f"{features}.get({name}, ())", f"{features}[{name}] ="
        given = "True" if is_one else f"(new := {new})"
        new = new if is_one else "new"
        if feature.operator is Operator.IS:
            source.line(f"if {name} not in {features} and {given}: {put} {new}")
        elif feature.operator is Operator.REPLACE:
            source.line(f"if {given}: {put} {new}")
        elif feature.operator is Operator.ADD:
            joined = f"both if len(both := {old} + {new}) == 1 else distinct(both)"
            source.line(f"if {given}: {put} {joined}")
        else:
            kept = "()" if feature.value == ANY else f"without({old}, {new})"
            source.line(f"if {given} and (kept := {kept}): {put} kept")
            source.line(f"elif {'True' if is_one else 'new'}: {features}.pop({name}, None)")


def _values(value: Choice | Path | Term, names: Names, source: Source) -> str:
    """An expression for the tuple of values that a contribution gives."""
    if isinstance(value, Choice):
        return source.constant(value.words)
    if isinstance(value, Path):
        return source.all(names[value.variable], value.features)
    unknown = source.constant((UNKNOWN,))
    arguments = [f"({_values(each, names, source)} or {unknown})[0]" for each in value.arguments]
    return f"(term({source.constant(value.name)}, {', '.join(arguments)}),)"
