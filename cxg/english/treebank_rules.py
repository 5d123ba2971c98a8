"""spaCy's English tokenizer, configured to cut as the English Web Treebank and OntoNotes do.

    typed      (co-workers   well-known     713-853-3989     DIDN'T    and/or
    tokens     ( co-workers  well - known   713-853-3989     DID N'T   and / or

Its exceptions are spaCy's, and the patterns for prefixes, suffixes and infixes are the treebanks'.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from cxg.english.abbreviations import ALSO_WORDS, abbreviations

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

_BOUND_PREFIXES = """
    e anti co counter cross de ex extra inter intra mid mis multi neo non over post pre pro pseudo
    re semi sub super tri ultra un vice
"""

_CLITIC = r"(?i:(?<=\w)n't|(?<=[\w.])'(?:s|re|ve|ll|d|m))"
_BRACKET = r"""<+|>+|''|``|[()\[\]{}"«»「」『』【】《》]"""
_STOP = r"(?<!\.[A-Za-z])[.!?…]{2,}|[!?]+|[…;,。、]"
_RULE = r"[-=*_+~#]{2,}|—+|☺+"
_UNIT = (
    r"(?i:[ap]m|[ap]\.m\.|k|m|mm|cm|km|kg|mg|g|lbs?|oz|ft|mph|hrs?|mins?|yrs?|[kmg]b|[kmg]?hz|bn)"
)
_PREFIXES = rf"""{_RULE}|{_BRACKET}|{_STOP}|US\$|\$+|['`:*#%&=~_/|•·§¿¡£€¥₹]|[-+](?!\d)"""
_SUFFIXES = (
    rf"{_CLITIC}|{_RULE}|{_BRACKET}|{_STOP}|\$+|[-'`:*%~|£€¥]|(?<=\d)(?:\+|{_UNIT})"
    r"|(?<!\b[A-Za-z])\.|(?<=\.[A-Za-z])\.{3,}|(?<=['&/-][A-Za-z])\."  # an initial keeps its stop
)
_NO_BOUND_PREFIX = "".join(rf"(?<!\b{prefix})" for prefix in _BOUND_PREFIXES.split())
_INFIXES = (
    rf"{_CLITIC}\b|{_RULE}|{_BRACKET}|(?!,\d)(?:{_STOP})|(?<!\d),|[$=|]|(?<=\d)%"
    rf"|(?=-)(?i:{_NO_BOUND_PREFIX})-|(?<!\d)[:/]|[:/](?!\d)|(?<=[a-z]{{2}})\.(?=[A-Z])"
)
_UNCUT = (
    r"(?i)(?:[a-z]+://|www\.|mailto:)\S+|[\w.+'-]+@[\w.-]+"  # addresses
    r"|[\w.-]+\.(?:com|org|net|edu|gov|io)(?:/\S*)?|[\w#.-]+\.(?:docx?|xlsx?|pdf|html?|jpg|txt)"
    r"|(?:\+?\d{1,3}[-/])*\d{3}-\d{4}|\d{5}-\d{4}|\d+-\d+-\d+|[a-z]/[a-z]"  # numbers, and w/o
)

_UNWANTED = {"id", "wed", "whys", "hows", "whens", "and/or", "):", "8)"}  # of spaCy's exceptions
_ADDED = [("wan", "na"), ("Wan", "na"), ("out", "ta"), ("w/",), ("->",)]


@cache
def treebank_tokenizer() -> "Tokenizer":
    """The tokenizer, which expects text without typography."""
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    return Tokenizer(
        Vocab(),
        {"".join(parts): [{"ORTH": part} for part in parts] for parts in _exceptions()},
        prefix_search=re.compile(_PREFIXES).match,
        suffix_search=re.compile(f"(?:{_SUFFIXES})$").search,
        infix_finditer=re.compile(_INFIXES).finditer,
        url_match=re.compile(_UNCUT).fullmatch,
        max_cache_size=0,  # with its cache, a run's tokens depend on what was cut before
    )


def _exceptions() -> list[tuple[str, ...]]:
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
    from spacy.symbols import ORTH

    cases = [
        tuple(part[ORTH] for part in parts)
        for word, parts in TOKENIZER_EXCEPTIONS.items()
        if word.isascii() and word.lower() not in _UNWANTED and word[:-1] not in ALSO_WORDS
    ]
    cases += [*_ADDED, *[(f"{word}.",) for word in sorted(abbreviations())]]
    return cases + [tuple(map(str.upper, parts)) for parts in cases if len("".join(parts)) > 2]
