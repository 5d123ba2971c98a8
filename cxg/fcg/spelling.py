"""Spelling out the parts of a construction that is given in short, as a form with roles.

    vp[v(v) arg1(np)]      ?fee class=v parent=?vp-0 after=?arg1-2 …  =>  ?fee arg1=?arg1-2 …

No order among the kinds is needed. A sense asks for a lexical category, a slot for a roleset, and
a role marks its words, so that a second role on any of them is a merge that fails.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from cxg.fcg.forms import FUNCTIONS, Form, UnitPattern
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path, Term

if TYPE_CHECKING:
    from cxg.fcg.constructions import Construction

FEE = "?fee"  # the frame-evoking element
CORE_ROLES = tuple(f"arg{number}" for number in "0123456789a")

_ALTERNATIVES = re.compile(r"@\w[\w-]*|[^|]*\w[^|]*(\|[^|]*\w[^|]*)+")


def has_alternatives(value: str) -> bool:
    """Whether a hand-written form's value is `off|into` or `@class`, and not one word."""
    return ("|" in value or "@" in value) and bool(_ALTERNATIVES.fullmatch(value))


def choice_of(value: str) -> Choice:
    """The words and word classes that a hand-written form's value allows."""
    if not has_alternatives(value):
        return Choice((value,))
    found = value.split("|")
    classes = [each[1:] for each in found if each[0] == "@"]
    return Choice(tuple([each for each in found if each[0] != "@"]), tuple(classes))


def spell_out(construction: "Construction") -> Parts:
    """The conditions and contributions that a form, its roles and its category stand for."""
    conditional = (*form_conditions(construction), *_demands(construction))
    return Parts(conditional, tuple(_contributions(construction)))


def form_conditions(c: "Construction") -> list[Feature]:
    """The conditions on the sentence alone, without those on what other constructions gave."""
    form, names = c.form, c.variables
    written = c.frequency == 0
    found = [_is(FEE, "self", ANY), *_own(FEE, form.units[form.evoker], "class", written)]
    if c.kind == "constellation":
        return found + list(_constellation(c))
    ways = _functions(c) if form.units[0].syn_class == FUNCTIONS else _ways(form)
    for start, relation, end in ways:
        found.append(_is(names[start], relation, Path(names[end])))
        pattern = form.units[end]
        pattern = pattern._replace(syn_class="*") if relation == pattern.syn_class else pattern
        found += _own(names[end], pattern, "slot-class", written)
    return found


def role_paths(c: "Construction") -> list[tuple[str, Path]]:
    """Each label that a form gives, and the way to the unit that gets it."""
    form, names = c.form, c.variables
    roles = [(label, Path(names[unit])) for unit, label in c.roles]
    if form.units[0].syn_class == FUNCTIONS:
        required = {unit for _, _, unit in _functions(c)}
        for place, (unit, label) in enumerate(c.roles):
            function = form.units[unit].syn_class
            if unit not in required:
                roles[place] = label, Path(FEE, (function,))
            if label.lower() in CORE_ROLES:
                roles.append((f"R-{label}", Path(FEE, (function, "pronoun"))))
    if "particle" in dict(form.units[form.evoker].words):
        roles.append(("V", Path(FEE, ("particle",))))
    return roles


def _is(unit: str, path: str, value: Choice | Path | Term | str, operator: str = "=") -> Feature:
    value = Choice((value,)) if isinstance(value, str) else value
    return Feature(unit, tuple(path.split(".")), Operator(operator), value)


def _own(name: str, pattern: UnitPattern, class_feature: str, written: bool) -> Iterator[Feature]:
    asked = [(class_feature, pattern.syn_class)] if pattern.syn_class != "*" else []
    for feature, value in [*asked, *pattern.words]:
        path = "particle.lemma" if feature == "particle" else feature
        if written and value:
            yield _is(name, path, choice_of(value))
        else:
            yield _is(name, path, value) if value else _is(name, path, ANY, "!=")


def _ways(form: Form) -> Iterator[tuple[int, str, int]]:
    """Steps that reach every unit of a piece of tree from its evoker."""

    def children(parent: int) -> list[int]:
        return [place for place, unit in enumerate(form.units) if unit.parent == parent]

    def along(
        start: int, first: str, then: str, units: list[int]
    ) -> Iterator[tuple[int, str, int]]:
        for relation, unit in zip([first, *[then] * len(units)], units, strict=False):
            yield start, relation, (start := unit)
            yield from along(unit, "child", "after", children(unit))

    below = form.evoker
    while (parent := form.units[below].parent) >= 0:
        yield below, "parent", parent
        sisters = children(parent)
        place = sisters.index(below)
        yield from along(below, "before", "before", sisters[:place][::-1])
        yield from along(below, "after", "after", sisters[place + 1 :])
        below = parent


def _functions(c: "Construction") -> Iterator[tuple[int, str, int]]:
    """A word's frame does not hang on a function that only gets a role: it may be unsaid."""
    optional = dict(c.roles) if c.kind in ("lexical", "sense") else {}
    for place, (parent, function, words) in enumerate(c.form.units):
        if parent == 0 and place != c.form.evoker and (words or place not in optional):
            yield c.form.evoker, function, place


def _constellation(c: "Construction") -> Iterator[Feature]:
    names, labels = c.variables, {unit: label.lower() for unit, label in c.roles}
    passive = c.form.units[0].syn_class == "passive"
    yield _is(FEE, "parent.slot-class", "vp-passive", "=" if passive else "!=")
    for unit, label in labels.items():
        yield _is(FEE, label, Path(names[unit]))
        yield from _own(names[unit], c.form.units[unit], "slot-class", False)
    for earlier, later in pairwise(names[1:]):
        yield _is(earlier, "precedes", Path(later))
    yield from (_is(FEE, label, ANY, "!=") for label in CORE_ROLES if label not in labels.values())


def _demands(c: "Construction") -> Iterator[Feature]:
    if c.kind == "lexical":
        return
    yield _is(FEE, "lex-category", ANY)
    opens = c.kind == "sense" or (c.kind == "argument_structure" and not c.slot)
    yield _is(FEE, "roleset", ANY, "!=" if opens else "=")
    if c.linked:
        yield _is(FEE, "lex-category", c.category or "", "~=")
        if c.kind == "sense":
            yield _is(FEE, "gram-category", c.category or "", "~=")


def _contributions(c: "Construction") -> Iterator[Feature]:
    if c.kind == "constellation":
        yield _is(FEE, "constellation", c.name)
        return
    if c.kind == "lexical":
        yield _is(FEE, "lex-category", c.category or c.name)
    elif c.kind == "sense":
        yield _is(FEE, "roleset", (c.roleset or "").lower())
    elif c.kind == "argument_structure" and not c.slot:
        yield _is(FEE, "structure", c.name)
        if c.category:
            yield _is(FEE, "gram-category", c.category)
    for label, path in role_paths(c):
        yield _is(FEE, label.lower(), path, "=" if label.lower() in CORE_ROLES else "+=")
        words = ".".join([*path.features, "leaf", "taken-by"])
        yield _is(path.variable, words, Term(c.name, (path,)))
