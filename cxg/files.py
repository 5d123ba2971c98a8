"""Reading users' text files and writing ours safely."""

import gzip
import hashlib
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from cxg.errors import InputError

StrPath = str | os.PathLike[str]

DATA = Path(__file__).parent / "data"
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}

_FORMULA = re.compile(r"[\t\r]|[\s\u200b\ufeff]*[-=+@－＝＋＠]")


def read_lines(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[tuple[int, str]]:
    """Stream the numbered lines of a plain, .gz or .xz file, or of standard input for "-"."""
    try:
        with _open_text(path, encoding) as lines:
            yield from enumerate(lines, 1)
    except UnicodeError as error:
        raise InputError(f"not {encoding.removesuffix('-sig').upper()} text", path) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from error


def _open_text(path: StrPath, encoding: str) -> IO[str]:
    if path == "-":
        return open(sys.stdin.fileno(), encoding=encoding, closefd=False)
    opener = COMPRESSIONS.get(Path(path).suffix.lower(), open)
    text: IO[str] = opener(path, "rt", encoding=encoding)
    return text


def plain_name(path: StrPath) -> str:
    """A file's name in lower case, without its compression suffix.

    >>> plain_name("ewt/Dev.gold_conll.xz")
    'dev.gold_conll'
    """
    name = Path(Path(path).name.lower())
    return name.stem if name.suffix in COMPRESSIONS else name.name


def checksum(*paths: StrPath) -> str:
    """The SHA-256 of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block succeeds."""
    target = Path(path)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", path) from error
    finally:
        scratch.unlink(missing_ok=True)


def inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
