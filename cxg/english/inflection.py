"""The forms of verbs and pronouns."""

from functools import lru_cache

from cxg.english import words

VERB_TAGS = ("VBD", "VBG", "VBN", "VBZ")
_NOMINATIVES = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}


@lru_cache(maxsize=10_000)
def inflect(lemma: str, tag: str) -> str:
    """A verb's form for one of `VERB_TAGS`. Under any other tag a word stays as it is.

    >>> inflect("give", "VBN"), inflect("co-write", "VBD"), inflect("ablate", "VBG")
    ('given', 'co-wrote', 'ablating')
    """
    import lemminflect

    if tag not in VERB_TAGS:
        return lemma
    prefix, hyphen, stem = lemma.rpartition("-")
    forms: tuple[str, ...] = lemminflect.getInflection(stem, tag) if stem else ()
    if tag == "VBN" and forms[1:] and forms[0].endswith("ed") and forms[1].endswith("en"):
        forms = forms[1:]  # "woken" is commoner than "waked", which the dictionary has first
    return prefix + hyphen + forms[0] if forms else lemma


def caseless(phrase: str) -> str:
    """A phrase in lower case, and a pronoun in the nominative.

    >>> caseless("Them") == caseless("they")
    True
    """
    return _NOMINATIVES.get(phrase.lower(), phrase.lower())


def tense_of(predicate: str) -> str:
    """The tense that a verb shows by itself.

    >>> tense_of("Gave up"), tense_of("put")
    ('past', 'present')
    """
    word = predicate.lower().partition(" ")[0]
    base = words.lemma(word, "VBD")
    return "past" if base != word and word in ("were", inflect(base, "VBD")) else "present"
