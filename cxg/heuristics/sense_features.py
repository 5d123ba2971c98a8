"""The attributes of a word in each of its senses, as rows of value ids."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.attributes.predicate import PREDICATE
from cxg.heuristics.attributes.roleset import ROLESET, STEM
from cxg.heuristics.attributes.values import NONE, amount
from cxg.heuristics.features import Encode, Features, Floats, as_table, context
from cxg.heuristics.weights import UNUSED, Keys

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Pairs = tuple[tuple[str, str], ...]  # each the names of a lexical and a sense construction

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

_STANDINGS = ("rare", "uncommon", "common", "usual", "nearly always")
_OBJECT, _PREPOSITION = map(PREDICATE.index, ("object", "first preposition"))


class SenseChoice(NamedTuple):
    """A word, and the ways in which it could evoke a frame."""

    structure: InitialStructure
    word: Unit
    candidates: Pairs


class SenseFeatures(Features):
    """Makes the rows of `SENSE_ATTRIBUTES`."""

    def __init__(self, grammar: "Grammar", encode: Encode, held_out: Mapping[Any, int]) -> None:
        super().__init__(grammar, encode, held_out)
        self._candidates = cache(self._describe)

    def rows(self, choices: Sequence[SenseChoice]) -> tuple[Keys, Floats]:
        """A row of ids, and one of heuristics, for each candidate of each choice."""
        shared: list[int] = []
        own, heuristics, matches = [], [], list[str]()
        sentence, stems = None, set[str]()
        for structure, word, candidates in choices:
            values = context(structure, word)
            shared += self.encode(values)
            shared.append(self.evokes(values[_OBJECT]))
            rows, scores, definitions = self._candidates(candidates)
            own.append(rows)
            heuristics.append(scores)
            if structure is not sentence:
                sentence, stems = structure, _content_stems(structure)
            if not word.word:
                matches += ["", ""] * len(rows)
                continue
            others, preposition = stems - {word.lemma[:STEM]}, values[_PREPOSITION][:STEM]
            for described in definitions:
                matches.append(amount(len(others.intersection(described))))
                matches.append("" if preposition == NONE else described.get(preposition, NONE))
        repeated = as_table(shared, len(choices)).repeat([len(rows) for rows in own], 0)
        matched = as_table(self.encode(matches), len(repeated))
        unused = np.full((len(repeated), 1), UNUSED)
        ids = np.hstack([repeated, np.concatenate(own), matched, unused])
        return ids, np.concatenate(heuristics)

    def _describe(self, pairs: Pairs) -> tuple[Keys, Floats, list[dict[str, str]]]:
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
        return np.array(rows, np.int64), np.array(heuristics, np.float32), definitions


def _content_stems(structure: InitialStructure) -> set[str]:
    return {
        word.lemma[:STEM]
        for word in structure.words
        if word.syn_class in ("n", "v", "adj") and word.lemma not in ("be", "have", "do")
    }
