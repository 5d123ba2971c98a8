"""A frozen encoder's vectors, computed once and kept on disk for every later epoch and run."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor

from cxg.errors import InputError
from cxg.neural.encoder import Encoder

VERSION = 1


class VectorCache:
    """Called like the encoder. A sentence is filed under the encoder, its layers and the words."""

    def __init__(self, encoder: Encoder, path: Path) -> None:
        self.encoder, self.path = encoder, path
        # A folder's weights can change under one name, so a sample of them is in the key.
        sample = [
            weights.flatten()[-4:].tolist()
            for name, weights in encoder.named_parameters()
            if "pooler" not in name  # unused, and random where the checkpoint has none
        ]
        self.source = hashlib.sha256(json.dumps([VERSION, encoder.layers, sample]).encode())
        with self._reporting():
            self.database = sqlite3.connect(path, timeout=60)
            self.database.execute("PRAGMA page_size = 65536")
            self.database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, rows)")

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        keys = [self._key(words) for words in sentences]
        with self._reporting(), self.database:
            query = "SELECT key, rows FROM vectors WHERE key = ?"
            found = dict(row for key in keys for row in self.database.execute(query, [key]))
            missing = {k: words for k, words in zip(keys, sentences, strict=True) if k not in found}
            with torch.no_grad():
                computed = self.encoder(list(missing.values()))
            for key, rows in zip(missing, computed, strict=True):
                found[key] = rows.bfloat16().view(torch.uint8).cpu().numpy().tobytes()
                self.database.execute("REPLACE INTO vectors VALUES (?, ?)", [key, found[key]])
        flat = [torch.frombuffer(bytearray(found[key]), dtype=torch.bfloat16) for key in keys]
        return [values.view(-1, self.encoder.size) for values in flat]

    def _key(self, words: Sequence[str]) -> bytes:
        digest = self.source.copy()
        digest.update(json.dumps(list(words)).encode())
        return digest.digest()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(f"cannot keep vectors here: {error}", self.path) from error
