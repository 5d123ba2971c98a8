"""An analysis step by step: what each construction matched, and the units before and after it."""

from collections.abc import Iterator, Mapping, Sequence

from cxg.comprehension.applications import record
from cxg.comprehension.search import Analysis, Search
from cxg.comprehension.trace import steps_of, trace
from cxg.constructions.construction import GUESSED_LEMMA, Kind
from cxg.fcg.match import Bindings
from cxg.fcg.plain import Application
from cxg.fcg.units import GIVEN, Unit
from cxg.frames import Record
from cxg.grammar.features import is_role
from cxg.search.candidates import Step
from cxg.workbench.drawn_units import DrawnUnits, Features
from cxg.workbench.glosses import glossed

State = dict[Unit, Features]  # the units whose features differ from those that they now have


def written_steps(applied: Sequence[Application], units: DrawnUnits) -> list[Record]:
    """Call it just after they applied: it finds each one's before and after by undoing them."""
    steps, after = [], State()
    for application in reversed(applied):
        before, given = dict(after), dict[Unit, str]()
        for unit, name, old, new in reversed(application.changes):
            before[unit] = {**before.get(unit, unit.features), name: old}
            if name in GIVEN:  # which the unit keeps apart from its features
                after[unit] = {**after.get(unit, unit.features), name: new}
            if is_role(name):
                given |= {
                    v: name.removeprefix("arg-").upper()
                    for v in new
                    if v not in old and isinstance(v, Unit)
                }
        roles = [{"label": label, "start": u.start, "end": u.end} for u, label in given.items()]
        others = [unit for unit, *_ in application.changes]
        matched = _matched(application.bindings, others, given, before, after, units)
        outline = {"kind": Kind.WRITTEN.value, "roles": roles, "matched": matched}
        steps.append(record(application) | outline)
        after = before
    return steps[::-1]


def searched_steps(
    search: Search, analysis: Analysis, applied: Sequence[Application], units: DrawnUnits
) -> Iterator[Record]:
    """The steps of a trace. Call it just after they were merged."""
    traced, added = trace(search, analysis, applied, [])["steps"], dict[str, list[str]]()
    roleset = (analysis.roleset or "").replace(GUESSED_LEMMA, analysis.word.lemma)
    merged = written_steps(applied, units)
    for step, own, whole in zip(steps_of(search, analysis), traced, merged, strict=True):
        so_far, added = added, _figure_22(added, step, roleset, units)
        yield _in_words(own) | {"matched": whole["matched"], "before": so_far, "after": added}


def _in_words(step: Record) -> Record:
    shares = [{"feature": name, "weight": share} for name, share in step["shares"].items()]
    said: Record = {"parts": glossed(shares), "features": glossed(step.get("features", ()))}
    if rival := step.get("runner_up"):
        said["runner_up"] = rival | {"decided_by": glossed(rival["decided_by"])}
    return step | said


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
