"""Whether a difference in F1 is luck: the paired bootstrap over sentences, and Holm's correction.

All systems are scored on the same resamples, so what makes a sentence hard for both cancels out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

LEVEL = 0.05
_STEPS_BELOW_LEVEL = 10  # so that no verdict hangs on one or two draws
_DRAWS_AT_ONCE = 2_000_000
_ROUNDING = 1e-9


class Difference(NamedTuple):
    """One F1 minus another, with its 95% interval and its uncorrected p-value."""

    difference: float
    low: float
    high: float
    p: float


class Bootstrap:
    """`counts[system][sentence]` is correct, predicted and gold.

    >>> Bootstrap([[[2, 2, 2]] * 50, [[1, 2, 2]] * 50], resamples=999, seed=0).compare(0, 1)
    Difference(difference=50.0, low=50.0, high=50.0, p=0.001)
    """

    def __init__(self, counts: ArrayLike, resamples: int, seed: int) -> None:
        by_sentence = np.asarray(counts, np.float64).swapaxes(0, 1)
        size, flat = len(by_sentence), by_sentence.reshape(len(by_sentence), -1)
        random, step = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // size)
        scores = []
        for done in range(0, resamples, step):
            draws = random.integers(size, size=(min(step, resamples - done), size))
            totals = np.array([np.bincount(row, minlength=size) for row in draws]) @ flat
            scores.append(_f1(totals.reshape(len(draws), -1, 3)))
        self.observed = _f1(by_sentence.sum(0))
        self.resampled = np.concatenate(scores).T

    def interval(self, system: int) -> tuple[float, float]:
        """The middle 95% of a system's F1."""
        return _interval(self.resampled[system])

    def compare(self, system: int, other: int) -> Difference:
        """The p-value is two-sided: how often resampling alone moves the difference that far."""
        difference = float(self.observed[system] - self.observed[other])
        resampled = self.resampled[system] - self.resampled[other]
        as_far = int((abs(resampled - difference) >= abs(difference) - _ROUNDING).sum())
        return Difference(difference, *_interval(resampled), (as_far + 1) / (len(resampled) + 1))


def enough_resamples(comparisons: int) -> int:
    """How many let a p-value fall well below the level, once it is corrected for them all.

    >>> enough_resamples(66)
    13200
    """
    return round(comparisons * _STEPS_BELOW_LEVEL / LEVEL)


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected so that the chance of any false finding among them stays at the level.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[index] = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return corrected


def _f1(totals: Floats) -> Floats:
    f1: Floats = 200 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)
    return f1


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    return low, high
