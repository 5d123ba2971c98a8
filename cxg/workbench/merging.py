"""Two edits of one patch, joined statement by statement."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from cxg.brackets import COMMENT

NOT_MERGED = "Not merged, since the same lines were changed elsewhere"


class _Hunk(NamedTuple):
    """What takes the place of the statements from `start` up to `end`."""

    start: int
    end: int
    new: list[str]


def merged(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    r"""`theirs` with all that `ours` changed in `base`, and whether the two clashed.

    Where they did, theirs holds, and ours follows as a comment, so that nothing is lost.

    >>> merged("a\nb\n", "A\nb\n", "a\nb\nc\n")
    ('A\nb\nc\n', False)
    """
    if base == theirs:
        return ours, False
    old, clashed = _statements(base), False
    hunks = list(others := _hunks(old, theirs))
    for own in _hunks(old, ours):
        if own in others:
            continue
        if ends := [h.end for h in others if h.start < own.end and own.start < h.end]:
            own, clashed = _Hunk(max(ends), max(ends), [set_aside(NOT_MERGED, *own.new)]), True
        hunks.append(own)
    result, done = [], 0
    for start, end, new in sorted(hunks, key=lambda hunk: hunk[:2]):
        result += [*old[done:start], *new]
        done = max(done, end)
    return "".join(result + old[done:]), clashed


def added(base: str, text: str) -> str:
    """The statements that an edit brought."""
    return "".join([new for hunk in _hunks(_statements(base), text) for new in hunk.new])


def set_aside(why: str, *statements: str) -> str:
    """Lines as comments, under the reason. A second mark keeps an example from being tested."""
    lines = [f"{COMMENT} {COMMENT} {line}\n" for line in "".join(statements).splitlines() if line]
    return f"{COMMENT} {why}:\n{''.join(lines)}" if lines else ""


def _statements(text: str) -> list[str]:
    """Each line, with the indented ones that continue it."""
    return re.findall(r".*\n(?:[ \t]+\S.*\n)*", text.removesuffix("\n") + "\n") if text else []


def _hunks(old: list[str], text: str) -> list[_Hunk]:
    new = _statements(text)
    codes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [_Hunk(a, b, new[c:d]) for code, a, b, c, d in codes if code != "equal"]
