"""What the dependency formats share: a table for each sentence, with its tokens numbered from 1.

# sent_id = 7
1   Sarah    ...  _          A0
2   sleeps   ...  sleep.01   _
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import CxgError, InputError
from cxg.files import StrPath
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import Sentence

Lines = Iterable[tuple[int, str]]
Row = list[str]

BLANK = ("_", "-", "")

_NO_TOKEN = re.compile(r"\d+[-.]\d+")  # CoNLL-U's multiword ranges and empty nodes


@dataclass
class Table:
    """One sentence's comments and rows, with the lines that they came from."""

    path: StrPath
    position: int
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def column(self, index: int) -> list[str]:
        """A column's cells, with `_` for those that are missing."""
        return [row[index] if index < len(row) else "_" for row in self.rows]

    def sentence(self, word_column: int = 1) -> Sentence:
        """The words, under the table's id or else its position."""
        id = self.comments.get("sent_id") or str(self.position)
        return Sentence.from_tokens(self.column(word_column), id)

    def error(self, cause: str, row: int = 0) -> InputError:
        """An error that names a row's line."""
        return InputError(cause, self.path, self.lines[row])

    def width(self, least: int, format: str) -> int:
        """The number of columns, which all rows must have."""
        width = len(self.rows[0])
        for index, row in enumerate(self.rows):
            if len(row) < least:
                raise self.error(f"{len(row)} columns, where {format} has at least {least}", index)
            if len(row) != width:
                cause = f"ragged columns: {len(row)} here, but {width} on line {self.lines[0]}"
                raise self.error(cause, index)
        return width

    def require_whole(self, head_column: int) -> None:
        """Only its dependency tree shows that a sentence has lost its last rows."""
        heads = [head for head in self.column(head_column) if head.isdecimal() and len(head) < 9]
        if (last := max(map(int, heads), default=0)) > len(self.rows):
            raise self.error(f"the sentence is cut short: a word depends on token {last}", -1)

    def token(self, number: str, row: int) -> int:
        """The index of the token that a cell refers to by its number."""
        if not re.fullmatch(r"[0-9]{1,9}", number) or not 1 <= int(number) <= len(self.rows):
            raise self.error(f"this sentence has no token {number[:40]!r}", row)
        return int(number) - 1


def split_row(line: str) -> Row:
    """Only where tabs part the cells may a word have a space in it."""
    line = line.lstrip("\ufeff").strip(" \t\r\n")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.split(" ") if cell]


def read_tables(lines: Lines, path: StrPath) -> Iterator[Table]:
    """Group rows by their token numbers, so that blank lines may be missing or doubled."""
    table = Table(path, 0)
    comments: dict[str, str] = {}
    for number, line in lines:
        row = split_row(line)
        if not row or _NO_TOKEN.fullmatch(row[0]):
            continue
        if row[0].startswith("#"):
            key, _, value = line.partition("#")[2].partition("=")
            comments[key.strip().lower()] = value.strip()
            continue
        if row[0] == "1":
            if table.rows:
                yield table
            table, comments = Table(path, table.position + 1, comments), {}
        if row[0] != str(due := len(table.rows) + 1):
            raise InputError(f"token number {row[0][:40]!r} where {due} is due", path, number)
        table.rows.append(row)
        table.lines.append(number)
    if table.rows:
        yield table


def read_frames(table: Table, roleset_column: int, marked: bool) -> FrameSet:
    """Frames from a column of rolesets and the role columns after it, one for each predicate.

    If `marked`, the column before the rolesets has a Y for each predicate.
    """
    sentence, rolesets = table.sentence(), table.column(roleset_column)
    heads = [token for token, roleset in enumerate(rolesets) if roleset not in BLANK]
    for token, mark in enumerate(table.column(roleset_column - 1) if marked else []):
        if mark.upper() not in ("Y", *BLANK):
            raise table.error(f"{mark[:40]!r} where Y or _ says whether this is a predicate", token)
        if mark.upper() == "Y" and rolesets[token] in BLANK:
            raise table.error("a predicate is marked with Y, but has no roleset", token)
    columns = [table.column(index) for index in range(roleset_column + 1, len(table.rows[0]))]
    while len(columns) > len(heads) and set(columns[-1]) <= set(BLANK):
        columns.pop()  # some corpora pad all sentences to one width
    if len(columns) != len(heads):
        raise table.error(f"{len(heads)} predicates, but {len(columns)} role columns")
    frames = [
        head_frame(sentence, rolesets[head], head, _labelled_tokens(column, head))
        for head, column in zip(heads, columns, strict=True)
    ]
    return FrameSet(sentence, tuple(frames))


def head_frame(
    sentence: Sentence, roleset: str, head: int, labelled: Iterable[tuple[int, str]]
) -> Frame:
    """A frame whose roles are single tokens."""
    roles = [Role(long_label(label), sentence.span(at, at + 1)) for at, label in sorted(labelled)]
    return Frame(roleset_name(roleset), sentence.span(head, head + 1), tuple(roles))


def _labelled_tokens(column: Sequence[str], head: int) -> Iterator[tuple[int, str]]:
    for token, cell in enumerate(column):
        for label in cell.split("|"):
            if label.upper() == "V" and token != head:
                yield token, "C-V"
            elif label not in BLANK and label.upper() != "V":
                yield token, label


def frames_by_token(frameset: FrameSet) -> dict[int, Frame]:
    """The frames in column order. No column format has room for two on one token."""
    frames = {frame.evoking_token: frame for frame in frameset}
    if len(frames) < len(frameset.frames):
        raise CxgError(f"sentence {frameset.id}: only jsonl can hold two frames on one token")
    return dict(sorted(frames.items()))


def role_token(role: Role, frameset: FrameSet) -> int:
    """The one token of a role. A longer role is refused."""
    if role.end - role.start > 1:
        raise CxgError(
            f"sentence {frameset.id}: {role.label} is a span, where this format holds head words"
        )
    return role.start


def role_cells(frame: Frame, frameset: FrameSet, spell: Callable[[str], str]) -> list[str]:
    """A predicate's role column."""
    labels: list[list[str]] = [[] for _ in frameset.tokens]
    for role in frame.roles:
        labels[role_token(role, frameset)].append(spell(role.label))
    return ["|".join(cell) or "_" for cell in labels]


def write_table(rows: Iterable[Row], file: IO[str], **comments: str) -> None:
    """Number the rows and write them. A sentence without tokens has no lines."""
    lines = [
        "\t".join(
            [
                str(number),
                *(" ".join(re.split(r"[\t\r\n]", cell)).strip(" ") or "_" for cell in row),
            ]
        )
        for number, row in enumerate(rows, 1)
    ]
    if lines:
        file.writelines(f"# {key} = {' '.join(value.split())}\n" for key, value in comments.items())
        file.write("\n".join(lines) + "\n\n")
