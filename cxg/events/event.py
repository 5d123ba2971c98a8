"""From a sentence's frames to its events.

The constructions have already given each frame its status and each role its column. What is left
follows from PropBank's labels alone: a continuation (C-) stays with its role, a relative pronoun
(R-) gives way to its noun, and a light verb (ARGM-LVB, ARGM-PRR) joins the noun that it carries,
as a copula joins its adjective.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cxg.english.reading import read_span
from cxg.errors import UsageError
from cxg.frames import KINDS, Frame, FrameSet, Role
from cxg.sentence import Sentence, Span

OTHER = "other"
USUAL_KINDS = ("event", "speech", "state")  # of a table or graph of events
_LIGHT = ("ARGM-LVB", "ARGM-PRR")


class Event(NamedTuple):
    """A frame, the words that name it, and its roles by their columns."""

    frame: Frame
    predicate: str
    columns: dict[str, list[Role]]


def events(frameset: FrameSet) -> Iterator[Event]:
    """A sentence's events, in the order of their predicates."""
    frames = [frame for frame in frameset if not frame.auxiliary]
    carriers = _carriers(frames)
    carrying = {verb.evoking_token for verb in carriers.values()}
    for frame in frames:
        if frame.evoking_token not in carrying:
            yield _event(frameset.sentence, frame, carriers.get(frame.evoking_token))


def read_kinds(names: str | Iterable[str]) -> tuple[str, ...]:
    """The kinds of frame that a user asks for.

    >>> read_kinds("Speech, event"), read_kinds("all") == KINDS
    (('event', 'speech'), True)
    """
    listed = names if isinstance(names, str) else ",".join(names)
    asked = listed.lower().replace(",", " ").split()
    if not asked or not {*asked} <= {*KINDS, "all"}:
        raise UsageError(f"kinds must be all, or some of {', '.join(KINDS)}, not {listed!r}")
    return tuple(kind for kind in KINDS if kind in asked or "all" in asked)


def of_kinds(frameset: FrameSet, kinds: Sequence[str]) -> FrameSet:
    """Without the frames of other kinds. One that its grammar gave no kind counts as an event."""
    frames = tuple([frame for frame in frameset if (frame.kind or "event") in kinds])
    return frameset if len(frames) == len(frameset.frames) else replace(frameset, frames=frames)


def _carriers(frames: Sequence[Frame]) -> dict[int, Frame]:
    """For the token of each word that has a light verb or a copula, that verb's frame."""
    verbs = {frame.evoking_token: frame for frame in frames}
    found = {
        frame.evoking_token: verbs[frame.copula.start]
        for frame in frames
        if frame.copula and frame.copula.start in verbs
    }
    for frame in frames:
        for role in (role for role in frame.roles if role.label in _LIGHT):
            place = role.head or role.span
            for other in frames:
                if place.start <= other.evoking_token < place.end:
                    noun, verb = (frame, other) if role.label == "ARGM-LVB" else (other, frame)
                    if verb.evoking_token not in found:
                        found.setdefault(noun.evoking_token, verb)
    return found


def _event(sentence: Sentence, frame: Frame, verb: Frame | None) -> Event:
    words, roles = [frame.predicate], list(frame.roles)
    if verb:
        words.append(verb.predicate)
        own = [*words, *(role.span for role in roles)]
        repeats = _overlaps if frame.copula else _within
        roles += [role for role in verb.roles if not repeats(role.span, own)]
    words += [role.span for role in roles if role.label in ("C-V", *_LIGHT)]
    roles = [role for role in roles if role.label not in ("C-V", *_LIGHT)]
    in_order = sorted(set(words), key=lambda word: word.start)
    predicate = " ".join([read_span(sentence, word) for word in in_order])
    return Event(frame, predicate, _columns(roles))


def _columns(roles: Sequence[Role]) -> dict[str, list[Role]]:
    columns: dict[str, list[Role]] = {}
    homes = {role.label: role.column for role in roles}
    for role in roles:
        home = role.column or homes.get(role.label.removeprefix("C-")) or OTHER
        if role.label.startswith("R-") and role.label[2:] in homes:
            continue
        if noun := role.antecedent:
            if _overlaps(noun.span, [other.span for other in roles]):
                continue
            role = noun
        columns.setdefault(home, []).append(role)
    return columns


def _within(span: Span, others: Iterable[Span]) -> bool:
    return any(other.start <= span.start and span.end <= other.end for other in others)


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(other.start < span.end and span.start < other.end for other in others)
