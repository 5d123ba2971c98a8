"""A whole run: read chunks, have them comprehended, and write the results in order."""

import codecs
import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from cxg.batch.chunks import Chunk, chunked, with_pauses
from cxg.batch.inputs import Source
from cxg.batch.job import Job, Result
from cxg.batch.journal import ResumableFile, compressor, disagreement, journal_path, part_path
from cxg.batch.rendering import FORMATS
from cxg.batch.tally import Tally
from cxg.documents.memory import Memory
from cxg.errors import InputError, UsageError, require_extra
from cxg.files import checksum, files_below, harmless, replacing, require_writable


class Workers(Protocol):
    """Processes that do a job's chunks, here or on a cluster."""

    def capacity(self) -> int:
        """How many chunks may be under way."""

    def submit(self, chunk: Chunk) -> Any:
        """Start on a chunk, and give the ticket for its result."""

    def result(self, ticket: Any) -> Result:
        """Wait for a chunk's result."""

    def close(self) -> None:
        """Give up whatever is under way."""


@dataclass
class Run:
    """Iterate over it to do the work. Each result has been written by the time it is seen."""

    source: Source
    job: Job
    output: str = "-"
    jobs: int = 1
    scheduler: str | None = None
    resume: bool = False
    tally: Tally = field(default_factory=Tally)  # so far, with the run that this one resumes

    def __iter__(self) -> Iterator[Result]:
        _require_other_file(self.output, self.source, self.job)
        if self.output != "-" and (_is_file(self.output) or not os.path.exists(self.output)):
            results = self._to_file(Path(self.output))
        elif self.resume:
            raise UsageError("--resume needs -o FILE")
        else:
            results = self._to_stream()
        for result in results:
            self.tally.add(result.outcomes)
            yield result

    def _to_file(self, path: Path) -> Iterator[Result]:
        if not path.absolute().parent.is_dir():
            raise InputError("cannot write: no such folder", path.parent)
        if not self._assemble:
            yield from self._by_chunks(path)
            return
        require_writable(path)
        part = part_path(path)
        if self.resume and path.exists() and path.stat().st_size and not part.exists():
            lines: list[bytes] = []  # no run was broken off, so this can only check the file
            for result in self._results(chunked(self.source)):
                lines += result.data.splitlines()
                yield result
            if compressor(path)(self._assemble(lines)) != path.read_bytes():
                raise disagreement(path)
            return
        yield from self._by_chunks(part)
        with part.open("rb") as file, replacing(path) as scratch:
            scratch.write_bytes(compressor(path)(self._assemble(file)))
        part.unlink()

    @property
    def _assemble(self) -> Callable[[Iterable[bytes]], bytes] | None:
        return FORMATS[self.job.format].assemble

    def _by_chunks(self, path: Path) -> Iterator[Result]:
        run = _identity(self.source) | self.job.identity()
        with closing(ResumableFile(path, run, self.resume)) as file:
            start = self.job.header()
            if FORMATS[self.job.format].for_spreadsheets:
                start = codecs.BOM_UTF8 + start
            chunks = file.remaining(chunked(self.source), self.tally)
            for result in self._results(chunks, lambda: file.memory):
                file.write(start * file.is_empty + result.data, result.outcomes, result.memory)
                yield result
            if file.is_empty:
                file.write(start)
            file.finish()

    def _to_stream(self) -> Iterator[Result]:
        live = not all(map(_is_file, self.source.files()))
        start = self.job.header()
        target = sys.stdout.fileno() if self.output == "-" else self.output
        with open(target, "wb", closefd=self.output != "-") as stream:

            def write(data: bytes) -> None:
                stream.write(harmless(data.decode()).encode() if stream.isatty() else data)
                stream.flush()

            lines: list[bytes] = []
            for result in self._results(chunked(with_pauses(self.source) if live else self.source)):
                if self._assemble:
                    lines += result.data.splitlines()
                else:
                    write(start + result.data)
                start = b""
                yield result
            write(self._assemble(lines) if self._assemble else start)

    def _results(
        self, chunks: Iterator[Chunk], resumed: Callable[[], Memory | None] = lambda: None
    ) -> Iterator[Result]:
        """Whole results. What `resumed` gives is known once the first chunk has been taken."""
        memory = None
        for result in self._from_workers(chunks):
            yield (result := self.job.completed(result, memory or resumed()))
            memory = result.memory

    def _from_workers(self, chunks: Iterator[Chunk]) -> Iterator[Result]:
        first = list(islice(chunks, 2))
        chunks = chain(first, chunks)
        if self.scheduler:
            require_extra("cluster", "distributed")
            from cxg.batch.cluster import ClusterWorkers

            yield from in_order(ClusterWorkers(self.job, self.scheduler), chunks)
        elif self.jobs > 1 and len(first) > 1:
            from cxg.batch.workers import LocalWorkers

            yield from in_order(LocalWorkers(self.job, self.jobs), chunks)
        else:
            yield from map(self.job.load_alone(), filter(None, chunks))


def in_order(workers: Workers, chunks: Iterable[Chunk]) -> Iterator[Result]:
    """The results of the chunks, of which only a few are ever under way."""
    under_way: deque[Any] = deque()
    with closing(workers):
        for chunk in chain(chunks, [[]]):
            if chunk:
                under_way.append(workers.submit(chunk))
            room = workers.capacity() if chunk else 1  # a pause, or the end, holds nothing back
            while len(under_way) >= room:
                yield workers.result(under_way.popleft())


def _identity(source: Source) -> dict[str, object]:
    """A pipe cannot be read twice, so there the journal's checksum of each chunk must do."""
    files = [file for file in source.files() if file != "-" and _is_file(file)]
    return {
        "the input": checksum(*files),
        "--input-format": sorted({source.format_of(file) for file in source.files()}),
        "--encoding": source.encoding,
        "--text-field": source.fields.text,
        "--id-field": source.fields.id,
        "--date-field": source.fields.date,
    }


def _require_other_file(output: str, source: Source, job: Job) -> None:
    """The output may be no input under any name, nor lie in the input's folder."""
    own = [file for path in job.paths().values() for file in files_below(path)]
    read = {_inode(file, 0) for file in [*source.files(), *map(str, own)]}
    beside = [str(name(Path(output).absolute())) for name in (journal_path, part_path)]
    written = [output] if output == "-" else [output, *beside]
    if any(inode and inode in read for inode in (_inode(file, 1) for file in written)):
        name = "standard output" if output == "-" else output
        raise UsageError(f"writing {name} would overwrite an input: choose another file")
    in_folder = Path(source.path).resolve() in Path(output).resolve().parents
    if in_folder and "-" not in (output, source.path):
        raise UsageError(f"{output} would become part of the input {source.path}: put it elsewhere")


def _inode(path: str, standard: int) -> tuple[int, int] | None:
    """What tells one regular file from another. For "-", the file behind a standard stream."""
    with suppress(OSError):
        status = os.stat(standard if path == "-" else path)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _is_file(path: str) -> bool:
    return _inode(path, 0) is not None
