"""Reading a parser folder back into a network, so that training need not start from nothing."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from cxg.parser.bundled import BundledParser
from cxg.parser.training.layers import Encoder, Layer
from cxg.parser.training.network import SENSE_SCALE, Heads, Network
from cxg.parser.training.vocabulary import Vocabulary

_ROWS = {"tag": "tags", "label": "labels", "role": "roles", "sense": "rolesets"}  # of each head


class Restored(NamedTuple):
    """A parser's weights, as near as their 8 bits allow."""

    parser: BundledParser
    names: dict[str, Any]  # its parser.json
    encoder: Encoder
    projections: list[dict[str, Tensor]]  # to the fences' vectors, and to the words'

    def network(self, vocabulary: Vocabulary) -> Network:
        """The parser as a network for a vocabulary that has all its names."""
        functions = torch.from_numpy(vocabulary.functions())
        undescribed = torch.zeros(len(functions), 1)  # its senses' vectors hold their descriptions
        network = Network(self.encoder, Heads(*vocabulary.sizes()), undescribed, functions, 0)
        self.fill(network, vocabulary.ids)
        return network

    def fill(self, network: Network, ids: dict[str, dict[str, int]]) -> None:
        """Give a new network all above the encoder. `ids` numbers its names, old and new."""
        for module, state in zip((network.fence, network.word), self.projections, strict=True):
            module.load_state_dict(state)
        self.fill_heads(network, ids)

    def fill_heads(self, network: Network, ids: dict[str, dict[str, int]]) -> None:
        """Give a new network the heads, which fit on an encoder of any size."""
        weights = {name: torch.tensor(array) for name, array in self.parser.heads.weights.items()}
        weights["sense"] /= SENSE_SCALE
        for name, new in network.heads.state_dict().items():
            if kind := _ROWS.get(name.partition(".")[0]):
                rows = [ids[kind][each] for each in self.names[kind]]
                if name.endswith("bias"):
                    new.fill_(weights[name].min())  # a new name starts as the rarest
                new[rows] = weights[name][: len(rows)]
            else:
                new.copy_(weights.get(name, torch.zeros(())))
        if "functions" in weights:
            rows, roles = (
                [ids[kind][n] for n in self.names[kind]] for kind in ("rolesets", "roles")
            )
            place = torch.tensor(rows, dtype=torch.long)[:, None], torch.tensor(roles)
            given = network.functions[place]
            network.functions[place] = given.where(given > 0, weights["functions"].long())


def restore(folder: Path) -> Restored:
    """Undo `export`, whose graph has the weights in the order in which they are used."""
    parser = BundledParser(folder)
    graph = onnx.load(folder / "encoder.onnx").graph
    constants = {
        c.name: torch.tensor(np.array(numpy_helper.to_array(c))) for c in graph.initializer
    }
    nodes = list(graph.node)

    def given(kind: str) -> list[list[Tensor]]:
        return [
            [constants[i] for i in n.input if i in constants] for n in nodes if n.op_type == kind
        ]

    def attribute(kind: str, name: str) -> Any:
        node = next(node for node in nodes if node.op_type == kind)
        return next(helper.get_attribute_value(a) for a in node.attribute if a.name == name)

    (pieces,), (scales,), (shapes,), (positions,), *_ = given("Gather")
    *linears, fence, word = _linears(nodes, constants)
    norms = iter([{"weight": w, "bias": b} for w, b in given("LayerNormalization")])
    heads = attribute("MultiHeadAttention", "num_heads")
    inner, size = linears[4]["weight"].shape
    epsilon = attribute("LayerNormalization", "epsilon")
    layers = [Layer(size, inner, heads, epsilon) for _ in linears[::6]]
    encoder = Encoder(pieces * scales, positions.float(), layers)
    encoder.shapes.weight.data[:] = shapes
    for module in encoder.modules():
        if isinstance(module, nn.LayerNorm | nn.Linear):
            module.load_state_dict(linears.pop(0) if isinstance(module, nn.Linear) else next(norms))
    return Restored(
        parser, json.loads((folder / "parser.json").read_bytes()), encoder, [fence, word]
    )


def _linears(
    nodes: list[onnx.NodeProto], constants: dict[str, Tensor]
) -> Iterator[dict[str, Tensor]]:
    centre, damping = torch.zeros(1), torch.ones(1)
    for place, node in enumerate(nodes):
        if node.op_type == "Abs":  # new rows are being quantised
            centre, damping = torch.zeros(1), torch.ones(1)
            if nodes[place - 2].op_type == "Sub":
                centre, damping = (constants[each.input[1]] for each in nodes[place - 2 : place])
        elif node.op_type == "MatMulIntegerToFloat":
            weight = (constants[node.input[1]] * constants[node.input[3]]).T * damping
            bias = constants[nodes[place + 2].input[1]] - (weight * centre).sum(1)
            yield {"weight": weight, "bias": bias}
