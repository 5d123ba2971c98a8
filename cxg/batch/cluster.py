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
from cxg.errors import CxgError, UsageError, described
from cxg.files import files_below

log = logging.getLogger(__name__)

TIMEOUT = 10  # seconds to reach the scheduler
PATIENCE = 2  # seconds without a result, after which we look whether there are workers
_PREFIX = "cxg-job-"


class ClusterWorkers:
    """The workers of the scheduler at an address, however they come and go."""

    def __init__(self, job: Job, address: str) -> None:
        self._address, self._had_workers = address, True
        dask_log = logging.getLogger("distributed")  # it reports a lost link with tracebacks
        dask_log.handlers, dask_log.propagate = [logging.NullHandler()], False
        connect: Callable[..., Any] = distributed.Client  # which is largely untyped
        _require_certificates(address)
        try:
            resolve_address(address)  # a client that fails on its address hangs when it is freed
            self._client = connect(address, timeout=TIMEOUT, set_as_default=False)
        except ValueError as error:
            raise UsageError(
                f"--scheduler takes an address like tcp://host:8786: {error}"
            ) from None
        except OSError as error:
            raise CxgError(f"no Dask scheduler answers at {address}") from error
        except Exception as error:  # a protocol that lacks its library, for one
            raise CxgError(f"cannot connect to {address}: {error}") from error
        self._name = _PREFIX + self._client.id
        try:
            for name in self._client.run_on_scheduler(_abandoned):
                self._client.unregister_worker_plugin(name)
            self._client.register_plugin(_Shipment(job), self._name)
        except Exception as error:  # whatever the other machines raised
            self.close()
            raise CxgError(f"the scheduler and its workers must all have cxg: {error!r}") from error

    def capacity(self) -> int:
        """Enough chunks to keep the workers busy, however many there are by now."""
        return 2 + 2 * self._threads()

    def submit(self, chunk: Chunk) -> Any:
        """Start on a chunk, and give the future of its result."""
        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(_Task(self._name, chunk), pure=False)

    def result(self, future: Any) -> Result:
        """Wait for a chunk's result, and say so if no worker is there to give it."""
        try:
            while not future.done():
                with suppress(TimeoutError):
                    future.exception(timeout=PATIENCE)
                    break
                self._threads()
            answer: Result | CxgError = future.result()
        except distributed.KilledWorker as error:
            raise CxgError("one chunk of sentences has killed several Dask workers") from error
        except (OSError, CancelledError) as error:
            raise self._lost() from error
        if isinstance(answer, CxgError):
            raise answer
        return answer

    def close(self) -> None:
        """Take the job's files off the workers, and leave the cluster running."""
        with suppress(Exception):  # the scheduler may be gone
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        with suppress(Exception):
            self._client.close(timeout=TIMEOUT)

    def _threads(self) -> int:
        """How many the workers have. Each time that they come to have none, a warning says so."""
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, CancelledError, RuntimeError):  # the next result will tell
            return 0
        if self._had_workers and not threads:
            log.warning("the scheduler at %s has no workers: waiting for one", self._address)
        self._had_workers = bool(threads)
        return threads

    def _lost(self) -> CxgError:
        return CxgError(f"lost the Dask scheduler at {self._address}")


class _Shipment(distributed.WorkerPlugin):
    """It holds no `Path`, since one from Windows cannot be unpickled elsewhere, nor the reverse."""

    def __init__(self, job: Job) -> None:
        self._job, self._installation = job, installation()
        self._paths = {option: str(path) for option, path in job.paths().items()}
        self._files = {
            Path(option, file.relative_to(path)).as_posix(): file.read_bytes()
            for option, path in job.paths().items()
            for file in files_below(path)
        }

    def setup(self, worker: distributed.Worker) -> None:
        self._worker, self._home = worker.address, worker.local_directory
        self._lock = threading.Lock()  # a backend serves one thread at a time
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._run: Callable[[Chunk], Result] | None = None

    def teardown(self, worker: distributed.Worker) -> None:
        if self._folder:
            self._folder.cleanup()

    def run(self, chunk: Chunk) -> Result | CxgError:
        with self._lock:
            try:
                self._run = self._run or self._load()
                return self._run(chunk)
            except OSError as error:  # raised from here, it would pass for a lost connection
                return CxgError(f"on the Dask worker {self._worker}: {described(error)}")
            except CxgError as error:
                message = str(error)
                for option, path in self._paths.items() if self._folder else ():
                    message = message.replace(self._copies[option], path)
                return (UsageError if isinstance(error, UsageError) else CxgError)(message)

    def _load(self) -> Callable[[Chunk], Result]:
        if (own := installation()) != self._installation:
            raise CxgError(f"a worker has cxg {own}, where this machine has {self._installation}")
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix=_PREFIX, dir=self._home)
        folder = Path(self._folder.name)
        self._copies = {option: str(folder / option) for option in self._paths}
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return self._job.moved(self._copies).load()


class _Task:
    """One object, since Dask would search a list of arguments for tasks and keys."""

    __name__ = "comprehend"

    def __init__(self, plugin: str, chunk: Chunk) -> None:
        self._plugin, self._chunk = plugin, chunk

    def __call__(self) -> Result | CxgError:
        shipment = distributed.get_worker().plugins[self._plugin]
        assert isinstance(shipment, _Shipment)
        return shipment.run(self._chunk)


def _require_certificates(address: str) -> None:
    if address.lower().startswith(("tls://", "wss://")):
        security: Any = distributed.Security
        if not security().get_connection_args("client")["ssl_context"]:
            raise UsageError(
                f"{address} needs certificates: set distributed.comm.tls.ca-file, client.cert and"
                " client.key in Dask's configuration"
            )


def _abandoned(dask_scheduler: distributed.Scheduler) -> list[str]:
    """The plugins of runs that were killed before they could clean up."""
    ours = (name for name in dask_scheduler.worker_plugins if name.startswith(_PREFIX))
    return [name for name in ours if name.removeprefix(_PREFIX) not in dask_scheduler.clients]
