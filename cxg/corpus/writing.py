"""From a stream of annotated sentences to a file in any format."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cxg.corpus import conll05
from cxg.corpus.formats import FORMATS, output_format
from cxg.errors import InputError
from cxg.files import COMPRESSIONS, StrPath, replacing
from cxg.frames import FrameSet


def write_corpus(framesets: Iterable[FrameSet], path: StrPath, format: str | None = None) -> None:
    """Write a plain or compressed file, whole or not at all, or standard output for "-".

    The format follows the file's name unless it is given. Props get a words file beside them.
    """
    format = output_format(format, path)
    with writing(path) as file:
        if format == "conll05" and path != "-":
            with writing(conll05.words_path(path)) as words:
                conll05.dump(framesets, file, words)
        else:
            FORMATS[format].dump(framesets, file)


@contextmanager
def writing(path: StrPath) -> Iterator[IO[str]]:
    """A text file that is compressed as its name says, and appears only when it is whole."""
    if path == "-" and sys.stdout.isatty():  # which the command guards against escape codes
        yield sys.stdout
        return
    if path == "-":
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="\n", closefd=False) as file:
            yield file
        return
    if Path(path).exists() and not Path(path).is_file():
        raise InputError("cannot write: not a regular file; give - for standard output", path)
    suffix = Path(path).suffix.lower()
    quickly = {"preset": 2} if suffix == ".xz" else {}  # the default takes minutes for OntoNotes
    with (
        replacing(path) as scratch,
        COMPRESSIONS.get(suffix, open)(
            scratch, "wt", encoding="utf-8", newline="\n", **quickly
        ) as file,
    ):
        yield file
