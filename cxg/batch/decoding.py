"""A user's file as text, with a message that names the line and the flag if it is not."""

import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from cxg.errors import InputError
from cxg.files import COMPRESSIONS

UNDECODED = re.compile("[\ud800-\udfff]")


def read_text(
    path: str, encoding: str, newline: str | None = None, size: int = -1
) -> Iterator[str]:
    """The lines of a plain, .gz or .xz file or of "-", in pieces of at most `size` characters."""
    opener = COMPRESSIONS.get(Path(path).suffix.lower(), open)
    source = sys.stdin.fileno() if path == "-" else path
    options = {"closefd": False} if path == "-" else {}
    line = 1
    try:
        with opener(
            source, "rt", encoding=encoding, errors="surrogateescape", newline=newline, **options
        ) as file:
            while piece := file.readline(size):
                if UNDECODED.search(piece):
                    raise undecodable(path, encoding, line)
                line += piece[-1] == "\n"
                yield piece.lstrip("\ufeff")  # joined files have a mark on later lines too
    except UnicodeError as error:
        raise undecodable(path, encoding) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from error


def read_exact_lines(path: str, encoding: str) -> Iterator[str]:
    """The lines that `wc -l` counts, so that a stray carriage return shifts no record."""
    for number, line in enumerate(read_text(path, encoding, newline="\n")):
        if line.endswith("\n"):
            yield line.rstrip("\r\n")
        elif line:  # a file with no line feed at all may be from an old Mac
            yield from line.removesuffix("\r").split("\r", 0 if number else -1)


def undecodable(path: str, encoding: str, line: int | None = None) -> InputError:
    cause = f"not {encoding.upper()} text: name its encoding with --encoding, such as cp1252"
    return InputError(cause, "standard input" if path == "-" else path, line)
