"""The engine: a grammar and a heuristic, applied to parsed sentences.

de-render ──▶ earlier sets ──▶ a search for each word ──▶ later sets, on the winners ──▶ frames

A whole batch goes through each step before the next, so that the step's code stays in the cache.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from heapq import nsmallest
from itertools import chain, groupby, islice
from typing import NamedTuple

from cxg.comprehension.applications import lineage
from cxg.comprehension.extraction import extract, meaning
from cxg.comprehension.trace import ALTERNATIVES, trace
from cxg.comprehension.winners import Winners
from cxg.english.british import known_spelling
from cxg.english.derender import derender
from cxg.english.reclassing import WORD_CLASS, reclassed
from cxg.errors import UsageError
from cxg.fcg.index import Index
from cxg.fcg.plain import Application
from cxg.fcg.search import EVOKES, Search, SlotSearch
from cxg.fcg.stages import Stages
from cxg.fcg.steps import TransientStructure
from cxg.fcg.units import InitialStructure
from cxg.frames import Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.heuristics.readings import MAY_BE, Reading, readings
from cxg.heuristics.registry import Heuristic
from cxg.heuristics.scoring import Scorer
from cxg.memory import collection_paused
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence

MAX_N_BEST = 100

Parsed = tuple[Sentence, Sequence[Parse]]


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


class Window(NamedTuple):
    """One parse of a sentence, ready to be searched."""

    structure: InitialStructure
    applied: list[Application]  # by the sets before the search
    searches: list[Search]
    traced: bool  # or else no record is kept of the written constructions that apply


class Analysis(NamedTuple):
    """One way to understand one word."""

    search: Search
    goal: TransientStructure
    frame: Frame | None


class Engine:
    """A grammar, compiled for comprehension under a heuristic."""

    @collection_paused()
    def __init__(
        self, grammar: Grammar, heuristic: str | Heuristic | None = None, index: Index | None = None
    ) -> None:
        self.grammar = grammar
        self.index, self.stages = index or Index(grammar), Stages(grammar)
        self.scorer = Scorer(grammar, self.index, heuristic)
        slotted = self.index.constellations or any(c.slot for c in grammar.inventory.values())
        self._search = SlotSearch if slotted else Search

    def searches(self, sentence: Sentence, parses: Sequence[Parse]) -> list[Search]:
        """A search for each word that could evoke a frame. They never constrain each other."""
        return [s for window in self.windows([(sentence, parses)])[0] for s in window.searches]

    def comprehend(
        self, sentence: Sentence, parses: Sequence[Parse], details: Details = PLAIN
    ) -> FrameSet:
        """The frames of one parsed sentence."""
        return self.comprehend_all([(sentence, parses)], details)[0]

    @collection_paused()
    def comprehend_all(self, batch: Sequence[Parsed], details: Details = PLAIN) -> list[FrameSet]:
        """The same as `comprehend` for each, but quicker."""
        found, sentences = self.windows(batch, details.trace), [sentence for sentence, _ in batch]
        chosen = [*map(partial(self._chosen, details=details), sentences, found)]
        winners = [
            [self._merged(sentence, window, best) for window in windows]
            for sentence, windows, (best, _) in zip(sentences, found, chosen, strict=True)
        ]
        for name in self.stages.later:
            for each in chain.from_iterable(winners):
                each.apply(self.stages, name, details.trace)
        extras = [own for _, own in chosen]
        framesets = [*map(partial(_frameset, details=details), sentences, found, winners, extras)]
        if not self.scorer.terms:  # a user's heuristic may have kept units
            for window in chain.from_iterable(found):
                window.structure.dismantle()
        return framesets

    def windows(self, batch: Sequence[Parsed], traced: bool = True) -> list[list[Window]]:
        """For each sentence, its transient structures as the search finds them."""
        pairs = [(sentence, parse) for sentence, parses in batch for parse in parses]
        derendered = [self._derendered(*pair) for pair in pairs]
        watched = None if traced else _is_word_class
        applied = [self.stages.before(structure, watched) for structure, _ in derendered]
        made = (
            self._window(*pair, *units, own, traced)
            for pair, units, own in zip(pairs, derendered, applied, strict=True)
        )
        found = [[*islice(made, len(parses))] for _, parses in batch]
        searches = [search for windows in found for each in windows for search in each.searches]
        self._search.prepare(self.scorer, searches)
        return found

    def analyses(self, search: Search, sentence: Sentence, count: int, each: int) -> list[Analysis]:
        """A search's best `count` distinct analyses, from at most `each` goals for an opening."""
        if count == 1 and search.is_idle:
            return [Analysis(search, search.rivals[0], None)]
        found: dict[Frame | None, Analysis] = {}
        for goal in search.best(each):
            frame = extract(goal, search, sentence, self.grammar.rolesets) if goal.steps else None
            # Other constructions may give the very same frame.
            found.setdefault(frame if count > 1 else None, Analysis(search, goal, frame))
            if len(found) == count:
                break
        return list(found.values())

    def winners(self, sentence: Sentence, window: Window, chosen: Sequence[Analysis]) -> Winners:
        """The chosen frames merged into their structure, with the later sets applied to them."""
        winners = self._merged(sentence, window, chosen)
        winners.finish(self.stages, window.traced)
        return winners

    def _merged(self, sentence: Sentence, window: Window, chosen: Sequence[Analysis]) -> Winners:
        winners = Winners(sentence, window.structure, self.grammar.rolesets)
        for search, goal, frame in chosen:
            if frame and search.structure is window.structure:
                winners.add(frame, [unit for step in goal.steps for _, unit in step.roles])
        return winners

    def _derendered(
        self, sentence: Sentence, parse: Parse
    ) -> tuple[InitialStructure, list[Reading]]:
        learned = self.scorer.learned
        structure = derender(sentence.tokens, parse, learned is not None)
        others = readings(structure) if learned and learned.takes_readings else []
        for reading in others:
            reading.first.features[MAY_BE] = (reading.syn_class,)
        return structure, others

    def _window(
        self,
        sentence: Sentence,
        parse: Parse,
        structure: InitialStructure,
        others: list[Reading],
        applied: list[Application],
        traced: bool,
    ) -> Window:
        index, scorer = self.index, self.scorer
        if applied and any(WORD_CLASS in word.features for word in structure.words):
            structure, applied = self._reclassed(sentence, parse, structure, applied)
        else:
            structure.readings += [each for each in others if EVOKES not in each.first.features]
        words = structure.words
        if structure.readings:
            words = sorted(words + structure.readings, key=lambda word: word.start)
        for word in words:
            word.lemma = known_spelling(word.lemma, index.lemmas(word.syn_class))
        searches = [
            self._search(index, scorer, structure, word, lexicals)
            for word in words
            if (lexicals := index.lexical(word))
        ]
        return Window(structure, applied, [each for each in searches if each.menu.pairs], traced)

    def _reclassed(
        self, sentence: Sentence, parse: Parse, wrong: InitialStructure, applied: list[Application]
    ) -> tuple[InitialStructure, list[Application]]:
        """Start again from a tree in which words have the classes that constructions gave them."""
        classes = {w.start: name for w in wrong.words for name in w.features.get(WORD_CLASS, ())}
        parse = reclassed(parse, sentence.tokens, classes)
        structure = derender(sentence.tokens, parse, self.scorer.learned is not None)
        for token, name in classes.items():
            structure.words[token - parse.offset].features[WORD_CLASS] = (name,)
        causes = [
            each._replace(changes=[(structure.words[unit.start - parse.offset], name, old, new)])
            for each in applied
            for unit, name, old, new in each.changes
            if name == WORD_CLASS
        ]
        return structure, causes + self.stages.before(structure)

    def _chosen(
        self, sentence: Sentence, windows: list[Window], details: Details
    ) -> tuple[list[Analysis], Record]:
        """The best analysis of each word, and what the sentence's record says of the others."""
        extras: Record = {}
        if len(windows) > 1:
            extras["pieces"] = [[w.structure.root.start, w.structure.root.end] for w in windows]
        rankings = [
            ranking
            for window in windows
            for _, rivals in groupby(window.searches, lambda search: search.predicate.start)
            if (ranking := self._ranking(list(rivals), sentence, details))
        ]
        (score, best), *others = _best_combinations(rankings, details.n_best)
        if details.n_best > 1:
            extras["score"] = score
            extras["alternatives"] = [
                {"score": score, "frames": self._alternative(sentence, windows, chosen)}
                for score, chosen in others
            ]
        return best, extras

    def _ranking(
        self, searches: list[Search], sentence: Sentence, details: Details
    ) -> list[Analysis]:
        """The distinct analyses of a word, under any of its readings, best first."""
        wanted = max(details.n_best, 1 + ALTERNATIVES * details.trace)
        found = [each for s in searches for each in self.analyses(s, sentence, wanted, wanted)]
        if len(searches) > 1:
            distinct: dict[Frame | None, Analysis] = {}
            for each in sorted(found, key=lambda each: -each.goal.score):
                distinct.setdefault(each.frame, each)
            found = list(distinct.values())[:wanted]
        if details.trace and found and (best := found[0]).frame:
            record = trace(best.goal, [each.goal for each in found[1:]], best.search)
            found[0] = best._replace(frame=replace(best.frame, extras={"trace": record}))
        return found

    def _alternative(
        self, sentence: Sentence, windows: list[Window], chosen: list[Analysis]
    ) -> list[Record]:
        records = []
        for window in windows:
            units = window.structure.units
            saved = [(unit, unit.features.copy()) for unit in units]
            frames = self.winners(sentence, window, chosen).frames()
            records += [replace(frame, extras={}).to_record() for _, frame in frames]
            del units[len(saved) :]
            for unit, features in saved:
                unit.features = features
        return records


def _frameset(
    sentence: Sentence,
    windows: list[Window],
    finished: list[Winners],
    extras: Record,
    details: Details,
) -> FrameSet:
    frames, meanings = [], []
    for window, winners in zip(windows, finished, strict=True):
        for word, frame in winners.frames():
            if details.trace:
                searched = frame.extras.get("trace", {"score": 0.0, "par": 0.0, "steps": []})
                written = lineage(word, window.applied, winners.applied)
                frame = replace(frame, extras={"trace": {"alternatives": []} | searched | written})
            if details.meaning:
                meanings += meaning(frame, word, sentence)
            frames.append(frame)
    if details.meaning:
        extras["meaning"] = meanings
    return FrameSet(sentence, tuple(frames), extras=extras)


def _is_word_class(feature: str) -> bool:
    return feature == WORD_CLASS


def _best_combinations(
    rankings: list[list[Analysis]], count: int
) -> list[tuple[float, list[Analysis]]]:
    """The best ways to take one analysis of each word, by their total score."""
    if count == 1:
        firsts = [ranking[0] for ranking in rankings]
        return [(sum([first.goal.score for first in firsts]), firsts)]
    best: list[tuple[float, list[Analysis]]] = [(0.0, [])]
    for ranking in rankings:
        pairs = ((earlier, later) for earlier in best for later in ranking)
        kept = nsmallest(count, pairs, key=lambda pair: -pair[0][0] - pair[1].goal.score)
        best = [(total + later.goal.score, [*chosen, later]) for (total, chosen), later in kept]
    return best
