"""The cache's files: framesets as lines of JSON, and parses as JSON and plain arrays.

They carry no version, since a change to this file changes every key of the cache.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cxg.frames import Frame, FrameSet, Role
from cxg.parser.heads import Heads, RoleScorer
from cxg.parser.parsing import Parse
from cxg.sentence import Dependencies, Phrase, Sentence, Tree

_VECTORS = ("fences", "words", "evokes")


def frameset_line(frameset: FrameSet) -> str:
    """A frameset as one compact line."""
    sentence = frameset.sentence
    frames = [
        [f.roleset, f.predicate.start, f.predicate.end, f.head]
        + [[role.label, role.start, role.end] for role in f.roles]
        for f in frameset
    ]
    tree = sentence.tree and [sentence.tree.tags, sentence.tree.phrases]
    row = [sentence.id, sentence.tokens, tree, sentence.lemmas, frames, frameset.error]
    marked = [] if frameset.annotated is None else [sorted(frameset.annotated)]
    return json.dumps([*row, sentence.dependencies, *marked], separators=(",", ":")) + "\n"


def frameset(line: str) -> FrameSet:
    """The frameset of such a line."""
    id, tokens, tree, lemmas, rows, error, columns, *marked = json.loads(line)
    sentence = Sentence.from_tokens(tokens, id, tree and _tree(*tree), lemmas and tuple(lemmas))
    sentence = replace(sentence, dependencies=_dependencies(columns))
    span = sentence.span
    frames = [
        Frame(roleset, span(start, end), tuple([Role(r, span(a, b)) for r, a, b in roles]), head)
        for roleset, start, end, head, *roles in rows
    ]
    annotated = frozenset(marked[0]) if marked else None
    return FrameSet(sentence, tuple(frames), error, annotated=annotated)


def lines(path: Path) -> Iterator[str]:
    """A file's lines, lazily."""
    with path.open() as file:
        yield from file


def framesets(path: Path) -> Iterator[FrameSet]:
    """A file's framesets, lazily."""
    return map(frameset, lines(path))


def save_parses(path: Path, sentences: Sequence[list[Parse]], with_vectors: bool) -> None:
    """Vectors take 6 kB a token, and only the learned heuristic reads them."""
    rows = [
        [[p.tree.tags, p.tree.phrases, p.offset, p.near_misses, p.dependencies] for p in parses]
        for parses in sentences
    ]
    arrays: dict[str, Any] = {"trees": np.frombuffer(json.dumps(rows).encode(), np.uint8)}
    vectors = [p.vectors for parses in sentences for p in parses if p.vectors and with_vectors]
    for name in _VECTORS if vectors else ():
        arrays[name] = np.concatenate([getattr(each, name) for each in vectors])
        arrays[f"{name}_ends"] = np.cumsum([len(getattr(each, name)) for each in vectors])
    with path.open("wb") as file:
        np.savez(file, **arrays)


def load_parses(path: Path, heads: Heads | None = None) -> list[list[Parse]]:
    """With the parser's `heads`, the parses get their vectors back."""
    with np.load(path, allow_pickle=False) as arrays:
        rows = json.loads(arrays["trees"].tobytes())
        vectors: Iterator[RoleScorer] = iter(())
        if heads and "words" in arrays:
            parts = [np.split(arrays[name], arrays[f"{name}_ends"][:-1]) for name in _VECTORS]
            vectors = (RoleScorer(heads, *each) for each in zip(*parts, strict=True))
    return [
        [
            Parse(
                _tree(tags, phrases), offset, None, next(vectors, None), _phrases(missed)
            )._replace(dependencies=_dependencies(columns))
            for tags, phrases, offset, missed, columns in parses
        ]
        for parses in rows
    ]


class Replay:
    """A parser that gives the parses that it was last told."""

    def __init__(self) -> None:
        self.known: dict[tuple[str, ...], list[Parse]] = {}

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """The stored parses of these sentences."""
        return [self.known[sentence.tokens] for sentence in sentences]


def _tree(tags: list[str], phrases: Iterable[Any]) -> Tree:
    return Tree(tuple(tags), _phrases(phrases))


def _dependencies(columns: list[list[Any]] | None) -> Dependencies | None:
    return Dependencies._make(map(tuple, columns)) if columns else None


def _phrases(phrases: Iterable[Any]) -> tuple[Phrase, ...]:
    return tuple(map(Phrase._make, phrases))
