"""Status and columns for frames that came without them: a corpus's, or the neural backend's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from cxg.comprehension.given import GivenFrames
from cxg.frames import FrameSet
from cxg.grammar import storage
from cxg.parser.parsers import load_parser


def with_status(framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    """The framesets, after the bundled written constructions have applied to any that lack status.

    A sentence without a tree gets one from the bundled parser, so the text must be English.
    """
    for frameset in framesets:
        if all(frame.status for frame in frameset):
            yield frameset
            continue
        (parses,) = load_parser("gold" if frameset.sentence.tree else "bundled").parse(
            [frameset.sentence]
        )
        found = [frame for each in _given()(frameset, parses) for _, frame in each.frames()]
        yield replace(frameset, frames=tuple(found))


@cache
def _given() -> GivenFrames:
    return GivenFrames(storage.load(storage.BUNDLED_GRAMMAR))
