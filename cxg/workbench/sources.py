"""Frames to search, from an annotated corpus, from our own output, or from raw text."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cxg.backends import BackendSpec
from cxg.batch.inputs import Source
from cxg.batch.job import Job
from cxg.batch.machine import cores
from cxg.batch.running import Run
from cxg.batch.tables import Fields
from cxg.corpus import corpus_files, jsonl, read_corpus
from cxg.corpus.formats import DEPENDENCY_FORMATS, recognise
from cxg.errors import InputError, naming_the_flag
from cxg.files import read_lines
from cxg.frames import FrameSet

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    """Raw text is read and comprehended just as `cxg comprehend` does it, on all cores."""

    spec: BackendSpec = BackendSpec()  # noqa: RUF009
    format: str | None = None  # of raw text, if its name does not tell
    encoding: str = "utf-8-sig"
    text_field: str = "text"

    def __call__(self, path: str) -> Iterator[FrameSet]:
        """The sentences of a file, a folder, a pipe or `-`."""
        if path != "-" and not Path(path).is_fifo():
            yield from self._read(path, path)
            return
        with TemporaryDirectory() as folder:  # since a look at its format would use a pipe up
            copy = Path(folder, Path(path).name)
            piped = sys.stdin.fileno() if path == "-" else path
            with open(piped, "rb", closefd=path != "-") as pipe, copy.open("wb") as file:
                shutil.copyfileobj(pipe, file)
            try:
                yield from self._read(str(copy), path)
            except InputError as error:
                raise InputError(error.cause, path, error.line) from error

    def _read(self, path: str, name: str) -> Iterator[FrameSet]:
        source = Source((), path, self.format, self.encoding, Fields(self.text_field))
        with naming_the_flag():
            if _is_annotated(replace(source, format=None)):
                yield from read_corpus(path, self.encoding)
                return
        run = Run(source, Job(self.spec, "jsonl", frames_only=True), os.devnull, cores())
        read, prefix = 0, "" if name == "-" else f"{name}:"
        for result in run:
            for refusal in result.refusals:
                log.warning("%s: %s", name, "".join(filter(str.isprintable, refusal)))
            for each in jsonl.parse(enumerate(map(bytes.decode, result.data.splitlines())), name):
                read += 1
                yield replace(each, sentence=replace(each.sentence, id=prefix + each.id))
        if not read:
            raise InputError("holds no sentences", name)
        if foreign := run.tally.languages.total():
            log.warning("%s: %d of its sentences are not English and have no frames", name, foreign)


def _is_annotated(source: Source) -> bool:
    """A damaged corpus counts as one, so that its fault is reported and it is not read as prose."""
    path = source.path
    if Path(path).is_dir():
        try:
            return bool(corpus_files(path))
        except InputError:
            return False
    if (named := source.format_of(path)) in ("conll", "csv"):
        return named == "conll"
    try:
        format, lines = recognise(read_lines(path, source.encoding), path)
    except InputError:
        return False
    first = next((line for _, line in lines if line.strip()[:1] not in ("", "#")), "")
    if format == "jsonl":
        return bool(re.search(r'"frames"\s*:', first))
    if format in DEPENDENCY_FORMATS:  # prose that starts with a number has no column of heads
        return "\t" in first or bool(re.search(r"\s(?:\d+|_)\s.*\s_\b", first))
    return format is not None
