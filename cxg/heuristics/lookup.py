"""Finding many keys at once among sorted ones."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]

FEW = 5_000  # keys, for which hashing would not repay its table
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_SHARED = -1  # marks a bucket with several keys


class Lookup:
    """A hash table of places. The few keys that share a bucket are found by binary search.

    >>> Lookup(np.array([3, 8]))(np.array([8, 5, 3])).tolist()
    [1, 2, 0]
    """

    def __init__(self, keys: Keys) -> None:
        self._keys, self._bits = keys, (4 * len(keys) + 1).bit_length()

    def __call__(self, wanted: Keys) -> NDArray[np.intp]:
        """The place of each key, or the place after the last for one that is not there."""
        if not len(self._keys):
            return np.zeros(wanted.shape, np.intp)
        flat = wanted.ravel()
        if len(flat) < FEW:
            places = self._keys.searchsorted(flat)
        else:
            places = self._buckets.take(self._hashed(flat)).astype(np.intp)
            shared = np.flatnonzero(places == _SHARED)
            places[shared] = self._keys.searchsorted(flat[shared])
        found = self._keys.take(places, mode="clip") == flat
        return np.where(found, places, len(self._keys)).reshape(wanted.shape)

    def _hashed(self, keys: Keys) -> Keys:
        hashes = keys.view(np.uint64) * _SCRAMBLE
        hashes >>= np.uint64(64 - self._bits)
        return hashes.view(np.int64)

    @cached_property
    def _buckets(self) -> NDArray[np.int32]:
        buckets, hashes = np.zeros(1 << self._bits, np.int32), self._hashed(self._keys)
        buckets[hashes] = places = np.arange(len(hashes), dtype=np.int32)
        buckets[hashes[buckets[hashes] != places]] = _SHARED
        return buckets
