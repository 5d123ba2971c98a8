"""The engine: a grammar and a heuristic, applied to parsed sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest

from cxg.comprehension.extraction import extract, meaning
from cxg.comprehension.trace import ALTERNATIVES, trace
from cxg.english.derender import derender
from cxg.errors import UsageError
from cxg.fcg.index import Index
from cxg.fcg.search import Search, prepare
from cxg.fcg.steps import TransientStructure
from cxg.frames import Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.heuristics.registry import Heuristic
from cxg.heuristics.scoring import Scorer
from cxg.memory import collection_paused
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence

MAX_N_BEST = 100

Parsed = tuple[Sentence, Sequence[Parse]]
Ranking = list[tuple[float, Frame | None]]  # a predicate's distinct analyses, best first


@dataclass(frozen=True, slots=True)
class Details:
    """What to add to the records."""

    trace: bool = False
    meaning: bool = False
    n_best: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.n_best <= MAX_N_BEST:
            raise UsageError(f"n-best must be from 1 to {MAX_N_BEST}, not {self.n_best}")


PLAIN = Details()


class Engine:
    @collection_paused()
    def __init__(self, grammar: Grammar, heuristic: str | Heuristic | None = None) -> None:
        self.grammar = grammar
        self.index = Index(grammar)
        self.scorer = Scorer(grammar, self.index, heuristic)

    def searches(self, sentence: Sentence, parses: Sequence[Parse]) -> list[Search]:
        """A search for each word that could evoke a frame. They never constrain each other."""
        return self._searches([(sentence, parses)])[0]

    def comprehend(
        self, sentence: Sentence, parses: Sequence[Parse], details: Details = PLAIN
    ) -> FrameSet:
        return self.comprehend_all([(sentence, parses)], details)[0]

    @collection_paused()
    def comprehend_all(self, batch: Sequence[Parsed], details: Details = PLAIN) -> list[FrameSet]:
        """The same as `comprehend` for each, but quicker."""
        pairs = zip(batch, self._searches(batch), strict=True)
        return [self._frameset(*parsed, searches, details) for parsed, searches in pairs]

    def _searches(self, batch: Sequence[Parsed]) -> list[list[Search]]:
        index, scorer = self.index, self.scorer
        found: list[list[Search]] = [[] for _ in batch]
        for searches, (sentence, parses) in zip(found, batch, strict=True):
            for parse in parses:
                structure = derender(sentence.tokens, parse, scorer.learned is not None)
                for word in structure.words:
                    if lexicals := index.lexical(word):
                        search = Search(index, scorer, structure, word, lexicals)
                        if search.openings:
                            searches.append(search)
        prepare(scorer, [search for searches in found for search in searches], index.has_slots)
        return found

    def _frameset(
        self, sentence: Sentence, parses: Sequence[Parse], searches: list[Search], details: Details
    ) -> FrameSet:
        extras: Record = {}
        if len(parses) > 1:
            extras["pieces"] = [[p.offset, p.offset + len(p.tree.tags)] for p in parses]
        if details == PLAIN:
            goals = [(next(search.best(), None), search) for search in searches]
            frames = [
                extract(g, s, sentence, self.grammar.rolesets) for g, s in goals if g and g.steps
            ]
            return FrameSet(sentence, tuple(frames), extras=extras)

        rankings = [
            found for search in searches if (found := self._ranking(search, sentence, details))
        ]
        (score, frames), *others = _best_combinations(rankings, details.n_best)
        if details.n_best > 1:
            extras["score"] = score
            extras["alternatives"] = [
                {"score": score, "frames": [replace(f, extras={}).to_record() for f in frames]}
                for score, frames in others
            ]
        if details.meaning:
            extras["meaning"] = [predicate for frame in frames for predicate in meaning(frame)]
        return FrameSet(sentence, tuple(frames), extras=extras)

    def _ranking(self, search: Search, sentence: Sentence, details: Details) -> Ranking:
        wanted = max(details.n_best, 1 + ALTERNATIVES * details.trace)
        goals: dict[Frame | None, TransientStructure] = {}
        for goal in search.best(wanted):
            frame = extract(goal, search, sentence, self.grammar.rolesets) if goal.steps else None
            goals.setdefault(frame, goal)  # other constructions may give the very same frame
            if len(goals) == wanted:
                break
        ranking = [(goal.score, frame) for frame, goal in goals.items()]
        if details.trace and ranking and (best := ranking[0][1]):
            winner, *losers = goals.values()
            ranking[0] = (
                winner.score,
                replace(best, extras={"trace": trace(winner, losers, search)}),
            )
        return ranking


def _best_combinations(rankings: list[Ranking], count: int) -> list[tuple[float, list[Frame]]]:
    """The best ways to take one analysis of each predicate, by their total score."""
    best: list[tuple[float, list[Frame]]] = [(0.0, [])]
    for ranking in rankings:
        pairs = ((earlier, later) for earlier in best for later in ranking)
        kept = nsmallest(count, pairs, key=lambda pair: -pair[0][0] - pair[1][0])
        best = [
            (total + score, [*frames, frame] if frame else frames)
            for (total, frames), (score, frame) in kept
        ]
    return best
