"""What a text has said so far. It has a fixed size, and survives JSON, so that a run can resume."""

from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from cxg.documents.names import Name
from cxg.documents.ranker import TYPES, Guess
from cxg.sentence import Span

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Key = TypeVar("Key")
Kept = TypeVar("Kept")

NAMES = 1_000  # entities with a name that are remembered: those mentioned last
OTHERS = 300  # the same for other entities, and for nouns
ANTECEDENTS = 50  # mentions that a pronoun can reach back over


@dataclass(slots=True)
class Entity:
    """What is known of one referent."""

    referent: int
    label: str | None = None  # its fullest name, or else its first noun phrase
    name: Name | None = None
    settled: str | None = None  # its type, if constructions gave one
    guessed: tuple[float, ...] = (0.0,) * len(TYPES)  # summed over its names and nouns
    agreement: str | None = None  # male, female, neuter or plural, once the text has shown which
    usual_gender: str | None = None  # of its first name
    mentions: int = 0
    members: tuple[int, ...] = ()
    institution: bool = False

    @property
    def type(self) -> str:
        """Its type. Where no guess stands out, that is `other`."""
        if self.settled:
            return self.settled
        guessed = (0.0, *self.guessed[1:]) if self.agreement == "neuter" else self.guessed
        best = max(guessed)
        return TYPES[guessed.index(best)] if best > 0.4 * sum(guessed) else "other"

    def suits(self, gender: str) -> bool:
        """Whether it may be `male`, or `female`."""
        return (self.agreement or self.usual_gender) in (None, gender)


class Antecedent(NamedTuple):
    """A mention that a pronoun may go back to."""

    referent: int
    sentence: int
    start: int  # characters of the text
    end: int
    head: int
    kind: str
    function: str | None
    plural: bool
    quoted: bool
    nested: bool  # within another mention
    guess: Guess


class Speaker(NamedTuple):
    """Who spoke. The spans count from the start of the text."""

    cue: Span
    source: Span
    referent: int | None
    sentence: int  # in which they last spoke
    goes_on: bool = False  # their quotation was left open


@dataclass(slots=True)
class Memory:
    """The state of reading one text."""

    today: date | None = None
    sentences: int = 0
    tokens: int = 0
    characters: int = 0  # up to the end of the last sentence
    referents: int = 0
    named: dict[int, Entity] = field(default_factory=dict)
    unnamed: dict[int, Entity] = field(default_factory=dict)
    nouns: dict[str, tuple[int, tuple[str, ...]]] = field(default_factory=dict)  # with modifiers
    participants: dict[str, int] = field(default_factory=dict)  # the text's own I, we and you
    antecedents: list[Antecedent] = field(default_factory=list)
    speaker: Speaker | None = None
    last_date: str | None = None  # its value
    year: int | None = None  # of the last date that had both a month and a year

    def to_record(self) -> Any:
        """The memory as JSON."""
        return _adapter().dump_python(self, mode="json", exclude_defaults=True)

    @staticmethod
    def from_record(record: Any) -> "Memory":
        """The memory that `to_record` wrote. Anything else raises a `ValueError`."""
        return _adapter().validate_python(record)

    def entity(self, referent: int | None) -> Entity | None:
        """The entity with this number, unless it has been forgotten."""
        return self.named.get(referent or 0) or self.unnamed.get(referent or 0)

    def new(self) -> Entity:
        """An entity with the next number."""
        self.referents += 1
        return Entity(self.referents)

    def keep(self, entity: Entity) -> None:
        """Note that an entity has just been mentioned."""
        if entity.name:
            self.unnamed.pop(entity.referent, None)
            keep_last(self.named, entity.referent, entity, NAMES)
        else:
            keep_last(self.unnamed, entity.referent, entity, OTHERS)


@cache
def _adapter() -> "TypeAdapter[Memory]":
    from pydantic import TypeAdapter

    return TypeAdapter(Memory)


def keep_last(table: dict[Key, Kept], key: Key, value: Kept, size: int) -> None:
    """Put a value at a table's end, and drop its first if it is then too long."""
    table.pop(key, None)
    table[key] = value
    if len(table) > size:
        del table[next(iter(table))]
