"""The two parts of a construction, each a list of features of units that variables stand for.

    ?noun class=n previous=?det   ?det number=?n          the conditional part
    => ?noun number=?n determiner=?det                    the contributing part

The conditional part starts from its first variable, and a feature leads to each further one.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Operator(StrEnum):
    """How a feature's values stand to the value that is written."""

    IS = "="  # matched: one of them is it. Merged: it becomes the only one, or the merge fails
    IS_NOT = "!="  # matched: none of them is it
    LINKED = "~="  # matched: the categorial network links each of them to it
    ADD = "+="  # merged: it joins them
    DROP = "-="  # merged: it leaves them
    REPLACE = ":="  # merged: it takes their place


@dataclass(frozen=True, slots=True)
class Choice:
    """Any of these words, or a member of these word classes. With neither, any value at all."""

    words: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Path:
    """What a variable stands for, or the values that features lead to from there."""

    variable: str
    features: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Term:
    """A predicate of a meaning, such as `receive(?y,?z)`."""

    name: str
    arguments: tuple[Path | Choice, ...]


ANY = Choice()


class Feature(NamedTuple):
    """`?verb object.headword=bean` is the unit `?verb`, a path of two features, `=` and a value."""

    unit: str
    path: tuple[str, ...]
    operator: Operator
    value: Choice | Path | Term

    @property
    def variables(self) -> list[str]:
        """Those that its value mentions."""
        values = self.value.arguments if isinstance(self.value, Term) else [self.value]
        return [value.variable for value in values if isinstance(value, Path)]


@dataclass(frozen=True)
class Parts:
    """What a construction matches, and what it then merges."""

    conditional: tuple[Feature, ...]
    contributing: tuple[Feature, ...]

    @property
    def anchor(self) -> str:
        """The variable from which matching starts."""
        return self.conditional[0].unit

    @cached_property
    def made(self) -> tuple[str, ...]:
        """The variables that only the contributing part has. Each stands for a new unit."""
        matched = {name for f in self.conditional for name in (f.unit, *f.variables)}
        return tuple(dict.fromkeys(f.unit for f in self.contributing if f.unit not in matched))
