"""A frame as its sentence with brackets, written and read.

    [ARG0 The vet] <ablated:ablate.01> [ARG1 the tumour] with a probe.

Angle brackets hold the predicate and its roleset, and square ones a label and its role. A bracket
or backslash of the sentence itself has a backslash before it, as has a # that starts the line.
"""

import re
from typing import NamedTuple

from cxg.errors import CxgError
from cxg.frames import Frame
from cxg.sentence import Sentence

COMMENT = "#"

_SPECIAL = re.compile(r"[\[\]<>\\]")
_PIECE = re.compile(r"\\(?P<escaped>[\[\]<>\\#])|\[\s*(?P<label>[^\s\[\]<>]*)\s*|(?s:.)")
_NOT_IN_LABEL = re.compile(r"[\s\[\]<>]")
_CLOSING = {"[": "]", "<": ">"}
_LITERAL = "write \\{} for the character itself"


class Malformed(CxgError):
    """A fault in a line of brackets. Columns count from 1."""

    def __init__(self, cause: str, column: int) -> None:
        super().__init__(cause, column)
        self.cause, self.column = cause, column

    def __str__(self) -> str:
        return f"column {self.column}: {self.cause}"


class Mark(NamedTuple):
    """A role's label or the predicate's roleset, and the characters of the text that have it."""

    name: str
    start: int
    end: int
    column: int  # of the name, in the line


class Marked(NamedTuple):
    """What a line says: its sentence without the brackets or outer spaces, and where they stood."""

    text: str
    predicate: Mark
    roles: tuple[Mark, ...]


def escaped(text: str) -> str:
    """Text on one line, in which nothing reads as a bracket."""
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))


def unescaped(text: str) -> str:
    """The text that `escaped` was given."""
    return re.sub(r"\\([\[\]<>\\#])", r"\1", text)


def bracketed(sentence: Sentence, frame: Frame) -> str:
    """The sentence, with the frame's predicate in angle brackets and its roles in square ones."""
    marks = [(role.span, f"[{_NOT_IN_LABEL.sub('_', role.label)} ", "]") for role in frame.roles]
    marks.append((frame.predicate, "<", f":{escaped(frame.roleset)}>"))
    line, done = "", 0
    for span, opening, closing in sorted(marks, key=lambda mark: mark[0].start):
        if span.start_char >= done:
            line += escaped(sentence.text[done : span.start_char])
            line += opening + escaped(span.text) + closing
            done = span.end_char
    line = (line + escaped(sentence.text[done:])).strip()
    return "\\" * line.startswith(COMMENT) + line


def read(line: str) -> Marked:
    """The text and marks of a line.

    >>> text, predicate, [role] = read("[ARG0 Sarah] <sleeps:sleep.01>.")
    >>> text, predicate[:3], role[:3]
    ('Sarah sleeps.', ('sleep.01', 6, 12), ('ARG0', 0, 5))
    """
    text: list[str] = []
    roles: list[Mark] = []
    predicate: Mark | None = None
    opened: re.Match[str] | None = None
    start, colon = 0, None
    for piece in _PIECE.finditer(line):
        sign, column = piece[0][0], piece.start() + 1
        if sign not in "[]<>":
            colon = (len(text), column) if sign == ":" else colon
            text.append(piece["escaped"] or sign)
        elif opened and sign != _CLOSING[opened[0][0]]:
            cause = f"this {opened[0][0]} is not closed before the {sign} in column {column}"
            raise Malformed(cause, opened.start() + 1)
        elif sign == "<" and predicate:
            raise Malformed(f"a line holds one predicate: {_LITERAL.format(sign)}", column)
        elif sign in _CLOSING:
            opened, start, colon = piece, len(text), None
        elif not opened:
            raise Malformed(f"this {sign} closes nothing: {_LITERAL.format(sign)}", column)
        elif sign == "]":
            if not opened["label"] or start == len(text):
                cause = f"a role is a label and its words, as in [ARG0 Sarah]: {_LITERAL}"
                raise Malformed(cause.format("["), opened.start() + 1)
            roles.append(Mark(opened["label"], start, len(text), opened.start("label") + 1))
            opened = None
        else:
            if not (colon and (roleset := "".join(text[colon[0] + 1 :]).strip())):
                raise Malformed("a colon and a roleset are due, as in <gave:give.01>", column)
            del text[colon[0] :]
            if not "".join(text[start:]).strip():
                raise Malformed("the predicate's words are due before the colon", colon[1])
            predicate, opened = Mark(roleset, start, len(text), colon[1] + 1), None
    if opened:
        sign = opened[0][0]
        raise Malformed(f"this {sign} is never closed: {_LITERAL.format(sign)}", opened.start() + 1)
    if not predicate:
        raise Malformed("no predicate is marked: write it as in <gave:give.01>", 1)
    indent = len(text) - len("".join(text).lstrip())
    predicate, *roles = [
        mark._replace(start=mark.start - indent, end=mark.end - indent)
        for mark in (predicate, *roles)
    ]
    return Marked("".join(text).strip(), predicate, tuple(roles))
