"""The choices that the engine would face in a lesson, each with its right answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cxg.constructions.construction import is_guess
from cxg.corpus.coverage import Coverage
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.hints import DOUBTFUL, NO_ROLE, ProposalRoutes, beside_reading, proposable
from cxg.learning.lessons import Lesson
from cxg.learning.observations import Observation
from cxg.search.candidates import Entry, entries
from cxg.search.index import Index
from cxg.search.patterns import Reached


class Rivals(NamedTuple):
    """All senses of all readings of one token. At most one is right."""

    entries: list[Entry]
    right: list[bool]
    may_decline: bool  # the corpus could have shown that the word evokes no frame


def sense_rivals(
    index: Index, lesson: Lesson, structure: InitialStructure, frames: Sequence[Observation]
) -> Iterator[Rivals]:
    """The rivals at each token of which the annotation says which is right, or that none is."""
    answers = {frame.word.start: frame for frame in frames}
    annotated = {frame.evoking_token for frame in lesson.frames}
    # Skeletons hide all other words, and lists choose theirs, so neither ever shows "no frame".
    may_decline = lesson.parse.lemmas is None and lesson.use.coverage is not Coverage.LISTED
    for word in structure.words:
        frame = answers.get(word.start)
        if not (word.word or (frame and word.syn_class == "v")):
            continue
        units = [word, word.second] if word.second else [word]
        if not frame and lesson.known is not None and word.start not in lesson.known:
            if lesson.use.coverage is not Coverage.VERBS:
                continue
            units = [unit for unit in units if unit.syn_class == "v"]  # it is known to be no verb
        found = [each for each in entries(index, units) if not any(map(is_guess, each[2].rolesets))]
        answer = frame and (frame.word, bool(frame.particle), frame.roleset)
        right = [
            (unit, bool(lexical.roles), name) == answer
            for unit, lexical, senses in found
            for name in senses.rolesets
        ]
        answered = any(right) or not (frame or word.start in annotated)
        if answered and len(right) > (not may_decline):
            yield Rivals(found, right, may_decline)


def as_new(index: Index, word: Unit, held_out: Mapping[Any, int]) -> list[Entry]:
    """The guess for a word, if the grammar would not know it without the sentences at hand."""
    own = [each.construction for each in index.lexical(word)]
    if any(c.frequency > held_out.get(c.name, 0) for c in own):
        return []
    return [(word, each, index.senses(word, each)) for each in index.for_any_word(word)]


def guess_rivals(
    index: Index, lesson: Lesson, structure: InitialStructure, held_out: Mapping[Any, int]
) -> Iterator[Rivals]:
    """At each word that is as good as new, a guess against no frame."""
    annotated = {frame.evoking_token for frame in lesson.frames}
    for word in structure.words if lesson.known is None else ():
        if found := as_new(index, word, held_out):
            yield Rivals(found, [word.start in annotated], True)


def with_proposals(
    reached: Reached,
    word: Unit,
    structure: InitialStructure,
    lesson: Lesson,
    routes: ProposalRoutes,
) -> tuple[Reached, list[str]]:
    """What a word's slots reach or the role scorer proposes, and its opinion of each unit."""
    if lesson.doubts is None:
        return reached, [""] * len(reached)
    said = lesson.doubts.opinions
    if routes.learned:
        known, phrases = {(unit.start, unit.end) for _, unit in reached}, proposable(structure)
        reached = reached + [
            (route, unit)
            for unit in (*beside_reading(word, phrases), *phrases.values())
            if not said.get((word.start, unit.start, unit.end), NO_ROLE).startswith(DOUBTFUL)
            and (unit.start, unit.end) not in known
            and (route := routes(word, unit))
        ]
    return reached, [said.get((word.start, unit.start, unit.end), NO_ROLE) for _, unit in reached]
