"""Comprehending on one core, beside an earlier release, benepar and the neural backend.

    python eval/benchmarks/speed.py $CXG_CORPORA [--release COMMIT] [--runs N] [--learning]

The release comes out of git, and runs on the same libraries. The two take turns, each run in a
fresh process, and the best run counts: see one_run.py. The first sentence is the whole command.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

os.environ["OMP_NUM_THREADS"] = "1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

import peers
from one_run import rate, sentences

import cxg
from cxg.english.text import as_sentences
from cxg.parser.bundled import BundledParser
from cxg.parser.parsers import parser_folder

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


class Run(NamedTuple):
    """What a process printed, and what it cost."""

    output: str
    seconds: float
    megabytes: float


def run(tree, *arguments):
    """Run Python on the cxg of that folder."""
    start, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(tree)}
    process = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, text=True, env=environment, cwd=tree
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed in {tree}: {arguments}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(output, time.perf_counter() - start, megabytes)


def against_release(corpora, release, runs):
    """Print the table, and give today's speed by parser."""
    print("| | the release | today | times as fast | MB, then and now |\n|---|--:|--:|--:|--:|")
    systems = [(release, "gold"), (ROOT, "gold"), (release, "bundled")]
    found = {system: [] for system in [*systems, (ROOT, "bundled"), (ROOT, "fast")]}
    for _ in range(runs):
        for (tree, parser), results in found.items():
            results.append(run(tree, HERE / "one_run.py", corpora, parser))
    best = {system: max(each, key=lambda r: float(r.output)) for system, each in found.items()}
    for name, then, now in [
        ("gold trees", "gold", "gold"),
        ("raw text", "bundled", "bundled"),
        ("raw text, `--parser fast`", "bundled", "fast"),
    ]:
        pair = best[release, then], best[ROOT, now]
        old, new = (float(each.output) for each in pair)
        row(f"{name}, sentences a second", f"{old:,.0f}", f"{new:,.0f}", new / old, pair)
    command = ["-m", "cxg", "comprehend", "Sarah gives Peter a new watch."]
    turns = [(run(release, *command), run(ROOT, *command)) for _ in range(2 * runs)]
    pair = [min(each, key=lambda r: r.seconds) for each in zip(*turns, strict=True)]
    old, new = (each.seconds for each in pair)
    row("the first sentence, seconds", f"{old:.2f}", f"{new:.2f}", old / new, pair)
    return {parser: float(best[ROOT, parser].output) for parser in ("bundled", "fast")}


def row(name, old, new, times, pair):
    """Print a line of the table."""
    memory = ", ".join(f"{each.megabytes:.0f}" for each in pair)
    print(f"| {name} | {old} | {new} | {times:.2f} | {memory} |", flush=True)


def matrix_seconds(name, text, folder):
    """The time for a sentence in the encoder's matrix products, by onnxruntime's own profile."""
    import onnxruntime

    parser = BundledParser(parser_folder(name))
    options = parser.encoder.get_session_options()
    options.enable_profiling, options.profile_file_prefix = True, str(folder / name)
    parser.encoder = onnxruntime.InferenceSession(parser_folder(name) / "encoder.onnx", options)
    count = sum(1 for _ in cxg.load(parser=parser).pipe(text))
    events = json.loads(Path(parser.encoder.end_profiling()).read_text())
    products = [e for e in events if "MatMul" in e.get("args", {}).get("op_name", "")]
    return sum(event["dur"] for event in products) / 1e6 / count


def learning(corpora, folder):
    """Time `cxg learn`, as a whole command."""
    train, whole = corpora / "ewt" / "train.gold_conll.xz", ["--constructions", "whole"]
    for name, options in {
        "whole constructions, EWT train": [train, *whole],
        "whole constructions, skeletons": [corpora / "ontonotes" / "train.gold_skel.xz", *whole],
        "slots, EWT train": [train],
    }.items():
        cost = run(ROOT, "-m", "cxg", "learn", *options, "-o", folder / "learned.cxg")
        print(f"learning {name}: {cost.seconds:.0f} s, {cost.megabytes:,.0f} MB", flush=True)


def main(options, folder):
    """Print all figures."""
    corpora, release = options.corpora.resolve(), folder / "release"
    archive = subprocess.check_output(["git", "archive", options.release, "cxg"], cwd=ROOT)
    release.mkdir()
    subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
    for tree in (release, ROOT):  # as installing does
        compileall.compile_dir(tree / "cxg", quiet=1)
    speeds = against_release(corpora, release, options.runs)
    warm_up, text = sentences(corpora, "train", False, 50), sentences(corpora, "dev", False)
    sample = text[::4]
    peer = rate(peers.benepar(folder), [*as_sentences(warm_up)], [*as_sentences(sample)])
    print(f"\nbenepar, parsing alone: {peer:.0f} sentences a second")
    print(f"the neural backend: {rate(peers.neural(), warm_up, sample):.0f} sentences a second")
    for name, speed in speeds.items():
        share = matrix_seconds(name, text, folder) * speed
        print(f"{name}: {speed / peer:.1f} times benepar, {share:.0%} in matrix products")
    if options.learning:
        learning(corpora, folder)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("corpora", type=Path)
    arguments.add_argument("--release", default="1891cc8", help="the commit to run beside today's")
    arguments.add_argument("--runs", type=int, default=3)
    arguments.add_argument("--learning", action="store_true", help="time cxg learn too")
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.parse_args(), Path(scratch))
