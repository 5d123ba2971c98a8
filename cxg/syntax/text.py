"""From raw text to sentences of tokens, with spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from cxg.frames import FrameSet
from cxg.sentence import Sentence

if TYPE_CHECKING:
    from spacy.language import Language

MAX_TOKENS = 5_000


@cache
def english() -> "Language":
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


def tokenise(text: str, id: str = "1") -> Sentence:
    """The text as one sentence.

    >>> tokenise("She didn't go.").tokens
    ('She', 'did', "n't", 'go', '.')
    """
    tokens = [token for token in english().tokenizer(text) if not token.is_space]
    return Sentence(id, text, tuple([t.text for t in tokens]), tuple([t.idx for t in tokens]))


def split_sentences(text: str) -> Iterator[str]:
    """The sentences of running prose."""
    for sentence in english()(text).sents:
        if sentence.text.strip():
            yield sentence.text.strip()


def as_sentences(items: Iterable[Sentence | str]) -> Iterator[Sentence]:
    """Each string tokenised as one sentence, whose id is its place in the stream."""
    for number, item in enumerate(items, 1):
        yield tokenise(item, str(number)) if isinstance(item, str) else item


def refusal(sentence: Sentence) -> FrameSet | None:
    """The record for a sentence that is past the limit, if it is."""
    if len(sentence.tokens) <= MAX_TOKENS:
        return None
    cause = f"{len(sentence.tokens):,} tokens is past the limit of {MAX_TOKENS:,} for a sentence"
    return FrameSet(sentence, error=cause)
