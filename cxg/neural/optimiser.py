"""Adam on the paper's schedule, with a moving average of the weights and a resumable state."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from cxg.neural.model import Model

MAX_GRADIENT_NORM = 2.0


class Optimiser:
    """Adam, and the moving average of the weights."""

    def __init__(self, model: Model, steps_an_epoch: int) -> None:
        self.settings, self.steps_an_epoch = model.settings, steps_an_epoch
        groups = [{"params": model.network.parameters(), "rates": self.settings.rates}]
        if self.settings.fine_tune:
            groups += [{"params": model.encoder.parameters(), "rates": self.settings.encoder_rates}]
        self.adam = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
        self.weights = [weights for group in self.adam.param_groups for weights in group["params"]]
        self.averages = [w.detach().clone() for w in self.weights if self.settings.averaging]

    def step(self, loss: Tensor, number: int) -> None:
        """Take the step of this number."""
        slant = self.settings.slant((number + 0.5) / self.steps_an_epoch)
        for group in self.adam.param_groups:
            lowest, highest = group["rates"]
            group["lr"] = lowest + slant * (highest - lowest)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.weights, MAX_GRADIENT_NORM)
        self.adam.step()
        self.adam.zero_grad()
        memory = min(self.settings.averaging * self.steps_an_epoch, number / 5)
        for average, weights in zip(self.averages, self.weights, strict=False):
            average.lerp_(weights.detach(), 1 / (1 + memory))

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Within the block, the model has the averaged weights."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        for average, weights in zip(self.averages, self.weights, strict=False):
            current = weights.detach().clone()
            weights.detach().copy_(average)
            average.copy_(current)

    def state(self) -> dict[str, Tensor]:
        """All that a checkpoint needs."""
        moments = self.adam.state_dict()["state"]
        return {
            **{f"average.{number}": average for number, average in enumerate(self.averages)},
            **{f"adam.{n}.{name}": part for n in moments for name, part in moments[n].items()},
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Go on from a checkpoint's state."""
        for number, average in enumerate(self.averages):
            average.copy_(state[f"average.{number}"])
        moments: dict[int, dict[str, Tensor]] = {}
        for key, part in state.items():
            if key.startswith("adam."):
                _, owner, name = key.split(".")
                moments.setdefault(int(owner), {})[name] = part.clone()
        self.adam.load_state_dict(self.adam.state_dict() | {"state": moments})
