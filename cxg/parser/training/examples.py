"""Annotated sentences as the arrays that the parser's network learns from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from cxg.english.words import lemma
from cxg.frames import FrameSet
from cxg.parser.heads import Ints, distance_bucket
from cxg.parser.pieces import Pieces, PieceSplitter
from cxg.parser.training.network import Batch
from cxg.sentence import Tree

BATCH_PIECES = 640
MASKED_PIECES = 0.06  # hidden at random, so that the network learns to lean on context
FAR_SPANS_KEPT = 0.25  # of the spans that are no sister to any ancestor of a predicate
MIN_ROLE_COUNT = 5


class Example(NamedTuple):
    pieces: Pieces
    words: Ints
    spans: Ints
    roles: Ints
    near: Ints  # which rows of `roles` are always trained on
    senses: list[list[int]]


class Vocabulary:
    """The tags, phrase labels, roles and rolesets of a corpus, and its examples in their terms."""

    def __init__(self, corpus: Sequence[tuple[FrameSet, Tree]], splitter: PieceSplitter) -> None:
        self.splitter = splitter
        self.senses: defaultdict[str, set[str]] = defaultdict(set)
        for frameset, tree in corpus:
            for frame in frameset:
                self.senses[_lemma_at(frameset, tree, frame.evoking_token)].add(frame.roleset)
        roles = Counter(role.label for gold, _ in corpus for frame in gold for role in frame.roles)
        self.names = {
            "tags": sorted({tag for _, tree in corpus for tag in tree.tags}),
            "labels": sorted({chain for _, tree in corpus for chain in _chains(tree).values()}),
            "roles": ["", *sorted(role for role in roles if roles[role] >= MIN_ROLE_COUNT)],
            "rolesets": sorted(
                {r for known in self.senses.values() if len(known) > 1 for r in known}
            ),
        }
        self.ids = {kind: {n: i for i, n in enumerate(names)} for kind, names in self.names.items()}

    def example(self, frameset: FrameSet, tree: Tree) -> Example:
        pieces, length = self.splitter(frameset.tokens), len(frameset.tokens)
        chains = _chains(tree)
        predicates = {frame.evoking_token for frame in frameset}
        words = [
            (pieces.bounds[i], pieces.bounds[i + 1] - 1, self.ids["tags"][tag], i in predicates)
            for i, tag in enumerate(tree.tags)
        ]
        start, end = np.triu_indices(length + 1, 1)
        labels = np.full((length + 1, length + 1), -1)
        for span, chain in chains.items():
            labels[span] = self.ids["labels"][chain]
        spans = np.stack([start, end, distance_bucket(end - start), labels[start, end]], 1)
        roles = np.array(list(self._roles(frameset, set(chains))), np.intp).reshape(-1, 5)
        distances = distance_bucket(roles[:, 1:3] - roles[:, :1])
        role_rows = np.column_stack([roles[:, :3], distances, roles[:, 3]])
        senses = list(self._senses(frameset, tree))
        return Example(pieces, np.array(words), spans, role_rows, roles[:, 4], senses)

    def _roles(
        self, frameset: FrameSet, phrases: set[tuple[int, int]]
    ) -> Iterator[tuple[int, ...]]:
        length = len(frameset.tokens)
        units = phrases | {(word, word + 1) for word in range(length)}
        containers = sorted({*phrases, (0, length)}, key=lambda span: span[1] - span[0])
        parents = {
            unit: next(
                (c for c in containers if c != unit and c[0] <= unit[0] < unit[1] <= c[1]), unit
            )
            for unit in units
        }
        for frame in frameset:
            word = frame.evoking_token
            gold = {(r.start, r.end): self.ids["roles"].get(r.label, 0) for r in frame.roles}
            # A parser's wrong phrases mostly share one edge with a right one.
            near_misses = {
                span
                for start, end in gold
                for other in containers
                for span in ((start, other[1]), (other[0], end))
                if other[0] <= end and start <= other[1] and span[0] < span[1]
            }
            for span in sorted(units | gold.keys() | near_misses):
                if not span[0] <= word < span[1]:
                    parent = parents.get(span, span)
                    near = span in gold or parent[0] <= word < parent[1]
                    yield word, *span, gold.get(span, 0), near

    def _senses(self, frameset: FrameSet, tree: Tree) -> Iterator[list[int]]:
        for frame in frameset:
            rivals = self.senses[_lemma_at(frameset, tree, frame.evoking_token)] - {frame.roleset}
            if rivals:
                rolesets = [frame.roleset, *sorted(rivals)]
                yield [frame.evoking_token, *(self.ids["rolesets"][name] for name in rolesets)]


def epoch_batches(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    """Batches of sentences of about one length, in random order."""
    chance = random.Random(seed)
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.pieces.ids) * chance.uniform(0.95, 1.05)):
        if batches[-1] and (len(batches[-1]) + 1) * len(example.pieces.ids) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches


def collate(examples: Sequence[Example], mask_id: int) -> Batch:
    ids = pad_sequence([torch.tensor(e.pieces.ids) for e in examples], batch_first=True)
    shapes = pad_sequence([torch.tensor(e.pieces.shapes) for e in examples], batch_first=True)
    ids[(torch.rand(ids.shape) < MASKED_PIECES) & (shapes > 0)] = mask_id
    fences, words, spans, roles = [], [], [], []
    senses = [torch.zeros(2, dtype=torch.long)]  # keeps the shape when no word is ambiguous
    word = 0
    for row, example in enumerate(examples):
        piece, fence = row * ids.shape[1], word + row
        fences.append(np.array(example.pieces.bounds) + piece)
        words.append(example.words + np.array([piece, piece, 0, 0]))
        spans.append(example.spans + np.array([fence, fence, 0, 0]))
        kept = (example.near > 0) | (torch.rand(len(example.near)).numpy() < FAR_SPANS_KEPT)
        roles.append(example.roles[kept] + np.array([word, fence, fence, 0, 0, 0]))
        senses += [torch.tensor([word + token, *rolesets]) for token, *rolesets in example.senses]
        word += len(example.words)
    joined = [torch.from_numpy(np.concatenate(arrays)) for arrays in (fences, words, spans, roles)]
    return Batch._make([ids, shapes, *joined, pad_sequence(senses, True, -1)[1:]])


def _chains(tree: Tree) -> dict[tuple[int, int], str]:
    """Each span's labels from the top down, as in "S VP"."""
    chains: dict[tuple[int, int], str] = {}
    for label, start, end in tree.phrases:
        chains[start, end] = f"{chains.get((start, end), '')} {label}".strip()
    return chains


def _lemma_at(frameset: FrameSet, tree: Tree, token: int) -> str:
    return lemma(frameset.tokens[token], tree.tags[token])
