"""The word pieces that the bundled parser reads, in training and in use."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from cxg.english.words import plain

WINDOW = 512  # pieces that the encoder has positions for
MAX_PIECES_A_WORD = 5  # the middle of a URL says nothing about syntax
SHAPES = 5


class Pieces(NamedTuple):
    ids: list[int]
    shapes: list[int]  # the encoder is uncased, so letter case comes in beside it
    bounds: list[int]  # word i has the pieces from bounds[i] up to bounds[i + 1]


class PieceSplitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a user's "[SEP]" is only text
        self.tokenizer = tokenizer
        self.opening, self.closing, self.unknown, self.mask = (
            int(tokenizer.token_to_id(name) or 0) for name in ("[CLS]", "[SEP]", "[UNK]", "[MASK]")
        )
        self.word = lru_cache(maxsize=100_000)(self._word)

    def __call__(self, words: Sequence[str]) -> Pieces:
        ids, shapes, bounds = [self.opening], [0], [1]
        for word in words:
            word_ids, word_shapes = self.word(word)
            ids += word_ids
            shapes += word_shapes
            bounds.append(len(ids))
        return Pieces([*ids, self.closing], [*shapes, 0], bounds)

    def _word(self, word: str) -> tuple[list[int], list[int]]:
        word = plain(word)
        ids = self.tokenizer.encode(word, add_special_tokens=False).ids or [self.unknown]
        if len(ids) > MAX_PIECES_A_WORD:
            ids = [*ids[: MAX_PIECES_A_WORD - 1], ids[-1]]
        shape = 3 if word.isupper() and len(word) > 1 else 2 if word[:1].isupper() else 1
        return ids, [shape] + [4] * (len(ids) - 1)
