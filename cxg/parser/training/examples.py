"""Annotated sentences as the arrays that the parser's network learns from."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from cxg.frames import Frame
from cxg.parser.heads import Floats, Ints, distance_bucket
from cxg.parser.pieces import PieceSplitter
from cxg.parser.training.cores import generator
from cxg.parser.training.corpora import Example
from cxg.parser.training.vocabulary import Vocabulary, chains

NO_PHRASE, UNKNOWN = -1, -100
TAUGHT_SENSE = 3.0  # the weight of a teacher's chances, which pull far less than a certainty
NEAR_MISSES_KEPT = 0.12  # of the spans that share an edge with a role, as wrong phrases mostly do


class Batch(NamedTuple):
    """Sentences end to end. Words, fences and spans are numbered through the batch."""

    ids: Tensor  # or the pieces' features, above a frozen encoder
    shapes: Tensor
    present: Tensor  # for each sentence and position, whether there is a piece
    fences: Tensor  # the piece after each fence
    words: Tensor  # first piece, last piece, tag, whether it is a predicate
    spans: Tensor  # start fence, end fence, width, label
    roles: Tensor  # predicate, span, distance to its two ends, roleset, whether it must count
    senses: Tensor  # word, then its roleset, then the word's other rolesets, padded with -1
    # The probabilities to learn, for the rows of each of those four.
    evoking_chances: Tensor
    phrase_chances: Tensor
    role_chances: Tensor  # of each label
    sense_chances: Tensor  # of each roleset

    def to(self, device: torch.device) -> "Batch":
        """The same on a device."""
        return Batch._make(part.to(device) for part in self)


def collate(examples: Sequence[Example], vocabulary: Vocabulary, splitter: PieceSplitter) -> Batch:
    """The examples as one batch, with `UNKNOWN` wherever they are silent."""
    ids: list[int] = []
    shapes: list[int] = []
    lengths, fences, words, spans, roles = [], [], [], [], [np.zeros((0, 6), np.intp)]
    evoking, phrases, labels = [], [], [np.zeros((0, len(vocabulary.ids["roles"])), np.float32)]
    # The first rows keep the shapes when no word is ambiguous.
    senses, shares = [torch.zeros(2, dtype=torch.long)], [torch.zeros(1)]
    word = span = 0
    for row, example in enumerate(examples):
        gold, fence = example.gold, word + row
        pieces = splitter(gold.tokens)
        bounds = np.array(pieces.bounds) + len(ids)
        fences.append(bounds)
        own_words, chances = _words(example, vocabulary)
        words.append(np.column_stack([bounds[:-1], bounds[1:] - 1, own_words]))
        evoking.append(chances)
        own_spans, chances = _spans(example, vocabulary)
        spans.append(own_spans + np.array([fence, fence, 0, 0]))
        phrases.append(chances)
        for frame in gold:
            rows, chances = _roles(example, frame, own_spans, vocabulary)
            roles.append(rows + np.array([word, span, 0, 0, 0, 0]))
            labels.append(chances)
            if rivals := _senses(example, frame, vocabulary):
                senses.append(torch.tensor([word + frame.evoking_token, *rivals]))
                shares.append(torch.tensor([*rivals.values()]))
        ids += pieces.ids
        shapes += pieces.shapes
        lengths.append(len(pieces.ids))
        word, span = word + len(gold.tokens), span + len(own_spans)

    def joined(*lists: Sequence[Ints | Floats]) -> list[Tensor]:
        return [torch.from_numpy(np.concatenate(arrays)) for arrays in lists]

    present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    given = [torch.tensor(ids), torch.tensor(shapes), present, *joined(fences, words, spans, roles)]
    wanted = [*joined(evoking, phrases, labels), pad_sequence(shares, True)[1:]]
    return Batch._make([*given, pad_sequence(senses, True, -1)[1:], *wanted])


def _words(example: Example, vocabulary: Vocabulary) -> tuple[Ints, Floats]:
    rows = np.full((len(example.gold.tokens), 2), UNKNOWN)
    if tree := example.gold.sentence.tree:
        rows[:, 0] = [vocabulary.ids["tags"].get(tag, UNKNOWN) for tag in tree.tags]
    rows[list(example.known), 1] = 0
    rows[[frame.evoking_token for frame in example.gold], 1] = 1
    chances = (rows[:, 1] > 0).astype(np.float32)
    for word, chance in example.chances.evoking:
        chances[word] = chance
    return rows, chances


def _spans(example: Example, vocabulary: Vocabulary) -> tuple[Ints, Floats]:
    fences, tree = len(example.gold.tokens) + 1, example.gold.sentence.tree
    labels = np.full((fences, fences), NO_PHRASE if tree else UNKNOWN)
    for span, chain in chains(tree).items() if tree else ():
        labels[span] = vocabulary.ids["labels"].get(chain, UNKNOWN)
    chances = (labels >= 0).astype(np.float32)
    for first, last, chance in example.chances.phrases:
        chances[first, last] = chance
    start, end, width = _every_span(fences)
    return np.stack([start, end, width, labels[start, end]], 1), chances[start, end]


@lru_cache(maxsize=100)
def _every_span(fences: int) -> tuple[Ints, Ints, Ints]:
    start, end = np.triu_indices(fences, 1)
    return start, end, distance_bucket(end - start)


def _senses(example: Example, frame: Frame, vocabulary: Vocabulary) -> dict[int, float]:
    """What each roleset of an ambiguous word counts for, the right one first."""
    rivals = vocabulary.rivals(example.gold.tokens[frame.evoking_token], frame.roleset)
    if frame.guessed or not rivals:
        return {}
    taught = (row[1:] for row in example.chances.senses if row[0] == frame.evoking_token)
    shares = {name: TAUGHT_SENSE * chance for name, chance in taught} or {frame.roleset: 1.0}
    ids = vocabulary.ids["rolesets"]
    return {ids[name]: shares.get(name, 0.0) for name in (frame.roleset, *rivals)}


def _roles(
    example: Example, frame: Frame, spans: Ints, vocabulary: Vocabulary
) -> tuple[Ints, Floats]:
    """A row for each span beside the frame's predicate, and the chances of its labels.

    Roles, phrases, words and some near misses must count. The network adds the spans that it
    takes for phrases itself, which are all that a sentence without a tree has.
    """
    word, ids = frame.evoking_token, vocabulary.ids["roles"]
    beside = np.flatnonzero((spans[:, 1] <= word) | (word < spans[:, 0]))
    start, end, _, phrase = spans[beside].T
    chances, near = np.zeros((len(beside), len(ids)), np.float32), np.zeros(len(beside), bool)
    for role in frame.roles:
        chances[(start == role.start) & (end == role.end), ids.get(role.label, 0)] = 1
        near |= (start == role.start) | (end == role.end)
    for at, first, last, label, chance in example.chances.roles:
        if at == word:
            chances[(start == first) & (end == last), ids.get(label, 0)] = chance
    any_role = chances[:, 1:].sum(1)
    chances[:, 0] = (1 - any_role).clip(0)
    near &= torch.rand(len(near), generator=generator()).numpy() < NEAR_MISSES_KEPT
    rows = np.empty((len(beside), 6), np.intp)
    rows[:, 0], rows[:, 1] = word, beside
    rows[:, 2:4] = distance_bucket(spans[beside, :2] - word)
    rows[:, 4] = vocabulary.ids["rolesets"][frame.roleset]
    rows[:, 5] = (phrase >= 0) | (end - start == 1) | (any_role > 0) | near
    return rows, chances
