"""The CoNLL-2009 shared task's layout, in which a role is one head word.

ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APREDs...
"""

from collections.abc import Iterable, Iterator
from typing import IO

from cxg.corpus import tables
from cxg.corpus.dependencies import CONLL09, conllu_rows, with_dependencies
from cxg.corpus.labels import short_label
from cxg.files import StrPath, read_lines
from cxg.frames import FrameSet


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream a file's words, trees and frames."""
    return parse(read_lines(path, encoding), path)


def parse(lines: tables.Lines, path: StrPath) -> Iterator[FrameSet]:
    """The sentences of a file's lines."""
    for table in tables.read_tables(lines, path):
        table.width(14, "CoNLL-2009")
        table.require_whole(head_column=8)
        yield with_dependencies(tables.read_frames(table, 13, marked=True), table, CONLL09)


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write no comments, and so no ids, since the shared task's scorer allows none."""
    for frameset in framesets:
        frames = tables.frames_by_token(frameset)
        columns = [tables.role_cells(frame, frameset, short_label) for frame in frames.values()]
        rows = []
        for token, (word, lemma, tag, _, *rest) in enumerate(conllu_rows(frameset.sentence)):
            twice = [cell for cell in (lemma, tag, *rest) for _ in range(2)]
            predicate = ["Y", frames[token].roleset] if token in frames else ["_", "_"]
            rows.append([word, *twice, *predicate, *(column[token] for column in columns)])
        tables.write_table(rows, file)
