"""Training examples for the learned heuristic, stored as compact arrays."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cxg.grammar.weights import (
    ANY_FRAME,
    MAX_VALUES,
    SCALE,
    UNKNOWN,
    UNUSED,
    VALUE_BITS,
    Keys,
    Packer,
    Table,
    Template,
)
from cxg.learning.regression import Ints, Regression

_NARROWER = {"int64": np.int32, "float32": np.float16}

MOST_KEPT = 450_000  # features in a table: more cost memory and time, and gain nothing on dev


class Examples:
    """Rows of attribute value ids, each with a roleset and with whatever else its model needs."""

    def __init__(self, templates: list[Template]) -> None:
        self.templates, self.packer = templates, Packer(templates)
        self.ids = defaultdict(count(UNUSED + 1).__next__, {"": UNKNOWN, "\0": UNUSED})
        self.rolesets: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunks: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
        self._keys: Keys = np.zeros(0, np.int64)

    def encode(self, values: Iterable[str]) -> list[int]:
        """The ids of attribute values, each new one getting the next."""
        return list(map(self.ids.__getitem__, values))

    def add(self, **columns: Any) -> None:
        """Append to the arrays with these names."""
        for name, values in columns.items():
            array = np.asarray(values)
            self._chunks[name].append(array.astype(_NARROWER.get(array.dtype.name, array.dtype)))

    def take(self, name: str) -> NDArray[Any]:
        """All that was added under a name, as one array."""
        return np.concatenate(self._chunks.pop(name))

    def __bool__(self) -> bool:
        return bool(self._chunks)

    def features(self, evidence: NDArray[np.float64], most: int | None = None) -> tuple[Ints, int]:
        """Each row's features by number, and how many there are with the 0 that stands for none.

        A feature is kept if the `evidence` of the rows that have it comes to at least 1, and it is
        among the `most` that have the most.
        """
        values = self.take("values")
        values[values >= MAX_VALUES] = UNKNOWN
        features = np.zeros((len(values), len(self.templates)), np.int32)
        kept_keys, sums, total = [], [], 1
        for template, columns in enumerate(self.packer.places.T):
            keys, known = np.full(len(values), template, np.int64), np.ones(len(values), bool)
            for column in columns:
                ids = np.ascontiguousarray(values[:, column])
                keys = keys << VALUE_BITS | ids
                known &= ids != UNKNOWN
            distinct, which = np.unique(keys[known], return_inverse=True)
            kept = (own := np.bincount(which, evidence[known], len(distinct))) >= 1
            sums.append(own[kept])
            features[known, template] = (kept * (kept.cumsum() + total - 1))[which]
            kept_keys.append(distinct[kept])
            total += int(kept.sum())
        self._keys = np.concatenate(kept_keys)
        if most and total > most:
            kept = (own := np.concatenate(sums)) > np.sort(own)[-most]
            numbers = np.append(0, kept * kept.cumsum()).astype(np.int32)
            features, total, self._keys = numbers[features], int(kept.sum()) + 1, self._keys[kept]
        return features, total

    def table(self, fitted: Regression, labels: list[str], smallest: float) -> Table:
        """The strongest features' weights in hundredths, without those below `smallest`."""
        exact = fitted.weights[1:]
        weights = np.where(np.abs(exact) < smallest, 0, exact * SCALE).round().astype(np.int16)
        strength = np.abs(weights).max(1, initial=0)
        kept = strength > (np.sort(strength)[-MOST_KEPT] if len(strength) > MOST_KEPT else 0)
        keys, matrix = self._keys[kept], np.pad(weights[kept], ((0, 1), (0, 0)))
        mixes = fitted.heuristics.astype(float).round(2).tolist()
        heuristics = dict(zip([*self.rolesets, ANY_FRAME], mixes, strict=True))
        heuristics = {frame: mix for frame, mix in sorted(heuristics.items()) if any(mix)}
        return Table(self.templates, list(self.ids), labels, keys, matrix, heuristics).trimmed()
