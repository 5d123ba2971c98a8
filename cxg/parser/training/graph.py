"""An encoder as an ONNX graph in 8 bits.

The graph is built by hand because stock dynamic quantisation takes one scale for a whole batch,
which makes a sentence's tree depend on its neighbours. Here each piece has a scale of its own.

After a layer norm, a few dimensions dwarf the rest and would take up that whole scale. So their
median is first moved into the bias, and half of their spread into the weights, as one sample of
sentences shows them. That cuts roberta-base's error to a third.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from cxg.parser.training.layers import Encoder, Layer

RUNTIME = "com.microsoft"


class _Rows(NamedTuple):
    """Rows as bytes, the scale of each, and how their columns were evened out before."""

    values: str
    scale: str
    centre: Tensor
    damping: Tensor


class Graph:
    """A graph that is being built for `module`, which `run_sample` runs on a few sentences."""

    def __init__(self, module: nn.Module, run_sample: Callable[[], object]) -> None:
        self.inputs: dict[nn.Module, Tensor] = {}  # what each linear layer is given
        hooks = [
            each.register_forward_pre_hook(lambda each, given: self.inputs.update({each: given[0]}))
            for each in module.modules()
            if isinstance(each, nn.Linear)
        ]
        with torch.no_grad():
            run_sample()
        for hook in hooks:
            hook.remove()
        self.declared: list[onnx.ValueInfoProto] = []
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def _constant(self, value: Any) -> str:
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Add a node, and give the name of its output. An input that is no name is a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def quantised(self, values: str, even_for: nn.Linear | None = None) -> _Rows:
        """The rows as bytes, evened out as the sample's inputs to `even_for` suggest."""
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
        """The rows through a linear layer."""
        weight, (one, zero) = linear.weight.detach().cpu(), _UNIT_SCALE
        table, scale = _int8(weight / rows.damping, 63)  # 127 would overflow on CPUs without VNNI
        inputs = (rows.values, table.T.copy(), one, scale, zero)
        product = self.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
        bias = linear.bias.cpu() + (weight * rows.centre).sum(1)
        return self.op("Add", self.op("Mul", product, rows.scale), bias)

    def _norm(self, values: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", values, norm.weight, norm.bias, epsilon=norm.eps)

    def embedded(self, encoder: Encoder) -> str:
        """The states under the first layer, from the inputs ids, shapes and positions."""
        rows: list[str | int] = ["sentences", "pieces"]
        self.given(TensorProto.INT64, ids=rows, shapes=rows, positions=["pieces"])
        table, scale = _int8(encoder.pieces.weight, 127)
        states = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        states = self.op("Mul", states, self.op("Gather", scale[:, None], "ids"))
        states = self.op("Add", states, self.op("Gather", encoder.shapes.weight, "shapes"))
        positions = self.op("Gather", encoder.positions.weight.half(), "positions")
        states = self.op("Add", states, self.op("Cast", positions, to=TensorProto.FLOAT))
        return self._norm(states, encoder.norm)

    def layer(self, states: str, layer: Layer) -> str:
        """The states through one layer of an encoder."""
        rows = self.quantised(states, layer.query)
        parts = [self.linear(rows, part) for part in (layer.query, layer.key, layer.value)]
        attended = self.op("MultiHeadAttention", *parts, num_heads=layer.heads, domain=RUNTIME)
        merged = self.linear(self.quantised(attended), layer.merge)
        states = self._norm(self.op("Add", states, merged), layer.merge_norm)
        expanded = self.linear(self.quantised(states, layer.expand), layer.expand)
        expanded = self.op("Gelu", expanded, domain=RUNTIME)
        contracted = self.linear(self.quantised(expanded), layer.contract)
        return self._norm(self.op("Add", states, contracted), layer.contract_norm)

    def given(self, kind: int, **shapes: list[str | int]) -> None:
        """Declare inputs of a kind of number."""
        self.declared += _declared(kind, shapes)

    def serialised(self, **shapes: list[str | int]) -> bytes:
        """The model with these outputs."""
        outputs = _declared(TensorProto.FLOAT, shapes)
        model = helper.make_model(
            helper.make_graph(self.nodes, "encoder", self.declared, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME, 1)],
            ir_version=9,
        )
        return bytes(model.SerializeToString())


_UNIT_SCALE = (np.float32(1), np.uint8(128))


def _int8(weight: Tensor, largest: int) -> tuple[Any, Any]:
    weight = weight.detach().cpu()
    scale = weight.abs().amax(1).clamp(min=1e-8) / largest
    return (weight / scale[:, None]).round().char().numpy(), scale.numpy()


def _declared(kind: int, shapes: dict[str, list[str | int]]) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, kind, shape) for name, shape in shapes.items()]
