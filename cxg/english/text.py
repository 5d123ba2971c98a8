"""From raw text to sentences of tokens."""

from collections.abc import Callable, Iterable, Iterator

from cxg.english import prose
from cxg.english.tokenizer import token_bounds
from cxg.frames import FrameSet
from cxg.sentence import Sentence

MAX_TOKENS = 5_000


def tokenise(text: str, id: str = "1") -> Sentence:
    """The text as one sentence.

    >>> tokenise("She didn't go.").tokens
    ('She', 'did', "n't", 'go', '.')
    """
    bounds = token_bounds(text)
    tokens = tuple([text[start:end] for start, end in bounds])
    return Sentence(id, text, tokens, tuple([start for start, _ in bounds]))


def split_sentences(text: str) -> Iterator[str]:
    """The sentences of running prose."""
    return (sentence for _, sentence in prose.sentences([text]))


def as_sentences(
    items: Iterable[Sentence | str], tokenise: Callable[[str, str], Sentence] = tokenise
) -> Iterator[Sentence]:
    """Each string tokenised as one sentence, whose id is its place in the stream."""
    for number, item in enumerate(items, 1):
        if not isinstance(item, str | Sentence):
            raise TypeError(f"a sentence is a str or Sentence.from_tokens(...), not {item!r:.40}")
        yield tokenise(item, str(number)) if isinstance(item, str) else item


def refusal(sentence: Sentence) -> FrameSet | None:
    """The record for a sentence that is past the limit, if it is."""
    if len(sentence.tokens) <= MAX_TOKENS:
        return None
    cause = f"{len(sentence.tokens):,} tokens is past the limit of {MAX_TOKENS:,} for a sentence"
    return FrameSet(sentence, error=cause)
