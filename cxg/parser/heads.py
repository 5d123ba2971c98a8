"""The scorers that turn the encoder's fence and word vectors into tags, spans and role hints.

They run on one sentence at a time, so no result depends on a sentence's neighbours in a batch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

FENCE_PARTS = {"start": 192, "end": 192, "query": 64, "key": 64, "role_start": 160, "role_end": 160}
WORD_PARTS = {"tag": 192, "predicate": 160, "gate": 160, "sense": 64}
DISTANCES = 12  # buckets on each side


def distance_bucket(distance: Ints) -> Ints:
    """Exact up to 5 tokens either way, then ever coarser."""
    edges = [1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40]
    return DISTANCES + np.sign(distance) * np.digitize(np.abs(distance), edges)


def _slices(parts: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(parts.values())
    return {name: slice(end - parts[name], end) for name, end in zip(parts, ends, strict=True)}


_FENCE, _WORD = _slices(FENCE_PARTS), _slices(WORD_PARTS)
_FARTHEST = 512
_BUCKETS = distance_bucket(np.r_[0 : _FARTHEST + 1, -_FARTHEST:0])  # takes negative indices too


@lru_cache(maxsize=100)
def _all_spans(fences: int) -> tuple[Ints, ...]:
    return np.triu_indices(fences, 1)


class Heads:
    """A parser's small scorers. `names` is its parser.json."""

    def __init__(self, weights: Mapping[str, Floats], names: Mapping[str, Any]) -> None:
        self.weights = {name: weights[name].astype(np.float32) for name in weights}
        self.tags, self.labels, self.roles = names["tags"], names["labels"], tuple(names["roles"])
        self.rolesets = {roleset: row for row, roleset in enumerate(names["rolesets"])}
        self.lexicon: Mapping[str, list[str]] = names.get("lexicon", {})  # a lemma's rolesets
        self._widths = self.weights["width"][_BUCKETS[: _FARTHEST + 1]]

    def linear(self, name: str, values: Floats) -> Floats:
        """Rows through the linear layer of that name."""
        result: Floats = values @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return result

    def sense_vectors(self, rolesets: Sequence[str]) -> Floats:
        """A row for each roleset, which is of zeros for one that the parser never met."""
        vectors = np.zeros((len(rolesets), WORD_PARTS["sense"]), np.float32)
        for place, name in enumerate(rolesets):
            if name in self.rolesets:
                vectors[place] = self.weights["sense"][self.rolesets[name]]
        return vectors

    def tag(self, words: Floats) -> tuple[tuple[str, ...], Floats]:
        """Each word's tag, and its log-odds of evoking a frame."""
        hidden = np.maximum(words[:, _WORD["tag"]], 0)
        tags = tuple([self.tags[best] for best in self.linear("tag", hidden).argmax(1).tolist()])
        return tags, self.linear("evokes", hidden)[:, 0]

    def constituency(self, fences: Floats, starts: Ints, ends: Ints) -> tuple[Floats, Floats]:
        """Each span's log-odds of being a phrase, and the vector that its label is read from."""
        hidden = fences[:, _FENCE["start"]][starts]
        hidden += fences[:, _FENCE["end"]][ends]
        hidden += self._widths[ends - starts]
        np.maximum(hidden, 0, out=hidden)
        pairing = fences[:, _FENCE["query"]] @ fences[:, _FENCE["key"]].T
        return self.linear("constituent", hidden)[:, 0] + pairing[starts, ends], hidden

    def spans(self, fences: Floats, floor: float) -> list[tuple[int, int, float, str]]:
        """Start, end, probability and label of the spans whose log-odds are above `floor`."""
        start, end = _all_spans(len(fences))
        odds, hidden = self.constituency(fences, start, end)
        kept = np.flatnonzero(odds > floor)
        labels = [
            self.labels[best] for best in self.linear("label", hidden[kept]).argmax(1).tolist()
        ]
        chances = (1 / (1 + np.exp(-odds[kept]))).tolist()
        return list(zip(start[kept].tolist(), end[kept].tolist(), chances, labels, strict=True))


@dataclass(frozen=True, slots=True)
class RoleScorer:
    """What the parser's vectors for one sentence suggest about its frames and tags, as log-odds."""

    heads: Heads
    fences: Floats
    words: Floats
    evokes: Floats

    def second_tags(self) -> list[tuple[str, float]]:
        """Each word's second-best tag, and its log-odds against the best, which are at most 0."""
        scores = self.heads.linear("tag", np.maximum(self.words[:, _WORD["tag"]], 0))
        rows, best = np.arange(len(scores)), scores.argmax(1)
        scores -= scores[rows, best, None]
        scores[rows, best] = -np.inf
        seconds = [self.heads.tags[second] for second in scores.argmax(1).tolist()]
        return list(zip(seconds, scores.max(1).tolist(), strict=True))

    def senses(self, word: int, rolesets: Sequence[str]) -> list[float]:
        """A score for each roleset of a word. One that the parser never met scores 0."""
        scores: list[float] = self.sense_scores(word, self.heads.sense_vectors(rolesets)).tolist()
        return scores

    def sense_scores(self, word: int, vectors: Floats) -> Floats:
        """The same, for what `Heads.sense_vectors` gave."""
        scores: Floats = np.vecdot(vectors, self.words[word, _WORD["sense"]])
        return scores

    def roles(self, words: Ints, starts: Ints, ends: Ints, rolesets: Sequence[str] = ()) -> Floats:
        """For each span, each of `heads.roles` against having no role in its word's frame.

        With a roleset for each span, a parser that was trained with frame files also weighs what
        each numbered role is for in that roleset.
        """
        weights, vectors = self.heads.weights, self.words[words]
        span = self.fences[starts, _FENCE["role_start"]] + self.fences[ends, _FENCE["role_end"]]
        span += weights["start_distance"][_BUCKETS[starts - words]]
        span += weights["end_distance"][_BUCKETS[ends - words]]
        added = np.maximum(span + vectors[:, _WORD["predicate"]], 0)
        both = np.concatenate([added, span * vectors[:, _WORD["gate"]]], 1)
        hidden = np.maximum(self.heads.linear("role_hidden", both), 0)
        scores = self.heads.linear("role", hidden)
        if len(rolesets) and "functions" in weights:
            rows = np.array([self.heads.rolesets.get(name, -1) for name in rolesets])
            functions = weights["functions"][rows].astype(np.intp) * (rows >= 0)[:, None]
            fitting = np.take_along_axis(self.heads.linear("function", hidden), functions, 1)
            scores += fitting * (functions > 0)
        return scores - scores[:, :1]

    def doubts(self, starts: Ints, ends: Ints) -> Floats:
        """The log-probability that each span is a unit, which a single word always is."""
        odds, _ = self.heads.constituency(self.fences, starts, ends)
        doubts: Floats = -np.logaddexp(0, -odds) * (ends - starts > 1)
        return doubts


WordVectors = RoleScorer  # its earlier name
