"""The attributes of a word in each of its senses, as rows of value ids."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cxg.fcg.openings import Pairs, SenseChoice
from cxg.fcg.units import InitialStructure
from cxg.heuristics.attributes.predicate import PREDICATE
from cxg.heuristics.attributes.roleset import ROLESET, STEM
from cxg.heuristics.attributes.values import MANY, NONE, amount
from cxg.heuristics.features import Encode, Features, Floats, as_table, context
from cxg.heuristics.weights import UNUSED, Keys

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

SENSE_ATTRIBUTES = (
    *PREDICATE,
    "object evokes",  # how often, as a noun
    *ROLESET,
    "lexical",  # the construction's name
    "times seen",  # with this sense
    "standing",  # the sense's share of the word's frames
    "described words",  # how many of the sentence's the roleset's definition has
    "described preposition",  # the role whose description has the first preposition
)

_HIDDEN = -1  # in place of a count of words, in a skeleton
_STANDINGS = ("rare", "uncommon", "common", "usual", "nearly always")
_OBJECT, _PREPOSITION = map(PREDICATE.index, ("object", "first preposition"))


class _Candidates(NamedTuple):
    """What a word's candidates are in any sentence."""

    ids: Keys
    heuristics: Floats
    definitions: list[dict[str, str]]
    describing: dict[str, list[int]]  # for a stem, the candidates whose definitions have it


class SenseFeatures(Features):
    """Makes the rows of `SENSE_ATTRIBUTES`."""

    def __init__(self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int]) -> None:
        super().__init__(grammar, encode, held_out)
        self._candidates = cache(self._describe)
        self._amounts = np.array(encode([*map(amount, range(MANY + 1)), ""]))

    def rows(self, choices: Sequence[SenseChoice]) -> tuple[Keys, Floats]:
        """A row of ids, and one of heuristics, for each candidate of each choice."""
        shared: list[int] = []
        own, sizes, overlaps, prepositions = [], [], list[int](), list[int]()
        sentence, stems = None, set[str]()
        for structure, word, pairs in choices:
            values = context(structure, word)
            shared += self.encode(values)
            shared.append(self.evokes(values[_OBJECT]))
            own.append(candidates := self._candidates(pairs))
            sizes.append(len(pairs))
            if structure is not sentence:
                sentence, stems = structure, _content_stems(structure)
            start, preposition = len(overlaps), values[_PREPOSITION][:STEM]
            overlaps += [0 if word.word else _HIDDEN] * len(pairs)
            if word.word:
                for stem in candidates.describing.keys() & stems - {word.lemma[:STEM]}:
                    for place in candidates.describing[stem]:
                        overlaps[start + place] += 1
            if word.word and preposition != NONE:
                roles = [each.get(preposition, NONE) for each in candidates.definitions]
                prepositions += self.encode(roles)
            else:
                prepositions += self._amounts[_HIDDEN:].tolist() * len(pairs)
        columns: list[Any] = [
            as_table(shared, len(choices)).repeat(sizes, 0),
            np.concatenate([each.ids for each in own]),
            self._amounts[np.minimum(overlaps, MANY)],
            prepositions,
            np.full(len(overlaps), UNUSED),
        ]
        return np.column_stack(columns), np.concatenate([each.heuristics for each in own])

    def _describe(self, pairs: Pairs) -> _Candidates:
        rows, heuristics, definitions = [], [], []
        for names in pairs:
            lexical, sense = (self.grammar.inventory[name] for name in names)
            seen, total = self._link(lexical.category, sense.category), self._frequency(lexical)
            share = (seen + 0.5) / (max(total, seen) + 1)
            standing = _STANDINGS[bisect((0.05, 0.2, 0.5, 0.9), seen / total)] if total else "new"
            own = self.encode([lexical.name, amount(seen), standing])
            rows.append([*self.roleset(sense.roleset or ""), *own])
            heuristics.append((math.log1p(self._frequency(sense)), 0.0, math.log(share)))
            definitions.append(self.described(sense.roleset or ""))
        describing: dict[str, list[int]] = {}
        for place, stems in enumerate(definitions):
            for stem in stems:
                describing.setdefault(stem, []).append(place)
        arrays = np.array(rows, np.int64), np.array(heuristics, np.float32)
        return _Candidates(*arrays, definitions, describing)


def _content_stems(structure: InitialStructure) -> set[str]:
    return {
        word.lemma[:STEM]
        for word in structure.words
        if word.syn_class in ("n", "v", "adj") and word.lemma not in ("be", "have", "do")
    }
