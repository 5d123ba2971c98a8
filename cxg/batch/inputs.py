"""From arguments, a file, a folder or standard input to a stream of sentences."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from cxg.batch import tables
from cxg.documents.quotations import passages
from cxg.english import prose
from cxg.errors import InputError, UsageError, naming_the_flag
from cxg.files import files_below, plain_name, read_lines, read_text
from cxg.frames import FrameSet
from cxg.sentence import Sentence

log = logging.getLogger(__name__)

FORMATS = ("text", "lines", "tokens", "conll", "jsonl", "csv")
_FILE_NAMES = {
    "conll": r"conll\w*|gold_skel|\.props|\.brackets|\.patch",
    "jsonl": r"\.jsonl|\.ndjson|\.json",
    "csv": r"\.csv|\.tsv",
}
_PIECE = 1 << 16  # prose may have no line break at all


class Raw(NamedTuple):
    """A sentence that a worker has yet to tokenise."""

    id: str
    text: str
    offset: int | None = None  # in the prose that it is from
    kept: tuple[Any, ...] = ()  # its row's values for --keep
    error: str | None = None  # why it is refused unread
    continues: bool = False  # it is not its row's first sentence
    file: str | None = None  # its path below the input's folder
    follows: bool = False  # it is not its text's first sentence
    waits: bool = False  # a quotation runs on into the next, so no chunk may end here
    today: date | None = None  # when its text was written


Item = Raw | FrameSet


@dataclass(frozen=True)
class Source:
    """`arguments` if there are any, or else `path`. Without a format, file names tell it."""

    arguments: tuple[str, ...] = ()
    path: str = "-"
    format: str | None = None
    encoding: str = "utf-8"
    fields: tables.Fields = tables.Fields()  # noqa: RUF009
    blank_rows: Counter[str] = field(default_factory=Counter, compare=False)  # so far, by file

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise UsageError(f"--input-format must be one of {', '.join(FORMATS)}")
        if self.arguments and self.format in ("conll", "jsonl", "csv"):
            raise UsageError(f"give {self.format} input as a file, with -i")
        if any(map(tables.SURROGATE.search, self.arguments)):
            raise UsageError("a sentence is not UTF-8 text: put it in a file, and give --encoding")
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise UsageError(f"unknown encoding {self.encoding!r}") from None

    def files(self) -> list[str]:
        """The path itself, or all that is not hidden below a folder, in a fixed order."""
        if self.arguments:
            return []
        if self.path == "-" or not (folder := Path(self.path)).is_dir():
            return [self.path]
        if self.format == "conll":
            from cxg.corpus import corpus_files

            return list(map(str, corpus_files(folder)))
        below = [file.relative_to(folder) for file in files_below(folder)]
        if files := [f for f in below if not any(part[0] == "." for part in f.parts)]:
            return [str(folder / file) for file in files]
        raise InputError("no file in this folder", folder)

    def format_of(self, file: str) -> str:
        """The format in which one of the files is read."""
        named = (f for f, name in _FILE_NAMES.items() if re.search(f"({name})$", plain_name(file)))
        return self.format or next(named, "text")

    def has_tables(self) -> bool:
        """Whether any file has rows with ids of their own."""
        return any(self.format_of(file) in ("jsonl", "csv") for file in self.files())

    def is_corpus(self) -> bool:
        """A damaged one counts too, so that its fault is reported and it is not read as prose."""
        from cxg.corpus import corpus_files
        from cxg.corpus.formats import DEPENDENCY_FORMATS, recognise

        path = self.path
        if (named := self.format_of(path)) in ("conll", "csv") and not Path(path).is_dir():
            return named == "conll"
        try:
            if Path(path).is_dir():
                return bool(corpus_files(path))
            format, lines = recognise(read_lines(path, self.encoding), path)
        except InputError:
            return False
        first = next((line for _, line in lines if line.strip()[:1] not in ("", "#")), "")
        if format == "jsonl":
            return bool(re.search(r'"frames"\s*:', first))
        if format in DEPENDENCY_FORMATS:  # prose that starts with a number has no column of heads
            return "\t" in first or bool(re.search(r"\s(?:\d+|_)\s.*\s_\b", first))
        return format is not None

    def __iter__(self) -> Iterator[Item]:
        numbers = map(str, count(1))
        for argument in self.arguments:
            if self.format in ("lines", "tokens"):
                yield _line(next(numbers), argument, self.format)
            else:
                found = list(prose.sentences([argument])) or [(0, argument)]
                yield from _text(_raw(next(numbers), text, offset) for offset, text in found)
        warned = False
        for file in self.files():
            name = "" if file == self.path else Path(file).relative_to(self.path).as_posix()
            name = tables.SURROGATE.sub("\ufffd", name)
            for item in self._read(file, name and f"{name}:"):
                if not warned and (
                    warned := not isinstance(item, Raw) and item.sentence.is_skeleton
                ):
                    log.warning(
                        "%s is a skeleton, in which only the annotated predicates have a lemma:"
                        " these results assume known predicates",
                        file,
                    )
                yield item._replace(file=name) if name and isinstance(item, Raw) else item

    def _read(self, file: str, prefix: str) -> Iterator[Item]:
        format = self.format_of(file)
        if format == "conll":
            yield from _corpus(file, self.encoding)
        elif format == "text":
            sentences = prose.sentences(_read_text(file, self.encoding, size=_PIECE))
            numbered = enumerate(sentences, 1)
            yield from _text(_raw(f"{prefix}{n}", text, offset) for n, (offset, text) in numbered)
        elif format in ("lines", "tokens"):
            for number, line in enumerate(read_exact_lines(file, self.encoding), 1):
                yield _line(f"{prefix}{number}", line, format)
        else:
            read = tables.json_rows if format == "jsonl" else tables.csv_rows
            rows = read(_read_text(file, self.encoding), file, self.fields)
            for number, row in enumerate(rows, 1):
                if row.is_blank:
                    self.blank_rows[file] += 1
                else:
                    yield from _row(row, number, prefix)


def _read_text(
    path: str, encoding: str, newline: str | None = None, size: int = -1
) -> Iterator[str]:
    with naming_the_flag():
        for piece in read_text(path, encoding, newline, size):
            yield piece.lstrip("\ufeff")  # joined files have a mark on later lines too


def read_exact_lines(path: str, encoding: str) -> Iterator[str]:
    """The lines that `wc -l` counts, so that a stray carriage return shifts no record."""
    for number, line in enumerate(_read_text(path, encoding, newline="\n")):
        if line.endswith("\n"):
            yield line.rstrip("\r\n")
        elif line:  # a file with no line feed at all may be from an old Mac
            yield from line.removesuffix("\r").split("\r", 0 if number else -1)


def _raw(id: str, text: str, offset: int | None = None, kept: tuple[Any, ...] = ()) -> Raw:
    if len(text) > prose.MAX_CHARACTERS:
        cause = f"past the limit of {prose.MAX_CHARACTERS:,} characters for a sentence"
        return Raw(id, text, None, kept, cause)
    return Raw(id, text, offset, kept)


def _text(sentences: Iterable[Raw]) -> Iterator[Raw]:
    """The sentences of one text, marked as such."""
    for number, passage in enumerate(passages(sentences, lambda raw: raw.text)):
        for place, raw in enumerate(passage, 1):
            yield raw._replace(follows=number > 0 or place > 1, waits=place < len(passage))


def _line(id: str, line: str, format: str) -> Item:
    if format == "lines" or len(line) > prose.MAX_CHARACTERS:
        return _raw(id, line)
    words = list(re.finditer(r"\S+", line))
    tokens, offsets = tuple([w[0] for w in words]), tuple([w.start() for w in words])
    return FrameSet(Sentence(id, line, tokens, offsets))


def _row(row: tables.Row, number: int, prefix: str) -> Iterator[Raw]:
    """All of a row's sentences have its id, and it gives at least one."""
    id = f"{prefix}{number}" if row.id is None else row.id
    if row.error:
        yield Raw(id, "", None, row.kept, tables.SURROGATE.sub("\ufffd", row.error))
        return
    found = list(prose.sentences([row.text])) or [(0, row.text)]
    for raw in _text(_raw(id, text, offset, row.kept) for offset, text in found):
        yield raw._replace(continues=raw.follows, today=row.today)


def _corpus(file: str, encoding: str) -> Iterator[FrameSet]:
    from cxg.corpus.reading import read_input

    with naming_the_flag():
        for frameset in read_input(file, encoding):
            yield replace(frameset, error=None, extras={}, annotated=None)
