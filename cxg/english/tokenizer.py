"""spaCy's tokenizer, with rules that cut as the English Web Treebank and OntoNotes do.

The rules see a text without its typography, and the offsets lead back to the original:

    original   “Zoë didn’t 👍”
    seen       "Zoe didn't ☺"
    tokens     “  Zoë  did  n’t  👍  ”

Nor do they see a stray space in a contraction, so "don 't" gives "do" and "n 't". No other token
holds a space.
"""

import re
import sys
import unicodedata
from functools import cache
from typing import Any

from cxg.english.words import CLOSED_UP, plain

LONGEST_CUT = 300  # a longer run without spaces is data, on which spaCy would take square time
MAX_STRINGS = 100_000  # spaCy keeps every word that it has seen, so it is renewed at this many

TITLES = """
    Adm Capt Cmdr Col Cpl Det Dr Fr Gen Gov Hon Lt Maj Messrs Mr Mrs Ms Mt Pres Prof Rep Reps Rev
    Sen Sens Sgt Supt cf dr eg ie mr mrs viz vs
"""
ABBREVIATIONS = f"""{TITLES}
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Thu Thur Thurs Fri
    Ala Ariz Ark Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Mont Neb Nev Okla Ore Pa Tenn Va Wis
    Apt Assn Attn Ave Blvd Bros Co Corp Dept Eq Esq Fig Figs Ft Inc Jr Ln Ltd Nos Ph.D Rd Sq Sr St
    Univ Vol al approx co dept esp etc ext inc incl pp
"""
_NOT_CONTRACTIONS = {"id", "Id", "wed", "Wed", "whys", "hows", "whens"}
_BOUND_PREFIXES = """
    e anti co counter cross de ex extra inter intra mid mis multi neo non over post pre pro pseudo
    re semi sub super tri ultra un vice
"""

_CLITIC = r"(?i:(?<=\w)n't|(?<=[\w.])'(?:s|re|ve|ll|d|m))"
_AUXILIARY = (
    "ai|are|ca|could|did|do|does|had|has|have|is|might|must|need|sha|should|was|were|wo|would"
)
_LOOSE_CONTRACTION = re.compile(
    rf"\b(?i:{_AUXILIARY}) ?(?:(?i:n ?['`;] ?t)\b|(?:n t|N T(?!\.))(?![\w-]))"
    r"|(?:(?<=[^\W\d]) ?['`] ?(?:s|re|ve|ll|d|m)|(?<=[A-Z]) ?['`] ?(?:S|RE|VE|LL|D|M))"
    r"(?![\w'`-]|\.\w)"
)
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
    """Where each token starts and ends. Spaces and invisible characters are in none."""
    tokenizer, spaced = _tokenizer(), without_typography(text)
    seen = _LOOSE_CONTRACTION.sub(lambda found: found[0].translate(CLOSED_UP), spaced)
    tokens = [(token.idx, token.idx + len(token)) for token in tokenizer(seen)]
    bounds = [(start, end) for start, end in tokens if seen[start] != " "]
    if len(tokenizer.vocab.strings) > MAX_STRINGS:
        _tokenizer.cache_clear()
    if len(seen) == len(text):
        return bounds
    places = [place for place, character in enumerate(text) if _SEEN[ord(character)]]
    closed = {at for found in _LOOSE_CONTRACTION.finditer(spaced) for at in range(*found.span())}
    places = [place for at, place in enumerate(places) if at not in closed or spaced[at] != " "]
    return [(places[start], _past_accents(text, places[end - 1] + 1)) for start, end in bounds]


class _NoTorchForThinc:
    """An import hook: thinc, which spaCy is built on, is told that there is no torch."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        asking = sys.modules.get("thinc.compat")
        if name == "torch" and asking and not hasattr(asking, "has_torch"):
            raise ModuleNotFoundError(name=name)


def keep_torch_from_spacy() -> None:
    """Save the seconds that spaCy takes to import torch. Only for a process that is all ours."""
    if _NoTorchForThinc not in sys.meta_path:
        sys.meta_path.insert(0, _NoTorchForThinc)


def import_spacy_without_torch() -> None:
    """Import spaCy now, after `keep_torch_from_spacy`."""
    keep_torch_from_spacy()
    import spacy  # noqa: F401


def _past_accents(text: str, end: int) -> int:
    while end < len(text) and unicodedata.category(text[end])[0] == "M":
        end += 1
    return end


@cache
def _tokenizer() -> Any:
    from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
    from spacy.vocab import Vocab

    return Tokenizer(
        Vocab(),
        {"".join(parts): [{"ORTH": part} for part in parts] for parts in _special_cases()},
        prefix_search=re.compile(_PREFIXES).match,
        suffix_search=re.compile(f"(?:{_SUFFIXES})$").search,
        infix_finditer=re.compile(_INFIXES).finditer,
        token_match=re.compile(f".{{{LONGEST_CUT}}}").match,
        url_match=re.compile(_UNCUT).fullmatch,
    )


def _special_cases() -> list[list[str]]:
    """Our abbreviations, and spaCy's emoticons and contractions that need more than a suffix."""
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
    from spacy.symbols import ORTH  # type: ignore[import-not-found]

    cases = [
        [part[ORTH] for part in parts]
        for word, parts in TOKENIZER_EXCEPTIONS.items()
        if word.isascii()
        and word not in _NOT_CONTRACTIONS
        and not re.fullmatch(r"\s|.*\.|\w?\):?|and/or|.*dve", word)
        and (len(parts) != 2 or word.isalpha())
    ]
    cases += [[f"{word}."] for word in ABBREVIATIONS.split()]
    cases += [["wan", "na"], ["Wan", "na"], ["c'm", "on"], ["out", "ta"], ["w/"], ["->"]]
    return cases + [[part.upper() for part in parts] for parts in cases if len("".join(parts)) > 2]
