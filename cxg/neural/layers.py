"""The network's building blocks. All take sequences end to end, as rows of one matrix."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Dropout that cuts each random number into four: a CPU draws them slowly."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        """Drop values at random, in training."""
        if not self.training or not self.rate:
            return values
        draws = torch.empty(values.numel() // 4 + 1, dtype=torch.int64, device=values.device)
        noise = draws.random_(-(2**63), None).view(torch.int16)[: values.numel()]
        # Clamping is vectorised, where comparing and casting booleans is not.
        threshold = round(self.rate * 2**16) - 2**15
        kept = noise.clamp_(threshold, threshold + 1).sub_(threshold).to(values.dtype)
        return values * kept.div_(1 - self.rate).view(values.shape)


class Projection(nn.Sequential):
    """A linear layer, Swish and dropout."""

    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__(nn.Linear(inputs, outputs), nn.SiLU(), Dropout(dropout))


def positions(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For each row, the number of its sequence and its place in it.

    >>> [part.tolist() for part in positions(torch.tensor([2, 3]))]
    [[0, 0, 1, 1, 1], [0, 1, 0, 1, 2]]
    """
    owners = torch.repeat_interleave(lengths)
    starts = lengths.cumsum(0) - lengths
    return owners, torch.arange(len(owners), device=lengths.device) - starts[owners]


class ConcatenatingBiLSTM(nn.Module):
    """A stack in which each layer's output is joined to its input.

    Each direction is an LSTM of its own that meets its padding last, so padding changes nothing.
    Packed sequences would do the same, but they shut out the fast CPU kernel.
    """

    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        widths = [inputs + 2 * size * layer for layer in range(layers)]
        self.forwards = nn.ModuleList(nn.LSTM(width, size) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, size) for width in widths)
        self.dropout = Dropout(dropout)
        self.size = inputs + 2 * size * layers

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """The new rows, for sequences of these lengths."""
        owners, places = positions(lengths)
        shape = _rounded(int(lengths.max())), _rounded(len(lengths))
        ahead = places * shape[1] + owners
        behind = (lengths[owners] - 1 - places) * shape[1] + owners
        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            outputs = _run(forward, rows, ahead, shape), _run(backward, rows, behind, shape)
            rows = torch.cat([rows, *map(self.dropout, outputs)], -1)
        return rows


def _rounded(size: int) -> int:
    """One of few sizes: the CPU kernel is compiled anew for each shape that it meets."""
    step = 1 << max(size.bit_length() - 4, 0)
    return -(-size // step) * step


def _run(lstm: nn.Module, rows: Tensor, cells: Tensor, shape: tuple[int, int]) -> Tensor:
    """Lay the rows out in a grid of steps by sequences, run the LSTM, and pick them up again."""
    sources = cells.new_zeros(shape[0] * shape[1])
    sources[cells] = torch.arange(len(cells), device=cells.device)
    outputs: Tensor = lstm(torch.unflatten(rows.index_select(0, sources), 0, shape))[0]
    return outputs.flatten(0, 1).index_select(0, cells).to(rows.dtype)
