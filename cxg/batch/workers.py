"""Worker processes on this machine. One that dies is replaced, and its chunk is done again.

Each has pipes of its own and a thread that waits on them. In the standard library's pools all
share one pipe, which a worker that is killed while writing leaves blocked for ever.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from queue import LifoQueue

from cxg.batch.chunks import Chunk
from cxg.batch.job import ONE_THREAD, Job, Result
from cxg.errors import CxgError

ATTEMPTS = 3


class LocalWorkers:
    """Up to `count` processes, each started when it is first needed."""

    def __init__(self, job: Job, count: int) -> None:
        self._workers = [_Worker(job) for _ in range(count)]
        self._threads = ThreadPoolExecutor(count)
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def capacity(self) -> int:
        return 3 * len(self._workers)

    def submit(self, chunk: Chunk) -> Future[Result]:
        return self._threads.submit(self._run, chunk)

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.dismiss()

    def _run(self, chunk: Chunk) -> Result:
        worker = self._idle.get()
        try:
            return worker.run(chunk)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False

    def run(self, chunk: Chunk) -> Result:
        for _ in range(ATTEMPTS):
            self._process = process = self._process or _start()
            assert process.stdin and process.stdout
            try:
                if not self._dismissed:
                    pickle.dump((self._job, chunk), process.stdin)
                    process.stdin.flush()
                    answer: Result | CxgError | OSError = pickle.load(process.stdout)
                    break
            except (EOFError, OSError, pickle.UnpicklingError):
                pass
            self._stop()
        else:
            raise CxgError(
                f"a worker died {ATTEMPTS} times at sentence {chunk[0].id} or soon after:"
                " if memory is short, give fewer --jobs"
            )
        if isinstance(answer, Exception):
            raise answer
        return answer

    def dismiss(self) -> None:
        self._dismissed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # leaving it closes the pipes, and waits
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
    )


def serve() -> None:
    """Answer chunks until the parent closes the pipes, which its death does too."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a heuristic that prints must not spoil the answers
    load = cache(Job.load_alone)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
        while True:
            job, chunk = pickle.load(sys.stdin.buffer)
            try:
                answer: Result | Exception = load(job)(chunk)
            except (CxgError, OSError) as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
