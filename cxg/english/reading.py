"""Typed text as its reader sees it: without markup, footnote marks and damage."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cxg.english.damage import GARBLING, LINE_ENDS
from cxg.english.markup import FOOTNOTES, HTML, MARKDOWN, MARKDOWN_LINES, whole_markup
from cxg.english.masks import applied, without_fillers
from cxg.sentence import Sentence, Span

LONGEST_LINE = 1 << 16  # prose may have no line break at all

_RULES = (*HTML, *GARBLING, *MARKDOWN_LINES, *FOOTNOTES, *MARKDOWN, *LINE_ENDS)
_WITHIN_WORDS = (*HTML, *GARBLING, *MARKDOWN, *LINE_ENDS)
_HALF_MARK = re.compile(r"(?<=[^\W\d])(?:\*\*|\[)(?=[^\W\d]+$)")  # its other half lies outside


def masked(text: str) -> str:
    """The text's mask, which is as long as the text."""
    return applied(_RULES, text)


def masked_lines(pieces: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A stream's text and mask, a line or a few at a time, however it is cut into pieces."""
    return ((text, masked(text)) for text in whole_markup(_lines(pieces)))


def read_word(token: str) -> str:
    """A token without what is masked inside it.

    >>> read_word("n&rsquo;t"), read_word("cafÃ©"), read_word("pur-\\nchase")
    ('n’t', 'café', 'purchase')
    """
    return _HALF_MARK.sub("", without_fillers(applied(_WITHIN_WORDS, token))).strip() or token


def read_span(sentence: Sentence, span: Span) -> str:
    """A span's text without what is masked in it, such as half of a link."""
    if not 0 <= span.start_char < len(sentence.text):  # a speaker in another sentence
        return span.text
    mask = _recently_masked(sentence.text)[span.start_char : span.end_char]
    return span.text if mask == span.text else " ".join(without_fillers(mask).split())


_recently_masked = lru_cache(maxsize=4)(masked)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        text, start = rest + piece, 0
        while True:
            limit = start + LONGEST_LINE
            if not (end := text.find("\n", start, limit) + 1):
                if len(text) < limit:
                    break
                end = text.rfind(" ", start, limit) + 1 or limit
            yield text[start:end]
            start = end
        rest = text[start:]
    yield rest
