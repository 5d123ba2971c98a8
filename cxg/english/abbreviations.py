"""The words that keep their stop: those that spaCy knows, and those that the treebanks add."""

from functools import cache

_TITLES = """
    Adm Capt Cmdr Col Cpl Det Dr Fr Gen Gov Hon Lt Maj Messrs Mr Mrs Ms Mt Pres Prof Rep Reps Rev
    Sen Sens Sgt Supt cf dr eg ie mr mrs viz vs
"""
_OTHERS = """
    Mon Tue Tues Thu Thur Thurs Fri Apt Assn Attn Ave Blvd Dept Eq Esq Fig Figs Ft Ln Nos Rd Sq Sr
    Univ Vol al approx dept esp etc ext inc incl pp
"""

TITLES = frozenset({*_TITLES.lower().split(), "e.g", "i.e", "v"})  # which end no sentence
_ALSO_WORDS = ("Id", "Ill", "La", "Mass", "Miss", "Wash")  # so their stop is more often a token
ALSO_WORDS = frozenset({*_ALSO_WORDS, *map(str.upper, _ALSO_WORDS)})


@cache
def abbreviations() -> frozenset[str]:
    """Each without its last stop, as it is usually written and in capitals."""
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    known = [word[:-1] for word in TOKENIZER_EXCEPTIONS if word[0].isalpha() and word[-1] == "."]
    words = [word for word in known if len(word) > 1] + _TITLES.split() + _OTHERS.split()
    return frozenset({*words, *map(str.upper, words)})
