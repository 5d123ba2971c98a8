"""`cxg parser`: training the chart parser, labelling text for it, and scoring any parser."""

import math
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option, Typer

from cxg.cli import options
from cxg.cli.terminal import track
from cxg.errors import InputError, UsageError, require_extra

app = Typer(help="Train, distil and score constituency parsers.")

Value = TypeVar("Value")

Corpora = Annotated[
    list[str] | None, Argument(metavar="CORPUS...", help="Words with trees, frames or both.")
]
Output = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")]
Text = Annotated[
    list[Path] | None, Option(metavar="PATH", help="Unlabelled text: a file, or a folder of *.txt.")
]
InputFormat = Annotated[
    str, Option(metavar="text|lines", help="Whether --text is prose, or a sentence a line.")
]
Pause = Annotated[
    float | None,
    Option(min=0, metavar="MINUTES", help="Stop after this long. The same command goes on."),
]


@app.command()
def train(
    output: Output,
    corpora: Corpora = None,
    preset: Annotated[str, Option(help="small, teacher, large, full, student or fast.")] = "small",
    weights: Annotated[
        str, Option(metavar="W,...", help="Passes over each corpus in an epoch.")
    ] = "1",
    annotated: Annotated[
        str,
        Option(
            metavar="all|verbs|listed,...", help="Each corpus's annotated words. Else inferred."
        ),
    ] = "",
    frames: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Frame files. A later one's rolesets replace an earlier's."),
    ] = None,
    labels: Annotated[Path | None, Option(metavar="DIR", help="From cxg parser label.")] = None,
    teacher: Annotated[
        str | None, Option(metavar="P", help="A parser that labels each batch as it comes.")
    ] = None,
    text: Text = None,
    input_format: InputFormat = "text",
    dev: Annotated[
        str | None, Option(metavar="CORPUS", help="Score each epoch's parser on this.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME|DIR", help="A BERT, RoBERTa, DistilBERT or their kin.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="P", help="A parser to go on from, in place of an encoder.")
    ] = None,
    heads: Annotated[
        str | None, Option(metavar="P", help="A parser whose heads go on the encoder, or none.")
    ] = None,
    layers: Annotated[int | None, Option(min=1, help="How many of the lowest to keep.")] = None,
    frozen: Annotated[int | None, Option(min=0, help="How many of those not to train.")] = None,
    width: Annotated[int | None, Option(min=1, help="Feed-forward units to keep a layer.")] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    minutes: Annotated[float | None, Option(help="The schedule, in place of --epochs.")] = None,
    rate: Annotated[float | None, Option(help="The encoder's highest learning rate.")] = None,
    batch: Annotated[int | None, Option(min=1, help="Word pieces a step.")] = None,
    seed: Annotated[int, Option(min=0, max=2**63)] = 0,
    device: Annotated[str | None, Option(help="By default cuda if there is one, else cpu.")] = None,
    cores: Annotated[int, Option(min=1, max=256, help="How many share each batch.")] = 1,
    pause: Pause = None,
) -> None:
    """Train a parser for --parser DIR. After a kill, the same command goes on."""
    from cxg.corpus import frame_files, read_corpus
    from cxg.corpus.coverage import Coverage
    from cxg.corpus.material import gather
    from cxg.parser.accuracy import accuracy
    from cxg.parser.bundled import BundledParser
    from cxg.parser.teacher.large import LargeTeacher
    from cxg.parser.texts import read_texts
    from cxg.parser.training.settings import choose_settings

    require_extra("neural", "torch", "transformers", "onnx", "safetensors")
    paths = corpora or []
    if not (paths or text) or (text and not (labels or teacher)):
        raise UsageError("give a corpus to learn from, or --text with its --labels or a --teacher")
    if labels and teacher:
        raise UsageError("give --labels or --teacher, not both")
    settings = choose_settings(
        preset,
        encoder=encoder,
        start=start,
        heads=heads,
        teacher=teacher,
        layers=layers,
        frozen=frozen,
        width=width,
        epochs=epochs,
        minutes=minutes,
        rate=rate,
        batch=batch,
        seed=seed,
    )
    passes = _for_each(paths, "--weights", weights, _positive, "a number above 0")
    coverages = _for_each(
        paths, "--annotated", annotated, lambda x: x and Coverage(x), "all, verbs or listed"
    )
    held_out = [gold.sentence for gold in read_corpus(dev)] if dev else []
    if dev and not any(each.tree and not each.is_skeleton for each in held_out):
        raise InputError("has no sentence with both words and a tree", dev)
    described = frame_files.load_all(frames or ())
    texts = [each for found in read_texts(text or (), input_format).values() for each in found]
    labelled, bare = ([], texts) if teacher else (texts, [])
    material = gather(zip(paths, passes, coverages, strict=True), labelled, labels)

    from threadpoolctl import threadpool_limits

    from cxg.parser.teacher.top import TopTraining
    from cxg.parser.training.devices import find_device
    from cxg.parser.training.train import Training

    if cores > 1:
        threadpool_limits(1)  # each part of a batch keeps to its own core
    kind, trained = (TopTraining, LargeTeacher) if settings.top else (Training, BundledParser)
    training = kind(material, output, settings, described, find_device(device), cores, bare)
    if training.progress.done >= 1:
        _report(f"{output} holds this parser already")
    for progress in training.run(pause, partial(track, description="Training")):
        scores = f": {accuracy(trained(output), held_out)}" if dev else ""
        if progress.step == 0 and not settings.minutes:
            _report(f"epoch {progress.epoch} of {settings.epochs}{scores}")
        else:
            _report(f"{min(progress.done, 1):.0%} of the schedule{scores}")
    if training.progress.done < 1:
        _report("paused: the same command goes on")


@app.command()
def label(
    output: Output,
    parser: Annotated[str, Option(metavar="DIR", help="The teacher, from cxg parser train.")],
    corpora: Corpora = None,
    text: Text = None,
    input_format: InputFormat = "text",
    shard: Annotated[
        str, Option(metavar="K/N", help="Be the Kth of N processes that share the work.")
    ] = "1/1",
    pause: Pause = None,
) -> None:
    """Write a teacher's trees and frames, without the words, for cxg parser train --labels.

    Partly annotated corpora come first, and then all files of text in proportion.
    """
    from cxg.corpus.material import read_spans
    from cxg.files import plain_name
    from cxg.parser.labelling import load_labeller
    from cxg.parser.teaching import Shard, label_sources
    from cxg.parser.texts import read_texts

    deadline = time.monotonic() + 60 * (math.inf if pause is None else pause)
    if not (corpora or text):
        raise UsageError("give a corpus to complete, or --text to label")
    own, teacher, texts = (
        Shard.parse(shard),
        load_labeller(parser),
        read_texts(text or (), input_format),
    )
    annotated = [
        {f"{Path(path).absolute().parent.name}-{Path(plain_name(path)).stem}": read_spans(path)}
        for path in corpora or ()
    ]
    count, work = 0, label_sources(teacher, [*annotated, texts], output, own)
    with closing(work):
        for new in track(work, "Labelling"):
            count += new
            if new and time.monotonic() >= deadline:
                _report("paused: the same command goes on")
                break
    _report(f"labelled {count:,} more sentences in {output}")


@app.command()
def evaluate(
    gold: Annotated[str, Argument(help="Words with trees, or with frames for --labeller.")],
    parser: options.Parser = "bundled",
    labeller: Annotated[
        bool, Option("--labeller", help="Also score the frames that it finds without a grammar.")
    ] = False,
    predicates: Annotated[
        str, Option(metavar="all|annotated", help="annotated scores only the gold's predicates.")
    ] = "all",
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="Keep the labeller's frames.")
    ] = None,
) -> None:
    """Score a parser's trees and tags against a corpus's, and perhaps its own frames."""
    from cxg.corpus import read_corpus, write_corpus
    from cxg.corpus.material import read_spans
    from cxg.evaluation import metrics, pairing
    from cxg.frames import FrameSet
    from cxg.parser import labelling
    from cxg.parser.accuracy import accuracy, compare
    from cxg.parser.parsers import load_parser

    if predicates.lower() not in ("all", "annotated"):
        raise UsageError(f"predicates must be all or annotated, not {predicates!r}")
    if not labeller:
        if output or predicates.lower() != "all":
            raise UsageError("--predicates and --output need --labeller")
        print(accuracy(load_parser(parser), (each.sentence for each in read_corpus(gold))))
        return
    teacher, corpus = labelling.load_labeller(parser), read_spans(gold)
    words = [FrameSet(replace(each.sentence, tree=None)) for each in corpus]
    found = list(track(labelling.label(teacher, words), "Labelling", len(words)))
    if output:
        write_corpus(found, output)
    pairs = list(zip(corpus, found, strict=True))
    if any(each.sentence.tree for each in corpus):
        print(compare((right.sentence.tree, guess.sentence.tree) for right, guess in pairs))
    scored = pairing.only_annotated(pairs) if predicates.lower() == "annotated" else pairs
    print(", ".join(f"{name} F1 {counts.f1:.2f}" for name, counts in metrics.score(scored).items()))


def _for_each(
    corpora: list[str], flag: str, given: str, read: Callable[[str], Value], expected: str
) -> list[Value]:
    """One value for all corpora, or one for each with commas between."""
    try:
        values = [read(part.strip().lower()) for part in given.split(",")]
    except ValueError:
        raise UsageError(f"{flag} takes {expected} for each corpus, not {given!r}") from None
    if len(values) not in (1, len(corpora)):
        raise UsageError(f"{flag} has {len(values)} values for {len(corpora)} corpora")
    return values * len(corpora) if len(values) == 1 else values


def _positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


def _report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
