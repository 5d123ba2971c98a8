"""The learner: it reads parsed sentences into an inventory and, for slots, fits the heuristic."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from cxg.corpus.frame_files import Roleset
from cxg.corpus.selection import AUXILIARIES, Selection
from cxg.english.derender import derender
from cxg.errors import CxgError
from cxg.fcg.constructions import Construction
from cxg.fcg.index import Index, Route
from cxg.fcg.units import InitialStructure
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.heuristics.weights import Blend
from cxg.learning.fitting import Fitter, Track
from cxg.learning.inventory import Inventory
from cxg.learning.observations import NO_TREE, RARE_SLOT, Observation, observe
from cxg.parser.parsing import Parse

log = logging.getLogger(__name__)

FOLDS = 5
FOLD_RUN = 200  # sentences in a row, so that a document mostly stays in one fold
MIN_YIELD = 0.01  # of roles, among the units that a slot's path reaches


class _Kept(NamedTuple):
    tokens: tuple[str, ...]
    parse: Parse
    frames: list[Frame]
    fold: int

    def observed(self, skipped: Counter[str]) -> tuple[InitialStructure, list[Observation]]:
        structure = derender(self.tokens, self.parse)
        return structure, [o for frame in self.frames if (o := observe(frame, structure, skipped))]


def learn_grammar(
    corpus: Iterable[tuple[FrameSet, Sequence[Parse]]],
    slots: bool,
    selection: Selection,
    rolesets: Mapping[str, Roleset],
    blend: Blend,
    track: Track,
) -> Grammar:
    """Whole constructions are learned as the corpus streams by. Slots keep it in memory."""
    inventory = Inventory(slots, rolesets)
    totals = Counter[str]()
    folds: list[Counter[Any]] = [Counter() for _ in range(FOLDS)]
    kept, unmet = [], set(selection.excluded - AUXILIARIES)
    for number, (gold, parses) in enumerate(track(corpus, "Reading sentences")):
        frames, fold = selection.frames(gold), number // FOLD_RUN % FOLDS
        totals.update(sentences=1, frames=len(frames))
        unmet.difference_update([frame.roleset for frame in gold])
        inventory.skipped[NO_TREE] += not parses
        for parse in parses:
            sentence = _Kept(
                gold.tokens, parse._replace(vectors=None, near_misses=()), frames, fold
            )
            for frame in sentence.observed(inventory.skipped)[1] if frames else ():
                constructions, links = inventory.learn(frame, gold.id)
                if slots:
                    folds[fold].update([*[c.name for c in constructions], *links])
            if slots and (frames or parse.lemmas is None):
                kept.append(sentence)
    if not inventory.constructions:
        cure = ": give --parser bundled" if inventory.skipped[NO_TREE] else ""
        raise CxgError(f"nothing to learn from: no sentence has both a tree and a frame{cure}")
    if unmet:
        log.warning("the corpus has no %s to exclude", ", ".join(sorted(unmet)))

    inventory.add_aliases(selection.excluded)
    if slots:
        if not selection.excluded:
            inventory.add_guess()
        rare = list(_rare_slots(inventory.grammar(), track(kept, "Weighing slots")))
        inventory.skipped[RARE_SLOT] = sum(slot.frequency for slot in rare)
        inventory.remove(rare)
    report = {**totals, "skipped": dict(sorted((+inventory.skipped).items()))}
    grammar = replace(inventory.grammar(), report=report)
    if not slots:
        return grammar
    fitter = Fitter(grammar, folds if all(folds) else [{}] * FOLDS)
    for fold, run in groupby(track(kept, "Finding features"), lambda sentence: sentence.fold):
        fitter.add([sentence.observed(Counter()) for sentence in run], fold)
    kept.clear()
    return replace(grammar, weights=fitter.fit(blend, track))


def _rare_slots(grammar: Grammar, sentences: Iterable[_Kept]) -> Iterator[Construction]:
    """Slots on paths that come from stray annotations. They would only slow the search."""
    index = Index(grammar)
    reached = Counter[Route]()
    for sentence in sentences:
        for frame in sentence.observed(Counter())[1]:
            reached.update([route for route, _ in index.reach(frame.word)])
    for route in index.slot_routes:
        if sum(slot.frequency for slot in route.slots) < MIN_YIELD * reached[route]:
            yield from route.slots
