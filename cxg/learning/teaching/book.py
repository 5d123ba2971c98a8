"""A patch's text as lessons, which can be taken back, among lines that are never touched.

    # example: [ARG1 The dog] <kicked the bucket:die.01>.
    frame die.01 arg1(subject) kick(v) "the bucket"(object)
    # end of lesson 5c0fd2a1

The last line has a checksum. Statements that no longer fit it were edited, and are the user's own.
"""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cxg.brackets import COMMENT
from cxg.corpus.bracketed import EXAMPLE
from cxg.files import StrPath
from cxg.learning.teaching.examples import Example, read_example

KEPT = f"{COMMENT} example: "
END = f"{COMMENT} end of lesson "

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_STATEMENT = re.compile(r"(?m)^\S.*(?:\n[ \t].*)*")


class Entry(NamedTuple):
    """An example, and the statements under it that are still as the teacher wrote them."""

    example: Example
    statements: tuple[str, ...]
    text: str

    def having(self, statements: Sequence[str]) -> "Entry":
        """The same example with these statements."""
        heading = self.text.partition("\n")[0]
        lines = [heading, *statements, *[_end("\n".join(statements))] * bool(statements)]
        return Entry(self.example, tuple(statements), "\n".join(lines) + "\n")


@dataclass(frozen=True)
class Book:
    """Its pieces, one after another, are the text."""

    name: StrPath
    pieces: tuple[Entry | str, ...]

    @classmethod
    def read(cls, text: str, name: StrPath) -> "Book":
        """A comment without a predicate in it is only a comment."""
        return cls(name, tuple(_pieces(_LINE.findall(text), name)))

    @cached_property
    def text(self) -> str:
        """The whole patch."""
        return "".join([p if isinstance(p, str) else p.text for p in self.pieces])

    @cached_property
    def entries(self) -> list[Entry]:
        """Each example's place is the line that it now has."""
        entries, line = [], 1
        for piece in self.pieces:
            if isinstance(piece, Entry):
                example = piece.example._replace(place=f"{self.name}:{line}")
                entries.append(piece._replace(example=example))
            line += (piece if isinstance(piece, str) else piece.text).count("\n")
        return entries

    def with_example(self, example: Example) -> "Book":
        """A new lesson at the end, after a blank line."""
        ends = len(self.text) - len(self.text.rstrip("\n")) if self.text else 2
        entry = Entry(example, (), f"{KEPT}{example}\n")
        return replace(self, pieces=(*self.pieces, "\n" * (2 - ends), entry))

    def with_statement(self, statement: str) -> "Book":
        """One more statement in the lesson at the end."""
        *rest, last = self.pieces
        assert isinstance(last, Entry)
        return replace(self, pieces=(*rest, last.having([*last.statements, statement])))

    def without(self, statements: Collection[str]) -> "Book":
        """The same examples, without these statements."""
        pieces = [
            p.having([each for each in p.statements if each not in statements])
            if isinstance(p, Entry) and any(each in statements for each in p.statements)
            else p
            for p in self.pieces
        ]
        return replace(self, pieces=tuple(pieces))

    def without_examples_like(self, example: Example) -> "Book":
        """Without what was said of this word in this sentence. Any statements under it stay."""
        pieces: list[Entry | str] = []
        for piece in self.pieces:
            if isinstance(piece, str) or piece.example.subject != example.subject:
                pieces.append(piece)
            elif piece.statements:
                pieces += [f"{statement}\n" for statement in piece.statements]
            elif pieces[-1:] == ["\n"]:
                pieces.pop()
        return replace(self, pieces=tuple(pieces))


def name_in(statement: str) -> str:
    """The construction or roleset that a statement is about.

    >>> name_in("weight stir.01 4.5"), name_in('construction "a:b" "Why"')
    ('stir.01', 'a:b')
    """
    return statement.split()[1].strip('"')


def _pieces(lines: list[str], name: StrPath) -> Iterator[Entry | str]:
    starts = [at for at, line in enumerate(lines) if EXAMPLE.match(line)]
    yield from lines[: starts[0]] if starts else lines
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = EXAMPLE.sub(lambda found: " " * found.end(), lines[start], 1)
        example = read_example(line, name, start + 1)
        end = next((at for at in range(start, stop) if lines[at].startswith(END)), start)
        if lines[end].strip() != _end(body := "".join(lines[start + 1 : end])):
            body, end = "", start
        yield Entry(example, tuple(_STATEMENT.findall(body)), "".join(lines[start : end + 1]))
        yield from lines[end + 1 : stop]


def _end(statements: str) -> str:
    return f"{END}{zlib.crc32(' '.join(statements.split()).encode()):08x}"
