"""A matrix of weights that is mostly zeros, as a grammar file has it."""

from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Counts = NDArray[np.unsignedinteger[Any]]
Matrix = NDArray[np.int16]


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
        self._ends = sizes.cumsum(dtype=np.intp)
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
        if not places.all():
            with self._lock:  # engines on several threads may share a grammar
                new = set(rows[self._places.take(rows) == 0].tolist())  # np.unique is slow to load
                self._spell_out(np.fromiter(new, np.intp))
            places = self._places.take(rows)
        return self._spelt.take(places, axis)

    def _spell_out(self, rows: Rows) -> None:
        sizes, places = self.sizes[rows].astype(np.intp), self._count + np.arange(len(rows))
        cells = (self._ends[rows] - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
        self._spelt[places.repeat(sizes), self.columns[cells]] = self.values[cells]
        self._places[rows] = places
        self._count += len(rows)
