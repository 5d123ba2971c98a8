"""Meanings from the JSON frames and records that comprehension writes."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from cxg.corpus.jsonl import from_record
from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import CxgError
from cxg.fcg.units import Unit
from cxg.formulation.meaning import (
    ASPECTS,
    TENSES,
    Meaning,
    NotationError,
    read_meaning,
    role_fault,
)
from cxg.frames import Frame, FrameSet, Record
from cxg.sentence import Sentence

Given = str | Meaning | Frame | FrameSet | Mapping[str, Any]

# These repeat another role, or belong to the wording of the sentence that the frame came from.
_WORDING = ("V", "C-V", "ARGM-LVB")
_LIGHT_VERB = "ARGM-PRR"


def meanings(given: Given, words: Callable[[Sentence], Mapping[int, Unit]]) -> list[Meaning]:
    """One for a frame. For a record, one for each frame that is no auxiliary or light verb.

    `words` gives a sentence's words with the tense and aspect that its clauses have.
    """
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
    found = words(frameset.sentence) if said else {}
    return [_timed(_meaning(f.to_record()), found.get(f.evoking_token)) for f in said]


def _json(text: str) -> Record:
    try:
        record: Record = json.loads(text)
    except json.JSONDecodeError as error:
        raise NotationError(f"not one JSON object on a line: {error.msg}", error.colno) from None
    except (RecursionError, ValueError):
        raise CxgError("the JSON is nested too deeply, or has too long a number") from None
    return record


def _meaning(frame: Mapping[str, Any]) -> Meaning:
    if not isinstance(frame.get("roleset"), str):
        raise CxgError('a JSON frame needs its "roleset", and a record its "frames"')
    roles: list[tuple[str, str]] = []
    spans = list(_roles(frame.get("roles", [])))
    for role in spans:
        label = long_label(role["label"])
        if label not in _WORDING and not label.startswith("R-"):
            if cause := role_fault(label, role["text"], roles):
                raise CxgError(cause)
            roles.append((label, role["text"]))
    status, cue, predicate = frame.get("status"), frame.get("cue"), frame.get("predicate")
    is_said = any(_holds(role, cue) for role in spans)
    return Meaning(
        roleset_name(frame["roleset"]),
        tuple(roles),
        _tense(frame.get("tense")),
        status=status if isinstance(status, str) and not is_said else None,
        predicate=str(predicate.get("text", "")) if isinstance(predicate, Mapping) else "",
        opening=next((role["text"] for role in spans if role.get("start") == 0), None),
        guessed=frame.get("guessed") is True,
        from_noun="v(n)" in str(frame.get("constructions")),
    )


def _tense(given: object) -> str | None:
    if given is not None and str(given).lower() not in TENSES:
        raise CxgError(f'"tense" must be {" or ".join(TENSES)}, not {given!r:.40}')
    return None if given is None else str(given).lower()


def _roles(roles: object) -> Iterator[Mapping[str, Any]]:
    if isinstance(roles, Mapping):
        roles = [{"label": label, "text": text} for label, text in roles.items()]
    for role in roles if isinstance(roles, list) else [None]:
        if not isinstance(role, Mapping) or {type(role.get(k)) for k in ("label", "text")} != {str}:
            raise CxgError('"roles" must be a list of objects, each with a "label" and a "text"')
        yield role


def _holds(role: Mapping[str, Any], cue: object) -> bool:
    if not isinstance(cue, Mapping):
        return False
    places = role.get("start"), cue.get("start"), cue.get("end"), role.get("end")
    numbers = [place for place in places if isinstance(place, int)]
    return len(numbers) == len(places) and numbers == sorted(numbers)


def _timed(meaning: Meaning, word: Unit | None) -> Meaning:
    features = word.features if word else {}
    found = features.get("tense", ())  # the future is a role, "will", in the present
    tense = next((tense if tense in TENSES else "present" for tense in found), None)
    aspects = tuple([aspect for aspect in ASPECTS if aspect in features.get("aspect", ())])
    from_noun = word.syn_class in ("n", "name") if word else meaning.from_noun
    return replace(meaning, tense=tense, aspects=aspects, from_noun=from_noun)
