"""Finding the sentences of running prose, as it streams by.

A blank line or a list's bullet always ends a sentence. A line break alone ends only a heading,
since prose may be hard-wrapped. An abbreviation's stop ends one only where what follows shows it:

    They closed at 4 p.m. | Investors sold.         They closed at 4 p.m. New York time.
    She left the U.S. | The others stayed.          She left the U.S. Army.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from cxg.english.abbreviations import TITLES, abbreviations
from cxg.english.tokenizer import LONGEST_CUT, without_typography
from cxg.english.words import is_plural

MAX_CHARACTERS = 1_000_000
LONGEST_HEADING = 120
RAGGED = 10  # how many characters of room a wrapped line may leave unused
NARROW = 50  # text is seldom wrapped to fewer characters
LOOK_AHEAD = 150  # characters past a gap

_SPACE = r"[\s\u200b\ufeff]"
_CLOSERS = "\"'’”»)]}*_\u200b\u2060"
_GAP = re.compile(
    rf"(?:(?<=[.!?…。！？{re.escape(_CLOSERS)}])|(?<!{_SPACE})(?={_SPACE}*?[\n\f\u2029])){_SPACE}++"
    r"|(?<=[。！？])(?=\w)"
)
_BLANK_LINE = re.compile(r"\n.*\n|[\f\u2029]")
_BULLET = re.compile(r"[*•‣] |[-☺] [A-Z]")
_NUMBER = re.compile(r"\d{1,2}[.)] [A-Z]")
_OPENER = re.compile(
    r"(About|According|After|All|Also|Although|An|And|Another|As|At|Because|Before|Both|But|By"
    r"|Despite|During|Each|Even|Every|For|From|He|Her|Here|His|How|However|If|In|Instead|It|Its"
    r"|Later|Let|Many|Meanwhile|More|Most|My|Neither|No|Nobody|None|Not|Nothing|Now|On|Once|One"
    r"|Only|Other|Others|Our|People|Please|Police|Several|She|Since|So|Some|Still|Such|Thanks|That"
    r"|The|Their|Then|There|These|They|This|Those|To|Under|We|What|When|Where|While|Who|Why|With"
    r"|Yet|You|Your|A|I)\b(?![.-])"
)
_UNFINISHED = re.compile(
    r"(?i)([-,;:(&/]|\b(an?|the|and|or|but|of|to|in|on|at|by|for|from|with|as|that|than|is|was))$"
)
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
_AHEAD = re.compile(rf".{{{LOOK_AHEAD}}}|.*\n")


def sentences(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each sentence and where it starts, however the text is cut into pieces.

    >>> list(sentences(["Dr. Lee sleeps. Peter", "\\neats.\\n\\nThe end"]))
    [(0, 'Dr. Lee sleeps.'), (16, 'Peter\\neats.'), (29, 'The end')]
    """
    text, offset, searched, starts_line = "", 0, 0, True
    for piece in chain(pieces, ["\n\n"]):
        text += piece
        start, undecided = 0, len(text)
        for gap in _GAP.finditer(text, searched):
            if not _BLANK_LINE.search(gap[0]) and not _AHEAD.match(text, gap.end()):
                undecided = gap.start()
                break
            if _ends_sentence(text, start, gap, starts_line):
                yield from _stripped(text[start : gap.start()], offset + start)
                start, starts_line = gap.end(), "\n" in gap[0]
        if len(text) - start > MAX_CHARACTERS:  # it will be refused, and must not fill the memory
            yield from _stripped(text[start:], offset + start)
            start = undecided = len(text)
        while undecided > start and re.match(_SPACE, text[undecided - 1]):
            undecided -= 1
        text, offset, searched = text[start:], offset + start, undecided - start


def _stripped(text: str, offset: int) -> Iterator[tuple[int, str]]:
    if without_typography(text).strip() and (first := re.search(r"[^\s\u200b\ufeff]", text)):
        yield offset + first.start(), text[first.start() :].rstrip()


def _ends_sentence(text: str, start: int, gap: re.Match[str], starts_line: bool) -> bool:
    if _BLANK_LINE.search(gap[0]) or not gap[0]:
        return True
    before = without_typography(text[max(start, gap.start() - LONGEST_CUT) : gap.start()])
    after = without_typography(text[gap.end() : gap.end() + LOOK_AHEAD].partition("\n")[0])
    if "\n" in gap[0] and (
        _BULLET.match(after)
        or (_NUMBER.match(after) and (before[-1:] == ":" or _NUMBER.match(before)))
    ):
        return True
    following = after.lstrip("\"'([*_")
    is_short_line = starts_line and "\n" in gap[0] and gap.start() - start <= LONGEST_HEADING
    if is_short_line and "\n" not in text[start : gap.start()] and _is_heading(before, following):
        return True
    last = before.rpartition(" ")[2]
    bare = last.rstrip(_CLOSERS)
    if not bare.endswith((".", "!", "?", "…", "。")) or re.fullmatch(r"\d{1,2}\.", before.strip()):
        return False
    word = re.split(r"[^\w.'&]", last[:-1])[-1] if last.endswith(".") else ""
    if word in abbreviations() or re.fullmatch(r"(\w+\.)*[A-Za-z]", word):
        return _ends_at_abbreviation(before, word, following)
    if following[:1].islower():  # "Why?" she asked... but people who type no capitals stop too
        return bare == last and not last.endswith(("..", "…"))
    if following[:1].isdigit() and word.lower() in ("no", "art", "sec"):
        return False
    return not re.match(r"[,;:.!?)]|[\"']+( |$)|☺+ *$", after)


def _ends_at_abbreviation(before: str, word: str, following: str) -> bool:
    if word.lower() in TITLES or not following[:1].isupper():
        return False
    if _CLOCK.fullmatch(word):
        return not _FRONTED_TIME.fullmatch(before) and not _ZONE_OR_DAY.match(following)
    if _OPENER.match(following):
        return True
    if _BEFORE_PLURAL_NAMES.fullmatch(word) or ("." in word and not _IN_A_PLACE.search(before)):
        return False
    return _opens_with_plural(following)


def _opens_with_plural(text: str) -> bool:
    """Alone among words in lower case, a common noun has its capital from starting a sentence."""
    first = re.match(r"[A-Z][a-z]+(?=,? [a-z])", text)
    return bool(first and is_plural(first[0]))


def _is_heading(line: str, next_line: str) -> bool:
    """A line that was not broken for want of room, or whose capitals set it apart."""
    last = line.rpartition(" ")[2].rstrip(".").lower()
    if _UNFINISHED.search(line) or last in TITLES or not re.match(r"[A-Z\d]", next_line):
        return False
    opener = _OPENER.match(next_line)
    if opener and opener[0] != "I" and re.match(r"\S+ [^A-Z]", next_line):  # but not The Hague
        return True
    room = len(next_line) - len(line) - len(next_line.partition(" ")[0])
    if room > (RAGGED if len(line.split()) > 2 else NARROW):  # two words are weak evidence
        return True
    if room <= 0 and (len(line) > NARROW or not re.search(r"[.!?]", next_line)):
        return False
    stands_out = _is_headline_case(line) and not _is_headline_case(next_line)
    return stands_out or _opens_with_plural(next_line)


def _is_headline_case(line: str) -> bool:
    words = line.split()
    in_lower_case = any(word[0].islower() and len(word) > 4 for word in words)
    capitalised = sum(word[0].isupper() for word in words)
    return line.isupper() or (capitalised >= max(3, 0.7 * len(words)) and not in_lower_case)
