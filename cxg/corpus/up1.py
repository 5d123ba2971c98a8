"""Universal PropBank 1, and the other ways in which PropBanks extend CoNLL-U.

After ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL come:

most languages     Y      roleset   roles...
English            DEPS   MISC      roleset   roles...
Latvian FrameNet   DEPS   Y         frame     roles...
Finnish PropBank   3:PBArg_1   PBSENSE=alkaa.1
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from cxg.corpus import tables
from cxg.corpus.dependencies import CONLLU, conllu_rows, with_dependencies
from cxg.corpus.labels import short_label
from cxg.files import StrPath, read_lines
from cxg.frames import FrameSet

_FINNISH_SENSE = re.compile(r"(?:^|\|)PBSENSE=([^|]+)", re.IGNORECASE)
_FINNISH_ROLE = re.compile(r"(?:^|\|)([^|:]*):PBArg_?([^|]+)", re.IGNORECASE)


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream a file's words, trees and frames."""
    return parse(read_lines(path, encoding), path)


def parse(lines: tables.Lines, path: StrPath) -> Iterator[FrameSet]:
    """The sentences of a file's lines."""
    found = tables.read_tables(lines, path)
    return _merged(with_dependencies(_frameset(table), table, CONLLU) for table in found)


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write a table for each sentence, with a column for each frame."""
    for frameset in framesets:
        frames = tables.frames_by_token(frameset)
        columns = [tables.role_cells(frame, frameset, short_label) for frame in frames.values()]
        rows = []
        for token, row in enumerate(conllu_rows(frameset.sentence)):
            predicate = ["Y", frames[token].roleset] if token in frames else ["_", "_"]
            rows.append([*row, *predicate, *(column[token] for column in columns)])
        tables.write_table(rows, file, sent_id=frameset.id, text=frameset.text)


def _frameset(table: tables.Table) -> FrameSet:
    width = table.width(10, "CoNLL-U")
    table.require_whole(head_column=6)
    if {"Y", "y"} & set(table.column(8)):
        return tables.read_frames(table, 9, marked=True)
    if width > 10:
        return tables.read_frames(table, 10, marked=bool({"Y", "y"} & set(table.column(9))))
    return _finnish(table)


def _finnish(table: tables.Table) -> FrameSet:
    senses = enumerate(map(_FINNISH_SENSE.search, table.column(9)))
    rolesets = {token: sense[1] for token, sense in senses if sense}
    labelled: dict[int, list[tuple[int, str]]] = {head: [] for head in rolesets}
    for token, cell in enumerate(table.column(8)):
        for number, label in _FINNISH_ROLE.findall(cell):
            if (head := table.token(number, token)) not in rolesets:
                raise table.error(f"a role of token {number}, which has no PBSENSE", token)
            labelled[head].append((token, "ARG" + label.upper().replace("_", "-")))
    sentence = table.sentence()
    frames = [tables.head_frame(sentence, rolesets[at], at, labelled[at]) for at in rolesets]
    return FrameSet(sentence, tuple(frames))


def _merged(framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    """The Latvian corpora repeat a sentence, under the same id, for each of its predicates."""
    held = None
    for frameset in framesets:
        if held is not None and held.sentence == frameset.sentence:
            frames = {frame.evoking_token: frame for frame in (*held, *frameset)}
            if len(frames) == len(held.frames) + len(frameset.frames):
                held = replace(held, frames=tuple(frames[token] for token in sorted(frames)))
                continue
        if held is not None:
            yield held
        held = frameset
    if held is not None:
        yield held
