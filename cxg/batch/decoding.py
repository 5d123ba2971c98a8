"""A user's file as text, with a message that names the line and the flag if it is not."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from cxg.errors import EncodingError, InputError
from cxg.files import open_text

UNDECODED = re.compile("[\ud800-\udfff]")


def read_text(
    path: str, encoding: str, newline: str | None = None, size: int = -1
) -> Iterator[str]:
    """The lines of a plain or compressed file or of "-", in pieces of at most `size` characters."""
    line = 1
    with naming_the_flag(), open_text(path, encoding, "surrogateescape", newline) as file:
        while piece := file.readline(size):
            if UNDECODED.search(piece):
                raise EncodingError(encoding, path, line)
            line += piece[-1] == "\n"
            yield piece.lstrip("\ufeff")  # joined files have a mark on later lines too


def read_exact_lines(path: str, encoding: str) -> Iterator[str]:
    """The lines that `wc -l` counts, so that a stray carriage return shifts no record."""
    for number, line in enumerate(read_text(path, encoding, newline="\n")):
        if line.endswith("\n"):
            yield line.rstrip("\r\n")
        elif line:  # a file with no line feed at all may be from an old Mac
            yield from line.removesuffix("\r").split("\r", 0 if number else -1)


@contextmanager
def naming_the_flag() -> Iterator[None]:
    """For the commands that have --encoding: a file that does not decode says what to give."""
    try:
        yield
    except EncodingError as error:
        advice = "name its encoding with --encoding, such as cp1252"
        advice = f"give --encoding {error.likely}" if error.likely else advice
        name = "standard input" if error.path == "-" else error.path
        raise InputError(f"{error.cause}: {advice}", name, error.line) from error
