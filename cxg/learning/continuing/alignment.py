"""Annotated sentences as the engine sees them, so that what is learned is what it will face."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cxg.comprehension.engine import Engine
from cxg.comprehension.search import Search
from cxg.constructions.construction import GUESSED_LEMMA
from cxg.fcg.units import Unit
from cxg.frames import Frame, FrameSet
from cxg.grammar.features import OPEN_CLASSES
from cxg.learning.lessons import Use
from cxg.learning.observations import MISTAGGED, Observation, observe
from cxg.parser.parsers import batches
from cxg.parser.parsing import Parse

BATCH_TOKENS = 3_000
IDIOM = "idioms, which cxg teach can learn"


class Case(NamedTuple):
    """An annotated sentence with its trees."""

    gold: FrameSet
    parses: Sequence[Parse]
    use: Use


class Answer(NamedTuple):
    """What a sentence's annotation says of one word. Without a frame, it is that there is none."""

    case: Case
    word: Unit
    frame: Frame | None = None
    observed: Observation | None = None
    rows: Sequence[int] = ()  # the search's openings that give the frame, the most promising first
    known: bool = True  # else the word is left open, and `rows` has the grammar's own answer


def answers(
    engine: Engine, cases: Iterable[Case], skipped: Counter[str]
) -> Iterator[tuple[Search, list[Answer]]]:
    """For each batch, its search and the answers that a grammar can learn."""
    for batch in batches(cases, lambda case: len(case.gold.tokens), BATCH_TOKENS):
        pairs, found = [(case.gold.sentence, case.parses) for case in batch], []
        for case, windows in zip(batch, engine.windows(pairs, traced=False), strict=True):
            frames = {frame.evoking_token: frame for frame in case.gold}
            known = case.use.coverage.known(case.gold)
            for _, structure, _, search in windows:
                for word in structure.words:
                    if frame := frames.get(word.start):
                        observed = observe(frame, structure, skipped)
                        answer = observed and _answer(search, case, frame, observed, skipped)
                        found += [answer] if answer else []
                    elif word.word and (rows := search.rows(word)):
                        is_known = word.start in known
                        own = rows[:1] if search.scores[rows[0]] > 0 and not is_known else []
                        found.append(Answer(case, word, rows=own, known=is_known))
        if found:
            yield search, found


def _answer(
    search: Search, case: Case, frame: Frame, observed: Observation, skipped: Counter[str]
) -> Answer | None:
    """The frame on a reading of its word: one that has its sense, or else one that could."""
    word = observed.word
    rows = [row for row in search.rows(word) if _roleset(search, row) == frame.roleset]
    more = frame.predicate.end - frame.predicate.start - 1
    if rows:
        reading, (lexical, *_) = search.openings[rows[0]]
        if reading is word and lexical.construction.is_tree:  # give_up(v) may not stand for give(v)
            rows = [r for r in rows if _has_particle(search, r) == bool(observed.particle)]
    elif more > bool(observed.particle) and word.word and "_" not in frame.roleset:
        skipped[IDIOM] += 1  # "kick" must not come to mean dying
        return None
    else:
        readings = [each for each in (word, word.second) if each and each.syn_class in OPEN_CLASSES]
        if not readings and search.units.structure_of(word).vectors:
            skipped[MISTAGGED] += 1
            return None
        reading = [*readings, word][0]
    if reading is not word:
        observed = observed._replace(word=reading, particle="")
    return Answer(case, word, frame, observed, rows)


def _roleset(search: Search, row: int) -> str:
    return (search.openings.rolesets[row] or "").replace(
        GUESSED_LEMMA, search.openings[row][0].lemma
    )


def _has_particle(search: Search, row: int) -> bool:
    return bool(search.openings[row][1][0].roles)
