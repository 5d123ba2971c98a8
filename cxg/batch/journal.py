"""An output file that a broken run can go on with.

While `out.jsonl` is unfinished, `out.jsonl.resume` stands beside it, with a line for each chunk:

    {"format_version": 1, "run": {"the input": "9f2c…", "--heuristic": null, …}}
    {"input": "51be…", "output": "07aa…", "bytes": 201733, "outcomes": [[], …], "memory": {…}}

The memory is that of the text in which the chunk ended, so that the next chunk can go on with it.

A chunk counts as done only if the output has bytes with its checksum. So neither file needs to be
synced, and it does not matter which of them a kill, a full disk or a power cut leaves shorter.
"""

import bz2
import gzip
import hashlib
import json
import lzma
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from cxg.batch.chunks import Chunk
from cxg.batch.tally import Outcomes, Tally
from cxg.documents.memory import Memory
from cxg.errors import InputError
from cxg.files import require_writable

FORMAT_VERSION = 1

# These formats allow a file to be streams one after another, so each chunk is one.
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, compresslevel=6, mtime=0),
    ".xz": partial(lzma.compress, preset=2),
    ".bz2": bz2.compress,
}


class ResumableFile:
    """Nothing on disk changes before the first `write`, so a mistyped command costs no file."""

    def __init__(self, path: Path, run: dict[str, Any], resume: bool) -> None:
        require_writable(path)
        self.path, self.journal = path, journal_path(path)
        self._header = {"format_version": FORMAT_VERSION, "run": run}
        self.memory: Memory | None = None  # where the chunks of earlier runs left off
        self._resume = resume and path.exists()
        self._compress = compressor(path)
        self._inputs: deque[str] = deque()  # the checksums of chunks under way
        self._output_end = self._journal_end = 0
        # With no journal, --resume can only do everything again and see that it agrees.
        self._checking = self._resume and not self.journal.exists()
        self._open = ExitStack()
        self._files: tuple[IO[bytes], IO[bytes]] | None = None

    def remaining(self, chunks: Iterable[Chunk], tally: Tally) -> Iterator[Chunk]:
        """The chunks that the file lacks. Each must be answered by one `write`, in order.

        Those that earlier runs did are counted in `tally`.
        """
        chunks, remembered = iter(chunks), None
        for entry in self._done() if self._resume and not self._checking else ():
            if _digest(repr(next(chunks, None)).encode()) != entry["input"]:
                raise _refusal("the input has changed", self.path)
            tally.add(entry["outcomes"])
            remembered = entry.get("memory")
        try:
            self.memory = None if remembered is None else Memory.from_record(remembered)
        except ValueError:
            raise _refusal(f"{self.journal.name} is damaged", self.path) from None
        for chunk in chunks:
            self._inputs.append(_digest(repr(chunk).encode()))
            yield chunk

    @property
    def is_empty(self) -> bool:
        """Whether this run, or the one that it resumes, has written nothing yet."""
        return not self._output_end

    def write(
        self, data: bytes, outcomes: Outcomes | None = None, memory: Memory | None = None
    ) -> None:
        """Append the output of the oldest chunk under way, and note it in the journal."""
        data = self._compress(data)
        entry = {"output": _digest(data), "bytes": len(data), "outcomes": outcomes}
        entry |= {"memory": memory.to_record()} if memory else {}
        with self._naming_faults():
            output, journal = self._files or self._start()
            if not data.startswith(there := output.read(len(data))):
                raise self._disagreement()
            _write_all(output, data[len(there) :])
            if self._inputs:
                _write_all(journal, _line({"input": self._inputs.popleft(), **entry}))
        self._output_end += len(data)

    def finish(self) -> None:
        """Mark the file as whole, by removing its journal."""
        with self._naming_faults():
            output, _ = self._files or self._start()
            if output.read(1):
                raise self._disagreement()
            self.close()
            self.journal.unlink()

    def close(self) -> None:
        """Let go of both files, whole or not."""
        self._open.close()

    def _done(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as output, self.journal.open("rb") as journal:
            if not (header := journal.readline()).endswith(b"\n"):
                self._checking = True
                return
            self._require_same_run(header)
            self._journal_end = len(header)
            for line in journal:
                try:
                    entry = json.loads(line)
                    sound = _digest(output.read(entry["bytes"])) == entry["output"]
                    sound &= line.endswith(b"\n") and {"input", "outcomes"} <= entry.keys()
                except (ValueError, LookupError, TypeError):
                    sound = False
                if not sound:
                    return
                self._output_end += entry["bytes"]
                self._journal_end += len(line)
                yield entry

    def _require_same_run(self, header: bytes) -> None:
        try:
            earlier = json.loads(header)
            if earlier["format_version"] != FORMAT_VERSION:
                raise _refusal("another version of cxg began it", self.path)
            now = json.loads(_line(self._header))["run"]
            keys = dict.fromkeys(chain(now, earlier["run"]))
            changed = [key for key in keys if now.get(key) != earlier["run"].get(key)]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _refusal(f"{self.journal.name} is damaged", self.path) from None
        if changed:
            raise _refusal(f"{' and '.join(changed)} changed since it was begun", self.path)

    def _start(self) -> tuple[IO[bytes], IO[bytes]]:
        self.path.touch()
        output = self._open.enter_context(self.path.open("r+b", buffering=0))
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(output, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError("another run is writing this file", self.path) from None
            except OSError:  # some network file systems have no locks
                pass
        journal = self._open.enter_context(self.journal.open("ab", buffering=0))
        if not self._checking:
            output.truncate(self._output_end)
        output.seek(self._output_end)
        journal.truncate(self._journal_end)
        if not self._journal_end:
            _write_all(journal, _line(self._header))
        self._files = output, journal
        return self._files

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = ". Mend that, then add --resume" if self._files else ""
            raise InputError(f"cannot write: {error.strerror}{advice}", self.path) from error

    def _disagreement(self) -> InputError:
        self.close()
        with suppress(OSError):
            self.journal.unlink()
        return disagreement(self.path)


def disagreement(output: Path) -> InputError:
    """The refusal of a finished file that is not what this run writes."""
    return _refusal("the input, grammar or options have changed since it was written", output)


def _refusal(cause: str, output: Path) -> InputError:
    return InputError(f"cannot resume: {cause}. Leave out --resume to start again", output)


def compressor(output: Path) -> Callable[[bytes], bytes]:
    """What packs data as an output's name asks."""
    return _COMPRESSORS.get(output.suffix.lower(), bytes)


def journal_path(output: Path) -> Path:
    """Where an unfinished output has its journal."""
    return output.with_name(f"{output.name}.resume")


def part_path(output: Path) -> Path:
    """Where the chunks wait, if the output can be written only when all are done."""
    return output.with_name(f"{output.name}.part")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _write_all(file: IO[bytes], data: bytes) -> None:
    while data:  # a disk that is nearly full takes a part, and fails only on the rest
        data = data[file.write(data) :]
