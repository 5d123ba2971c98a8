"""A sentence's analyses word by word, with the constructions behind each frame."""

from collections.abc import Sequence

from cxg.comprehension.engine import Analysis, Engine, Window
from cxg.fcg.constructions import Construction
from cxg.frames import Frame
from cxg.grammar.frame_features import is_role
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence

Analysed = list[tuple[Frame, list[Construction]]]  # each frame with the constructions that made it


def ranked_analyses(
    engine: Engine, sentence: Sentence, window: Window, word: int, count: int = 1, each: int = 1
) -> list[Analysis]:
    """A word's distinct analyses under all of its readings, best first."""
    searches = [search for search in window.searches if search.predicate.start == word]
    found = [one for search in searches for one in engine.analyses(search, sentence, count, each)]
    distinct: dict[Frame | None, Analysis] = {}
    for analysis in sorted(found, key=lambda analysis: -analysis.goal.score):
        distinct.setdefault(analysis.frame, analysis)
    return list(distinct.values())[:count]


def best_analyses(engine: Engine, sentence: Sentence, window: Window) -> dict[int, Analysis]:
    """By the place of their word."""
    words = dict.fromkeys(search.predicate.start for search in window.searches)
    return {w: best for w in words for best in ranked_analyses(engine, sentence, window, w)}


def analysed(engine: Engine, sentence: Sentence, parses: Sequence[Parse]) -> Analysed:
    """A trace names the constructions too, but takes three times as long."""
    found = []
    for window in engine.windows([(sentence, parses)])[0]:
        best = best_analyses(engine, sentence, window)
        applied = {word: [step.construction for step in a.goal.steps] for word, a in best.items()}
        winners = engine.winners(sentence, window, list(best.values()))
        for construction, _, changes in winners.applied:
            for word in {unit.start for unit, name, _, _ in changes if _shapes_a_frame(name)}:
                applied.setdefault(word, []).append(construction)
        found += [(frame, applied.get(word.start, [])) for word, frame in winners.frames()]
    return found


def _shapes_a_frame(feature: str) -> bool:
    return feature in ("roleset", "construction") or is_role(feature)
