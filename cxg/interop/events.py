"""Events for pandas and NetworkX."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from cxg.events.event import USUAL_KINDS, of_kinds, read_kinds
from cxg.events.graph import graph, sketch
from cxg.events.status import with_status
from cxg.events.table import COLUMNS, event_rows
from cxg.frames import FrameSet

if TYPE_CHECKING:
    import networkx
    import pandas


def to_events(
    framesets: Iterable[FrameSet] | FrameSet, *, kinds: str | Iterable[str] = USUAL_KINDS
) -> "pandas.DataFrame":
    """A row for each event, with the columns of `-f events`. `kinds` is as for `--kinds`."""
    import pandas

    rows = [row for frameset in _each(framesets, kinds) for row in event_rows(frameset)]
    types = dict.fromkeys(COLUMNS, "string") | {"confidence": "Float64"}
    return pandas.DataFrame(rows, columns=list(COLUMNS)).astype(types)


def to_graph(
    framesets: Iterable[FrameSet] | FrameSet,
    text: Callable[[FrameSet], object] = lambda _: None,
    *,
    kinds: str | Iterable[str] = USUAL_KINDS,
) -> "networkx.MultiDiGraph":
    """Entities joined by events, as in `-f graphml`.

    Short names are resolved within a text: a run of framesets for which `text` gives one value.
    """
    return graph(sketch(each, str(text(each))) for each in _each(framesets, kinds))


def _each(
    framesets: Iterable[FrameSet] | FrameSet, kinds: str | Iterable[str]
) -> Iterable[FrameSet]:
    given, wanted = [framesets] if isinstance(framesets, FrameSet) else framesets, read_kinds(kinds)
    return (of_kinds(frameset, wanted) for frameset in with_status(map(_checked, given)))


def _checked(frameset: FrameSet) -> FrameSet:
    if not isinstance(frameset, FrameSet):
        raise TypeError(f"give framesets, as from grammar.pipe(texts), not {frameset!r:.40}")
    return frameset
