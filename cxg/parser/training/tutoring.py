"""A teacher that labels each batch as it comes, on the student's own device.

Nothing is decoded or stored, so a GPU can go through far more text than `cxg parser label` could.
The teacher's scores become the chances of whatever a batch leaves unknown: all of a bare sentence,
the tree of a frame file's example, or the nouns of a corpus that annotates only verbs.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cxg.parser.heads import distance_bucket
from cxg.parser.lexicon import rolesets_of
from cxg.parser.pieces import WINDOW
from cxg.parser.training.corpora import Example
from cxg.parser.training.examples import NO_PHRASE, TAUGHT_SENSE, UNKNOWN, Batch, collate
from cxg.parser.training.network import Parts, likely
from cxg.parser.training.restoring import Restored
from cxg.parser.training.vocabulary import Vocabulary

# Above these log-odds the student also learns a span's label, or a word's sense and roles.
PHRASE_ODDS, PREDICATE_ODDS = -2.0, -1.0


class Questions(NamedTuple):
    """What the teacher needs to label a batch. It is made on a CPU, ahead of its step."""

    bare: Batch  # the same sentences, in the teacher's own pieces
    rolesets: Tensor  # of each word, padded with -1


class Tutor:
    """A trained parser as the teacher of a student whose vocabulary has all its names."""

    def __init__(self, teacher: Restored, vocabulary: Vocabulary, device: torch.device) -> None:
        self.splitter, self.vocabulary, self.device = teacher.parser.splitter, vocabulary, device
        self.network = teacher.network(vocabulary).requires_grad_(False).to(device)
        self._buckets = torch.tensor(distance_bucket(np.arange(-WINDOW, WINDOW)), device=device)
        ids, lexicon = vocabulary.ids["rolesets"], vocabulary.lexicon
        self._rolesets = cache(lambda word: [ids[name] for name in rolesets_of(word, lexicon)])

    def questions(self, examples: Sequence[Example]) -> Questions:
        """Only the examples' words are read."""
        bare = [Example.bare(each.gold.tokens) for each in examples]
        own = [self._rolesets(word) for each in examples for word in each.gold.tokens]
        rolesets = np.full((len(own), max(2, *map(len, own))), -1)
        for row, ids in zip(rolesets, own, strict=True):
            row[: len(ids)] = ids
        return Questions(collate(bare, self.vocabulary, self.splitter), torch.from_numpy(rolesets))

    @torch.no_grad()
    def completed(self, batch: Batch, questions: Questions) -> Batch:
        """The batch with nothing left unknown. Its annotation stays as it is."""
        network, rolesets = self.network, questions.rolesets.to(self.device)
        fence, word = network.parts(questions.bare.to(self.device))
        odds, hidden = network.phrase_scores(fence, batch.spans)
        labels = network.heads.label(hidden).argmax(1).where(odds > PHRASE_ODDS, NO_PHRASE)
        tags, evoking = network.word_scores(word)
        open_spans, open_words = batch.spans[:, 3] == UNKNOWN, batch.words[:, 3] == UNKNOWN

        predicates = (open_words & (evoking > PREDICATE_ODDS)).nonzero()
        senses = torch.cat([predicates, rolesets[predicates[:, 0]]], 1)
        sense_chances = network.sense_scores(word, senses).softmax(1)
        frames = torch.cat([predicates, senses.gather(1, 1 + sense_chances.argmax(1, True))], 1)
        roles, role_chances = self._roles(fence, word, batch, frames, odds)
        ambiguous = senses[:, 2] >= 0
        return batch._replace(
            words=_filled(batch.words, tags.argmax(1), (evoking > 0).long()),
            spans=_filled(batch.spans, labels),
            roles=torch.cat([batch.roles, roles]),
            senses=_stacked(batch.senses, senses[ambiguous], -1),
            evoking_chances=evoking.sigmoid().where(open_words, batch.evoking_chances),
            phrase_chances=odds.sigmoid().where(open_spans, batch.phrase_chances),
            role_chances=torch.cat([batch.role_chances, role_chances]),
            sense_chances=_stacked(batch.sense_chances, TAUGHT_SENSE * sense_chances[ambiguous], 0),
        )

    def _roles(
        self, fence: Parts, word: Parts, batch: Batch, frames: Tensor, odds: Tensor
    ) -> tuple[Tensor, Tensor]:
        """A row for each span beside a frame's word. Only words and likely phrases have roles."""
        sentences = batch.present.nonzero()[:, 0]  # of each piece
        start, end, _, _ = batch.spans.T
        own = sentences[batch.words[frames[:, :1], 0]]
        before = frames[:, :1] + own  # the word's fence: a sentence has one more than it has words
        beside = (own == sentences[batch.fences[start]]) & ((end <= before) | (before < start))
        frame, span = beside.nonzero().T
        distances = self._buckets[WINDOW + batch.spans[span, :2] - before[frame]]
        scored = (likely(odds, len(batch.words)) | (end - start == 1))[span]
        rows = torch.column_stack([frames[frame, 0], span, distances, frames[frame, 1], scored])
        _, scores = self.network.role_scores(fence, word, rows[scored], batch.spans)
        chances = odds.new_zeros(len(rows), scores.shape[1])
        chances[:, 0] = 1
        chances[scored] = scores.float().softmax(1)
        return rows, chances


def _filled(rows: Tensor, *answers: Tensor) -> Tensor:
    """With the answers wherever the last columns are unknown."""
    whole = torch.column_stack([rows[:, : -len(answers)], *answers])
    return whole.where(rows == UNKNOWN, rows)


def _stacked(upper: Tensor, lower: Tensor, padding: int) -> Tensor:
    width = max(upper.shape[1], lower.shape[1])
    return torch.cat(
        [functional.pad(t, (0, width - t.shape[1]), value=padding) for t in (upper, lower)]
    )
