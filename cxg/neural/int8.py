"""A frozen encoder's matrix products in 8-bit integers, which is nearly twice as fast on a CPU.

Each row is rounded on a scale of its own, so a sentence's vectors do not depend on its batch. A few
of a transformer's dimensions dwarf the rest and would take up that whole scale, so half of their
size is first moved into the weights, as one sample of inputs shows it.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

LARGEST_WEIGHT = 63  # 127 would overflow on CPUs without VNNI


def is_fast(device: torch.device) -> bool:
    """Whether 8-bit products pay on this device."""
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


@torch.no_grad()
def quantise(model: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace each linear layer that the sample passes through."""
    samples: dict[nn.Module, Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: samples.update({layer: inputs[0]}))
        for layer in model.modules()
        if type(layer) is nn.Linear
    ]
    run_sample()
    for hook in hooks:
        hook.remove()
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer in samples:
                setattr(parent, name, Int8Linear(layer, samples.pop(layer).flatten(0, -2)))


class Int8Linear(nn.Module):
    """A linear layer in 8 bits, scaled to suit a sample of its inputs."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        self.centre = sample.median(0).values
        spread = (sample - self.centre).abs().amax(0)
        self.damping = spread.clamp(min=float(spread.median()) or 1).rsqrt()
        weights = layer.weight / self.damping
        self.steps = weights.abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
        integers = (weights / self.steps[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self.zeros = torch.zeros(len(integers), dtype=torch.long)
        self.sums = integers.sum(1) * self.steps
        self.bias = layer(self.centre)
        self.weight = self.centre.new_empty(0)  # some architectures ask for its dtype

    def forward(self, values: Tensor) -> Tensor:
        """Quantise each row on its own scale, and multiply."""
        rows = (values.flatten(0, -2).float() - self.centre).mul_(self.damping)
        lowest = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - lowest).clamp_(min=1e-12) / 255
        integers = rows.sub_(lowest).div_(step).round_().to(torch.uint8)
        weights = self.packed, self.steps, self.zeros
        products = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products = torch.addcmul(self.bias, products, step).addcmul_(lowest, self.sums)
        return torch.unflatten(products, 0, values.shape[:-1])
