"""What training minimises: the cross-entropy of predicates, senses and roles, summed."""

import random
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

from cxg.frames import FrameSet
from cxg.neural.inventory import Inventory
from cxg.neural.network import Network, Predicate
from cxg.neural.resources import WITHHELD

IGNORED = -100  # a target that cross_entropy passes over


class Example(NamedTuple):
    """A training sentence, and the right answers of its inventory's three decoders."""

    inventory: int
    tokens: tuple[str, ...]
    evokes: list[int]  # for each word
    heads: list[int]
    senses: list[int]  # for each predicate
    tags: list[int]  # for each predicate and each word in its reach

    @classmethod
    def of(cls, frameset: FrameSet, number: int, inventory: Inventory) -> "Example":
        """A frameset's right answers under an inventory."""
        length = len(frameset.tokens)
        heads = [frame.evoking_token for frame in frameset]
        answers = dict.fromkeys(frameset.extras.get(WITHHELD, ()), IGNORED)
        answers |= dict.fromkeys(heads, 1)
        tags = []
        for frame in frameset:
            _, start, end = Predicate.at(frame.evoking_token, length)
            tags += inventory.tags(frame, length)[start:end]
        senses = [inventory.sense_numbers[frame.roleset] for frame in frameset]
        evokes = [answers.get(word, 0) for word in range(length)]
        return cls(number, frameset.tokens, evokes, heads, senses, tags)


def batches(examples: Sequence[Example], count: int, rng: random.Random) -> list[list[Example]]:
    """`count` batches or fewer, each with sentences of like length and as many words as the next.

    Within a batch, the sentences of one inventory stand together.
    """
    ordered = sorted(examples, key=lambda example: len(example.tokens) * rng.uniform(1, 1.1))
    ends = list(accumulate(len(example.tokens) for example in ordered))
    cut: list[list[Example]] = [[] for _ in range(count)]
    for example, end in zip(ordered, ends, strict=True):
        cut[(end - 1) * count // ends[-1]].append(example)
    rng.shuffle(cut)
    return [sorted(batch, key=lambda example: example.inventory) for batch in cut if batch]


def loss(network: Network, batch: Sequence[Example], vectors: Sequence[Tensor]) -> Tensor:
    """The batch's summed loss, for each of its words."""
    words = network.words(vectors)
    first_rows = accumulate((len(example.tokens) for example in batch), initial=0)
    predicates = [
        Predicate.at(head, len(example.tokens), first_row)
        for example, first_row in zip(batch, first_rows, strict=False)
        for head in example.heads
    ]
    total = _cross_entropy(network, batch, "predicate", "evokes", network.predicate(words))
    if predicates:
        senses = network.sense(words[[predicate.row for predicate in predicates]])
        total = total + _cross_entropy(network, batch, "sense", "senses", senses)
        pairs = network.pairs(words, predicates)
        total = total + _cross_entropy(network, batch, "role", "tags", pairs)
    return total / len(words)


def _cross_entropy(
    network: Network, batch: Sequence[Example], decoder: str, answers: str, rows: Tensor
) -> Tensor:
    """Send each inventory's rows through its own decoder."""
    targets = {
        number: [answer for example in group for answer in getattr(example, answers)]
        for number, group in groupby(batch, lambda example: example.inventory)
    }
    parts = torch.split(rows, [len(gold) for gold in targets.values()])
    total = torch.zeros((), device=rows.device)
    for (number, gold), part in zip(targets.items(), parts, strict=True):
        scores = network.decoders[number].get_submodule(decoder)(part).float()
        expected = torch.tensor(gold, dtype=torch.long, device=rows.device)
        total = total + nn.functional.cross_entropy(scores, expected, reduction="sum")
    return total
