"""The attributes of a word in each of its senses."""

import math
from bisect import bisect
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cxg.fcg.units import InitialStructure
from cxg.grammar.weights import Keys
from cxg.heuristics import dependencies
from cxg.heuristics.attributes import AMOUNTS, MANY, PREDICATE
from cxg.heuristics.features import ROLESET, STEM, WORDING, Features, Floats
from cxg.search.candidates import Openings
from cxg.search.index import Senses
from cxg.search.units import NONE, ints

_OWN = (
    *ROLESET,
    "lexical",  # the construction's name
    "times seen",  # with this sense
    "standing",  # the sense's share of the word's frames
)
SENSE_ATTRIBUTES = (
    *PREDICATE,
    WORDING,
    *dependencies.PREDICATE,
    *_OWN,
    "object evokes",  # how often, as a noun
    "described words",  # how many of the sentence's the roleset's definition has
    "described preposition",  # the role whose description has the first preposition
)

_STANDINGS = ("rare", "uncommon", "common", "usual", "nearly always")


class _Known(NamedTuple):
    """What a word's senses are in any sentence."""

    numbers: Floats  # for each, the ids of `_OWN` and then the heuristics
    stems: dict[str, tuple[int, ...]]  # the places of the senses whose definitions have it


class SenseFeatures(Features):
    """Makes the columns of `SENSE_ATTRIBUTES`."""

    def __call__(self, openings: Openings) -> tuple[Keys, Floats]:
        """The ids with a column for each opening, and the heuristics with a row for each."""
        units, size = openings.units, len(openings)
        shared = self._predicates(units)
        nothing = [NONE] * len(units.predicates)  # in a dependency tree
        markers, place = shared.get("first preposition", nothing), units.place.tolist()
        stems, owner = [*map(_content_stems, units.structures)], units.owner
        numbers, overlaps, prepositions = [], list[int](), list[str]()
        for word, _, senses in openings.entries:
            known = self._known.get(senses.key) or self._describe(senses)
            numbers.append(known.numbers)
            start, marker = len(prepositions), markers[place[word.row]][:STEM]
            prepositions += [NONE if word.word and marker != NONE else ""] * len(senses.ways)
            if word.word:
                for stem in known.stems.keys() & stems[owner[word.row]]:
                    if stem != word.lemma[:STEM]:
                        overlaps += [start + at for at in known.stems[stem]]
                for at in known.stems.get(marker, ()) if marker != NONE else ():
                    prepositions[start + at] = self._described(senses.rolesets[at])[marker]
        table = np.concatenate(numbers)
        counts = np.bincount(ints(overlaps), minlength=size).clip(max=MANY)
        counts[units.word[openings.word] == ""] = -1
        shared = shared | {"object evokes": self._evokes(shared.get("object", nothing))}
        ids = self._ids(shared, units.place[openings.word])
        ids |= zip(_OWN, table.T.astype(np.intp), strict=False)
        ids |= self._ids({"described words": [*AMOUNTS, ""]}, counts)
        ids |= self._ids({"described preposition": prepositions})
        return self._table(ids, size), table[:, len(_OWN) :]

    @cached_property
    def _known(self) -> dict[Hashable, _Known]:
        return {}

    def _describe(self, senses: Senses) -> _Known:
        lexical, held_out, numbers = senses.lexical, self.held_out.get, []
        total = lexical.frequency - held_out(lexical.name, 0)
        stems: dict[str, tuple[int, ...]] = {}
        for place, (*_, (sense, _, links)) in enumerate(senses.ways):
            seen = links[0] - held_out((lexical.category, sense.category), 0)
            standing = _STANDINGS[bisect((0.05, 0.2, 0.5, 0.9), seen / total)] if total else "new"
            own = self.encode([lexical.name, AMOUNTS[min(seen, MANY)], standing])
            frequency = math.log1p(sense.frequency - held_out(sense.name, 0))
            share = math.log((seen + 0.5) / (max(total, seen) + 1))
            numbers.append([*self._roleset(sense.roleset), *own, frequency, 0, share])
            for stem in self._described(sense.roleset):
                stems[stem] = (*stems.get(stem, ()), place)
        return self._known.setdefault(senses.key, _Known(np.array(numbers, np.float32), stems))


def _content_stems(structure: InitialStructure) -> set[str]:
    return {
        word.lemma[:STEM]
        for word in structure.words
        if word.syn_class in ("n", "v", "adj") and word.lemma not in ("be", "have", "do")
    }
