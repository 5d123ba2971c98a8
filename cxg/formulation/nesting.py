"""Frames within frames. The inner one is said first, and its words then fill the outer's role.

    want.01 ARG0=Sarah ARG1=(leave.11 ARG0=Sarah)                Sarah wants to leave.
    say.01 ARG0=Sarah ARG1=(rise.01 ARG1=taxes tense=future)     Sarah says that taxes will rise.
    sleep.01 ARG0=(leave.11 ARG0="the clerk" about=ARG0)         The clerk that leaves sleeps.

The inner clause takes the form that the corpora have most often for the outer role.
Constructions tell from that whether it is an infinitive, a gerund or a finite clause.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from cxg.english.inflection import caseless
from cxg.errors import CxgError
from cxg.formulation.clauses import Clauses, Formulation
from cxg.formulation.meaning import Meaning
from cxg.formulation.structure import units_of
from cxg.formulation.usage import Usage
from cxg.frames import CORE
from cxg.parser.parsing import Parse

SELDOM = 0.1  # of a role's clauses: a rarer form is not used


def flattened(meaning: Meaning, clauses: Clauses) -> Meaning:
    """The meaning, with words in place of the frames in its roles."""

    def say(each: Meaning) -> Formulation:
        return next(clauses(flattened(each, clauses), {}, False)).clause

    for place, (_, inner) in enumerate(meaning.roles):
        if isinstance(inner, Meaning):
            meaning = _filled(meaning, place, inner, clauses, say)
    return meaning


def _filled(
    outer: Meaning,
    place: int,
    inner: Meaning,
    clauses: Clauses,
    say: Callable[[Meaning], Formulation],
) -> Meaning:
    label = outer.roles[place][0]

    def holding(clause: Meaning) -> Meaning:
        words = say(replace(clause, tense=clause.tense or outer.tense)).sentence
        roles = (*outer.roles[:place], (label, words.text), *outer.roles[place + 1 :])
        return replace(outer, roles=roles, trees={**outer.trees, words.text: words})

    if inner.about:
        return holding(replace(inner, fills="np"))
    for clause, controller in _nonfinite(outer, label, inner, clauses.usage):
        with suppress(CxgError):
            found = holding(clause)
            if not controller or _is_controlled(say(found), label, controller, clauses):
                return found
    return holding(replace(inner, fills="sbar"))


def _nonfinite(
    outer: Meaning, label: str, inner: Meaning, usage: Usage
) -> Iterator[tuple[Meaning, str]]:
    """The inner frame without a tense, and the outer role that then stands for its subject."""
    if inner.tense or inner.modality or "ARGM-MOD" in dict(inner.roles):
        return
    shares = {"s": 0.0, "sbar": 0.0, "pp": 0.0}
    for (_, syn_class), share in usage.places(outer.roleset, "v", label).items():
        shares[syn_class] = shares.get(syn_class, 0.0) + share
    markers = usage.markers(outer.roleset, "v", label, "s")
    marked = max(markers.values(), default=0.0) > markers.get("", -1.0)
    # A clause without a marker may be finite, so it counts only where subordinators are rare.
    is_usual = shares["s"] > shares["sbar"] * (SELDOM if marked and label in CORE else 1)
    is_usual = is_usual and (marked or shares["sbar"] < SELDOM * shares["s"])
    is_oblique = label in CORE and shares["pp"] > shares["s"] + shares["sbar"]
    others = [(other, caseless(str(x))) for other, x in outer.roles if other in CORE - {label}]
    inner = replace(inner, fills="s", marked=marked)
    if is_oblique or is_usual:
        for (own, text), (other, same) in product(inner.roles, others):
            if caseless(str(text)) == same:
                yield replace(inner, fills="pp" if is_oblique else "s", about=own), other
    if label in CORE and is_usual and len(others) < 2 and shares["s"] > shares["sbar"]:
        yield inner, ""


def _is_controlled(clause: Formulation, label: str, controller: str, clauses: Clauses) -> bool:
    """Whether the clause constructions take that role for the subject of the inner clause."""
    assert clause.sentence.tree
    structure = clauses.given.derenderer(clause.sentence.tokens, Parse(clause.sentence.tree))
    clauses.given.derenderer.prepare(structure)
    spans = {role.label: role.span for role in clause.frame.roles}
    if controller not in spans:  # it is unsaid too, as in "wants to try to leave"
        return True
    inner = [
        word for word in structure.words if spans[label].start <= word.start < spans[label].end
    ]
    subjects = [unit for word in inner for unit in units_of(word, "surface-subject")]
    return bool(subjects) and subjects[0].start == spans[controller].start
