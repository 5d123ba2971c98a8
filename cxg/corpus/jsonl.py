"""Our own records, one JSON object a line, as `FrameSet.to_record` makes them.

Another system's predictions need only `tokens`, and frames with token numbers and labels.
"""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from cxg.corpus.labels import long_label, roleset_name
from cxg.corpus.tables import Lines
from cxg.errors import CxgError, InputError
from cxg.files import StrPath, read_lines
from cxg.frames import Frame, FrameSet, Record, Role
from cxg.sentence import Sentence, Span

_FRAMESET_KEYS = {"id", "text", "tokens", "frames", "error"}
_FRAME_KEYS = {"roleset", "predicate", "roles", "guessed", "confidence", "description"}
# Another system may use these names for values of its own kind, which stay among the extras.
_SHARED_KEYS = {
    "constructions": list,
    "status": str,
    "cue": dict,
    "source": dict,
    "auxiliary": bool,
    "kind": str,
    "polarity": str,
    "copula": dict,
    "framenet": list,
    "verbnet": list,
}
_KINDS = {str: "a string", int: "a whole number", float: "a number", list: "a list"}


class RecordError(CxgError, ValueError):
    """A fault in one record, for the reader to place in its file."""


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream a file's records. One without an id is known by its position."""
    return parse(read_lines(path, encoding), path)


def parse(lines: Lines, path: StrPath) -> Iterator[FrameSet]:
    """The framesets of a file's lines."""
    stripped = ((number, line.lstrip("\ufeff").strip()) for number, line in lines)
    records = ((number, line) for number, line in stripped if line and line[0] != "#")
    for position, (number, line) in enumerate(records, 1):
        try:
            record = json.loads(line)
            if "\\ud" in line.lower():
                json.dumps(record, ensure_ascii=False).encode()
            yield from_record(record, str(position))
        except UnicodeError:
            raise InputError("an escape gives half of a character", path, number) from None
        except json.JSONDecodeError as error:
            cause = f"not one JSON record on a line: {error.msg} at column {error.colno}"
            raise InputError(cause, path, number) from None
        except (ValueError, RecursionError) as error:
            cause = str(error) if isinstance(error, ValueError) else "JSON is nested too deeply"
            raise InputError(cause, path, number) from None


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write a record a line."""
    for frameset in framesets:
        file.write(json.dumps(frameset.to_record(), ensure_ascii=False) + "\n")


def from_record(record: Record, default_id: str = "1") -> FrameSet:
    """The frameset that gave this record. Keys that we do not know become its extras.

    >>> frame = {"roleset": "go.02", "predicate": {"start": 0, "end": 1}, "roles": []}
    >>> from_record({"tokens": ["Go", "!"], "frames": [frame]}).frames[0].predicate.text
    'Go'
    """
    sentence = _sentence(record, default_id)
    frames = [_frame(frame, sentence) for frame in _required(record, "frames", list)]
    frames.sort(key=lambda frame: frame.predicate.start)
    extras = {key: value for key, value in record.items() if key not in _FRAMESET_KEYS}
    words, annotated = extras.get("annotated"), None  # or else it is a field of the user's own
    if type(words) is list and all(type(w) is int and 0 <= w < len(sentence.tokens) for w in words):
        annotated = frozenset(extras.pop("annotated"))
    error = _optional(record, "error", str)
    return FrameSet(sentence, tuple(frames), error, extras, annotated=annotated)


def _sentence(record: Record, default_id: str) -> Sentence:
    tokens = _required(record, "tokens", list)
    if not all(isinstance(token, str) for token in tokens):
        raise RecordError('"tokens" must be a list of strings')
    id = default_id if record.get("id") is None else str(record["id"])
    text = _optional(record, "text", str)
    text = " ".join(tokens) if text is None else text
    offsets, end, stated = [], 0, dict(_stated_offsets(record, tokens))
    for index, token in enumerate(tokens):
        start = stated.get(index, -1)
        if start < end or not text.startswith(token, start):
            start = text.find(token, end)
        if start < 0:  # another system has respelled its tokens
            return Sentence.from_tokens(tokens, id)
        offsets.append(start)
        end = start + len(token)
    return Sentence(id, text, tuple(tokens), tuple(offsets))


def _stated_offsets(record: Record, tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Where the spans say that their first and last tokens start."""
    for frame in _required(record, "frames", list):
        for span in [_required(frame, "predicate", dict), *_required(frame, "roles", list)]:
            if (start_char := _optional(span, "start_char", int)) is not None:
                yield _required(span, "start", int), start_char
            last = _required(span, "end", int) - 1
            if (end_char := _optional(span, "end_char", int)) and 0 <= last < len(tokens):
                yield last, end_char - len(tokens[last])


def _frame(record: Record, sentence: Sentence) -> Frame:
    roles = [read_role(role, sentence) for role in _required(record, "roles", list)]
    predicate = _span(_required(record, "predicate", dict), sentence)
    roles = [role for role in roles if (role.label, role.span) != ("V", predicate)]
    ours = {key: record[key] for key, kind in _SHARED_KEYS.items() if type(record.get(key)) is kind}
    if "polarity" in ours and isinstance(modality := record.get("modality"), str | None):
        ours["modality"] = modality
    known = {*_FRAME_KEYS, *ours}
    return Frame(
        roleset_name(_required(record, "roleset", str)),
        predicate,
        tuple(sorted(roles, key=lambda role: role.start)),
        guessed=record.get("guessed") is True,
        confidence=_optional(record, "confidence", float),
        description=_optional(record, "description", str),
        extras={key: value for key, value in record.items() if key not in known},
        constructions=tuple(map(str, ours.get("constructions", ()))),
        status=ours.get("status"),
        cue=_optional_span(ours, "cue", sentence),
        source=_optional_span(ours, "source", sentence),
        auxiliary=ours.get("auxiliary", False),
        kind=ours.get("kind"),
        polarity=ours.get("polarity"),
        modality=ours.get("modality"),
        copula=_optional_span(ours, "copula", sentence),
        framenet=tuple(map(str, ours.get("framenet", ()))),
        verbnet=tuple(map(str, ours.get("verbnet", ()))),
    )


def read_role(record: Record, sentence: Sentence) -> Role:
    """A role from its record."""
    return Role(
        long_label(_required(record, "label", str)),
        _span(record, sentence),
        _optional(record, "construction", str),
        _optional(record, "confidence", float),
        _optional(record, "description", str),
        _optional_span(record, "head", sentence),
        _optional(record, "column", str),
        read_role(noun, sentence) if (noun := _optional(record, "antecedent", dict)) else None,
        _optional(record, "entity", str),
        record.get("amount") is True,
    )


def _optional_span(record: Record, key: str, sentence: Sentence) -> Span | None:
    return _span(span, sentence) if isinstance(span := record.get(key), dict) else None


def _span(record: Record, sentence: Sentence) -> Span:
    start, end = _required(record, "start", int), _required(record, "end", int)
    if not 0 <= start < end <= len(sentence.tokens):
        raise RecordError(
            f"start {start} and end {end} are no span of {len(sentence.tokens)} tokens:"
            " they count from 0, and end is exclusive"
        )
    return sentence.span(start, end)


def _required(record: object, key: str, kind: type) -> Any:
    if (value := _optional(record, key, kind)) is None:
        raise RecordError(f'"{key}" is missing')
    return value


def _optional(record: object, key: str, kind: type) -> Any:
    if not isinstance(record, dict):
        raise RecordError(f'an object with "{key}" is due, not {json.dumps(record)[:40]}')
    value = record.get(key)
    if value is None or type(value) is kind or (kind is float and type(value) is int):
        return value
    raise RecordError(f'"{key}" must be {_KINDS.get(kind, "an object")}')
