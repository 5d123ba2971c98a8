"""Traces: the constructions applied, the parts of their scores, and what lost to them."""

import math
from collections.abc import Sequence
from functools import cached_property

from cxg.comprehension.applications import matched, merges
from cxg.comprehension.search import Analysis, Search
from cxg.constructions.construction import Kind
from cxg.fcg.plain import Application
from cxg.frames import Record
from cxg.heuristics.learned import Terms
from cxg.heuristics.registry import LEARNED
from cxg.heuristics.scoring import Offers
from cxg.search.candidates import Step
from cxg.search.decoding import Option, clash
from cxg.search.patterns import Match

ALTERNATIVES = 3
DECIDING_FEATURES = 5


def trace(
    search: Search, analysis: Analysis, applied: Sequence[Application], losers: Sequence[Analysis]
) -> Record:
    """`score` is the steps' scores less `par`. Each step's is the sum of its `shares`."""
    explainer = Explainer(search, analysis)
    return {
        "alternatives": [
            {
                "score": loser.score,
                "roleset": loser.roleset,
                "steps": [*map(outline, steps_of(search, loser))],
            }
            for loser in losers
        ],
        "score": analysis.score,
        "par": analysis.par,
        "steps": [*map(explainer, range(len(applied)), applied)],
    }


def steps_of(search: Search, analysis: Analysis) -> list[Step]:
    """An analysis as a heuristic sees it, with each step's score."""
    opening = _opening(search, analysis.row) if analysis.opening else []
    return opening + [_step(search, analysis, option) for option in analysis.chosen]


def outline(step: Step | Option) -> Record:
    """A step's construction, roles and score."""
    roles = [{"label": label, "start": unit.start, "end": unit.end} for label, unit in step.roles]
    name, kind = step.construction.name, step.construction.kind.value
    return {"construction": name, "kind": kind, "roles": roles, "score": step.score}


def _opening(search: Search, row: int) -> list[Step]:
    word, matches = search.openings[row]
    steps = [search.openings.step(word, match) for match in matches]
    for step in steps[:-1]:
        step.score = search.scorer.score(step)
    steps[-1].score = search.scores[row] - sum([step.score for step in steps])
    return steps


def _step(search: Search, analysis: Analysis, option: Option) -> Step:
    (lexical, _, _), *_, (sense, _, _) = analysis.opening
    match, roleset = Match(*option[:2], (search.scorer.link(sense, option[0]),)), sense.roleset
    if search.index.optional and option in search.modifiers(analysis.row):
        modifiers = search.index.modifiers(analysis.word, lexical)
        match, roleset = next(each for each in modifiers if each[:2] == option[:2]), None
    step = search.openings.step(analysis.word, match, roleset)
    step.score = option.score
    return step


class Explainer:
    """Says of each step of an analysis what its score is made of, and what came closest to it."""

    def __init__(self, search: Search, analysis: Analysis) -> None:
        self.search, self.scorer, self.analysis = search, search.scorer, analysis
        self.steps = steps_of(search, analysis)

    @cached_property
    def offers(self) -> Offers:
        """Every slot that matches, however low it scores, so that each role has a rival."""
        return self.search.offers([self.analysis.row], -math.inf)

    @cached_property
    def options(self) -> list[Option]:
        """Those and the modifiers, the best first."""
        options = self.search.modifiers(self.analysis.row) + self.offers.options[0]
        return sorted(options, key=lambda option: -option.score)

    def margins(self, step: Step | None, rival: Step | None, row: int) -> list[Record]:
        """What most sets a step apart from a rival that follows the opening in this row."""
        own, against = (
            self.scorer.shares(each) | self._terms(each, after) if each else {}
            for each, after in ((step, self.analysis.row), (rival, row))
        )
        margins = {name: own.get(name, 0.0) - against.get(name, 0.0) for name in own | against}
        return _listed(margins)[:DECIDING_FEATURES]

    def __call__(self, place: int, application: Application) -> Record:
        step, row = self.steps[place], self.analysis.row
        record: Record = outline(step) | {
            "shares": self.scorer.shares(step),
            "matches": matched(step.construction.parts, application.bindings),
            "merges": merges(application),
        }
        if terms := self._terms(step, row):
            record["shares"][LEARNED] = sum(terms.values())
            record["features"] = _listed(terms)
        if step.construction.kind in (Kind.LEXICAL, Kind.CONSTELLATION):
            return record

        in_opening = place < len(self.analysis.opening)
        rival, row = self._rival_in_opening(step) if in_opening else (self._rival_option(step), row)
        runner_up = outline(rival) if rival else {"construction": None, "roles": [], "score": 0.0}
        runner_up["decided_by"] = self.margins(step, rival, row)
        if runner_up["score"] > step.score:
            runner_up["why"] = self._why_it_lost(rival, step)
        return record | {"runner_up": runner_up}

    def _rival_in_opening(self, step: Step) -> tuple[Step | None, int]:
        """The step of the same kind in the best opening where it differs, or None for no frame."""
        search, word = self.search, step.predicate.first or step.predicate
        for row in sorted(search.rows(word), key=lambda row: -search.scores[row]):
            if word in search.may_decline and search.scores[row] <= 0:
                break
            for place, (construction, roles, _) in enumerate(search.openings[row][1]):
                differs = (construction.roleset, roles) != (step.roleset, step.roles)
                if differs and construction.kind is step.construction.kind:
                    return _opening(search, row)[place], row
        return None, self.analysis.row

    def _rival_option(self, step: Step) -> Step | None:
        """The best option that gives these words another label, or this core label other words."""
        own = outline(step)["roles"]
        best = next(
            (o for o in self.options if clash(o, step) and outline(o)["roles"] != own), None
        )
        return best and _step(self.search, self.analysis, best)

    def _why_it_lost(self, rival: Step | None, step: Step) -> str:
        if rival and rival.construction.kind is not Kind.SENSE:
            blocked = [other for other in self.steps if other is not step and clash(other, rival)]
            if roles := [f"{r} “{unit.string}”" for other in blocked for r, unit in other.roles]:
                return f"it would also shut out {' and '.join(roles)}"
        return "the frame as a whole scores more without it"

    def _terms(self, step: Step, row: int) -> Terms:
        """The learned heuristic's share in a step, after the opening in this row."""
        construction, terms = step.construction, Terms()
        if self.scorer.learned and construction.kind is Kind.CONSTELLATION:
            return self.scorer.constellations.terms(construction, step.links[0])
        if self.search.values and construction.kind is Kind.SENSE:
            terms = self.search.values.terms(row)
        for option in self.offers.options[0] if construction.slot else ():
            if option.construction is construction and option.roles == step.roles:
                terms = self.offers.terms(option)
        return {name: self.scorer.learned_weight * value for name, value in terms.items()}


def _listed(terms: Terms) -> list[Record]:
    ordered = sorted(terms.items(), key=lambda term: -abs(term[1]))
    return [{"feature": name, "weight": weight} for name, weight in ordered if weight]
