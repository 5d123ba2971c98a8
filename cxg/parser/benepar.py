"""The Berkeley Neural Parser, through spaCy. Importing this makes it work with transformers 5."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import spacy
import torch
from benepar.integrations.spacy_plugin import BeneparComponent
from benepar.parse_chart import ChartParser
from benepar.ptb_unescape import guess_space_after
from spacy.tokens import Doc
from transformers import PreTrainedTokenizerBase

from cxg.english.words import plain
from cxg.errors import CxgError
from cxg.parser.parsing import Parse, require_words, windows
from cxg.sentence import Phrase, Sentence, Tree

WINDOW = 500  # word pieces: its encoders have 512 positions, and use some for their own marks
LONGEST_WORD = 40  # characters
UNREADABLE = "*"  # stands in for a word that has no pieces, on which benepar would fail

warnings.filterwarnings("ignore", module="torch_struct")  # about its own use of torch


def _with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    bare, whole = (tokenizer("a", add_special_tokens=add)["input_ids"] for add in (False, True))
    start = whole.index(bare[0])
    return [*whole[:start], *ids, *whole[start + len(bare) :]]


def _load_state_dict(parser: torch.nn.Module, state: Mapping[str, Any], **options: Any) -> Any:
    """Older transformers saved buffers, such as BERT's position_ids, that are now computed."""
    computed = dict(parser.named_buffers()).keys() - parser.state_dict().keys()
    kept = {name: tensor for name, tensor in state.items() if name not in computed}
    return torch.nn.Module.load_state_dict(parser, kept, **options)


def spaces_after(sentence: Sentence) -> list[bool]:
    """Whether a space follows each token. Of bare tokens, benepar guesses how they were written."""
    if sentence.text == " ".join(sentence.tokens):
        return list(guess_space_after([plain(token) or UNREADABLE for token in sentence.tokens]))
    stretches = pairwise([*sentence.offsets, len(sentence.text)])
    return [
        any(map(str.isspace, sentence.text[start + len(token) : end]))
        for token, (start, end) in zip(sentence.tokens, stretches, strict=True)
    ]


ChartParser.load_state_dict = _load_state_dict
if not hasattr(PreTrainedTokenizerBase, "build_inputs_with_special_tokens"):
    PreTrainedTokenizerBase.build_inputs_with_special_tokens = _with_special_tokens  # type: ignore[attr-defined]


class BeneparParser:
    """A model by its name, once `benepar.download` has fetched it, or by its path."""

    def __init__(self, model: str) -> None:
        torch.set_num_threads(1)  # as with every parser, more cores are used by more processes
        try:
            self.component = BeneparComponent(model)
        except LookupError as error:
            fetch = f"python -c \"import benepar; benepar.download('{model}')\""
            raise CxgError(f"no benepar model {model}: give a path, or run {fetch}") from error
        except Exception as error:  # torch and transformers raise all sorts
            raise CxgError(f"cannot load the benepar model {model}: {error}") from error
        parser = self.component._parser
        if parser.f_tag is None:
            raise CxgError(f"the benepar model {model} has no tagger, which the grammar needs")
        self._tokenizer = getattr(parser.retokenizer, "tokenizer", None)
        self._vocab = spacy.blank("en").vocab
        self._readable = lru_cache(maxsize=100_000)(self._make_readable)

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """For each sentence, the parses that cover its tokens from left to right."""
        words: list[str] = []
        spaces: list[bool] = []
        starts: list[bool | int | None] = []
        places = []
        for number, sentence in enumerate(sentences):
            tokens = require_words(sentence)
            readable, spaced = [self._readable(each)[0] for each in tokens], spaces_after(sentence)
            for stretch in windows(tokens, lambda word: self._readable(word)[1], WINDOW):
                for window in self._fitting(stretch, readable, spaced):
                    words += readable[window.start : window.stop]
                    spaces += [*spaced[window.start : window.stop - 1], False]
                    starts += [token == window.start for token in window]
                    places.append((number, window.start))
        parses: list[list[Parse]] = [[] for _ in sentences]
        if words:
            doc = self.component(Doc(self._vocab, words, spaces, sent_starts=starts))
            for (number, offset), span in zip(places, doc.sents, strict=True):
                phrases = [
                    Phrase(label, part.start - span.start, part.end - span.start)
                    for part in span._.constituents
                    for label in part._.labels
                ]
                tree = Tree(tuple([token.tag_ for token in span]), tuple(phrases))
                parses[number].append(Parse(tree, offset))
        return parses

    def _fitting(self, window: range, words: list[str], spaces: list[bool]) -> Iterator[range]:
        """The window, halved if need be: words without spaces between may make more pieces."""
        text = "".join(words[token] + " " * spaces[token] for token in window)
        if self._tokenizer and len(self._tokenizer.tokenize(text)) > WINDOW and len(window) > 1:
            for half in (window[: len(window) // 2], window[len(window) // 2 :]):
                yield from self._fitting(half, words, spaces)
        else:
            yield window

    def _make_readable(self, word: str) -> tuple[str, int]:
        """The word as benepar can take it, and how many pieces it has."""
        word = "".join(filter(str.isprintable, plain(word))).replace(" ", "")[:LONGEST_WORD]
        pieces = self._tokenizer.tokenize(word) if self._tokenizer else word[:1]
        return (word, len(pieces)) if pieces else (UNREADABLE, 2)
