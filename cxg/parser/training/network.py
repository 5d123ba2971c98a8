"""A parser as a torch module: an encoder under a span chart, a tagger and the role scorer.

A fence is the gap before, between or after words. Its vector comes from the pieces on either side,
and a span is scored from its two fences. The same vectors also learn to predict PropBank frames.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cxg.parser.heads import DISTANCES, FENCE_PARTS, WORD_PARTS
from cxg.parser.training.examples import UNKNOWN, Batch
from cxg.parser.training.layers import Dropout, Encoder, Linear
from cxg.parser.training.vocabulary import FUNCTIONS

Parts = dict[str, Tensor]

LIKELY_ODDS = -4.0  # a span above these log-odds of being a phrase is a candidate for roles
LIKELY_SPANS_A_WORD = 2  # at most, since an untrained network finds every span likely
SENSE_SCALE = 4.0  # a rare sense gets few steps, so each must carry it further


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
        self.role_hidden = Linear(2 * role, role)
        self.role = nn.Linear(role, roles)
        self.function = nn.Linear(role, len(FUNCTIONS))
        self.sense = nn.Parameter(torch.zeros(rolesets, WORD_PARTS["sense"]))
        self.constituent.bias.data[0] = -3  # few spans are phrases, and fewer are roles
        self.role.bias.data[0] = 6


class Network(nn.Module):
    """Everything that is trained. `descriptions` and `functions` come from the vocabulary."""

    descriptions: Tensor
    functions: Tensor

    def __init__(
        self,
        encoder: Encoder,
        heads: Heads,
        descriptions: Tensor,
        functions: Tensor,
        dropout: float,
    ) -> None:
        super().__init__()
        size = encoder.pieces.embedding_dim
        self.encoder, self.heads, self.dropout = encoder, heads, Dropout(dropout)
        self.fence = Linear(2 * size, sum(FENCE_PARTS.values()))
        self.word = Linear(2 * size, sum(WORD_PARTS.values()))
        self.described = nn.Linear(descriptions.shape[1], WORD_PARTS["sense"], bias=False)
        nn.init.zeros_(self.described.weight)
        self.register_buffer("descriptions", descriptions, persistent=False)
        self.register_buffer("functions", functions, persistent=False)

    def senses(self, rolesets: Tensor) -> Tensor:
        """The rolesets' vectors: what each has learned, and what its description suggests."""
        described: Tensor = self.described(self.descriptions[rolesets])
        return SENSE_SCALE * self.heads.sense[rolesets] + described

    def states(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The encoder's states on either side of each fence, and at either end of each word."""
        states = self.encoder(batch.ids, batch.shapes, batch.present, self.dropout)
        fences = _pairs(states, batch.fences - 1, batch.fences)
        return fences, _pairs(states, batch.words[:, 0], batch.words[:, 1])

    def vectors(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The vectors of the fences and of the words."""
        fences, words = self.states(batch)
        return self.fence(fences), self.word(words)

    def parts(self, batch: Batch) -> tuple[Parts, Parts]:
        """Those vectors, cut into the parts that the heads read."""
        fences, words = self.vectors(batch)
        return _split(fences, FENCE_PARTS), _split(words, WORD_PARTS)

    def forward(self, batch: Batch) -> Tensor:
        """The summed losses of the chart, the tags, the predicates, the roles and the senses."""
        fence, word = self.parts(batch)
        tags, evoking = self.word_scores(word)
        odds, hidden = self.phrase_scores(fence, batch.spans)
        labels = batch.spans[:, 3]
        phrases = labels >= 0
        counts = (batch.roles[:, -1] > 0) | likely(odds, len(tags))[batch.roles[:, 1]]
        roles = self.role_scores(fence, word, batch.roles[counts], batch.spans)
        role_chances = batch.role_chances[counts]
        return torch.stack(
            [
                _yes_no_loss(odds, batch.phrase_chances, labels)
                + _choice_loss(self.heads.label(hidden[phrases]), labels[phrases]),
                _choice_loss(tags, batch.words[:, 2]),
                _yes_no_loss(evoking, batch.evoking_chances, batch.words[:, 3]),
                torch.stack([_choice_loss(scores, role_chances) for scores in roles]).mean(),
                _choice_loss(self.sense_scores(word, batch.senses), batch.sense_chances),
            ]
        )

    def word_scores(self, word: Parts) -> tuple[Tensor, Tensor]:
        """Each word's scores for the tags, and its log-odds of evoking a frame."""
        hidden = word["tag"].relu()
        return self.heads.tag(hidden), self.heads.evokes(hidden)[:, 0].float()

    def phrase_scores(self, fence: Parts, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Each span's log-odds of being a phrase, and the vector that its label is read from."""
        start, end, width, _ = spans.T
        widths = _rows(self.heads.width.to(fence["start"].dtype), width)
        hidden = (_rows(fence["start"], start) + _rows(fence["end"], end) + widths).relu()
        pairing = (fence["query"] @ fence["key"].T)[start, end]
        return self.heads.constituent(hidden)[:, 0].float() + pairing, hidden

    def role_scores(
        self, fence: Parts, word: Parts, roles: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each row's scores for the labels: without its roleset, and with its roles' functions."""
        predicate, row, to_start, to_end, roleset, _ = roles.T
        span = _rows(fence["role_start"], spans[row, 0]) + _rows(fence["role_end"], spans[row, 1])
        span = span + _rows(self.heads.start_distance.to(span.dtype), to_start)
        span = span + _rows(self.heads.end_distance.to(span.dtype), to_end)
        added = (span + _rows(word["predicate"], predicate)).relu()
        multiplied = span * _rows(word["gate"], predicate)
        hidden = self.heads.role_hidden(torch.cat([added, multiplied], -1)).relu()
        scores, functions = (
            self.heads.role(hidden),
            self.functions[roleset] * (roleset >= 0)[:, None],
        )
        fitting = self.heads.function(hidden).gather(1, functions) * (functions > 0)
        return scores, scores + fitting

    def sense_scores(self, word: Parts, senses: Tensor) -> Tensor:
        """For each row's word, a score for each of the row's rolesets."""
        vectors, rolesets = word["sense"][senses[:, 0]], senses[:, 1:]
        distinct, places = torch.unique(rolesets, return_inverse=True)
        scores = (vectors @ self.senses(distinct).T).gather(1, places).float()
        return scores.masked_fill(rolesets < 0, -1e9)


def likely(odds: Tensor, words: int) -> Tensor:
    """Which spans are likely enough to be phrases that their roles are worth scoring."""
    found = odds > LIKELY_ODDS
    found[odds.argsort(descending=True)[LIKELY_SPANS_A_WORD * words :]] = False
    return found


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    return table.index_select(0, rows)


def _pairs(states: Tensor, left: Tensor, right: Tensor) -> Tensor:
    return torch.cat([_rows(states, left), _rows(states, right)], -1)


def _split(vectors: Tensor, parts: dict[str, int]) -> Parts:
    return dict(zip(parts, torch.split(vectors, list(parts.values()), -1), strict=True))


def _choice_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """`gold` has the right column of each row, or the weight of every column."""
    return functional.cross_entropy(scores.float(), gold, ignore_index=UNKNOWN, reduction="sum")


def _yes_no_loss(scores: Tensor, chances: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        scores.float(), chances, (labels != UNKNOWN).float(), reduction="sum"
    )
