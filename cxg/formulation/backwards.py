"""A construction run backwards: what it gives in comprehension is matched, and its form is merged.

    vp[v(v) arg2(pp)]    comprehends   ?fee after=?role  ?role slot-class=pp  =>  ?fee arg2=?role
                         formulates    ?role label=arg2 can-be=pp  =>  ?role side=right realised=pp

A unit's class and place come from the tree and cannot be merged, so the form goes into features of
its own, which the formulation sets then put into words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cxg.constructions.construction import Construction, shape_of
from cxg.constructions.forms import FUNCTIONS, choice_of
from cxg.constructions.spelling import FEE
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path
from cxg.frames import CORE, PREDICATE

ROLE = "?role"
LEFT, RIGHT = "left", "right"


def sense(construction: Construction, roleset: str) -> Construction:
    """From a roleset to the category that its words are linked to."""
    conditional = [feature(FEE, "roleset", roleset.lower())]
    contributing = [feature(FEE, "sense-category", construction.category or construction.name)]
    return _with(construction, conditional, contributing)


def word(construction: Construction, lemma: str, asks: Feature) -> Construction | None:
    """From a meaning to its word, with an idiom's fixed words. None if it leaves words open."""
    _, syn_class, words = construction.form.units[construction.form.evoker]
    contributing = [feature(FEE, "say", lemma), feature(FEE, "word-class", syn_class)]
    if particle := dict(words).get("particle"):
        contributing.append(feature(FEE, "say-particle", _one(particle)))
    return roles(construction, [asks], contributing)


def roles(
    construction: Construction, conditions: Sequence[Feature], merges: Sequence[Feature] = ()
) -> Construction | None:
    """From a hand-written form's roles to their places. None if it leaves words open."""
    form, labels, names = construction.form, dict(construction.roles), construction.variables
    conditional, contributing = [feature(FEE, "roleset", ANY), *conditions], list(merges)
    if any(unit.syn_class == "vp-passive" for unit in form.units):
        return None
    ways = form.ways()
    is_idiom = any(labels.get(way.leaf, PREDICATE) == PREDICATE for way in ways)
    for way in ways:
        (_, syn_class, words), name = form.units[way.leaf], names[way.leaf]
        asked, label = dict(words), labels.get(way.leaf)
        marker = asked.pop("marker", "")
        unit, path, leaf = name, "", Path(name)
        if label and label != PREDICATE:
            # A frame may lack the role, so it is reached by a path and not matched.
            unit, path, leaf = FEE, f"{label.lower()}.", Path(FEE, (label.lower(),))
            asked.pop("class", None)
            conditional += [feature(FEE, path + key, choice_of(v)) for key, v in asked.items()]
        elif said := asked.get("string") or asked.get("lemma") or asked.get("word"):
            contributing += [feature(name, "fixed", _one(said)), feature(FEE, "v", leaf, "+=")]
            marker = ""
        elif label and (noun := asked.get("headword")):
            contributing += [feature(name, "owned", _one(noun)), feature(FEE, "v", leaf, "+=")]
        else:
            return None
        if marker:
            contributing.append(feature(unit, f"{path}marked-by", _one(marker)))
        if form.units[0].syn_class == FUNCTIONS:
            contributing.append(feature(unit, f"{path}function", syn_class))
        else:
            contributing.append(feature(unit, f"{path}side", LEFT if way.leftward else RIGHT))
            contributing.append(feature(unit, f"{path}realised", _one(syn_class)))
        if is_idiom and not way.leftward:
            contributing.append(feature(FEE, "order", leaf, "+="))
    return _with(construction, conditional, contributing)


def slot(construction: Construction, side: str, syn_class: str, marker: str) -> Construction:
    """From a role to its side of the predicate, its class, and the word that marks it."""
    label = construction.roles[0][1]
    conditional = [feature(ROLE, "label", label.lower()), feature(ROLE, "can-be", syn_class)]
    contributing = [feature(ROLE, "side", side), feature(ROLE, "realised", syn_class)]
    contributing += [feature(ROLE, "marked-by", marker)] if marker else []
    if label in CORE:
        name, operator = ("subject", "=") if side == LEFT else ("after-verb", "+=")
        contributing.append(feature(ROLE, f"predicate.{name}", Path(ROLE), operator))
    return _with(construction, conditional, contributing)


def constellation(construction: Construction) -> Construction:
    """From core roles that have their classes and markers, to their order."""
    voice, leaves = shape_of(construction)
    place = [label for label, _, _ in leaves].index(PREDICATE)
    later = [f"?{label.lower()}" for label, _, _ in leaves[place + 1 :]]
    conditional = [feature(FEE, "voice", voice)]
    for label, syn_class, marker in leaves:
        if label != PREDICATE:
            conditional += _leaf(label.lower(), syn_class, marker)
    for first, second in pairwise(later):
        conditional.append(feature(first, "follows", Path(second), "!="))
    contributing = [feature(FEE, "constellation", construction.name)]
    contributing += [feature(FEE, "order", Path(name), "+=") for name in later]
    return _with(construction, conditional, contributing)


def feature(unit: str, path: str, value: str | Choice | Path, operator: str = "=") -> Feature:
    """`feature("?verb", "object.marker", "to")` is `?verb object.marker=to`."""
    value = Choice((value,)) if isinstance(value, str) else value
    return Feature(unit, tuple(path.split(".")), Operator(operator), value)


def _leaf(label: str, syn_class: str, marker: str) -> Iterator[Feature]:
    yield feature(FEE, label, Path(name := f"?{label}"))
    yield feature(name, "realised", syn_class)
    yield feature(name, "marked-by", marker) if marker else feature(name, "marked-by", ANY, "!=")


def _one(value: str) -> str:
    """The first of a form's alternatives."""
    return next(iter(choice_of(value).words), value)


def _with(
    construction: Construction, conditional: list[Feature], contributing: list[Feature]
) -> Construction:
    return replace(construction, written=Parts(tuple(conditional), tuple(contributing)))
