"""Writing a trained network as a parser folder: an int8 ONNX encoder, and the heads as arrays.

The graph is built by hand because stock dynamic quantisation takes one scale for a whole batch,
which makes a sentence's tree depend on its neighbours. Here each piece has a scale of its own.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from cxg.files import replacing
from cxg.parser.bundled import FORMAT_VERSION
from cxg.parser.training.network import Layer, Network

RUNTIME = "com.microsoft"


def export(
    network: Network, names: dict[str, list[str]], tokenizer: Tokenizer, folder: Path
) -> None:
    with replacing(folder / "encoder.onnx") as path:
        path.write_bytes(_encoder(network).SerializeToString())
    with replacing(folder / "heads.npz") as path, path.open("wb") as file:
        heads: dict[str, Any] = {n: w.half().numpy() for n, w in network.heads.state_dict().items()}
        np.savez(file, **heads)
    with replacing(folder / "tokenizer.json") as path:
        tokenizer.save(str(path), pretty=False)
    with replacing(folder / "parser.json") as path:
        path.write_text(json.dumps({"format_version": FORMAT_VERSION, **names}), "utf-8")


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def quantised(self, values: str) -> tuple[str, str]:
        """Rows as bytes, and the scale of each row."""
        largest = self.op("ReduceMax", self.op("Abs", values), [-1])
        scale = self.op("Div", self.op("Max", largest, np.float32(1e-6)), np.float32(127))
        return self.op("QuantizeLinear", self.op("Div", values, scale), *_UNIT_SCALE), scale

    def linear(self, rows: tuple[str, str], linear: nn.Linear) -> str:
        (values, scale), (one, zero) = rows, _UNIT_SCALE
        table, table_scale = _int8(linear.weight, 63)  # 127 would overflow on CPUs without VNNI
        inputs = (values, table.T.copy(), one, table_scale, zero)
        product = self.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
        return self.op("Add", self.op("Mul", product, scale), linear.bias)

    def norm(self, values: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", values, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, states: str, layer: Layer) -> str:
        rows = self.quantised(states)
        parts = [self.linear(rows, part) for part in (layer.query, layer.key, layer.value)]
        attended = self.op("MultiHeadAttention", *parts, num_heads=layer.heads, domain=RUNTIME)
        merged = self.linear(self.quantised(attended), layer.merge)
        states = self.norm(self.op("Add", states, merged), layer.merge_norm)
        expanded = self.op(
            "Gelu", self.linear(self.quantised(states), layer.expand), domain=RUNTIME
        )
        contracted = self.linear(self.quantised(expanded), layer.contract)
        return self.norm(self.op("Add", states, contracted), layer.contract_norm)


_UNIT_SCALE = (np.float32(1), np.uint8(128))


def _int8(weight: Tensor, largest: int) -> tuple[Any, Any]:
    scale = weight.detach().abs().amax(1).clamp(min=1e-8) / largest
    return (weight.detach() / scale[:, None]).round().char().numpy(), scale.numpy()


def _encoder(network: Network) -> onnx.ModelProto:
    graph = _Graph()
    table, scale = _int8(network.pieces.weight, 127)
    states = graph.op("Cast", graph.op("Gather", table, "ids"), to=TensorProto.FLOAT)
    states = graph.op("Mul", states, graph.op("Gather", scale[:, None], "ids"))
    states = graph.op("Add", states, graph.op("Gather", network.shapes.weight, "shapes"))
    positions = graph.op("Gather", network.positions.weight.half(), "positions")
    states = graph.op("Add", states, graph.op("Cast", positions, to=TensorProto.FLOAT))
    states = graph.norm(states, network.norm)
    for layer in network.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(states, layer)
    states = graph.op("Flatten", states, axis=2)
    for name, linear in (("fence", network.fence), ("word", network.word)):
        pairs = graph.op("Flatten", graph.op("Gather", states, f"{name}_pieces"))
        graph.op("Identity", graph.linear(graph.quantised(pairs), linear), output=f"{name}s")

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
