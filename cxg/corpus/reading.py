"""From a path that a user gives to a stream of annotated sentences."""

import logging
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

from cxg.corpus import conll05
from cxg.corpus.formats import DEPENDENCY_FORMATS, FORMATS, recognise
from cxg.errors import InputError
from cxg.files import StrPath, path_order, plain_name, read_lines
from cxg.frames import FrameSet

log = logging.getLogger(__name__)

OLD_SENSES = (
    "in CoNLL-2012's own release, senses predate the unified frame files (give.07 for give_up.07,"
    " and nouns numbered apart from verbs), so they disagree with those and with the bundled"
    " models: cxg corpus join makes OntoNotes with today's senses"
)

# A folder is read as the first of these kinds that it has, and never as a mixture.
_FOLDER_KINDS = [
    ("gold_conll", "gold_skel"),
    ("conll09", "conll2009"),
    (".conllup",),
    (".conllu",),
    (".brackets",),
]


def read_corpus(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """Stream the sentences of a file in any format, or of all corpus files below a folder."""
    is_plain = True
    for format, frameset in _read(path, encoding):
        is_plain = is_plain and _is_plain(format, frameset)
        yield frameset
    if is_plain:
        log.warning("%s: plain CoNLL-U, in which no predicate is annotated", path)


def read_input(path: StrPath, encoding: str = "utf-8-sig") -> Iterator[FrameSet]:
    """The same for its words and trees, and so with no warning if it has no frames."""
    return (frameset for _, frameset in _read(path, encoding))


def is_plain_conllu(path: StrPath, encoding: str = "utf-8-sig") -> bool:
    """Whether a corpus is what a parser writes: trees, and no frames."""
    return corpus_format(path, encoding) == "up1" and all(starmap(_is_plain, _read(path, encoding)))


def _is_plain(format: str, frameset: FrameSet) -> bool:
    return format == "up1" and not frameset.frames


def _read(path: StrPath, encoding: str) -> Iterator[tuple[str, FrameSet]]:
    empty, warned = True, False
    files, *passed_over = _files_by_kind(path)
    if others := [file for kind in passed_over for file in kind]:
        log.warning("passing over %d files of another format, such as %s", len(others), others[0])
    for file in files:
        format, lines = recognise(read_lines(file, encoding), file)
        if format is None:
            continue
        if format == "conll12" and not warned:
            warned = True
            log.warning("%s: %s", path, OLD_SENSES)
        if format == "conll05":  # it has a second file to decode
            framesets = conll05.parse(lines, file, encoding)
        else:
            framesets = FORMATS[format].parse(lines, file)
        for frameset in framesets:
            empty = False
            yield format, frameset
    if empty:
        raise InputError("holds no sentences", path)


def corpus_format(path: StrPath, encoding: str = "utf-8-sig") -> str | None:
    """The format's name. None for an empty file, and for a pipe, which a look would use up."""
    file = corpus_files(path)[0]
    if file == "-" or (Path(file).exists() and not Path(file).is_file()):
        return None
    return recognise(read_lines(file, encoding), file)[0]


def is_dependency_corpus(path: StrPath, encoding: str = "utf-8-sig") -> bool:
    """Whether the corpus's roles are head words, and not spans."""
    return corpus_format(path, encoding) in DEPENDENCY_FORMATS


def in_other_language(file: Path, root: StrPath) -> bool:
    """Whether a file is in OntoNotes' Arabic or Chinese part."""
    return not {"arabic", "chinese"}.isdisjoint(file.relative_to(root).parts[:-1])


def corpus_files(path: StrPath) -> list[StrPath]:
    """The file itself, or a folder's corpus files in a fixed order."""
    return _files_by_kind(path)[0]


def _files_by_kind(path: StrPath) -> list[list[StrPath]]:
    """A joined release keeps each skeleton beside its `gold_conll`, which is the one to read."""
    if not Path(path).is_dir():
        return [[path]]
    found = {
        file.with_name(plain_name(file)): file
        for file in sorted(Path(path).rglob("*"), key=path_order, reverse=True)
        if file.name[0] != "." and not file.is_dir()
    }
    # OntoNotes keeps Arabic and Chinese beside English.
    found = {name: file for name, file in found.items() if not in_other_language(file, path)}
    kinds: list[list[StrPath]] = [
        [
            file
            for name, file in sorted(found.items(), key=lambda item: path_order(item[0]))
            if name.name.endswith(endings)
            and not (name.name.endswith("skel") and Path(f"{name}"[:-4] + "conll") in found)
        ]
        for endings in _FOLDER_KINDS
    ]
    if any(kinds):
        return [files for files in kinds if files]
    names = "*gold_conll, *gold_skel, *conll09, *.conllu or *.brackets"
    raise InputError(f"no {names} file in this folder", path)
