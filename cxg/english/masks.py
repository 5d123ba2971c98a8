"""Masks: a text as a reader sees it, in just as many characters as were typed.

    typed      **Tom** didn&rsquo;t pay.[4]
    masked     ··Tom·· didn’~~~~~~t pay.···

Here · is `HIDDEN` and ~ is `REST`. Both are invisible characters, which the rules for tokens and
sentences skip anyway. So those rules read the mask, and their offsets hold for the typed text.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

HIDDEN = "\u2060"  # in place of what is not read
REST = "\u034f"  # belongs to the character before it, as an accent does
BREAK = "\u2029"  # ends a paragraph
END = "\u2063"  # is hidden, and ends a sentence though no space follows
FILLERS = HIDDEN + REST + END

Found = re.Match[str]


class Rule(NamedTuple):
    """What stands in for a pattern. A text with none of the `signs` is not searched."""

    signs: str
    pattern: re.Pattern[str]
    mask: Callable[[Found], str]


def hide(found: Found) -> str:
    """Nothing of the match, but for its group `kept`, if it has one."""
    start, end = found.span("kept") if "kept" in found.re.groupindex else (found.end(),) * 2
    return HIDDEN * (start - found.start()) + found.string[start:end] + HIDDEN * (found.end() - end)


def blank(found: Found) -> str:
    """Spaces in place of the match."""
    return " " * len(found[0])


def paragraph_break(found: Found) -> str:
    """The end of a paragraph in place of the match."""
    return BREAK.ljust(len(found[0]))


def spelled(characters: str, length: int) -> str:
    """Characters that took `length` to type."""
    return characters.ljust(length, " " if characters.isspace() else REST)


def rule(signs: str, pattern: str, mask: Callable[[Found], str] = hide) -> Rule:
    """A rule whose pattern is yet to be compiled."""
    return Rule(signs, re.compile(pattern), mask)


def applied(rules: Iterable[Rule], text: str) -> str:
    """The text under each rule in turn."""
    present = set(text)
    for signs, pattern, mask in rules:
        if not present.isdisjoint(signs) and (new := pattern.sub(mask, text)) != text:
            text, present = new, set(new)
    return text


def without_fillers(mask: str) -> str:
    """What a mask reads as."""
    return mask.replace(HIDDEN, "").replace(REST, "").replace(END, "")
