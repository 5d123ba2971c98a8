"""Work that goes on while the server answers other requests."""

from collections.abc import Callable
from threading import Thread, main_thread
from typing import Generic, TypeVar

Result = TypeVar("Result")
Progress = Callable[[int, int], object]  # is told how much is done, and of how much


class _Stopped(Exception):
    pass


class Task(Generic[Result]):
    """It starts at once, and can be stopped wherever the work reports its progress."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.done = self.total = 0
        self.stopped = False
        self._result: Result | None = None
        self._failure: Exception | None = None
        # A daemon that is cut off in the parser aborts Python.
        Thread(target=self._run, args=(work,), daemon=False).start()

    def result(self) -> Result | None:
        """None until the work is done. If it failed, each call raises its error."""
        if self._failure:
            raise self._failure
        return self._result

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self._result = work(self._report)
        except _Stopped:
            pass
        except Exception as error:
            self._failure = error

    def _report(self, done: int, total: int) -> None:
        if self.stopped or not main_thread().is_alive():
            raise _Stopped
        self.done, self.total = done, total
