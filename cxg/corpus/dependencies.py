"""The columns of a dependency tree, as CoNLL-2009 and CoNLL-U have them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cxg.corpus.tables import BLANK, Row, Table
from cxg.frames import FrameSet
from cxg.sentence import ROOT, Dependencies, Sentence


class Columns(NamedTuple):
    """For each field of `Dependencies`, the columns that may hold it, the best first."""

    heads: Sequence[int]
    relations: Sequence[int]
    lemmas: Sequence[int]
    tags: Sequence[int]
    fine_tags: Sequence[int]
    morphology: Sequence[int]


CONLL09 = Columns((8, 9), (10, 11), (2, 3), (4, 5), (), (6, 7))  # gold, or else predicted
CONLLU = Columns((6,), (7,), (2,), (3, 4), (4,), (5,))


def named_columns(names: Sequence[str]) -> Columns:
    """Those of CoNLL-U Plus, whose header names them."""
    wanted = ("HEAD", "DEPREL", "LEMMA", "UPOS XPOS", "XPOS", "FEATS")
    return Columns(*[[names.index(n) for n in each.split() if n in names] for each in wanted])


def with_dependencies(frameset: FrameSet, table: Table, columns: Columns) -> FrameSet:
    """The frameset with its table's tree, if that has one. A tree may have several roots."""
    cells, *others = (_filled(table, choices) for choices in columns)
    if all(cell in BLANK for cell in cells):
        return frameset
    heads = [ROOT if cell == "0" else _head(table, cell, row) for row, cell in enumerate(cells)]
    _require_no_cycle(table, heads)
    tree = Dependencies(tuple(heads), *others)
    return replace(frameset, sentence=replace(frameset.sentence, dependencies=tree))


def conllu_rows(sentence: Sentence) -> list[Row]:
    """FORM LEMMA UPOS XPOS FEATS HEAD DEPREL for each token."""
    if not (tree := sentence.dependencies):
        return [[word, *"_" * 6] for word in sentence.tokens]
    heads = [str(head + 1) for head in tree.heads]
    columns = tree.lemmas, tree.tags, tree.fine_tags, tree.morphology, heads, tree.relations
    return [[*row] for row in zip(sentence.tokens, *columns, strict=True)]


def _filled(table: Table, choices: Sequence[int]) -> tuple[str, ...]:
    for cells in map(table.column, choices):
        if any(cell not in BLANK for cell in cells):
            return tuple(["" if cell == "_" else cell for cell in cells])
    return ("",) * len(table.rows)


def _head(table: Table, cell: str, row: int) -> int:
    if cell in BLANK:
        raise table.error("this word has no head, though others of its sentence have", row)
    return table.token(cell, row)


def _require_no_cycle(table: Table, heads: Sequence[int]) -> None:
    reached_from = {ROOT: ROOT}
    for start in range(len(heads)):
        token = start
        while token not in reached_from:
            reached_from[token], token = start, heads[token]
        if reached_from[token] == start:
            raise table.error(f"the tree has a cycle: token {token + 1} depends on itself", token)
