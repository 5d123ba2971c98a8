"""Reading users' text files and writing ours safely."""

import bz2
import codecs
import errno
import gzip
import hashlib
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO, Any

from cxg.errors import EncodingError, InputError

StrPath = str | os.PathLike[str]

DATA = Path(__file__).parent / "data"
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}

_FORMULA = re.compile(r"[\t\r]|[\s\u200b\ufeff]*[-=+@－＝＋＠]")
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)
# How files start that an encoding of single bytes would turn into garbage, with no error.
_TELLTALES = {
    "utf-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "utf-16-le": rb"[^\0]\0[^\0]\0",
    "utf-16-be": rb"\0[^\0]\0[^\0]",
    "utf-8": rb"\xef\xbb\xbf",
}


def read_lines(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[tuple[int, str]]:
    """Stream the numbered lines of a plain or compressed file, or of standard input for "-"."""
    with open_text(path, encoding) as lines:
        yield from enumerate(lines, 1)


@contextmanager
def open_text(
    path: StrPath, encoding: str, errors: str = "strict", newline: str | None = None
) -> Iterator[IO[str]]:
    """A plain or compressed file, or standard input for "-". Any fault is an `InputError`."""
    opener = COMPRESSIONS.get(Path(path).suffix.lower(), open)
    try:
        source, options = (sys.stdin.fileno(), {"closefd": False}) if path == "-" else (path, {})
        with opener(source, "rb", **options) as file:
            start = file.peek(4)
            likely = next((name for name, sign in _TELLTALES.items() if re.match(sign, start)), "")
            if not codecs.lookup(encoding).name.startswith(likely[: len("utf-16")]):
                raise EncodingError(encoding, path, likely=likely)
            yield io.TextIOWrapper(file, encoding, errors, newline)
    except UnicodeError as error:
        raise EncodingError(encoding, path) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from error


def plain_name(path: StrPath) -> str:
    """A file's name in lower case, without its compression suffix.

    >>> plain_name("ewt/Dev.gold_conll.xz")
    'dev.gold_conll'
    """
    name = Path(Path(path).name.lower())
    return name.stem if name.suffix in COMPRESSIONS else name.name


def path_order(path: PurePath) -> tuple[str, ...]:
    """A key that sorts paths alike on every system. By themselves, Windows's ignore case."""
    return path.parts


def files_below(path: Path) -> list[Path]:
    """The files below a folder, in the same order on every system, or else the path itself."""
    if not path.is_dir():
        return [path]
    return sorted((file for file in path.rglob("*") if file.is_file()), key=path_order)


def checksum(*paths: StrPath) -> str:
    """The SHA-256 of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A scratch path whose content becomes that of `path` only if the block succeeds.

    A symbolic link stays, and its file is replaced. A pipe or a device is written to.
    """
    target = Path(path)
    is_stream = target.exists() and not target.is_file()
    is_stream |= target.absolute().as_posix().startswith(("/dev/stdout", "/dev/fd/"))
    try:
        with _pouring_into(target) if is_stream else _swapping(target) as scratch:
            yield scratch
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "nothing reads from it" if error.errno == errno.ENXIO else error.strerror
        raise InputError(f"cannot write: {cause}", path) from error


@contextmanager
def _swapping(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        yield scratch
        with suppress(OSError):  # there may be no earlier file
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _pouring_into(path: Path) -> Iterator[Path]:
    def without_waiting(name: str, flags: int) -> int:
        os.set_blocking(descriptor := os.open(name, flags | os.O_NONBLOCK), True)
        return descriptor

    with tempfile.TemporaryDirectory() as folder:
        yield (scratch := Path(folder, "scratch"))
        opener = without_waiting if path.is_fifo() else None
        with scratch.open("rb") as whole, open(path, "ab", opener=opener) as stream:
            shutil.copyfileobj(whole, stream)


def inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def harmless(text: str) -> str:
    r"""The text with all that a terminal would obey spelled out. JSON keeps its meaning.

    >>> print(harmless("\x1b[2J"))
    \u001b[2J
    """
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
