"""Merging: adding a matched construction's contributing part to the transient structure.

    => ?phrase number=?det.number number=?noun.number

For "these dogs" the phrase gets `number=plural`. For "these dog" the second feature contradicts the
first, so the merge fails and leaves no trace. "the" has no number, and so adds nothing.
"""

from collections.abc import Sequence

from cxg.fcg.match import Bindings, Explosion, follow
from cxg.fcg.parts import Choice, Feature, Operator, Parts, Path, Term
from cxg.fcg.units import GIVEN, Unit, Value

Change = tuple[Unit, str, tuple[Value, ...], tuple[Value, ...]]  # a feature, before and after

UNKNOWN = "?"  # in a term, an argument that the sentence leaves unsaid
MOST_VALUES = 2_000  # of a feature, which is more than a structure has units
LARGEST_TERM = 200  # names and arguments in all

_IS, _ADD, _REPLACE = Operator.IS, Operator.ADD, Operator.REPLACE


def merge(parts: Parts, bindings: Bindings) -> list[Change] | None:
    """What the merge changed, or None if it failed. New units are added to the bindings."""
    if parts.made:
        bindings |= {variable: _new_unit(variable, parts, bindings) for variable in parts.made}
    return contribute(parts.contributing, bindings)


def contribute(features: Sequence[Feature], bindings: Bindings) -> list[Change] | None:
    """The same, for a contributing part that makes no unit."""
    changes: list[Change] = []
    for variable, path, operator, written in features:
        if type(written) is Choice:
            values = written.words
        elif type(written) is Path and not written.features:
            values = (bindings[written.variable],)
        else:
            values = _values(written, bindings)
        name, owner = path[-1], bindings[variable]
        for unit in (owner,) if len(path) == 1 else follow(owner, path[:-1]):
            if type(unit) is not Unit:
                undo(changes)
                return None
            old = tuple(unit.values(name)) if name in GIVEN else unit.features.get(name, ())
            if operator is _IS:
                if old and values and values[0] not in old:
                    undo(changes)
                    return None
                new = old or values[:1]
            elif operator is _ADD:
                new = both if len(both := old + values) < 2 else distinct(both)
            elif operator is _REPLACE:
                new = values or old
            else:
                everything = type(written) is Choice and not values
                new = () if everything else without(old, values)
            if new != old:
                if new and name not in GIVEN:
                    unit.features[name] = new
                elif not _put(unit, name, new):
                    undo(changes)
                    return None
                changes.append((unit, name, old, new))
    return changes


def _put(unit: Unit, name: str, values: tuple[Value, ...]) -> bool:
    """False if the feature cannot have these values."""
    if name in GIVEN:
        field, kind = GIVEN[name]
        if values[1:] or (values and type(values[0]) is not kind):
            return False
        setattr(unit, field, values[0] if values else "" if kind is str else None)
    elif values:
        unit.features[name] = values
    else:
        unit.features.pop(name, None)
    return True


def undo(changes: Sequence[Change]) -> None:
    """Take a merge back."""
    for unit, name, old, _ in reversed(changes):
        _put(unit, name, old)


def without(values: Sequence[Value], dropped: Sequence[Value]) -> tuple[Value, ...]:
    """A feature's values, less some."""
    return tuple([value for value in values if value not in dropped])


def distinct(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """A feature's values, each once."""
    if len(values) > MOST_VALUES:
        raise Explosion(f"it gives a feature over {MOST_VALUES:,} values")
    return tuple(dict.fromkeys(values))


def term(*parts: Value) -> tuple[Value, ...]:
    """A name and its arguments, as a value."""
    if tuple in map(type, parts) and _size(parts) > LARGEST_TERM:
        raise Explosion(f"it builds a term of over {LARGEST_TERM} parts")
    return parts


def _size(value: Value) -> int:
    return sum(map(_size, value)) if type(value) is tuple else 1


def _values(written: Choice | Path | Term, bindings: Bindings) -> tuple[Value, ...]:
    if type(written) is Choice:
        return written.words
    if type(written) is Path:
        start = bindings[written.variable]
        return tuple(follow(start, written.features)) if written.features else (start,)
    assert type(written) is Term
    arguments = [(_values(argument, bindings) or [UNKNOWN])[0] for argument in written.arguments]
    return (term(written.name, *arguments),)


def _new_unit(variable: str, parts: Parts, bindings: Bindings) -> Unit:
    """It spans the matched units that its own features name, or else the first one matched."""
    named = [name for f in parts.contributing if f.unit == variable for name in f.variables]
    inner = [bindings[name] for name in named if type(bindings.get(name)) is Unit]
    inner = inner or [bindings[parts.anchor]]
    return Unit("", "", min(unit.start for unit in inner), max(unit.end for unit in inner))
