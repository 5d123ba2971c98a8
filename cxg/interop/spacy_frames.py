"""How a spaCy `Doc` keeps its frames, mentions and dates, and the extensions that give them.

The frames are kept as plain lists in the attributes of a span group, which spaCy carries between
processes and into any DocBin. They count characters, so a later component may merge tokens,
which real spans would not survive. `Doc.from_docs` drops such attributes but carries user data, so
the same lists stand there too.
"""

import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup, Token

from cxg.frames import FrameSet

SPANS_KEY = "cxg"
FORMAT_VERSION = 3
EXTENSION = "cxg_frames"
_MENTION, _DATE = " mention", " date"  # in place of a roleset, which has no space
_USER_DATA = ("._.", EXTENSION)  # as of a token, so that spaCy shifts the offset that follows


class Role(NamedTuple):
    """A role, with its span of the document."""

    label: str
    span: Span
    confidence: float | None
    description: str | None
    head: Span | None = None

    @property
    def text(self) -> str:
        """The role's words."""
        return self.span.text


class Frame(NamedTuple):
    """A frame, with its spans of the document."""

    roleset: str
    predicate: Span
    roles: list[Role]
    confidence: float | None
    description: str | None
    constructions: tuple[str, ...] = ()
    status: str | None = None
    cue: Span | None = None
    source: Span | None = None


class Mention(NamedTuple):
    """A mention, with its spans of the document."""

    span: Span
    head: Span
    kind: str
    type: str
    referent: int
    name: str | None


class Date(NamedTuple):
    """A date, with its span of the document."""

    span: Span
    value: str


def set_extensions() -> None:
    """Give documents and spans their `_.frames`, `_.mentions` and `_.dates`, if those are free."""
    getters = {"frames": _frames, "mentions": _mentions, "dates": _dates}
    containers: tuple[type[Doc | Span], ...] = Doc, Span
    for container, (name, getter) in product(containers, getters.items()):
        if not container.has_extension(name):
            container.set_extension(name, getter=getter)
        elif container.get_extension(name)[2] is not getter:
            cause = f"{container.__name__}._.{name} is another extension's, and holds no cxg {name}"
            warnings.warn(cause, stacklevel=2)
    if not Token.has_extension(EXTENSION):
        Token.set_extension(EXTENSION, default=None)


def rows(frameset: FrameSet, offset: int) -> Iterator[list[Any]]:
    """Each frame as a row for its predicate, and then one for each role. Then the other spans.

    The sentence starts at `offset` in its document. A row's further spans count from its own
    start, so they need no shift when documents are joined.
    """

    def characters(span: Any, shift: int) -> list[int]:
        return [span.start_char + shift, span.end_char + shift]

    def row(label: str, span: Any, item: Any, *further: Any) -> list[Any]:
        others = [other and characters(other, -span.start_char) for other in further]
        return [label, *characters(span, offset), item.confidence, item.description, *others]

    for frame in frameset:
        predicate = row(frame.roleset, frame.predicate, frame, frame.cue, frame.source)
        roles = [row(role.label, role.span, role, role.head) for role in frame.roles]
        yield [[*predicate, frame.status, list(frame.constructions)], *roles]
    for each in frameset.mentions or ():
        head = characters(each.head, -each.span.start_char)
        yield [[_MENTION, *characters(each.span, offset), head, *each[2:6]]]
    for date in frameset.dates:
        yield [[_DATE, *characters(date.span, offset), date.value]]


def keep(doc: Doc, frames: list[Any]) -> None:
    """Put the rows of frames in the document, in place of any that it has."""
    frames.sort(key=_start)
    attrs = {"format_version": FORMAT_VERSION, "frames": frames}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs)
    for key in _parts(doc):
        del doc.user_data[key]
    doc.user_data[(*_USER_DATA, 0, None)] = frames  # type: ignore[index]


def _kept(doc: Doc) -> list[Any]:
    if SPANS_KEY not in doc.spans:
        return []
    if "frames" not in doc.spans[SPANS_KEY].attrs:
        if not (parts := _parts(doc)):
            cause = (
                "this Doc has lost its frames: run the cxg component on it, or carry them through"
                f" JSON with doc.to_json(underscore=[{EXTENSION!r}])"
            )
            warnings.warn(cause, stacklevel=5)
            return []
        joined = [
            [[label, start + key[2], end + key[2], *notes] for label, start, end, *notes in frame]
            for key in parts
            for frame in doc.user_data[key]
        ]
        keep(doc, joined)
    frames: list[Any] = doc.spans[SPANS_KEY].attrs["frames"]
    return frames


def _parts(doc: Doc) -> list[Any]:
    """The keys of the user data that hold frames: one for each document that was joined."""
    keys: Iterable[Any] = doc.user_data
    return [key for key in keys if isinstance(key, tuple) and key[:2] == _USER_DATA]


def _start(frame: list[Any]) -> int:
    return int(frame[0][1])


def _frames(item: Doc | Span) -> list[Frame]:
    """The frames whose predicates start within a document or a span."""
    doc = item.doc

    def span(bounds: Any, origin: int = 0, label: str = "") -> Any:
        if bounds is None:
            return None
        start, end = bounds
        return doc.char_span(origin + start, origin + end, label, alignment_mode="expand")

    def role(row: list[Any]) -> Role:
        label, start, end, confidence, description, head, *_ = *row, None  # version 1 has no head
        return Role(label, span((start, end), 0, label), confidence, description, span(head, start))

    def frame(predicate: list[Any], *roles: list[Any]) -> Frame:
        name, start, end, confidence, description, *more = predicate
        cue, source, status, constructions = more or (None, None, None, ())
        return Frame(
            *(name, span((start, end), 0, name), list(map(role, roles)), confidence, description),
            *(tuple(constructions), status, span(cue, start), span(source, start)),
        )

    return [frame(*each) for each in _within(item) if each[0][0] not in (_MENTION, _DATE)]


def _mentions(item: Doc | Span) -> list[Mention]:
    """The mentions that start within a document or a span."""
    found = [first[1:] for first, *_ in _within(item) if first[0] == _MENTION]
    return [
        Mention(_span(item, start, end), _span(item, start + head[0], start + head[1]), *rest)
        for start, end, head, *rest in found
    ]


def _dates(item: Doc | Span) -> list[Date]:
    """The same for dates."""
    found = [first[1:] for first, *_ in _within(item) if first[0] == _DATE]
    return [Date(_span(item, start, end), value) for start, end, value in found]


def _span(item: Doc | Span, start: int, end: int) -> Any:
    return item.doc.char_span(start, end, alignment_mode="expand")


def _within(item: Doc | Span) -> list[Any]:
    kept, whole = _kept(item.doc), item[:]
    first, last = (bisect_left(kept, at, key=_start) for at in (whole.start_char, whole.end_char))
    return kept[first:last]
