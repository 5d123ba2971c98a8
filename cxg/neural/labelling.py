"""From the network's scores to frames, for any number of inventories in one pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cxg.frames import Frame, FrameSet, Role
from cxg.neural.batching import by_length
from cxg.neural.model import Model
from cxg.neural.network import Predicate
from cxg.neural.senses import choose_sense
from cxg.neural.tagging import Scores

Vectors = Callable[[Sequence[Sequence[str]]], list[Tensor]]  # an encoder, or its cache

WORDS_A_BATCH = 2048
PAIRS_A_BATCH = 4096


class Place(NamedTuple):
    """A predicate's sentence in the batch, and its token."""

    sentence: int
    head: int


@dataclass(frozen=True)
class Labeller:
    """A model, set up to label under some of its inventories."""

    model: Model
    inventories: Sequence[int]  # their numbers in the model
    vectors: Vectors
    given: bool  # the predicates are those of the input
    named: bool = False  # each frame says which inventory it is from

    @torch.no_grad()
    def __call__(self, framesets: Sequence[FrameSet]) -> list[FrameSet]:
        frames: list[list[Frame]] = [[] for _ in framesets]
        wanted = [n for n, f in enumerate(framesets) if (f.frames if self.given else f.tokens)]
        for group in by_length([len(framesets[n].tokens) for n in wanted], WORDS_A_BATCH):
            for sentence, frame in self._frames([framesets[wanted[n]] for n in group]):
                frames[wanted[group[sentence]]].append(frame)
        return [
            FrameSet(frameset.sentence, tuple(sorted(found, key=lambda f: f.evoking_token)))
            for frameset, found in zip(framesets, frames, strict=True)
        ]

    def _frames(self, batch: list[FrameSet]) -> Iterator[tuple[int, Frame]]:
        """Each predicate is encoded once, however many inventories take it for one."""
        network = self.model.network
        words = network.words(self.vectors([frameset.tokens for frameset in batch]))
        evoked = self._predicates(batch, words)
        first_rows = [0, *accumulate(len(frameset.tokens) for frameset in batch)]
        predicates = {
            place: Predicate.at(
                place.head, len(batch[place.sentence].tokens), first_rows[place.sentence]
            )
            for place in sorted(set().union(*evoked.values()))
        }
        places = list(predicates)
        for group in by_length(
            [end - start for _, start, end in predicates.values()], PAIRS_A_BATCH
        ):
            chosen = {places[n]: predicates[places[n]] for n in group}
            senses = network.sense(words[[predicate.row for predicate in chosen.values()]])
            pairs = network.pairs(words, list(chosen.values()))
            cuts = list(accumulate(end - start for _, start, end in chosen.values()))[:-1]
            for number in self.inventories:
                sense_scores = self._scores(number, "sense", senses)
                role_scores = np.split(self._scores(number, "role", pairs), cuts)
                for place, sense, roles in zip(chosen, sense_scores, role_scores, strict=True):
                    if place in evoked[number]:
                        frame = self._frame(number, batch[place.sentence], place.head, sense, roles)
                        yield place.sentence, frame

    def _predicates(self, batch: list[FrameSet], words: Tensor) -> dict[int, set[Place]]:
        if self.given:
            given = {
                Place(n, f.evoking_token) for n, frameset in enumerate(batch) for f in frameset
            }
            return dict.fromkeys(self.inventories, given)
        places = [
            Place(n, word) for n, each in enumerate(batch) for word in range(len(each.tokens))
        ]
        encoded = self.model.network.predicate(words)
        tokens = [token for frameset in batch for token in frameset.tokens]
        evoked = {}
        for number in self.inventories:
            no, yes = self._scores(number, "predicate", encoded).T
            priors = list(map(self.model.inventories[number].prior, tokens))
            evoked[number] = set(compress(places, yes + priors > no))
        return evoked

    def _scores(self, inventory: int, decoder: str, rows: Tensor) -> Scores:
        scores: Tensor = self.model.network.decoders[inventory].get_submodule(decoder)(rows)
        return scores.float().log_softmax(-1).cpu().numpy()

    def _frame(
        self, number: int, frameset: FrameSet, head: int, senses: Scores, tags: Scores
    ) -> Frame:
        inventory, sentence = self.model.inventories[number], frameset.sentence
        first = Predicate.at(head, len(sentence.tokens)).start
        found = [
            Role(label, sentence.span(first + start, first + end))
            for label, start, end in inventory.roles(tags, head - first)
        ]
        own = [n for r in found if r.label in ("V", "C-V") for n in range(r.start, r.end)]
        roleset, guessed = choose_sense(inventory, senses, sentence.tokens, head, own)
        verbs = [role.span for role in found if role.label == "V" and not inventory.dependency]
        predicate = verbs[0] if verbs else sentence.span(head, head + 1)
        if self.given:  # scorers know a predicate by its start, so that must stay
            given = next(frame.predicate for frame in frameset if frame.evoking_token == head)
            predicate = given if given.start != head else predicate
        roles = [
            role
            for role in found
            if inventory.dependency or role.end <= predicate.start or role.start >= predicate.end
        ]
        extras = {"inventory": inventory.name} if self.named else {}
        evoking = None if predicate.start == head else head
        return Frame(roleset, predicate, tuple(roles), evoking, guessed, extras=extras)
