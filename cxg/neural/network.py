"""The paper's network, from the encoder's vectors up. Its symbols are in the comments.

vectors ─▶ e ─▶ sentence BiLSTMs ─▶ t ─┬─▶ p ─▶ is this word a predicate?  ┐
                                       ├─▶ s ─▶ which sense?               │ linear, for
                (t of predicate, t) ◀──┘                                   │ each inventory
                 └─▶ argument BiLSTMs ─▶ a ─▶ r ─▶ which role?             ┘
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cxg.neural.layers import ConcatenatingBiLSTM, Dropout, Projection, positions
from cxg.neural.settings import Settings

REACH = 300  # words on either side of a predicate that can be its arguments: keeps the cost linear
FARTHEST = 24  # greater distances are all alike


class Predicate(NamedTuple):
    """A predicate's row among a batch's words, and the rows in which its arguments may lie."""

    row: int
    start: int
    end: int

    @classmethod
    def at(cls, word: int, length: int, first_row: int = 0) -> "Predicate":
        """A word, with the rows that are within its reach."""
        start, end = max(word - REACH, 0), min(word + REACH + 1, length)
        return cls(first_row + word, first_row + start, first_row + end)


class Decoder(nn.Module):
    """All that belongs to one inventory."""

    def __init__(self, settings: Settings, senses: int, tags: int) -> None:
        super().__init__()
        self.predicate = nn.Linear(settings.predicate_size, 2)
        self.sense = nn.Linear(settings.sense_size, senses)
        self.role = nn.Linear(settings.role_size, tags)


class Network(nn.Module):
    """The shared layers, and a decoder for each inventory."""

    mean: Tensor
    scale: Tensor

    def __init__(self, settings: Settings, inputs: int, decoders: Sequence[Decoder]) -> None:
        super().__init__()
        dropout = settings.dropout
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))
        self.dropout = Dropout(dropout)
        self.word = Projection(inputs, settings.word_size, dropout)  # e
        self.sentence = ConcatenatingBiLSTM(  # t
            settings.word_size, settings.sentence_size, settings.sentence_layers, dropout
        )
        self.predicate = Projection(self.sentence.size, settings.predicate_size, 0)  # p
        self.sense = Projection(self.sentence.size, settings.sense_size, dropout)  # s
        self.as_predicate = nn.Linear(self.sentence.size, settings.pair_size)
        self.as_argument = nn.Linear(self.sentence.size, settings.pair_size, bias=False)
        self.distance = (
            nn.Parameter(torch.randn(2 * FARTHEST + 1, settings.pair_size) / 4)
            if settings.distances
            else None
        )
        self.arguments = ConcatenatingBiLSTM(  # a
            settings.pair_size, settings.argument_size, settings.argument_layers, dropout / 2
        )
        self.role = Projection(self.arguments.size, settings.role_size, 0)  # r
        self.decoders = nn.ModuleList(decoders)

    def standardise(self, sample: Tensor) -> None:
        """Even out the encoder's dimensions, a few of which dwarf the rest."""
        deviation = sample.float().std(0, correction=0)
        self.mean.copy_(sample.float().mean(0))
        self.scale.copy_(0.5 / deviation.clamp(min=float(deviation.median()) + 1e-3))

    def words(self, vectors: Sequence[Tensor]) -> Tensor:
        """The universal sentence encoder: t for every word of every sentence."""
        rows = torch.cat(list(vectors)).to(self.mean.device)
        if not torch.is_autocast_enabled(rows.device.type):
            rows = rows.float()
        rows = (rows - self.mean.to(rows.dtype)) * self.scale.to(rows.dtype)
        lengths = torch.tensor([len(sentence) for sentence in vectors], device=rows.device)
        encoded: Tensor = self.sentence(self.word(self.dropout(rows)), lengths)
        return encoded

    def pairs(self, words: Tensor, predicates: Sequence[Predicate]) -> Tensor:
        """The universal predicate-argument encoder: r for each predicate and word in its reach.

        W (t_p ⊕ t_i) is W' t_p + W'' t_i, so each product is taken once a word, not once a pair.
        """
        rows, starts, ends = torch.tensor(predicates, device=words.device).T
        owners, places = positions(ends - starts)
        others = starts[owners] + places
        first, last = int(starts.min()), int(ends.max())
        pairs = self.as_predicate(words[rows]).index_select(0, owners)
        pairs = pairs + self.as_argument(words[first:last]).index_select(0, others - first)
        if self.distance is not None:
            distances = (others - rows[owners]).clamp(-FARTHEST, FARTHEST) + FARTHEST
            pairs = pairs + self.distance.to(pairs.dtype).index_select(0, distances)
        else:  # or two like words could not tell which of them is the predicate
            pairs = pairs + (others == rows[owners])[:, None]
        encoded: Tensor = self.role(self.arguments(functional.silu(pairs), ends - starts))
        return encoded
