"""Collostructional strength: how much more often a lemma fills a pattern than chance would have."""

import math
from collections import Counter
from typing import NamedTuple


class Attraction(NamedTuple):
    """How strongly one lemma is drawn to a pattern."""

    lemma: str
    observed: int  # its frames that match the pattern
    expected: float
    frequency: int  # all of its frames
    strength: float  # -log10 of the p of Fisher's exact test, one-tailed


def attractions(matching: Counter[str], everywhere: Counter[str]) -> list[Attraction]:
    """The lemmas that match more often than expected, most attracted first."""
    matches, total = matching.total(), everywhere.total()
    found = [
        Attraction(
            lemma, n, expected, everywhere[lemma], _strength(n, everywhere[lemma], matches, total)
        )
        for lemma, n in matching.items()
        if n > (expected := everywhere[lemma] * matches / total)
    ]
    return sorted(found, key=lambda attraction: (-attraction.strength, attraction.lemma))


class Preference(NamedTuple):
    """How strongly one lemma of a pattern sets two corpora apart: a distinctive collexeme."""

    lemma: str
    prefers: str  # "corpus" or "against"
    observed: int  # its hits in the corpus
    against: int  # and in the other one
    expected: float  # in the corpus
    strength: float


def preferences(own: Counter[str], other: Counter[str]) -> list[Preference]:
    """The lemmas whose share of the hits differs in two corpora, the most distinctive first."""
    both, matches = own + other, own.total()
    total = both.total()
    found = [
        Preference(lemma, side, own[lemma], other[lemma], n * matches / total, strength)
        for side, hits in (("corpus", own), ("against", other))
        for lemma, _, _, n, strength in attractions(hits, both)
    ]
    return sorted(found, key=lambda preference: (-preference.strength, preference.lemma))


def _strength(observed: int, frequency: int, matches: int, total: int) -> float:
    """The hypergeometric tail in logarithms, since a typical verb's p is too small for a float."""
    others = total - frequency
    first = (
        _log_choose(frequency, observed)
        + _log_choose(others, matches - observed)
        - _log_choose(total, matches)
    )
    tail = term = 1.0  # in units of the first term
    for k in range(observed, min(frequency, matches)):
        term *= (frequency - k) * (matches - k) / ((k + 1) * (others - matches + k + 1))
        tail += term
        if term < 1e-15:
            break
    return -(first + math.log(tail)) / math.log(10)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
