"""What the attributes' values are made of."""

from bisect import bisect
from collections.abc import Sequence

from cxg.fcg.units import InitialStructure, Unit

Attributes = dict[str, str]

NONE = "none"
UNTELLING = ("punct", "advp", "adv", "intj", "prn", "edited")  # about the structure around them

NO_UNIT = Unit(NONE, NONE, 0, 1)  # stands in for a neighbour that is not there
NO_UNIT.word = NO_UNIT.lemma = NONE

MANY = 21  # greater amounts are all alike

_STEPS = (1, 2, 3, 5, 8, 13, MANY)
_RANGES = ("0", "1", "2", "3-4", "5-7", "8-12", "13-20", "over 20")


def amount(number: int) -> str:
    """A number as a range, so that large ones share their features.

    >>> amount(2), amount(6)
    ('2', '5-7')
    """
    return _RANGES[bisect(_STEPS, number)]


def shape(units: Sequence[Unit], marked: Unit | None = None) -> str:
    """The classes of the first six telling sister units, with _ for the marked one."""
    classes = [
        "_" if unit is marked else unit.syn_class
        for unit in units
        if unit is marked or unit.syn_class not in UNTELLING
    ]
    return " ".join(classes[:6]) or NONE


def subject_in(clause: Unit, before: int) -> Unit | None:
    """If the unit is a clause, its last noun phrase before a token."""
    if clause.syn_class in ("s", "sq", "sinv"):
        for child in reversed(clause.children):
            if child.end <= before and child.syn_class == "np":
                return child
    return None


def blank() -> tuple[InitialStructure, Unit]:
    """A sentence of one word, whose attributes tell their names."""
    word = Unit(NONE, NONE, 0, 1)
    return InitialStructure(word, [word], []), word
