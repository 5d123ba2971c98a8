"""The attributes of words and units in a dependency tree, as `attributes` has them for phrases.

They name no tag, relation or case. Where one matters more than others, the grammar's `Scheme` says
which: "dependent 1" is the one in the relation that most often has a role, mostly the subject.
"""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from cxg.fcg.dependencies import MORPH, dependents, morph
from cxg.fcg.units import Unit
from cxg.grammar.tree_rules import Scheme
from cxg.heuristics.attributes import AMOUNTS, MANY, Attributes
from cxg.search.units import NO_UNIT, NONE, Ints, Units, ints, rows_of

RANKED = 5  # relations have attributes of their own
BAGS = 6  # an attribute has one value, so a word's many dependents are dealt out among so many


class DependencyAttributes:
    """Has the three functions of `cxg.heuristics.attributes` that depend on the kind of tree."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme

    def of_predicates(self, units: Units) -> Attributes:
        """Each word that may evoke a frame, what depends on it, and what it depends on."""
        words, rows, scheme = units.predicates, rows_of(units.predicates), self.scheme
        below, phrase = [*map(dependents, words)], units.parent[rows]
        governor = units.head[units.parent[phrase]] * ~units.are("top")[units.parent[phrase]]
        before, after = (units.word_at[units.start[rows] + step] for step in (-1, 1))
        found: Attributes = {
            "lemma": units.lemma[rows],
            "predicate word": units.word[rows],
            "predicate tag": units.label[rows],
            "predicate relation": units.label[phrase],
            "predicate marker": [word.marker or NONE for word in words],
            "predicate morphology": [*map(_morphology, words)],
            "voice": [morph(word, scheme.voices) or word.label for word in words],
            "ending": [word.lemma[-3:] for word in words],
            "beginning": [word.lemma[:3] for word in words],
            "governor": units.lemma[governor],
            "governor tag": units.label[governor],
            "dependents": [_joined(sorted({unit.label for unit in own})) for own in below],
            "main dependents": [self._main(own) for own in below],
            "previous word": units.lemma[before],
            "previous tag": units.label[before],
            "next word": units.lemma[after],
            "next tag": units.label[after],
            "bare before": [_bare(word, -1) for word in words],
            "bare after": [_bare(word, 1) for word in words],
        }
        for rank, relation in enumerate([*scheme.relations, *[""] * RANKED][:RANKED], 1):
            own = [next((u for u in each if u.label == relation), NO_UNIT) for each in below]
            found[f"dependent {rank}"] = [f"{relation} {unit.content.lemma}" for unit in own]
            found[f"marker {rank}"] = [
                f"{relation} {unit.marker or unit.head.label}" for unit in own
            ]
        marked = [[f"{u.label}:{u.marker}" for u in own] for own in below]
        worded = [[u.content.lemma for u in own if u.lemma.isalpha()] for own in below]
        for name, values in (("marked", marked), ("words", worded)):
            bags = [*map(_dealt, values)]
            found |= {f"{name} {at + 1}": [own[at] for own in bags] for at in range(BAGS)}
        return found

    def of_units(self, units: Units, rows: Ints) -> Attributes:
        """Each unit that may fill a role. The inner head looks past an adposition."""
        own = [units.all[row] for row in rows.tolist()]
        heads, inner = [u.head for u in own], [(u.head.parent or u).content for u in own]
        head, phrase = units.head[rows], units.parent[units.head[rows]]
        return {
            "class": units.slot_class[rows],
            "relation": units.label[phrase],
            "marker": [word.marker or word.label for word in heads],
            "case": [morph(word, self.scheme.cases[:1]) or word.label for word in inner],
            "morphology": [*map(_morphology, inner)],
            "head": units.lemma[head],
            "head word": units.word[head],
            "first word": units.word[head],  # of its place, by which `learn -g` knows it again
            "last word": units.word[head],
            "head tag": units.label[head],
            "inner head": [word.lemma for word in inner],
            "inner tag": [word.label for word in inner],
            "inner ending": [word.word[-2:] for word in inner],
            "long ending": [word.lemma[-3:] for word in inner],
            "inner beginning": [word.lemma[:4] for word in inner],
            "children": [_joined(sorted({u.label for u in dependents(word)})) for word in heads],
            "first bare": [_bare(word, -1, farthest=True) for word in heads],
            "bare words": [_bare(word, 1) for word in heads],
            "rank": [*map(_rank, own)],
            "left sister": units.slot_class[units.before(rows).last],
            "right sister": units.slot_class[units.after(rows).at(0)],
            "word before": units.lemma[units.word_at[units.start[rows] - 1]],
            "word after": units.lemma[units.word_at[units.end[rows]]],
            "host marker": [(unit.parent or unit).marker or NONE for unit in own],
            "host": units.lemma[units.parent[rows]],
        }

    def of_turns(self, units: Units, words: Ints, heights: Ints) -> Attributes:
        """The phrase in which each way turns down, so high above its word's own."""
        turns = units.parent[words]
        for level in range(heights.max(initial=0)):
            turns = np.where(heights > level, units.parent[turns], turns)
        heads = [units.all[row].head for row in turns.tolist()]
        return {
            "controller": [word.lemma for word in heads],
            "turn": [self._main(dependents(word)) for word in heads],
            "turn voice": [morph(word, self.scheme.voices) or word.label for word in heads],
        }

    def _main(self, units: Iterable[Unit]) -> str:
        return _joined(
            sorted({u.label for u in units}.intersection(self.scheme.relations[:RANKED]))
        )


def _joined(values: Iterable[str]) -> str:
    return " ".join(values) or NONE


def _dealt(values: Iterable[str]) -> list[str]:
    """A value always falls into the same bag, and is mostly alone there."""
    bags: list[set[str]] = [set() for _ in range(BAGS)]
    for value in values:
        bags[crc32(value.encode(errors="replace")) % BAGS].add(value)
    return [" ".join(sorted(bag)) for bag in bags]


def _morphology(word: Unit) -> str:
    return " ".join([word.label, *word.features.get(MORPH, ())])


def _bare(word: Unit, side: int, farthest: bool = False) -> str:
    """The nearest two dependents of one word on one side, such as auxiliaries and particles."""
    own = [u for u in dependents(word) if (u.start - word.start) * side > 0 and not u.children[1:]]
    lemmas = [unit.lemma for unit in own[::side] if unit.lemma.isalpha()]
    return _joined(lemmas[-1:] if farthest else lemmas[:2])


def _rank(unit: Unit) -> str:
    alike = [other for other in (unit.parent or unit).children if other.label == unit.label]
    return f"{AMOUNTS[min(alike.index(unit) + 1, MANY)]} of {AMOUNTS[min(len(alike), MANY)]}"


_ANY, _NOTHING = DependencyAttributes(Scheme()), Units([], [])
PREDICATE = tuple(_ANY.of_predicates(_NOTHING))
UNIT = (*_ANY.of_units(_NOTHING, ints([])), *_ANY.of_turns(_NOTHING, ints([]), ints([])))
