"""Finding the sentences of running prose, as it streams by.

A blank line or a list's bullet always ends a sentence, and a line break alone never does, since
prose may be hard-wrapped. An abbreviation's stop ends one only before a word like "The".
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from cxg.english.tokenizer import ABBREVIATIONS, LONGEST_CUT, TITLES, without_typography

MAX_CHARACTERS = 1_000_000

_SPACE = r"[\s\u200b\ufeff]"
_CLOSERS = "\"'’”»)]}*_\u200b\u2060"
_GAP = re.compile(
    rf"(?:(?<=[.!?…。！？{re.escape(_CLOSERS)}])|(?<!{_SPACE})(?={_SPACE}*?[\n\f\u2029])){_SPACE}++"
    r"|(?<=[。！？])(?=\w)"
)
_BLANK_LINE = re.compile(r"\n.*\n|[\f\u2029]")
_BULLET = re.compile(r"[*•‣] |[-☺] [A-Z]")
_NUMBER = re.compile(r"\d{1,2}[.)] [A-Z]")
_ABBREVIATIONS = {*ABBREVIATIONS.split(), *ABBREVIATIONS.upper().split()}
_TITLES = {*TITLES.lower().split(), "e.g", "i.e", "v"}  # which end no sentence
_OPENER = re.compile(
    r"(A|After|And|As|At|But|For|He|Her|His|How|However|I|If|In|It|My|On|Our|Please|She|So|That"
    r"|The|Their|Then|There|These|They|This|We|What|When|Why|You)\b(?!\.)"
)
_AHEAD = re.compile(r".{12}|.*\n")  # what is looked at past a gap


def sentences(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each sentence and where it starts, however the text is cut into pieces.

    >>> list(sentences(["Dr. Lee sleeps. Peter", "\\neats.\\n\\nThe end"]))
    [(0, 'Dr. Lee sleeps.'), (16, 'Peter\\neats.'), (29, 'The end')]
    """
    text, offset, searched = "", 0, 0
    for piece in chain(pieces, ["\n\n"]):
        text += piece
        start, undecided = 0, len(text)
        for gap in _GAP.finditer(text, searched):
            if not _BLANK_LINE.search(gap[0]) and not _AHEAD.match(text, gap.end()):
                undecided = gap.start()
                break
            if _ends_sentence(text, start, gap):
                yield from _stripped(text[start : gap.start()], offset + start)
                start = gap.end()
        if len(text) - start > MAX_CHARACTERS:  # it will be refused, and must not fill the memory
            yield from _stripped(text[start:], offset + start)
            start = undecided = len(text)
        while undecided > start and re.match(_SPACE, text[undecided - 1]):
            undecided -= 1
        text, offset, searched = text[start:], offset + start, undecided - start


def _stripped(text: str, offset: int) -> Iterator[tuple[int, str]]:
    if without_typography(text).strip() and (first := re.search(r"[^\s\u200b\ufeff]", text)):
        yield offset + first.start(), text[first.start() :].rstrip()


def _ends_sentence(text: str, start: int, gap: re.Match[str]) -> bool:
    if _BLANK_LINE.search(gap[0]) or not gap[0]:
        return True
    before = without_typography(text[max(start, gap.start() - LONGEST_CUT) : gap.start()])
    after = without_typography(text[gap.end() : gap.end() + 12].partition("\n")[0])
    if "\n" in gap[0] and (
        _BULLET.match(after)
        or (_NUMBER.match(after) and (before[-1:] == ":" or _NUMBER.match(before)))
    ):
        return True
    last = before.rpartition(" ")[2]
    bare = last.rstrip(_CLOSERS)
    if not bare.endswith((".", "!", "?", "…", "。")) or re.fullmatch(r"\d{1,2}\.", before.strip()):
        return False
    following = after.lstrip("\"'([*_")
    word = re.split(r"[^\w.'&]", last[:-1])[-1] if last.endswith(".") else ""
    if word in _ABBREVIATIONS or re.fullmatch(r"(\w+\.)*[A-Za-z]", word):
        return bool(_OPENER.match(following)) and word.lower() not in _TITLES
    if following[:1].islower():  # "Why?" she asked... but people who type no capitals stop too
        return bare == last and not last.endswith(("..", "…"))
    if following[:1].isdigit() and word.lower() in ("no", "art", "sec"):
        return False
    return not re.match(r"[,;:.!?)]|[\"']+( |$)|☺+ *$", after)
