"""What `-f events` costs beside `-f jsonl`, on a table of many rows.

    python eval/benchmarks/events.py $CXG_CORPORA/ewt/train.txt

Times are the whole command's on the processor, on one core, and memory is its peak.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path


def measure(table, format):
    """Seconds and megabytes."""
    command = [sys.executable, "-m", "cxg", "comprehend", "--jobs", "1", "--keep", "date"]
    process = subprocess.Popen([*command, "-i", table, "-f", format, "-o", f"{table}.{format}"])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("cxg comprehend failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return usage.ru_utime + usage.ru_stime, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path, help="one sentence a line, repeated as needed")
    parser.add_argument("--rows", type=int, default=100_000)
    given = parser.parse_args()
    lines = given.text.read_text(encoding="utf-8-sig").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        for rows, formats in (given.rows // 10, ["events"]), (given.rows, ["events", "jsonl"]):
            with table.open("w", encoding="utf-8", newline="") as file:
                cells = (("2025-01-31", line) for line in islice(cycle(lines), rows))
                csv.writer(file).writerows([("date", "text"), *cells])
            for format in formats:
                seconds, megabytes = measure(table, format)
                print(f"{rows:>9,} rows to {format:6} {seconds:7.1f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
