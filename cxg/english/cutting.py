"""Cutting a run of characters without spaces into tokens, as the treebanks do.

    ("well-known,")   ──▶   (   "   well-known   ,   "   )   ──▶   (  "  well  -  known  ,  "  )

Prefixes and suffixes are peeled off, and what is left is cut at its infixes. The tests hold this to
spaCy's tokenizer under the same rules. Importing that would take half of a first sentence's time.
"""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import pairwise

from cxg.english.special_cases import SPECIAL_CASES

LONGEST_CUT = 300  # a longer run without spaces is data, on which the rules would take square time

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

PREFIX, SUFFIX = re.compile(_PREFIXES), re.compile(f"(?:{_SUFFIXES})$")
INFIX, UNCUT = re.compile(_INFIXES), re.compile(_UNCUT)
_MOST_PARTS = max(map(len, SPECIAL_CASES))


def cut(run: str) -> tuple[str, ...]:
    """The tokens of a run, which add up to it.

    >>> cut("(didn't)"), cut("gonna"), cut("Inc.,")
    (('(', 'did', "n't", ')'), ('gon', 'na'), ('Inc.', ','))
    """
    return (run,) if len(run) >= LONGEST_CUT else _cut(run)


@lru_cache(maxsize=20_000)
def _cut(run: str) -> tuple[str, ...]:
    if run.isalpha():
        return SPECIAL_CASES.get(run, (run,))
    before, core, after = _peeled(run, SPECIAL_CASES)
    return _mended([*before, *(SPECIAL_CASES.get(core) or _at_infixes(core)), *after])


def _peeled(run: str, special: Container[str]) -> tuple[list[str], str, list[str]]:
    """The prefixes, the rest and the suffixes. Peeling stops at a special case."""
    before, after = list[str](), list[str]()
    while run and run not in special:
        start = found.end() if (found := PREFIX.match(run)) else 0
        end = len(run) - len(found[0]) if (found := SUFFIX.search(run[start:])) else len(run)
        if start and run[start:] in special:
            end = len(run)
        elif run[:end] in special:
            start = 0
        if end - start == len(run):
            break
        before.append(run[:start])
        after.append(run[end:])
        run = run[start:end]
    return [*filter(None, before)], run, [*filter(None, reversed(after))]


def _at_infixes(core: str) -> list[str]:
    edges = {0, len(core)}
    if not UNCUT.fullmatch(core):
        edges.update(*[found.span() for found in INFIX.finditer(core) if found.start()])
    ordered = sorted(edges)
    return [core[start:end] for start, end in pairwise(ordered)]


def _mended(tokens: list[str]) -> tuple[str, ...]:
    """With the special cases that the rules have broken up put right, the longest first."""
    broken = [
        (start, start + size)
        for size in range(min(len(tokens), _MOST_PARTS), 1, -1)
        for start in range(len(tokens) - size + 1)
        if _is_special(tokens[start : start + size])
    ]
    kept, taken = [], set[int]()
    for start, end in broken:
        if taken.isdisjoint((start, end - 1)):
            kept.append((start, end))
        taken.update(range(start, end))
    for start, end in sorted(kept, reverse=True):
        tokens[start:end] = SPECIAL_CASES["".join(tokens[start:end])]
    return tuple(tokens)


def _is_special(tokens: list[str]) -> bool:
    if (whole := "".join(tokens)) not in SPECIAL_CASES:
        return False
    before, core, after = _peeled(whole, ())
    return tokens == [*before, *_at_infixes(core), *after]
