"""Refitting the learned heuristic to new sentences, while holding it near the old weights."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cxg.comprehension.engine import Engine
from cxg.comprehension.search import Search
from cxg.corpus.coverage import Coverage
from cxg.fcg.units import HEAD, Unit
from cxg.frames import Role
from cxg.grammar.grammar import Grammar
from cxg.heuristics.features import WORDING, Floats
from cxg.heuristics.hints import scorer_of
from cxg.heuristics.sense_features import SenseFeatures
from cxg.heuristics.slot_features import SlotFeatures
from cxg.learning.continuing.alignment import Answer, Case, answers
from cxg.learning.continuing.shifts import AS_IT_IS, Choices, Options
from cxg.learning.fitting import Track
from cxg.search.candidates import Slots
from cxg.search.units import Mask

NARROW_SENSE, NARROW_SLOT = (WORDING, "roleset"), (WORDING, "first word", "last word")
KEEPING = 4.0  # how much a word that keeps its odds counts: it speaks for the old corpora
SENSE_INERTIA = 30.0  # corpora disagree on which words have frames far more than on their roles
UNLIKELY = -9.0  # a wrong slot that scores less is left out, as most are
OVERRULED = 50.0  # only a patch's weight sets an answer this far behind, and the patch stands


def refitted(grammar: Grammar, cases: Sequence[Case], track: Track) -> Grammar:
    """The grammar with weights under which the sentences' own frames are likelier.

    Words that the annotation leaves open keep their odds, unless it marks them elsewhere. Else a
    corpus of verbs would change the nouns, and a list of frames would make frames of everything.
    """
    if grammar.weights is None:
        return grammar
    collector = _Collector(engine := Engine(grammar))
    marked = {*_marked_words(engine, cases)}
    for search, found in answers(engine, track(cases, "Finding features"), Counter()):
        found = [a for a in found if a.known or (a.word.lemma, a.word.syn_class) not in marked]
        collector.add_senses(search, [each for each in found if each.rows or not each.frame])
        collector.add_slots(search, [each for each in found if each.rows])
    tables = track([collector.senses, collector.slots], "Refitting")
    senses, slots = (each.fitted() for each in tables)
    return replace(grammar, weights=replace(grammar.weights, senses=senses, slots=slots))


def _marked_words(engine: Engine, cases: Sequence[Case]) -> Iterator[tuple[str, str]]:
    for gold, parses, use in cases:
        known = use.coverage.known(gold)
        for parse in parses:
            words = engine.derenderer.units(gold.tokens, parse).words
            yield from [(word.lemma, word.syn_class) for word in words if word.start in known]


def _trust(answer: Answer) -> float:
    return answer.case.use.weight if answer.known else KEEPING


class _Collector:
    """The choices that the engine faces, with the very scores that it gives them.

    Under a parser's role scorer the features are one term of a score. The score is divided by that
    term's share, so that a shift in a weight is always added as it is. The weights then have
    further to go, and so a choice counts that much more.
    """

    def __init__(self, engine: Engine) -> None:
        grammar, learned = engine.grammar, engine.scorer.learned
        assert learned and grammar.weights
        self.learned, self.grid = learned, learned.grid
        self.senses = senses = Choices(
            grammar.weights.senses, NARROW_SENSE, ["frame"], SENSE_INERTIA
        )
        self.slots = slots = Choices(grammar.weights.slots, NARROW_SLOT, self.grid.labels, 0)
        self._sense_features = SenseFeatures(grammar, senses.attributes, senses.encode, {})
        self._slot_features = SlotFeatures(self.grid, grammar, slots.attributes, slots.encode, {})

    def add_senses(self, search: Search, found: Sequence[Answer]) -> None:
        share = self.learned.blend.sense_features if scorer_of(search.units) else 1.0
        options: list[tuple[int, bool, float, float, int]] = []
        for answer in found:
            rows = [row for row in search.rows(answer.word) if row not in answer.rows[1:]]
            best = search.scores[rows[0]]
            # A corpus of verbs says nothing of a light verb, whose frame goes with its noun's.
            is_light = best > 0 and str(search.openings.rolesets[rows[0]]).endswith(".LV")
            if is_light and answer.case.use.coverage is Coverage.VERBS:
                answer = answer._replace(known=False)
            if best - sum([search.scores[row] for row in answer.rows[:1]]) < OVERRULED:
                for row in rows:
                    right = float(row in answer.rows) if answer.known else AS_IT_IS
                    seen = search.openings[row][1][-1].construction.frequency
                    options.append((row, row == rows[0], right, _trust(answer) / share, seen))
        if options:
            places, firsts, *rest = map(np.array, zip(*options, strict=True))
            ids, scores = self._sense_features(search.openings)[0], np.array(search.scores) / share
            self.senses.add(Options(ids[:, places], 0 * places, firsts, scores[places], *rest))

    def add_slots(self, search: Search, found: Sequence[Answer]) -> None:
        if not found:
            return
        reached, scorer = search.slots([each.rows[0] for each in found]), scorer_of(search.units)
        slots, values = self.learned.slots(reached)
        if not len(slots.unit):
            return
        said = self.learned.hinter.slots(reached, scorer)[1].opinions if scorer else None
        ids = self._slot_features(slots, said or [""] * len(slots.unit)).values
        share = self.learned.blend.slot_features if scorer else 1.0
        scores = values.scores + self.grid.weight[slots.route]
        right, settled = self._right(found, slots, scores)
        scores /= share
        rows, labels = (settled[:, None] & (right | (scores > UNLIKELY))).nonzero()
        firsts, frames = np.diff(rows, prepend=-1) > 0, slots.frame[rows]
        trust = np.take([*map(_trust, found)], frames) / share
        known = np.take([each.known for each in found], frames)
        seen = np.take([sense.frequency for sense in slots.senses], frames)
        cells = scores[rows, labels], np.where(known, right[rows, labels], AS_IT_IS)
        self.slots.add(Options(ids[:, rows], labels, firsts, *cells, trust, seen))

    def _right(self, found: Sequence[Answer], slots: Slots, scores: Floats) -> tuple[Mask, Mask]:
        """Which cells are roles, and which rows the annotation settles.

        It does not settle the other units with a role's words. Nor, if no slot can give a role,
        those that overlap it: one of them may be the best that can be had.
        """
        right, settled = np.zeros(scores.shape, bool), np.abs(scores.max(1)) < OVERRULED
        units = [slots.units.all[row] for row in slots.unit.tolist()]
        starts, ends = np.array([(unit.start, unit.end) for unit in units]).T
        bounds = slots.frame.searchsorted(np.arange(len(found) + 1))
        for answer, own in zip(found, map(slice, bounds, bounds[1:]), strict=True):
            roles: list[tuple[str, Role | Unit]] = []
            if answer.observed and answer.word.slot_class == HEAD:  # a role stands at its head
                roles += answer.observed.roles
            elif answer.frame:
                roles += [(role.label, role) for role in answer.frame.roles]
            for label, role in [each for each in roles if each[0] in self.grid.labels]:
                column = self.grid.labels.index(label)
                same = (starts[own] == role.start) & (ends[own] == role.end) & settled[own]
                offers = np.where(same, scores[own, column], -np.inf)
                if offers.max(initial=-np.inf) > -OVERRULED:
                    settled[own] &= ~same
                    best = own.start + offers.argmax()
                    right[best, column] = settled[best] = True
                else:
                    settled[own] &= (ends[own] <= role.start) | (role.end <= starts[own])
        return right, settled
