"""Fitting the log-linear scores, by AdaGrad on sparse features."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]

MIN_STEPS = 200  # a tiny corpus is gone through more often


class Settings(NamedTuple):
    """How one regression is fitted."""

    epochs: int
    rate: float
    caution: float  # where the squared gradients start: small gradients then move a weight little
    dropout: float
    batch: int


class Regression:
    """Scores rows as the sum of their features' weights and of their weighted heuristics.

    Feature 0 stands for none. The heuristics have shared weights, and extra ones for each frame.
    """

    def __init__(self, features: int, labels: int, frames: int, settings: Settings) -> None:
        self.settings = settings
        self.weights = np.zeros((features, labels), np.float32)
        self._squares = np.full_like(self.weights, settings.caution)
        self.heuristics = np.zeros((frames + 1, 3), np.float32)  # the last row is the shared one
        self._heuristic_squares = np.full_like(self.heuristics, 500 * settings.caution)
        self._chance = np.random.default_rng(0)
        self._places = np.zeros(features, np.int32)

    def batches(self, items: Indices) -> Iterator[Indices]:
        """The items in a new order for each epoch, a batch at a time."""
        count = -(-len(items) // self.settings.batch)
        for _ in range(max(self.settings.epochs, MIN_STEPS // count) if count else 0):
            yield from np.array_split(self._chance.permutation(items), count)

    def step(
        self,
        features: Ints,
        heuristics: Floats,
        frames: Ints,
        gradient_of: Callable[[Floats], Floats],
    ) -> None:
        """One update. `heuristics` is rows × 3 × labels, and `gradient_of` is given the scores."""
        rate, dropout = self.settings.rate, self.settings.dropout
        kept = (features > 0) & (self._chance.random(features.shape, np.float32) >= dropout)
        ids = features[kept]
        self._places[ids] = np.arange(len(ids), dtype=np.int32)  # quicker than np.unique
        used = ids[self._places[ids] == np.arange(len(ids))]
        self._places[used] = np.arange(len(used), dtype=np.int32)
        starts = np.concatenate([[0], kept.sum(1).cumsum()])
        values = np.full(len(ids), 1 / (1 - dropout), np.float32)
        matrix = sparse.csr_array((values, self._places[ids], starts), (len(features), len(used)))

        weights = self.weights.take(used, 0)
        mix = self.heuristics[frames] + self.heuristics[-1]
        gradient = gradient_of(matrix @ weights + np.einsum("rh,rhl->rl", mix, heuristics))

        change = matrix.T @ gradient
        squares = self._squares.take(used, 0)
        squares += np.square(change)
        self._squares[used] = squares
        change /= np.sqrt(squares, out=squares)
        change *= rate
        weights -= change
        self.weights[used] = weights

        by_row = np.einsum("rl,rhl->rh", gradient, heuristics)
        by_frame = np.zeros_like(self.heuristics)
        np.add.at(by_frame, frames, by_row)
        by_frame[-1] = by_row.sum(0)
        self._heuristic_squares += np.square(by_frame)
        self.heuristics -= rate * by_frame / np.sqrt(self._heuristic_squares)


def label_gradient(scores: Floats, allowed: NDArray[np.bool_], gold: Ints) -> Floats:
    """Of the loss of choosing for each row one allowed label, or none (gold -1) at a score of 0."""
    odds = np.exp(scores.clip(-30, 30)) * allowed
    gradient: Floats = odds / (1 + odds.sum(1, keepdims=True))
    gradient[gold >= 0, gold[gold >= 0]] -= 1
    return gradient


def row_gradient(
    scores: Floats, sizes: Indices, may_decline: NDArray[np.bool_], gold: NDArray[np.bool_]
) -> Floats:
    """Of the loss of choosing from each group of rows one, or perhaps none at a score of 0."""
    odds = np.exp(scores[:, 0].clip(-30, 30))
    totals = np.add.reduceat(odds, sizes.cumsum() - sizes) + may_decline
    gradient: Floats = (odds / totals.repeat(sizes) - gold)[:, None]
    return gradient
