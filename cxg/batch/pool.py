"""The worker processes of batches and experiments: a function goes in, and its answer comes out.

Each has pipes of its own and a thread that waits on them. In loky's pools and the standard
library's, a worker that is killed while writing blocks the run for ever, and the workers of a
killed parent stay behind.
"""

import io
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue, SimpleQueue
from typing import IO, Any, NoReturn, TypeVar

from cxg.batch.machine import ONE_THREAD
from cxg.errors import CxgError

Answer = TypeVar("Answer")

_CAN_FORK = sys.platform == "linux"  # the system libraries of macOS do not survive a fork


class WorkerDied(CxgError):
    """A process ended without an answer."""

    def __init__(self, status: int) -> None:
        hint = ", perhaps for lack of memory: try fewer --jobs" * (status == -9)
        super().__init__(f"its process ended with status {status}{hint}")


class Pool:
    """Up to `size` processes of one thread, each started when it is first needed.

    A call whose process dies gets a new one, up to `attempts` times. With `template`, a worker
    runs that function once and gives each call a copy of itself, so no call inherits another's
    memory, imported heuristics or warm caches.
    """

    def __init__(
        self, size: int, attempts: int = 1, template: Callable[[], None] | None = None
    ) -> None:
        self.size, self._attempts = size, attempts
        self._workers = [_Worker(template) for _ in range(size)]
        self._threads = ThreadPoolExecutor(size)
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, function: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        """The future raises the function's `CxgError` or `OSError`, or else `WorkerDied`."""
        return self._threads.submit(self._call, (function, arguments))

    def close(self) -> None:
        """End every process at once, busy or not."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.dismiss()

    def _call(self, call: object) -> Any:
        worker = self._idle.get()
        try:
            for _ in range(self._attempts - 1):
                with suppress(WorkerDied):
                    return worker.run(call)
            return worker.run(call)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, template: Callable[[], None] | None) -> None:
        self._template = template
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False
        self._starting = threading.Lock()

    def run(self, call: object) -> Any:
        with self._starting:
            if self._dismissed:
                raise WorkerDied(0)
            messages = [call] if self._process else [self._template if _CAN_FORK else None, call]
            self._process = process = self._process or _start()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(b"".join(pickle.dumps(pickle.dumps(m)) for m in messages))
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)  # for its own status, and not that of our kill
            self._stop()
            raise WorkerDied(process.wait()) from None
        if self._template and not _CAN_FORK:
            self._stop()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def dismiss(self) -> None:
        with self._starting:
            self._dismissed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # leaving it closes the pipes, and waits
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)  # with its copy, if it has one


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as pool; pool.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C is for the parent, which then ends its workers. Windows has only the flag.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def serve() -> None:
    """Answer calls until the parent closes the pipes, which its death does too."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a heuristic that prints must not spoil the answers
    if template := pickle.loads(_receive(requests)):
        template()
        while True:
            _answer_in_a_copy(_receive(requests), requests, answers)
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:  # in a thread, so that the parent's death ends a busy worker too
        while True:
            calls.put(_receive(requests))

    threading.Thread(target=listen, daemon=True).start()
    while True:
        _answer(calls.get(), answers)


def _receive(requests: IO[bytes]) -> bytes:
    """Messages are pickled twice, so that the imports that they bring are left to their user."""
    try:
        message: bytes = pickle.load(requests)
    except (EOFError, pickle.UnpicklingError):
        _end()
    return message


def _end() -> NoReturn:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # with its copy, if it has one
    os._exit(0)


def _answer_in_a_copy(call: bytes, requests: IO[bytes], answers: IO[bytes]) -> None:
    """A fork is safe only in a process without threads, so this watches the parent by itself."""
    ours, theirs = os.pipe()
    if not (copy := os.fork()):
        _answer(call, whole := io.BytesIO())
        with suppress(BrokenPipeError), os.fdopen(theirs, "wb") as pipe:
            pickle.dump(whole.getvalue(), pipe)
        os._exit(0)
    os.close(theirs)
    answer = b""
    with os.fdopen(ours, "rb") as news, suppress(EOFError, pickle.UnpicklingError):
        if requests in select.select([requests, news], [], [])[0]:  # it can only have closed
            _end()
        answer = pickle.load(news)
    if (status := os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])) or not answer:
        if status < 0:  # so that the parent sees the copy's signal
            os.kill(os.getpid(), -status)
        os._exit(status)
    try:
        answers.write(answer)
        answers.flush()
    except BrokenPipeError:
        _end()


def _answer(call: bytes, answers: IO[bytes]) -> None:
    try:
        try:
            function, arguments = pickle.loads(call)
            answer = function(*arguments)
        except (CxgError, OSError) as error:
            answer = error
        sys.stdout.flush()
        pickle.dump(answer, answers)
        answers.flush()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
