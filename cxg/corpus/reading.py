"""From a path that a user gives to a stream of annotated sentences."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from cxg.corpus import conll09, gold_conll, jsonl, up1, up2
from cxg.corpus.tables import BLANK, Lines, Row, split_row
from cxg.errors import InputError
from cxg.files import StrPath, plain_name, read_lines
from cxg.frames import FrameSet

DEPENDENCY_FORMATS = ("conll09", "up1", "up2")

_PARSERS = {
    "gold_conll": gold_conll.parse,
    "conll09": conll09.parse,
    "up1": up1.parse,
    "up2": up2.parse,
    "jsonl": jsonl.parse,
}
# A folder is read as the first of these kinds that it has, and never as a mixture.
_FOLDER_KINDS = [("gold_conll", "gold_skel"), ("conll09", "conll2009"), (".conllup",), (".conllu",)]


def read_corpus(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream the sentences of a file in any format, or of all corpus files below a folder."""
    empty = True
    for file in corpus_files(path):
        format, lines = _recognise(file, encoding)
        for frameset in _PARSERS[format](lines, file) if format else ():
            empty = False
            yield frameset
    if empty:
        raise InputError("holds no sentences", path)


def corpus_format(path: StrPath, encoding: str = "utf-8-sig") -> str | None:
    """The format's name. None for an empty file, and for a pipe, which a look would use up."""
    file = corpus_files(path)[0]
    if file == "-" or (Path(file).exists() and not Path(file).is_file()):
        return None
    return _recognise(file, encoding)[0]


def is_dependency_corpus(path: StrPath, encoding: str = "utf-8-sig") -> bool:
    """Whether the corpus's roles are head words, and not spans."""
    return corpus_format(path, encoding) in DEPENDENCY_FORMATS


def corpus_files(path: StrPath) -> list[StrPath]:
    """The file itself, or a folder's corpus files in a fixed order.

    A joined release keeps each skeleton beside its `gold_conll`, which is then the one to read.
    """
    if not Path(path).is_dir():
        return [path]
    found = {
        file.with_name(plain_name(file)): file
        for file in sorted(Path(path).rglob("*"), reverse=True)
        if file.name[0] != "." and not file.is_dir()
    }
    for endings in _FOLDER_KINDS:
        files: list[StrPath] = [
            file
            for name, file in sorted(found.items())
            if name.name.endswith(endings)
            and not (name.name.endswith("skel") and Path(f"{name}"[:-4] + "conll") in found)
        ]
        if files:
            return files
    raise InputError("no *gold_conll, *gold_skel, *conll09 or *.conllu file in this folder", path)


def _recognise(path: StrPath, encoding: str) -> tuple[str | None, Lines]:
    """A file's format by its first sentence, since names vary, and all of its lines."""
    lines = read_lines(path, encoding)
    seen: list[tuple[int, str]] = []
    rows: list[Row] = []
    for number, line in lines:
        seen.append((number, line))
        row = split_row(line)
        if re.match(r"\W*global\.columns\s*=.*\bUP:", line, re.IGNORECASE):
            return "up2", chain(seen, lines)
        if not row or row[0].startswith("#"):
            continue
        if not rows and (format := _format_of_first_row(row, path, number)):
            return format, chain(seen, lines)
        if rows and rows[-1][0].isdigit() and (row[0] == "1" or len(rows) > 1000):
            break
        rows.append(row)
    return (_dependency_format(rows) if rows else None), chain(seen, lines)


def _format_of_first_row(row: Row, path: StrPath, number: int) -> str | None:
    """None for the dependency formats, which one row does not tell apart."""
    if row[0].startswith("{"):
        return "jsonl"
    cells = " ".join(row).split(" ")
    cells = [cell for cell in cells if cell]
    if len(cells) >= 6 and cells[2].isdigit() and ("*" in cells[5] or not row[0].isdigit()):
        return "gold_conll"
    if len(row) >= 8 and re.fullmatch(r"\d+([-.]\d+)?", row[0]):
        return None
    raise InputError(
        "not an annotated corpus: expected gold_conll, CoNLL-2012, CoNLL-2009, CoNLL-2005 props,"
        " Universal PropBank or JSON Lines",
        path,
        number,
    )


def _dependency_format(rows: list[Row]) -> str:
    """Where CoNLL-U has a token's head, and perhaps a Y, CoNLL-2009 has features and the head."""
    rows = [row for row in rows if row[0].isdigit() and len(row) > 8]
    if rows and all(row[6].isdigit() for row in rows):
        return "up2" if any(re.search(r":\d+-\d+$", row[-1]) for row in rows) else "up1"
    if any(row[8].upper() == "Y" for row in rows):
        return "up1"
    if any(len(row) >= 14 or row[8] not in BLANK for row in rows):
        return "conll09"
    return "up1"
