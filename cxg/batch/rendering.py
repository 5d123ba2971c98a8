"""The output formats. Each chunk is written alone, so a file is its chunks one after another."""

import csv
import io
import json
import re
from collections.abc import Iterable

from cxg.display import as_table
from cxg.errors import UsageError
from cxg.files import inert, plain_name
from cxg.frames import FrameSet
from cxg.interop.rows import COLUMNS, role_rows

FORMATS = ("table", "jsonl", "conll", "csv")
_FILE_NAMES = {"jsonl": r"\.jsonl|\.ndjson|\.json", "conll": r"conll", "csv": r"\.csv"}
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # to some readers, though not to JSON


def output_format(name: str | None, path: str) -> str:
    """The format that is named, or else the one that the file's name implies.

    >>> output_format(None, "frames.jsonl.gz"), output_format(None, "-")
    ('jsonl', 'table')
    """
    if name is None:
        named = (f for f, end in _FILE_NAMES.items() if re.search(f"({end})$", plain_name(path)))
        return next(named, "table")
    if name.lower() not in FORMATS:
        raise UsageError(f"-f must be one of {', '.join(FORMATS)}, not {name!r}")
    return name.lower()


def header(format: str) -> str:
    return ",".join(COLUMNS) + "\r\n" if format == "csv" else ""


def render(framesets: Iterable[FrameSet], format: str) -> str:
    text = io.StringIO()
    if format == "table":
        text.writelines(f"{as_table(frameset)}\n\n" for frameset in framesets)
    elif format == "jsonl":
        lines = (json.dumps(each.to_record(), ensure_ascii=False) for each in framesets)
        text.writelines(_LINE_BREAKS.sub(_escape, line) + "\n" for line in lines)
    elif format == "csv":
        rows = (row for frameset in framesets for row in role_rows(frameset))
        csv.writer(text).writerows([inert(row.get(name)) for name in COLUMNS] for row in rows)
    else:
        from cxg.corpus import gold_conll

        gold_conll.dump(framesets, text)
    return text.getvalue()


def _escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
