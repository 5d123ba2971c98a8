"""Tuning a grammar's `Blend` on sentences that neither it nor the parser has learned from.

The terms of senses and of slots are weighed by likelihood, which makes confidences true. Then
`span` F1 sets how eager slots are, and how much constellations count.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from cxg.comprehension.engine import Engine
from cxg.corpus.coverage import Coverage
from cxg.errors import CxgError
from cxg.fcg.search import Search
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.heuristics.constellations import ConstellationScores
from cxg.heuristics.weights import Blend
from cxg.learning.fitting import Track
from cxg.learning.likelihood import Word, likeliest_senses, likeliest_slots
from cxg.parser.parsers import batches
from cxg.parser.parsing import Parse

LEAST_FRAMES = 200  # with fewer, thirteen weights would follow chance
BATCH_TOKENS = 500
STEPS = {"constellation_link": 0.08, "constellation_frequency": 0.02, "slot_offset": 0.15}


class HeldOut(NamedTuple):
    """An annotated sentence with the parser's trees."""

    gold: FrameSet
    parses: Sequence[Parse]
    coverage: Coverage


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
    words = list(_words(engine, track(sentences, "Weighing the terms")))
    weights = likeliest_senses(learned, words) | likeliest_slots(learned, words)
    learned.blend = learned.blend._replace(**weights)
    words = list(_words(engine, track(sentences, "Weighing constellations")))
    blend = _climb(learned.blend, _F1(engine, words))
    return replace(grammar, weights=replace(grammar.weights, blend=blend))


def _words(engine: Engine, sentences: Iterable[HeldOut]) -> Iterator[Word]:
    """The words of which the annotation says whether they evoke a frame."""
    for batch in batches(sentences, lambda each: len(each.gold.tokens), BATCH_TOKENS):
        found = engine.windows([(gold.sentence, parses) for gold, parses, _ in batch])
        for (gold, _, coverage), windows in zip(batch, found, strict=True):
            frames: dict[int, Frame] = {frame.evoking_token: frame for frame in gold}
            known, searches = coverage.known(gold), [s for w in windows for s in w.searches]
            for token, rivals in groupby(searches, lambda search: search.predicate.start):
                if token in known:
                    yield Word([*rivals], frames.get(token), coverage is not Coverage.LISTED)


class _F1:
    """The F1 of the words' roles under a blend that differs from the engine's only in `STEPS`."""

    def __init__(self, engine: Engine, words: Sequence[Word]) -> None:
        assert engine.scorer.learned
        self.engine, self.offset = engine, engine.scorer.learned.blend.slot_offset
        self.gold = sum(len(word.roles) for word in words)
        leaders = [(word.roles, word.leader()[0]) for word in words]
        self.searches = [(roles, search) for roles, search in leaders if max(search.scores) > 0]

    def __call__(self, blend: Blend) -> float:
        engine, correct, predicted = self.engine, 0, 0
        engine.scorer.constellations = ConstellationScores(
            engine.index.constellations.values(),
            engine.grammar.network,
            blend.constellation_frequency,
            blend.constellation_link,
        )
        for gold, search in self.searches:
            roles = _roles(search, blend.slot_offset - self.offset)
            correct, predicted = correct + len(roles & gold), predicted + len(roles)
        self.offset = blend.slot_offset
        return 2 * correct / max(predicted + self.gold, 1)


def _roles(search: Search, shift: float) -> set[tuple[str, int, int]]:
    for steps in search.slots.values():
        for step in steps:
            step.score += shift
    steps = [step for step in next(search.best()).steps if step.construction.slot]
    return {(label, unit.start, unit.end) for step in steps for label, unit in step.roles}


def _climb(blend: Blend, measure: Callable[[Blend], float]) -> Blend:
    """Move one weight at a time by its step, for as long as that helps."""
    value, start = cache(measure), None
    while blend != start:
        start = blend
        for name, step in STEPS.items():
            moves = [round(getattr(blend, name) + sign * step, 2) for sign in (1, -1)]
            blend = max([blend, *[blend._replace(**{name: to}) for to in moves]], key=value)
    return blend
