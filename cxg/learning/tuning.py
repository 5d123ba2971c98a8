"""Tuning a grammar's `Blend` on sentences that neither it nor the parser has learned from.

The terms of senses and of slots are weighed by likelihood, which makes confidences true. Then
`span` F1 sets how eager slots are, and how much constellations count.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from cxg.comprehension.engine import Engine
from cxg.comprehension.search import Search
from cxg.constructions.construction import GUESSED_LEMMA
from cxg.corpus.coverage import Coverage
from cxg.errors import CxgError
from cxg.fcg.units import Unit
from cxg.frames import CORE, Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import Blend
from cxg.heuristics.features import Floats
from cxg.heuristics.learned import Learned, Parts
from cxg.heuristics.scoring import ConstellationScores
from cxg.learning.fitting import Track
from cxg.parser.parsers import batches
from cxg.parser.parsing import Parse

LEAST_FRAMES = 200  # with fewer, fifteen weights would follow chance
BATCH_TOKENS = 500
STEPS = {"constellation_link": 0.08, "constellation_frequency": 0.02, "slot_offset": 0.15}
# What the parser only offers may be free, but must never beat the same thing in its tree.
PRICES = {"parser_doubt": (0, None), "second_tag": (0, None), "relaxed_slot": (None, 0)}
CONTENDING = -6.0  # a slot that scores less has no say in the weights
PULL = 2.0  # towards the old weights, which settles a term that the sentences never show


class HeldOut(NamedTuple):
    """An annotated sentence with the parser's trees."""

    gold: FrameSet
    parses: Sequence[Parse]
    coverage: Coverage
    weight: float = 1.0


class _Word(NamedTuple):
    """A word that could evoke a frame, and its annotated frame, if it has one."""

    unit: Unit
    frame: Frame | None
    may_decline: bool  # the corpus could have shown that the word evokes no frame
    weight: float

    @property
    def roles(self) -> set[tuple[str, int, int]]:
        roles = self.frame.roles if self.frame else ()
        return {(role.label, role.start, role.end) for role in roles if role.label != "C-V"}


_Batch = tuple[Search, list[_Word]]


def tuned(grammar: Grammar, sentences: Sequence[HeldOut], track: Track) -> Grammar:
    """The grammar with the blend that suits these sentences best."""
    if grammar.weights is None:
        raise CxgError("this grammar has no learned heuristic to tune: only slot grammars do")
    if not all(parse.vectors for each in sentences for parse in each.parses):
        raise CxgError("tuning needs a parser with a role scorer, such as the bundled one")
    if (count := sum(len(each.gold.frames) for each in sentences)) < LEAST_FRAMES:
        raise CxgError(f"tuning needs at least {LEAST_FRAMES} annotated frames, not {count}")
    engine = Engine(grammar)
    learned = engine.scorer.learned
    assert learned
    found = list(_batches(engine, track(sentences, "Weighing the terms")))
    weights = _likeliest_senses(learned, found) | _likeliest_slots(learned, found)
    learned.blend = learned.blend._replace(**weights)
    found = list(_batches(engine, track(sentences, "Weighing constellations")))
    blend = _climb(learned.blend, _F1(engine, learned.blend.slot_offset, found))
    return replace(grammar, weights=replace(grammar.weights, blend=blend))


def _batches(engine: Engine, sentences: Iterable[HeldOut]) -> Iterator[_Batch]:
    """The words of which the annotation says whether they evoke a frame."""
    for batch in batches(sentences, lambda each: len(each.gold.tokens), BATCH_TOKENS):
        found, words = engine.windows([(each.gold.sentence, each.parses) for each in batch]), []
        for (gold, _, coverage, weight), windows in zip(batch, found, strict=True):
            frames, known = {frame.evoking_token: frame for frame in gold}, coverage.known(gold)
            may_decline = coverage != Coverage.LISTED
            for _, structure, _, search in windows:
                for unit in filter(search.rows, structure.words):
                    if unit.start in known:
                        words.append(_Word(unit, frames.get(unit.start), may_decline, weight))
        if words:
            yield search, words


def _likeliest_senses(learned: Learned, found: Sequence[_Batch]) -> dict[str, float]:
    """A word's openings share its probability with having no frame."""
    parts, fixed, right, sizes, facts = [], [], list[bool](), [], []
    for search, words in found:
        assert search.values
        rows = [row for word in words for row in search.rows(word.unit)]
        parts.append({name: part[rows] for name, part in search.values.parts.items()})
        fixed.append((np.array(search.scores) - search.values.scores)[rows])
        for unit, frame, may_decline, _ in words:
            openings = [*map(search.openings.__getitem__, search.rows(unit))]
            names = [(o[-1][0].roleset or "").replace(GUESSED_LEMMA, w.lemma) for w, o in openings]
            # If the grammar lacks the right sense, any is better than no frame.
            right += [
                bool(frame and (frame.roleset not in names or n == frame.roleset)) for n in names
            ]
            sizes.append(len(names))
            facts.append((not frame, may_decline))
    starts, (declines, may_decline) = np.cumsum([0, *sizes[:-1]]), np.array(facts).T
    weights, is_right = np.concatenate(fixed), np.array(right)
    counts = np.array([word.weight for _, words in found for word in words])

    def loss(scores: Floats) -> Any:
        odds = np.exp((scores + weights).clip(-30, 30))
        chosen = np.add.reduceat(odds * is_right, starts) + declines
        return -np.log(chosen / (np.add.reduceat(odds, starts) + may_decline)) @ counts

    return _least(loss, parts, learned.blend)


def _likeliest_slots(learned: Learned, found: Sequence[_Batch]) -> dict[str, float]:
    """A role's probability is its confidence: its share among the options that it shuts out."""
    parts, right, weights, agreeing, clashing = [], [], list[float](), [], []
    for search, words in found:
        if not (words := [word for word in words if word.frame]):
            continue
        slots, values = learned.slots(search.slots([search.rows(word.unit)[0] for word in words]))
        rows, columns = cells = (
            values.scores + learned.grid.weight[slots.route] > CONTENDING
        ).nonzero()
        shape, frames = values.scores.shape, slots.frame[rows]
        if not len(rows):
            continue
        parts.append({n: np.broadcast_to(part, shape)[cells] for n, part in values.parts.items()})
        labels, gold = [learned.grid.labels[column] for column in columns], [w.roles for w in words]
        for frame, label, row in zip(frames, labels, slots.unit[rows], strict=True):
            right.append(
                (label, search.units.all[row].start, search.units.all[row].end) in gold[frame]
            )
        weights += [words[frame].weight for frame in frames]
        starts, ends = search.units.start[slots.unit[rows]], search.units.end[slots.unit[rows]]
        together, core = frames == frames[:, None], np.array([label in CORE for label in labels])
        alike = together & (columns == columns[:, None])
        overlap = together & (starts < ends[:, None]) & (starts[:, None] < ends)
        agreeing.append(
            sparse.csr_array(alike & (starts == starts[:, None]) & (ends == ends[:, None]))
        )
        clashing.append(sparse.csr_array(alike & core | overlap))
    agree, clash = (sparse.block_diag(each, "csr", float) for each in (agreeing, clashing))
    is_right, counts = np.array(right), np.array(weights)

    def loss(scores: Floats) -> Any:
        odds = np.exp(scores.clip(-30, 30))
        shares = (agree @ odds / (1 + clash @ odds)).clip(1e-9, 1 - 1e-9)
        return -np.log(np.where(is_right, shares, 1 - shares)) @ counts

    return _least(loss, parts, learned.blend)


def _least(loss: Callable[[Floats], Any], parts: list[Parts], blend: Blend) -> dict[str, float]:
    terms = np.array([np.concatenate([each[name] for each in parts]) for name in parts[0]], float).T
    old = np.array([getattr(blend, name) for name in parts[0]])
    bounds = [PRICES.get(name, (None, None)) for name in parts[0]]
    best = optimize.minimize(
        lambda new: loss(terms @ new) + PULL * ((new - old) ** 2).sum(), old, bounds=bounds
    )
    return dict(zip(parts[0], best.x.round(2).tolist(), strict=True))


class _F1:
    """The F1 of the words' roles under a blend that differs from the engine's only in `STEPS`."""

    def __init__(self, engine: Engine, offset: float, found: Sequence[_Batch]) -> None:
        self.engine, self.offset, self.found = engine, offset, found

    def __call__(self, blend: Blend) -> float:
        scores = self.engine.scorer.constellations = ConstellationScores(
            self.engine.index, blend, 1
        )
        shift, self.offset = blend.slot_offset - self.offset, blend.slot_offset
        correct = total = 0.0
        for search, words in self.found:
            scores.prepare([search.openings[row][1][-1][0].category for row in search.options])
            for options in search.options.values() if shift else ():
                options[:] = [each._replace(score=each.score + shift) for each in options]
            for word in words:
                chosen = next(search.analyses(word.unit)).chosen
                roles = {(label, u.start, u.end) for each in chosen for label, u in each.roles}
                correct += word.weight * len(roles & word.roles)
                total += word.weight * (len(roles) + len(word.roles))
        return 2 * correct / max(total, 1)


def _climb(blend: Blend, measure: Callable[[Blend], float]) -> Blend:
    """Move one weight at a time by its step, for as long as that helps."""
    value, start = cache(measure), None
    while blend != start:
        start = blend
        for name, step in STEPS.items():
            moves = [round(getattr(blend, name) + sign * step, 2) for sign in (1, -1)]
            blend = max([blend, *[blend._replace(**{name: to}) for to in moves]], key=value)
    return blend
