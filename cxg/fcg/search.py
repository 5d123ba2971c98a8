"""Exact best-first search for a predicate's best transient structures.

    lexical ──▶ whole argument structure ──▶ sense ──▶ modifiers
    lexical ──────────────────────────────▶ sense ──▶ slots          (in a grammar with slots)

The steps up to the sense are an opening. Openings wait in a queue under the most that they could
still score, and one is completed only when it reaches the front.

With slots, a sense must not win merely by taking more roles. So its analyses are scored against
par, the sum of the best slots that it can get, and they compete with having no frame, at 0.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING

from cxg.fcg.constructions import Kind
from cxg.fcg.index import Index, Match, Reached
from cxg.fcg.packing import best_packings, footprint
from cxg.fcg.steps import SlotChoice, Step, TransientStructure
from cxg.fcg.units import InitialStructure, Unit

if TYPE_CHECKING:
    from cxg.heuristics.scoring import Scorer

NO_FRAME = TransientStructure((), 0.0)


class Search:
    """The search for one predicate. Ties go to the more frequent sense, then to the first found."""

    def __init__(
        self,
        index: Index,
        scorer: "Scorer",
        structure: InitialStructure,
        predicate: Unit,
        lexicals: list[Match],
    ) -> None:
        self.index, self.scorer = index, scorer
        self.structure, self.predicate = structure, predicate
        self._reached: Reached | None = None
        self._modifiers: dict[Step, list[Step]] = {}
        self.openings = [steps for match in lexicals for steps in self._openings(match)]
        self.scores: list[float] = []  # of the openings, once `prepare` has been called
        self.slots: dict[int, list[Step]] = {}  # by the place of the opening that they may follow

    def best(self, count: int = 1) -> Iterator[TransientStructure]:
        """The best transient structures in order, with at most `count` for each opening."""
        queue: list[tuple[float, int, int, int, TransientStructure | None]] = [
            (-score - self._most_to_come(steps), -steps[-1].construction.frequency, place, 0, None)
            for place, (steps, score) in enumerate(zip(self.openings, self.scores, strict=True))
        ]
        if self.index.has_slots:
            queue.append((0.0, -(1 << 62), 0, 0, NO_FRAME))
        heapify(queue)
        while queue:
            _, rarity, place, _, goal = heappop(queue)
            if goal:
                yield goal
            else:
                for rank, goal in enumerate(self._complete(place, count)):
                    heappush(queue, (-goal.score, rarity, place, rank, goal))

    @property
    def reached(self) -> Reached:
        if self._reached is None:
            self._reached = self.index.reach(self.predicate)
        return self._reached

    def _step(self, match: Match, links: tuple[int, ...]) -> Step:
        step = Step(match.construction, self.structure, self.predicate, match.roles, links)
        step.score = self.scorer.score(step)
        return step

    def _openings(self, match: Match) -> Iterator[tuple[Step, ...]]:
        lexical, category = self._step(match, ()), match.construction.category
        neighbours = self.index.network.neighbours
        senses = [
            (sense, roles, weight, neighbours(sense.category or "") if sense.linked else None)
            for sense, weight in self.index.senses(category)
            for roles in self.index.fillings(sense, self.predicate)
        ]
        stems: list[tuple[Step, ...]] = [(lexical,)] if self.index.has_slots else []
        patterns = self.index.structures(category)
        if patterns.following or patterns.ends:
            links = neighbours(category or "")
            for whole in patterns.matches(self.predicate, self.reached):
                weight = links.get(whole.construction.category or "", 0)
                stems.append((lexical, self._step(whole, (weight,))))
        for stem in stems:
            last = stem[-1].construction
            for sense, roles, weight, linked in senses:
                used: tuple[int, ...] = (weight,)
                if linked is not None and last.kind is not Kind.LEXICAL and last.category:
                    if last.category not in linked:
                        continue
                    used = (weight, linked[last.category])
                step = Step(sense, self.structure, self.predicate, roles, used, sense.roleset)
                step.score = self.scorer.score(step)
                if not (lexical.roles or roles) or _fit_together((*stem, step)):
                    yield (*stem, step)

    def modifiers(self, lexical: Step) -> list[Step]:
        """The modifiers, and slots with conditions of their own, that this word may take."""
        if lexical not in self._modifiers:
            steps = self._modifiers[lexical] = []
            if self.index.optional.following:
                links = self.index.network.neighbours(lexical.construction.category or "")
                for match in self.index.optional.matches(self.predicate, self.reached):
                    weight = links.get(match.construction.category or "")
                    if match.roles and (weight is not None or not match.construction.linked):
                        steps.append(self._step(match, () if weight is None else (weight,)))
        return self._modifiers[lexical]

    def _most_to_come(self, opening: tuple[Step, ...]) -> float:
        if self.index.has_slots:
            return 0.0
        return sum([max(step.score, 0.0) for step in self.modifiers(opening[0])])

    def _complete(self, place: int, count: int) -> Iterator[TransientStructure]:
        opening = self.openings[place]
        options = self.modifiers(opening[0])
        if self.index.has_slots:
            if place not in self.slots:
                _offer_slots(self.scorer, [(self, place)])
            options = options + self.slots[place]
        packings = best_packings(options, footprint(opening), count) if options else [(0.0, ())]
        par = packings[0][0] if self.index.has_slots else 0.0
        for score, steps in packings:
            total = self.scores[place] + (score - par)
            yield TransientStructure(opening + steps, total, par, tuple(options))


def prepare(scorer: "Scorer", searches: Sequence[Search], has_slots: bool) -> None:
    """Score the openings, and the slots after each leading one, for many searches at once."""
    scorer.add_learned([search.openings for search in searches])
    leaders = []
    for search in searches:
        search.scores = [sum([step.score for step in steps]) for steps in search.openings]
        if has_slots and (lead := max(search.scores)) > 0:
            leaders.append((search, search.scores.index(lead)))
    _offer_slots(scorer, leaders)


def _offer_slots(scorer: "Scorer", openings: Sequence[tuple[Search, int]]) -> None:
    choices = [
        SlotChoice(
            *(search.structure, search.predicate, search.openings[place][-1].construction),
            [pair for pair in search.reached if pair[0].slots],
        )
        for search, place in openings
    ]
    for (search, place), steps in zip(openings, scorer.slots(choices), strict=True):
        search.slots[place] = steps


def _fit_together(steps: tuple[Step, ...]) -> bool:
    tokens = core = 0
    for step in steps:
        more_tokens, more_core = footprint([step])
        if tokens & more_tokens or core & more_core:
            return False
        tokens, core = tokens | more_tokens, core | more_core
    return True
