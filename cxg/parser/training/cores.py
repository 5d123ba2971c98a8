"""A step of training on several cores: each takes a part of the batch through the network.

That scales better than sharing out each product, since the products are small. Threads will do,
because torch and NumPy let go of the interpreter while they compute. A GPU takes the whole batch,
and the cores make the next ones meanwhile. That is plain Python, so it needs processes.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

Part = TypeVar("Part")

_own = threading.local()


def generator() -> torch.Generator | None:
    """The source of chance for this thread's part, so that no result depends on who is first."""
    return getattr(_own, "generator", None)


def ahead(make: Callable[[int], Part], steps: range, processes: int) -> Iterable[Part]:
    """What `make` gives for each step, in order. Several processes need a system that forks."""
    if processes < 2 or sys.platform != "linux":
        return map(make, steps)
    loader: Any = partial(DataLoader, batch_size=None, multiprocessing_context="fork")
    made: Iterable[Part] = loader(
        steps, collate_fn=make, num_workers=processes, pin_memory=torch.cuda.is_available()
    )
    return made


def backward(
    pool: ThreadPoolExecutor,
    network: nn.Module,
    loss: Callable[[Part], Tensor],
    parts: Sequence[Part],
) -> None:
    """Add the gradients of the parts' losses to the network's, always in the same order."""
    weights = [each for each in network.parameters() if each.requires_grad]

    def gradients(part: Part, seed: int) -> Sequence[Tensor | None]:
        torch.set_flush_denormal(True)  # fading gradients would slow a CPU severalfold
        _own.generator = torch.Generator().manual_seed(seed)
        try:
            return torch.autograd.grad(loss(part), weights, allow_unused=True)
        finally:
            del _own.generator

    seeds = torch.randint(2**62, [len(parts)]).tolist()
    for found in (pool.map if len(parts) > 1 else map)(gradients, parts, seeds):
        for weight, gradient in zip(weights, found, strict=True):
            if gradient is not None:
                weight.grad = (
                    gradient.contiguous() if weight.grad is None else weight.grad + gradient
                )
