"""An analysis step by step: what each construction matched, and the units before and after it."""

from collections.abc import Iterator, Mapping, Sequence

from cxg.comprehension.applications import record
from cxg.comprehension.engine import Analysis
from cxg.comprehension.trace import bindings_of, trace
from cxg.fcg.constructions import Kind
from cxg.fcg.match import Bindings
from cxg.fcg.parts import Choice
from cxg.fcg.plain import Application
from cxg.fcg.steps import Step
from cxg.fcg.units import Unit
from cxg.frames import Record
from cxg.grammar.frame_features import is_role
from cxg.workbench.drawn_units import DrawnUnits, Features

State = dict[Unit, Features]  # the units whose features differ from those that they now have


def written_steps(applied: Sequence[Application], units: DrawnUnits) -> list[Record]:
    """Call it just after they applied: it finds each one's before and after by undoing them."""
    steps, after = [], State()
    for application in reversed(applied):
        before, given = dict(after), dict[Unit, str]()
        for unit, name, old, new in reversed(application.changes):
            before[unit] = {**before.get(unit, unit.features), name: old}
            if is_role(name):
                given |= {v: name.upper() for v in new if v not in old and isinstance(v, Unit)}
        roles = [{"label": label, "start": u.start, "end": u.end} for u, label in given.items()]
        others = [unit for unit, *_ in application.changes]
        matched = _matched(application.bindings, others, given, before, after, units)
        outline = {"kind": Kind.WRITTEN.value, "roles": roles, "matched": matched}
        steps.append(record(application) | outline)
        after = before
    return steps[::-1]


def searched_steps(analysis: Analysis, units: DrawnUnits) -> Iterator[Record]:
    """The steps of a trace. Call it before the winners are merged into the structure."""
    search, goal, frame = analysis
    word, after = search.predicate, State()
    added: dict[str, list[str]] = {}
    for step, traced in zip(goal.steps, trace(goal, [], search)["steps"], strict=True):
        assert frame
        before, after = after, {word: _merged(after.get(word, word.features), step)}
        bindings = bindings_of(step, goal, search)
        in_order = {
            name: bindings[name] for name in step.construction.variables if name in bindings
        }
        labels = {unit: label for label, unit in step.roles}
        matched = _matched(in_order | bindings, [word], labels, before, after, units)
        so_far, added = added, _figure_22(added, step, frame.roleset, units)
        yield traced | {"matched": matched, "before": so_far, "after": added}


def _matched(
    bindings: Bindings,
    others: Sequence[Unit],
    labels: Mapping[Unit, str],
    before: State,
    after: State,
    units: DrawnUnits,
) -> list[Record]:
    variables = {unit: name for name, unit in bindings.items() if isinstance(unit, Unit)}
    return [
        {
            "unit": units.place(unit),
            "variable": variables.get(unit),
            "role": labels.get(unit),
            "before": units.spelled(before.get(unit, unit.features)),
            "after": units.spelled(after.get(unit, unit.features)),
        }
        for unit in dict.fromkeys([*variables, *others, *labels])
    ]


def _merged(features: Features, step: Step) -> Features:
    merged = dict(features)
    for _, (name, *_), _, value in step.construction.parts.contributing:
        if isinstance(value, Choice):
            merged[name] = value.words
    for label, unit in step.roles:
        merged[label.lower()] = (*merged.get(label.lower(), ()), unit)
    return merged


def _figure_22(
    features: dict[str, list[str]], step: Step, roleset: str, units: DrawnUnits
) -> dict[str, list[str]]:
    """The frame-evoking element's categories and meaning after this step, as the paper has them."""
    construction, evoker = step.construction, units.name(step.predicate)
    added = {}
    if construction.category and construction.kind is not Kind.CONSTELLATION:
        kind = {Kind.LEXICAL: "lex", Kind.SENSE: "sense"}.get(construction.kind, "gram")
        added[f"{kind}-category"] = [construction.category]
    added["meaning"] = [f"frame({roleset}, {evoker})"] if construction.roleset else []
    added["meaning"] += [
        f"frame-element({label.lower()}, {evoker}, {units.name(unit)})"
        for label, unit in step.roles
    ]
    return features | {name: features.get(name, []) + new for name, new in added.items() if new}
