"""Status and columns for frames that came without them: a corpus's, or the neural backend's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from cxg.comprehension.given import GivenFrames
from cxg.documents.notes import Noter
from cxg.errors import UsageError
from cxg.fcg.units import InitialStructure
from cxg.frames import FrameSet
from cxg.grammar import storage
from cxg.parser.parsers import load_parser

NO_STATUS = (
    "status and events need written constructions for the language and its trees, and the bundled"
    " ones are for English constituency trees"
)


def with_status(framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    """The framesets, after the bundled written constructions have applied to any that lack status.

    A sentence without a tree gets one from the bundled parser, so the text must be English.
    """
    for frameset in framesets:
        yield frameset if all(frame.status for frame in frameset) else _applied(frameset)[0]


def with_notes(framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    """The same, but each also has the notes from which its text is read."""
    for frameset in framesets:
        if frameset._notes or frameset.error or "language" in frameset.extras:
            yield frameset
        else:
            applied, structures = _applied(frameset)
            yield from Noter(_given().derenderer.stages)([applied], [structures])


def _applied(frameset: FrameSet) -> tuple[FrameSet, list[InitialStructure]]:
    if frameset.sentence.dependencies:
        raise UsageError(NO_STATUS)
    parser = load_parser("gold" if frameset.sentence.tree else "bundled")
    framings = list(_given()(frameset, parser.parse([frameset.sentence])[0]))
    if not all(frame.status for frame in frameset):
        found = [frame for each in framings for _, frame in each.frames()]
        frameset = replace(frameset, frames=tuple(found))
    return frameset, [each.structure for each in framings]


@cache
def _given() -> GivenFrames:
    return GivenFrames(storage.load(storage.BUNDLED_GRAMMAR))
