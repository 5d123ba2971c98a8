"""The forms of a verb."""

from functools import lru_cache

from cxg.english import words

VERB_TAGS = ("VBD", "VBG", "VBN", "VBZ")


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
    return prefix + hyphen + forms[0] if forms else lemma


def tense_of(predicate: str) -> str:
    """The tense that a verb shows by itself.

    >>> tense_of("Gave up"), tense_of("put")
    ('past', 'present')
    """
    word = predicate.lower().partition(" ")[0]
    base = words.lemma(word, "VBD")
    return "past" if base != word and word in ("were", inflect(base, "VBD")) else "present"
