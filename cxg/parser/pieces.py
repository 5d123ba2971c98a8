"""The word pieces that the bundled parser reads, in training and in use."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from cxg.english.words import plain

WINDOW = 512  # pieces that the encoder has positions for
MAX_PIECES_A_WORD = 5  # the middle of a URL says nothing about syntax
SHAPES = 5
_MARKS = (("[CLS]", "<s>"), ("[SEP]", "</s>"), ("[UNK]", "<unk>"), ("[MASK]", "<mask>"))
_ATTACHED = re.compile(r"[.,;:!?%)\]]+|'(s|re|ve|m|d|ll)|n't", re.IGNORECASE)


class Pieces(NamedTuple):
    """A sentence as the encoder reads it."""

    ids: list[int]
    shapes: list[int]  # an encoder may be uncased, so letter case comes in beside it
    bounds: list[int]  # word i has the pieces from bounds[i] up to bounds[i + 1]


class PieceSplitter:
    """Words to pieces. `as_bert` is for version 1, which took every tokenizer for BERT's."""

    def __init__(self, tokenizer: Tokenizer, as_bert: bool = False) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a user's "[SEP]" is only text
        self.tokenizer, self.as_bert = tokenizer, as_bert
        self.opening, self.closing, self.unknown, self.mask = (
            int(
                tokenizer.token_to_id(bert)
                or tokenizer.token_to_id(bert if as_bert else other)
                or 0
            )
            for bert, other in _MARKS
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
        attached = self.as_bert or _ATTACHED.fullmatch(word)
        spaced = word if attached else f" {word}"  # RoBERTa's pieces hold their spaces
        ids = self.tokenizer.encode(spaced, add_special_tokens=False).ids or [self.unknown]
        if len(ids) > MAX_PIECES_A_WORD:
            ids = [*ids[: MAX_PIECES_A_WORD - 1], ids[-1]]
        shape = 3 if word.isupper() and len(word) > 1 else 2 if word[:1].isupper() else 1
        return ids, [shape] + [4] * (len(ids) - 1)
