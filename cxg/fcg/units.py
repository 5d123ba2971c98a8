"""Units with features: the words and phrases of a sentence, as constructions see them.

A feature has a tuple of values, and one that would have none is left out. Those in `BUILT_IN`
come from the tree, and constructions merge all others into `Unit.features`.

A parser offers more than its best tree, and that is in the structure too. A near miss is a phrase
that almost made it into the tree, which `holds` leads to. A second reading is a word under another
tag: it has its own class and lemma, and shares the word's parent and features.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

WORD_FEATURES = ("lemma", "particle", "marker", "string")
HEAD = "head"  # the class under which a word of a dependency tree fills a slot

Value = Any  # a string, a unit, or a term: a tuple of a name and its arguments


class Unit:
    """A word or a phrase. Tokens `start` up to but not including `end` are its span."""

    __slots__ = (
        *("start", "end", "label", "syn_class", "slot_class", "parent", "children"),
        *("word", "lemma", "marker", "particle", "head", "content", "features"),
        *("near_misses", "is_near_miss", "first", "second", "row"),
    )

    def __init__(self, label: str, syn_class: str, start: int, end: int) -> None:
        self.label = label  # the treebank's tag or phrase label
        self.syn_class = syn_class
        self.slot_class = syn_class  # the class under which it fills a slot
        self.start = start
        self.end = end
        self.parent: Unit | None = None
        self.children: list[Unit] = []
        self.word = ""  # in lower case; empty for a phrase, and in a skeleton
        self.lemma = ""  # of a word, or of a phrase of one word
        self.marker = ""  # the word that marks the phrase's function
        self.particle: Unit | None = None
        self.head = self  # the word that says most about what the unit is
        self.content = self  # the same, but looking past a marker
        self.features: dict[str, tuple[Value, ...]] = {}
        self.near_misses: tuple[Unit, ...] = ()  # phrases that the parser almost put below it
        self.is_near_miss = False
        self.first: Unit | None = None  # of a second reading: the word as the tree has it
        self.second: Unit | None = None
        self.row = 0  # in the table of its batch

    def __repr__(self) -> str:
        return f"<{self.slot_class} {self.start}-{self.end} {self.string!r}>"

    def subtree(self) -> Iterator["Unit"]:
        """The unit and all below it, from the top down and from left to right."""
        waiting = [self]
        while waiting:
            yield (unit := waiting.pop())
            waiting += unit.children[::-1]

    @property
    def words(self) -> list["Unit"]:
        """The words that it covers."""
        found, waiting = [], [self.first or self]
        while waiting:
            if (unit := waiting.pop()).children:
                waiting += unit.children[::-1]
            else:
                found.append(unit)
        return found

    @property
    def string(self) -> str:
        """Its words in lower case, with spaces between."""
        return " ".join([unit.word for unit in self.words]).strip()

    def feature(self, name: str) -> str:
        """The value of one of `WORD_FEATURES`."""
        if name == "particle":
            return self.particle.lemma if self.particle else ""
        value: str = getattr(self, name)
        return value

    def values(self, name: str) -> Sequence[Value]:
        """The values of any feature."""
        return BUILT_IN[name](self) if name in BUILT_IN else self.features.get(name, ())


def _before(unit: Unit) -> list[Unit]:
    if not (parent := unit.parent):
        return []
    if unit.is_near_miss or unit.first:
        return [sister for sister in reversed(parent.children) if sister.end <= unit.start]
    return parent.children[: parent.children.index(unit)][::-1]


def _after(unit: Unit) -> list[Unit]:
    if not (parent := unit.parent):
        return []
    if unit.is_near_miss or unit.first:
        return [sister for sister in parent.children if sister.start >= unit.end]
    return parent.children[parent.children.index(unit) + 1 :]


def _later(unit: Unit) -> list[Unit]:
    root = unit
    while root.parent:
        root = root.parent
    others = [other for each in root.subtree() for other in (each, *each.near_misses, each.second)]
    later = [other for other in others if other and other.start >= unit.end]
    if unit.head.slot_class != HEAD:
        return later
    inside = {*unit.subtree()}  # a phrase that stands where its head does may hold or be held
    return [other for other in later if other not in inside and unit not in other.subtree()]


def _word_beside(unit: Unit, sisters: Callable[[Unit], list[Unit]], end: int) -> list[Unit]:
    while not (found := sisters(unit)):
        if not unit.parent:
            return []
        unit = unit.parent
    unit = found[0]
    while unit.children:
        unit = unit.children[end]
    return [unit]


BUILT_IN: dict[str, Callable[[Unit], Sequence[Value]]] = {
    "class": lambda unit: (unit.syn_class,),
    "slot-class": lambda unit: (unit.slot_class,),
    "tag": lambda unit: (unit.label.lower(),),
    "word": lambda unit: (unit.word,) if unit.word else (),
    "lemma": lambda unit: (unit.lemma,) if unit.lemma else (),
    "string": lambda unit: (string,) if (string := unit.string) else (),
    "marker": lambda unit: (unit.marker,) if unit.marker else (),
    "headword": lambda unit: (unit.content.lemma,) if unit.content.lemma else (),
    "self": lambda unit: (unit,),
    "particle": lambda unit: (unit.particle,) if unit.particle else (),
    "head": lambda unit: (unit.head,),
    "content": lambda unit: (unit.content,),
    "parent": lambda unit: (unit.parent,) if unit.parent else (),
    "child": lambda unit: unit.children,
    "holds": lambda unit: () if unit.is_near_miss else (*unit.children, *unit.near_misses),
    "first": lambda unit: unit.children[:1],
    "last": lambda unit: unit.children[-1:],
    "before": _before,  # sisters, the nearest first
    "after": _after,
    "previous": lambda unit: _before(unit)[:1],
    "next": lambda unit: _after(unit)[:1],
    "word-before": lambda unit: _word_beside(unit, _before, -1),
    "word-after": lambda unit: _word_beside(unit, _after, 0),
    "leaf": lambda unit: unit.words,
    "precedes": _later,
}

# The built-in features that constructions may give while a tree is de-rendered, and their fields.
GIVEN: dict[str, tuple[str, type]] = {
    "slot-class": ("slot_class", str),
    "lemma": ("lemma", str),
    "marker": ("marker", str),
    "particle": ("particle", Unit),
}


@dataclass(slots=True, eq=False)
class InitialStructure:
    """A transient structure: a tree of units, into whose features constructions merge."""

    root: Unit
    words: list[Unit]
    phrases: list[Unit]
    vectors: Any = None  # the parser's, for a heuristic to use
    near_misses: list[Unit] = field(default_factory=list)
    readings: dict[Unit, float] = field(default_factory=dict)  # with their log-odds, at most 0
    units: list[Unit] = field(default_factory=list)  # from the top down, then those that were made
    evoking: list[Unit] | None = None  # the words that evoke a frame, if those are given

    def __post_init__(self) -> None:
        self.units = self.units or list(self.root.subtree())

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "InitialStructure":
        """Bare words, side by side, for a grammar that finds its own phrases."""
        root = Unit("TOP", "top", 0, len(words))
        for place, word in enumerate(words):
            root.children.append(unit := Unit("", "", place, place + 1))
            unit.parent, unit.word, unit.lemma = root, word.lower(), word.lower()
        return cls(root, list(root.children), [root])

    def dismantle(self) -> None:
        """Undo the units' cycles, so that they are freed without a costly garbage collection."""
        for unit in (*self.units, *self.readings, *self.near_misses):
            del unit.parent, unit.head, unit.content, unit.features, unit.second

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is merged meanwhile is taken back at the end."""
        saved = [(unit, unit.features.copy()) for unit in (*self.units, *self.near_misses)]
        count = len(self.units)
        yield
        del self.units[count:]
        for unit, features in saved:
            unit.features.clear()
            unit.features.update(features)

    def word_at(self, token: int) -> Unit | None:
        """The word at this place of the sentence, if the structure covers it."""
        inside = self.root.start <= token < self.root.end
        return self.words[token - self.root.start] if inside else None

    def covering(self, start: int, end: int, predicate: Unit | None = None) -> Unit | None:
        """The topmost unit with exactly this span, if it is a constituent or a near miss."""
        unit = self.word_at(start)
        found = None
        while unit is not None and unit is not self.root and unit.start == start:
            found = unit if unit.end == end else found
            unit = unit.parent
        return found or next(
            (m for m in self.near_misses if (m.start, m.end) == (start, end)), None
        )
