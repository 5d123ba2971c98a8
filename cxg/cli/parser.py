"""`cxg parser`: training the chart parser, and scoring any parser's trees."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cxg.cli import options
from cxg.cli.terminal import track
from cxg.errors import require_extra

app = Typer(help="Train and score constituency parsers.")


@app.command()
def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help="Words with trees.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    dev: Annotated[
        str | None, Option(metavar="CORPUS", help="Score each epoch's parser on this.")
    ] = None,
    encoder: Annotated[
        str, Option(metavar="NAME|DIR", help="A BERT encoder.")
    ] = "sentence-transformers/all-MiniLM-L12-v2",
    layers: Annotated[int, Option(min=1, help="How many of its lowest layers to keep.")] = 6,
    epochs: Annotated[int, Option(min=1)] = 12,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train a parser for --parser DIR. After a kill, the same command goes on."""
    require_extra("neural", "torch", "transformers", "onnx", "safetensors")
    from cxg.corpus import read_corpus
    from cxg.parser.accuracy import accuracy
    from cxg.parser.bundled import BundledParser
    from cxg.parser.training import train

    corpus = [gold for path in corpora for gold in read_corpus(path)]
    held_out = [gold.sentence for gold in read_corpus(dev)] if dev else []
    settings = train.Settings(encoder, layers, epochs, seed)
    for epoch in train.train(corpus, output, settings, partial(track, description="Training")):
        scores = f": {accuracy(BundledParser(output), held_out)}" if dev else ""
        print(f"epoch {epoch} of {epochs}{scores}", file=sys.stderr)


@app.command()
def evaluate(
    gold: Annotated[str, Argument(help="Words with trees.")], parser: options.Parser = "bundled"
) -> None:
    """Score a parser's trees and tags against a corpus's."""
    from cxg.corpus import read_corpus
    from cxg.parser.accuracy import accuracy
    from cxg.parser.parsers import load_parser

    print(accuracy(load_parser(parser), (each.sentence for each in read_corpus(gold))))
