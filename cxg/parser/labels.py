"""A teacher's trees and frames, kept without their words, and joined back to them.

A folder of labels has a file for each source, with a JSON list on each line:

    [checksum of the tokens, "TAG TAG ...", [label, step, length, ...], [frame, ...], chances]

A phrase's step is from the start of the one before. A frame is [roleset, start, length], and then
a label, a step from that start and a length for each role. A guessed roleset ends in "?".
The chances are the four lists of `Chances`, and may be left out.
"""

import hashlib
import json
import lzma
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from cxg.errors import InputError
from cxg.files import read_lines, replacing
from cxg.frames import Frame, FrameSet, Role
from cxg.parser.chances import Chances
from cxg.parser.training.corpora import Example
from cxg.sentence import Phrase, Sentence, Tree

SUFFIX = ".labels.xz"


def key(tokens: Sequence[str]) -> str:
    """What a sentence's labels are filed under."""
    return hashlib.blake2b(json.dumps(tokens).encode(), digest_size=6).hexdigest()


def to_line(labelled: FrameSet, chances: Chances) -> str:
    """The labels of a sentence that has a tree."""
    tree = labelled.sentence.tree
    assert tree
    phrases: list[str | int] = []
    previous = 0
    for name, start, end in tree.phrases:
        phrases += [name, start - previous, end - start]
        previous = start
    frames = []
    for frame in labelled:
        at = frame.predicate.start
        roles = [x for r in frame.roles for x in (r.label, r.start - at, r.end - r.start)]
        roleset = f"{frame.roleset}?" if frame.guessed else frame.roleset
        frames.append([roleset, at, frame.predicate.end - at, *roles])
    row = [key(labelled.tokens), " ".join(tree.tags), phrases, frames, chances]
    return json.dumps(row, separators=(",", ":")) + "\n"


def from_line(line: str, sentence: Sentence) -> Example:
    """The sentence with what `to_line` wrote for it."""
    _, tags, flat, rows, *chances = json.loads(line)
    phrases, start = [], 0
    for name, step, length in _triples(flat):
        start += step
        phrases.append(Phrase(name, start, start + length))
    span = sentence.span
    frames = [
        Frame(
            roleset.removesuffix("?"),
            span(at, at + length),
            tuple(
                [Role(name, span(at + step, at + step + n)) for name, step, n in _triples(roles)]
            ),
            guessed=roleset.endswith("?"),
        )
        for roleset, at, length, *roles in rows
    ]
    tree = Tree(tuple(tags.split()), tuple(phrases))
    labelled = FrameSet(replace(sentence, tree=tree), tuple(frames))
    return Example(labelled, range(len(sentence.tokens)), Chances(*chain(*chances)))


def _triples(flat: list[Any]) -> Iterator[tuple[Any, Any, Any]]:
    return zip(flat[::3], flat[1::3], flat[2::3], strict=True)


def read_file(path: Path) -> dict[str, str]:
    """A file's lines by their keys."""
    found = {}
    for number, line in read_lines(path):
        try:
            checksum, _, _, _, *_ = json.loads(line)
            found[checksum] = line
        except (ValueError, TypeError):
            raise InputError("not a line from cxg parser label", path, number) from None
    return found


def read_folder(folder: Path) -> dict[str, str]:
    """The lines of all label files in a folder, by their keys."""
    files = sorted(folder.glob(f"*{SUFFIX}"))
    return {checksum: line for file in files for checksum, line in read_file(file).items()}


def write_file(path: Path, lines: Iterable[str], tightly: bool) -> None:
    """Replace a file, whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_bytes(lzma.compress("".join(lines).encode(), preset=6 if tightly else 0))


def completed(gold: FrameSet, known: frozenset[int], line: str) -> Example:
    """The annotation, with the teacher's tree if it has none, and its frames on unknown words."""
    taught, whole, chances = from_line(line, gold.sentence)
    taken = known.union(*(range(frame.predicate.start, frame.predicate.end) for frame in gold))
    added = [frame for frame in taught if frame.evoking_token not in taken]
    frames = sorted([*gold.frames, *added], key=lambda frame: frame.predicate.start)
    sentence = gold.sentence if gold.sentence.tree else taught.sentence
    return Example(FrameSet(sentence, tuple(frames)), whole, chances.beside(taken))
