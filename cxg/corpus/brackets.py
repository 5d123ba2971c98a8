"""The starred bracket columns in which CoNLL files hold trees and roles.

Sarah   (TOP(S(NP*)   (ARG0*)
sleeps        (VP*)      (V*)
.               *))         *
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from cxg.sentence import Phrase

MAX_DEPTH = 500

_CELL = re.compile(r"((?:\([^()*]+)*)\*(\)*)")


class BracketError(ValueError):
    """A fault in the cell at `row`, for the reader to place in its file."""

    def __init__(self, cause: str, row: int) -> None:
        super().__init__(cause)
        self.row = row


def read_brackets(cells: Sequence[str], max_depth: int = MAX_DEPTH) -> list[Phrase]:
    """The labelled spans of a column, in the order in which they open.

    >>> [tuple(phrase) for phrase in read_brackets(["(S(NP*)", "*)"])]
    [('S', 0, 2), ('NP', 0, 1)]
    """
    spans: list[list[object]] = []
    opened: list[list[object]] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if (parts := _split_cell(cell)) is None:
            raise BracketError(f"{cell[:40]!r} is no bracket cell, such as * or (NP*)", row)
        labels, closings = parts
        for label in labels:
            opened.append([label, row])
            spans.append(opened[-1])
        if len(opened) > max_depth:
            raise BracketError(f"brackets are nested more than {max_depth} deep", row)
        if closings > len(opened):
            raise BracketError("unbalanced brackets: one closes that was never opened", row)
        for _ in range(closings):
            opened.pop().append(row + 1)
    if opened:
        unclosed = Phrase._make([*opened[-1], len(cells)])
        raise BracketError(f"unbalanced brackets: ({unclosed.label} never closes", unclosed.start)
    return [Phrase._make(span) for span in spans]


def write_brackets(spans: Iterable[Phrase], length: int) -> list[str]:
    """The column that `read_brackets` reads as these spans."""
    openings, closings = [""] * length, [""] * length
    for label, start, end in spans:
        openings[start] += f"({label}"
        closings[end - 1] += ")"
    return [f"{opening}*{closing}" for opening, closing in zip(openings, closings, strict=True)]


@lru_cache(maxsize=10_000)
def _split_cell(cell: str) -> tuple[list[str], int] | None:
    match = _CELL.fullmatch(cell.upper())
    return (match[1].split("(")[1:], len(match[2])) if match else None
