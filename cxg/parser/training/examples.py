"""Annotated sentences as the arrays that the parser's network learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from cxg.frames import FrameSet
from cxg.parser.heads import Ints, distance_bucket
from cxg.parser.pieces import PieceSplitter
from cxg.parser.training.corpora import Example
from cxg.parser.training.vocabulary import Vocabulary, chains

NO_PHRASE, UNKNOWN = -1, -100
NEAR_MISSES_KEPT = 0.12  # of the spans that share an edge with a role, as wrong phrases mostly do


class Batch(NamedTuple):
    """Sentences end to end. Words, fences and spans are numbered through the batch."""

    ids: Tensor  # or the pieces' features, above a frozen encoder
    shapes: Tensor
    present: Tensor  # for each sentence and position, whether there is a piece
    fences: Tensor  # the piece after each fence
    words: Tensor  # first piece, last piece, tag, whether it is a predicate
    spans: Tensor  # start fence, end fence, width, label
    roles: (
        Tensor  # predicate, span, distance to its two ends, roleset, label, whether it must count
    )
    senses: Tensor  # word, then its roleset, then the word's other rolesets, padded with -1


def collate(examples: Sequence[Example], vocabulary: Vocabulary, splitter: PieceSplitter) -> Batch:
    """The examples as one batch, with `UNKNOWN` wherever they are silent."""
    ids: list[int] = []
    shapes: list[int] = []
    lengths, fences, words, spans, roles = [], [], [], [], [np.zeros((0, 7), np.intp)]
    senses = [torch.zeros(2, dtype=torch.long)]  # keeps the shape when no word is ambiguous
    word = span = 0
    for row, example in enumerate(examples):
        gold, fence = example.gold, word + row
        pieces = splitter(gold.tokens)
        bounds = np.array(pieces.bounds) + len(ids)
        fences.append(bounds)
        words.append(np.column_stack([bounds[:-1], bounds[1:] - 1, _words(example, vocabulary)]))
        own_spans = _spans(gold, vocabulary)
        spans.append(own_spans + np.array([fence, fence, 0, 0]))
        shift = np.array([word, span, 0, 0, 0, 0, 0])
        roles += [rows + shift for rows in _roles(gold, own_spans, vocabulary)]
        for frame in gold:
            rivals = vocabulary.rivals(gold.tokens[frame.evoking_token], frame.roleset)
            if rivals and not frame.guessed:
                numbers = [vocabulary.ids["rolesets"][name] for name in (frame.roleset, *rivals)]
                senses.append(torch.tensor([word + frame.evoking_token, *numbers]))
        ids += pieces.ids
        shapes += pieces.shapes
        lengths.append(len(pieces.ids))
        word, span = word + len(gold.tokens), span + len(own_spans)
    present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    joined = [torch.from_numpy(np.concatenate(arrays)) for arrays in (fences, words, spans, roles)]
    rivalries = pad_sequence(senses, True, -1)[1:]
    return Batch._make([torch.tensor(ids), torch.tensor(shapes), present, *joined, rivalries])


def _words(example: Example, vocabulary: Vocabulary) -> Ints:
    rows = np.full((len(example.gold.tokens), 2), UNKNOWN)
    if tree := example.gold.sentence.tree:
        rows[:, 0] = [vocabulary.ids["tags"].get(tag, UNKNOWN) for tag in tree.tags]
    rows[list(example.known), 1] = 0
    rows[[frame.evoking_token for frame in example.gold], 1] = 1
    return rows


def _spans(gold: FrameSet, vocabulary: Vocabulary) -> Ints:
    fences, tree = len(gold.tokens) + 1, gold.sentence.tree
    labels = np.full((fences, fences), NO_PHRASE if tree else UNKNOWN)
    for span, chain in chains(tree).items() if tree else ():
        labels[span] = vocabulary.ids["labels"].get(chain, UNKNOWN)
    start, end = np.triu_indices(fences, 1)
    return np.stack([start, end, distance_bucket(end - start), labels[start, end]], 1)


def _roles(gold: FrameSet, spans: Ints, vocabulary: Vocabulary) -> list[Ints]:
    """A row for each frame and each span beside its predicate.

    Roles, phrases, words and some near misses must count. The network adds the spans that it
    takes for phrases itself, which are all that a sentence without a tree has.
    """
    start, end, _, phrase = spans.T
    is_unit = (phrase >= 0) | (end - start == 1)
    found = []
    for frame in gold:
        word = frame.evoking_token
        labels, near = np.zeros(len(spans), np.intp), np.zeros(len(spans), bool)
        for role in frame.roles:
            number = vocabulary.ids["roles"].get(role.label, 0)
            labels[(start == role.start) & (end == role.end)] = number
            near |= (start == role.start) | (end == role.end)
        counts = is_unit | (labels > 0) | near & (torch.rand(len(near)).numpy() < NEAR_MISSES_KEPT)
        beside = np.flatnonzero((end <= word) | (word < start))
        rows = np.empty((len(beside), 7), np.intp)
        rows[:, 0], rows[:, 1] = word, beside
        rows[:, 2:4] = distance_bucket(spans[beside, :2] - word)
        rows[:, 4] = vocabulary.ids["rolesets"][frame.roleset]
        rows[:, 5], rows[:, 6] = labels[beside], counts[beside]
        found.append(rows)
    return found
