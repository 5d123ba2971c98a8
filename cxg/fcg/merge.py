"""Merging: adding a matched construction's contributing part to the transient structure.

    => ?phrase number=?det.number number=?noun.number

For "these dogs" the phrase gets `number=plural`. For "these dog" the second feature contradicts the
first, so the merge fails and leaves no trace. "the" has no number, and so adds nothing.
"""

from collections.abc import Sequence

from cxg.fcg.match import Bindings, follow
from cxg.fcg.parts import Choice, Operator, Parts, Path, Term
from cxg.fcg.units import Unit, Value

Change = tuple[Unit, str, tuple[Value, ...], tuple[Value, ...]]  # a feature, before and after

UNKNOWN = "?"  # in a term, an argument that the sentence leaves unsaid

_IS, _ADD, _REPLACE = Operator.IS, Operator.ADD, Operator.REPLACE


def merge(parts: Parts, bindings: Bindings) -> list[Change] | None:
    """What the merge changed, or None if it failed. New units are added to the bindings."""
    if parts.made:
        bindings |= {variable: _new_unit(variable, parts, bindings) for variable in parts.made}
    changes: list[Change] = []
    for variable, path, operator, written in parts.contributing:
        values, name = _values(written, bindings), path[-1]
        owner = bindings[variable]
        for unit in (owner,) if len(path) == 1 else follow(owner, path[:-1]):
            if type(unit) is not Unit:
                undo(changes)
                return None
            old = unit.features.get(name, ())
            if operator is _IS:
                if old and values and values[0] not in old:
                    undo(changes)
                    return None
                new = old or tuple(values[:1])
            elif operator is _ADD:
                new = tuple(dict.fromkeys((*old, *values))) if values else old
            elif operator is _REPLACE:
                new = tuple(values) or old
            else:
                everything = type(written) is Choice and not values
                new = () if everything else tuple([value for value in old if value not in values])
            if new != old:
                unit.features[name] = new
                changes.append((unit, name, old, new))
    return changes


def undo(changes: Sequence[Change]) -> None:
    """Take a merge back."""
    for unit, name, old, _ in reversed(changes):
        if old:
            unit.features[name] = old
        else:
            unit.features.pop(name, None)


def _values(written: Choice | Path | Term, bindings: Bindings) -> Sequence[Value]:
    if type(written) is Choice:
        return written.words
    if type(written) is Path:
        start = bindings[written.variable]
        return follow(start, written.features) if written.features else (start,)
    assert type(written) is Term
    arguments = [(_values(argument, bindings) or [UNKNOWN])[0] for argument in written.arguments]
    return ((written.name, *arguments),)


def _new_unit(variable: str, parts: Parts, bindings: Bindings) -> Unit:
    """It spans the matched units that its own features name, or else the first one matched."""
    named = [name for f in parts.contributing if f.unit == variable for name in f.variables]
    inner = [bindings[name] for name in named if type(bindings.get(name)) is Unit]
    inner = inner or [bindings[parts.anchor]]
    return Unit("", "", min(unit.start for unit in inner), max(unit.end for unit in inner))
