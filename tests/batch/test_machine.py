import importlib.metadata
import os
from contextlib import closing

import pytest

from cxg.backends import BackendSpec
from cxg.batch import machine
from cxg.batch.job import Job
from cxg.batch.journal import ResumableFile
from cxg.batch.pool import Pool, WorkerDied
from cxg.errors import InputError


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
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64))
    assert machine.cores() == cores


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers", "spacy", "numpy"])
def test_another_version_of_a_library_cannot_resume(tmp_path, monkeypatch, library):
    job, version = Job(BackendSpec(), "jsonl"), importlib.metadata.version
    monkeypatch.setattr("cxg.batch.job.installation", lambda: "the same")
    with closing(ResumableFile(tmp_path / "out", job.identity(), False)) as file:
        file.write(b"begun")
    monkeypatch.setattr(importlib.metadata, "version", lambda n: version(n) + "1" * (n == library))
    with pytest.raises(InputError, match=f"resume: the version of {library} changed"):
        list(ResumableFile(tmp_path / "out", job.identity(), True).remaining([]))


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
