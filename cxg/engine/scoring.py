"""The score of a step: one for the construction, one for each unit, its weight, and the heuristics."""

from collections.abc import Sequence

from cxg.engine.heuristics import LEARNED, Heuristic, parse_heuristic
from cxg.engine.index import Index, Reached
from cxg.engine.learned import Learned
from cxg.engine.steps import Step
from cxg.errors import UsageError
from cxg.grammar.constructions import Construction, Kind
from cxg.grammar.grammar import Grammar

HOPELESS = -5.0  # a slot that scores less is not even offered as an alternative


class Scorer:
    def __init__(
        self, grammar: Grammar, index: Index, heuristic: str | Heuristic | None = None
    ) -> None:
        terms = parse_heuristic(heuristic or (LEARNED if grammar.weights else "network"))
        self.network = grammar.network
        self.terms = [(name, weight, value) for name, weight, value in terms if value]
        self.learned: Learned | None = None
        self.learned_weight = sum(term.weight for term in terms if term.heuristic is None)
        if len(self.terms) < len(terms):
            if grammar.weights is None:
                raise UsageError("this grammar has no learned heuristic: only slot grammars do")
            self.learned = Learned(grammar, index, grammar.weights)
        self._bases: dict[str, float] = {}

    def base(self, construction: Construction) -> float:
        """What a construction scores for applying and for its units.

        The learned heuristic has features for these, so it replaces them where it has been fitted.
        """
        fitted = construction.slot or construction.kind in (Kind.LEXICAL, Kind.SENSE)
        return 0.0 if self.learned and fitted else 1.0 + construction.form.size

    def score(self, step: Step) -> float:
        """All of a step's score but the learned heuristic's share."""
        construction = step.construction
        if (score := self._bases.get(construction.name)) is None:
            score = self._bases[construction.name] = self.base(construction) + construction.weight
        for _, weight, heuristic in self.terms:
            score += weight * heuristic(step)
        return score

    def shares(self, step: Step) -> dict[str, float]:
        """The parts of `score`, by name."""
        shares = {"units": self.base(step.construction), "weight": step.construction.weight}
        shares = {name: share for name, share in shares.items() if share}
        for name, weight, heuristic in self.terms:
            shares[name] = shares.get(name, 0.0) + weight * heuristic(step)
        return shares

    def score_senses(self, openings: Sequence[tuple[Step, ...]]) -> None:
        """Give the last step of each opening its score."""
        for opening in openings:
            opening[-1].score = self.score(opening[-1])
        if self.learned and openings:
            for opening, value in zip(openings, self.learned.senses(openings), strict=True):
                opening[-1].score += self.learned_weight * value

    def slots(self, opening: tuple[Step, ...], reached: Reached) -> list[Step]:
        """The slots that could follow an opening, with their scores."""
        sense = opening[-1]
        reached = [pair for pair in reached if pair[0].slots]
        if self.learned and reached:
            alone = not self.terms and self.learned_weight == 1
            offers = self.learned.slots(opening, reached, HOPELESS if alone else None)
        else:
            offers = [(slot, unit, 0.0) for route, unit in reached for slot in route.slots]
        links = self.network.neighbours(sense.construction.category or "")
        steps = []
        for slot, unit, value in offers:
            used = (links.get(slot.category or "", 0),)
            roles = ((slot.roles[0][1], unit),)
            step = Step(slot, sense.structure, sense.predicate, roles, used, sense.roleset)
            step.score = self.score(step) + self.learned_weight * value
            if step.score > HOPELESS:
                steps.append(step)
        return steps
