"""A transformer encoder in the shape that BERT and its kin share, made cheap to train on a CPU."""

from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cxg.parser.pieces import SHAPES
from cxg.parser.training.cores import generator

_attention = functional.scaled_dot_product_attention
_HAS_FLASH = find_spec("torch.nn.attention.varlen")  # new torch only


class _Product(torch.autograd.Function):
    """A linear layer through NumPy, whose BLAS is up to a third faster than torch's on a CPU."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(rows, weight)
        return _times(rows, weight.T).add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = context.saved_tensors
        to_rows = _times(gradient, weight) if context.needs_input_grad[0] else None
        return to_rows, _times(gradient.T, rows), gradient.sum(0)


def _times(left: Tensor, right: Tensor) -> Tensor:
    return torch.from_numpy(left.detach().numpy() @ right.detach().numpy())


class Linear(nn.Linear):
    """`nn.Linear` for a matrix of rows, by the fastest way that the device has."""

    def forward(self, rows: Tensor) -> Tensor:
        """The rows times the weights, plus the bias."""
        alone = rows.is_cpu and torch.get_num_threads() == 1  # two pools of threads would fight
        if alone and not torch.is_autocast_enabled("cpu"):
            product: Tensor = _Product.apply(rows, self.weight, self.bias)  # type: ignore[no-untyped-call]
            return product
        return super().forward(rows)


class Dropout(nn.Module):
    """Dropout that slices one stored mask: drawing afresh costs a CPU a fifth of each step."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        chances = torch.rand(1 << 21, generator=torch.Generator().manual_seed(0))
        self.mask = (chances >= rate) / (1 - rate)

    def forward(self, values: Tensor) -> Tensor:
        """The values with some of them zeroed, if they are being trained."""
        size = values.numel()
        if not values.requires_grad:
            return values
        if size >= len(self.mask) or not values.is_cpu:
            return functional.dropout(values, self.rate)
        start = int(torch.randint(len(self.mask) - size, (), generator=generator()))
        return values * self.mask[start : start + size].view(values.shape).to(values.dtype)


class Layer(nn.Module):
    """One layer. Its sentences lie end to end, so that no product is spent on padding."""

    def __init__(self, size: int, inner: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.merge = (Linear(size, size) for _ in range(4))
        self.merge_norm = nn.LayerNorm(size, epsilon)
        self.expand, self.contract = Linear(size, inner), Linear(inner, size)
        self.contract_norm = nn.LayerNorm(size, epsilon)

    def forward(self, states: Tensor, present: Tensor, dropout: Dropout) -> Tensor:
        """The next states of the pieces, which `present` lays out as sentences."""
        parts = [
            part(states).unflatten(-1, (self.heads, -1))
            for part in (self.query, self.key, self.value)
        ]
        states = self.merge_norm(states + dropout(self.merge(attend(parts, present))))
        expanded = functional.gelu(self.expand(states))
        output: Tensor = self.contract_norm(states + dropout(self.contract(expanded)))
        return output

    def narrow(self, inner: int) -> None:
        """Keep only the feed-forward units with the largest weights."""
        expand, contract = self.expand, self.contract
        strength = expand.weight.norm(dim=1) * contract.weight.norm(dim=0)
        kept = strength.argsort(descending=True)[:inner]
        size = expand.in_features
        self.expand, self.contract = Linear(size, len(kept)), Linear(len(kept), size)
        self.expand.load_state_dict({"weight": expand.weight[kept], "bias": expand.bias[kept]})
        self.contract.load_state_dict({"weight": contract.weight[:, kept], "bias": contract.bias})


def attend(parts: list[Tensor], present: Tensor) -> Tensor:
    """Attention of queries, keys and values within each sentence, by the device's fastest way."""
    query, key, value = parts
    if query.is_cpu:
        with torch.autocast("cpu", enabled=False):  # small bfloat16 products are slower
            return attend_in_turn([part.float() for part in parts], present)
    if _HAS_FLASH and query.is_cuda and query.dtype == torch.bfloat16 and query.shape[2] % 8 == 0:
        from torch.nn.attention.varlen import varlen_attn

        bounds, longest = functional.pad(present.sum(1).cumsum(0), (1, 0)).int(), present.shape[1]
        flash = varlen_attn(query, key, value, bounds, bounds, longest, longest)
        assert isinstance(flash, Tensor)
        return flash.flatten(1)
    return attend_padded(parts, present)


def attend_in_turn(parts: list[Tensor], present: Tensor) -> Tensor:
    """A sentence at a time: on a CPU, that beats padding."""
    lengths = present.sum(1).tolist()
    split = [torch.split(part[None].transpose(1, 2), lengths, 2) for part in parts]
    each = [_attention(*three)[0].transpose(0, 1) for three in zip(*split, strict=True)]
    return torch.cat(each).flatten(1)


def attend_padded(parts: list[Tensor], present: Tensor) -> Tensor:
    """In one call, for a GPU that has no way without padding."""
    places = present.flatten().cumsum(0).view(present.shape) - 1
    query, key, value = (part[places].transpose(1, 2) for part in parts)
    return _attention(query, key, value, present[:, None, None]).transpose(1, 2)[present].flatten(1)


class Encoder(nn.Module):
    """Embeddings of pieces, their positions and their shapes, under a stack of layers."""

    def __init__(self, pieces: Tensor, positions: Tensor, layers: list[Layer]) -> None:
        super().__init__()
        # Frozen, so that words outside the corpus stay comparable with those inside it.
        self.pieces = nn.Embedding.from_pretrained(pieces, freeze=True)  # type: ignore[no-untyped-call]
        self.positions = nn.Embedding.from_pretrained(positions, freeze=False)  # type: ignore[no-untyped-call]
        self.shapes = nn.Embedding(SHAPES, pieces.shape[1])
        self.norm = nn.LayerNorm(pieces.shape[1], layers[0].merge_norm.eps)
        self.layers = nn.ModuleList(layers)

    def cut(self, layers: int, inner: int | None) -> None:
        """Keep the lowest layers, with at most `inner` feed-forward units each."""
        self.layers = self.layers[:layers]
        for layer in self.layers:
            assert isinstance(layer, Layer)
            if inner and inner < layer.expand.out_features:
                layer.narrow(inner)

    def freeze(self, layers: int) -> None:
        """Keep the lowest layers, and all that is under them, as they are."""
        if layers:
            for module in (
                self.pieces,
                self.positions,
                self.shapes,
                self.norm,
                self.layers[:layers],
            ):
                module.requires_grad_(False)

    def embedded(self, ids: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        """What the first layer is given."""
        states = self.pieces(ids) + self.shapes(shapes) + self.positions(positions)
        normed: Tensor = self.norm(states)
        return normed

    def forward(self, ids: Tensor, shapes: Tensor, present: Tensor, dropout: Dropout) -> Tensor:
        """A vector for each piece."""
        states = dropout(self.embedded(ids, shapes, present.nonzero()[:, 1]))
        if torch.is_autocast_enabled("cpu"):
            states = states.bfloat16()  # or each layer would convert back and forth
        for layer in self.layers:
            states = layer(states, present, dropout)
        encoded: Tensor = dropout(states)
        return encoded
