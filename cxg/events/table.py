"""The table of events: what `-f events` and `to_events` hold."""

from collections.abc import Iterator
from functools import partial

from cxg.english.reading import read_span
from cxg.events.entities import dates_of, mentions_in
from cxg.events.event import OTHER, events
from cxg.frames import FrameSet, Record

HEADED = ("who", "what", "whom")
COLUMNS = (
    *("id", "sentence", "roleset", "description", "predicate", "status", "cue", "source"),
    *(*HEADED, "when", "where", "how", "why", OTHER),
    *(f"{name}_head" for name in HEADED),
    *("confidence", "cut", "kind", "polarity", "modality", "framenet", "verbnet", "amount"),
    *(f"{name}_{part}" for name in HEADED for part in ("name", "type")),
    *("source_name", "when_date"),
)
BETWEEN = "; "  # the roles of one cell


def cut_note(frameset: FrameSet) -> str | None:
    """What each row of a long sentence says, since it may lack a role or a negation."""
    pieces = frameset.extras.get("pieces")
    return f"cut into {len(pieces)} pieces" if pieces else None


def event_rows(frameset: FrameSet) -> Iterator[Record]:
    """A row for each event. An empty cell is None, or has no key."""
    read = partial(read_span, frameset.sentence)
    for event in events(frameset):
        frame, predicate, columns = event
        row = {
            "id": frameset.id,
            "sentence": frameset.text,
            "roleset": frame.roleset,
            "description": frame.description,
            "predicate": predicate,
            "status": frame.status,
            "cue": frame.cue and read(frame.cue),
            "source": frame.source and read(frame.source),
            "source_name": frame.extras.get("source_name"),
            "when_date": BETWEEN.join(dates_of(frameset, event)) or None,
            "confidence": frame.confidence,
            "cut": cut_note(frameset),
            "kind": frame.kind,
            "polarity": frame.polarity,
            "modality": frame.modality,
            "framenet": BETWEEN.join(frame.framenet) or None,
            "verbnet": BETWEEN.join(frame.verbnet) or None,
        }
        for name, roles in columns.items():
            row[name] = BETWEEN.join([read(role.span) for role in roles])
            if name in HEADED:
                whole = [role for role in roles if not role.label.startswith("C-")] or roles
                row[f"{name}_head"] = BETWEEN.join([read(r.head or r.span) for r in whole])
                found = [mention for role in whole for mention in mentions_in(frameset, role)]
                row[f"{name}_name"] = BETWEEN.join([m.name for m in found if m.name]) or None
                row[f"{name}_type"] = BETWEEN.join(dict.fromkeys([m.type for m in found])) or None
        if sums := [role.span for roles in columns.values() for role in roles if role.amount]:
            row["amount"] = BETWEEN.join(map(read, sorted(sums, key=lambda span: span.start)))
        yield row
