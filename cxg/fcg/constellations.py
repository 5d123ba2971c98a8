"""Constellations: all the core roles of a frame, in their order, with their classes and markers.

    Sarah gave it to Peter      active[arg0(np) v(v) arg1(np) arg2(pp marker=to)]

One applies when slots have given just those roles, so it is looked up by its shape.
"""

from collections.abc import Iterable

from cxg.fcg.constructions import Construction, Kind, name_of
from cxg.fcg.forms import Form, UnitPattern
from cxg.fcg.spelling import CORE_ROLES
from cxg.fcg.units import Unit

Leaf = tuple[str, str, str]  # a label, a class and a marker
Shape = tuple[str, tuple[Leaf, ...]]  # the voice, and the leaves in sentence order

PREDICATE = "V"
CORE = frozenset(label.upper() for label in CORE_ROLES)


def shape(predicate: Unit, roles: Iterable[tuple[str, Unit]]) -> Shape:
    """The shape of a frame that has these roles."""
    leaves = [(u.start, (label, u.slot_class, u.marker)) for label, u in roles if label in CORE]
    leaves.append((predicate.start, (PREDICATE, predicate.syn_class, "")))
    leaves.sort()
    passive = predicate.parent is not None and predicate.parent.voice == "passive"
    return "passive" if passive else "active", tuple([leaf for _, leaf in leaves])


def shape_of(construction: Construction) -> Shape:
    """The shape that a constellation applies to."""
    (top, *units), labels = construction.form.units, dict(construction.roles)
    leaves = [
        (labels.get(place, PREDICATE), unit.syn_class, unit.words[0][1] if unit.words else "")
        for place, unit in enumerate(units, 1)
    ]
    return top.syn_class, tuple(leaves)


def constellation(shape: Shape) -> Construction:
    """The construction for a shape.

    >>> constellation(("active", (("V", "v", ""), ("ARG2", "pp", "to")))).name
    'v(v)+arg2(pp:to)@active[_,_]'
    """
    voice, leaves = shape
    units = [UnitPattern(0, c, (("marker", marker),) if marker else ()) for _, c, marker in leaves]
    labels = [label for label, _, _ in leaves]
    form = Form((UnitPattern(-1, voice), *units), labels.index(PREDICATE) + 1)
    roles = tuple([(place, label) for place, label in enumerate(labels, 1) if label != PREDICATE])
    name = name_of(form, roles)
    return Construction(name, Kind.CONSTELLATION, form, category=name, roles=roles)
