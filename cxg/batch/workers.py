"""A job's chunks on this machine's cores. A worker that dies is replaced, and its chunk redone."""

from concurrent.futures import Future
from functools import cache

from cxg.batch.chunks import Chunk
from cxg.batch.job import Job, Result
from cxg.batch.pool import Pool, WorkerDied
from cxg.errors import CxgError

ATTEMPTS = 3

_loaded = cache(Job.load_alone)


class LocalWorkers:
    """Up to `count` processes, each of which loads the job once."""

    def __init__(self, job: Job, count: int) -> None:
        self._job, self._pool = job, Pool(count, ATTEMPTS)

    def capacity(self) -> int:
        """How many chunks may be under way."""
        return 3 * self._pool.size

    def submit(self, chunk: Chunk) -> tuple[str, Future[Result]]:
        """Start on a chunk, and give the ticket for its result."""
        return chunk[0].id, self._pool.submit(_run, self._job, chunk)

    def result(self, ticket: tuple[str, Future[Result]]) -> Result:
        """Wait for a chunk's result."""
        first, future = ticket
        try:
            return future.result()
        except WorkerDied:
            raise CxgError(
                f"a worker died {ATTEMPTS} times at sentence {first} or soon after:"
                " if memory is short, give fewer --jobs"
            ) from None

    def close(self) -> None:
        """End the processes."""
        self._pool.close()


def _run(job: Job, chunk: Chunk) -> Result:
    return _loaded(job)(chunk)
