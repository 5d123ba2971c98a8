"""A pretrained Hugging Face encoder, as a function from words to one vector each.

A sentence with more pieces than the encoder has positions is read in overlapping windows, and each
piece takes its vector from the window in which it has the most context:

    window 1   a b c d e f . .
    window 2           . . g h i j . .
    window 3                   . . k l m n
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn

from cxg.english.words import plain
from cxg.errors import CxgError, UsageError
from cxg.neural import int8
from cxg.neural.batching import by_length
from cxg.parser.encoders import load_weights, quieten_transformers, source_options

MAX_WINDOW = 512
PIECES_A_BATCH = 768
CALIBRATION = (
    "When the old teacher , who had lived in Oslo since 1987 , was asked why she did n't leave ,"
    " she said : it 's too cold to go anywhere !"
)

_LOAD_ERRORS = (OSError, ValueError, RuntimeError)


class Window(NamedTuple):
    """The stretch that the encoder reads, and the part whose vectors are kept."""

    read: range
    kept: range


def windows(length: int, size: int) -> Iterator[Window]:
    """Windows of at most `size` pieces, whose kept parts cover each piece once."""
    starts = [*range(0, length - size, max(size // 2, 1)), max(length - size, 0)]
    cuts = [0, *((left + size + right) // 2 for left, right in pairwise(starts)), length]
    for start, kept in zip(starts, pairwise(cuts), strict=True):
        yield Window(range(start, min(start + size, length)), range(*kept))


class Encoder(nn.Module):
    """`layers` count from 1 at the bottom, or from -1 at the top. Those above are never loaded."""

    def __init__(self, name: str, layers: Sequence[int]) -> None:
        super().__init__()
        quieten_transformers()
        try:
            try:  # the hub is asked only for what is not on this machine
                self._load(name, layers, local_files_only=True)
            except _LOAD_ERRORS:
                self._load(name, layers)
        except _LOAD_ERRORS as error:
            raise CxgError(_advice(name, error)) from error
        self.eval()

    def _load(self, name: str, layers: Sequence[int], **options: Any) -> None:
        options |= source_options(name)
        config = transformers.AutoConfig.from_pretrained(name, **options)
        depth = getattr(config, "num_hidden_layers", 0)
        self.layers = tuple(layer if layer >= 0 else depth + 1 + layer for layer in layers)
        if not all(0 <= layer <= depth for layer in self.layers):
            raise UsageError(f"{name} has {depth} layers, so it cannot give {list(layers)}")
        config.num_hidden_layers = max(*self.layers, 1)
        model = load_weights(name, config=config, **options)
        self.model = model.get_encoder() if config.is_encoder_decoder else model
        self.size: int = config.hidden_size * len(self.layers)
        sample = self.model.get_input_embeddings().weight.detach()[::101, :4]
        self.fingerprint = hashlib.sha256(sample.numpy().tobytes()).hexdigest()

        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, add_prefix_space=True, split_special_tokens=True, **options
        )
        self.unknown: int = self.tokenizer.unk_token_id or 0
        probe = self.tokenizer(["a"], is_split_into_words=True)
        inner = [place for place, word in enumerate(probe.word_ids()) if word is not None]
        if not inner or probe.input_ids[inner[-1]] == self.tokenizer.unk_token_id:
            raise ValueError("its tokenizer's files are missing")
        self.opening: list[int] = probe.input_ids[: inner[0]]
        self.closing: list[int] = probe.input_ids[inner[-1] + 1 :]
        positions = getattr(config, "max_position_embeddings", MAX_WINDOW + 2) - 2  # RoBERTa's pad
        limit = min(self.tokenizer.model_max_length, positions, MAX_WINDOW)
        self.window: int = limit - len(self.opening) - len(self.closing)

    def quantise(self) -> None:
        """For a frozen encoder that will stay on the CPU."""
        int8.quantise(self.model, lambda: self([CALIBRATION.split()]))

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's pieces. A word that has none keeps its place as the unknown piece."""
        encoded = self.tokenizer(
            [plain(word).encode(errors="replace").decode() for word in words],
            is_split_into_words=True,
            add_special_tokens=False,
        )
        pieces: list[list[int]] = [[] for _ in words]
        for piece, word in zip(encoded.input_ids, encoded.word_ids(), strict=True):
            pieces[word].append(piece)
        return [found or [self.unknown] for found in pieces]

    def forward(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each sentence, a row for each word: the mean of its pieces, layer beside layer."""
        split = [self.pieces(words) for words in sentences]
        flat = [[piece for word in words for piece in word] for words in split]
        parts = [(n, w) for n, ids in enumerate(flat) for w in windows(len(ids), self.window)]
        states = self._states([flat[n][read.start : read.stop] for n, (read, _) in parts])
        kept: list[list[Tensor]] = [[] for _ in sentences]
        for (number, window), rows in zip(parts, states, strict=True):
            start = len(self.opening) + window.kept.start - window.read.start
            kept[number].append(rows[start : start + len(window.kept)])
        return [_means(torch.cat(rows), words) for rows, words in zip(kept, split, strict=True)]

    def _states(self, sequences: list[list[int]]) -> list[Tensor]:
        """A sequence is padded alike in any batch: in 8 bits, a last digit's change would grow."""
        rows = [self.opening + ids + self.closing for ids in sequences]
        rows = [row + [-1] * (len(row) % 2 * (len(row) < self.window)) for row in rows]
        states: dict[int, Tensor] = {}
        for group in by_length([len(row) for row in rows], PIECES_A_BATCH, mixed=False):
            ids = torch.tensor([rows[n] for n in group], device=self.model.device)
            hidden = self.model(
                input_ids=ids.where(ids >= 0, self.tokenizer.pad_token_id or 0),
                attention_mask=(ids >= 0).long(),
                output_hidden_states=True,
            ).hidden_states
            joined = torch.cat([hidden[layer] for layer in self.layers], -1)
            states.update(zip(group, joined, strict=True))
        return [states[number] for number in range(len(rows))]


def _means(states: Tensor, words: list[list[int]]) -> Tensor:
    counts = torch.tensor([len(word) for word in words], device=states.device)
    sums = torch.zeros(len(words), states.shape[1], device=states.device)
    return sums.index_add(0, torch.repeat_interleave(counts), states.float()) / counts[:, None]


def _advice(name: str, error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    if Path(name).is_dir():
        return f"cannot load an encoder from {name}: {cause}"
    if Path(name).is_absolute() or name.startswith("."):
        return f"the encoder's folder {name} is missing: say where it is with --encoder"
    return (
        f"cannot load the encoder {name}. On a machine that is online, fetch it with"
        f" `hf download {name} --revision {source_options(name)['revision']}"
        " --include '*.json' --include '*.txt' --include '*.safetensors'"
        f" --local-dir FOLDER`, and give --encoder FOLDER. The cause: {cause}"
    )
