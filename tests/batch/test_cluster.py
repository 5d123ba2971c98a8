import csv
import io
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import distributed
import pytest

from cxg.backends import BackendSpec
from cxg.batch.cluster import ClusterWorkers, _Shipment
from cxg.batch.inputs import Raw
from cxg.batch.job import Job
from cxg.errors import CxgError


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, wait_for):
    """A scheduler and two workers on loopback, in a folder from which "toy.cxg" is not found."""
    processes, folder = [], tmp_path_factory.mktemp("cluster")

    def dask(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        file = folder / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=180)
            yield SimpleNamespace(client=client, address=address, workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait(180)


def plugins(client):
    return client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))


def test_a_cluster_through_to_the_death_of_its_last_worker(
    work, cluster, start, cxg_command, wait_for, caplog
):
    client, before = cluster.client, plugins(cluster.client)

    def run(*options):
        return start("--scheduler", cluster.address, *options)

    def whole(*options, input=""):
        options = [*work.options, "--scheduler", cluster.address, *options]
        return cxg_command(*options, input=input, cwd=work.folder)

    unbroken = whole("-i", "in.txt")
    assert (unbroken.stdout.encode(), unbroken.stderr) == (work.expected, "")

    table = 'text,day,"a,b"\nSarah gives Peter a watch.,Mon,x\n'
    kept = whole("--input-format", "csv", "-f", "tsv", "--keep", 'day, "a,b"', input=table)
    rows = csv.reader(io.StringIO(kept.stdout), delimiter="\t")
    assert [row[1:3] for row in rows] == [["day", "a,b"], *[["Mon", "x"]] * 3]

    events = whole("--input-format", "csv", "-f", "events", "--keep", "day", input=table)
    [row] = csv.DictReader(io.StringIO(events.stdout))
    assert (row["day"], row["who"], row["status"]) == ("Mon", "Sarah", "asserted")
    graph = whole("--input-format", "csv", "-f", "graphml", input=table).stdout
    assert 'source="Sarah" target="Peter"' in graph

    process = run("-i", "in.txt")
    busy = wait_for(lambda: [worker for worker, tasks in client.processing().items() if tasks])
    pid = client.run(os.getpid, workers=busy[:1])[busy[0]]
    next(worker for worker in cluster.workers if worker.pid == pid).kill()
    assert process.communicate(timeout=180) == (work.expected, b"")
    assert process.returncode == 0 and plugins(client) == before

    client.run(lambda dask_worker: setattr(dask_worker, "local_directory", "/no/such/folder"))
    with closing(ClusterWorkers(Job(BackendSpec(), "jsonl"), cluster.address)) as workers:
        with pytest.raises(CxgError, match=r"on the Dask worker .*/no/such/folder.*No such file"):
            workers.result(workers.submit([Raw("1", "Go.")]))

        for worker in cluster.workers:
            worker.kill()
        future = workers.submit([Raw("1", "Go.")])
        with ThreadPoolExecutor(1) as thread:
            thread.submit(workers.result, future)
            try:
                wait_for(lambda: "has no workers: waiting for one" in caplog.text)
            finally:
                future.cancel()

    assert b"has no workers: waiting for one" in run("-i", "in.txt").stderr.readline()


def test_tls_without_certificates_says_what_to_set(cluster):
    with pytest.raises(CxgError, match="needs certificates"):
        ClusterWorkers(Job(BackendSpec(), "jsonl"), cluster.address.replace("tcp", "tls"))


def test_no_path_of_this_system_travels_to_a_worker(work):
    job = Job(BackendSpec(grammar=str(work.folder / "toy.cxg")), "jsonl")
    assert b"pathlib" not in pickle.dumps(_Shipment(job))
