"""The rules that mask damage: UTF-8 that was read in another encoding, and words broken at the end
of a line."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

from cxg.english.masks import HIDDEN, Found, rule, spelled
from cxg.english.vocabulary import is_word

AUXILIARY = (
    "ai|are|ca|could|did|do|does|had|has|have|is|might|must|need|sha|should|was|were|wo|would"
)
# What the first byte of a character in UTF-8 looks like in Windows-1252, Latin-1 or Mac Roman.
_LEADS = "".join(map(chr, range(0xC2, 0xF1))) + "‚√¬"
_CONTROLS = "".join(map(chr, range(0x80, 0xA0)))
_CLITIC = r"(?i:t|s|re|ve|ll|d|m)\b"


def _garbled(found: Found) -> str:
    return _mended(found[0], found.string[max(0, found.start() - 1) : found.start()].islower())


@lru_cache(maxsize=1_000)
def _mended(run: str, within_word: bool) -> str:
    import ftfy

    context = "a" * within_word  # ftfy leaves what could be meant, such as the É” of CAFÉ”
    mended = ftfy.fix_encoding(context + run).removeprefix(context)
    if mended == run:
        return run
    if len(mended) == len(run):
        return mended
    sizes = [0, *accumulate(len(each.encode(errors="replace")) for each in mended)]
    edges = [size * len(run) // sizes[-1] for size in sizes]  # each was typed as its bytes
    mask = "".join(spelled(c, b - a) for c, (a, b) in zip(mended, pairwise(edges), strict=True))
    return mask if len(mask) == len(run) else run


def _apostrophe(found: Found) -> str:
    return spelled("'", len(found[0]))


def _negation(found: Found) -> str:
    """Between "didn" and "t", whatever is left of a character was an apostrophe."""
    before = found.string[max(0, found.start() - 8) : found.start()]
    return _apostrophe(found) if re.search(rf"(?i)(?:^|\b(?:{AUXILIARY}))n$", before) else found[0]


def _escape(found: Found) -> str:
    """As JSON writes a character."""
    return spelled(chr(int(found[0][2:], 16)), len(found[0]))


def _line_end(found: Found) -> str:
    """The hyphen goes from pur-chase, and stays in well-known. The break goes from both."""
    head, hyphen, gap, tail = found.group("head", "hyphen", "gap", "tail")
    same_case = tail.islower() or (head + tail).isupper()
    is_one = same_case and is_word(head + tail)
    is_compound = is_word(tail) and (is_word(head) or (head.istitle() and len(tail) > 3))
    if "\n" not in gap:  # a line break that has become a space, or else a dash
        is_one = is_one and not (is_word(head) and is_word(tail))
        return head + HIDDEN * (1 + len(gap)) if is_one else found[0]
    if tail in ("and", "or", "to") and not is_one:  # pre- and post-war
        return found[0]
    goes = hyphen == "\u00ad" or is_one or (same_case and not is_compound)
    return head + (HIDDEN if goes else hyphen) + HIDDEN * len(gap)


GARBLING = (
    rule("\\", r"\\u[\dabcefABCEF][\da-fA-F]{3}", _escape),
    rule("âÂÕÆí", r"(?<=[nN])[âÂÕÆí](?:[^\x00-\x7f]|TM|\?){0,3}(?=[tT]\b)", _negation),
    rule("€", r"â€(?:[?\ufffd]|(?![^\x00-\x7f]))", lambda found: spelled("”", len(found[0]))),
    rule(_LEADS + _CONTROLS, rf"[{_LEADS}][^\x00-\x7f]+|[{_CONTROLS}]", _garbled),
    rule("Â", r"(?<![A-Z])Â(?= |$)"),  # of a no-break space that has become a plain one
    rule("\ufffd", rf"(?<=\w)\ufffd{{1,3}}(?={_CLITIC})", _apostrophe),
    rule("?'", r"(?<=n)(?:\?{1,3}|'')(?=t\b)", _apostrophe),
)
LINE_ENDS = (
    rule(
        "-‐\u00ad",
        r"\b(?P<head>[^\W\d_]{1,40}+)(?P<hyphen>[-‐\u00ad])(?P<gap>[ \t]*\r?\n[ \t]*| )"
        r"(?=(?P<tail>[^\W\d_]{2,40}))",
        _line_end,
    ),
)
