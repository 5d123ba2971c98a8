"""Frames to search, from an annotated corpus, from our own output, or from raw text."""

import logging
import os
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
from cxg.comprehension.suiting import NEEDS_TREES
from cxg.corpus import jsonl, read_corpus
from cxg.corpus.reading import is_plain_conllu, read_input
from cxg.errors import InputError, naming_the_flag
from cxg.frames import FrameSet

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    """Raw text and plain CoNLL-U are comprehended as `cxg comprehend` does it, on all cores."""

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
            is_corpus = replace(source, format=None).is_corpus()
            if is_corpus and not is_plain_conllu(path, self.encoding):
                yield from read_corpus(path, self.encoding)
                return
        if not is_corpus and self.spec.parser.lower() == "gold":
            raise InputError(f"raw text has no trees: {NEEDS_TREES}", name)
        source = replace(source, format="conll") if is_corpus else source
        # A record keeps no tree, and a search needs it for the markers.
        given = read_input(path, self.encoding) if self.spec.parser.lower() == "gold" else None
        run = Run(source, Job(self.spec, "jsonl", frames_only=True), os.devnull, cores())
        read, prefix = 0, "" if name == "-" else f"{name}:"
        for result in run:
            for refusal in result.refusals:
                log.warning("%s: %s", name, "".join(filter(str.isprintable, refusal)))
            for each in jsonl.parse(enumerate(map(bytes.decode, result.data.splitlines())), name):
                read += 1
                sentence = next(given).sentence if given else each.sentence
                yield replace(each, sentence=replace(sentence, id=prefix + each.id))
        if not read:
            raise InputError("holds no sentences", name)
        if foreign := run.tally.languages.total():
            log.warning("%s: %d of its sentences are not English and have no frames", name, foreign)
