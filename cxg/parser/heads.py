"""The scorers that turn the encoder's fence and word vectors into tags, spans and role hints.

No result depends on a sentence's neighbours in a batch. A matrix product rounds a row by its place
in the matrix, so those are made a sentence at a time, and all else may be done for many at once.
"""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

FENCE_PARTS = {"start": 192, "end": 192, "query": 64, "key": 64, "role_start": 160, "role_end": 160}
WORD_PARTS = {"tag": 192, "predicate": 160, "gate": 160, "sense": 64}
DISTANCES = 12  # buckets on each side
SECOND_TAG_ODDS = -5.0  # against the best tag: one that is less likely is not offered


def distance_bucket(distance: Ints) -> Ints:
    """Exact up to 5 tokens either way, then ever coarser."""
    edges = [1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40]
    return DISTANCES + np.sign(distance) * np.digitize(np.abs(distance), edges)


def _slices(parts: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(parts.values())
    return {name: slice(end - parts[name], end) for name, end in zip(parts, ends, strict=True)}


_FENCE, _WORD = _slices(FENCE_PARTS), _slices(WORD_PARTS)
_GAP = np.array([np.nan], np.float32)  # in `evokes`, between sentences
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
        self.numbered_roles = np.flatnonzero(self.weights.get("functions", np.zeros((0, 0))).any(0))

    def linear(self, name: str, values: Floats) -> Floats:
        """Rows through the linear layer of that name."""
        result: Floats = values @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return result

    def rows(self, rolesets: Iterable[str | None]) -> list[int]:
        """Where the weights have each roleset, or -1 for one that the parser never met."""
        return [self.rolesets.get(name or "", -1) for name in rolesets]

    def tag(self, words: Floats) -> tuple[tuple[str, ...], Floats]:
        """Each word's tag, and its log-odds of evoking a frame."""
        hidden = np.maximum(words[:, _WORD["tag"]], 0)
        tags = tuple([self.tags[best] for best in self.linear("tag", hidden).argmax(1).tolist()])
        return tags, self.linear("evokes", hidden)[:, 0]

    def constituency(
        self, fences: Floats, starts: Ints, ends: Ints, few: bool = False
    ) -> tuple[Floats, Floats]:
        """Each span's log-odds of being a phrase, and the vector that its label is read from.

        A `few` spans, which may be of many sentences, are each multiplied out alone.
        """
        hidden = fences[:, _FENCE["start"]][starts]
        hidden += fences[:, _FENCE["end"]][ends]
        hidden += self._widths[ends - starts]
        np.maximum(hidden, 0, out=hidden)
        query, key = fences[:, _FENCE["query"]], fences[:, _FENCE["key"]]
        if few:
            odds = np.vecdot(hidden, self.weights["constituent.weight"])
            odds += self.weights["constituent.bias"] + np.vecdot(query[starts], key[ends])
            return odds, hidden
        return self.linear("constituent", hidden)[:, 0] + (query @ key.T)[starts, ends], hidden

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

    @classmethod
    def joined(cls, scorers: Sequence["RoleScorer"]) -> "RoleScorer":
        """One for many sentences on end, and a gap after each for its last fence."""
        heads, blank = scorers[0].heads, np.zeros((1, scorers[0].words.shape[1]), np.float32)
        words = np.concatenate([part for each in scorers for part in (each.words, blank)])
        evokes = np.concatenate([part for each in scorers for part in (each.evokes, _GAP)])
        return cls(heads, np.concatenate([each.fences for each in scorers]), words, evokes)

    def senses(self, word: int, rolesets: Sequence[str]) -> list[float]:
        """A score for each roleset of a word. One that the parser never met scores 0."""
        rows = np.array(self.heads.rows(rolesets), np.intp)
        scores: list[float] = self.sense_scores(np.full(len(rows), word), rows).tolist()
        return scores

    def sense_scores(self, words: Ints, rolesets: Ints) -> Floats:
        """The same for pairs of a word and one of `Heads.rows`."""
        if not self.heads.rolesets:
            return np.zeros(len(words), np.float32)
        vectors = self.heads.weights["sense"][rolesets]
        scores: Floats = np.vecdot(vectors, self.words[:, _WORD["sense"]][words]) * (rolesets >= 0)
        return scores

    def roles(
        self, words: Ints, starts: Ints, ends: Ints, rolesets: Sequence[str] | Ints = ()
    ) -> Floats:
        """For each span, each of `heads.roles` against having no role in its word's frame.

        With a roleset for each span, or its row, a parser that was trained with frame files also
        weighs what each numbered role is for in that roleset. A sentence's spans stand together.
        """
        heads, weights = self.heads, self.heads.weights
        tagged = len(rolesets) > 0 and "functions" in weights and len(weights["functions"]) > 0
        scores = np.empty((len(words), len(heads.roles)), np.float32)
        fitting = np.empty((len(words), len(weights.get("function.bias", ()))), np.float32)
        sentences = np.isnan(self.evokes).cumsum()[words]
        for first, last in pairwise(np.flatnonzero(np.diff(sentences, prepend=-1, append=-1))):
            hidden = self._role_vectors(words[first:last], starts[first:last], ends[first:last])
            scores[first:last] = heads.linear("role", hidden)
            if tagged:
                fitting[first:last] = heads.linear("function", hidden)
        if tagged:
            rows = rolesets if isinstance(rolesets, np.ndarray) else np.array(heads.rows(rolesets))
            columns = heads.numbered_roles
            functions = (
                weights["functions"][rows[:, None], columns].astype(np.intp) * (rows >= 0)[:, None]
            )
            scores[:, columns] += np.take_along_axis(fitting, functions, 1) * (functions > 0)
        return scores - scores[:, :1]

    def doubts(self, starts: Ints, ends: Ints) -> Floats:
        """The log-probability that each span is a unit, which a single word always is."""
        odds, _ = self.heads.constituency(self.fences, starts, ends, few=True)
        doubts: Floats = -np.logaddexp(0, -odds) * (ends - starts > 1)
        return doubts

    def _role_vectors(self, words: Ints, starts: Ints, ends: Ints) -> Floats:
        weights, fences, vectors = self.heads.weights, self.fences, self.words
        span = fences[starts, _FENCE["role_start"]] + fences[ends, _FENCE["role_end"]]
        span += weights["start_distance"][_BUCKETS[starts - words]]
        span += weights["end_distance"][_BUCKETS[ends - words]]
        added = np.maximum(span + vectors[words, _WORD["predicate"]], 0)
        both = np.concatenate([added, span * vectors[words, _WORD["gate"]]], 1)
        return np.maximum(self.heads.linear("role_hidden", both), 0)


def second_tags(scorers: Sequence[RoleScorer | None]) -> list[list[tuple[int, str, float]]]:
    """For each sentence, its words' likely second tags: a place, the tag, and log-odds up to 0."""
    found: list[list[tuple[int, str, float]]] = [[] for _ in scorers]
    if not (known := [each for each in scorers if each]):
        return found
    heads = known[0].heads
    hidden = [np.maximum(each.words[:, _WORD["tag"]], 0) for each in known]
    scores = np.concatenate([heads.linear("tag", own) for own in hidden])
    rows, best = np.arange(len(scores)), scores.argmax(1)
    scores -= scores[rows, best, None]
    scores[rows, best] = -np.inf
    starts = [0, *accumulate([len(each.words) if each else 0 for each in scorers])]
    for row in np.flatnonzero(scores.max(1) > SECOND_TAG_ODDS).tolist():
        tag, sentence = scores[row].argmax(), bisect(starts, row) - 1
        found[sentence].append((row - starts[sentence], heads.tags[tag], float(scores[row, tag])))
    return found
