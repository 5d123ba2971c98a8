"""The CoNLL-2005 shared task's props, which its scorer reads. They have no words and no senses.

dev.words   dev.props
Sarah       -       (A0*)
sleeps      sleep    (V*)

The words stand in a file beside the props, or are pasted before them as the first column.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from cxg.corpus.brackets import BracketError
from cxg.corpus.gold_conll import read_frame, role_column, unbroken
from cxg.corpus.labels import roleset_name, short_label
from cxg.corpus.tables import Lines, Row, Table, frames_by_token
from cxg.errors import InputError
from cxg.files import COMPRESSIONS, StrPath, read_lines
from cxg.frames import FrameSet
from cxg.sentence import Sentence

_BRACKETS = re.compile(r"(\([^()*]+)*\*([\w-]*\))*")
_NAMED_CLOSING = re.compile(r"[\w-]+\)")  # *A0), as the 2004 task wrote it


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream props with their words. A roleset is only a lemma, unless senses are pasted in."""
    return parse(read_lines(path, encoding), path, encoding)


def parse(lines: Lines, path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """The sentences of a props file, with the words from the file beside it."""
    words: Iterator[Table] | None = None
    for table in _tables(lines, path):
        table.width(1, "CoNLL-2005")
        lemma_column = _lemma_column(table.rows[0])
        if lemma_column > 0:
            yield _frameset(table, table.sentence(0), lemma_column)
            continue
        words = words or _tables(read_lines(file := _words_file(path), encoding), file)
        if (sentence := next(words, None)) is None or len(sentence.rows) != len(table.rows):
            count = len(sentence.rows) if sentence else "none"
            raise table.error(f"a sentence of {len(table.rows)} tokens, but {file} has {count}")
        yield _frameset(table, sentence.sentence(0), 0)
    if words and (extra := next(words, None)):
        raise extra.error(f"more sentences than {path} has")


def dump(framesets: Iterable[FrameSet], file: IO[str], words: IO[str] | None = None) -> None:
    """Write the props. The words go to their own file or, if none is given, in a first column."""
    for frameset in framesets:
        frames, length = frames_by_token(frameset), len(frameset.tokens)
        lemmas = [unbroken(frames[at].lemma) if at in frames else "-" for at in range(length)]
        columns = [role_column(frame, frameset, short_label) for frame in frames.values()]
        tokens = [unbroken(token) for token in frameset.tokens]
        rows = zip(*([] if words else [tokens]), lemmas, *columns, strict=True)
        if tokens:
            file.write("".join("\t".join(row) + "\n" for row in rows) + "\n")
        if tokens and words:
            words.write("\n".join(tokens) + "\n\n")


def is_props_row(row: Row) -> bool:
    """Whether a row could be one of a props file."""
    return row[-1] == "-" or (len(row) > 1 and bool(_BRACKETS.fullmatch(row[-1])))


def words_path(props: StrPath) -> Path:
    """Where the words of a props file stand.

    >>> words_path("test.wsj.props.gz").name
    'test.wsj.words.gz'
    """
    name, count = re.subn(r"(?i)props(?!.*props)", "words", Path(props).name)
    return Path(props).with_name(name if count else f"{name}.words")


def _words_file(props: StrPath) -> Path:
    beside = words_path(props)
    name = beside.stem if beside.suffix.lower() in COMPRESSIONS else beside.name
    for folder in (beside.parent, beside.parent / ".." / "words"):  # the task's own layout
        for suffix in ("", *COMPRESSIONS):
            if (folder / (name + suffix)).is_file():
                return folder / (name + suffix)
    raise InputError(f"CoNLL-2005 props have no words: put them, one a line, in {beside}", props)


def _tables(lines: Lines, path: StrPath) -> Iterator[Table]:
    """Tokens have no numbers here, so only a blank line ends a sentence, and # may be a word."""
    table = Table(path, 1)
    for number, line in lines:
        row = re.findall(r"[^ \t\r\n]+", line.lstrip("\ufeff"))
        if len(row) > 1 and row[0].startswith("#") and not is_props_row(row):
            continue
        if row:
            table.rows.append(row)
            table.lines.append(number)
        elif table.rows:
            yield table
            table = Table(path, table.position + 1)
    if table.rows:
        yield table


def _lemma_column(row: Row) -> int:
    return max((index for index, cell in enumerate(row) if "*" not in cell), default=0)


def _frameset(table: Table, sentence: Sentence, lemma_column: int) -> FrameSet:
    lemmas = table.column(lemma_column)
    senses = table.column(lemma_column - 1) if lemma_column > 1 else ["-"] * len(lemmas)
    heads = [token for token, lemma in enumerate(lemmas) if lemma != "-"]
    columns = [table.column(index) for index in range(lemma_column + 1, len(table.rows[0]))]
    if len(columns) != len(heads):
        raise table.error(f"{len(heads)} predicates, but {len(columns)} role columns")
    frames = []
    for head, column in zip(heads, columns, strict=True):
        sense = f".{senses[head]}" if senses[head].isdigit() else ""
        cells = tuple(_NAMED_CLOSING.sub(")", cell) if "*" in cell else cell for cell in column)
        try:
            frames.append(
                read_frame(sentence, roleset_name(lemmas[head].lower() + sense), head, cells)
            )
        except BracketError as error:
            raise table.error(str(error), error.row) from None
    return FrameSet(sentence, tuple(frames))
