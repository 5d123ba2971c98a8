"""Exact best-first search for a predicate's best transient structures.

It gives what `plain.explore` would, by following the order that the constructions' own conditions
impose:

    lexical ──▶ whole argument structure ──▶ sense ──▶ modifiers              Search
    lexical ──────────────────────────────▶ sense ──▶ slots ──▶ constellation  SlotSearch

The steps up to the sense are an opening. Openings wait in a queue under the most that they could
still score, and one is completed only when it reaches the front.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from heapq import heapify, heappop, heappush
from itertools import count as counting
from itertools import repeat
from typing import TYPE_CHECKING, Self

import numpy as np

from cxg.fcg.constellations import shape
from cxg.fcg.constructions import Kind
from cxg.fcg.index import Index, Match, Reached
from cxg.fcg.openings import Menu, Opening, SenseChoice
from cxg.fcg.packing import NO_COMPLETION, Completion, best_packings, clash, footprint
from cxg.fcg.steps import SlotChoice, Step, TransientStructure
from cxg.fcg.units import InitialStructure, Unit

if TYPE_CHECKING:
    from cxg.heuristics.scoring import Scorer

__all__ = ["EVOKES", "RULED_OUT", "Opening", "Search", "SlotSearch"]

EVOKES = "evokes"  # the feature by which an earlier construction says that a word must have a frame
RULED_OUT = "ruled-out"  # and that by which it names rolesets that the word cannot have


class Search:
    """The search for one predicate. Ties go to the more frequent sense, then to the first found."""

    rivals: tuple[TransientStructure, ...] = ()  # goals that need no construction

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
        self._modifiers: dict[str, list[Step]] = {}
        self._lexicals = lexicals
        if EVOKES in predicate.features:
            self.rivals = ()
        self.scores: list[float] = []  # of the openings, once `prepare` has been called
        self.slots: dict[int, list[Step]] = {}  # by the place of the opening that they may follow
        self._sense_scores: list[float] = []
        self._made: dict[int, Opening] = {}
        barred = tuple(map(str, predicate.features.get(RULED_OUT, ())))
        key = (type(self), barred, *[match.construction.name for match in lexicals])
        if (menu := scorer.menus.get(key)) is None:
            found = [steps for match in lexicals for steps in self._openings(match)]
            found = [steps for steps in found if str(steps[-1].roleset).lower() not in barred]
            menu, self._made = Menu.of(found), dict(enumerate(found))
            if not scorer.terms and all(index.is_plain(m.construction) for m in lexicals):
                scorer.menus[key] = menu
        self.menu: Menu = menu

    @classmethod
    def prepare(cls, scorer: "Scorer", searches: Sequence[Self]) -> None:
        """Score the openings of many searches at once."""
        if not searches:
            return
        earlier, own = np.concatenate([search.menu.scores for search in searches]).T
        own = own + scorer.senses([search.sense_choice for search in searches])
        senses, scores, end = own.tolist(), (earlier + own).tolist(), 0
        for search in searches:
            start, end = end, end + len(search.menu.pairs)
            search._sense_scores, search.scores = senses[start:end], scores[start:end]
            for place, opening in search._made.items():
                opening[-1].score = senses[start + place]

    @property
    def sense_choice(self) -> SenseChoice:
        """What a heuristic needs to know of the openings."""
        return SenseChoice(self.structure, self.predicate, self.menu.pairs)

    @property
    def openings(self) -> list[Opening]:
        """All openings, in the order of the menu."""
        return [self.opening(place) for place in range(len(self.scores))]

    def opening(self, place: int) -> Opening:
        """The steps of the opening at this place of the menu."""
        if (made := self._made.get(place)) is None:
            lexical, sense, link, earlier, _ = self.menu.outlines[place]
            roles = next(match.roles for match in self._lexicals if match.construction is lexical)
            where, score = (self.structure, self.predicate), self._sense_scores[place]
            made = self._made[place] = (
                Step(lexical, *where, roles, (), None, earlier),
                Step(sense, *where, (), (link,), sense.roleset, score),
            )
        return made

    def best(self, count: int = 1) -> Iterator[TransientStructure]:
        """The best transient structures in order, with at most `count` for each opening."""
        bounds = [-bound for bound in self._bounds()]
        queue: list[tuple[float, int, int, int, TransientStructure | None]]
        queue = [*zip(bounds, self.menu.rarities, counting(), repeat(0), repeat(None))]
        queue += [(-goal.score, -(1 << 62), 0, 0, goal) for goal in self.rivals]
        heapify(queue)
        while queue:
            _, rarity, place, _, goal = heappop(queue)
            if goal:
                yield goal
            else:
                for rank, goal in enumerate(self._complete(place, count)):
                    heappush(queue, (-goal.score, rarity, place, rank, goal))

    @property
    def is_idle(self) -> bool:
        """Whether the best that the word can do is to evoke no frame."""
        return any(rival.score >= max(self._bounds()) for rival in self.rivals)

    @cached_property
    def reached(self) -> Reached:
        """Each unit that some construction's form could use."""
        return self.index.reach(self.predicate)

    def modifiers(self, lexical: Step) -> list[Step]:
        """The modifiers, and slots with conditions of their own, that this word may take."""
        if not self.index.optional:
            return []
        if (name := lexical.construction.name) not in self._modifiers:
            steps = self._modifiers[name] = []
            links = self.index.network.neighbours(lexical.construction.category or "")
            for match in self.index.optional.matches(self.predicate, self.reached):
                weight = links.get(match.construction.category or "")
                if match.roles and (weight is not None or not match.construction.linked):
                    steps.append(self._step(match, () if weight is None else (weight,)))
        return self._modifiers[name]

    def _step(self, match: Match, links: tuple[int, ...]) -> Step:
        step = Step(match.construction, self.structure, self.predicate, match.roles, links)
        step.score = self.scorer.score(step)
        return step

    def _stems(self, lexical: Step) -> list[Opening]:
        """The steps that a sense may follow."""
        category = lexical.construction.category
        if not (patterns := self.index.structures(category)):
            return []
        links = self.index.network.neighbours(category or "")
        return [
            (lexical, self._step(whole, (links.get(whole.construction.category or "", 0),)))
            for whole in patterns.matches(self.predicate, self.reached)
        ]

    def _openings(self, match: Match) -> Iterator[Opening]:
        lexical, neighbours = self._step(match, ()), self.index.network.neighbours
        senses = [
            (sense, roles, weight)
            for sense, weight in self.index.senses(match.construction.category)
            for roles in self.index.fillings(sense, self.predicate)
        ]
        for stem in self._stems(lexical):
            last = stem[-1].construction
            for sense, roles, weight in senses:
                used: tuple[int, ...] = (weight,)
                if sense.linked and last.kind is not Kind.LEXICAL and last.category:
                    if last.category not in (linked := neighbours(sense.category or "")):
                        continue
                    used = (weight, linked[last.category])
                step = Step(sense, self.structure, self.predicate, roles, used, sense.roleset)
                step.score = self.scorer.score(step)
                if not (lexical.roles or roles) or _fit_together((*stem, step)):
                    yield (*stem, step)

    def _bounds(self) -> list[float]:
        """The most that each opening could come to."""
        return [
            score + sum([max(step.score, 0.0) for step in self.modifiers(opening[0])])
            for opening, score in zip(self.openings, self.scores, strict=True)
        ]

    def _complete(self, place: int, count: int) -> Iterator[TransientStructure]:
        opening = self.opening(place)
        options = self.modifiers(opening[0])
        for score, steps in best_packings(options, footprint(opening), count):
            yield TransientStructure(opening + steps, self.scores[place] + score, 0.0, (*options,))


class SlotSearch(Search):
    """The search in a grammar with slots, where a sense needs no whole argument structure.

    A sense must not win merely by taking more roles. So its analyses are scored against par, the
    most that slots and a constellation can add to it, and they compete with having no frame, at 0.
    """

    rivals = (TransientStructure((), 0.0),)

    @classmethod
    def prepare(cls, scorer: "Scorer", searches: Sequence[Self]) -> None:
        """Score the openings, and the slots after each leading one, for many searches at once."""
        super().prepare(scorer, searches)
        leaders = [(s, s.scores.index(lead)) for s in searches if (lead := max(s.scores)) > 0]
        choices = [search.choice(search.opening(place)) for search, place in leaders]
        for (search, place), steps in zip(leaders, scorer.slots(choices), strict=True):
            search.slots[place] = steps

    def choice(self, opening: Opening) -> SlotChoice:
        """The units that slots could take after this opening."""
        reached = [pair for pair in self.reached if pair[0].slots]
        return SlotChoice(self.structure, self.predicate, opening[-1].construction, reached)

    def _stems(self, lexical: Step) -> list[Opening]:
        return [(lexical,), *super()._stems(lexical)]

    def _bounds(self) -> list[float]:
        return self.scores

    def _complete(self, place: int, count: int) -> Iterator[TransientStructure]:
        opening = self.opening(place)
        if place not in self.slots:
            (self.slots[place],) = self.scorer.slots([self.choice(opening)])
        options = (*self.modifiers(opening[0]), *self.slots[place])
        packings = best_packings(options, footprint(opening), count, self._completion(opening))
        par = packings[0][0]
        for score, steps in packings:
            total = self.scores[place] + (score - par)
            yield TransientStructure(opening + steps, total, par, options)

    def _completion(self, opening: Opening) -> Completion:
        if not self.index.constellations:
            return NO_COMPLETION
        bounds = self.scorer.constellations.bounds(opening[-1].construction.category or "")
        return Completion(partial(self._constellation, opening), *bounds)

    def _constellation(self, opening: Opening, steps: tuple[Step, ...]) -> Step | None:
        roles = [role for step in opening + steps for role in step.roles]
        if (found := self.index.constellations.get(shape(self.predicate, roles))) is None:
            return None
        sense = opening[-1].construction
        link = self.index.network.neighbours(sense.category or "").get(found.category or "", 0)
        score = self.scorer.constellations.score(found, link)
        return Step(found, self.structure, self.predicate, (), (link,), sense.roleset, score)


def _fit_together(steps: Opening) -> bool:
    return not any(
        clash(footprint([step]), footprint(steps[:place])) for place, step in enumerate(steps)
    )
