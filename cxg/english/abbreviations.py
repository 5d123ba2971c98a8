"""The words that keep their stop: spaCy's, the treebanks', and any that the next word betrays."""

import re
from functools import cache

from cxg.english.vocabulary import is_function_word, is_inflected_verb, is_word

_TITLES = """
    Adm Asst Atty Brig Capt Cmdr Col Cpl Det Dr Drs Fr Gen Gov Hon Insp Lt Maj Messrs Mlle Mme Mr
    Mrs Ms Msgr Mt Pres Prof Pvt Rep Reps Rev Sen Sens Sgt Supt cf dr eg ie mr mrs viz vs
"""
_OTHERS = """
    Mon Tue Tues Thu Thur Thurs Fri Apt Assn Assoc Attn Ave Blvd Dept Eq Esq Fig Figs Ft Govt Hwy
    Inst Intl Ln Mfg Natl Nos Pty Rd Sq Sr Univ Vol al approx dept esp etc ext govt inc incl pp
"""

TITLES = frozenset({*_TITLES.lower().split(), "e.g", "i.e", "v"})  # which end no sentence
_ALSO_WORDS = ("Id", "Ill", "La", "Mass", "Miss", "Wash")  # so only the next word can tell
ALSO_WORDS = frozenset({*_ALSO_WORDS, *map(str.upper, _ALSO_WORDS)})
LONGEST_ABBREVIATION = 6

OPENER = re.compile(
    r"(About|According|After|All|Also|Although|An|And|Another|As|At|Because|Before|Both|But|By"
    r"|Despite|During|Each|Even|Every|For|From|He|Her|Here|His|How|However|If|In|Instead|It|Its"
    r"|Later|Let|Many|Meanwhile|More|Most|My|Neither|No|Nobody|None|Not|Nothing|Now|On|Once|One"
    r"|Only|Other|Others|Our|People|Please|Police|Several|She|Since|So|Some|Still|Such|Thanks|That"
    r"|The|Their|Then|There|These|They|This|Those|To|Under|We|What|When|Where|While|Who|Why|With"
    r"|Yet|You|Your|A|I)\b(?![.-])"
)
_STARTS_CLAUSE = re.compile(
    r"(an?|he|how|i|im|it|its|my|our|please|she|thanks?|the|there|they|this|we|what|why|you)\b"
)
_BEFORE_NUMBERS = re.compile(r"(?i)no|art|sect?|ca?|ch(ap)?|eqs?|est|figs?|par|para|ref|tel|vols?")
_MEASURE = re.compile(r"\d ?[a-z]+\.$")


@cache
def abbreviations() -> frozenset[str]:
    """Each without its last stop, as it is usually written and in capitals."""
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    known = [word[:-1] for word in TOKENIZER_EXCEPTIONS if word[0].isalpha() and word[-1] == "."]
    words = [word for word in known if len(word) > 1] + _TITLES.split() + _OTHERS.split()
    return frozenset({*words, *map(str.upper, words)} - ALSO_WORDS)


def is_cut_short(before: str, following: str) -> bool:
    """Whether the stop that ends a sentence's first words is an abbreviation's, by what follows.

    >>> is_cut_short("She left Fish.", "last year"), is_cut_short("She met Tom.", "he left")
    (True, False)
    """
    if not (last := re.search(rf"\b[A-Za-z]{{2,{LONGEST_ABBREVIATION}}}(?=\.$)", before[-20:])):
        return False
    word, is_first = last[0], before.strip() == f"{last[0]}."
    if re.match(r"[&,;]", following):
        return True
    if following[:1].isdigit():
        return bool(_BEFORE_NUMBERS.fullmatch(word))
    if not following[:1].islower():  # J. Biol. Chem.
        series = re.match(r"[A-Z][a-z]{1,5}(?=\.[ ,])", following)
        is_next = series and not is_word(series[0]) and series[0].lower() not in TITLES
        return bool(is_next and word.istitle() and not is_word(word))
    if _STARTS_CLAUSE.match(following):  # people who type no capitals stop too
        return False
    if word.istitle():
        next_word = re.split(r"\W", following)[0]
        goes_on = is_function_word(next_word) or is_inflected_verb(next_word)
        is_likely = goes_on or word in ALSO_WORDS or ". " in before[-20:]
        return is_likely and not (is_first and is_word(word))
    is_odd = not is_word(word) and before.lstrip()[:1].isupper() and word.islower()
    return is_odd or (len(word) < 5 and bool(_MEASURE.search(before[-20:])))
