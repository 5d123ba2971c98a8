"""Words as the grammar and the parser see them: without typography, and as lemmas."""

import re
import unicodedata
from functools import lru_cache

from cxg.english.reading import read_word
from cxg.sentence import HIDDEN_WORD

_TREEBANK_SPELLINGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "`": "'",
    "/.": ".",
    "/?": "?",
    "/-": "-",
}
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")  # halves of characters
)
_LOOSE_CLITIC = re.compile(r"(?i)n ?['`;]? ?t|['`] ?(s|re|ve|ll|d|m)")
CLOSED_UP = str.maketrans({" ": None, "`": "'", ";": "'"})
_CONTRACTED_VERBS = {
    **dict.fromkeys(["'s", "s", "'m", "m", "'re", "re", "r", "ai", "is", "was", "were"], "be"),
    **dict.fromkeys(["'ve", "ve", "'d", "d"], "have"),
    "gon": "go",
    "wan": "want",
    "got": "get",
}
_CONTRACTED_OTHERS = {
    "n't": "not",
    "nt": "not",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
    "'ll": "will",
    "ll": "will",
    "'d": "would",
    "na": "to",
    "ta": "to",
}
_INFLECTED = {
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"], "VERB"),
    "NNS": "NOUN",
    "JJR": "ADJ",
    "JJS": "ADJ",
}
_LEMMATISABLE = re.compile(r"[a-z][a-z-]{1,39}")


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    """A word without the typography, markup or escapes that should not change its analysis.

    >>> plain("n’t"), plain("n 't"), plain("-LRB-")
    ("n't", "n't", '(')
    """
    if not (word.isascii() and word.isalnum()):
        word = read_word(word)
    word = unicodedata.normalize("NFKC", word.translate(_PLAIN_PUNCTUATION))
    if _LOOSE_CLITIC.fullmatch(word):
        return word.translate(CLOSED_UP)
    return _TREEBANK_SPELLINGS.get(word, word)


@lru_cache(maxsize=100_000)
def lemma(word: str, tag: str) -> str:
    """The lower-case dictionary form of a word, or "" if a skeleton hides it and no tag tells.

    >>> lemma("Gave", "VBD"), lemma("stories", "NNS"), lemma("n't", "RB")
    ('give', 'story', 'not')
    """
    import lemminflect

    if word.upper() == HIDDEN_WORD:
        return "to" if tag == "TO" else ""
    word = plain(word).lower()
    part_of_speech = _INFLECTED.get(tag)
    if part_of_speech == "VERB" and word in _CONTRACTED_VERBS:
        return _CONTRACTED_VERBS[word]
    if part_of_speech is None:
        return _CONTRACTED_OTHERS.get(word, word) if tag in ("MD", "RB", "TO") else word
    if not _LEMMATISABLE.fullmatch(word):
        return word
    uninflected = tag in ("VB", "VBP")
    lemmas: tuple[str, ...] = lemminflect.getLemma(word, part_of_speech, not uninflected)
    if uninflected and word in lemmas:  # "lay" and "found" are verbs of their own
        return word
    return lemmas[0] if lemmas and lemmas[0] else word
