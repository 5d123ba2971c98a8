"""Which words are English, by lemminflect's dictionary and spaCy's function words."""

from functools import lru_cache


def is_function_word(word: str) -> bool:
    """Whether it is among the commonest words, in any letter case."""
    from spacy.lang.en.stop_words import STOP_WORDS

    return word.lower() in STOP_WORDS


@lru_cache(maxsize=50_000)
def is_word(word: str) -> bool:
    """Whether it is an English word other than a name, in any letter case.

    >>> is_word("Purchased"), is_word("because"), is_word("pur")
    (True, True, False)
    """
    import lemminflect

    return is_function_word(word) or bool(lemminflect.getAllLemmas(word.lower()))


def is_inflected_verb(word: str) -> bool:
    """Whether the dictionary has the word as a verb's form other than its lemma."""
    import lemminflect

    return any(each != word for each in lemminflect.getAllLemmas(word, "VERB").get("VERB", ()))


def is_plural(word: str) -> bool:
    """Whether the dictionary has the word as a common noun's plural.

    >>> is_plural("Investors"), is_plural("James")
    (True, False)
    """
    import lemminflect

    if not word.endswith(("s", "en")):
        return False
    lemmas = lemminflect.getAllLemmas(word.lower(), "NOUN").get("NOUN", ())
    return any(each != word.lower() for each in lemmas)
