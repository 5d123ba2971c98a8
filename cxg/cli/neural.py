"""cxg neural: train the unified model, and align its inventories."""

import logging
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cxg.cli.terminal import print_table, track
from cxg.errors import CxgError, UsageError

if TYPE_CHECKING:
    from cxg.frames import FrameSet
    from cxg.neural.settings import Settings

app = typer.Typer(help="Train the neural model, and align its inventories.")
log = logging.getLogger(__name__)

Corpora = Annotated[list[str], Argument(metavar="NAME=CORPUS...", help="Inventories and corpora.")]
Output = Annotated[Path, Option("-o", "--output", help="The folder to write to.")]
Encoder = Annotated[str | None, Option(help="A Hugging Face encoder, by name or as a folder.")]
Device = Annotated[str, Option(help="cpu, cuda, cuda:1, mps...")]


@app.command()
def train(
    corpora: Corpora,
    output: Output,
    dev: Annotated[
        list[str] | None, Option(metavar="NAME=CORPUS", help="Picks the best epoch.")
    ] = None,
    frames: Annotated[
        list[str] | None,
        Option(metavar="NAME=PATH", help="English frame files, for senses that the corpus lacks."),
    ] = None,
    verbatlas: Annotated[
        str | None,
        Option(metavar="NAME=PATH", help="Derive the inventory verbatlas from NAME by pb2va.tsv."),
    ] = None,
    annotated: Annotated[
        list[str] | None,
        Option(metavar="NAME=verbs|listed", help="Its other words are unknown, and not frameless."),
    ] = None,
    preset: Annotated[str, Option(help="small or paper.")] = "small",
    encoder: Encoder = None,
    layers: Annotated[str | None, Option(help="The encoder's, as 3,5,7,9. Else its top 4.")] = None,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Train the encoder too.")] = False,
    epochs: Annotated[int | None, Option(min=1, help="Stretches the preset's schedule.")] = None,
    batch_size: Annotated[int | None, Option(min=1, help="Sentences a step, on average.")] = None,
    sample: Annotated[int | None, Option(min=1, help="At most this many sentences a file.")] = None,
    fraction: Annotated[float, Option(help="Train on this part of each corpus.")] = 1,
    one_shot: Annotated[bool, Option("--one-shot", help="Train on one example a sense.")] = False,
    whole: Annotated[
        list[str] | None, Option(metavar="NAME", help="Spare it --fraction and --one-shot.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
    device: Device = "cpu",
    cache: Annotated[Path | None, Option(help="A file of vectors to share between runs.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in the folder.")] = False,
) -> None:
    """Train one model on any number of inventories.

    CORPUS is an annotated file or folder. A folder with splits named train and dev gives those.
    """
    paths = _named(corpora)
    dev_paths, frame_paths = _named(dev or [], paths), _named(frames or [], paths)
    mappings = _named([verbatlas] if verbatlas else [], paths)
    spared = {_known(name, [*paths, "verbatlas"]) for name in whole or []}
    if verbatlas and "verbatlas" in paths:
        raise UsageError("--verbatlas makes the inventory verbatlas, so give yours another name")
    if not 0 < fraction <= 1:
        raise UsageError(f"--fraction must be above 0 and at most 1, not {fraction}")
    settings = _settings(preset, encoder, layers, epochs, batch_size)

    from cxg.corpus import frame_files
    from cxg.corpus.coverage import coverage_of
    from cxg.neural.inventory import Inventory
    from cxg.neural.model import FILE_NAME
    from cxg.neural.resources import Resource
    from cxg.neural.senses import with_frame_files
    from cxg.neural.training import STATE_NAME, Training

    if not resume and (output / STATE_NAME).exists():
        raise UsageError(f"{output} holds a run already: give --resume, or another folder")
    read = {name: Resource.read(name, path, dev_paths.get(name)) for name, path in paths.items()}
    for name, given in _named(annotated or [], paths).items():
        read[name] = read[name].annotated(coverage_of(read[name].train, name, str(given)))
    resources, inventories = [], []
    for resource in [*read.values(), *(read[n].as_verbatlas(path) for n, path in mappings.items())]:
        name = resource.name
        resource = resource.sampled(seed, 1 if name in spared else fraction, sample)
        resource = resource.one_shot(seed) if one_shot and name not in spared else resource
        inventory = Inventory.of(name, resource.train, resource.dependency)
        if name in frame_paths:
            inventory = with_frame_files(inventory, frame_files.load(frame_paths[name]))
        resources.append(resource)
        inventories.append(inventory)
        _report(f"{name}: {len(resource.train)} sentences, {len(inventory.senses)} senses")
    if not any(resource.dev for resource in resources):
        log.warning("without --dev, the last epoch is kept, which may not be the best")

    settings = replace(settings, fine_tune=fine_tune)
    training = Training(resources, inventories, settings, output, seed, device, cache)
    training.resume()
    for epoch in training.run(_f1, track):
        scores = "".join(f", {name} F1 {f1:.2f}" for name, f1 in epoch.f1.items())
        saved = ", saved" if epoch.saved else ""
        _report(f"epoch {epoch.number}/{settings.epochs}: loss {epoch.loss:.3f}{scores}{saved}")
    print(output / FILE_NAME)


@app.command()
def align(
    corpora: Corpora,
    output: Output,
    model: Annotated[Path, Option(help="A model from cxg neural train.")],
    to: Annotated[str, Option(metavar="NAME", help="The model's inventory to align them to.")],
    top: Annotated[int, Option(min=1, max=200, help="Edges to show for each corpus.")] = 15,
    encoder: Encoder = None,
    device: Device = "cpu",
) -> None:
    """Map the senses of annotated corpora to those of one of a model's inventories.

    Writes alignment.csv and alignment.graphml, and draws the top edges in alignment.svg.
    """
    paths = _named(corpora)
    if to.lower() == "all":
        raise UsageError("--to takes one inventory")

    from cxg.neural import alignment
    from cxg.neural.backend import NeuralBackend
    from cxg.neural.resources import Resource

    resources = [Resource.read(name, path) for name, path in paths.items()]
    backend = NeuralBackend(model, inventory=to, encoder=encoder, device=device)
    output.mkdir(parents=True, exist_ok=True)
    edges, shown = [], []
    for each in resources:
        labelled = track(backend.pipe_given(each.train), each.name, len(each.train))
        found = alignment.edges(each.name, to.lower(), zip(each.train, labelled, strict=True))
        edges += found
        shown += found[:top]
    if not edges:
        raise CxgError("every sentence with a predicate is too long to label")
    alignment.write_table(edges, output / "alignment.csv")
    alignment.write_graph(edges, output / "alignment.graphml")
    alignment.draw(shown, output / "alignment.svg")
    print_table(["from", "sense", "to", "sense", "weight"], shown)


def _named(pairs: Iterable[str], known: Collection[str] | None = None) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for pair in pairs:
        name, _, path = pair.partition("=")
        name = name.lower()
        if not path or not re.fullmatch(r"[\w.-]+", name) or name == "all":
            raise UsageError(f"expected NAME=PATH, with any plain name but all, not {pair!r}")
        if name in paths:
            raise UsageError(f"the inventory {name} is named twice")
        paths[name if known is None else _known(name, known)] = Path(path).expanduser()
    return paths


def _known(name: str, known: Collection[str]) -> str:
    if name.lower() not in known:
        raise UsageError(f"{name} is not among the inventories: {', '.join(known)}")
    return name.lower()


def _settings(
    preset: str, encoder: str | None, layers: str | None, epochs: int | None, batch_size: int | None
) -> "Settings":
    from cxg.neural.settings import PRESETS

    if preset.lower() not in PRESETS:
        raise UsageError(f"the preset must be {' or '.join(PRESETS)}, not {preset!r}")
    settings = PRESETS[preset.lower()]
    if encoder:  # the model must find a folder again from any other
        folder = Path(encoder).resolve()
        settings = replace(settings, encoder=str(folder) if folder.is_dir() else encoder)
    if layers is not None:
        if not re.fullmatch(r" *-?\d{1,3}([, ]+-?\d{1,3})* *", layers):
            raise UsageError(f"--layers takes numbers such as 3,5,7,9, not {layers!r}")
        settings = replace(settings, layers=tuple(map(int, re.findall(r"-?\d+", layers))))
    if batch_size:
        settings = replace(settings, batch_size=batch_size, fine_tuning_batch_size=batch_size)
    return settings.lasting(epochs) if epochs else settings


def _f1(pairs: Iterable[tuple["FrameSet", "FrameSet"]], dependency: bool) -> float:
    from cxg.evaluation.conll09 import conll09
    from cxg.evaluation.metrics import score, span

    return score(pairs, metrics={"dev": conll09 if dependency else span})["dev"].f1


def _report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
