"""The choices that the engine would face in a lesson, each with its right answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cxg.corpus.coverage import Coverage
from cxg.fcg.constructions import GUESSED_ROLESET, Construction
from cxg.fcg.index import Index
from cxg.fcg.openings import SenseChoice
from cxg.fcg.steps import SlotChoice
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.hints import DOUBTFUL, NO_ROLE
from cxg.heuristics.proposals import ProposalRoutes, phrases_by_span, proposable
from cxg.learning.lessons import Lesson
from cxg.learning.observations import Observation


class Rivals(NamedTuple):
    """All senses of all readings of one token. At most one is right."""

    choices: list[SenseChoice]
    rolesets: list[str]
    right: list[bool]
    may_decline: bool  # the corpus could have shown that the word evokes no frame


def sense_rivals(
    index: Index, lesson: Lesson, structure: InitialStructure, frames: Sequence[Observation]
) -> Iterator[Rivals]:
    """The rivals at each token of which the annotation says which is right, or that none is."""
    answers = {frame.word.start: frame for frame in frames}
    annotated = {frame.evoking_token for frame in lesson.frames}
    second = {reading.start: reading for reading in structure.readings}
    # Skeletons hide all other words, and lists choose theirs, so neither ever shows "no frame".
    may_decline = lesson.parse.lemmas is None and lesson.use.coverage is not Coverage.LISTED
    for word in structure.words:
        frame = answers.get(word.start)
        if not (word.word or (frame and word.syn_class == "v")):
            continue
        units = [word, second[word.start]] if word.start in second else [word]
        if not frame and lesson.known is not None and word.start not in lesson.known:
            if lesson.use.coverage is Coverage.LISTED:
                continue
            units = [unit for unit in units if unit.syn_class == "v"]  # it is known to be no verb
        rivals = Rivals([], [], [], may_decline)
        for unit in units:
            if candidates := _candidates(index, unit):
                pairs = tuple([(lexical.name, sense.name) for lexical, sense, _ in candidates])
                rivals.choices.append(SenseChoice(structure, unit, pairs))
                answer = frame and frame.word is unit and (frame.roleset, bool(frame.particle))
                for _, sense, phrasal in candidates:
                    rivals.rolesets.append(sense.roleset or "")
                    rivals.right.append((sense.roleset, phrasal) == answer)
        answered = any(rivals.right) or not (frame or word.start in annotated)
        if answered and len(rivals.right) > (not may_decline):
            yield rivals


def _candidates(index: Index, word: Unit) -> list[tuple[Construction, Construction, bool]]:
    return [
        (lexical, sense, bool(particles))
        for lexical, particles in index.lexical(word)
        for sense, _ in index.senses(lexical.category)
        if sense.roleset != GUESSED_ROLESET
    ]


def with_proposals(
    choice: SlotChoice, lesson: Lesson, routes: ProposalRoutes
) -> tuple[SlotChoice, list[str]]:
    """The choice with the phrases that the role scorer proposes, and its opinion of each unit."""
    structure, word, _, reached = choice
    if lesson.doubts is None:
        return choice, [""] * len(reached)
    said = lesson.doubts.opinions
    if routes.learned:
        known = {(unit.start, unit.end) for _, unit in reached}
        reached = reached + [
            (route, unit)
            for span, unit in proposable(phrases_by_span(structure), word).items()
            if not said.get((word.start, *span), NO_ROLE).startswith(DOUBTFUL)
            and span not in known
            and (route := routes(word, unit))
        ]
    opinions = [said.get((word.start, unit.start, unit.end), NO_ROLE) for _, unit in reached]
    return choice._replace(reached=reached), opinions
