"""A step's score: one for the construction, one for each unit, its weight, and the heuristics."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cxg.errors import UsageError
from cxg.fcg.constructions import Construction, Kind
from cxg.fcg.index import Index
from cxg.fcg.openings import Menu, SenseChoice
from cxg.fcg.steps import SlotChoice, Step
from cxg.heuristics.constellations import ConstellationScores
from cxg.heuristics.learned import Learned, Offer
from cxg.heuristics.registry import LEARNED, Heuristic, parse_heuristic
from cxg.heuristics.weights import Blend

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

HOPELESS = -3.0  # a slot that scores less is not even offered as an alternative


class Scorer:
    """Gives each step of the search its score."""

    def __init__(
        self, grammar: "Grammar", index: Index, heuristic: str | Heuristic | None = None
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
        blend, share = grammar.weights.blend if grammar.weights else Blend(), self.learned_weight
        self.constellations = ConstellationScores(
            index.constellations.values(),
            grammar.network,
            share * blend.constellation_frequency,
            share * blend.constellation_link,
        )
        self._bases: dict[str, float] = {}
        self.menus: dict[Hashable, Menu] = {}  # which the searches keep here, scored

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
        if (construction := step.construction).kind is Kind.CONSTELLATION:
            return {"weight": construction.weight} if construction.weight else {}
        shares = {"units": self.base(step.construction), "weight": step.construction.weight}
        shares = {name: share for name, share in shares.items() if share}
        for name, weight, heuristic in self.terms:
            shares[name] = shares.get(name, 0.0) + weight * heuristic(step)
        return shares

    def senses(self, choices: Sequence[SenseChoice]) -> NDArray[np.float64] | float:
        """The learned heuristic's share in the sense step of each candidate of each choice."""
        return self.learned_weight * self.learned.senses(choices) if self.learned else 0.0

    def slots(self, choices: Sequence[SlotChoice], floor: float = HOPELESS) -> list[list[Step]]:
        """For each choice, the slots that could follow its sense, with their scores."""
        if self.learned and choices:
            alone = not self.terms and self.learned_weight == 1
            offers = self.learned.slots(choices, floor if alone else -math.inf)
        else:
            offers = [
                [(slot, unit, 0.0) for route, unit in choice.reached for slot in route.slots]
                for choice in choices
            ]
        return [self._steps(*pair, floor) for pair in zip(choices, offers, strict=True)]

    def _steps(self, choice: SlotChoice, offers: list[Offer], floor: float) -> list[Step]:
        structure, word, sense, _ = choice
        links = self.network.neighbours(sense.category or "")
        steps, roleset, share = [], sense.roleset, self.learned_weight
        for slot, unit, value in offers:
            roles, used = ((slot.roles[0][1], unit),), (links.get(slot.category or "", 0),)
            step = Step(slot, structure, word, roles, used, roleset)
            step.score = self.score(step) + share * value
            if step.score > floor:
                steps.append(step)
        return steps
