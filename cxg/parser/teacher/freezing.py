"""Writing a pretrained encoder as the graph that gives a teacher its features."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import torch

from cxg.errors import InputError
from cxg.files import replacing
from cxg.parser.pieces import PieceSplitter
from cxg.parser.teacher.frozen import Words
from cxg.parser.training.graph import Graph
from cxg.parser.training.layers import Dropout, Layer

BAND = 4  # layers that are summed


def freeze(name: str, layers: int, sample: Sequence[Words], folder: Path) -> None:
    """Write the lowest layers of a pretrained encoder to a folder, unless they are there."""
    record, wanted = folder / "frozen.txt", f"{layers} layers of {name}"
    if not record.exists():
        _write(name, layers, sample, folder)
        record.write_text(wanted, "utf-8")
    elif (found := record.read_text("utf-8")) != wanted:
        raise InputError(f"has the features of {found}: give another folder", folder)


def _write(name: str, layers: int, sample: Sequence[Words], folder: Path) -> None:
    from cxg.parser.training.pretrained import pretrained

    encoder, tokenizer = pretrained(name)
    encoder.cut(layers, None)
    split = list(map(PieceSplitter(tokenizer), sample))
    ids = torch.tensor([piece for each in split for piece in each.ids])
    shapes = torch.tensor([shape for each in split for shape in each.shapes])
    lengths = torch.tensor([len(each.ids) for each in split])
    present = torch.arange(int(lengths.max())) < lengths[:, None]
    seen: list[torch.Tensor] = []
    for layer in encoder.layers:
        layer.register_forward_hook(lambda _, __, states: seen.append(states[shapes > 0]))
    graph = Graph(encoder, lambda: encoder(ids, shapes, present, Dropout(0)))
    states = [graph.embedded(encoder)]
    for layer in encoder.layers:
        assert isinstance(layer, Layer)
        states.append(graph.layer(states[-1], layer))
    bands = [range(len(seen))[first : first + BAND] for first in range(0, len(seen), BAND)]
    standardised = []
    for band in bands[1:] or bands:
        total = reduce(lambda a, b: graph.op("Add", a, b), [states[at + 1] for at in band])
        spread, mean = torch.std_mean(torch.stack([seen[at] for at in band]).sum(0), 0)
        standardised.append(graph.op("Div", graph.op("Sub", total, mean), spread + 1e-6))
    graph.op("Concat", *standardised, axis=2, output="features")
    size = len(standardised) * encoder.pieces.embedding_dim
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "frozen-tokenizer.json"), pretty=False)
    with replacing(folder / "frozen.onnx") as path:
        path.write_bytes(graph.serialised(features=["sentences", "pieces", size]))
