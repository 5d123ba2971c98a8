"""Writing a trained network as a parser folder: an int8 ONNX encoder, and the heads as arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from tokenizers import Tokenizer
from torch import Tensor

from cxg.files import replacing
from cxg.parser.bundled import FORMAT_VERSION
from cxg.parser.training.examples import Batch
from cxg.parser.training.graph import Graph
from cxg.parser.training.layers import Layer
from cxg.parser.training.network import Network


def export(
    network: Network, sample: Batch, names: dict[str, Any], tokenizer: Tokenizer, folder: Path
) -> None:
    """Write the four files of a parser. `names` goes into its parser.json."""
    graph = Graph(network, lambda: network.vectors(sample))
    with replacing(folder / "encoder.onnx") as path:
        path.write_bytes(finished(graph, graph.embedded(network.encoder), network))
    with replacing(folder / "tokenizer.json") as path:
        tokenizer.save(str(path), pretty=False)
    export_heads(network, names, folder)


def export_heads(network: Network, names: dict[str, Any], folder: Path) -> None:
    """Write heads.npz and parser.json."""
    with replacing(folder / "heads.npz") as path, path.open("wb") as file:
        senses = network.senses(torch.arange(len(network.functions)))
        weights = network.heads.state_dict() | {"sense": _coarse(senses.detach())}
        heads: dict[str, Any] = {name: w.half().cpu().numpy() for name, w in weights.items()}
        heads["functions"] = network.functions.byte().cpu().numpy()
        np.savez_compressed(file, **heads)
    with replacing(folder / "parser.json") as path:
        description = {"format_version": FORMAT_VERSION, **names}
        path.write_text(json.dumps(description, separators=(",", ":")), "utf-8")


def _coarse(table: Tensor) -> Tensor:
    """In at most 255 values, so that it compresses to half."""
    step = table.abs().max().clamp(min=1e-6) / 127 if table.numel() else 1
    return (table / step).round() * step


def finished(graph: Graph, states: str, network: Network) -> bytes:
    """The model that takes the states through the network's layers, to its vectors."""
    for layer in network.encoder.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(states, layer)
    states = graph.op("Flatten", states, axis=2)
    for name, linear in (("fence", network.fence), ("word", network.word)):
        pairs = graph.op("Flatten", graph.op("Gather", states, f"{name}_pieces"))
        vectors = graph.linear(graph.quantised(pairs, linear), linear)
        graph.op("Identity", vectors, output=f"{name}s")
    graph.given(TensorProto.INT64, fence_pieces=["fences", 2], word_pieces=["words", 2])
    return graph.serialised(
        fences=["fences", network.fence.out_features], words=["words", network.word.out_features]
    )
