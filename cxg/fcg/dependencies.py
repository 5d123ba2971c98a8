"""A transient structure for a dependency tree: each word stands in the phrase that it heads.

    Dogs chased the cat        root[ nsubj[Dogs]  chased  obj[ det[the] cat ] ]

A phrase's class is its head's relation, and a word fills a slot as `head`. A phrase may have gaps,
so it is placed where its head is: that is its `start` and `end`, while its `words` are all that it
covers. So whatever compares the places of units works on both kinds of tree.
"""

import unicodedata
from collections.abc import Container, Iterator, Sequence

from cxg.fcg.units import HEAD, InitialStructure, Unit

RELATION, MORPH = "relation", "morph"  # features of each word, as in `nsubj` and `case:nom`


class DependencyStructure(InitialStructure):
    """Its `phrases` are the root, and then one for each word."""

    def covering(self, start: int, end: int, predicate: Unit | None = None) -> Unit | None:
        """The phrase of the span's topmost word, or just that word if the predicate is below it."""
        if not (words := [word for at in range(start, end) if (word := self.word_at(at))]):
            return None
        word = min(words, key=lambda word: len([*ancestors(word)])) if words[1:] else words[0]
        return word if predicate and word.parent in [*ancestors(predicate)] else word.parent

    def stretch(self, unit: Unit, apart: Container[Unit]) -> tuple[int, int]:
        """The unbroken tokens round a unit's head that depend on it, and on no word of `apart`."""
        covered, waiting = set(), [unit.head.parent or unit]
        while waiting:
            if not (inner := waiting.pop()).children:
                covered.add(inner.start)
            waiting += [c for c in inner.children if c.head is unit.head or c.head not in apart]
        start, end = unit.start, unit.end
        while start - 1 in covered:
            start -= 1
        while end in covered:
            end += 1
        while start < unit.start and _only_parts(self.words[start].word):
            start += 1
        while end > unit.end and _only_parts(self.words[end - 1].word):
            end -= 1
        return start, end


def ancestors(unit: Unit) -> Iterator[Unit]:
    """The phrases that a unit is in, from its parent up."""
    while unit.parent:
        yield (unit := unit.parent)


def dependents(word: Unit) -> list[Unit]:
    """The phrases that depend on a word, in sentence order."""
    return [unit for unit in (word.parent or word).children if unit.slot_class != HEAD]


def morph(word: Unit, names: Sequence[str]) -> str:
    """What a word's morphology says under these names."""
    said = dict([value.split(":", 1) for value in word.features.get(MORPH, ())])
    return "_".join([said[name] for name in names if name in said])


def _only_parts(word: str) -> bool:
    """Whether a word is a comma, a stop or a dash, in any script."""
    names = [unicodedata.name(sign, "") for sign in word]
    marks = ("COMMA", "STOP", "COLON", "DASH", "HYPHEN", "QUESTION", "EXCLAMATION", "ELLIPSIS")
    return all(any(mark in name for mark in marks) for name in names)
