"""Texts with ids, from JSON Lines and CSV. A bad row is refused alone, so the run goes on."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import Any, NamedTuple

from cxg.batch import delimited
from cxg.documents.dates import read_date
from cxg.errors import InputError

log = logging.getLogger(__name__)

DOUBTS_SHOWN = 5
ROWS_ABOVE_HEADER = 20
ROWS_TO_FIND_A_KEY = 1000  # in JSON Lines, a row may leave out a key that others have
SURROGATE = re.compile("[\ud800-\udfff]")  # half of a character, which cannot be written

_HALF = "an escape gives half of a character"
_JSON = json.JSONDecoder(parse_constant=lambda _: None)  # NaN is how pandas marks a missing value


class Fields(NamedTuple):
    """The names of the keys or columns to read."""

    text: str = "text"
    id: str | None = None  # "id" if there is one, or else the row's number
    keep: tuple[str, ...] = ()
    date: str | None = None  # the day on which each text was written


class Row(NamedTuple):
    """A row's text, or why it is refused. `kept` has a value for each of `Fields.keep`."""

    id: str | None
    text: str
    error: str | None = None
    kept: tuple[Any, ...] = ()
    is_blank: bool = False  # no cell is filled, so it is only counted
    today: date | None = None  # what its date field says


class _Dates:
    """Reads the date field. A row whose date cannot be read is read as one without, and named."""

    def __init__(self, path: str) -> None:
        self._path, self._unread = path, 0

    def __call__(self, cell: object, line: int) -> date | None:
        if not (text := "" if cell is None else str(cell).strip()):
            return None
        try:
            return read_date(text)
        except ValueError as cause:
            self._unread += 1
            if self._unread <= DOUBTS_SHOWN:
                told = "%s:%d: the date %.40r is not used, since %s: write it as 2026-03-10"
                log.warning(told, self._path, line, text, cause)
            return None

    def close(self) -> None:
        if (more := self._unread - DOUBTS_SHOWN) > 0:
            log.warning("%s: %s more dates are not used either", self._path, f"{more:,}")


class _Line(NamedTuple):
    number: int
    cells: list[str]
    is_comment: bool


def json_rows(lines: Iterable[str], path: str, fields: Fields) -> Iterator[Row]:
    """A row for each line. The first must be sound, and shows that the file is JSON Lines."""
    records = _json_records(lines)
    for number, record in (ahead := list(islice(records, 1))):
        if record is None:
            raise InputError("not JSON Lines, which has one JSON object on each line", path, number)
        if missing := _missing(fields._replace(keep=(), date=None), record):
            raise InputError(missing, path, number)
    keys = dict.fromkeys(key for _, record in ahead for key in record or ())
    while ahead and (missing := _missing(fields, keys)):
        if len(ahead) == ROWS_TO_FIND_A_KEY or not (further := next(records, None)):
            raise InputError(missing, path)
        ahead.append(further)
        keys |= dict.fromkeys(further[1] or ())
    dates = _Dates(path)
    for number, record in chain(ahead, records):
        row = Row(None, "", "not a JSON object") if record is None else _json_row(record, fields)
        if record and fields.date:
            row = row._replace(today=dates(_values(record, [fields.date])[0], number))
        yield row._replace(error=f"{path}:{number}: {row.error}") if row.error else row
    dates.close()


def _json_records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                record = _JSON.decode(line)
            except (ValueError, RecursionError):
                record = None
            yield number, record if isinstance(record, dict) else None


def _values(record: dict[str, Any], names: Iterable[str]) -> list[Any]:
    values = {_folded(key): value for key, value in record.items()} | record
    return [values.get(name, values.get(_folded(name))) for name in names]


def _json_row(record: dict[str, Any], fields: Fields) -> Row:
    id, text, *kept = _values(record, (fields.id or "id", fields.text, *fields.keep))
    id = id if id is None or isinstance(id, str) else json.dumps(id)
    if id and SURROGATE.search(id):
        return Row(None, "", _HALF)
    if kept and SURROGATE.search(json.dumps(kept, ensure_ascii=False)):
        return Row(id, "", _HALF)
    if not isinstance(text, str):
        return Row(id, "", f'"{fields.text}" is missing or is not a string', tuple(kept))
    if SURROGATE.search(text):
        return Row(id, "", _HALF, tuple(kept))
    return Row(id, text, None, tuple(kept))


def csv_rows(lines: Iterator[str], path: str, fields: Fields) -> Iterator[Row]:
    """The rows below the header, which shows the delimiter too."""
    found = _header(lines, path, fields)
    if found is None:
        return
    above, delimiter, header = found
    ids, texts = _places(fields.id or "id", header), _places(fields.text, header)
    for name in filter(None, (fields.text, *fields.keep, fields.date)):
        if len(_places(name, header, exactly=name != fields.text)) > 1:
            raise InputError(f'two columns are named "{name}"', path, above)
    keep = [_places(name, header, exactly=True)[0] for name in fields.keep]
    dated = _places(fields.date, header, exactly=True)[0] if fields.date else -1
    doubts, dates = 0, _Dates(path)
    for line, cells, astray, doubt in delimited.records(lines, delimiter, len(header)):
        if doubt and (doubts := doubts + 1) <= DOUBTS_SHOWN:
            log.warning("%s:%d: a quotation mark opens here, and %s", path, above + line + 1, doubt)
        row = dict(enumerate(cells))
        id = (row.get(ids[-1], "").strip() if ids else "") or None
        text = row.get(texts[0])
        if astray:
            cause = 'a quotation mark is astray: put the whole cell in quotes, and write " as ""'
        elif cells != [text] and not any(map(str.strip, cells)):
            if len(cells) > 1:  # and not just a blank line
                yield Row(None, "", is_blank=True)
            continue
        elif text is None or any(map(str.strip, cells[len(header) :])):
            cause = f"{len(cells)} cells, where the header has {len(header)}"
        else:
            today = dates(row.get(dated), above + line + 1)
            yield Row(id, text, None, tuple(map(row.get, keep)), today=today)
            continue
        yield Row(id, "", f"{path}:{above + line + 1}: {cause}")  # its columns may have shifted
    dates.close()
    if doubts > DOUBTS_SHOWN:
        log.warning("%s: the same holds in %s more places", path, f"{doubts - DOUBTS_SHOWN:,}")


def _header(lines: Iterator[str], path: str, fields: Fields) -> tuple[int, str, list[str]] | None:
    """The header's line, delimiter and names. None for an empty file.

    It is the first line with the text field, if no line above could be a header itself. Otherwise
    the field's name is only a value in a row.
    """
    above: list[_Line] = []
    for number, line in enumerate(islice(lines, ROWS_ABOVE_HEADER), 1):
        splits = [(delimiter, delimited.split(line, delimiter)) for delimiter in ",\t;|"]
        splits.sort(key=lambda split: -len(split[1]))
        for delimiter, names in splits:
            if not (places := _places(fields.text, names)):
                continue
            if rival := _rival(above, _width(names), places[0]):
                advice = f". If line {number} is the header, delete the lines above it"
                raise InputError(_missing(fields, rival.cells) + advice, path, rival.number)
            if missing := _missing(fields, names):
                raise InputError(missing, path, number)
            if len(names) == 1 and ".tsv" in path.lower():
                delimiter = "\t"
            return number, delimiter, names
        above.append(_Line(number, splits[0][1], line.startswith("#")))
    if filled := [line for line in above if _width(line.cells)]:
        likely = _rival(above, max(_width(line.cells) for line in above)) or filled[0]
        raise InputError(_missing(fields, likely.cells), path, likely.number)
    return None


def _rival(above: list[_Line], width: int, column: int = 0) -> _Line | None:
    """The first line that could head a row of this width.

    A title has one cell. A comment, or a line that a blank one sets apart, may have more. So
    may a line that names groups of columns: half of its cells are empty, with that of `column`.
    """
    gap = max((line.number for line in above if not _width(line.cells)), default=0)
    for line in above:
        is_apart = line.is_comment or line.number < gap
        if line.cells[column:][:1] == [""] and 2 * line.cells.count("") >= len(line.cells) > 2:
            continue
        if _width(line.cells) >= (max(width, 2) if is_apart else min(width, 2)):
            return line
    return None


def _width(cells: Sequence[str]) -> int:
    """Without the empty cells with which a spreadsheet fills up a line."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _places(field: str, header: Sequence[str], exactly: bool = False) -> list[int]:
    """The columns with a name in any letter case. With `exactly`, the very spelling comes first."""
    same = [place for place, name in enumerate(header) if exactly and name.strip() == field]
    return same or [place for place, name in enumerate(header) if _folded(name) == _folded(field)]


def _missing(fields: Fields, names: Iterable[str]) -> str:
    wanted = [("--text-field", fields.text), ("--id-field", fields.id)]
    wanted.append(("--date-field", fields.date))
    for flag, field in wanted + [("--keep", name) for name in fields.keep]:
        if field is not None and _folded(field) not in map(_folded, names):
            return f'no field "{field}": choose with {flag} from {str(list(names))[:2000]}'
    return ""


def _folded(name: str) -> str:
    return name.strip().casefold()
