"""Fitting the learned heuristic: every choice that the engine would face is an example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from cxg.engine.attributes import predicate_values
from cxg.engine.features import (
    SENSE_ATTRIBUTES,
    SENSE_TEMPLATES,
    SLOT_ATTRIBUTES,
    SLOT_TEMPLATES,
    SenseFeatures,
    SlotFeatures,
    SlotGrid,
)
from cxg.engine.index import Index
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import Blend, Table, Weights
from cxg.learning.examples import Examples
from cxg.learning.observations import Observation
from cxg.learning.regression import Indices, Regression, Settings, label_gradient, row_gradient
from cxg.syntax.units import InitialStructure, Unit

Track = Callable[[Iterable[Any], str], Iterable[Any]]

SENSES = Settings(epochs=6, rate=0.1, caution=0.1, dropout=0.1, batch=256)
SLOTS = Settings(epochs=5, rate=0.1, caution=0.1, dropout=0.1, batch=2048)
SMALLEST_WEIGHT = 0.03
SKELETON_WEIGHT = 0.3  # a skeleton lacks most features, so it says less about the rest


class Fitter:
    """Collects examples from sentences in folds, and then fits weights to them."""

    def __init__(self, grammar: Grammar, folds: Sequence[Mapping[Any, int]]) -> None:
        self.grammar, self.index = grammar, Index(grammar)
        labels = {slot.roles[0][1] for route in self.index.slot_routes for slot in route.slots}
        self.grid = SlotGrid(self.index, sorted(labels))
        self.senses = Examples(SENSE_TEMPLATES, SENSE_ATTRIBUTES)
        self.slots = Examples(SLOT_TEMPLATES, SLOT_ATTRIBUTES)
        self._sense_features = [SenseFeatures(grammar, self.senses.encode, f) for f in folds]
        self._slot_features = [
            SlotFeatures(grammar, self.slots.encode, f, self.grid) for f in folds
        ]
        self._columns = {label: column for column, label in enumerate(self.grid.labels)}

    def add(self, structure: InitialStructure, frames: Sequence[Observation], fold: int) -> None:
        by_word = {frame.word: frame for frame in frames}
        for word in structure.words:
            frame, lexicals = by_word.get(word), self.index.lexical(word)
            if not (frame or lexicals):
                continue
            context = predicate_values(structure, word)
            if frame:
                self._add_slots(structure, frame, context, fold)
            if word.word or (frame and word.syn_class == "v"):
                self._add_senses(word, frame, context, fold)

    def _add_senses(
        self, word: Unit, frame: Observation | None, context: list[str], fold: int
    ) -> None:
        candidates = [
            (lexical, bool(particles), sense)
            for lexical, particles in self.index.lexical(word)
            for sense, _ in self.index.senses(lexical.category)
        ]
        gold = [
            frame is not None and sense.roleset == frame.roleset and phrasal == bool(frame.particle)
            for _, phrasal, sense in candidates
        ]
        # A skeleton's only known words are its predicates, so it can't show when there is no frame.
        if len(candidates) > (not word.word) and (any(gold) or not frame):
            pairs = tuple([(lexical.name, sense.name) for lexical, _, sense in candidates])
            values, heuristics = self._sense_features[fold].rows(word, context, pairs)
            frames = [self.senses.rolesets[sense.roleset or ""] for _, _, sense in candidates]
            self.senses.add(
                values=values,
                heuristics=heuristics,
                frames=frames,
                gold=gold,
                sizes=[len(candidates)],
                worded=[bool(word.word)],
            )

    def _add_slots(
        self, structure: InitialStructure, frame: Observation, context: list[str], fold: int
    ) -> None:
        if reached := self.index.reach(frame.word):
            sense = self.grammar.inventory[frame.roleset]
            rows = self._slot_features[fold].rows(structure, frame.word, context, sense, reached)
            labels = {unit: self._columns.get(label, -1) for label, unit in frame.roles}
            self.slots.add(
                **rows._asdict(),
                gold=[labels.get(unit, -1) for _, unit in reached],
                frames=[self.slots.rolesets[frame.roleset]] * len(reached),
                worded=[bool(frame.word.word)] * len(reached),
            )

    def fit(self, blend: Blend, track: Track) -> Weights:
        senses = self._fit_senses(track) if self.senses else Table.of([], ["frame"], {})
        slots = self._fit_slots(track) if self.slots else Table.of([], [*self.grid.labels], {})
        return Weights(senses, slots, blend)

    def _fit_senses(self, track: Track) -> Table:
        names = ("heuristics", "frames", "gold", "sizes", "worded")
        heuristics, frames, gold, sizes, worded = map(self.senses.take, names)
        features, total = self.senses.features(np.where(gold, 1, 0.5))
        model = Regression(total, 1, len(self.senses.rolesets), SENSES)
        starts, weight = sizes.cumsum() - sizes, _weight(worded)

        def gradient(groups: Indices, rows: Indices, scores: Any) -> Any:
            unweighted = row_gradient(scores, sizes[groups], worded[groups], gold[rows])
            return unweighted * weight[groups].repeat(sizes[groups])[:, None]

        for groups in track(model.batches(np.arange(len(sizes))), "Fitting senses"):
            size = sizes[groups]
            rows = (starts[groups] - (size.cumsum() - size)).repeat(size) + np.arange(size.sum())
            values = heuristics[rows, :, None].astype(np.float32)
            model.step(features[rows], values, frames[rows], partial(gradient, groups, rows))
        return self.senses.table(model, ["frame"], SMALLEST_WEIGHT)

    def _fit_slots(self, track: Track) -> Table:
        names = ("routes", "locality", "network", "gold", "frames", "worded")
        routes, locality, network, gold, frames, worded = map(self.slots.take, names)
        allowed, weight = np.isfinite(self.grid.weight), _weight(worded)
        features, total = self.slots.features(np.where(gold >= 0, 1, 0.25) * weight)
        model = Regression(total, len(self.grid.labels), len(self.slots.rolesets), SLOTS)

        def gradient(rows: Indices, scores: Any) -> Any:
            return label_gradient(scores, allowed[routes[rows]], gold[rows]) * weight[rows, None]

        learnable = np.flatnonzero((gold < 0) | allowed[routes, gold])
        for rows in track(model.batches(learnable), "Fitting slots"):
            values = np.empty((len(rows), 3, len(self.grid.labels)), np.float32)
            values[:, 0] = self.grid.frequency[routes[rows]]
            values[:, 1] = locality[rows, None]
            values[:, 2] = network[rows]
            model.step(features[rows], values, frames[rows], partial(gradient, rows))
        return self.slots.table(model, [*self.grid.labels], SMALLEST_WEIGHT)


def _weight(worded: Any) -> Any:
    return np.where(worded, 1, SKELETON_WEIGHT if worded.any() else 1).astype(np.float32)
