"""British spellings, for a lexicon that has only the American ones."""

import re
from collections.abc import Container
from functools import lru_cache

_SYLLABLE = "[aeiouy][^aeiouy]+"  # before the change, so that "four" and "filling" have none
_CHANGES = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w[iy])s(?=(e[dr]?|ing|ation(al)?|able|ement)$)", "z"),  # criticise, analyse
        (rf"({_SYLLABLE}(?:i|ea|a)?|^od)our", r"\1or"),  # honour, behaviour
        (r"(?<=[btv])r(?:e$|(?=ed$|ing$))", "er"),  # centre
        (r"(?<=\w\wen)c(?=e(less)?$)", "s"),  # offence
        (r"(?<=ti)s(?=e$|ed$|ing$)", "c"),  # practise
        (rf"({_SYLLABLE}[ae]|[iu][ae])ll(?=ing$|e[dr]$|or$|ous$)", r"\1l"),  # modelling
        (rf"({_SYLLABLE}[aio])l(?=$|ment$)", r"\1ll"),  # enrolment
        (r"(?<=\w)[ao]e(?=\w{3}|a$)", "e"),  # haemorrhage, but not poet
        (r"(?<=m)oul", "ol"),  # mould
        (r"(?<=log)ue$|(?<=gram)me$", ""),  # catalogue, programme
    )
]
_ANY_CHANGE = re.compile("|".join([british.pattern for british, _ in _CHANGES]))


def known_spelling(lemma: str, known: Container[str | None]) -> str:
    """The lemma, or its American spelling if only that is known.

    >>> known_spelling("criticise", {"criticize"}), known_spelling("advise", {"advise", "advize"})
    ('criticize', 'advise')
    """
    if lemma not in known:
        for spelling in american_spellings(lemma):
            if spelling in known:
                return spelling
    return lemma


@lru_cache(maxsize=100_000)
def american_spellings(lemma: str) -> tuple[str, ...]:
    """The lemma under each choice of the changes. Most are no words, and a lexicon tells which."""
    if not _ANY_CHANGE.search(lemma):
        return ()
    spellings = [lemma]
    for british, american in _CHANGES:
        spellings += [british.sub(american, each) for each in spellings if british.search(each)]
    return tuple(spellings[1:])
