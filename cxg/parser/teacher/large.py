"""The teacher that `--preset large` wrote, as a parser. It is for labelling, and slow."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cxg.errors import InputError
from cxg.parser.bundled import BundledParser
from cxg.parser.heads import Floats, Heads
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsing import Parse, require_words, windows
from cxg.parser.pieces import WINDOW
from cxg.parser.teacher.averaging import AveragedHeads, AveragedScorer
from cxg.parser.teacher.frozen import FrozenEncoder, Words, session
from cxg.parser.teacher.senses import NOUNS, Uses, word_vectors
from cxg.parser.trees import decode
from cxg.sentence import Sentence

NOUN_LIKENESS = 7  # what a noun's uses with and without a frame count for
UNLISTED = 4  # what counts against a frame for a noun that has no roleset


class LargeTeacher:
    """Trained layers above a frozen encoder, averaged with the parser that they came from."""

    def __init__(self, folder: Path) -> None:
        try:
            names = json.loads((folder / "parser.json").read_bytes())
            with np.load(folder / "heads.npz", allow_pickle=False) as weights:
                own = Heads(weights, names)
            self.encoder, self.top = FrozenEncoder(folder), session(folder / "top.onnx")
            self.partner, self.uses = BundledParser(folder / "partner"), Uses(folder)
        except Exception as error:  # tokenizers and onnxruntime raise nothing narrower
            raise InputError(f"not a teacher from cxg parser train: {error}", folder) from error
        self.heads = AveragedHeads(own, self.partner.heads)

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """For each sentence, the parses that cover its tokens from left to right."""
        cut = [
            {at.start: words[at.start : at.stop] for at in windows(words, self._size, WINDOW - 2)}
            for words in map(require_words, sentences)
        ]
        self.encoder.read(words for each in cut for words in each.values())
        return [[self._parse(words, offset) for offset, words in each.items()] for each in cut]

    def _size(self, word: str) -> int:
        return max(len(each.splitter.word(word)[0]) for each in (self.encoder, self.partner))

    def _parse(self, words: Words, offset: int) -> Parse:
        [features], bounds = self.encoder.features([words]), self.encoder.splitter(words).bounds
        after = np.array(bounds, np.int64)
        inputs = {
            "features": features[None],
            "positions": np.arange(len(features), dtype=np.int64),
            "fence_pieces": np.stack([after - 1, after], 1),
            "word_pieces": np.stack([after[:-1], after[1:] - 1], 1),
        }
        own = self.top.run(["fences", "words"], inputs)
        [partner] = self.partner.encode([self.partner.splitter(words)])
        fences, vectors = map(np.hstack, zip(own, partner, strict=True))
        parse = decode(self.heads, fences, vectors, offset)
        assert parse.vectors
        evokes, meanings = parse.vectors.evokes, word_vectors(features, bounds)
        for at, (word, tag) in enumerate(zip(words, parse.tree.tags, strict=True)):
            if tag in NOUNS:
                evokes[at] += NOUN_LIKENESS * self.uses.evoking(meanings[at], word, tag)
                evokes[at] -= UNLISTED * (not rolesets_of(word, self.heads.lexicon))
        if evokes[0] > 0 and rolesets_of(words[0], self.heads.lexicon)[1:]:
            meanings[0] = self._first_meaning(words)
        scorer = AveragedScorer(self.heads, fences, vectors, evokes, self.uses, meanings)
        return parse._replace(vectors=scorer)

    def _first_meaning(self, words: Words) -> Floats:
        """A first word's vector says little of its sense, so it is read again as the second."""
        led_in = ["And", words[0].lower(), *words[1:10]]
        [features] = self.encoder.features([led_in])
        meaning: Floats = word_vectors(features, self.encoder.splitter(led_in).bounds)[1]
        return meaning
