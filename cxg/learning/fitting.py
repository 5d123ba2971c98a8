"""Fitting the learned heuristic: every choice that the engine would face is an example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from cxg.fcg.constructions import GUESSED_ROLESET
from cxg.fcg.index import Index
from cxg.fcg.steps import SlotChoice
from cxg.fcg.units import InitialStructure
from cxg.grammar.grammar import Grammar
from cxg.heuristics.features import (
    SenseChoice,
    SenseFeatures,
    SlotFeatures,
    SlotGrid,
    eventive_nouns,
)
from cxg.heuristics.templates import (
    SENSE_ATTRIBUTES,
    SENSE_TEMPLATES,
    SLOT_ATTRIBUTES,
    SLOT_TEMPLATES,
)
from cxg.heuristics.weights import Blend, Table, Weights
from cxg.learning.examples import Examples
from cxg.learning.observations import Observation
from cxg.learning.regression import Indices, Regression, Settings, label_gradient, row_gradient

Observed = tuple[InitialStructure, list[Observation]]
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

    def add(self, sentences: Sequence[Observed], fold: int) -> None:
        self._add_senses(sentences, fold)
        self._add_slots(sentences, fold)

    def _add_senses(self, sentences: Sequence[Observed], fold: int) -> None:
        choices, gold, rolesets = [], [], []
        for structure, frames in sentences:
            by_word = {frame.word: frame for frame in frames}
            # A skeleton hides all words but its verbal predicates, so it never shows "no frame".
            for word in (w for w in structure.words if w.word or w.syn_class == "v"):
                frame = by_word.get(word)
                candidates = [
                    (lexical, sense, bool(particles))
                    for lexical, particles in self.index.lexical(word)
                    for sense, _ in self.index.senses(lexical.category)
                    if sense.roleset != GUESSED_ROLESET
                ]
                answer = frame and (frame.roleset, bool(frame.particle))
                right = [(sense.roleset, phrasal) == answer for _, sense, phrasal in candidates]
                if len(candidates) > (not word.word) and (any(right) if frame else word.word):
                    pairs = tuple([(lexical.name, sense.name) for lexical, sense, _ in candidates])
                    choices.append(SenseChoice(structure, word, pairs))
                    gold += right
                    rolesets += [self.senses.rolesets[s.roleset or ""] for _, s, _ in candidates]
        if choices:
            values, heuristics = self._sense_features[fold].rows(choices)
            self.senses.add(
                values=values,
                heuristics=heuristics,
                frames=rolesets,
                gold=gold,
                sizes=[len(choice.candidates) for choice in choices],
                worded=[bool(choice.word.word) for choice in choices],
            )

    def _add_slots(self, sentences: Sequence[Observed], fold: int) -> None:
        choices, gold, rolesets, worded = [], [], [], []
        for structure, frames in sentences:
            for frame in frames:
                if reached := self.index.reach(frame.word):
                    sense = self.grammar.inventory[frame.roleset]
                    choices.append(SlotChoice(structure, frame.word, sense, reached))
                    labels = {unit: self._columns.get(label, -1) for label, unit in frame.roles}
                    gold += [labels.get(unit, -1) for _, unit in reached]
                    rolesets += [self.slots.rolesets[frame.roleset]] * len(reached)
                    worded += [bool(frame.word.word)] * len(reached)
        if choices:
            rows = self._slot_features[fold].rows(choices)
            self.slots.add(**rows._asdict(), gold=gold, frames=rolesets, worded=worded)

    def fit(self, blend: Blend, track: Track) -> Weights:
        senses = self._fit_senses(track) if self.senses else Table.of([], ["frame"], {})
        slots = self._fit_slots(track) if self.slots else Table.of([], [*self.grid.labels], {})
        return Weights(senses, slots, blend, eventive_nouns(self.grammar, {}))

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
