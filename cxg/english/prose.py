"""Finding the sentences of running prose, as it streams by.

The rules read the text's mask, so markup and footnote marks hide no end. A blank line always ends a
sentence, and `layout.py` says when a line break does. An abbreviation's stop ends one only where
what follows shows it:

    They closed at 4 p.m. | Investors sold.         They closed at 4 p.m. New York time.
    She left the U.S. | The others stayed.          She left the U.S. Army.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from cxg.english.abbreviations import OPENER, TITLES, abbreviations, is_cut_short
from cxg.english.layout import MARKER, Line, ends_at_line_break, opens_with_plural
from cxg.english.masks import END, FILLERS, without_fillers
from cxg.english.reading import masked_lines
from cxg.english.tokenizer import LONGEST_CUT, without_typography

MAX_CHARACTERS = 1_000_000
LOOK_AHEAD = 150  # characters past a gap
LONGEST_MARKUP = 2_000  # between a gap and the words on either side

_SPACE = r"[\s\u200b\ufeff]"
_CLOSERS = "\"'’”»)]}*_\u200b" + FILLERS
_GAP = re.compile(
    rf"(?:(?<=[.!?…。！？{re.escape(_CLOSERS)}])|(?<!{_SPACE})(?={_SPACE}*?[\n\f\u2029])){_SPACE}++"
    rf"|(?<=[。！？{END}])(?=\w)"
)
_BLANK_LINE = re.compile(r"\n.*\n|[\f\u2029]")
_CLOCK = re.compile(r"(?i)[ap]\.m")
_FRONTED_TIME = re.compile(
    r"(?i)\W*(about|after|around|at|before|by|from|on|since|until)( \S+){1,4}"
)
_ZONE_OR_DAY = re.compile(
    r"[A-Z]{1,3}T\b|UTC|(Eastern|Central|Mountain|Pacific)\b|([A-Z][\w.]* ){1,3}[Tt]ime\b"
    r"|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(Mon|Tues?|Wed|Thur?s?|Fri|Sat|Sun)\b"
    r"|[A-Z][a-z]+\.? \d"
)
_BEFORE_PLURAL_NAMES = re.compile(r"(?i)bros|st|ft|dept|univ|\w")  # Warner Bros. Pictures
_IN_A_PLACE = re.compile(r"\b(in|across|throughout|outside) (the )?\S+$")


def sentences(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each sentence and where it starts, however the text is cut into pieces.

    >>> list(sentences(["Dr. Lee sleeps. Peter", "\\neats.\\n\\nThe end"]))
    [(0, 'Dr. Lee sleeps.'), (16, 'Peter\\neats.'), (29, 'The end')]
    """
    typed, mask, offset, searched, line = "", "", 0, 0, Line()
    for more_typed, more_mask in chain(masked_lines(pieces), [("\n\n", "\n\n")]):
        typed, mask = typed + more_typed, mask + more_mask
        start, undecided = 0, len(mask)
        for gap in _GAP.finditer(mask, searched):
            is_blank = bool(_BLANK_LINE.search(gap[0]))
            ahead = mask[gap.end() : gap.end() + LONGEST_MARKUP]
            after, line_break, _ = ahead.partition("\n")
            if not (is_blank or line_break or len(ahead) == LONGEST_MARKUP):
                undecided = gap.start()
                break
            after = _seen(after)[:LOOK_AHEAD]
            before = _seen(mask[max(start, gap.start() - LONGEST_MARKUP) : gap.start()])
            before, breaks = before[-LONGEST_CUT:], "\n" in gap[0]
            if line.starts_sentence and MARKER.match(f"{before} "):
                line = line._replace(in_list=True)
            if (
                is_blank
                or not gap[0]
                or (breaks and ends_at_line_break(before, after, line))
                or _ends_at_stop(before, after)
            ):
                yield from _stripped(typed, mask, start, gap.start(), offset)
                start = gap.end()
                line = Line(breaks or is_blank, line.in_list and not is_blank)
            elif breaks:
                line = line._replace(starts_sentence=False)
        if len(mask) - start > MAX_CHARACTERS:  # it will be refused, and must not fill the memory
            yield from _stripped(typed, mask, start, len(mask), offset)
            start = undecided = len(mask)
        while undecided > start and re.match(_SPACE, mask[undecided - 1]):
            undecided -= 1
        typed, mask = typed[start:], mask[start:]
        offset, searched = offset + start, undecided - start


def _seen(mask: str) -> str:
    return without_typography(without_fillers(mask))


def _stripped(
    typed: str, mask: str, start: int, end: int, offset: int
) -> Iterator[tuple[int, str]]:
    text = mask[start:end].rstrip()
    if _seen(text).strip() and (first := re.search(r"[^\s\u200b\ufeff]", text)):
        yield offset + start + first.start(), typed[start + first.start() : start + len(text)]


def _ends_at_stop(before: str, after: str) -> bool:
    following = after.lstrip("\"'([*_")
    last = before.rpartition(" ")[2]
    bare = last.rstrip(_CLOSERS)
    if not bare.endswith((".", "!", "?", "…", "。")) or MARKER.fullmatch(f"{before} "):
        return False
    word = re.split(r"[^\w.'&]", last[:-1])[-1] if last.endswith(".") else ""
    if word in abbreviations() or re.fullmatch(r"(\w+\.)*[A-Za-z]", word):
        return _ends_at_abbreviation(before, word, following)
    if is_cut_short(before, after):
        return False
    if following[:1].islower():  # "Why?" she asked... but people who type no capitals stop too
        return bare == last and not last.endswith(("..", "…"))
    return not re.match(r"[,;:.!?)]|[\"']+( |$)|☺+ *$", after)


def _ends_at_abbreviation(before: str, word: str, following: str) -> bool:
    if word.lower() in TITLES or not following[:1].isupper():
        return False
    if _CLOCK.fullmatch(word):
        return not _FRONTED_TIME.fullmatch(before) and not _ZONE_OR_DAY.match(following)
    if OPENER.match(following):
        return True
    if _BEFORE_PLURAL_NAMES.fullmatch(word) or ("." in word and not _IN_A_PLACE.search(before)):
        return False
    return opens_with_plural(following)
