"""Joining a stand-off file of Universal PropBank 2 to the treebank whose sentences it annotates.

Sentences are paired by their ids. A treebank is corrected from release to release, so one that no
longer lines up is left out, and counted.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cxg.corpus import up2
from cxg.corpus.dependencies import CONLLU, with_dependencies
from cxg.corpus.joining import JOINED
from cxg.corpus.reading import corpus_files
from cxg.corpus.tables import Table, read_tables
from cxg.corpus.writing import write_corpus
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, read_lines
from cxg.frames import FrameSet


def join(standoff: StrPath, treebank: StrPath, output: StrPath) -> Counter[str]:
    """Write the joined sentences, and count those joined and those left out, by their cause."""
    files = [corpus_files(standoff), corpus_files(treebank)]
    if any(Path(output).resolve() == Path(file).resolve() for own in files for file in own):
        raise UsageError(f"{output} is an input: choose another output")
    trees: dict[str, list[Table]] = {}
    for table in _tables(files[1]):
        table.width(10, "CoNLL-U")
        trees.setdefault(table.comments.get("sent_id", ""), []).append(table)
    counts = Counter[str]()
    if not (joined := [*_joined(files[0], trees, counts)]):
        causes = "; ".join(counts) or "there are none"
        raise InputError(f"no sentence could be joined to {treebank}: {causes}", standoff)
    write_corpus(joined, output)
    return counts


def _tables(files: list[StrPath]) -> Iterator[Table]:
    return (table for file in files for table in read_tables(read_lines(file), file))


def _joined(
    files: list[StrPath], trees: dict[str, list[Table]], counts: Counter[str]
) -> Iterator[FrameSet]:
    names: list[str] = []
    for table in _tables(files):
        names = table.comments.get("global.columns", "").upper().split() or names
        up2.require_columns(table, names)
        source = table.comments.get("source_sent_id", "").split()  # the treebank's file, and an id
        found = trees.get(source[-1] if source else table.comments.get("sent_id") or "\0", [])
        if len(found) > 1:  # ids may start again in each split
            found = [each for each in found if Path(each.path).name in "".join(source)] or found
        if len(found) != 1:
            counts[f"the treebank has {'several sentences' if found else 'none'} of its id"] += 1
        elif len((tree := found[0]).rows) != len(table.rows):
            counts["the sentence has another number of tokens"] += 1
        elif _start(tree) and not _start(tree).startswith(_start(table)):
            counts["the text shows that it is another sentence"] += 1
        else:
            counts[JOINED] += 1
            rows = [[*own, row[1]] for own, row in zip(table.rows, tree.rows, strict=True)]
            worded = replace(table, rows=rows, comments=tree.comments)
            yield with_dependencies(up2.read_frames(worded, [*names, "FORM"]), tree, CONLLU)


def _start(table: Table) -> str:
    """A stand-off file gives the first letters of each text, and then dots."""
    return re.sub(r"[\s.]", "", table.comments.get("text", ""))[:3]
