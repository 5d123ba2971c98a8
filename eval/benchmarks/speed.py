"""Comprehending on one core, beside spaCy, benepar and the neural backend.

    python eval/benchmarks/speed.py $CXG_CORPORA [--spacy MODEL] [--slow] [--release COMMIT]

Each system has a process of its own: see one_run.py. They take short turns over EWT dev, so that
whatever else the machine does slows them all alike, and the processor time of all turns counts.
A release comes out of git, and runs on the same libraries. Today's code then runs on its
models too. The first sentence is the whole command.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from one_run import SLOW, TURNS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; from cxg.cli.main import main; main()"


def start(tree, *arguments):
    """Start Python on the cxg of that folder."""
    environment = os.environ | {"PYTHONPATH": str(tree), "OMP_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], env=environment, cwd=tree, **pipes)


def cost(tree, *arguments):
    """The seconds and megabytes of a whole command."""
    process = start(tree, "-c", WITHOUT_TORCH, *arguments)
    process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed in {tree}: {arguments}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {megabytes:,.0f} MB"


def race(corpora, systems):
    """Print each system's speed and memory."""
    processes = [start(tree, HERE / "one_run.py", corpora, *rest) for tree, *rest in systems]
    if not all(process.stdout.readline() for process in processes):
        sys.exit("a system could not be loaded")
    turns = [[] for _ in systems]
    for _ in range(TURNS):
        for process, own in zip(processes, turns, strict=True):
            print(file=process.stdin, flush=True)
            own.append([*map(float, process.stdout.readline().split())])
    print("| system | sentences a second | ms a sentence | MB |\n|---|--:|--:|--:|")
    for (tree, name, *data), own in zip(systems, turns, strict=True):
        counts, seconds, peaks = zip(*own, strict=True)
        rate = sum(counts) / sum(seconds)
        which = ", the release" * (tree != ROOT) + ", with the release's models" * len(data)
        print(f"| {name}{which} | {rate:,.0f} | {1000 / rate:.2f} | {max(peaks):.0f} |")


def main(options, folder):
    """Print all figures."""
    corpora, trees = options.corpora.resolve(), [ROOT]
    if options.release:
        archive = subprocess.check_output(["git", "archive", options.release, "cxg"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        trees.append(folder)
    for tree in trees:  # as installing does
        compileall.compile_dir(tree / "cxg", quiet=1)
    own = ["fast", "encoder:bundled", "encoder:fast", *SLOW * options.slow]
    own += [f"spacy:{options.spacy}"] if options.spacy else []
    systems = [(tree, parser) for parser in ("gold", "bundled") for tree in trees]
    for release in trees[1:]:
        systems += [(ROOT, parser, release / "cxg" / "data") for parser in ("gold", "bundled")]
    race(corpora, systems + [(ROOT, name) for name in own])
    for tree in trees:
        print("the first sentence:", cost(tree, "comprehend", "Sarah gives Peter a new bicycle."))
    train, whole = corpora / "ewt" / "train.gold_conll.xz", ["--constructions", "whole"]
    learned = {
        "whole constructions, EWT train": [train, *whole],
        "whole constructions, skeletons": [corpora / "ontonotes" / "train.gold_skel.xz", *whole],
        "slots, EWT train": [train],
    }
    for name, arguments in learned.items() if options.learning else ():
        print(f"learning {name}:", cost(ROOT, "learn", *arguments, "-o", folder / "learned.cxg"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--spacy", metavar="MODEL", help="a pipeline, such as en_core_web_sm")
    parser.add_argument("--slow", action="store_true", help="benepar and the neural backend too")
    parser.add_argument("--release", metavar="COMMIT", help="to run beside today's code")
    parser.add_argument("--learning", action="store_true", help="time cxg learn too")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
