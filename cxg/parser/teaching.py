"""Labelling many sources with a teacher, so that the work can stop, go on and be shared out."""

import re
import time
from collections.abc import Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cxg.english.text import tokenise
from cxg.errors import UsageError
from cxg.frames import FrameSet
from cxg.parser import labels
from cxg.parser.labelling import label_with_chances
from cxg.parser.parsing import Parser

Sources = Mapping[str, Sequence[FrameSet | str]]  # sentences, by the name of their labels' file

CHUNK = 320  # sentences: enough for those of one length to share a batch
SECONDS_BETWEEN_SAVES = 180


class Shard(NamedTuple):
    """One of `shards` processes that label the same sources, counted from 1."""

    number: int = 1
    shards: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        """From a text such as "2/4"."""
        match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(f"a shard is K/N, with K from 1 to N, not {text!r}")
        return cls(int(match[1]), int(match[2]))


def chunks(sizes: Mapping[str, int], shard: Shard) -> list[tuple[str, slice]]:
    """A shard's stretches of each source, so ordered that any start has them all in proportion.

    >>> [name for name, _ in chunks({"long": 3 * CHUNK, "short": CHUNK}, Shard())]
    ['long', 'long', 'short', 'long']
    """
    starts = [(name, start) for name, size in sizes.items() for start in range(0, size, CHUNK)]
    starts.sort(key=lambda at: (at[1] + CHUNK / 2) / max(sizes[at[0]], CHUNK))
    own = starts[shard.number - 1 :: shard.shards]
    return [(name, slice(start, start + CHUNK)) for name, start in own]


def label_sources(
    teacher: Parser, groups: Iterable[Sources], folder: Path, shard: Shard
) -> Generator[int, None, None]:
    """Label what `folder` lacks, a group after another, and yield each chunk's new sentences.

    All is saved when the generator ends or is closed, and every few minutes before.
    """
    folder.mkdir(parents=True, exist_ok=True)
    done = set(labels.read_folder(folder))
    suffix = (f".{shard.number}of{shard.shards}" if shard.shards > 1 else "") + labels.SUFFIX
    files: dict[Path, list[str]] = {}
    unsaved: set[Path] = set()
    saved = time.monotonic()
    try:
        for group in groups:
            for name, stretch in chunks({name: len(group[name]) for name in group}, shard):
                if lines := _new_lines(teacher, group[name][stretch], done):
                    path = folder / f"{name}{suffix}"
                    if path not in files:
                        files[path] = [*labels.read_file(path).values()] if path.exists() else []
                    files[path] += lines
                    unsaved.add(path)
                if time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
                    for path in unsaved:
                        labels.write_file(path, files[path], tightly=False)
                    unsaved, saved = set(), time.monotonic()
                yield len(lines)
    finally:
        for path, lines in files.items():
            labels.write_file(path, lines, tightly=True)


def _new_lines(teacher: Parser, sentences: Sequence[FrameSet | str], done: set[str]) -> list[str]:
    framesets = (FrameSet(tokenise(each)) if isinstance(each, str) else each for each in sentences)
    new = {key: each for each in framesets if (key := labels.key(each.tokens)) not in done}
    done.update(new)
    found = label_with_chances(teacher, new.values())
    return [labels.to_line(each, chances) for each, chances in found if each.sentence.tree]
