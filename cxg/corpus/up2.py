"""Universal PropBank 2: CoNLL-U Plus, with each predicate's roles in its own row.

# global.columns = ID FORM UP:PRED UP:ARGHEADS UP:ARGSPANS
3   sleeps   sleep.01   A0:2   A0:1-2

The head words become the roles. The spans are kept in the frame's extras, under "spans".
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from cxg.corpus import tables
from cxg.corpus.dependencies import conllu_rows, named_columns, with_dependencies
from cxg.corpus.jsonl import read_role
from cxg.corpus.labels import long_label, short_label
from cxg.files import StrPath, read_lines
from cxg.frames import Frame, FrameSet, Record, Role

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL UP:PRED UP:ARGHEADS UP:ARGSPANS"


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream a file that has been merged with the words of its treebank."""
    return parse(read_lines(path, encoding), path)


def parse(lines: tables.Lines, path: StrPath) -> Iterator[FrameSet]:
    """The sentences of a file's lines."""
    names = COLUMNS.split()
    for table in tables.read_tables(lines, path):
        if declared := table.comments.get("global.columns"):
            names = declared.upper().split()
        if "FORM" not in names:
            raise table.error(
                "stand-off annotation without words: first give it those of its Universal"
                " Dependencies treebank, with cxg corpus join"
            )
        require_columns(table, names)
        yield with_dependencies(read_frames(table, names), table, named_columns(names))


def require_columns(table: tables.Table, names: list[str]) -> None:
    """Refuse a table that has no place for frames, or other columns than its header names."""
    if missing := {"UP:PRED", "UP:ARGHEADS"} - set(names):
        raise table.error(f"global.columns has no {' or '.join(sorted(missing))}")
    if (width := table.width(len(names), "this file's header")) > len(names):
        raise table.error(f"{width} columns, where this file's header has {len(names)}")


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write a table for each sentence."""
    file.write(f"# global.columns = {COLUMNS}\n")
    for frameset in framesets:
        rows = [[*row, *"_" * 3] for row in conllu_rows(frameset.sentence)]
        for token, frame in tables.frames_by_token(frameset).items():
            rows[token][-3:] = _cells(frame, frameset)
        tables.write_table(rows, file, sent_id=frameset.id, text=frameset.text)


def span_roles(frame: Frame, frameset: FrameSet) -> list[Role]:
    """The spans that a frame has beside its head words, in sentence order."""
    spans = frame.extras.get("spans")
    if not isinstance(spans, list):
        return []
    return sorted((read_role(span, frameset.sentence) for span in spans), key=lambda r: r.start)


def read_frames(table: tables.Table, names: list[str]) -> FrameSet:
    """The words and frames of a table whose columns have these names."""
    sentence = table.sentence(names.index("FORM"))
    frames = []
    for token, row in enumerate(table.rows):
        cells = dict(zip(names, row, strict=True))
        heads = [
            (table.token(number, token), label)
            for label, number in _arguments(cells["UP:ARGHEADS"], table, token)
        ]
        spans = [
            _span(label, numbers, table, token)
            for label, numbers in _arguments(cells.get("UP:ARGSPANS", "_"), table, token)
        ]
        if cells["UP:PRED"] not in tables.BLANK:
            frame = tables.head_frame(sentence, cells["UP:PRED"], token, heads)
            frames.append(replace(frame, extras={"spans": spans} if spans else {}))
        elif heads or spans:
            raise table.error("roles without a roleset", token)
    return FrameSet(sentence, tuple(frames))


def _arguments(cell: str, table: tables.Table, row: int) -> Iterator[tuple[str, str]]:
    for argument in [] if cell in tables.BLANK else cell.split("|"):
        label, _, place = argument.rpartition(":")
        if not label:
            raise table.error(f"{argument[:40]!r} is no role, such as A0:2", row)
        yield label, place


def _span(label: str, numbers: str, table: tables.Table, row: int) -> Record:
    first, _, last = numbers.partition("-")
    start, end = table.token(first, row), table.token(last or first, row) + 1
    if end <= start:
        raise table.error(f"the span {numbers} ends before it starts", row)
    return {"label": long_label(label), "start": start, "end": end}


def _cells(frame: Frame, frameset: FrameSet) -> list[str]:
    heads = [f"{short_label(r.label)}:{tables.role_token(r, frameset) + 1}" for r in frame.roles]
    spans = [
        f"{short_label(role.label)}:{role.start + 1}-{role.end}"
        for role in span_roles(frame, frameset)
    ]
    return [frame.roleset, "|".join(heads), "|".join(spans)]
