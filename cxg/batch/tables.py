"""Texts with ids, from JSON Lines and CSV. A bad row is refused alone, so the run goes on."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cxg.batch.decoding import UNDECODED
from cxg.errors import InputError

ROWS_ABOVE_HEADER = 20
MAX_CELL = 100_000_000


class Fields(NamedTuple):
    text: str = "text"
    id: str | None = None  # "id" if there is one, or else the row's number


class Row(NamedTuple):
    id: str | None
    text: str
    error: str | None = None


def json_rows(lines: Iterable[str], path: str, fields: Fields) -> Iterator[Row]:
    first = True
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if first and not isinstance(record, dict):
            raise InputError("not JSON Lines, which has one JSON object on each line", path, number)
        if first and (missing := _missing(fields, record)):
            raise InputError(missing, path, number)
        first = False
        row = _json_row(record, fields)
        yield row._replace(error=f"{path}:{number}: {row.error}") if row.error else row


def _json_row(record: object, fields: Fields) -> Row:
    if not isinstance(record, dict):
        return Row(None, "", "not a JSON object")
    values = {_folded(key): value for key, value in record.items()} | record
    id, text = (values.get(f, values.get(_folded(f))) for f in (fields.id or "id", fields.text))
    id = id if id is None or isinstance(id, str) else json.dumps(id)
    if id and UNDECODED.search(id):
        return Row(None, "", "an escape gives half of a character")
    if not isinstance(text, str):
        return Row(id, "", f'"{fields.text}" is missing or is not a string')
    if UNDECODED.search(text):
        return Row(id, "", "an escape gives half of a character")
    return Row(id, text)


def csv_rows(lines: Iterator[str], path: str, fields: Fields) -> Iterator[Row]:
    """The header is the first row that has the text field, and shows the delimiter too."""
    csv.field_size_limit(MAX_CELL)
    found = _header(lines, path, fields)
    if found is None:
        return
    above, delimiter, header = found
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    line = above + 1
    try:
        for cells in reader:
            named = dict(zip(header, cells, strict=False))
            id = named.get(_folded(fields.id or "id"), "").strip() or None
            text = named.get(_folded(fields.text))
            if cells != [text] and not any(map(str.strip, cells)):
                pass  # an empty row, and not the only column's empty text
            elif text is None or any(map(str.strip, cells[len(header) :])):
                cause = f"{len(cells)} cells, where the header has {len(header)}"
                yield Row(id, "", f"{path}:{line}: {cause}")
            else:
                yield Row(id, text)
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"a quotation mark is astray: {error}", path, line) from error


def _header(lines: Iterator[str], path: str, fields: Fields) -> tuple[int, str, list[str]] | None:
    """The header's line, delimiter and names. None for an empty file."""
    first: list[str] = []
    for number, line in enumerate(islice(lines, ROWS_ABOVE_HEADER), 1):
        splits = {d: next(csv.reader([line], delimiter=d, skipinitialspace=True)) for d in ",\t;|"}
        for delimiter in sorted(splits, key=lambda delimiter: -len(splits[delimiter])):
            if _folded(fields.text) in (names := list(map(_folded, splits[delimiter]))):
                if missing := _missing(fields, names):
                    raise InputError(missing, path, number)
                if names.count(_folded(fields.text)) > 1:
                    raise InputError(f'two columns are named "{fields.text}"', path, number)
                if len(names) == 1 and ".tsv" in path.lower():
                    delimiter = "\t"
                return number, delimiter, names
        first = first or max(splits.values(), key=len)
    if first:
        raise InputError(_missing(fields, first), path)
    return None


def _missing(fields: Fields, names: Iterable[str]) -> str:
    for flag, field in (("--text-field", fields.text), ("--id-field", fields.id)):
        if field is not None and _folded(field) not in map(_folded, names):
            return f'no field "{field}": choose with {flag} from {str(list(names))[:200]}'
    return ""


def _folded(name: str) -> str:
    return name.strip().casefold()
