"""Writing a trained network as a parser folder: an int8 ONNX encoder, and the heads as arrays.

The graph is built by hand because stock dynamic quantisation takes one scale for a whole batch,
which makes a sentence's tree depend on its neighbours. Here each piece has a scale of its own.

After a layer norm, a few dimensions dwarf the rest and would take up that whole scale. So their
median is first moved into the bias, and half of their spread into the weights, as one sample of
sentences shows them. That cuts roberta-base's error to a third.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from cxg.files import replacing
from cxg.parser.bundled import FORMAT_VERSION
from cxg.parser.training.examples import Batch
from cxg.parser.training.layers import Layer
from cxg.parser.training.network import Network

RUNTIME = "com.microsoft"


def export(
    network: Network, sample: Batch, names: dict[str, Any], tokenizer: Tokenizer, folder: Path
) -> None:
    """Write the four files of a parser. `names` goes into its parser.json."""
    with replacing(folder / "encoder.onnx") as path:
        path.write_bytes(_encoder(network, sample).SerializeToString())
    with replacing(folder / "heads.npz") as path, path.open("wb") as file:
        senses = network.senses(torch.arange(len(network.functions)))
        weights = network.heads.state_dict() | {"sense": _coarse(senses.detach())}
        heads: dict[str, Any] = {name: w.half().cpu().numpy() for name, w in weights.items()}
        heads["functions"] = network.functions.byte().cpu().numpy()
        np.savez_compressed(file, **heads)
    with replacing(folder / "tokenizer.json") as path:
        tokenizer.save(str(path), pretty=False)
    with replacing(folder / "parser.json") as path:
        description = {"format_version": FORMAT_VERSION, **names}
        path.write_text(json.dumps(description, separators=(",", ":")), "utf-8")


def _coarse(table: Tensor) -> Tensor:
    """In at most 255 values, so that it compresses to half."""
    step = table.abs().max().clamp(min=1e-6) / 127 if table.numel() else 1
    return (table / step).round() * step


class _Rows(NamedTuple):
    """Rows as bytes, the scale of each, and how their columns were evened out before."""

    values: str
    scale: str
    centre: Tensor
    damping: Tensor


@torch.no_grad()
def _inputs(network: Network, sample: Batch) -> dict[nn.Module, Tensor]:
    """What each linear layer is given for the sample."""
    inputs: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda module, given: inputs.update({module: given[0]}))
        for module in network.modules()
        if isinstance(module, nn.Linear)
    ]
    network.vectors(sample)
    for hook in hooks:
        hook.remove()
    return inputs


class _Graph:
    def __init__(self, inputs: dict[nn.Module, Tensor]) -> None:
        self.inputs = inputs
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def quantised(self, values: str, even_for: nn.Linear | None = None) -> _Rows:
        centre, damping = torch.zeros(1), torch.ones(1)
        if even_for:
            sample = self.inputs[even_for].cpu()
            centre = sample.median(0).values
            spread = (sample - centre).abs().amax(0)
            damping = spread.clamp(min=float(spread.median()) or 1).rsqrt()
            values = self.op("Mul", self.op("Sub", values, centre), damping)
        largest = self.op("ReduceMax", self.op("Abs", values), [-1])
        scale = self.op("Div", self.op("Max", largest, np.float32(1e-6)), np.float32(127))
        integers = self.op("QuantizeLinear", self.op("Div", values, scale), *_UNIT_SCALE)
        return _Rows(integers, scale, centre, damping)

    def linear(self, rows: _Rows, linear: nn.Linear) -> str:
        weight, (one, zero) = linear.weight.detach().cpu(), _UNIT_SCALE
        table, scale = _int8(weight / rows.damping, 63)  # 127 would overflow on CPUs without VNNI
        inputs = (rows.values, table.T.copy(), one, scale, zero)
        product = self.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
        bias = linear.bias.cpu() + (weight * rows.centre).sum(1)
        return self.op("Add", self.op("Mul", product, rows.scale), bias)

    def norm(self, values: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", values, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, states: str, layer: Layer) -> str:
        rows = self.quantised(states, layer.query)
        parts = [self.linear(rows, part) for part in (layer.query, layer.key, layer.value)]
        attended = self.op("MultiHeadAttention", *parts, num_heads=layer.heads, domain=RUNTIME)
        merged = self.linear(self.quantised(attended), layer.merge)
        states = self.norm(self.op("Add", states, merged), layer.merge_norm)
        expanded = self.linear(self.quantised(states, layer.expand), layer.expand)
        expanded = self.op("Gelu", expanded, domain=RUNTIME)
        contracted = self.linear(self.quantised(expanded), layer.contract)
        return self.norm(self.op("Add", states, contracted), layer.contract_norm)


_UNIT_SCALE = (np.float32(1), np.uint8(128))


def _int8(weight: Tensor, largest: int) -> tuple[Any, Any]:
    weight = weight.detach().cpu()
    scale = weight.abs().amax(1).clamp(min=1e-8) / largest
    return (weight / scale[:, None]).round().char().numpy(), scale.numpy()


def _encoder(network: Network, sample: Batch) -> onnx.ModelProto:
    graph = _Graph(_inputs(network, sample))
    table, scale = _int8(network.encoder.pieces.weight, 127)
    states = graph.op("Cast", graph.op("Gather", table, "ids"), to=TensorProto.FLOAT)
    states = graph.op("Mul", states, graph.op("Gather", scale[:, None], "ids"))
    states = graph.op("Add", states, graph.op("Gather", network.encoder.shapes.weight, "shapes"))
    positions = graph.op("Gather", network.encoder.positions.weight.half(), "positions")
    states = graph.op("Add", states, graph.op("Cast", positions, to=TensorProto.FLOAT))
    states = graph.norm(states, network.encoder.norm)
    for layer in network.encoder.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(states, layer)
    states = graph.op("Flatten", states, axis=2)
    for name, linear in (("fence", network.fence), ("word", network.word)):
        pairs = graph.op("Flatten", graph.op("Gather", states, f"{name}_pieces"))
        vectors = graph.linear(graph.quantised(pairs, linear), linear)
        graph.op("Identity", vectors, output=f"{name}s")

    def declare(kind: int, **shapes: list[str | int]) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(name, kind, shape) for name, shape in shapes.items()]

    inputs = declare(
        TensorProto.INT64,
        ids=["sentences", "pieces"],
        shapes=["sentences", "pieces"],
        positions=["pieces"],
        fence_pieces=["fences", 2],
        word_pieces=["words", 2],
    )
    outputs = declare(
        TensorProto.FLOAT,
        fences=["fences", network.fence.out_features],
        words=["words", network.word.out_features],
    )
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME, 1)],
        ir_version=9,
    )
