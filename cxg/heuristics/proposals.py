"""Proposed roles: phrases that no path reaches, but in which the parser's role scorer sees a role.

A parser often finds a phrase and attaches it wrongly. The construction that takes such a phrase
says just that: `v(v)+arg1(np)@proposed[_,_]` makes a proposed noun phrase after a verb its ARG1.
These are slots like any other, learned from a parser's trees. A grammar that has seen none weighs
a proposed phrase as if it stood in the plainest place, and gives it to a stand-in of any class.
"""

from functools import cache

from cxg.fcg.constructions import Construction, Kind, name_of
from cxg.fcg.forms import Form, UnitPattern
from cxg.fcg.index import Index, Route
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.readings import Reading

Span = tuple[int, int]

PROPOSED = "proposed"  # the class of what joins the phrase to its predicate, in place of a path

# The way up, for each class of predicate, to a role on its right and to one on its left.
_PLAINEST = {
    "v": (("v", "vp"), ("v", "vp", "s")),
    "passive": (("v", "vp-passive"), ("v", "vp-passive", "vp", "s")),
    "n": (("n", "np", "np"), ("n", "np")),
    "adj": (("adj", "adjp"), ("adj", "adjp", "vp", "s")),
}


def proposal(word_class: str, label: str, unit_class: str, leftward: bool) -> Construction:
    """The slot for a proposed phrase on one side of its predicate.

    >>> proposal("v", "ARG0", "np", leftward=True).name
    'arg0(np)+v(v)@proposed[_,_]'
    """
    leaves = (UnitPattern(0, word_class), UnitPattern(0, unit_class))
    form = Form((UnitPattern(-1, PROPOSED), *leaves[:: -1 if leftward else 1]), 1 + leftward)
    roles = ((2 - leftward, label),)
    name = name_of(form, roles)
    kind = Kind.MODIFIER if "ARGM" in label else Kind.ARGUMENT_STRUCTURE
    return Construction(name, kind, form, slot=True, category=name, roles=roles)


@cache
def stand_in(label: str, leftward: bool) -> Construction:
    """The slot for a proposed phrase of any class, in a grammar that has learned none."""
    return proposal("*", label, "*", leftward)


def is_proposal(construction: Construction) -> bool:
    """Whether a construction takes a proposed phrase."""
    return construction.form.units[0].syn_class == PROPOSED


def phrases_by_span(structure: InitialStructure) -> dict[Span, Unit]:
    """The phrases and near misses of a sentence: the topmost one for each span."""
    misses = [miss for phrase in structure.phrases for miss in phrase.near_misses]
    return {(unit.start, unit.end): unit for unit in misses + structure.phrases[:0:-1]}


def proposable(phrases: dict[Span, Unit], word: Unit) -> dict[Span, Unit]:
    """What may be proposed to a word. A mistagged one may have its roles in its own phrase."""
    if isinstance(word, Reading) and word.parent:
        return {(unit.start, unit.end): unit for unit in word.parent.children} | phrases
    return phrases


class ProposalRoutes:
    """Finds the route whose slots a proposed phrase is offered."""

    def __init__(self, index: Index) -> None:
        self._routes = {route.leg[1:]: route for route in index.slot_routes if route.leg}
        self.learned = any(ups[-1] == PROPOSED for ups, _, _ in self._routes)

    def __call__(self, word: Unit, unit: Unit) -> Route | None:
        """None if the grammar has no slot for a phrase of this class on this side."""
        leftward = unit.start < word.start
        if self.learned:
            return self._routes.get(((word.syn_class, PROPOSED), leftward, (unit.slot_class,)))
        passive = word.parent is not None and word.parent.voice == "passive"
        ways = _PLAINEST.get("passive" if passive and word.syn_class == "v" else word.syn_class)
        return self._routes.get((ways[leftward], leftward, (unit.slot_class,))) if ways else None
