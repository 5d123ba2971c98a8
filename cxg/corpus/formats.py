"""The formats by name, and how to tell which one a file has."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from cxg.corpus import bracketed, conll05, conll09, gold_conll, jsonl, up1, up2
from cxg.corpus.tables import BLANK, Lines, Row, split_row
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, plain_name
from cxg.frames import FrameSet


class Format(NamedTuple):
    """A format's reader, its writer, and the names of its files."""

    parse: Callable[[Lines, StrPath], Iterator[FrameSet]]
    dump: Callable[[Iterable[FrameSet], IO[str]], None]
    file_name: str  # a pattern for how its files' names end


FORMATS = {
    "conll12": Format(gold_conll.parse, gold_conll.dump_conll2012, r"v\d+_gold_conll|conll(20)?12"),
    "gold_conll": Format(gold_conll.parse, gold_conll.dump, r"gold_conll|gold_skel|\.conll"),
    "conll05": Format(conll05.parse, conll05.dump, r"props"),
    "conll09": Format(conll09.parse, conll09.dump, r"conll(20)?09"),
    "up1": Format(up1.parse, up1.dump, r"\.conllu"),
    "up2": Format(up2.parse, up2.dump, r"\.conllup"),
    "jsonl": Format(jsonl.parse, jsonl.dump, r"\.jsonl"),
    "brackets": Format(bracketed.parse, bracketed.dump, r"\.brackets"),
}
DEPENDENCY_FORMATS = ("conll09", "up1", "up2")

_ROWS_TO_TELL = 1000


def output_format(name: str | None, path: StrPath) -> str:
    """The format that is named, or else the one that the file's name implies.

    >>> output_format(None, "dev.conll09.xz"), output_format("UP2", "-")
    ('conll09', 'up2')
    """
    if name is not None and name.lower() in FORMATS:
        return name.lower()
    for known, format in FORMATS.items():
        if name is None and re.search(f"({format.file_name})$", plain_name(path)):
            return known
    cause = f"unknown format {name!r}" if name else "the output's name does not tell its format"
    raise UsageError(f"{cause}: choose from {', '.join(FORMATS)}")


def recognise(lines: Iterator[tuple[int, str]], path: StrPath) -> tuple[str | None, Lines]:
    """A file's format by its first sentence, since names vary, and all of its lines again.

    An empty file has no format.
    """
    if plain_name(path).endswith((".brackets", ".patch")):
        return "brackets", lines
    seen: list[tuple[int, str]] = []
    rows: list[Row] = []
    for number, line in lines:
        seen.append((number, line))
        row = split_row(line)
        if re.match(r"\W*#\s*global\.columns\s*=.*\bUP:", line, re.IGNORECASE):
            return "up2", chain(seen, lines)
        if not rows and bracketed.is_line(line):
            return "brackets", chain(seen, lines)
        if not row or row[0].startswith("#"):
            continue
        if not rows and (format := _format_of_first_row(row, path, number)):
            return format, chain(seen, lines)
        if len(rows) > _ROWS_TO_TELL or (rows and rows[-1][0].isdigit() and row[0] == "1"):
            break
        rows.append(row)
    return (_dependency_format(rows) if rows else None), chain(seen, lines)


def _format_of_first_row(row: Row, path: StrPath, number: int) -> str | None:
    """None for the dependency formats, which one row does not tell apart."""
    cells = [cell for cell in " ".join(row).split(" ") if cell]
    numbered = re.fullmatch(r"\d+([-.]\d+)?", cells[0])
    if re.match(r'\{\s*["}]', " ".join(cells[:2])):
        return "jsonl"
    if len(cells) >= 6 and cells[1].isdigit() and cells[2].isdigit():
        tree = cells[5]
        if tree.rstrip(")").endswith("*") or (not numbered and tree[0] in "(-"):
            return "conll12" if gold_conll.is_conll2012(cells) else "gold_conll"
    if conll05.is_props_row(cells) and not (numbered and len(row) >= 10 and row[-1] == "-"):
        return "conll05"
    if numbered and len(row) >= 8:
        return None
    if len(cells) == 1 and ".words" in plain_name(path):
        raise InputError("only the words of CoNLL-2005: give the props file beside it", path)
    raise InputError(
        "not an annotated corpus: expected gold_conll, CoNLL-2012, CoNLL-2009, CoNLL-2005 props,"
        " Universal PropBank, JSON Lines or brackets",
        path,
        number,
    )


def _dependency_format(rows: list[Row]) -> str:
    """CoNLL-U has a token's head in the seventh column, and CoNLL-2009 has it in the ninth."""
    rows = [row for row in rows if row[0].isdigit() and len(row) > 8]
    if rows and all(row[6].isdigit() for row in rows):
        return "up2" if any(re.search(r":\d+-\d+$", row[-1]) for row in rows) else "up1"
    if any(row[8].upper() == "Y" for row in rows):
        return "up1"
    if any(len(row) >= 14 or row[8] not in BLANK for row in rows):
        return "conll09"
    return "up1"
