"""How likely a teacher found the answers that it was not sure of.

A student that sees only the winners learns nothing of a sense that never wins in the text, and
takes each near tie for a certainty. What is not listed here was as good as certain.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

SLIGHT = 0.01  # a smaller chance is not worth keeping


class Chances(NamedTuple):
    """Each row ends with a probability. Words and spans are counted in the sentence."""

    phrases: Sequence[tuple[int, int, float]] = ()  # start, end
    evoking: Sequence[tuple[int, float]] = ()  # word
    senses: Sequence[tuple[int, str, float]] = ()  # word, roleset
    roles: Sequence[tuple[int, int, int, str, float]] = ()  # word, start, end, label

    def __or__(self, other: "Chances") -> "Chances":
        return Chances._make([*a, *b] for a, b in zip(self, other, strict=True))

    def beside(self, annotated: Collection[int]) -> "Chances":
        """Only those of the other words' frames, since annotation overrules a teacher."""
        return Chances._make(
            [(), *([row for row in rows if row[0] not in annotated] for rows in self[1:])]
        )
