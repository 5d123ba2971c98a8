"""Which line breaks end a sentence. Prose may be hard-wrapped, so most do not.

Storm damages bridge |         Plan: |           Last week Sarah gave
The road was shut.             1. hire Tom |     James a watch.
                               2. fire Bob
"""

import re
from typing import NamedTuple

from cxg.english.abbreviations import OPENER, TITLES
from cxg.english.vocabulary import is_plural

LONGEST_HEADING = 120
RAGGED = 10  # how many characters of room a wrapped line may leave unused
NARROW = 50  # text is seldom wrapped to fewer characters

_COUNT = r"\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4}"
MARKER = re.compile(  # of a list's item
    rf" *(?:(?:[-+*•‣⁃·☺—\uf0a7\uf0b7]|\(?(?:{_COUNT})\)|(?:{_COUNT})\.) +"
    r"|(?:-(?=[a-z])|\d\d?[.)])(?=[A-Za-z]{2}))"
)
LEADING_MARKER = re.compile(  # before a word, where it can be nothing else
    rf"(?! *[A-Z]\.)(?:{MARKER.pattern}| *•)(?:\[[ xX]\] +)?(?!(?:and|or) )"
    r"""(?=["'(]?[^\W\d_][\w'&/-]*(?:[\s,:;!?"]|\.?$|\.\s))"""
)
_PLAIN_ITEM = re.compile(r"[*•‣⁃\uf0a7\uf0b7] |•|[-+☺] [A-Z]")
_FIRST_ITEM = re.compile(r"(?:[-+·☺—]|\(?[1aAi]\)|[1ai]\.) |(?:-|1[.)])[A-Za-z]")
_INITIAL = re.compile(r"[A-Z]\. ")
_RULING = re.compile(r" *([-=_*] ?){3,}")
_UNFINISHED = re.compile(
    r"(?i)([-,;:(&/]|\b(an?|the|and|or|but|of|to|in|on|at|by|for|from|with|as|that|than|is|was))$"
)


class Line(NamedTuple):
    """What is known of the line before a break."""

    starts_sentence: bool = True  # the sentence so far is this whole line
    in_list: bool = False  # an item has begun since the last blank line


def ends_at_line_break(before: str, after: str, line: Line) -> bool:
    """Whether the sentence so far ends before the next line. Neither has any typography."""
    if _PLAIN_ITEM.match(after) or _RULING.fullmatch(after) or _RULING.fullmatch(before):
        return True
    is_short = line.starts_sentence and len(before) < NARROW and not _UNFINISHED.search(before)
    if MARKER.match(after):
        is_announced = before.endswith(":") or (line.in_list and not _INITIAL.match(after))
        is_first = _FIRST_ITEM.match(after) and (is_short or before.endswith("."))
        is_next = _INITIAL.match(after) and line.starts_sentence and _INITIAL.match(before)
        if is_announced or is_first or is_next:
            return True
    following = after.lstrip("\"'([*_")
    if line.in_list and is_short and OPENER.match(following):
        return True
    fits = line.starts_sentence and len(before) <= LONGEST_HEADING
    return fits and _is_heading(before, following)


def opens_with_plural(text: str) -> bool:
    """Alone among words in lower case, a common noun has its capital from starting a sentence."""
    first = re.match(r"[A-Z][a-z]+(?=,? [a-z])", text)
    return bool(first and is_plural(first[0]))


def _is_heading(line: str, next_line: str) -> bool:
    """A line that was not broken for want of room, or whose capitals set it apart."""
    last = line.rpartition(" ")[2].rstrip(".").lower()
    if _UNFINISHED.search(line) or last in TITLES or not re.match(r"[A-Z\d]", next_line):
        return False
    opener = OPENER.match(next_line)
    if opener and opener[0] != "I" and re.match(r"\S+ [^A-Z]", next_line):  # but not The Hague
        return True
    room = len(next_line) - len(line) - len(next_line.partition(" ")[0])
    if room > (RAGGED if len(line.split()) > 2 else NARROW):  # two words are weak evidence
        return True
    if room <= 0 and (len(line) > NARROW or not re.search(r"[.!?]", next_line)):
        return False
    stands_out = _is_headline_case(line) and not _is_headline_case(next_line)
    return stands_out or opens_with_plural(next_line)


def _is_headline_case(line: str) -> bool:
    words = line.split()
    in_lower_case = any(word[0].islower() and len(word) > 4 for word in words)
    capitalised = sum(word[0].isupper() for word in words)
    return line.isupper() or (capitalised >= max(3, 0.7 * len(words)) and not in_lower_case)
