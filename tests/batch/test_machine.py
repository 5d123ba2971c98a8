import importlib.metadata
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from cxg.backends import BackendSpec
from cxg.batch import machine
from cxg.batch.job import Job
from cxg.batch.journal import ResumableFile
from cxg.batch.pool import Pool, WorkerDied, _start
from cxg.batch.tally import Tally
from cxg.errors import InputError
from cxg.evaluation.experiment import tasks


@pytest.mark.parametrize(
    "groups, files, cores",
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "400000 100000"}, 1),
        (
            "4:memory:/x\n3:cpu,cpuacct:/docker/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            3,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, groups, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    quotas = machine.cpu_quotas(tmp_path)
    monkeypatch.setattr(machine, "cpu_quotas", lambda root: quotas)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="linux"))
    assert machine.cores() == cores


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers", "spacy", "numpy"])
def test_another_version_of_a_library_cannot_resume(tmp_path, monkeypatch, library):
    job, version = Job(BackendSpec(), "jsonl"), importlib.metadata.version
    monkeypatch.setattr("cxg.batch.job.installation", lambda: "the same")
    with closing(ResumableFile(tmp_path / "out", job.identity(), False)) as file:
        file.write(b"begun")
    monkeypatch.setattr(importlib.metadata, "version", lambda n: version(n) + "1" * (n == library))
    with pytest.raises(InputError, match=f"resume: the version of {library} changed"):
        list(ResumableFile(tmp_path / "out", job.identity(), True).remaining([], Tally()))


def test_a_pool_reuses_its_process_and_passes_on_errors():
    with closing(Pool(1)) as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(FileNotFoundError):
            pool.submit(os.stat, "no such file").result()
        assert pool.submit(os.getpid).result() == first != os.getpid()


def test_with_a_template_no_call_inherits_from_another_and_a_death_is_told():
    with closing(Pool(1, template=os.getpid)) as pool:
        pool.submit(os.chdir, "/").result()
        assert pool.submit(os.getcwd).result() == os.getcwd()
        with pytest.raises(WorkerDied, match=r"status 3$"):
            pool.submit(os._exit, 3).result()
        with pytest.raises(WorkerDied, match="lack of memory"):
            pool.submit(exec, "import os; os.kill(os.getpid(), 9)").result()


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a worker fork")
def test_the_process_that_forks_has_no_other_thread():
    with closing(Pool(1, template=tasks.preload)) as pool:
        assert len(os.listdir(f"/proc/{pool.submit(os.getppid).result()}/task")) == 1


def test_without_a_fork_each_call_gets_a_new_process(monkeypatch):
    monkeypatch.setattr("cxg.batch.pool._CAN_FORK", False)
    with closing(Pool(1, template=os.getpid)) as pool:
        assert pool.submit(os.getpid).result() != pool.submit(os.getpid).result()
        assert pool.submit(os.getppid).result() == os.getpid()


def test_on_windows_a_worker_is_started_out_of_the_reach_of_ctrl_c(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: options)
    assert _start()["creationflags"] == 512


def test_a_windows_clone_has_the_same_checksum(tmp_path, monkeypatch):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=tmp_path, check=True)

    shutil.copy(Path(__file__).parents[2] / ".gitattributes", tmp_path)
    monkeypatch.setattr(machine, "DATA", data := tmp_path / "cxg" / "data")
    data.mkdir(parents=True)
    for name in "NOTICE", "parser.json":
        (data / name).write_bytes(b"two\nlines\n")
    before = machine.installation()
    git("init", "-q")
    git("add", ".")
    shutil.rmtree(data)
    git("checkout-index", "-a", "-f")
    assert machine.installation() == before
    (data / "NOTICE").write_bytes(b"two\r\nlines\r\n")  # as an earlier clone has it
    assert machine.installation() == before
    (data / "parser.json").write_bytes(b"other")
    assert machine.installation() != before
