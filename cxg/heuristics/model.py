"""Scoring rows of attribute values with a table of weights, and saying what a score is made of."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from cxg.errors import CxgError
from cxg.heuristics.weights import ANY_FRAME, HEURISTICS, SCALE, UNKNOWN, Keys, Packer, Table

Terms = dict[str, float]


class Model:
    """One table of weights, ready to score rows of attribute values."""

    def __init__(self, table: Table, attributes: Sequence[str]) -> None:
        if unknown := {name for template in table.templates for name in template} - {*attributes}:
            raise CxgError(f"the grammar's weights use the unknown attribute {min(unknown)!r}")
        self.table, self.pack = table, Packer(table.templates, attributes)
        self.heuristics = cache(self._heuristics)
        self._id = table.ids.get

    def encode(self, values: Iterable[str]) -> list[int]:
        """The ids of attribute values."""
        return list(map(self._id, values, repeat(UNKNOWN)))

    def scores(self, rows: Keys) -> NDArray[np.float64]:
        """For each row, the sum of its features' weights for each label."""
        weights = self.table.weights.take(self.table.rows(self.pack(rows)), 0)
        scores: NDArray[np.float64] = np.add.reduce(weights, 0, np.int32) / SCALE
        return scores

    def terms(self, row: Keys, column: int, values: Sequence[float], roleset: str | None) -> Terms:
        """The parts of one row's score for one label, in words."""
        keys = self.pack(row[None])[:, 0]
        weights = self.table.weights.take(self.table.rows(keys), 0)
        terms = {
            ", ".join(f"{name} = {value}" for name, value in self.table.feature(key)): weight
            / SCALE
            for key, weight in zip(
                keys.tolist(), weights[:, column : column + 1].sum(1).tolist(), strict=True
            )
            if weight
        }
        for name, weight, value in zip(HEURISTICS, self.heuristics(roleset), values, strict=True):
            if weight * value:
                terms[f"the {name} heuristic"] = weight * float(value)
        return terms

    def _heuristics(self, roleset: str | None) -> list[float]:
        zeros = [0.0] * len(HEURISTICS)
        shared, own = (self.table.heuristics.get(key, zeros) for key in (ANY_FRAME, roleset or "-"))
        return [first + second for first, second in zip(shared, own, strict=True)]
