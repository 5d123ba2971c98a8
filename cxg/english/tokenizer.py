"""From text to tokens, cut as the English Web Treebank and OntoNotes have them.

The rules see a text without its typography, and the offsets lead back to the original:

    original   “Zoë didn’t 👍”
    seen       "Zoe didn't ☺"
    tokens     “  Zoë  did  n’t  👍  ”

Nor do they see what `reading.py` masks, the marker of a list's item, or a stray space in a
contraction: "don 't" gives "do" and "n 't". A token is always as it was typed, and `plain` gives
the word that it is read as.
"""

import re
import unicodedata
from functools import lru_cache

from cxg.english.abbreviations import is_cut_short
from cxg.english.damage import AUXILIARY
from cxg.english.layout import LEADING_MARKER
from cxg.english.reading import masked
from cxg.english.treebank_rules import treebank_tokenizer
from cxg.english.words import CLOSED_UP, plain

LONGEST_CUT = 300  # a longer run without spaces is data, on which the rules would take square time
MOST_WORDS = 100_000  # a spaCy tokenizer remembers every word that it meets, so we then start anew

_LOOSE_CONTRACTION = re.compile(
    rf"\b(?i:{AUXILIARY}) ?(?:(?i:n ?['`;] ?t)\b|(?:n t|N T(?!\.))(?![\w-]))"
    r"|(?:(?<=[^\W\d]) ?['`] ?(?:s|re|ve|ll|d|m)|(?<=[A-Z]) ?['`] ?(?:S|RE|VE|LL|D|M))"
    r"(?![\w'`-]|\.\w)"
)


class _Seen(dict[int, str]):
    """What the rules see for each character: one character, or none."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character.isspace() or category == "Cc":
            seen = " "
        elif category[0] == "M" or category == "Cf":
            seen = ""
        elif len(simple := plain(character)) == 1 and simple.isascii():
            seen = simple
        elif category in ("So", "Sk", "Cs"):
            seen = "☺"
        else:
            seen = unicodedata.normalize("NFD", character)[0]
        return self.setdefault(code, seen)


_SEEN = _Seen()


def without_typography(text: str) -> str:
    """The text as the rules see it."""
    return text.translate(_SEEN)


def token_bounds(text: str) -> list[tuple[int, int]]:
    """Where each token starts and ends. Spaces, markup and invisible characters are in none."""
    text = masked(text)
    spaced = without_typography(text)
    if marker := LEADING_MARKER.match(spaced):
        spaced = " " * marker.end() + spaced[marker.end() :]
    seen = _LOOSE_CONTRACTION.sub(lambda found: found[0].translate(CLOSED_UP), spaced)
    bounds, at = [], 0
    for run in seen.split(" "):
        for length in _lengths(run) if len(run) < LONGEST_CUT else (len(run),):
            bounds.append((at, at := at + length))
        at += 1
    if ". " in seen or ".," in seen:
        bounds = _with_stops(bounds, seen)
    if len(seen) == len(text):
        return bounds
    places = [place for place, character in enumerate(text) if _SEEN[ord(character)]]
    closed = {at for found in _LOOSE_CONTRACTION.finditer(spaced) for at in range(*found.span())}
    places = [place for at, place in enumerate(places) if at not in closed or spaced[at] != " "]
    return [(places[start], _past_accents(text, places[end - 1] + 1)) for start, end in bounds]


@lru_cache(maxsize=20_000)
def _lengths(run: str) -> tuple[int, ...]:
    """Of the tokens in a run without spaces."""
    tokenizer = treebank_tokenizer()
    if len(tokenizer.vocab) > MOST_WORDS:
        treebank_tokenizer.cache_clear()
    return tuple(map(len, tokenizer(run)))


def _with_stops(bounds: list[tuple[int, int]], seen: str) -> list[tuple[int, int]]:
    """An abbreviation that is in no list keeps its stop too, or the parser would see an end."""
    joined = bounds[:1]
    for start, end in bounds[1:]:
        if (
            seen[start:end] == "."
            and joined[-1][1] == start
            and is_cut_short(seen[max(0, end - LONGEST_CUT) : end], seen[end : end + 20].lstrip())
        ):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _past_accents(text: str, end: int) -> int:
    while end < len(text) and unicodedata.category(text[end])[0] == "M":
        end += 1
    return end
