"""Units: the words and phrases of a sentence, as constructions see them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cxg.parser.heads import WordVectors

WORD_FEATURES = ("lemma", "particle", "marker", "string")

_NOMINAL = {"n", "name", "pron", "np", "nml", "nx"}
# For a phrase's class, the classes of its head child, from the most to the least telling.
_HEADS = {
    "vp": ({"v"}, {"vp"}, {"md", "to"}),
    "s": ({"vp"}, {"s"}, {"adjp", "np", "pp"}),
    "sq": ({"vp"}, {"v"}, {"sq"}),
    "sinv": ({"vp"}, {"v"}),
    "sbar": ({"s", "sq", "sinv", "sbar"},),
    "sbarq": ({"sq", "s"},),
    "pp": ({"in", "to"}, {"pp", "v"}),
    "whpp": ({"in", "to"},),
    "adjp": ({"adj"}, {"adjp"}, {"v"}),
}


class Unit:
    """A word or a phrase. Tokens `start` up to but not including `end` are its span."""

    __slots__ = (
        *("start", "end", "label", "syn_class", "slot_class", "parent", "children"),
        *("word", "lemma", "particle", "near_misses", "is_near_miss", "_head"),
    )

    def __init__(self, label: str, syn_class: str, start: int, end: int) -> None:
        self.label = label  # the treebank's tag or phrase label
        self.syn_class = syn_class
        self.slot_class = syn_class  # with the voice, and with a lone noun counting as np
        self.start = start
        self.end = end
        self.parent: Unit | None = None
        self.children: list[Unit] = []
        self.word = ""  # in lower case; empty for a phrase, and in a skeleton
        self.lemma = ""  # of a word, or of a phrase of one word
        self.particle: Unit | None = None
        self.near_misses: tuple[Unit, ...] = ()  # phrases that the parser almost put below it
        self.is_near_miss = False
        self._head: Unit | None = None

    def __repr__(self) -> str:
        return f"<{self.slot_class} {self.start}-{self.end} {self.string!r}>"

    @property
    def voice(self) -> str | None:
        if self.syn_class != "vp":
            return None
        return "passive" if self.slot_class == "vp-passive" else "active"

    @property
    def words(self) -> list["Unit"]:
        found, waiting = [], [self]
        while waiting:
            unit = waiting.pop()
            if unit.children:
                waiting += reversed(unit.children)
            else:
                found.append(unit)
        return found

    @property
    def string(self) -> str:
        return " ".join([unit.word for unit in self.words]).strip()

    @property
    def marker(self) -> str:
        """The preposition of a prepositional phrase, or the subordinator of a clause."""
        if self.syn_class not in ("pp", "whpp", "sbar", "s"):
            return ""
        unit = self
        while unit.children:
            for child in unit.children:
                if child.syn_class in ("in", "to", "whadvp", "whnp", "whpp"):
                    return child.head.lemma
            unit = unit.children[0]
            if unit.syn_class not in ("pp", "sbar", "s", "vp"):
                break
        return unit.lemma if self.syn_class == "pp" else ""  # "including", "according"

    @property
    def head(self) -> "Unit":
        """The word that says most about what the unit is."""
        if self._head is None:
            unit = self
            while unit.children and unit._head is None:
                unit = unit._head_child()
            self._head = unit._head or unit
        return self._head

    def feature(self, name: str) -> str:
        """The value of one of `WORD_FEATURES`."""
        if name == "particle":
            return self.particle.lemma if self.particle else ""
        value: str = getattr(self, name)
        return value

    def _head_child(self) -> "Unit":
        children = self.children
        if len(children) == 1:
            return children[0]
        if self.syn_class in _NOMINAL or self.syn_class in ("whnp", "advp", "qp"):
            nouns = [child for child in children if child.syn_class in ("n", "name", "pron")]
            if nouns or children[0].syn_class not in _NOMINAL:
                return (nouns or [c for c in children if c.syn_class != "punct"] or children)[-1]
        for classes in _HEADS.get(self.syn_class, ()):
            for child in children:
                if child.syn_class in classes:
                    return child
        return next((child for child in children if child.syn_class != "punct"), children[0])


@dataclass(slots=True, eq=False)
class InitialStructure:
    """The transient structure before any construction applies: a tree of units."""

    root: Unit
    words: list[Unit]
    phrases: list[Unit]
    vectors: "WordVectors | None" = None
    contexts: dict[Unit, list[str]] = field(default_factory=dict)  # kept for the learned heuristic

    def word_at(self, token: int) -> Unit | None:
        inside = self.root.start <= token < self.root.end
        return self.words[token - self.root.start] if inside else None

    def covering(self, start: int, end: int) -> Unit | None:
        """The topmost unit with exactly this span, if it is a constituent or a near miss."""
        unit = self.word_at(start)
        found = None
        while unit is not None and unit is not self.root and unit.start == start:
            found = unit if unit.end == end else found
            unit = unit.parent
        if found is None:
            missed = (miss for phrase in self.phrases for miss in phrase.near_misses)
            found = next((m for m in missed if m.start == start and m.end == end), None)
        return found
