"""Annotated uses of each sense, as the frozen encoder saw them, to compare a new use with."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cxg.files import replacing
from cxg.frames import FrameSet
from cxg.parser.heads import Floats
from cxg.parser.lexicon import rolesets_of
from cxg.parser.teacher.frozen import FrozenEncoder

SIZE = 1024  # the highest features
NO_USE = 0.3  # the likeness to a sense that no corpus has


def word_vectors(features: NDArray[np.int8], bounds: Sequence[int]) -> Floats:
    """For each word, the direction of its pieces' highest features."""
    sums = np.add.reduceat(features[:, -SIZE:].astype(np.float32), bounds)[:-1]
    vectors: Floats = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors


def remember(
    golds: Iterable[FrameSet], encoder: FrozenEncoder, lexicon: Mapping[str, Sequence[str]]
) -> None:
    """Keep the uses of ambiguous words in the encoder's folder."""
    rolesets, vectors = [], []
    for gold in golds:
        [features] = encoder.features([gold.tokens])
        words = word_vectors(features, encoder.splitter(gold.tokens).bounds)
        for frame in gold:
            if len(rolesets_of(gold.tokens[frame.evoking_token], lexicon)) > 1:
                rolesets.append(frame.roleset)
                vectors.append(words[frame.evoking_token].astype(np.float16))
    with replacing(encoder.folder / "senses.npz") as path, path.open("wb") as file:
        np.savez(file, rolesets=np.array(rolesets, str), vectors=np.array(vectors))


class Uses:
    """What `remember` kept."""

    def __init__(self, folder: Path) -> None:
        rows = defaultdict(list)
        with np.load(folder / "senses.npz", allow_pickle=False) as kept:
            for row, roleset in enumerate(kept["rolesets"].tolist()):
                rows[roleset].append(row)
            vectors = kept["vectors"].astype(np.float32)
        self._uses = {roleset: vectors[own] for roleset, own in rows.items()}

    def likeness(self, word: Floats, rolesets: Sequence[str]) -> Floats:
        """For each roleset, the cosine between the word and its nearest use."""
        uses = self._uses
        nearest = [(uses[name] @ word).max() if name in uses else NO_USE for name in rolesets]
        return np.array(nearest, np.float32)
