"""Finished tasks, kept by their inputs.

A task is a function that writes one file. Its key is a hash of its arguments, of the files that it
is known to read, of our own code, and of our libraries' versions. Its file is named by its content,
so that a later task, which has that name among its arguments, runs again only if that has changed.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, NamedTuple

from cxg.batch.machine import libraries
from cxg.files import DATA, checksum, files_below, replacing
from cxg.frames import Record


@dataclass(frozen=True)
class Task:
    """A function to run, and all that its result depends on."""

    function: Callable[..., Record]  # takes the path to write, and returns facts about its work
    arguments: tuple[Any, ...]  # plain values, whose repr is the same in every run
    files: tuple[str, ...] = ()  # files or folders that it reads
    code: tuple[str, ...] = ()  # our packages, or files, that its result depends on
    watched: bool = False  # it may read other files, so note those that it opens
    name: str = field(default="", compare=False)


class Result(NamedTuple):
    """The file that a task wrote, and the facts that it returned."""

    path: Path
    facts: Record


class Cache:
    """Use one for one run: it reads each file only once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._libraries = libraries(with_torch=True)
        self._digests: dict[str, str | None] = {}

    def record_path(self, task: Task) -> Path:
        """Where the task is recorded once it is done: a name that is its key."""
        code = [*self._common_code, *(DATA.parent / name for name in task.code)]
        sources = [f for path in code for f in sorted(path.rglob("*.py")) or [path]]
        arguments = repr(task.arguments).replace(str(self.folder), "")  # the folder may be moved
        inputs: list[object] = [
            arguments,
            [self._digest(str(file)) for file in (*task.files, *sources)],
        ]
        inputs.append([*self._libraries.items()])
        if task.watched:  # where a module is looked for decides which one is found
            inputs.append([os.getcwd(), *sys.path])
        key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]
        return self.folder / f"{task.function.__name__}-{key}.json"

    def result(self, record_path: Path) -> Result | None:
        """None unless the task has finished, and nothing that it read or wrote has changed."""
        try:
            record = json.loads(record_path.read_bytes())
            path, opened = self.folder / record["sha256"], record["opened"].items()
            if checksum(path) == path.name and all(self._digest(f) == was for f, was in opened):
                return Result(path, record["facts"])
        except (OSError, ValueError, LookupError, TypeError):
            pass
        return None

    @cached_property
    def _common_code(self) -> list[Path]:
        here = Path(__file__).parent
        ours = [here / name for name in ("cache.py", "stored.py", "tasks.py")]
        return [*ours, *sorted(DATA.parent.glob("*.py")), DATA.parent / "corpus"]

    def _digest(self, name: str) -> str | None:
        if name not in self._digests:
            path = Path(name)
            files = [file for file in files_below(path) if file.is_file()]
            self._digests[name] = checksum(*files) if files else None
        return self._digests[name]


def perform(task: Task, record_path: Path) -> Result:
    """Run a task, in a process that has no other. The record comes last, and marks it as done."""
    folder = record_path.parent
    opened = _watch(folder) if task.watched else {}
    scratch = folder / f".{os.getpid()}.tmp"
    try:
        facts = task.function(scratch, *task.arguments)
        path = scratch.replace(folder / checksum(scratch))
    finally:
        scratch.unlink(missing_ok=True)
    record = {"sha256": path.name, "facts": facts, "opened": opened}
    with replacing(record_path) as file:
        file.write_text(json.dumps(record))
    return Result(path, facts)


def _watch(ours: Path) -> dict[str, str | None]:
    """From now on, the checksum of each file that Python opens to read, as it was at that moment.

    That finds a heuristic's own file, the modules that it imports, and the data that it loads.
    """
    opened: dict[str, str | None] = {}

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(details[0], int) or details[2] & os.O_WRONLY:
            return
        name = os.path.abspath(os.fsdecode(details[0]))
        if name.endswith(f".{sys.implementation.cache_tag}.pyc"):
            name = source_from_cache(name)
        passing = name.startswith((f"{ours}{os.sep}", "/proc/", "/sys/", "/dev/"))
        if name not in opened and not passing and not os.path.isdir(name):
            opened[name] = None  # as for a missing file; and the checksum's own `open` passes
            if os.path.isfile(name) and os.access(name, os.R_OK):
                opened[name] = checksum(name)

    sys.addaudithook(note)
    return opened
