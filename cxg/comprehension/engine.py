"""The engine: a grammar and a heuristic, applied to parsed sentences.

tree ──▶ units ──earlier sets──▶ candidates ──scores──▶ winners, merged ──later sets──▶ frames

Candidates are found and scored for a whole batch at once. The steps on either side take a part of
it at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from cxg.comprehension.applications import lineage, meaning
from cxg.comprehension.derender import Derenderer, SecondTags
from cxg.comprehension.framing import Framing, finish_all
from cxg.comprehension.reclassing import reclassed
from cxg.comprehension.search import Analysis, Search
from cxg.comprehension.trace import ALTERNATIVES, trace
from cxg.errors import UsageError
from cxg.fcg.plain import Application
from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import FrameSet, Record
from cxg.grammar.features import WORD_CLASS
from cxg.grammar.grammar import Grammar
from cxg.heuristics.registry import Heuristic
from cxg.heuristics.scoring import Scorer
from cxg.memory import collection_paused
from cxg.parser.heads import second_tags
from cxg.parser.parsers import batches
from cxg.parser.parsing import Parse
from cxg.search.index import Index
from cxg.sentence import Sentence

MAX_N_BEST = 100
PART = 250  # tokens, whose units stay in the processor's cache from one step to the next

Parsed = tuple[Sentence, Sequence[Parse]]


@dataclass(frozen=True, slots=True)
class Details:
    """What to add to the records."""

    trace: bool = False
    meaning: bool = False
    n_best: int = 1
    # Reads more off each sentence's structures, while they last.
    noting: Callable[[list[FrameSet], list[list[InitialStructure]]], list[FrameSet]] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.n_best <= MAX_N_BEST:
            raise UsageError(f"n-best must be from 1 to {MAX_N_BEST}, not {self.n_best}")


PLAIN = Details()


class Window(NamedTuple):
    """One parse of a sentence, as the search finds it."""

    sentence: Sentence
    structure: InitialStructure
    applied: list[Application]  # by the sets before the search
    search: Search  # which the windows of a batch share


class Engine:
    """A grammar, compiled for comprehension under a heuristic."""

    @collection_paused()
    def __init__(
        self, grammar: Grammar, heuristic: str | Heuristic | None = None, index: Index | None = None
    ) -> None:
        self.grammar, self.index = grammar, index or Index(grammar)
        self.derenderer, self.scorer = Derenderer(grammar), Scorer(grammar, self.index, heuristic)

    @property
    def stages(self) -> Stages:
        """The written constructions, compiled."""
        return self.derenderer.stages

    def comprehend(
        self, sentence: Sentence, parses: Sequence[Parse], details: Details = PLAIN
    ) -> FrameSet:
        """The frames of one parsed sentence."""
        return self.comprehend_all([(sentence, parses)], details)[0]

    @collection_paused()
    def comprehend_all(self, batch: Sequence[Parsed], details: Details = PLAIN) -> list[FrameSet]:
        """The same as `comprehend` for each, but quicker."""
        wanted = max(details.n_best, 1 + ALTERNATIVES * details.trace)
        found = zip(batch, self.windows(batch, details.trace, wanted), strict=True)
        parts = batches(found, lambda each: len(each[0][0].tokens), PART)
        return [frameset for part in parts for frameset in self._framesets(part, details)]

    def windows(
        self, batch: Sequence[Parsed], traced: bool = True, count: int = 1
    ) -> list[list[Window]]:
        """Each sentence's structures, and the search for each word's `count` best analyses.

        Unless `traced`, no record is kept of the written constructions that apply.
        """
        learned = self.scorer.learned
        # Any other heuristic would take near misses and second tags for free.
        pairs = [
            (sentence, parse if learned else parse._replace(near_misses=()))
            for sentence, parses in batch
            for parse in parses
        ]
        scorers = [p.vectors if learned and learned.takes_readings else None for _, p in pairs]
        offers = [(*pair, tags) for pair, tags in zip(pairs, second_tags(scorers), strict=True)]
        parts = batches(offers, lambda each: len(each[1].tree.tags), PART)
        prepared = [each for part in parts for each in self._prepared(part, traced)]
        search, made = Search(self.scorer, [each for each, _ in prepared], count), iter(prepared)
        return [
            [Window(sentence, *next(made), search) for _ in parses] for sentence, parses in batch
        ]

    def framed(self, window: Window, chosen: Sequence[Analysis], traced: bool = True) -> Framing:
        """These analyses merged into their structure, with the later sets applied to them."""
        framing = Framing(window.sentence, window.structure, self.grammar)
        for analysis in chosen:
            if (
                analysis.opening
                and window.search.units.structure_of(analysis.word) is window.structure
            ):
                framing.merge(window.search, analysis)
        framing.finish(self.stages, traced)
        return framing

    def _prepared(
        self, offers: Sequence[tuple[Sentence, Parse, SecondTags]], traced: bool
    ) -> Iterator[tuple[InitialStructure, list[Application]]]:
        """The units of each parse, once the sets before the search have applied."""
        derenderer, watched = self.derenderer, None if traced else _is_word_class
        structures = [derenderer.units(s.tokens, parse, tags) for s, parse, tags in offers]
        firsts = [derenderer.finish(structure, watched) for structure in structures]
        for (sentence, parse, _), structure, first in zip(offers, structures, firsts, strict=True):
            applied = derenderer.prepare(structure, watched)
            if applied and any(WORD_CLASS in word.features for word in structure.words):
                first, (structure, applied) = (
                    [],
                    self._reclassed(sentence, parse, structure, applied),
                )
            if derenderer.rules.language == "en":
                self.index.respell([*structure.words, *structure.readings])
            yield structure, first + applied

    def _framesets(
        self, found: list[tuple[Parsed, list[Window]]], details: Details
    ) -> list[FrameSet]:
        extras = [self._extras(windows, details.n_best) for _, windows in found]
        windows = [window for _, own in found for window in own]
        traces: dict[Unit, Record] = {}
        framings = [self._merged(window, traces if details.trace else None) for window in windows]
        finish_all(framings, self.stages, details.trace)
        finished = zip(windows, framings, strict=True)
        framesets = [
            _frameset(
                _with_tree(sentence, parses), islice(finished, len(parses)), own, traces, details
            )
            for ((sentence, parses), _), own in zip(found, extras, strict=True)
        ]
        if details.noting:
            framesets = details.noting(framesets, [[w.structure for w in own] for _, own in found])
        if not self.scorer.terms:  # a user's heuristic may have kept units
            for window in windows:
                window.structure.dismantle()
        return framesets

    def _merged(self, window: Window, traces: dict[Unit, Record] | None) -> Framing:
        sentence, structure, _, search = window
        framing = Framing(sentence, structure, self.grammar)
        for best in search.best(structure):
            applied = framing.merge(search, best, traces is not None)
            if traces is not None:
                word = best.word.first or best.word
                losers = search.ranked(word, 1 + ALTERNATIVES, 1 + ALTERNATIVES)[1:]
                traces[word] = trace(search, best, applied, losers)
        return framing

    def _reclassed(
        self, sentence: Sentence, parse: Parse, wrong: InitialStructure, applied: list[Application]
    ) -> tuple[InitialStructure, list[Application]]:
        """Start again from a tree in which words have the classes that constructions gave them."""
        classes = {w.start: name for w in wrong.words for name in w.features.get(WORD_CLASS, ())}
        structure = self.derenderer.units(
            sentence.tokens, reclassed(parse, sentence.tokens, classes)
        )
        for token, name in classes.items():
            structure.words[token - parse.offset].features[WORD_CLASS] = (name,)
        causes = [
            each._replace(changes=[(structure.words[unit.start - parse.offset], name, old, new)])
            for each in applied
            for unit, name, old, new in each.changes
            if name == WORD_CLASS
        ]
        causes += self.derenderer.finish(structure)
        return structure, causes + self.derenderer.prepare(structure)

    def _extras(self, windows: list[Window], n_best: int) -> Record:
        """What a sentence's record says of its pieces, and of other ways to understand it."""
        extras: Record = {}
        if len(windows) > 1:
            extras["pieces"] = [[w.structure.root.start, w.structure.root.end] for w in windows]
        if n_best > 1:
            best: list[tuple[float, list[Analysis]]] = [(0.0, [])]
            for _, structure, _, search in windows:
                for word in filter(search.rows, structure.words):
                    ranked = search.ranked(word, n_best, n_best)
                    pairs = [
                        (total + a.score, [*chosen, a]) for total, chosen in best for a in ranked
                    ]
                    best = nsmallest(n_best, pairs, key=lambda pair: -pair[0])
            extras["score"] = best[0][0]
            extras["alternatives"] = [
                {"score": score, "frames": [*self._alternative(windows, chosen)]}
                for score, chosen in best[1:]
            ]
        return extras

    def _alternative(self, windows: list[Window], chosen: list[Analysis]) -> Iterator[Record]:
        for window in windows:
            with window.structure.trial():
                frames = self.framed(window, chosen, traced=False).frames()
            yield from (frame.to_record() for _, frame in frames)


def _with_tree(sentence: Sentence, parses: Sequence[Parse]) -> Sentence:
    """A dependency tree stays with its frames, so that nothing takes them for English phrases."""
    if parses and (tree := parses[0].dependencies) and tree is not sentence.dependencies:
        return replace(sentence, dependencies=tree)
    return sentence


def _frameset(
    sentence: Sentence,
    finished: Iterator[tuple[Window, Framing]],
    extras: Record,
    traces: dict[Unit, Record],
    details: Details,
) -> FrameSet:
    frames, meanings = [], []
    for window, framing in finished:
        for word, frame in framing.frames():
            if details.trace:
                searched = traces.get(
                    word, {"alternatives": [], "score": 0.0, "par": 0.0, "steps": []}
                )
                written = lineage(word, window.applied, framing.applied)
                frame = replace(frame, extras={"trace": searched | written})
            if details.meaning:
                meanings += meaning(frame, word, sentence)
            frames.append(frame)
    if details.meaning:
        extras["meaning"] = meanings
    return FrameSet(sentence, tuple(frames), extras=extras)


def _is_word_class(feature: str) -> bool:
    return feature == WORD_CLASS
