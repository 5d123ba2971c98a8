"""Framesets as a flat table with a row for each role: what `-f csv` and DataFrames hold."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cxg.events.table import cut_note
from cxg.frames import FrameSet, Record

if TYPE_CHECKING:
    import pandas

COLUMNS = {
    "id": "string",
    "sentence": "string",
    "roleset": "string",
    "predicate": "string",
    "predicate_start": "Int64",
    "predicate_end": "Int64",
    "label": "string",
    "text": "string",
    "start": "Int64",
    "end": "Int64",
    "start_char": "Int64",
    "end_char": "Int64",
    "confidence": "Float64",
    "description": "string",
    "inventory": "string",
    "offset": "Int64",
    "error": "string",
    "constructions": "string",
    "status": "string",
    "cue": "string",
    "source": "string",
    "head": "string",
    "cut": "string",
}


def role_rows(frameset: FrameSet) -> Iterator[Record]:
    """A frame without roles, and a sentence without frames, still have a row."""
    sentence = {
        "id": frameset.id,
        "sentence": frameset.text,
        "offset": frameset.extras.get("offset"),
        "error": frameset.error,
        "cut": cut_note(frameset),
    }
    if not frameset.frames:
        yield sentence
    for frame in frameset:
        evoked = sentence | {
            "roleset": frame.roleset,
            "predicate": frame.predicate.text,
            "predicate_start": frame.predicate.start,
            "predicate_end": frame.predicate.end,
            "inventory": frame.extras.get("inventory"),
            "constructions": " ".join(frame.constructions) or None,
            "status": frame.status,
            "cue": frame.cue and frame.cue.text,
            "source": frame.source and frame.source.text,
        }
        rows = [evoked | r.to_record() | {"head": r.head and r.head.text} for r in frame.roles]
        yield from rows or [evoked]


def to_dataframe(framesets: Iterable[FrameSet] | FrameSet) -> "pandas.DataFrame":
    """A row for each role, with the columns of `-f csv`."""
    import pandas

    framesets = [framesets] if isinstance(framesets, FrameSet) else framesets
    rows = [row for frameset in framesets for row in role_rows(frameset)]
    return pandas.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
