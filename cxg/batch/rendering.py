"""The output formats. Each chunk is written alone, so a file is its chunks one after another.

To add one, give `FORMATS` a line. A table of rows needs only its columns and a function from a
frameset to its rows: `rows_format` adds kept columns, quoting and the guard against formulas.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from cxg.display import as_table
from cxg.errors import UsageError
from cxg.events import graph, table
from cxg.files import harmless, inert, inert_value, plain_name
from cxg.frames import FrameSet, Record
from cxg.interop.rows import COLUMNS, role_rows


class Entry(NamedTuple):
    """A frameset to write."""

    frameset: FrameSet
    kept: Record  # its row's values for --keep, by their output names


Entries = Iterable[Entry]

_RECORD_KEYS = """
    id text tokens frames mentions dates error offset pieces language
    meaning score alternatives trace
"""
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # to some readers, though not to JSON
_OTHER_PACKING = (".zip", ".zst", ".zstd", ".lz4", ".lzma", ".br", ".7z", ".tar", ".tgz")
_OTHER_FORMATS = (
    r"\.(xlsx?|ods|parquet|feather|arrow|pkl|sqlite|db|xml|html?|ya?ml|gexf|gml"
    r"|conllup?|conll(20)?09)"
)


@dataclass(frozen=True)
class Format:
    """How framesets become text."""

    render: Callable[[Entries], str]
    ending: str | None = None  # a pattern for the file names that imply it
    names: Sequence[str] | None = ()  # its own columns or keys; None if it cannot hold kept ones
    detailed: bool = False  # it holds --trace, --meaning and --n-best
    header: Callable[[Sequence[str]], str] = lambda kept: ""
    for_spreadsheets: bool = False  # Excel reads a file as UTF-8 only after a byte order mark
    of_events: bool = False  # its frames need a status
    of_texts: bool = False  # it shows what reading a whole text finds
    assemble: Callable[[Iterable[bytes]], bytes] | None = None  # the file, from all chunks' lines

    def kept_names(self, keep: Sequence[str], added: Sequence[str] = ()) -> list[str]:
        """What the kept columns are called here: one that clashes gets input_ before it.

        >>> FORMATS["csv"].kept_names(["date", "Label", "input_label"])
        ['date', 'input_input_Label', 'input_label']
        """
        own, names = {name.casefold() for name in (*(self.names or ()), *added)}, list(keep)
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

    def written(lines: Iterable[Iterable[object]]) -> str:
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(lines)
        return text.getvalue()

    def cells(entries: Entries) -> Iterator[list[object]]:
        for frameset, kept in entries:
            own = list(map(_kept_cell, kept.values()))
            for row in rows(frameset):
                yield [
                    inert_value(row.get(first)),
                    *own,
                    *(inert(row.get(name)) for name in others),
                ]

    return Format(
        lambda entries: written(cells(entries)),
        ending,
        columns,
        header=lambda kept: written([map(inert, [first, *kept, *others])]),
        for_spreadsheets=True,
    )


def _kept_cell(value: Any) -> object:
    if not isinstance(value, str):
        return None if value is None else json.dumps(value, ensure_ascii=False)
    return inert_value(value)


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
    from cxg.corpus.bracketed import write_lines

    return harmless("".join([write_lines(entry.frameset) for entry in entries]))


def _conll(entries: Entries) -> str:
    from cxg.corpus import gold_conll

    gold_conll.dump((entry.frameset for entry in entries), text := io.StringIO())
    return text.getvalue()


def _sketches(entries: Entries) -> str:
    sketches = (graph.sketch(*entry) for entry in entries)
    return "".join([json.dumps(s) + "\n" for s in sketches if s.entities or not s.follows])


def _graphml(lines: Iterable[bytes]) -> bytes:
    return graph.graphml(graph.Sketch(*json.loads(line)) for line in lines)


FORMATS = {
    "table": Format(_for_reading, detailed=True, of_texts=True),
    "jsonl": Format(
        _json_lines, r"\.jsonl|\.ndjson|\.json", _RECORD_KEYS.split(), detailed=True, of_texts=True
    ),
    "conll": Format(_conll, r"conll", names=None),
    "brackets": Format(_brackets, names=None),
    "csv": rows_format(list(COLUMNS), role_rows, r"\.csv"),
    "tsv": rows_format(list(COLUMNS), role_rows, r"\.tsv", "\t"),
    "events": replace(rows_format(table.COLUMNS, table.event_rows), of_events=True, of_texts=True),
    "graphml": Format(
        _sketches, r"\.graphml", graph.ATTRIBUTES, of_events=True, of_texts=True, assemble=_graphml
    ),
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
        if name.lower() == "events" and suffix in (".tsv", ".json", ".jsonl"):
            raise UsageError(f"-f events writes CSV: name the file .csv, not {suffix}")
        return name.lower()
    for known, format in FORMATS.items():
        if format.ending and re.search(f"({format.ending})$", file):
            return known
    if re.fullmatch(_OTHER_FORMATS, suffix):
        raise UsageError(f"cannot write {suffix}: choose with -f from {choices}")
    return "table"


def header(format: str, keep: Sequence[str] = ()) -> str:
    """What a file starts with."""
    return FORMATS[format].header(keep)


def render(
    framesets: Iterable[FrameSet],
    format: str,
    keep: Sequence[str] = (),
    kept: Iterable[Sequence[Any]] | None = None,
) -> str:
    """One chunk. For each frameset, `kept` has its values of `keep`."""
    values = (dict(zip_longest(keep, each)) for each in kept or repeat(()))
    return FORMATS[format].render(map(Entry, framesets, values))
