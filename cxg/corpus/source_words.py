"""The words that skeletons leave out: in EWT's CoNLL-U sources, or in OntoNotes' .parse trees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cxg.corpus.reading import in_other_language
from cxg.corpus.tables import read_tables
from cxg.errors import InputError
from cxg.files import StrPath, files_below, plain_name, read_lines

_TREE_PART = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|[()]")


class Words(NamedTuple):
    """A source's sentence."""

    tokens: list[str]
    tags: list[str]
    text: str


class WordFiles:
    """The files of words below a folder, found by the document names that skeletons use."""

    def __init__(self, folder: StrPath) -> None:
        if not Path(folder).is_dir():
            raise InputError("no such folder", folder)
        files = [
            file
            for file in files_below(Path(folder))
            if file.name[0] != "." and not in_other_language(file, folder)
        ]
        trees = [file for file in files if plain_name(file).endswith(".parse")]
        files = trees or [file for file in files if plain_name(file).endswith(".xml.conllu")]
        if not files:
            raise InputError("no *.xml.conllu (EWT) or *.parse (OntoNotes) file below here", folder)
        self.corpus = "ontonotes" if trees else "ewt"
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            self._by_name[plain_name(file).rpartition(".")[0]].append(file.absolute())

    def sentences(self, document: str) -> list[Words] | None:
        """A document's sentences, or None if no file has them."""
        *folders, name = document.lower().split("/")
        files = self._by_name.get(name, [])
        if self.corpus == "ontonotes":  # bc/cnn and bn/cnn both have a cnn_0000
            ending = "/".join(folders[-3:])
            files = [file for file in files if file.parent.as_posix().lower().endswith(ending)]
        if len(files) > 1:
            raise InputError(f"this and {files[1]} both hold the words of {document}", files[0])
        if not files:
            return None
        return list(_tree_words(files[0]) if self.corpus == "ontonotes" else _ud_words(files[0]))


def _ud_words(path: Path) -> Iterator[Words]:
    for table in read_tables(read_lines(path), path):
        table.width(10, "CoNLL-U")
        tokens = table.column(1)
        yield Words(tokens, table.column(4), table.comments.get("text") or " ".join(tokens))


def _tree_words(path: Path) -> Iterator[Words]:
    """The leaves of each bracketed tree, without its traces."""
    text = "".join(line for _, line in read_lines(path))
    depth = start = 0
    leaves: list[tuple[str, str]] = []
    for part in _TREE_PART.finditer(text):
        if depth == 0:
            start, leaves = part.start(), []
        if part[1] and part[1] != "-NONE-":
            leaves.append((part[2], part[1]))
        depth += {"(": 1, ")": -1}.get(part[0], 0)
        if depth < 0:
            break
        if depth == 0:
            tokens = [word for word, _ in leaves]
            yield Words(tokens, [tag for _, tag in leaves], " ".join(tokens))
    if depth:
        raise InputError("unbalanced brackets", path, text.count("\n", 0, start) + 1)
