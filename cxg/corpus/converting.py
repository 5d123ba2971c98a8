"""From one format to another, with an account of what the new one cannot hold.

The account is measured: each sentence is written, read back, and compared with what went in.
"""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cxg.corpus.formats import DEPENDENCY_FORMATS, FORMATS
from cxg.corpus.head_words import head_word
from cxg.corpus.up2 import span_roles
from cxg.errors import CxgError, InputError
from cxg.frames import Frame, FrameSet, Role

# What no reader keeps, by the format that is read.
UNREAD = {
    "gold_conll": "frame file names",
    "conll12": "CoNLL-2012's speakers, names, word senses and coreference",
    **dict.fromkeys(("up1", "up2"), "multiword tokens, empty nodes, DEPS and MISC"),
}
_IN_EVERY_FORMAT = ("roleset", "predicate", "roles")


def convert(framesets: Iterable[FrameSet], format: str, losses: Counter[str]) -> Iterator[FrameSet]:
    """The framesets, made fit for `format`. `losses` counts the sentences with each loss."""
    numbers: Counter[str] = Counter()
    for original in framesets:
        frameset = original
        if format in DEPENDENCY_FORMATS:
            frameset = replace(
                original, frames=tuple(_heads(f, original, format) for f in original)
            )
            if format != "up2" and frameset.frames != original.frames:
                losses["spans are reduced to their head words"] += 1
        elif format != "jsonl":
            frameset = replace(original, frames=tuple(_spans(f, original) for f in original))
            if frameset.frames != original.frames:
                losses["spans take the place of head words"] += 1
        losses.update(_losses(frameset, format, numbers))
        yield frameset


def _heads(frame: Frame, frameset: FrameSet, format: str) -> Frame:
    sentence, token = frameset.sentence, frame.evoking_token
    frame = replace(frame, predicate=sentence.span(token, token + 1), head=None)
    if all(role.end - role.start == 1 for role in frame.roles):
        return frame
    if sentence.tree is None:
        raise CxgError(
            f"sentence {sentence.id}: {format} holds head words, and this sentence has no tree"
            " to find those of its spans"
        )
    heads = [head_word(sentence.tree, role.start, role.end) for role in frame.roles]
    roles = [
        replace(role, span=sentence.span(head, head + 1))
        for role, head in zip(frame.roles, heads, strict=True)
    ]
    roles.sort(key=lambda role: (role.start, role.label))
    spans = [{"label": role.label, "start": role.start, "end": role.end} for role in frame.roles]
    extras = {**frame.extras, "spans": spans} if format == "up2" else frame.extras
    return replace(frame, roles=tuple(roles), extras=extras)


def _spans(frame: Frame, frameset: FrameSet) -> Frame:
    if not (roles := span_roles(frame, frameset)):
        return frame
    extras = {key: value for key, value in frame.extras.items() if key != "spans"}
    return replace(frame, roles=tuple(roles), extras=extras)


def _losses(frameset: FrameSet, format: str, numbers: Counter[str]) -> Iterator[str]:
    text = io.StringIO()
    FORMATS[format].dump([frameset], text)
    try:
        back = next(FORMATS[format].parse(enumerate(text.getvalue().split("\n"), 1), "-"), None)
    except InputError as error:
        raise CxgError(f"sentence {frameset.id}: {format} cannot hold it: {error.cause}") from None
    if back is None:
        yield "a sentence without tokens is left out"
        return
    id = back.id
    if format in ("conll05", "conll09", "conll12"):  # a sentence is known by its position there
        document = id.rstrip("01")
        id = f"{document}{int(id[-1]) + numbers[document]}"
        numbers[document] += 1
    before, after = _aspects(frameset, frameset.id), _aspects(back, id)
    yield from (loss for loss in before if before[loss] != after[loss])


def _aspects(frameset: FrameSet, id: str) -> dict[str, object]:
    frames = sorted(frameset, key=lambda frame: frame.evoking_token)
    notes = [
        {key: value for key, value in f.to_record().items() if key not in _IN_EVERY_FORMAT}
        for f in frames
    ]
    return {
        "the id changes": id,
        "it changes which words count as annotated": frameset.annotated,
        "a word is respelled": frameset.tokens,
        "the text's own spacing is lost": frameset.text,
        "the tree and tags are lost": frameset.sentence.tree,
        "the dependency tree, lemmas or tags are lost": frameset.sentence.dependencies,
        "a roleset loses its sense number or is respelled": [frame.roleset for frame in frames],
        "a role is respelled or lost": [
            sorted((role.start, role.end, role.label) for role in frame.roles) for frame in frames
        ],
        "constructions, confidences, descriptions, errors or other keys are lost": (
            notes,
            [note for frame in frames for role in frame.roles for note in _notes(role)],
            frameset.error,
            dict(frameset.extras),
        ),
    }


def _notes(role: Role) -> list[object]:
    notes = (role.construction, role.confidence, role.description, role.head)
    return [note for note in notes if note is not None]
