"""Large tables of weights: finding many keys at once, and a matrix that is mostly zeros."""

from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Counts = NDArray[np.unsignedinteger[Any]]
Matrix = NDArray[np.int16]
Keys = NDArray[np.int64]

FEW = 5_000  # keys, for which hashing would not repay its table
_SCRAMBLES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)
_SHARED = -1  # marks a bucket with several keys


class Lookup:
    """A hash table of places. The keys that share a bucket are in a smaller table of their own.

    >>> Lookup(np.array([3, 8]))(np.array([8, 5, 3])).tolist()
    [1, 2, 0]
    """

    def __init__(self, keys: Keys) -> None:
        self._keys = keys

    def __call__(self, wanted: Keys) -> NDArray[np.intp]:
        """The place of each key, or the place after the last for one that is not there."""
        if not len(self._keys):
            return np.zeros(wanted.shape, np.intp)
        flat = wanted.ravel()
        places = self._keys.searchsorted(flat) if len(flat) < FEW else self._hashed(flat, 0)
        found = self._keys.take(places, mode="clip") == flat
        return np.where(found, places, len(self._keys)).reshape(wanted.shape)

    def _hashed(self, wanted: Keys, level: int) -> NDArray[Any]:
        if level == len(self._tables):
            return self._keys.searchsorted(wanted)
        places = self._tables[level].take(_buckets(wanted, len(self._tables[level]), level))
        shared = np.flatnonzero(places == _SHARED)
        places[shared] = self._hashed(wanted[shared], level + 1)
        return places

    @cached_property
    def _tables(self) -> list[NDArray[np.int32]]:
        tables, places = [], np.arange(len(self._keys), dtype=np.int32)
        for level in range(len(_SCRAMBLES)):
            tables.append(table := np.zeros(1 << (2 * len(places) + 1).bit_length(), np.int32))
            table[buckets := _buckets(self._keys[places], len(table), level)] = places
            table[buckets[table[buckets] != places]] = _SHARED
            places = places[table[buckets] == _SHARED]
        return tables


def _buckets(keys: Keys, size: int, level: int) -> Keys:
    hashes: NDArray[np.uint64] = keys.view(np.uint64) * _SCRAMBLES[level]
    hashes >>= np.uint64(65 - size.bit_length())
    return hashes.view(np.int64)


class SparseRows:
    """A row is spelt out when it is first taken. Few ever are, and so they lie close together.

    >>> sparse = SparseRows.of(np.array([[0, 7, 0], [0, 0, 0], [2, 0, 3]], np.int16))
    >>> sparse.take(np.array([2, 1, 2]), 0).tolist()
    [[2, 0, 3], [0, 0, 0], [2, 0, 3]]
    """

    def __init__(
        self, sizes: NDArray[Any], columns: NDArray[Any], values: Matrix, width: int
    ) -> None:
        if not sizes.sum() == len(columns) == len(values) or (columns >= width).any():
            raise ValueError("its weights do not fit their table")
        self.sizes, self.columns, self.values, self.width = sizes, columns, values, width
        self._ends = sizes.cumsum(dtype=np.int32)
        self._spelt = np.zeros((len(sizes) + 1, width), np.int16)  # takes memory only once written
        self._places = np.zeros(len(sizes), np.int32)  # in `_spelt`, or 0 if not yet there
        self._count, self._lock = 1, Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return SparseRows, (self.sizes, self.columns, self.values, self.width)

    @classmethod
    def of(cls, matrix: "NDArray[Any] | SparseRows") -> "SparseRows":
        """The same numbers."""
        if isinstance(matrix, SparseRows):
            return matrix
        small, present = np.min_scalar_type(matrix.shape[1]), matrix != 0
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=small), matrix.shape)[present]
        return cls(present.sum(1, dtype=small), columns, matrix[present], matrix.shape[1])

    def __array__(self, dtype: Any = None, copy: Any = None) -> Matrix:
        matrix = np.zeros((len(self.sizes), self.width), dtype or np.int16)
        matrix[np.arange(len(self.sizes)).repeat(self.sizes), self.columns] = self.values
        return matrix

    def take(self, rows: Rows, axis: int) -> Matrix:
        """As an array's `take` along its first axis."""
        places = self._places.take(rows)
        if len(missing := rows[is_missing := places == 0]):
            with self._lock:  # engines on several threads may share a grammar
                new = set(missing[self._places[missing] == 0].tolist())  # np.unique is slow to load
                self._spell_out(np.fromiter(new, np.intp))
            places[is_missing] = self._places[missing]
        return self._spelt.take(places, axis)

    def _spell_out(self, rows: Rows) -> None:
        sizes, places = self.sizes[rows].astype(np.intp), self._count + np.arange(len(rows))
        cells = (self._ends[rows] - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
        self._spelt[places.repeat(sizes), self.columns[cells]] = self.values[cells]
        self._places[rows] = places
        self._count += len(rows)
