"""Traces: the constructions applied, the parts of their scores, and what lost to them."""

from collections.abc import Sequence

from cxg.fcg.constructions import Kind
from cxg.fcg.packing import footprint
from cxg.fcg.search import Search
from cxg.fcg.steps import Step, TransientStructure
from cxg.frames import Record
from cxg.heuristics.learned import Terms
from cxg.heuristics.registry import LEARNED

ALTERNATIVES = 3
DECIDING_FEATURES = 5


def trace(goal: TransientStructure, losers: Sequence[TransientStructure], search: Search) -> Record:
    """`score` is the steps' scores less `par`. Each step's is the sum of its `shares`."""
    return {
        "score": goal.score,
        "par": goal.par,
        "steps": [_explained(step, goal, search) for step in goal.steps],
        "alternatives": [
            {
                "score": loser.score,
                "roleset": loser.roleset,
                "steps": [_outline(step) for step in loser.steps],
            }
            for loser in losers[:ALTERNATIVES]
        ],
    }


def _outline(step: Step) -> Record:
    roles = [{"label": label, "start": unit.start, "end": unit.end} for label, unit in step.roles]
    construction = step.construction
    return {
        "construction": construction.name,
        "kind": construction.kind.value,
        "roles": roles,
        "score": step.score,
    }


def _explained(step: Step, goal: TransientStructure, search: Search) -> Record:
    record = _outline(step) | {"shares": search.scorer.shares(step)}
    opening = tuple([applied for applied in goal.steps if applied not in goal.options])
    if not (terms := _terms(step, opening, search)):
        return record
    record["shares"][LEARNED] = sum(terms.values())
    record["features"] = _listed(terms)

    if step is opening[-1]:
        others = [
            (s, o) for s, o in zip(search.scores, search.openings, strict=True) if o != opening
        ]
        score, opening = max(others, key=lambda other: other[0], default=(0.0, opening))
        rival = opening[-1] if score > 0 else None
    else:
        tokens, core = footprint([step])
        rivals = [
            o for o in goal.options if o is not step and o.score > 0 and _clash(o, tokens, core)
        ]
        rival = max(rivals, key=lambda option: option.score, default=None)
    against = _terms(rival, opening, search) if rival else {}
    margins = {name: terms.get(name, 0.0) - against.get(name, 0.0) for name in terms | against}
    nothing: Record = {"construction": None, "roles": [], "score": 0.0}
    deciding = _listed(margins)[:DECIDING_FEATURES]
    return record | {
        "runner_up": (_outline(rival) if rival else nothing) | {"decided_by": deciding}
    }


def _clash(step: Step, tokens: int, core: int) -> bool:
    own_tokens, own_core = footprint([step])
    return bool(own_tokens & tokens or own_core & core)


def _terms(step: Step, opening: tuple[Step, ...], search: Search) -> Terms:
    learned = search.scorer.learned
    if learned and step.construction.kind is Kind.SENSE:
        terms = learned.sense_terms(opening)
    elif learned and step.construction.slot:
        terms = learned.slot_terms(opening[-1], step, search.reached)
    else:
        terms = {}
    return {name: search.scorer.learned_weight * value for name, value in terms.items()}


def _listed(terms: Terms) -> list[Record]:
    ordered = sorted(terms.items(), key=lambda term: -abs(term[1]))
    return [{"feature": name, "weight": weight} for name, weight in ordered if weight]
