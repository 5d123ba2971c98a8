"""What a run depends on in the machine: its cores, and the versions that are installed."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cxg.files import DATA, checksum, files_below

ONE_THREAD = dict.fromkeys(
    [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")], "1"
) | {"VECLIB_MAXIMUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def cores() -> int:
    """How many processes can run at once. A container or a batch queue may allow only some.

    loky's count would miss the quota of a nested control group, such as a systemd service's.
    """
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return min([len(os.sched_getaffinity(0)), *cpu_quotas(Path("/"))])


def cpu_quotas(root: Path) -> Iterator[int]:
    """The cores' worth of time that this process's control groups, and those above, allow."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents):  # a container sees its own group as the top
                place = root / "sys/fs/cgroup" / controllers / folder
                with suppress(OSError, ValueError):  # no such group, or "max"
                    quota, period = (int(n) for f in files for n in (place / f).read_text().split())
                    if quota > 0:
                        yield math.ceil(quota / period)


def installation() -> str:
    """The version of cxg, and a checksum of the trained files that came with it."""
    from importlib.metadata import version

    trained = [file for file in files_below(DATA) if file.suffix]  # not NOTICE, nor .DS_Store
    return f"{version('cxg-frames')} {checksum(*trained)[:12]}"


def libraries(with_torch: bool) -> dict[str, str | None]:
    """The versions of the libraries that can change a token, a lemma or a score."""
    from importlib.metadata import PackageNotFoundError, version

    names = ["ftfy", "lemminflect", "numpy", "onnxruntime", "py3langid", "spacy", "tokenizers"]
    names += ["faker", "python-dateutil"]
    versions: dict[str, str | None] = dict.fromkeys(names + ["torch", "transformers"] * with_torch)
    for name in versions:
        with suppress(PackageNotFoundError):  # it may go by another name, like onnxruntime-gpu
            versions[name] = version(name)
    return versions
