"""The small learned part of reading: what a mention is like, and which one a pronoun goes back to.

Two networks of one hidden layer each. The first guesses from the parser's vectors what a mention
is. The second weighs each earlier mention as a pronoun's antecedent, against there being none.
A ranker fits only the parser that it was trained on. Any other gets `plain`, which has no vectors.
"""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from cxg.files import DATA
from cxg.parser.heads import Floats, Heads, RoleScorer

FOLDER = DATA / "rankers"
PLAIN = "plain"
TYPES = ("person", "organization", "place", "time", "other")
AGREEMENTS = ("male", "female", "neuter", "plural")  # he, she, it and they


class Guess(NamedTuple):
    """What a mention seems to be, as probabilities."""

    types: tuple[float, ...] = ()  # of `TYPES`
    agreements: tuple[float, ...] = ()  # of `AGREEMENTS`
    salience: float = 0.0  # that a pronoun will go back to it
    anaphoric: float = 0.0  # that it goes back to something itself


class Ranker:
    """The weights for one parser."""

    def __init__(self, name: str, weights: Mapping[str, Floats]) -> None:
        self.name, self.parser = name, str(weights.get("parser"))
        self._weights = {k: weights[k].astype(np.float32) for k in weights if k != "parser"}

    def guesses(self, rows: Floats) -> list[Guess]:
        """What each mention seems to be, from the row that describes it."""
        odds, types = np.exp(self._scores("mention", rows).clip(-30, 30)), len(TYPES)
        for part in odds[:, :types], odds[:, types:-2]:
            part /= part.sum(1, keepdims=True)
        odds[:, -2:] /= 1 + odds[:, -2:]
        chances = odds.astype(float).round(3).tolist()
        return [Guess(tuple(row[:types]), tuple(row[types:-2]), *row[-2:]) for row in chances]

    def weigh(self, pairs: Sequence[Sequence[float]]) -> list[float]:
        """The probability of each pair's earlier mention. The rest to 1 is that of none."""
        scores = self._scores("pair", np.array(pairs, np.float32))[:, 0]
        chances: list[float] = np.exp(scores - np.logaddexp.reduce(scores, initial=0)).tolist()
        return chances

    def _scores(self, network: str, rows: Floats) -> Floats:
        weights = self._weights
        hidden = np.maximum(rows @ weights[f"{network}.0"] + weights[f"{network}.0.bias"], 0)
        scores: Floats = hidden @ weights[f"{network}.1"] + weights[f"{network}.1.bias"]
        return scores


def fingerprint(heads: Heads) -> str:
    """What tells one trained parser from every other."""
    weights = (heads.weights[name].tobytes() for name in sorted(heads.weights))
    return hashlib.sha256(b"".join(weights)).hexdigest()[:32]


def ranker_for(vectors: RoleScorer | None) -> Ranker:
    """The ranker that was trained on these vectors' parser, or else the plain one."""
    return _fitting(vectors.heads) if type(vectors) is RoleScorer else load_ranker(PLAIN)


@lru_cache(maxsize=4)
def _fitting(heads: Heads) -> Ranker:
    wanted = fingerprint(heads)
    rankers = (load_ranker(file.stem) for file in sorted(FOLDER.glob("*.npz")))
    return next((each for each in rankers if each.parser == wanted), load_ranker(PLAIN))


@cache
def load_ranker(name: str) -> Ranker:
    """A shipped ranker."""
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as weights:
        return Ranker(name, weights)
