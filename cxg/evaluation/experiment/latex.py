"""A printed table in LaTeX, fitted to the page of the `article` class.

In a table that is too wide, the corpus and the configuration become headings between the rows, and
the widest columns are wrapped. If that is not enough, the columns are dealt out over several
tables, each of which repeats those that name a row. Widths are generous estimates, in em.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from cxg.evaluation.experiment.typesetting import Printed

LINES_ON_A_PAGE = 40
PAGE = 38.0  # of a line in \footnotesize, at 10, 11 or 12 points
GAP = 0.8  # between two columns
LONGEST_WORD = 10.0  # a longer one may be broken

_HEADINGS = ("corpus", "configuration")
_WIDTHS = {
    **dict.fromkeys(" ~.,:;!'|[]()-fijlt", 0.34),
    **dict.fromkeys("0123456789acegorsz/_", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("MW", 1.03),
}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[*"}  # which would continue a \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "−": "$-$"}
)
_SPACE = re.compile(r"(?<![0-9],)(?<!<) ")  # where a line may end: not in an interval, or after <


def latex(table: Printed, label: str) -> str:
    """Floats, or a `longtable` where one page would not hold the rows."""
    cells = [[" ".join(cell.split()) for cell in row] for row in (table.header, *table.rows)]
    columns, moved = list(zip(*cells, strict=True)), 0
    if sum(max(map(_width, column)) + GAP for column in columns) > PAGE:
        moved = len(list(takewhile(_HEADINGS.__contains__, table.header[:-1])))
    headings = [": ".join(row[:moved]) for row in cells[1:]]
    columns, numeric = columns[moved:], table.numeric[moved:]
    caption = rf"\caption{{{' '.join(table.caption.split()).translate(_ESCAPES)}}}"
    title = rf"{caption}\label{{tab:{label.replace('_', '-')}}}"
    parts = []
    for places in _dealt([_narrowest(column) for column in columns], numeric):
        own = [columns[place] for place in places], [numeric[place] for place in places]
        parts.append(_part(*own, headings, title))
        title = f"{caption[:-1]} Continued.}}"
    return "\n".join([r"% \usepackage{booktabs,longtable}", *parts])


def _dealt(widths: Sequence[float], numeric: Sequence[bool]) -> Iterator[list[int]]:
    """The columns of each table."""
    names = list(range([*numeric, True].index(True)))
    while sum(widths[place] + GAP for place in names) > PAGE - LONGEST_WORD - GAP:
        names.pop()
    part = list(names)
    for place in range(len(names), len(widths)):
        if sum(widths[each] + GAP for each in (*part, place)) > PAGE:
            yield part
            part = list(names)
        part.append(place)
    yield part


def _part(
    columns: Sequence[Sequence[str]], numeric: Sequence[bool], headings: Sequence[str], title: str
) -> str:
    widths = _wrapped_widths(columns)
    kinds, texts, heights = "", [], []
    for column, is_numeric, width in zip(columns, numeric, widths, strict=True):
        kinds += f"p{{{width:.1f}em}}" if width else "lr"[is_numeric]
        texts.append([_cell(cell, width, is_numeric) for cell in column])
        heights.append([math.ceil(1.2 * _width(cell) / width) if width else 1 for cell in column])
    end = r" \tabularnewline" if widths[-1] else r" \\"  # which \raggedright takes for its own
    header, *rows = (" & ".join(row) + end for row in zip(*texts, strict=True))
    body = []
    for heading, group in groupby(zip(headings, rows, strict=True), lambda pair: pair[0]):
        if heading:
            text = rf"\emph{{{heading.translate(_ESCAPES)}}}"
            body.append(rf"\addlinespace\multicolumn{{{len(columns)}}}{{l}}{{{text}}} \\*")
        body += [row for _, row in group]
    lines = sum(map(max, zip(*heights, strict=True))) + 1.5 * (len(body) - len(rows))
    head, size = [r"\toprule", header, r"\midrule"], r"\footnotesize\setlength{\tabcolsep}{0.4em}"
    if lines > LINES_ON_A_PAGE + 1:
        start = [rf"{{{size}", rf"\begin{{longtable}}{{{kinds}}}", title + r" \\"]
        start += [*head, r"\endfirsthead", *head, r"\endhead"]
        finish = [r"\end{longtable}}"]
    else:
        start = [r"\begin{table}", rf"\centering{size}", title, rf"\begin{{tabular}}{{{kinds}}}"]
        start += head
        finish = [r"\end{tabular}", r"\end{table}"]
    return "\n".join([*start, *body, r"\bottomrule", *finish, ""])


def _wrapped_widths(columns: Sequence[Sequence[str]]) -> list[float | None]:
    """None for a column that stays as it is. Headers are wrapped first, and then wide cells."""
    whole = [max(map(_width, column)) for column in columns]
    room = PAGE - GAP * len(columns)
    if sum(whole) <= room:
        return [None] * len(columns)
    least = list(map(_narrowest, columns))
    widths = [max([low, *map(_width, c[1:])]) for low, c in zip(least, columns, strict=True)]
    limit = min(max(widths), PAGE)
    while sum(widths) > room and limit > 0:
        limit -= 0.1
        widths = [max(low, min(width, limit)) for low, width in zip(least, widths, strict=True)]
    return [width if width < full else None for width, full in zip(widths, whole, strict=True)]


def _cell(text: str, width: float | None, is_numeric: bool) -> str:
    if width is None:
        return text.translate(_ESCAPES)
    words = []
    for word in _SPACE.split(text):
        pieces = list(word) if _width(word) > width else [word]
        words.append(r"\allowbreak{}".join(p.translate(_ESCAPES).replace(" ", "~") for p in pieces))
    return (r"\raggedleft " if is_numeric else r"\raggedright ") + " ".join(words)


def _narrowest(column: Sequence[str]) -> float:
    return min(max(_width(word) for cell in column for word in _SPACE.split(cell)), LONGEST_WORD)


def _width(text: str) -> float:
    return 0.2 + sum(_WIDTHS.get(character, 0.84) for character in text)
