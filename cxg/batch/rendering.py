"""The output formats. Each chunk is written alone, so a file is its chunks one after another.

To add one, give `FORMATS` a line. A table of rows needs only its columns and a function from a
frameset to its rows: `rows_format` adds kept columns, quoting and the guard against formulas.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

from cxg.brackets import as_brackets
from cxg.display import as_table
from cxg.errors import UsageError
from cxg.files import harmless, inert, plain_name
from cxg.frames import FrameSet, Record
from cxg.interop.rows import COLUMNS, role_rows

Entries = Iterable[tuple[FrameSet, Record]]  # each with its kept values, by their output names

_RECORD_KEYS = "id text tokens frames error offset pieces meaning score alternatives trace"
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # to some readers, though not to JSON
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")
_OTHER_PACKING = (".zip", ".zst", ".zstd", ".lz4", ".lzma", ".br", ".7z", ".tar", ".tgz")
_OTHER_FORMATS = r"\.(xlsx?|ods|parquet|feather|arrow|pkl|sqlite|db|xml|html?|ya?ml|conllup?)"


@dataclass(frozen=True)
class Format:
    """How framesets become text."""

    render: Callable[[Entries], str]
    ending: str | None = None  # a pattern for the file names that imply it
    names: Sequence[str] | None = ()  # its own columns or keys; None if it cannot hold kept ones
    detailed: bool = False  # it holds --trace, --meaning and --n-best
    header: Callable[[Sequence[str]], str] = lambda kept: ""

    def kept_names(self, keep: Sequence[str]) -> list[str]:
        """What the kept columns are called here: one that clashes gets input_ before it.

        >>> FORMATS["csv"].kept_names(["date", "Label", "input_label"])
        ['date', 'input_input_Label', 'input_label']
        """
        own, names = {name.casefold() for name in self.names or ()}, list(keep)
        for place, name in enumerate(keep):
            if name.casefold() in own:
                while name.casefold() in {*own, *map(str.casefold, names)}:
                    name = f"input_{name}"
                names[place] = name
        return names


def rows_format(
    columns: Sequence[str],
    rows: Callable[[FrameSet], Iterable[Record]],
    ending: str | None = None,
    delimiter: str = ",",
) -> Format:
    """A CSV table. The kept columns come after its first column."""
    first, *others = columns

    def written(table: Iterable[Iterable[object]]) -> str:
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(table)
        return text.getvalue()

    def table(entries: Entries) -> Iterator[list[object]]:
        for frameset, kept in entries:
            cells = list(map(_kept_cell, kept.values()))
            for row in rows(frameset):
                yield [inert(row.get(first)), *cells, *(inert(row.get(name)) for name in others)]

    return Format(
        lambda entries: written(table(entries)),
        ending,
        columns,
        header=lambda kept: written([map(inert, [first, *kept, *others])]),
    )


def _kept_cell(value: Any) -> object:
    """A negative number is no formula, and must stay a number."""
    if not isinstance(value, str):
        return None if value is None else json.dumps(value, ensure_ascii=False)
    return value if _NEGATIVE.fullmatch(value) else inert(value)


def _for_reading(entries: Entries) -> str:
    text = io.StringIO()
    for frameset, kept in entries:
        sentence, *frames = as_table(frameset).split("\n")
        notes = [f"{name}: {'' if value is None else value}" for name, value in kept.items()]
        notes = [f"  ({harmless(' '.join(note.split()))})" for note in notes]
        print(sentence, *notes, *frames, "", sep="\n", file=text)
    return text.getvalue()


def _json_lines(entries: Entries) -> str:
    records = ({"id": each.id, **kept, **each.to_record()} for each, kept in entries)
    text = "".join([json.dumps(record, ensure_ascii=False) + "\n" for record in records])
    return _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _brackets(entries: Entries) -> str:
    return harmless("".join([as_brackets(frameset) for frameset, _ in entries]))


def _conll(entries: Entries) -> str:
    from cxg.corpus import gold_conll

    gold_conll.dump((frameset for frameset, _ in entries), text := io.StringIO())
    return text.getvalue()


FORMATS = {
    "table": Format(_for_reading, detailed=True),
    "jsonl": Format(_json_lines, r"\.jsonl|\.ndjson|\.json", _RECORD_KEYS.split(), detailed=True),
    "conll": Format(_conll, r"conll", names=None),
    "brackets": Format(_brackets, names=None),
    "csv": rows_format(list(COLUMNS), role_rows, r"\.csv"),
    "tsv": rows_format(list(COLUMNS), role_rows, r"\.tsv", "\t"),
}


def output_format(name: str | None, path: str) -> str:
    """The format that is named, or else the one that the file's name implies.

    >>> output_format(None, "frames.jsonl.gz"), output_format(None, "-")
    ('jsonl', 'table')
    """
    choices, file = ", ".join(FORMATS), plain_name(path)
    if (suffix := Path(file).suffix) in _OTHER_PACKING:
        raise UsageError(f"cannot write {suffix}: -o compresses to .gz, .xz or .bz2")
    if name is not None:
        if name.lower() not in FORMATS:
            raise UsageError(f"-f must be one of {choices}, not {name!r}")
        return name.lower()
    for known, format in FORMATS.items():
        if format.ending and re.search(f"({format.ending})$", file):
            return known
    if re.fullmatch(_OTHER_FORMATS, suffix):
        raise UsageError(f"cannot write {suffix}: choose with -f from {choices}")
    return "table"


def header(format: str, keep: Sequence[str] = ()) -> str:
    """What a file starts with."""
    return FORMATS[format].header(FORMATS[format].kept_names(keep))


def render(
    framesets: Iterable[FrameSet],
    format: str,
    keep: Sequence[str] = (),
    kept: Iterable[Sequence[Any]] | None = None,
) -> str:
    """One chunk. `kept` has each frameset's values of the columns in `keep`, or none of them."""
    names = FORMATS[format].kept_names(keep)
    values = (dict(zip(names, each or repeat(None), strict=False)) for each in kept or repeat(()))
    return FORMATS[format].render(zip(framesets, values, strict=False))
