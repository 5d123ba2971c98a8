"""What a construction matched and merged, as records for a trace or a meaning."""

from collections.abc import Iterator, Sequence

from cxg.fcg.match import Bindings, follow
from cxg.fcg.notation import write_feature
from cxg.fcg.parts import Parts, Path
from cxg.fcg.plain import Application
from cxg.fcg.units import Unit, Value
from cxg.frames import Frame, Record
from cxg.sentence import Sentence


def matched(parts: Parts, bindings: Bindings) -> list[Record]:
    """Each unit that a variable stood for, with the conditions that it met."""
    return [
        {
            "variable": variable,
            **_place(unit),
            "features": [
                write_feature(condition)
                for condition in parts.conditional
                if condition.unit == variable and condition.path != ("self",)
            ],
        }
        for variable, unit in bindings.items()
        if isinstance(unit, Unit) and variable not in parts.made
    ]


def merges(application: Application) -> list[Record]:
    """Each feature that an application changed, before and after."""
    return [
        {**_place(unit), "feature": name, "values": _value(new), "was": _value(old)}
        for unit, name, old, new in application.changes
    ]


def record(application: Application) -> Record:
    """A written construction's application."""
    construction, bindings, _ = application
    return {
        "construction": construction.name,
        "set": construction.set,
        "matches": matched(construction.parts, bindings),
        "merges": merges(application),
    }


def lineage(word: Unit, earlier: Sequence[Application], later: Sequence[Application]) -> Record:
    """The applications that merged into a word, and those whose features they built on."""
    needed: set[tuple[Unit, str]] = set()
    kept = set()
    for application in reversed([*earlier, *later]):
        if any(unit is word or (unit, name) in needed for unit, name, _, _ in application.changes):
            kept.add(id(application))
            needed.update(_read(application))
    return {
        name: [record(each) for each in applications if id(each) in kept]
        for name, applications in (("earlier", earlier), ("later", later))
        if applications
    }


def meaning(frame: Frame, word: Unit, sentence: Sentence) -> list[list[str]]:
    """The frame as the predicates of the paper's Figure 22, then those that constructions add."""
    evoker = f"{frame.predicate.text.lower()}-{frame.predicate.start}"
    elements = [
        ["frame-element", role.label.lower(), evoker, f"{role.text.lower()}-{role.start}"]
        for role in frame.roles
    ]
    added = [
        [evoker if part is word else _spelled(part, sentence) for part in term]
        for term in word.features.get("meaning", ())
        if isinstance(term, tuple)
    ]
    return [["frame", frame.roleset, evoker], *elements, *added]


def _spelled(value: Value, sentence: Sentence) -> str:
    if isinstance(value, Unit):
        return f"{sentence.span(value.start, value.end).text.lower()}-{value.start}"
    return str(value)


def _read(application: Application) -> Iterator[tuple[Unit, str]]:
    parts = application.construction.parts
    paths = [Path(f.unit, f.path) for f in parts.conditional]
    paths += [f.value for f in parts.conditional + parts.contributing if isinstance(f.value, Path)]
    for path in paths:
        for depth, name in enumerate(path.features):
            owners = follow(application.bindings[path.variable], path.features[:depth])
            yield from ((owner, name) for owner in owners if isinstance(owner, Unit))


def _place(unit: Unit) -> Record:
    return {"class": unit.syn_class, "start": unit.start, "end": unit.end}


def _value(value: Value) -> Value:
    if isinstance(value, tuple):
        return [_value(part) for part in value]
    return _place(value) if isinstance(value, Unit) else value
