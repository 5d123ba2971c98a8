"""Workers on a dask.distributed cluster, which need share no files with this machine.

The job and its files travel as a worker plugin: the scheduler sends it once to each worker,
also to one that joins late or is restarted. Tasks then carry only their sentences.
"""

import logging
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.addressing import resolve_address

from cxg.batch.chunks import Chunk
from cxg.batch.job import Job, Result
from cxg.batch.machine import installation
from cxg.errors import CxgError, UsageError
from cxg.files import files_below

log = logging.getLogger(__name__)

TIMEOUT = 10  # seconds to reach the scheduler
_PREFIX = "cxg-job-"


class ClusterWorkers:
    def __init__(self, job: Job, address: str) -> None:
        self._address = address
        dask_log = logging.getLogger("distributed")  # it reports a lost link with tracebacks
        dask_log.handlers, dask_log.propagate = [logging.NullHandler()], False
        connect: Callable[..., Any] = distributed.Client  # which is largely untyped
        try:
            resolve_address(address)  # a client that fails on its address hangs when it is freed
            self._client = connect(address, timeout=TIMEOUT, set_as_default=False)
        except ValueError as error:
            raise UsageError(
                f"--scheduler takes an address like tcp://host:8786: {error}"
            ) from None
        except OSError as error:
            raise CxgError(f"no Dask scheduler answers at {address}") from error
        self._name = _PREFIX + self._client.id
        try:
            for name in self._client.run_on_scheduler(_abandoned):
                self._client.unregister_worker_plugin(name)
            self._client.register_plugin(_Shipment(job), self._name)
        except Exception as error:  # whatever the other machines raised
            self.close()
            raise CxgError(f"the scheduler and its workers must all have cxg: {error!r}") from error
        if not self._client.nthreads():
            log.warning("the scheduler at %s has no workers yet: waiting for one", address)

    def capacity(self) -> int:
        """Enough chunks to keep the workers busy, however many there are by now."""
        with suppress(OSError, CancelledError, RuntimeError):  # the next result will tell
            return 2 + 2 * int(sum(self._client.nthreads().values()))
        return 1

    def submit(self, chunk: Chunk) -> Any:
        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(_Task(self._name, chunk), pure=False)

    def result(self, future: Any) -> Result:
        try:
            answer: Result | CxgError = future.result()
        except distributed.KilledWorker as error:
            raise CxgError("one chunk of sentences has killed several Dask workers") from error
        except (OSError, CancelledError) as error:
            raise self._lost() from error
        if isinstance(answer, CxgError):
            raise answer
        return answer

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        with suppress(Exception):
            self._client.close(timeout=TIMEOUT)

    def _lost(self) -> CxgError:
        return CxgError(f"lost the Dask scheduler at {self._address}")


class _Shipment(distributed.WorkerPlugin):
    def __init__(self, job: Job) -> None:
        self._job, self._installation, self._paths = job, installation(), job.paths()
        self._files = {
            Path(option, file.relative_to(path)).as_posix(): file.read_bytes()
            for option, path in self._paths.items()
            for file in files_below(path)
        }

    def setup(self, worker: distributed.Worker) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix=_PREFIX, dir=worker.local_directory)
        self._lock = threading.Lock()  # a backend serves one thread at a time
        self._run: Callable[[Chunk], Result] | None = None

    def teardown(self, worker: distributed.Worker) -> None:
        self._folder.cleanup()

    def run(self, chunk: Chunk) -> Result | CxgError:
        with self._lock:
            try:
                self._run = self._run or self._load()
                return self._run(chunk)
            except CxgError as error:
                message = str(error)
                for option, path in self._paths.items():
                    message = message.replace(str(Path(self._folder.name, option)), str(path))
                return (UsageError if isinstance(error, UsageError) else CxgError)(message)

    def _load(self) -> Callable[[Chunk], Result]:
        if (own := installation()) != self._installation:
            raise CxgError(f"a worker has cxg {own}, where this machine has {self._installation}")
        folder = Path(self._folder.name)
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return self._job.moved({option: str(folder / option) for option in self._paths}).load()


class _Task:
    """One object, since Dask would search a list of arguments for tasks and keys."""

    __name__ = "comprehend"

    def __init__(self, plugin: str, chunk: Chunk) -> None:
        self._plugin, self._chunk = plugin, chunk

    def __call__(self) -> Result | CxgError:
        shipment = distributed.get_worker().plugins[self._plugin]
        assert isinstance(shipment, _Shipment)
        return shipment.run(self._chunk)


def _abandoned(dask_scheduler: distributed.Scheduler) -> list[str]:
    """The plugins of runs that were killed before they could clean up."""
    ours = (name for name in dask_scheduler.worker_plugins if name.startswith(_PREFIX))
    return [name for name in ours if name.removeprefix(_PREFIX) not in dask_scheduler.clients]
