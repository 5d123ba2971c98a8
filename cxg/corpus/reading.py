"""From a path that a user gives to a stream of annotated sentences."""

from collections.abc import Iterator
from pathlib import Path

from cxg.corpus import gold_conll
from cxg.errors import InputError
from cxg.files import StrPath, plain_name
from cxg.frames import FrameSet


def read_corpus(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream the sentences of a file, or of all corpus files below a folder."""
    for file in corpus_files(path):
        yield from gold_conll.load(file, encoding)


def corpus_files(path: StrPath) -> list[StrPath]:
    """The file itself, or a folder's corpus files in a fixed order.

    A joined release keeps each skeleton beside its `gold_conll`, which is then the one to read.
    """
    if not Path(path).is_dir():
        return [path]
    found = {
        file.with_name(plain_name(file)): file
        for file in sorted(Path(path).rglob("*"), reverse=True)
        if plain_name(file).endswith(("gold_conll", "gold_skel")) and file.name[0] != "."
    }
    files: list[StrPath] = [
        file
        for name, file in sorted(found.items())
        if not (name.name.endswith("skel") and name.with_name(name.name[:-4] + "conll") in found)
    ]
    if not files:
        raise InputError("no *gold_conll or *gold_skel file in this folder", path)
    return files
