"""Running tasks side by side, each in a fresh process.

So no task inherits another's memory, imported heuristics or warm caches, and timings compare.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from cxg.batch.job import ONE_THREAD
from cxg.errors import CxgError, InputError
from cxg.evaluation.experiment.cache import Result, Task, perform


def run_tasks(tasks: Mapping[Path, Task], jobs: int) -> Iterator[tuple[Path, Result]]:
    """Each task's record path and result, as it finishes. The first failure stops them all."""
    context = _context()
    waiting = list(tasks)[::-1]
    running: dict[Any, tuple[Path, Any]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                record = waiting.pop()
                answer, channel = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(tasks[record], record, channel))
                process.start()
                channel.close()
                running[answer] = record, process
            for ready in wait(list(running)):
                record, process = running.pop(ready)
                yield record, _result(ready, process, tasks[record])
    finally:
        for _, process in running.values():
            process.kill()
            process.join()


def _context() -> Any:
    """Where it can, a server imports the libraries once, and each process is a copy of it."""
    os.environ.update(ONE_THREAD)
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    # The server must find our modules as we do, and not a user's select.py before the library's.
    os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(sys.path))
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([f"{__package__}.preload", "typer"])
    return context


def _result(answer: Any, process: Any, task: Task) -> Result:
    try:
        with answer:
            result: Result | CxgError = answer.recv()
    except EOFError:
        process.join()
        hint = ", perhaps for lack of memory: try fewer --jobs" * (process.exitcode == -9)
        result = CxgError(f"its process ended with status {process.exitcode}{hint}")
    process.join()
    if isinstance(result, CxgError):
        raise result if isinstance(result, InputError) else CxgError(f"{task.name}: {result}")
    return result


def _work(task: Task, record: Path, channel: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sys.stdout = sys.stderr  # what a heuristic prints is no result
    try:
        channel.send(perform(task, record))
    except CxgError as error:
        channel.send(error)
    except OSError as error:
        channel.send(InputError(error.strerror or str(error), error.filename or record.parent))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
