"""Events for pandas and NetworkX."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, groupby
from typing import TYPE_CHECKING

from cxg.documents.memory import Memory
from cxg.documents.reading import read
from cxg.events.aliases import read_aliases, with_aliases
from cxg.events.event import USUAL_KINDS, of_kinds, read_kinds
from cxg.events.graph import graph, sketch
from cxg.events.status import with_notes, with_status
from cxg.events.table import COLUMNS, event_rows
from cxg.files import StrPath
from cxg.frames import FrameSet

if TYPE_CHECKING:
    import networkx
    import pandas


def to_events(
    framesets: Iterable[FrameSet] | FrameSet,
    *,
    kinds: str | Iterable[str] = USUAL_KINDS,
    aliases: StrPath | Mapping[str, str] | None = None,
) -> "pandas.DataFrame":
    """A row for each event, with the columns of `-f events`. The options are those of the command.

    Framesets that are not from `Comprehender.read` are parsed again, each as a text of its own.
    """
    import pandas

    numbers = count()
    each = _each(framesets, lambda _: next(numbers), kinds, aliases)
    rows = [row for frameset in each for row in event_rows(frameset)]
    types = dict.fromkeys(COLUMNS, "string") | {"confidence": "Float64"}
    return pandas.DataFrame(rows, columns=list(COLUMNS)).astype(types)


def to_graph(
    framesets: Iterable[FrameSet] | FrameSet,
    text: Callable[[FrameSet], object] = lambda _: None,
    *,
    kinds: str | Iterable[str] = USUAL_KINDS,
    aliases: StrPath | Mapping[str, str] | None = None,
) -> "networkx.MultiDiGraph":
    """Entities joined by events, as in `-f graphml`.

    Of framesets that are not from `Comprehender.read`, a run for which `text` gives one value is
    read as a text.
    """
    return graph(map(sketch, _each(framesets, text, kinds, aliases)))


def _each(
    framesets: Iterable[FrameSet] | FrameSet,
    text: Callable[[FrameSet], object],
    kinds: str | Iterable[str],
    aliases: StrPath | Mapping[str, str] | None,
) -> Iterator[FrameSet]:
    given = map(_checked, [framesets] if isinstance(framesets, FrameSet) else framesets)
    wanted, names = read_kinds(kinds), read_aliases(aliases or {})
    for (is_read, _), run in groupby(given, lambda f: (f.mentions is not None, text(f))):
        for frameset in run if is_read else read(with_notes(run), Memory()):
            [frameset] = with_status([frameset])
            yield with_aliases(of_kinds(frameset, wanted), names)


def _checked(frameset: FrameSet) -> FrameSet:
    if not isinstance(frameset, FrameSet):
        raise TypeError(f"give framesets, as from grammar.pipe(texts), not {frameset!r:.40}")
    return frameset
