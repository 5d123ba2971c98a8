"""Learning and comprehending on one core, beside benepar and the neural backend.

    python eval/benchmarks/speed.py $CXG_CORPORA [--recipe]

Learning is timed as the whole command. Comprehending is timed over all of EWT dev, once the system
has loaded and has read the first 2,000 sentences of EWT train, and is the best of three fresh
systems. The exit status is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

import cxg
from cxg.api import BUNDLED_GRAMMAR
from cxg.english import words
from cxg.english.text import as_sentences
from cxg.files import read_lines
from cxg.parser.bundled import BundledParser

RECIPE = Path(__file__).parents[2] / "grammars" / "english.toml"
missed = []


def report(name, value, unit, at_least=None, at_most=None):
    target = f"at least {at_least}" if at_least else f"at most {at_most}" if at_most else ""
    if value < (at_least or value) or value > (at_most or value):
        missed.append(name)
        target += ", MISSED"
    print(f"{name:58} {value:9,.{0 if value > 100 else 2}f} {unit:12} {target}", flush=True)


def learn(name, *options, seconds, gigabytes=None):
    start = time.perf_counter()
    command = [sys.executable, "-m", "cxg", "learn", *options]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("cxg learn failed")
    report(f"learn {name}", time.perf_counter() - start, "s", at_most=seconds)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    report("  peak memory", peak, "GB", at_most=gigabytes)


def rate(make_pipe, warm_up, sentences, runs=3):
    best = 0
    for _ in range(runs):
        words.lemma.cache_clear()
        words.plain.cache_clear()
        pipe = make_pipe()
        sum(1 for _ in pipe(warm_up))
        start = time.perf_counter()
        count = sum(1 for _ in pipe(sentences))
        best = max(best, count / (time.perf_counter() - start))
    return best


def benepar(folder):
    """The architecture of benepar_en3. Its weights do not change its speed, so they are random."""
    import torch
    from benepar import nkutil, parse_chart

    from cxg.parser.benepar import BeneparParser

    dropouts = ["morpho_emb_dropout", "relu_dropout", "residual_dropout", "attention_dropout"]
    switches = ["use_pretrained", "use_encoder", "predict_tags", "force_root_constituent"]
    settings = nkutil.HParams(
        **dict.fromkeys(dropouts, 0.0) | dict.fromkeys(switches, True),
        pretrained_model="google-t5/t5-small",
        use_chars_lstm=False,
        tag_loss_scale=5,
        num_layers=2,
        d_model=1024,
        num_heads=8,
        d_kv=64,
        d_ff=2048,
        d_label_hidden=256,
        d_tag_hidden=256,
        encoder_max_len=512,
    )
    heads = BundledParser().heads
    tags, labels = ({n: i for i, n in enumerate(ns)} for ns in (heads.tags, ["", *heads.labels]))
    parser = parse_chart.ChartParser(tags, labels, None, settings)
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, folder / "benepar.pt")
    return BeneparParser(str(folder / "benepar.pt")).parse


def neural():
    from cxg.neural.backend import NeuralBackend

    return NeuralBackend().pipe


def main(corpora, folder, recipe):
    train, whole = corpora / "ewt" / "train.gold_conll.xz", folder / "whole.cxg"
    skeletons, scratch = corpora / "ontonotes" / "train.gold_skel.xz", folder / "scratch.cxg"
    as_whole = ["--constructions", "whole"]
    learn("whole, EWT", train, *as_whole, "-o", whole, seconds=10)
    learn("whole, skeletons", skeletons, *as_whole, "-o", scratch, seconds=90, gigabytes=2)
    learn("slots, EWT", train, "-o", scratch, seconds=120)
    if recipe:
        os.environ["CXG_CORPORA"] = str(corpora.resolve())
        learn("the bundled grammar", "--recipe", RECIPE, "-o", scratch, seconds=1200, gigabytes=6)

    load, start = cxg.load, time.perf_counter()
    load()
    report("load the bundled grammar", time.perf_counter() - start, "s", at_most=1)
    report("  its file", BUNDLED_GRAMMAR.stat().st_size / 1e6, "MB", at_most=14)

    def read(split, count=None):
        golds = cxg.read_corpus(corpora / "ewt" / f"{split}.gold_conll.xz")
        lines = read_lines(corpora / "ewt" / f"{split}.txt")
        trees = [gold.sentence for gold in islice(golds, count)]
        return trees, [line.strip() for _, line in islice(lines, count)]

    (known_trees, known_text), (trees, text) = read("train", 2000), read("dev")
    speeds = {}
    for name, path, gold_target, raw_target in [
        ("whole, all roles", whole, 3000, 250),
        ("the bundled grammar", None, 1000, 300),
    ]:
        gold = rate(lambda path=path: load(path, parser="gold").pipe, known_trees, trees)
        report(f"gold trees: {name}", gold, "sentences/s", gold_target)
        speeds[name] = rate(lambda p=path: load(p, parser=BundledParser()).pipe, known_text, text)
        report(f"raw text: {name}", speeds[name], "sentences/s", raw_target)

    report("raw text: neural", rate(neural, known_text[:50], text, 1), "sentences/s", 30)
    tokenised = list(as_sentences(text))
    peer = rate(lambda: benepar(folder), known_trees[:50], tokenised, 1)
    report("benepar, parsing alone", peer, "sentences/s")
    for name, speed in speeds.items():
        report(f"  raw text over that: {name}", speed / peer, "times", 10)
    sys.exit(bool(missed))


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("corpora", type=Path)
    arguments.add_argument("--recipe", action="store_true", help="also learn the bundled grammar")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.corpora, Path(scratch), options.recipe)
