"""PropBank's column files: propbank-release `gold_conll` and `gold_skel`, and CoNLL-2012.

release  document sentence token word tag tree frame-file roleset roles...
2012     document part token word tag tree lemma sense word-sense speaker name roles... coreference
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, groupby
from typing import IO

from cxg.corpus.brackets import BracketError, read_brackets, write_brackets
from cxg.corpus.labels import long_label
from cxg.corpus.tables import Lines, Row, frames_by_token
from cxg.errors import CxgError, InputError
from cxg.files import StrPath, read_lines
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import HIDDEN_WORD, Phrase, Sentence, Tree

_ROLESET = re.compile(r".+\.\w+")
_SEPARATORS = re.compile(r"[ \t]+")


def load(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream a file's sentences with their trees and frames."""
    return parse(read_lines(path, encoding), path)


def parse(numbered: Lines, path: StrPath) -> Iterator[FrameSet]:
    """The sentences of a file's lines."""
    document, position = "", 0
    for rows, lines in sentence_rows(numbered, path):
        position = position + 1 if rows[0][0] == document else 0
        document = rows[0][0]
        number = str(position) if is_conll2012(rows[0]) else rows[0][1]
        try:
            yield _frameset(rows, f"{document}:{number}")
        except BracketError as error:
            raise InputError(str(error), path, lines[error.row]) from None


def dump(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write the propbank-release layout. A sentence without tokens has no lines in it."""
    for frameset in framesets:
        if frameset.tokens:
            file.writelines(" ".join(row) + "\n" for row in _rows(frameset))
            file.write("\n")


def dump_conll2012(framesets: Iterable[FrameSet], file: IO[str]) -> None:
    """Write the CoNLL-2012 layout, each document as one part, with no names or coreference."""
    sentences = (list(_rows(frameset)) for frameset in framesets if frameset.tokens)
    for document, group in groupby(sentences, key=lambda rows: rows[0][0]):
        file.write(f"#begin document ({document}); part 000\n")
        for rows in group:
            for row in rows:
                lemma, _, sense = row[7].rpartition(".")
                cells = [document, "0", *row[2:6], lemma or "-", sense, "-", "-", "*", *row[8:]]
                file.write(" ".join(cells) + " -\n")
            file.write("\n")
        file.write("#end document\n")


def sentence_rows(numbered: Lines, path: StrPath) -> Iterator[tuple[list[Row], list[int]]]:
    """Group rows by their token numbers, so that blank lines may be missing or doubled."""
    rows: list[Row] = []
    lines: list[int] = []
    for number, line in numbered:
        # str.split is quick, but would cut a word at a no-break space. Joined files keep BOMs.
        row = line.split() if line.isascii() else _SEPARATORS.split(line.lstrip("\ufeff").strip())
        if not row or not row[0] or row[0][0] == "#":
            continue
        if len(row) < 8:
            raise InputError(f"{len(row)} columns, where gold_conll has at least 8", path, number)
        if row[2] == "0" and rows:
            yield rows, lines
            rows, lines = [], []
        if row[2] != str(len(rows)):
            raise InputError(f"token number {row[2]!r} where {len(rows)} is due", path, number)
        if rows and len(row) != len(rows[0]):
            cause = f"ragged columns: {len(row)} here, but {len(rows[0])} on line {lines[0]}"
            raise InputError(cause, path, number)
        rows.append(row)
        lines.append(number)
    if rows:
        yield rows, lines


def is_conll2012(row: Row) -> bool:
    """Whether a row has the further columns of that layout."""
    return len(row) >= 12 and "*" not in row[8] and "*" not in row[-1]


def _frameset(rows: list[Row], id: str) -> FrameSet:
    columns = list(zip(*rows, strict=True))
    words, tags, tree_cells, frame_files, senses = columns[3:8]
    heads = [token for token, sense in enumerate(senses) if sense != "-"]
    if is_conll2012(rows[0]):
        role_columns = columns[11:-1]
        rolesets = [_roleset(f"{frame_files[head]}.{senses[head]}", head) for head in heads]
    else:
        role_columns = columns[8:]
        rolesets = [_roleset(senses[head], head) for head in heads]
    if not heads:  # some writers pad a sentence without predicates with one column of stars
        role_columns = [column for column in role_columns if set(column) != {"*"}]
    if len(role_columns) != len(heads):
        raise BracketError(f"{len(heads)} predicates, but {len(role_columns)} role columns", 0)

    tree = _tree(tuple([tag.upper() for tag in tags]), tree_cells)
    lemmas = None
    if all(word.upper() == HIDDEN_WORD for word in words):
        stems = {h: roleset.rpartition(".")[0] for h, roleset in zip(heads, rolesets, strict=True)}
        lemmas = tuple([stems.get(token, "") for token in range(len(words))])
    sentence = Sentence.from_tokens(words, id, tree, lemmas)
    frames = [
        read_frame(sentence, roleset, head, column)
        for roleset, head, column in zip(rolesets, heads, role_columns, strict=True)
    ]
    return FrameSet(sentence, tuple(frames))


def _roleset(cell: str, row: int) -> str:
    if not _ROLESET.fullmatch(cell):
        raise BracketError(f"{cell!r} is no roleset, such as give.01", row)
    stem, _, sense = cell.rpartition(".")
    return f"{stem.lower()}.{sense.upper()}"


def _tree(tags: tuple[str, ...], cells: tuple[str, ...]) -> Tree | None:
    phrases = [] if set(cells) == {"-"} else read_brackets(cells)
    if not phrases:
        return None
    return Tree(tags, tuple([phrase for phrase in phrases if phrase.label != "TOP"]))


def read_frame(sentence: Sentence, roleset: str, head: int, column: tuple[str, ...]) -> Frame:
    """The frame that one role column gives to the predicate at `head`."""
    predicate = None
    roles = []
    for label, start, end in read_brackets(column):
        if label == "V" and predicate is None:
            predicate = sentence.span(start, end)
        else:
            roles.append(
                Role("C-V" if label == "V" else long_label(label), sentence.span(start, end))
            )
    predicate = predicate or sentence.span(head, head + 1)
    return Frame(roleset, predicate, tuple(roles), None if head == predicate.start else head)


def role_column(frame: Frame, frameset: FrameSet, spell: Callable[[str], str] = str) -> list[str]:
    """The column that `read_frame` reads as this frame."""
    spans = [Phrase("V", frame.predicate.start, frame.predicate.end)]
    for role in frame.roles:
        spans.append(Phrase(re.sub(r"[\s()*]|^$", "_", spell(role.label)), role.start, role.end))
    spans.sort(key=lambda span: (span.start, -span.end))
    if any(a.start < b.start < a.end < b.end for a, b in combinations(spans, 2)):
        raise CxgError(f"sentence {frameset.id}: brackets cannot hold spans that cross")
    return write_brackets(spans, len(frameset.tokens))


def unbroken(text: str) -> str:
    """Text as one cell of a row that spaces part."""
    return re.sub(r"\s", "\u00a0", text.strip()) or "_"


def _rows(frameset: FrameSet) -> Iterator[Row]:
    length, tree = len(frameset.tokens), frameset.sentence.tree
    id = re.sub(r"\s|^[#{\ufeff]|^$", "_", frameset.id)
    document, _, number = id.rpartition(":")
    if not document or not number.isdigit():
        document, number = id, "0"
    tags = tree.tags if tree else ["XX"] * length
    cells = write_brackets([Phrase("TOP", 0, length), *tree.phrases] if tree else [], length)
    frames = frames_by_token(frameset)
    role_columns = [role_column(frame, frameset) for frame in frames.values()]
    for token, word in enumerate(frameset.tokens):
        roleset = unbroken(frames[token].roleset) if token in frames else "-"
        if token in frames and not _ROLESET.fullmatch(roleset):
            roleset += ".XX"  # PropBank's mark for a sense that was not chosen
        frame_file = roleset.rpartition(".")[0].partition("_")[0] or "-"
        row = [document, number, str(token), unbroken(word), tags[token], cells[token]]
        yield [*row, frame_file, roleset, *(column[token] for column in role_columns)]
