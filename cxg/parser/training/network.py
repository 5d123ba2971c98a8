"""The bundled parser as a torch module: a BERT encoder under a span chart and a tagger.

A fence is the gap before, between or after words. Its vector comes from the pieces on either side,
and a span is scored from its two fences. The same vectors also learn to predict PropBank frames,
which gives the learned heuristic its "word vectors" term.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cxg.parser.heads import DISTANCES, FENCE_PARTS, WORD_PARTS
from cxg.parser.pieces import SHAPES

DROPOUT = 0.1


class Batch(NamedTuple):
    """Sentences padded to one length. All other fields index the flattened pieces or fences."""

    ids: Tensor
    shapes: Tensor
    fences: Tensor  # the piece after each fence
    words: Tensor  # first piece, last piece, tag, whether it is a predicate
    spans: Tensor  # start fence, end fence, width, label or -1
    roles: Tensor  # predicate word, start fence, end fence, distance to each of them, label
    senses: Tensor  # word, then its roleset, then its lemma's other rolesets, padded with -1


class Dropout(nn.Module):
    """Dropout that slices one stored mask: drawing afresh costs a CPU a fifth of each step."""

    mask = (torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) > DROPOUT).bfloat16()
    mask /= 1 - DROPOUT

    def forward(self, values: Tensor) -> Tensor:
        size = values.numel()
        if size >= len(self.mask):
            return functional.dropout(values, DROPOUT)
        start = int(torch.randint(len(self.mask) - size, ()))
        return values * self.mask[start : start + size].view(values.shape)


class Layer(nn.Module):
    """One pretrained BERT layer, with the cheaper dropout."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        attention = pretrained.attention.self
        self.heads: int = attention.num_attention_heads
        self.query: nn.Linear = attention.query
        self.key: nn.Linear = attention.key
        self.value: nn.Linear = attention.value
        self.merge: nn.Linear = pretrained.attention.output.dense
        self.merge_norm: nn.LayerNorm = pretrained.attention.output.LayerNorm
        self.expand: nn.Linear = pretrained.intermediate.dense
        self.contract: nn.Linear = pretrained.output.dense
        self.contract_norm: nn.LayerNorm = pretrained.output.LayerNorm
        self.dropout = Dropout()

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        query, key, value = (
            part(states).float().unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        with torch.autocast("cpu", enabled=False):  # small bfloat16 products are slower
            weights = (query @ key.mT * query.shape[-1] ** -0.5 + visible).softmax(-1)
            attended = (self.dropout(weights) @ value).transpose(1, 2).flatten(2)
        states = self.merge_norm(states + self.dropout(self.merge(attended)))
        expanded = functional.gelu(self.expand(states))
        output: Tensor = self.contract_norm(states + self.dropout(self.contract(expanded)))
        return output


class Heads(nn.Module):
    """The small scorers that `cxg.parser.heads` runs in NumPy, under the same names."""

    def __init__(self, tags: int, labels: int, roles: int, rolesets: int) -> None:
        super().__init__()
        chart, role = FENCE_PARTS["start"], FENCE_PARTS["role_start"]
        self.tag = nn.Linear(WORD_PARTS["tag"], tags)
        self.evokes = nn.Linear(WORD_PARTS["tag"], 1)
        self.width = nn.Parameter(torch.zeros(2 * DISTANCES + 1, chart))
        self.constituent = nn.Linear(chart, 1)
        self.label = nn.Linear(chart, labels)
        self.start_distance = nn.Parameter(torch.zeros(2 * DISTANCES + 1, role))
        self.end_distance = nn.Parameter(torch.zeros(2 * DISTANCES + 1, role))
        self.role_hidden = nn.Linear(2 * role, role)
        self.role = nn.Linear(role, roles)
        self.sense = nn.Parameter(torch.zeros(rolesets, WORD_PARTS["sense"]))


class Network(nn.Module):
    def __init__(self, bert: Any, layers: int, heads: Heads) -> None:
        super().__init__()
        size = bert.config.hidden_size
        embeddings = bert.embeddings
        # Frozen, so that words outside the corpus stay comparable with those inside it.
        self.pieces: nn.Embedding = embeddings.word_embeddings.requires_grad_(False)
        self.positions: nn.Embedding = embeddings.position_embeddings
        self.shapes = nn.Embedding(SHAPES, size)
        self.shapes.weight.data[:] = embeddings.token_type_embeddings.weight.data[0]
        self.norm: nn.LayerNorm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in bert.encoder.layer[:layers])
        self.fence = nn.Linear(2 * size, sum(FENCE_PARTS.values()))
        self.word = nn.Linear(2 * size, sum(WORD_PARTS.values()))
        self.heads = heads
        self.dropout = Dropout()

    def encode(self, ids: Tensor, shapes: Tensor) -> Tensor:
        states = self.pieces(ids) + self.shapes(shapes) + self.positions.weight[: ids.shape[1]]
        states = self.dropout(self.norm(states))
        if torch.is_autocast_enabled("cpu"):
            states = states.bfloat16()  # or each layer would convert back and forth
        visible = torch.where(ids > 0, 0.0, -1e9)[:, None, None]
        for layer in self.layers:
            states = layer(states, visible)
        encoded: Tensor = self.dropout(states).flatten(0, 1)
        return encoded

    def forward(self, batch: Batch) -> Tensor:
        """The summed losses of the chart, the tagger, and the frame predictions."""
        states = self.encode(batch.ids, batch.shapes)
        first, last, tags, evokes = batch.words.T
        fence = _split(self.fence(_pairs(states, batch.fences - 1, batch.fences)), FENCE_PARTS)
        word = _split(self.word(_pairs(states, first, last)), WORD_PARTS)
        hidden = word["tag"].relu()
        return torch.stack(
            [
                self._chart_loss(fence, batch.spans),
                _choice_loss(self.heads.tag(hidden), tags),
                _yes_no_loss(self.heads.evokes(hidden)[:, 0], evokes),
                self._role_loss(fence, word, batch.roles),
                self._sense_loss(word["sense"], batch.senses),
            ]
        )

    def _chart_loss(self, fence: dict[str, Tensor], spans: Tensor) -> Tensor:
        start, end, width, label = spans.T
        widths = _rows(self.heads.width.to(fence["start"].dtype), width)
        hidden = (_rows(fence["start"], start) + _rows(fence["end"], end) + widths).relu()
        pairing = (fence["query"] @ fence["key"].T)[start, end]
        constituent = self.heads.constituent(hidden)[:, 0].float() + pairing
        gold = label >= 0
        labelling = _choice_loss(self.heads.label(hidden[gold]), label[gold])
        return _yes_no_loss(constituent, gold) + labelling

    def _role_loss(
        self, fence: dict[str, Tensor], word: dict[str, Tensor], roles: Tensor
    ) -> Tensor:
        predicate, start, end, to_start, to_end, label = roles.T
        span = _rows(fence["role_start"], start) + _rows(fence["role_end"], end)
        span = span + _rows(self.heads.start_distance.to(span.dtype), to_start)
        span = span + _rows(self.heads.end_distance.to(span.dtype), to_end)
        added = (span + _rows(word["predicate"], predicate)).relu()
        multiplied = span * _rows(word["gate"], predicate)
        hidden = self.heads.role_hidden(torch.cat([added, multiplied], -1)).relu()
        return _choice_loss(self.heads.role(hidden), label)

    def _sense_loss(self, vectors: Tensor, senses: Tensor) -> Tensor:
        word, rolesets = senses[:, 0], senses[:, 1:]
        scores = (self.heads.sense[rolesets] * vectors[word, None]).sum(-1)
        return _choice_loss(scores.masked_fill(rolesets < 0, -1e9), torch.zeros_like(word))


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    return table.index_select(0, rows)


def _pairs(states: Tensor, left: Tensor, right: Tensor) -> Tensor:
    return torch.cat([_rows(states, left), _rows(states, right)], -1)


def _split(vectors: Tensor, parts: dict[str, int]) -> dict[str, Tensor]:
    return dict(zip(parts, torch.split(vectors, list(parts.values()), -1), strict=True))


def _choice_loss(scores: Tensor, gold: Tensor) -> Tensor:
    return functional.cross_entropy(scores.float(), gold, reduction="sum")


def _yes_no_loss(scores: Tensor, gold: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        scores.float(), gold.float(), reduction="sum"
    )
