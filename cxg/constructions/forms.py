"""The conditional part of a construction: a piece of tree around the frame-evoking element.

          s                 units    0 s        1 np       2 vp       3 v        4 np
        /   \\               parents  none       0          0          2          2
      np     vp             evoker   3
            /  \\
          [v]   np

Units stand in sentence order, each before its children. A sentence may have further units between
them. A way leads from the evoker to one other leaf: up to vp, up to s, down left to np.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cxg.fcg.dependencies import ancestors
from cxg.fcg.parts import Choice
from cxg.fcg.units import HEAD, Unit

FUNCTIONS = "functions"  # tops a form whose other units are the evoker's functions, in any order
PROPOSED = "proposed"  # tops one for a phrase that is proposed to the evoker, wherever it hangs
ANY_PHRASE = (
    "*"  # tops one for a dependency tree, where it is no matter what that phrase depends on
)
IN_ORDER = "order"  # tops a constellation there, in place of a voice

Words = tuple[tuple[str, str], ...]  # pairs of one of `WORD_FEATURES` and its value

_ALTERNATIVES = re.compile(r"@\w[\w-]*|[^|]*\w[^|]*(\|[^|]*\w[^|]*)+")


class Alternatives(str):
    """A form's value such as `off|into` or `@class`. Any other string is just that word."""


def read_value(text: str) -> str:
    r"""A value as a text has it, where a backslash makes a word of what looks like alternatives.

    >>> choice_of(read_value("off|@path")), choice_of(read_value(r"\@home")).words
    (Choice(words=('off',), classes=('path',)), ('@home',))
    """
    if not _ALTERNATIVES.fullmatch(text.lstrip("\\")):
        return text
    return text[1:] if text[0] == "\\" else Alternatives(text)


def value_text(value: str) -> str:
    """The text that `read_value` reads as this value."""
    looks_so = type(value) is str and _ALTERNATIVES.fullmatch(value.lstrip("\\"))
    return f"\\{value}" if looks_so else str(value)


def choice_of(value: str) -> Choice:
    """The words and word classes that a value allows."""
    if type(value) is not Alternatives:
        return Choice((value,))
    found = value.split("|")
    classes = [each[1:] for each in found if each[0] == "@"]
    return Choice(tuple([each for each in found if each[0] != "@"]), tuple(classes))


class UnitPattern(NamedTuple):
    """What a form asks of one unit."""

    parent: int  # -1 for the topmost unit
    syn_class: str  # a passive verb phrase is "vp-passive"
    words: Words = ()

    def with_values(self, change: Callable[[str], str]) -> "UnitPattern":
        """The same, with its class and its words changed."""
        words = tuple([(feature, change(value)) for feature, value in self.words])
        return UnitPattern(self.parent, change(self.syn_class), words)


class Way(NamedTuple):
    """The way from the evoker to another leaf."""

    leaf: int
    ups: tuple[str, ...]  # classes from the evoker's up to that of the unit where the way turns
    leftward: bool
    downs: tuple[str, ...]


class Form(NamedTuple):
    """A piece of tree, and the place of the frame-evoking element in it."""

    units: tuple[UnitPattern, ...]
    evoker: int

    @classmethod
    def word(cls, syn_class: str, **words: str) -> "Form":
        """The form of a single word."""
        return cls((UnitPattern(-1, syn_class, tuple(words.items())),), 0)

    @property
    def size(self) -> int:
        """How many units it matches. A particle is one of them."""
        return len(self.units) + ("particle" in dict(self.units[self.evoker].words))

    @property
    def is_of_dependencies(self) -> bool:
        """Whether it is a piece of a dependency tree."""
        return self.units[0].syn_class in (ANY_PHRASE, IN_ORDER) and len(self.units) > 1

    def ways(self) -> list[Way]:
        """A way to each leaf but the evoker."""
        units = self.units
        parents = {unit.parent for unit in units}
        spine = [self.evoker]
        while units[spine[-1]].parent >= 0:
            spine.append(units[spine[-1]].parent)
        ways = []
        for leaf in range(len(units)):
            if leaf != self.evoker and leaf not in parents:
                downs, turn = [], leaf
                while turn not in spine:
                    downs.append(units[turn].syn_class)
                    turn = units[turn].parent
                ups = tuple([units[index].syn_class for index in spine[: spine.index(turn) + 1]])
                ways.append(Way(leaf, ups, leaf < self.evoker, tuple(downs[::-1])))
        return ways

    def bind(self, evoker: Unit, leaves: Sequence[Unit]) -> list[Unit] | None:
        """The unit for each pattern, if all of the form fits with these at its ways' ends."""
        bound: dict[int, Unit] = {}
        ends = zip([way.leaf for way in self.ways()], leaves, strict=True)
        unit: Unit | None
        for index, unit in [(self.evoker, evoker), *ends]:
            while index >= 0:
                if unit is None or bound.setdefault(index, unit) is not unit:
                    return None
                index, unit = self.units[index].parent, unit.parent
        units = [bound[index] for index in range(len(self.units))]
        fits = len(set(units)) == len(units) and all(
            pattern.syn_class in (unit.syn_class if unit is evoker else unit.slot_class, "*")
            and all(unit.feature(name) == value for name, value in pattern.words)
            for pattern, unit in zip(self.units, units, strict=True)
        )
        return units if fits else None


def smallest_form(evoker: Unit, leaves: Mapping[Unit, Words]) -> tuple[Form, list[int]]:
    """The smallest piece of tree that joins the evoker to the leaves, and where each leaf is."""
    joined = _in_dependencies if evoker.slot_class == HEAD and leaves else _in_phrases
    top, top_class, ordered = joined(evoker, [evoker, *leaves])
    patterns, places = [UnitPattern(-1, top_class)], {top: 0}
    for leaf in ordered:
        branch, unit = [], leaf
        while unit not in places and unit.parent:
            branch.append(unit)
            unit = unit.parent
        for lower in reversed(branch):
            syn_class = lower.syn_class if lower is evoker else lower.slot_class
            places[lower] = len(patterns)
            patterns.append(UnitPattern(places[unit], syn_class, leaves.get(lower, ())))
            unit = lower
    return Form(tuple(patterns), places[evoker]), [places[leaf] for leaf in leaves]


def _in_phrases(evoker: Unit, leaves: list[Unit]) -> tuple[Unit, str, list[Unit]]:
    """The lowest unit that holds all leaves, its class in a form, and the leaves in their order."""
    start, end, top = min([u.start for u in leaves]), max([u.end for u in leaves]), evoker
    while top.parent and (top.start > start or top.end < end):
        top = top.parent
    top_class = top.syn_class if top is evoker else top.slot_class
    return top, top_class, sorted(leaves, key=lambda unit: unit.start)


def _in_dependencies(evoker: Unit, leaves: list[Unit]) -> tuple[Unit, str, list[Unit]]:
    """The same where branches may cross. One that holds the evoker stands where the evoker does."""
    lines = {leaf: [leaf, *ancestors(leaf)][::-1] for leaf in leaves}
    top = [units[0] for units in zip(*lines.values(), strict=False) if len({*units}) == 1][-1]
    places = dict.fromkeys(lines[evoker], evoker.start)
    order = {leaf: [places.get(unit, unit.start) for unit in lines[leaf]] for leaf in leaves}
    return top, ANY_PHRASE, sorted(leaves, key=order.__getitem__)
