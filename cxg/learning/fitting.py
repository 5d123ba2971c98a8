"""Fitting the learned heuristic: every choice that the engine would face is an example."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cxg.comprehension.derender import Derenderer
from cxg.fcg.units import InitialStructure
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import ANY_ROLE, Blend, Table, Template, Weights
from cxg.heuristics import templates
from cxg.heuristics.features import eventive_nouns
from cxg.heuristics.hints import ProposalRoutes
from cxg.heuristics.sense_features import SenseFeatures
from cxg.heuristics.slot_features import SlotFeatures, SlotGrid
from cxg.learning.choices import Rivals, as_new, guess_rivals, sense_rivals, with_proposals
from cxg.learning.examples import Examples
from cxg.learning.lessons import Lesson
from cxg.learning.observations import Observation
from cxg.learning.regression import Indices, Regression, Settings, label_gradient, row_gradient
from cxg.search.candidates import Openings, Slots
from cxg.search.index import Index
from cxg.search.units import Units

Observed = tuple[Lesson, InitialStructure, list[Observation]]
Track = Callable[[Iterable[Any], str], Iterable[Any]]


class _Plan(NamedTuple):
    """What one table looks at, and how it is fitted."""

    templates: list[Template]
    settings: Settings
    wrong: float  # how much a row that is not the answer counts towards keeping its features


# For senses and for slots. Each is Settings(epochs, rate, caution, dropout, batch).
PHRASES = (
    _Plan(templates.SENSE_TEMPLATES, Settings(6, 0.1, 0.1, 0.1, 256), 0.5),
    _Plan(templates.SLOT_TEMPLATES, Settings(5, 0.1, 0.1, 0.1, 2048), 0.25),
)
DEPENDENCIES = (
    _Plan(templates.DEPENDENCY_SENSE_TEMPLATES, Settings(8, 0.1, 0.1, 0.4, 256), 1),
    _Plan(templates.DEPENDENCY_SLOT_TEMPLATES, Settings(6, 0.1, 0.01, 0.4, 1024), 1),
)
MOST_WEIGHTS = (
    60_000_000  # while slots are fitted: FrameNet's hundreds of labels get fewer features
)
BATCH = 200  # sentences whose features are made together
SMALLEST_WEIGHT = 0.03
SKELETON_WEIGHT = 0.3  # a skeleton lacks most features, so it says less about the rest


class Fitter:
    """Collects examples from sentences in folds, and then fits weights to them."""

    def __init__(self, grammar: Grammar, folds: Sequence[Mapping[Any, int]]) -> None:
        self.grammar, self.index, self.derenderer = grammar, Index(grammar), Derenderer(grammar)
        self.grid = SlotGrid(self.index, [ANY_ROLE] * grammar.trees.are_dependencies)
        self._guesses, self._folds = grammar.trees.are_dependencies, folds
        self._plans = DEPENDENCIES if self._guesses else PHRASES
        self.senses, self.slots = (Examples(plan.templates) for plan in self._plans)
        senses, slots = (
            (grammar, e.packer.attributes, e.encode) for e in (self.senses, self.slots)
        )
        self._sense_features = [SenseFeatures(*senses, fold) for fold in folds]
        self._slot_features = [SlotFeatures(self.grid, *slots, fold) for fold in folds]
        self._columns = {label: column for column, label in enumerate(self.grid.labels)}
        self._proposals = ProposalRoutes(self.index)

    def add(self, lessons: Iterable[Lesson], fold: int) -> None:
        """Collect the examples in lessons of one fold."""
        lessons, known = iter(lessons), (self.derenderer, self.grammar.rolesets, Counter[str]())
        while batch := [(lesson, *lesson.observed(*known)) for lesson in islice(lessons, BATCH)]:
            for _, structure, _ in batch:
                self.derenderer.prepare(structure, watched=_nothing)
            rivals = [(each[0], r) for each in batch for r in sense_rivals(self.index, *each)]
            for lesson, structure, _ in batch if self._guesses else ():
                guesses = guess_rivals(self.index, lesson, structure, self._folds[fold])
                rivals += [(lesson, each) for each in guesses]
            words = [word for _, each in rivals for word, _, _ in each.entries]
            words += [frame.word for _, _, frames in batch for frame in frames]
            units = Units([structure for _, structure, _ in batch], [*dict.fromkeys(words)])
            if rivals:
                self._add_senses(units, rivals, fold)
            self._add_slots(units, batch, fold)

    def _add_senses(self, units: Units, found: list[tuple[Lesson, Rivals]], fold: int) -> None:
        openings = Openings(units, [entry for _, rivals in found for entry in rivals.entries])
        values, heuristics = self._sense_features[fold](openings)
        self.senses.add(
            values=values.T,
            heuristics=heuristics,
            frames=[self.senses.rolesets[name or ""] for name in openings.rolesets],
            gold=[right for _, rivals in found for right in rivals.right],
            sizes=[len(rivals.right) for _, rivals in found],
            may_decline=[rivals.may_decline for _, rivals in found],
            worded=[lesson.parse.lemmas is None for lesson, _ in found],
            trust=[lesson.use.weight for lesson, _ in found],
        )

    def _add_slots(self, units: Units, sentences: Sequence[Observed], fold: int) -> None:
        choices, opinions, gold, rolesets, worded, trust = [], [], [], [], [], []
        for lesson, structure, frames in sentences:
            for word, roleset, roles in [(f.word, f.roleset, f.roles) for f in frames]:
                if (sense := self.grammar.inventory.get(roleset)) is None:
                    continue  # only model-labelled frames have it
                new = as_new(self.index, word, self._folds[fold]) if self._guesses else []
                senses = [sense, *[way[-1].construction for *_, each in new for way in each.ways]]
                reached = self.index.reach(word)
                reached, said = with_proposals(reached, word, structure, lesson, self._proposals)
                for sense in senses if (size := len(reached)) else ():
                    labels = {unit: self._columns.get(label, -1) for label, unit in roles}
                    choices.append((word, sense, reached))
                    opinions += said
                    gold += [labels.get(unit, -1) for _, unit in reached]
                    rolesets += [self.slots.rolesets[sense.name]] * size
                    worded += [lesson.parse.lemmas is None] * size
                    trust += [lesson.use.weight] * size
        if choices:
            slots = Slots.of(units, *zip(*choices, strict=True))
            values, locality, network = self._slot_features[fold](slots, opinions)
            self.slots.add(values=values.T, routes=slots.route, locality=locality, network=network)
            self.slots.add(gold=gold, frames=rolesets, worded=worded, trust=trust)

    def fit(self, blend: Blend, track: Track) -> Weights:
        """The weights that best explain the examples, which are used up."""
        senses = (
            self._fit_senses(self._plans[0], track) if self.senses else Table.of([], ["frame"], {})
        )
        slots = (
            self._fit_slots(self._plans[1], track)
            if self.slots
            else Table.of([], [*self.grid.labels], {})
        )
        return Weights(senses, slots, blend, eventive_nouns(self.grammar, {}))

    def _fit_senses(self, plan: _Plan, track: Track) -> Table:
        names = ("heuristics", "frames", "gold", "sizes", "may_decline", "worded")
        heuristics, frames, gold, sizes, may_decline, worded = map(self.senses.take, names)
        features, total = self.senses.features(np.where(gold, 1, plan.wrong))
        model = Regression(total, 1, len(self.senses.rolesets), plan.settings)
        starts, weight = sizes.cumsum() - sizes, _weight(worded) * self.senses.take("trust")

        def gradient(groups: Indices, rows: Indices, scores: Any) -> Any:
            unweighted = row_gradient(scores, sizes[groups], may_decline[groups], gold[rows])
            return unweighted * weight[groups].repeat(sizes[groups])[:, None]

        for groups in track(model.batches(np.arange(len(sizes))), "Fitting senses"):
            size = sizes[groups]
            rows = (starts[groups] - (size.cumsum() - size)).repeat(size) + np.arange(size.sum())
            values = heuristics[rows, :, None].astype(np.float32)
            model.step(features[rows], values, frames[rows], partial(gradient, groups, rows))
        return self.senses.table(model, ["frame"], SMALLEST_WEIGHT)

    def _fit_slots(self, plan: _Plan, track: Track) -> Table:
        names = ("routes", "locality", "network", "gold", "frames", "worded")
        routes, locality, network, gold, frames, worded = map(self.slots.take, names)
        allowed, weight = np.isfinite(self.grid.weight), _weight(worded) * self.slots.take("trust")
        evidence, labels = (
            np.where(gold >= 0, 1, plan.wrong) * _weight(worded),
            len(self.grid.labels),
        )
        most = MOST_WEIGHTS // labels if self._guesses else None
        features, total = self.slots.features(evidence, most)
        model = Regression(total, labels, len(self.slots.rolesets), plan.settings)

        is_shared = self.grid.labels[0] == ANY_ROLE

        def gradient(rows: Indices, scores: Any) -> Any:
            if is_shared:
                scores = scores + scores[:, :1]
            found = label_gradient(scores, allowed[routes[rows]], gold[rows]) * weight[rows, None]
            if is_shared:
                found[:, 0] = found.sum(1)
            return found

        learnable = np.flatnonzero((gold < 0) | allowed[routes, gold])
        for rows in track(model.batches(learnable), "Fitting slots"):
            values = np.empty((len(rows), 3, len(self.grid.labels)), np.float32)
            values[:, 0] = self.grid.frequency[routes[rows]]
            values[:, 1] = locality[rows, None]
            values[:, 2] = network[rows]
            values[:, :, 0] *= not is_shared
            model.step(features[rows], values, frames[rows], partial(gradient, rows))
        return self.slots.table(model, [*self.grid.labels], SMALLEST_WEIGHT)


def _weight(worded: Any) -> Any:
    return np.where(worded, 1, SKELETON_WEIGHT if worded.any() else 1).astype(np.float32)


def _nothing(feature: str) -> bool:
    return False
