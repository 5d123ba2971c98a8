"""Reading users' text files and writing ours safely."""

import bz2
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
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from cxg.errors import EncodingError, InputError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath] | None

DATA = Path(__file__).parent / "data"
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}

_FORMULA = re.compile(r"[\t\r]|[\s\u200b\ufeff]*[-=+@－＝＋＠]")
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)
_NUMBER = re.compile(
    r"[-+][$€£¥]?[.,]?[0-9]+([.,'’][0-9]+|[ \xa0\u202f][0-9]{3}(?![0-9]))*"
    r"([eE][-+]?[0-9]+|[.,])?[ \xa0]?[%$€£¥]? *"
)


def read_lines(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[tuple[int, str]]:
    """Stream the numbered lines of a plain or compressed file, or of standard input for "-"."""
    yield from enumerate(read_text(path, encoding), 1)


def read_text(
    path: StrPath, encoding: str, newline: str | None = None, size: int = -1
) -> Iterator[str]:
    """Those lines, in pieces of at most `size` characters. Any fault is an `InputError`."""
    opener, line = COMPRESSIONS.get(Path(path).suffix.lower(), open), 1
    try:
        source, options = (sys.stdin.fileno(), {"closefd": False}) if path == "-" else (path, {})
        with opener(source, "rb", **options) as file:
            if file.peek(8)[:8].decode(encoding, "ignore").count("\0") > 1:  # no text starts so
                raise EncodingError(encoding, path, line)
            text = io.TextIOWrapper(file, encoding, newline=newline)
            while piece := text.readline(size):
                line += piece[-1] == "\n"
                yield piece
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # it holds the bytes that were read ahead
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
        raise EncodingError(encoding, path, line) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from error


def as_paths(given: Paths) -> tuple[StrPath, ...]:
    """No path, one, or several.

    >>> as_paths(None), as_paths("a.patch"), as_paths(["a.patch", "b.patch"])
    ((), ('a.patch',), ('a.patch', 'b.patch'))
    """
    return (given,) if isinstance(given, str | os.PathLike) else tuple(given or ())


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


def require_writable(path: StrPath) -> None:
    """Refuse a read-only file, which the system would let us replace, and let root write."""
    file = Path(path)
    if file.is_file() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise InputError("cannot write: the file is read-only", path)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A scratch path whose content becomes that of `path` only if the block succeeds.

    A symbolic link stays, and its file is replaced. A pipe or a device is written to.
    """
    require_writable(target := Path(path))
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


def inert_value(cell: object) -> object:
    """The same for a value of a user's table, where a signed number must stay a number.

    >>> [inert_value(cell) for cell in ("-1,200.50", "+5.2%", "-1+2")]
    ['-1,200.50', '+5.2%', "'-1+2"]
    """
    return cell if isinstance(cell, str) and _NUMBER.fullmatch(cell) else inert(cell)


def harmless(text: str) -> str:
    r"""The text with all that a terminal would obey spelled out. JSON keeps its meaning.

    >>> print(harmless("\x1b[2J"))
    \u001b[2J
    """
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
