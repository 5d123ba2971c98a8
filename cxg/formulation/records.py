"""Meanings from the JSON frames and records that comprehension writes."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from cxg.corpus.jsonl import from_record
from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import CxgError
from cxg.fcg.stages import Stages
from cxg.fcg.tokens import Mistake
from cxg.fcg.units import InitialStructure
from cxg.formulation.meaning import (
    MAX_DEPTH,
    OPTIONS,
    Meaning,
    NotationError,
    Origin,
    extended,
    read_meaning,
)
from cxg.formulation.origin import in_context
from cxg.frames import Frame, FrameSet, Record
from cxg.sentence import Sentence, Span

Given = str | Meaning | Frame | FrameSet | Mapping[str, Any]

# These repeat another role, or belong to the wording of the sentence that the frame came from.
_WORDING = ("V", "C-V", "ARGM-LVB")
_LIGHT_VERB = "ARGM-PRR"


def meanings(
    given: Given, derender: Callable[[Sentence], list[InitialStructure]], stages: Stages
) -> list[Meaning]:
    """One for a frame. For a record, one for each frame that lies in no role of another."""
    if isinstance(given, str):
        given = _json(given) if given.lstrip().startswith("{") else read_meaning(given)
    if isinstance(given, Meaning):
        return [given]
    if isinstance(given, Frame):
        return [_meaning(given.to_record())]
    if not isinstance(given, FrameSet | Mapping):
        raise TypeError(f"a frame is a str, a Frame or its record, not {given!r:.40}")
    if isinstance(given, Mapping) and "frames" not in given:
        return [_meaning(given)]
    frameset = given if isinstance(given, FrameSet) else from_record(dict(given))
    said = [f for f in frameset if f.roles and all(r.label != _LIGHT_VERB for r in f.roles)]
    if not said and (nouns := [r for f in frameset for r in f.roles if r.label == _LIGHT_VERB]):
        raise CxgError(f"a light verb says nothing alone: the frame is that of “{nouns[0].text}”")
    spans = [role.span for frame in said for role in frame.roles]
    said = [frame for frame in said if not _is_inside(frame, spans)] or said
    found = [
        (frame, in_context(_meaning(frame.to_record()), frame, frameset.sentence, each, stages))
        for each in (derender(frameset.sentence) if said else ())
        for frame in said
        if each.word_at(frame.evoking_token)
    ]
    spans = [span for _, meaning in found for span in meaning.origin.spans]
    outermost = [meaning for frame, meaning in found if not _is_inside(frame, spans)]
    return outermost or [meaning for _, meaning in found]


def _is_inside(frame: Frame, spans: list[Span]) -> bool:
    return any(span.start <= frame.evoking_token < span.end for span in spans)


def _json(text: str) -> Record:
    try:
        record: Record = json.loads(text)
    except json.JSONDecodeError as error:
        raise NotationError(f"not one JSON object on a line: {error.msg}", error.colno) from None
    except (RecursionError, ValueError):
        raise CxgError("the JSON is nested too deeply, or has too long a number") from None
    return record


def _meaning(frame: Mapping[str, Any], depth: int = 0) -> Meaning:
    if not isinstance(frame.get("roleset"), str):
        raise CxgError('a JSON frame needs its "roleset", and a record its "frames"')
    if depth > MAX_DEPTH:
        raise CxgError(f"frames may lie at most {MAX_DEPTH} deep in others")
    meaning, spans = (
        Meaning(roleset_name(frame["roleset"]), ()),
        list(_roles(frame.get("roles", []))),
    )
    pairs: list[tuple[str, str | Meaning]] = [
        (label, _meaning(role["frame"], depth + 1) if "frame" in role else role["text"])
        for role in spans
        if (label := long_label(role["label"])) not in _WORDING and not label.startswith("R-")
    ]
    pairs += [(key, str(frame[key])) for key in (*OPTIONS, "about") if frame.get(key) is not None]
    try:
        for key, value in pairs:
            meaning = extended(meaning, key, value)
    except Mistake as mistake:
        raise CxgError(str(mistake)) from None
    status, cue = frame.get("status"), frame.get("cue")
    if any(_holds(role, cue) for role in spans):  # as in "nobody left" and "probably left"
        modality = meaning.modality if meaning.modality in ("question", "order") else None
        meaning, status = replace(meaning, modality=modality, polarity=None), None
    from_noun = "v(n)" in str(frame.get("constructions"))
    is_whole = not from_noun and any("start" in role for role in spans)  # with their prepositions
    return replace(
        meaning,
        status=status if isinstance(status, str) else None,
        source=_text(frame.get("source")),
        predicate=_text(frame.get("predicate")),
        opening=next((role.get("text") for role in spans if role.get("start") == 0), None),
        guessed=frame.get("guessed") is True,
        from_noun=from_noun,
        origin=Origin(marks=({"bare": "yes"},) * len(meaning.roles) if is_whole else ()),
    )


def _roles(roles: object) -> Iterator[Mapping[str, Any]]:
    if isinstance(roles, Mapping):
        roles = [
            {"label": k, "frame" if isinstance(v, Mapping) else "text": v} for k, v in roles.items()
        ]
    for role in roles if isinstance(roles, list) else [None]:
        key, kind = (
            ("frame", Mapping) if isinstance(role, Mapping) and "frame" in role else ("text", str)
        )
        if not (
            isinstance(role, Mapping)
            and isinstance(role.get("label"), str)
            and isinstance(role.get(key), kind)
        ):
            raise CxgError(
                '"roles" must be a list of objects, each with a "label" and a "text" or "frame"'
            )
        yield role


def _text(span: object) -> str:
    return str(span.get("text", "")) if isinstance(span, Mapping) else ""


def _holds(role: Mapping[str, Any], cue: object) -> bool:
    if not isinstance(cue, Mapping):
        return False
    places = role.get("start"), cue.get("start"), cue.get("end"), role.get("end")
    numbers = [place for place in places if isinstance(place, int)]
    return len(numbers) == len(places) and numbers == sorted(numbers)
