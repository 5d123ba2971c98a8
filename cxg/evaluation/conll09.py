"""The CoNLL-2009 shared task's labelled semantic score, for corpora whose roles are head words."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from cxg.corpus.selection import Selection
from cxg.evaluation.metrics import Items
from cxg.frames import Frame, FrameSet


def conll09(gold: FrameSet, predicted: FrameSet, kept: Selection) -> tuple[Items, Items]:
    """An item for each predicate's sense, and one for each role, whatever the sense."""
    return Counter(_items(kept.frames(gold))), Counter(_items(kept.frames(predicted)))


def _items(frames: Iterable[Frame]) -> Iterator[Hashable]:
    for frame in frames:
        yield frame.predicate.start, _sense(frame.roleset)
        for role in frame.roles:
            yield frame.predicate.start, role.label, role.start


def _sense(roleset: str) -> str:
    """The sense number without the lemma, or the whole name in an inventory that has no numbers.

    >>> _sense("give.01"), _sense("antaa.1"), _sense("Commerce_sell")
    ('1', '1', 'Commerce_sell')
    """
    sense = roleset.rpartition(".")[2] or roleset
    return sense.lstrip("0") if sense.isdigit() else sense
