"""Which entities and dates an event's roles name."""

from cxg.events.event import Event
from cxg.frames import FrameSet, Mention, Role
from cxg.sentence import Span


def mentions_in(frameset: FrameSet, role: Role) -> list[Mention]:
    """The mention at a role's head, or one for each phrase that the role joins by "and" or "or"."""
    if not (head := role.head):
        return []
    mentions = frameset.mentions or ()
    at_head = [m for m in mentions if m.head.start < head.end and head.start < m.head.end]
    for group in (m for m in at_head if m.members and m.kind != "pronoun"):
        if _within(group.head, role.span):
            inside = [m for m in mentions if _within(m.head, group.head)]
            return list({m.referent: m for m in inside if m.referent in group.members}.values())
    return [m for m in at_head if not m.members or m.kind == "pronoun"][-1:]


def dates_of(frameset: FrameSet, event: Event) -> list[str]:
    """The values of the dates under `when`, but not those of an event within that phrase."""
    found = []
    for role in event.columns.get("when", ()) if frameset.dates else ():
        inner = [
            other.span
            for frame in frameset
            if _within(frame.predicate, role.span)
            for other in frame.roles
            if other.column == "when" and other.span != role.span
        ]
        found += [
            date.value
            for date in frameset.dates
            if date.span.start < role.end and role.start < date.span.end
            if not any(_within(date.span, span) for span in inner)
        ]
    return list(dict.fromkeys(found))


def _within(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
