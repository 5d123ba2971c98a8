"""Traces: the constructions applied, the parts of their scores, and what lost to them."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from cxg.comprehension.applications import matched, merged
from cxg.fcg.constructions import Kind
from cxg.fcg.match import Bindings, match
from cxg.fcg.packing import clash, footprint
from cxg.fcg.parts import Choice, Parts
from cxg.fcg.search import Opening, Search, SlotSearch
from cxg.fcg.spelling import FEE, form_conditions
from cxg.fcg.steps import Step, TransientStructure
from cxg.frames import Record
from cxg.heuristics.learned import Terms
from cxg.heuristics.registry import LEARNED

ALTERNATIVES = 3
DECIDING_FEATURES = 5


def trace(goal: TransientStructure, losers: Sequence[TransientStructure], search: Search) -> Record:
    """`score` is the steps' scores less `par`. Each step's is the sum of its `shares`."""
    steps = []
    if goal.steps:
        opening = next(o for o in search.openings if o == goal.steps[: len(o)])
        options = list(search.modifiers(opening[0]))
        if isinstance(search, SlotSearch):  # even the hopeless ones, since each role has a rival
            options += search.scorer.slots([search.choice(opening)], -math.inf)[0]
        steps = [_explained(step, goal, opening, options, search) for step in goal.steps]
    return {
        "score": goal.score,
        "par": goal.par,
        "steps": steps,
        "alternatives": [
            {
                "score": loser.score,
                "roleset": loser.roleset,
                "steps": [_outline(step) for step in loser.steps],
            }
            for loser in losers[:ALTERNATIVES]
        ],
    }


def bindings_of(step: Step, goal: TransientStructure, search: Search) -> Bindings:
    """A step keeps only its roles' units, so the rest of its match is found again."""
    construction, names = step.construction, step.construction.variables
    roles = [role for each in goal.steps for role in each.roles]
    given = dict(roles if construction.kind is Kind.CONSTELLATION else step.roles)
    known = {names[place]: given[label] for place, label in construction.roles if label in given}
    if construction.is_tree:
        known = {
            names[p]: unit
            for (p, _), (_, unit) in zip(construction.roles, step.roles, strict=False)
        }
    for bindings in _matches(step, known, search):
        if all(bindings.get(name, unit) is unit for name, unit in known.items()):
            return bindings
    return {FEE: step.predicate} | known


def _matches(step: Step, known: Bindings, search: Search) -> Iterator[Bindings]:
    construction, form = step.construction, step.construction.form
    if not construction.is_tree:
        conditions = Parts(tuple(form_conditions(construction)), ())
        yield from match(conditions, step.predicate, search.index.grammar)
        return
    names = construction.variables
    ends = [
        [known[names[leg.leaf]]]
        if names[leg.leaf] in known
        else [unit for route, unit in search.reached if route.leg and route.leg[1:] == leg[1:]]
        for leg in form.legs()
    ]
    for leaves in product(*ends):
        if bound := form.bind(step.predicate, leaves):
            yield dict(zip(names, bound, strict=True))


def _outline(step: Step) -> Record:
    roles = [{"label": label, "start": unit.start, "end": unit.end} for label, unit in step.roles]
    construction = step.construction
    return {
        "construction": construction.name,
        "kind": construction.kind.value,
        "roles": roles,
        "score": step.score,
    }


def _merges(step: Step) -> list[Record]:
    word, contributing = step.predicate, step.construction.parts.contributing
    constants = [(f.path[0], f.value.words) for f in contributing if isinstance(f.value, Choice)]
    roles = [(label.lower(), (unit,)) for label, unit in step.roles]
    return [merged(word, feature, values) for feature, values in [*constants, *roles]]


def _explained(
    step: Step, goal: TransientStructure, opening: Opening, options: list[Step], search: Search
) -> Record:
    record: Record = _outline(step) | {
        "shares": search.scorer.shares(step),
        "matches": matched(step.construction.parts, bindings_of(step, goal, search)),
        "merges": _merges(step),
    }
    if terms := _terms(step, opening, search):
        record["shares"][LEARNED] = sum(terms.values())
        record["features"] = _listed(terms)
    if step.construction.kind in (Kind.LEXICAL, Kind.CONSTELLATION):
        return record

    if step in opening:
        rival, opening = _rival_in_opening(step, opening, search)
    else:
        rival = _rival_option(step, options)
    own, against = _parts(step, terms, search), Terms()
    if rival:
        against = _parts(rival, _terms(rival, opening, search), search)
    margins = {name: own.get(name, 0.0) - against.get(name, 0.0) for name in own | against}
    runner_up = _outline(rival) if rival else {"construction": None, "roles": [], "score": 0.0}
    runner_up["decided_by"] = _listed(margins)[:DECIDING_FEATURES]
    if runner_up["score"] > step.score:
        runner_up["why"] = _why_it_lost(rival, step, goal)
    return record | {"runner_up": runner_up}


def _rival_in_opening(step: Step, opening: Opening, search: Search) -> tuple[Step | None, Opening]:
    """The step of the same kind in the best opening where it differs, or None for no frame."""
    own = step.construction
    others = [
        (score, other, steps)
        for score, steps in zip(search.scores, search.openings, strict=True)
        for other in steps
        if other.construction.kind is own.kind
        if (other.roleset, other.roles) != (step.roleset, step.roles)
    ]
    if not others:
        return None, opening
    score, rival, steps = max(others, key=lambda other: other[0])
    return (None, opening) if any(g.score >= score for g in search.rivals) else (rival, steps)


def _rival_option(step: Step, options: list[Step]) -> Step | None:
    """The best option that gives these words another label, or this core label other words."""

    def given(option: Step) -> list[tuple[str, int, int]]:
        return [(label, unit.start, unit.end) for label, unit in option.roles]

    taken, own = footprint([step]), given(step)
    rivals = [o for o in options if given(o) != own and clash(footprint([o]), taken)]
    return max(rivals, key=lambda option: option.score, default=None)


def _why_it_lost(rival: Step | None, step: Step, goal: TransientStructure) -> str:
    if rival and rival.construction.kind is not Kind.SENSE:
        blocked = [
            o for o in goal.steps if o is not step and clash(footprint([o]), footprint([rival]))
        ]
        if roles := [f"{r} “{unit.string}”" for other in blocked for r, unit in other.roles]:
            return f"it would also shut out {' and '.join(roles)}"
    return "the frame as a whole scores more without it"


def _parts(step: Step, terms: Terms, search: Search) -> Terms:
    return search.scorer.shares(step) | terms


def _terms(step: Step, opening: Opening, search: Search) -> Terms:
    learned, construction = search.scorer.learned, step.construction
    if learned and construction.kind is Kind.CONSTELLATION:
        return search.scorer.constellations.terms(construction, step.links[0])
    if learned and construction.kind is Kind.SENSE:
        terms = learned.sense_terms(opening)
    elif learned and construction.slot:
        terms = learned.slot_terms(opening[-1], step, search.reached)
    else:
        terms = {}
    return {name: search.scorer.learned_weight * value for name, value in terms.items()}


def _listed(terms: Terms) -> list[Record]:
    ordered = sorted(terms.items(), key=lambda term: -abs(term[1]))
    return [{"feature": name, "weight": weight} for name, weight in ordered if weight]
