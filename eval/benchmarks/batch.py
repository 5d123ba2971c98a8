"""How `cxg comprehend` scales with cores and with its input, on raw text with the bundled grammar.

    python eval/benchmarks/batch.py $CXG_CORPORA/ewt/train.txt

Times are of the whole command, start-up included, and memory is the peak of its largest process.
The long input repeats the short one. The exit status is 1 if the outputs differ.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    output: Path


def measure(folder: Path, lines: list[str], count: int, *options: str) -> Measure:
    text, output = folder / "input.txt", folder / f"{count}{options[0]}{hash(options)}.jsonl"
    with text.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in islice(cycle(lines), count))
    command = [sys.executable, "-m", "cxg", "comprehend", "--input-format", "lines", *options]
    start = time.perf_counter()
    process = subprocess.Popen([*command, "-i", text, "-o", output])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("cxg comprehend failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(
        f"{count:>9,} sentences, {' '.join(options)}: {seconds:.1f} s, {count / seconds:.0f} a"
        f" second, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB",
        flush=True,
    )
    return Measure(seconds, megabytes, output)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("text", type=Path, help="one sentence a line")
    arguments.add_argument("--sentences", type=int, default=12_500, help="in the short input")
    arguments.add_argument("--scheduler", help="compare the output of this Dask cluster too")
    options = arguments.parse_args()
    count = options.sentences
    lines = options.text.read_text(encoding="utf-8-sig").splitlines()[:count]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure(folder, lines, 1, "--jobs", "1")
        one, two = (measure(folder, lines, count, "--jobs", jobs) for jobs in "12")
        others = [two]
        if options.scheduler:
            others.append(measure(folder, lines, count, "--scheduler", options.scheduler))
        differing = sum(not filecmp.cmp(one.output, o.output, shallow=False) for o in others)
        long = measure(folder, lines, 10 * count, "--jobs", "2")

    print(f"speed on two cores over one: {one.seconds / two.seconds:.2f}")
    print(f"time for ten times the input: {long.seconds / two.seconds:.2f}")
    print(f"memory for ten times the input: {long.megabytes / two.megabytes:.2f}")
    if differing:
        sys.exit(f"{differing} outputs differ from one core's")


if __name__ == "__main__":
    main()
