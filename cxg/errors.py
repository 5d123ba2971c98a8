"""The errors that a user can cause and mend."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike

_NAMES = (str, bytes, PathLike)


class CxgError(Exception):
    """A problem to report in one line, without a traceback."""


class UsageError(CxgError):
    """An option that names nothing known, or options that cannot go together."""


class InputError(CxgError):
    """A file that cannot be read as what it should be.

    >>> print(InputError("unbalanced brackets", "train.gold_conll", 12))
    train.gold_conll:12: unbalanced brackets
    """

    def __init__(self, cause: str, path: str | PathLike[str], line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class EncodingError(InputError):
    """A file that is not in the encoding that was asked for."""

    def __init__(self, encoding: str, path: str | PathLike[str], line: int) -> None:
        super().__init__(f"not {encoding.removesuffix('-sig').upper()} text", path, line)
        self.args = (encoding, path, line)


@contextmanager
def naming_the_flag() -> Iterator[None]:
    """For the commands that have --encoding: a file that does not decode says what to give."""
    try:
        yield
    except EncodingError as error:
        cause = f"{error.cause}: name its encoding with --encoding, such as cp1252 or utf-16"
        name = "standard input" if error.path == "-" else error.path
        raise InputError(cause, name, error.line) from error


def described(error: OSError) -> str:
    """A system error in one line, with its file if it has one."""
    place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, _NAMES) else ""
    return f"{place}{error.strerror or error}"


def require_extra(extra: str, *modules: str) -> None:
    """Say which extra to install if one of its modules is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise CxgError(
                f"{module} is missing: install it with pip install 'cxg-frames[{extra}]'"
            )
