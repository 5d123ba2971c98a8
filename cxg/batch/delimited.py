"""The records of a CSV or TSV file, where a stray quotation mark costs no other record.

A record is first read as spreadsheets quote it, perhaps over several lines. If that fails, its
first line is taken alone, and reading goes on with the next.

Some lines can be read both ways, as one cell or as two rows with a quotation mark each:

    1,"Stop
    2,Go."

They are one cell, as pandas has it, unless tabs part their cells: a cell seldom holds a tab, and
many programs write TSV with no quoting. Either way the record says that it is in doubt.
"""

import csv
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

MAX_CELL = 100_000_000


class Cells(NamedTuple):
    """One record. `line` counts from 0, and `astray` says that its quotes make no sense."""

    line: int
    cells: list[str]
    astray: bool = False
    doubt: str = ""  # how it was read, if there was another way


def split(line: str, delimiter: str) -> list[str]:
    """One line's cells, whatever its quotation marks."""
    csv.field_size_limit(MAX_CELL)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def records(lines: Iterator[str], delimiter: str, width: int) -> Iterator[Cells]:
    r"""The records of a table with `width` columns.

    Between tabs, and in an only column, quotation marks that quote no cell are plain text.

    >>> [each.cells for each in records(iter(['1\t"Stop\n', '2\tGo."\n']), "\t", 2)]
    [['1', '"Stop'], ['2', 'Go."']]
    """
    csv.field_size_limit(MAX_CELL)
    again: deque[str] = deque()  # lines that a stray quotation mark had taken for its cell
    taken: list[str] = []

    def record_lines() -> Iterator[str]:
        # Only the last of those may open a cell of several lines: trying all takes square time.
        if again:
            taken.append(again.popleft())
            yield taken[0]
        if not again:
            for line in lines:
                taken.append(line)
                yield line

    number = 0
    while True:
        taken.clear()
        reader = csv.reader(record_lines(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        if not taken:
            return
        doubt = ""
        if cells is not None and _fits(cells, taken, delimiter, width):
            is_doubtful = len(taken) > 1 and _are_rows(taken, delimiter, width)
            if not (is_doubtful and delimiter == "\t" and width > 1):
                doubt = f"{len(taken)} lines are read as one row, though each could be a row"
                yield Cells(number, cells, doubt=doubt * is_doubtful)
                number += len(taken)
                continue
            doubt = f"{len(taken)} lines are read as rows, though they could be one"
        again.extend(taken[1:])
        line = taken[0].rstrip("\n")
        if delimiter == "\t" or width == 1:
            yield Cells(number, line.split(delimiter, -1 if width > 1 else 0), doubt=doubt)
        else:
            yield Cells(number, split(line, delimiter), astray=True)
        number += 1


def _fits(cells: list[str], lines: list[str], delimiter: str, width: int) -> bool:
    if width == 1:
        return len(cells) <= 1
    return delimiter != "\t" or len(lines) == 1 or len(cells) == width


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one record also read as whole rows."""
    if width == 1:
        return True
    if delimiter == "\t":
        return sum(line.count("\t") >= width - 1 for line in lines) > 1
    return all(len(split(line, delimiter)) == width for line in lines[1:] if line.strip())
