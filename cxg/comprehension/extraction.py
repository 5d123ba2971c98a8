"""Frame extraction: from a final transient structure to a frame, with its confidences."""

import math
from collections.abc import Mapping

from cxg.comprehension.applications import spelled
from cxg.corpus.frame_files import Roleset
from cxg.fcg.constructions import GUESSED_LEMMA, Kind
from cxg.fcg.packing import core_bit
from cxg.fcg.search import Search
from cxg.fcg.steps import Step, TransientStructure
from cxg.fcg.units import Unit
from cxg.frames import Frame, Role
from cxg.sentence import Sentence


def extract(
    goal: TransientStructure, search: Search, sentence: Sentence, rolesets: Mapping[str, Roleset]
) -> Frame:
    """The frame that a goal's steps have built."""
    word, roleset = search.predicate, goal.roleset
    name = roleset or ""
    guessed = name.startswith(f"{GUESSED_LEMMA}.")
    if guessed:
        name = word.lemma + name.removeprefix(GUESSED_LEMMA)
    described = None if guessed else rolesets.get(name)
    shares = _shares(search)
    evoked = sum(shares)

    start, end = word.start, word.end
    roles = []
    filled = [(unit.start, label, unit, step) for step in goal.steps for label, unit in step.roles]
    for _, label, unit, step in sorted(filled, key=lambda role: role[0]):
        if label == "V" and unit.start == end:
            end = unit.end
            continue
        if step in goal.options:
            confidence = evoked * _share_among_rivals(label, unit, goal.options)
        else:
            confidence = _share_of_openings(label, unit, search, shares)
        label = "C-V" if label == "V" else label
        span, description = sentence.span(unit.start, unit.end), describe(label, described)
        roles.append(Role(label, span, step.construction.name, round(confidence, 4), description))

    last = goal.steps[-1].construction
    same = [s for s, other in zip(shares, search.menu.rolesets, strict=True) if other == roleset]
    return Frame(
        name,
        sentence.span(start, end),
        tuple(roles),
        guessed=guessed,
        confidence=round(sum(same), 4),
        description=(described.description or None) if described else None,
        constructions=(last.name,) if last.kind is Kind.CONSTELLATION else (),
    )


def describe(label: str, roleset: Roleset | None) -> str | None:
    """What the frame file says of a role."""
    plain = label.removeprefix("R-").removeprefix("C-")
    return (roleset.roles.get(plain) or None) if roleset else None


def meaning(frame: Frame, word: Unit, sentence: Sentence) -> list[list[str]]:
    """The frame as the predicates of the paper's Figure 22, then those that constructions add."""
    evoker = f"{frame.predicate.text.lower()}-{frame.predicate.start}"
    elements = [
        ["frame-element", role.label.lower(), evoker, f"{role.text.lower()}-{role.start}"]
        for role in frame.roles
    ]
    added = [
        [evoker if part is word else spelled(part, sentence) for part in term]
        for term in word.features.get("meaning", ())
        if isinstance(term, tuple)
    ]
    return [["frame", frame.roleset, evoker], *elements, *added]


def _shares(search: Search) -> list[float]:
    """The softmax of the openings' scores, with a share left for no frame if that is a choice."""
    no_frame = [rival.score for rival in search.rivals]
    top = max(search.scores + no_frame)
    odds = [math.exp(score - top) for score in search.scores + no_frame]
    total = sum(odds)
    return [part / total for part in odds[: len(search.scores)]]


def _share_of_openings(label: str, unit: Unit, search: Search, shares: list[float]) -> float:
    role = (label, unit)
    return sum(
        [
            share
            for share, opening in zip(shares, search.openings, strict=True)
            if role in opening[-2].roles or role in opening[0].roles or role in opening[-1].roles
        ]
    )


def _share_among_rivals(label: str, unit: Unit, options: tuple[Step, ...]) -> float:
    """An option's softmax share among those that it shuts out, and taking none of them."""
    once = core_bit(label)
    agreeing, scores = [], [0.0]
    for option in options:
        for other_label, other in option.roles:
            if (other.start < unit.end and unit.start < other.end) or (
                once and other_label == label
            ):
                scores.append(option.score)
                if other_label == label and other.start == unit.start and other.end == unit.end:
                    agreeing.append(option.score)
                break
    top = max(scores)
    return sum([math.exp(s - top) for s in agreeing]) / sum([math.exp(s - top) for s in scores])
