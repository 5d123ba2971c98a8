"""The rolesets that a word may evoke, whatever its tag."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from cxg.english.british import known_spelling
from cxg.english.words import lemma


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> frozenset[str]:
    """The word's dictionary forms as a verb, a noun and an adjective, and the word itself.

    >>> sorted(lemmas("Gave"))
    ['gave', 'give']
    """
    lower = word.lower()
    tags = ["NN", "VBD", *["NNS"] * lower.endswith("s"), *["JJR"] * lower.endswith(("er", "est"))]
    return frozenset(lemma(word, tag) for tag in tags)


def rolesets_of(word: str, lexicon: Mapping[str, Sequence[str]]) -> list[str]:
    """What a lexicon, which maps lemmas to rolesets, has for any reading of the word."""
    forms = [known_spelling(form, lexicon) for form in lemmas(word)]
    return sorted({roleset for form in forms for roleset in lexicon.get(form, ())})
