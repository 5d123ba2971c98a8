"""The chart parser that ships with cxg, run on onnxruntime."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from cxg.errors import InputError
from cxg.files import DATA, StrPath
from cxg.parser.heads import Floats, Heads
from cxg.parser.parsing import Parse, require_words, windows
from cxg.parser.pieces import WINDOW, Pieces, PieceSplitter
from cxg.parser.trees import decode
from cxg.sentence import Sentence

FORMAT_VERSION = 2
BATCH_PIECES = 384  # more would overflow the processor's cache


class BundledParser:
    """A parser from a folder that `cxg parser train` wrote. It uses one core."""

    def __init__(self, folder: StrPath = DATA / "parser") -> None:
        folder = Path(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # a plan for each input shape would pile up
        options.enable_cpu_mem_arena = False  # which would keep all that it once needed
        try:
            names = json.loads((folder / "parser.json").read_bytes())
            if (version := names["format_version"]) not in (1, FORMAT_VERSION):
                raise ValueError(f"format version {version}, not 1 or {FORMAT_VERSION}")
            with np.load(folder / "heads.npz", allow_pickle=False) as weights:
                self.heads = Heads(weights, names)
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.splitter = PieceSplitter(tokenizer, as_bert=version == 1)
            self.encoder = onnxruntime.InferenceSession(
                folder / "encoder.onnx",
                options,
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than its two halves
            )
        except Exception as error:  # tokenizers and onnxruntime raise nothing narrower
            raise InputError(f"not a parser from cxg parser train: {error}", folder) from error

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """For each sentence, the parses that cover its tokens from left to right."""
        # Only windows with the same number of pieces share a batch, so none is ever padded.
        by_length: defaultdict[int, list[tuple[int, int, Pieces]]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            words = require_words(sentence)
            for window in windows(words, self._size, WINDOW - 2):
                pieces = self.splitter(words[window.start : window.stop])
                by_length[len(pieces.ids)].append((index, window.start, pieces))
        parses: list[list[Parse]] = [[] for _ in sentences]
        for length, group in by_length.items():
            size = max(1, BATCH_PIECES // length)
            for first in range(0, len(group), size):
                batch = group[first : first + size]
                encoded = self.encode([pieces for _, _, pieces in batch])
                for (index, offset, _), vectors in zip(batch, encoded, strict=True):
                    parses[index].append(decode(self.heads, *vectors, offset))
        return [sorted(found, key=lambda parse: parse.offset) for found in parses]

    def _size(self, word: str) -> int:
        return len(self.splitter.word(word)[0])

    def encode(self, batch: list[Pieces]) -> Iterator[tuple[Floats, Floats]]:
        """The vectors of the fences and of the words, for sentences with equally many pieces."""
        length = len(batch[0].ids)
        bounds = [np.array(pieces.bounds) + row * length for row, pieces in enumerate(batch)]
        after = np.concatenate(bounds)
        first = np.concatenate([bound[:-1] for bound in bounds])
        last = np.concatenate([bound[1:] for bound in bounds]) - 1
        inputs = {
            "ids": [pieces.ids for pieces in batch],
            "shapes": [pieces.shapes for pieces in batch],
            "positions": range(length),
            "fence_pieces": np.stack([after - 1, after], 1),
            "word_pieces": np.stack([first, last], 1),
        }
        arrays = {name: np.asarray(values, np.int64) for name, values in inputs.items()}
        fences, words = self.encoder.run(["fences", "words"], arrays)
        word = 0
        for row, bound in enumerate(bounds):
            end = word + len(bound) - 1
            yield fences[word + row : end + row + 1], words[word:end]
            word = end
