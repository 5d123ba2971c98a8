"""The learner: it reads parsed sentences into an inventory and, for slots, fits the heuristic."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby, islice
from random import Random
from typing import Any

from cxg.comprehension.derender import Derenderer, english
from cxg.constructions.construction import Construction
from cxg.corpus.coverage import Coverage
from cxg.corpus.selection import AUXILIARIES, Selection
from cxg.errors import CxgError
from cxg.fcg.network import CategorialNetwork
from cxg.files import StrPath
from cxg.frames import FrameSet, Roleset
from cxg.grammar.features import UNITS
from cxg.grammar.grammar import Grammar
from cxg.grammar.storage import with_units
from cxg.grammar.weights import Blend
from cxg.grammar.written import for_dependencies, with_written
from cxg.learning.fitting import Fitter, Track
from cxg.learning.instances import with_instances
from cxg.learning.inventory import Inventory
from cxg.learning.lessons import Lesson, Use
from cxg.learning.observations import MISTAGGED, NO_TREE, RARE_SLOT, Observation
from cxg.learning.prepositions import fit_prepositions
from cxg.learning.scheme import learn_scheme
from cxg.parser.parsing import Parse
from cxg.search.index import Index
from cxg.search.patterns import Route

log = logging.getLogger(__name__)

Corpus = Iterable[tuple[FrameSet, Sequence[Parse]]]

FOLDS = 5
FOLD_RUN = 200  # sentences in a row, so that a document mostly stays in one fold
SHORT_RUN = 25  # for dependency corpora, many of which are too small to fill the folds otherwise
MIN_YIELD = 0.01  # of roles, among the units that a slot's path reaches
ENOUGH_TREES = 1000  # annotated ones, to tell a path of English from a parser's mistake
SKELETON_FRAMES = 300  # of one lemma, to fit on: more of "be" and "say" only cost time


def learn_grammar(
    corpus: Corpus,
    slots: bool,
    selection: Selection,
    rolesets: Mapping[str, Roleset],
    blend: Blend,
    track: Track,
) -> Grammar:
    """The grammar of one fully annotated corpus."""
    learner = Learner(slots, selection, rolesets, track)
    learner.read(corpus, Use())
    return learner.grammar(blend)


class Learner:
    """Whole constructions are learned as the corpora stream by. Slots keep them in memory."""

    def __init__(
        self,
        slots: bool,
        selection: Selection,
        rolesets: Mapping[str, Roleset],
        track: Track,
        written: StrPath | None = None,
        language: str | None = None,
    ) -> None:
        self.written, self.language = written, language
        self.slots, self.selection, self.rolesets, self.track = slots, selection, rolesets, track
        self.inventory = Inventory(slots, rolesets)
        self._lessons: list[Lesson] = []
        self._instances: list[tuple[FrameSet, list[Parse]]] = []
        self._totals = Counter[str]()
        self._folds: list[Counter[Any]] = [Counter() for _ in range(FOLDS)]
        self._unmet = set(selection.excluded - AUXILIARIES)
        self._dependency_corpora: list[tuple[list[tuple[FrameSet, Sequence[Parse]]], Use]] = []
        self._scheme: dict[str, tuple[str, ...]] = {}

    @cached_property
    def derenderer(self) -> Derenderer:
        """By the scheme that was learned, or by the written constructions, or the bundled ones."""
        if self._scheme:
            return Derenderer(for_dependencies(self._scheme, self.written))
        nothing = Grammar({}, CategorialNetwork.of({}))
        own = with_written(nothing, self.written) if self.written else nothing
        return Derenderer(own) if UNITS in own.sets else english()

    def read(self, corpus: Corpus, use: Use) -> None:
        """Take in one corpus. Dependency trees wait for all, which show what their labels mean."""
        first = [*islice(corpus := iter(corpus), FOLD_RUN)]
        if any(parse.dependencies for _, parses in first for parse in parses):
            self._dependency_corpora.append(([*chain(first, self.track(corpus, "Reading"))], use))
        else:
            self._read(chain(first, corpus), use, FOLD_RUN)

    def _read_dependencies(self) -> None:
        if self._totals:
            raise CxgError("a grammar cannot learn from both constituency and dependency trees")
        corpora, self._dependency_corpora = self._dependency_corpora, []
        trees = [
            (g, p.dependencies) for c, _ in corpora for g, own in c for p in own if p.dependencies
        ]
        self._scheme = learn_scheme(trees, self.language)
        for corpus, use in corpora:
            self._read(corpus, use, SHORT_RUN)

    def _read(self, corpus: Corpus, use: Use, run: int) -> None:
        """A parser's trees wait until the annotated ones are known."""
        # Sentences chosen for one word are no documents, and may well be sorted by that word.
        run = 1 if use.coverage is Coverage.LISTED else run
        use = use if self.slots else use._replace(new_to_parser=False)
        for gold, parses in self.track(corpus, "Reading sentences"):
            frames, fold = self.selection.frames(gold), self._totals["sentences"] // run % FOLDS
            self._totals.update(sentences=1, frames=len(frames))
            self._unmet.difference_update([frame.roleset for frame in gold])
            self.inventory.skipped[NO_TREE] += not parses
            for parse in parses:
                lesson = Lesson.of(self.derenderer, gold, parse, frames, fold, use)
                self.inventory.skipped[MISTAGGED] += len(frames) - len(lesson.frames)
                if not lesson.doubts:
                    self._count(lesson)
                if self.slots and (frames or parse.lemmas is None):
                    self._lessons.append(lesson)
            if self.slots and frames and not (gold.sentence.is_skeleton or use.model_labelled):
                own = gold.sentence.tree  # as `cxg search` would take it, so that counts agree
                trees = [Parse(own)] if own and not self._scheme else [*map(Parse.bare, parses)]
                self._instances.append((replace(gold, frames=tuple(frames)), trees))

    def grammar(self, blend: Blend, further: Corpus = ()) -> Grammar:
        """The grammar of all that was read. The `further` sentences only show prepositions."""
        if self._dependency_corpora:
            self._read_dependencies()
        fitted = _thinned(self._lessons)
        if self.slots:
            self._settle_slots(fitted)
        inventory, excluded = self.inventory, self.selection.excluded
        if not inventory.constructions:
            raise CxgError("nothing to learn from: no sentence has both a tree and a frame")
        if self._unmet:
            log.warning("the corpus has no %s to exclude", ", ".join(sorted(self._unmet)))
        inventory.add_aliases(excluded)
        inventory.free_repeats()
        if self.slots and not excluded:
            inventory.add_guess(is_english=not self._scheme)
        report = {**self._totals, "skipped": dict(sorted((+inventory.skipped).items()))}
        grammar = replace(inventory.grammar(), report=report, tree=self._scheme)
        if not self.slots:
            return with_units(grammar)
        grammar = with_written(grammar, self.written)
        weights = self._examples(grammar, fitted).fit(blend, self.track)
        if not self._scheme:  # only English phrases are formulated
            worded = self.track(chain(self._instances, further), "Weighing prepositions")
            weights.prepositions = fit_prepositions(grammar, worded)
        grammar = replace(grammar, weights=weights)
        return with_instances(grammar, self.track(self._instances, "Counting constructions"))

    def _examples(self, grammar: Grammar, lessons: list[Lesson]) -> Fitter:
        """The choices in the lessons, which are let go to make room for the fitting."""
        fitter = Fitter(grammar, self._folds if all(self._folds) else [{}] * FOLDS)
        lessons.sort(key=lambda lesson: lesson.fold)
        for fold, run in groupby(self.track(lessons, "Finding features"), lambda s: s.fold):
            fitter.add(run, fold)
        self._lessons.clear()
        lessons.clear()
        return fitter

    def _count(self, lesson: Lesson, paths: Index | None = None) -> None:
        """With `paths`, a role that none of them reaches is counted as a proposed one."""
        if lesson.frames and not lesson.use.model_labelled:
            for frame in lesson.observed(self.derenderer, self.rolesets, self.inventory.skipped)[1]:
                reached = {unit for _, unit in paths.reach(frame.word)} if paths else None
                constructions, links = self.inventory.learn(frame, lesson.id, reached)
                if self.slots:
                    self._folds[lesson.fold].update([*[c.name for c in constructions], *links])

    def _settle_slots(self, sample: list[Lesson]) -> None:
        """Drop stray paths, and count the parser's trees, whose mistakes should make no paths."""
        waiting = [lesson for lesson in self._lessons if lesson.doubts]
        if len(self._lessons) - len(waiting) >= ENOUGH_TREES:
            sample = [lesson for lesson in sample if not lesson.doubts]
        else:
            for lesson in waiting:
                self._count(lesson)
            waiting = []
        frames = (
            frame
            for lesson in self.track(sample, "Weighing slots")
            for frame in lesson.observed(self.derenderer, self.rolesets, Counter())[1]
        )
        rare = list(rare_slots(Index(self.inventory.grammar()), frames))
        self.inventory.skipped[RARE_SLOT] = sum(slot.frequency for slot in rare)
        self.inventory.remove(rare)
        if waiting:
            paths = Index(self.inventory.grammar())
            for lesson in self.track(waiting, "Reading the parser's trees"):
                self._count(lesson, paths)


def _thinned(lessons: list[Lesson]) -> list[Lesson]:
    """The lessons, with a random `SKELETON_FRAMES` or so of each lemma's frames in skeletons."""
    chance = Random(0).random
    counts = Counter([f.lemma for each in lessons if each.parse.lemmas for f in each.frames])
    kept = []
    for lesson in lessons:
        if not lesson.parse.lemmas:
            kept.append(lesson)
        elif frames := [f for f in lesson.frames if chance() * counts[f.lemma] < SKELETON_FRAMES]:
            kept.append(lesson._replace(frames=frames))
    return kept


def rare_slots(index: Index, frames: Iterable[Observation]) -> Iterator[Construction]:
    """Slots on paths that come from stray annotations. They would only slow the search."""
    reached, filled = Counter[Route](), Counter[Route]()
    for frame in frames:
        found, roles = index.reach(frame.word), {unit for _, unit in frame.roles}
        reached.update([route for route, _ in found])
        filled.update([route for route, unit in found if unit in roles])
    for route in index.slot_routes:
        if max(filled[route], 1) < MIN_YIELD * reached[route]:
            yield from route.slots
