"""The unlabelled text that a teacher labels and its students learn from."""

from collections.abc import Iterable
from pathlib import Path

from cxg.english import prose
from cxg.errors import InputError, UsageError
from cxg.files import plain_name, read_lines


def read_texts(paths: Iterable[Path], format: str) -> dict[str, list[str]]:
    """The sentences of files, and of the .txt files below folders, by each file's bare name.

    `format` is "text" for running prose, or "lines" for a sentence a line.
    """
    if format.lower() not in ("text", "lines"):
        raise UsageError(f"the input format must be text or lines, not {format!r}")
    texts: dict[str, list[str]] = {}
    for path in paths:
        found = {file: _sentences(file, format) for file in _files(path)}
        if not any(found.values()):
            raise InputError("has no sentence", path)
        for file, sentences in found.items():
            texts.setdefault(Path(plain_name(file)).stem, []).extend(sentences)
    return texts


def _sentences(file: Path, format: str) -> list[str]:
    pieces = (line for _, line in read_lines(file))
    if format.lower() == "text":
        pieces = (sentence for _, sentence in prose.sentences(pieces))
    return [*filter(None, map(str.strip, pieces))]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    shown = (file for file in path.rglob("[!.]*") if not file.is_dir())
    if files := sorted(file for file in shown if plain_name(file).endswith(".txt")):
        return files
    raise InputError("no *.txt file in this folder", path)
