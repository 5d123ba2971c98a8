import json
import os
import subprocess
import sys

import distributed
import pytest


@pytest.fixture
def cluster(tmp_path, wait_for):
    """A scheduler and two workers on loopback, in a folder from which "toy.cxg" is not found."""
    processes = []

    def dask(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        file = tmp_path / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=180)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait(180)


def plugins(client):
    return client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))


def test_dask_gives_the_same_bytes_though_a_worker_is_killed(work, cluster, start, wait_for):
    client, workers = cluster
    before = plugins(client)

    def run():
        return start("-i", "in.txt", "--scheduler", client.scheduler.address)

    assert run().communicate(timeout=180) == (work.expected, b"")

    process = run()
    busy = wait_for(lambda: [worker for worker, tasks in client.processing().items() if tasks])
    pid = client.run(os.getpid, workers=busy[:1])[busy[0]]
    next(worker for worker in workers if worker.pid == pid).kill()
    assert process.communicate(timeout=180) == (work.expected, b"")
    assert process.returncode == 0 and plugins(client) == before
