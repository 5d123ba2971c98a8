"""A large encoder that is never trained. It runs in 8 bits, and reads each sentence only once.

A piece's features are the sums of each four layers above the lowest four, standardised. They are
kept on disk as bytes, so that an epoch over them, or labelling again, costs little.
"""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from cxg.parser.parsers import batches
from cxg.parser.pieces import Pieces, PieceSplitter

Words = Sequence[str]

STEPS = 24  # of a byte, in one standard deviation
BATCH_PIECES = 512


class FrozenEncoder:
    """The encoder that `freeze` wrote. Several processes may share its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.splitter = PieceSplitter(Tokenizer.from_file(str(folder / "frozen-tokenizer.json")))
        self._kept = sqlite3.connect(folder / "features.sqlite", 600, check_same_thread=False)
        self._turn = Lock()  # the cores of a training run share the connection
        self._kept.execute("pragma page_size = 16384")
        self._kept.execute("create table if not exists features (key text primary key, rows blob)")

    def features(self, sentences: Sequence[Words]) -> list[NDArray[np.int8]]:
        """For each sentence a row for each piece, in steps of 1 / `STEPS`."""
        self.read(sentences)
        found = []
        for pieces in map(self.splitter, sentences):
            [rows] = self._select("rows", pieces)
            found.append(np.frombuffer(rows, np.int8).reshape(len(pieces.ids), -1))
        return found

    def _select(self, column: str, pieces: Pieces) -> Any:
        query = f"select {column} from features where key = ?"
        with self._turn:
            return self._kept.execute(query, [_key(pieces)]).fetchone()

    def read(self, sentences: Iterable[Words], each: Callable[..., Iterable[Any]] = map) -> None:
        """Put the features of the sentences on disk. `each` may be the `map` of some threads."""
        by_length: defaultdict[int, dict[str, Pieces]] = defaultdict(dict)
        for pieces in map(self.splitter, sentences):
            if not self._select("key", pieces):
                by_length[len(pieces.ids)][_key(pieces)] = pieces
        groups = [
            {name: group[name] for name in names}
            for length, group in by_length.items()
            for names in batches(group, lambda _: 0, BATCH_PIECES // length)
        ]
        found = each(self._run, [list(group.values()) for group in groups])
        for group, features in zip(groups, found, strict=True):
            rows = zip(group, map(bytes, features), strict=True)
            with self._turn, self._kept:
                self._kept.executemany("insert or ignore into features values (?, ?)", rows)

    def _run(self, batch: Sequence[Pieces]) -> NDArray[np.int8]:
        inputs = {
            "ids": np.array([pieces.ids for pieces in batch], np.int64),
            "shapes": np.array([pieces.shapes for pieces in batch], np.int64),
            "positions": np.arange(len(batch[0].ids), dtype=np.int64),
        }
        [features] = self._session.run(None, inputs)
        steps: NDArray[np.int8] = (features * STEPS).round().clip(-127, 127).astype(np.int8)
        return steps

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return session(self.folder / "frozen.onnx")


def _key(pieces: Pieces) -> str:
    """Of the pieces, since another version may cut the same words otherwise."""
    return hashlib.sha256(repr(pieces.ids).encode()).hexdigest()


def session(path: Path) -> onnxruntime.InferenceSession:
    """A graph, ready to run on one core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a plan for each input shape would pile up
    return onnxruntime.InferenceSession(path, options, disabled_optimizers=["SkipLayerNormFusion"])
