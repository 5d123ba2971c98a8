"""The words that can say a roleset, and how good a choice each is."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cxg.constructions.construction import GUESSED_ROLESET, Construction, Kind
from cxg.constructions.forms import choice_of
from cxg.constructions.spelling import FEE
from cxg.english.words import lemma, plain
from cxg.errors import CxgError
from cxg.fcg.tokens import suggestion
from cxg.formulation import backwards
from cxg.formulation.corrections import corrections
from cxg.formulation.meaning import Meaning
from cxg.formulation.usage import Usage

WORD_CLASSES = ("v", "adj")  # that can head a clause, the better first
OTHER_WORD = -2.5  # the score of the second word for a roleset
RAREST = 0.1  # of the roleset's uses: a rarer word is a slip of the corpus


class Word(NamedTuple):
    """The constructions that lead from a roleset to a word, and the corrections that may follow."""

    steps: list[Construction]
    corrections: list[Construction]
    score: float


class _Entry(NamedTuple):
    sense: Construction | None  # a correction needs none
    word: Construction
    link: int


class Lexicon:
    """A grammar's senses, words and corrections, to be run backwards."""

    def __init__(self, usage: Usage) -> None:
        self.grammar, self.senses = usage.grammar, usage.senses
        found = corrections(usage.grammar)
        self._evoking = [each for each in found if each.roleset]
        placing = [backwards.roles(c, conditions) for c, given, conditions in found if not given]
        self._placing = list(filter(None, placing))

    def words(self, meaning: Meaning) -> list[Word]:
        """The best first: the word that the frame had, or else the one that names the roleset."""
        entries = list(self._entries(meaning))
        for word_class in WORD_CLASSES:
            alike = [entry for entry in entries if _evoker(entry.word)[0] == word_class]
            if found := self._ranked(meaning, alike):
                return found
        if entries or meaning.roleset in self.senses:
            others = ", ".join(entry.word.name for entry in entries) or "no word"
            raise CxgError(f"no verb or adjective can say {meaning.roleset}: it has {others}")
        stem = _stem(meaning.roleset)
        others = ", ".join(sorted(name for name in self.senses if _stem(name) == stem))
        hint = f": {stem} has {others}" if others else suggestion(meaning.roleset, self.senses)
        raise CxgError(f"the grammar has no roleset {meaning.roleset}{hint}")

    def _entries(self, meaning: Meaning) -> Iterator[_Entry]:
        is_guess = meaning.guessed and meaning.roleset not in self.senses
        for sense in self.senses.get(GUESSED_ROLESET if is_guess else meaning.roleset, ()):
            for name, link in self.grammar.network.neighbours(sense.category or "").items():
                if (word := self.grammar.inventory.get(name)) and word.kind is Kind.LEXICAL:
                    yield _Entry(sense, word, link)
        yield from (_Entry(None, c, 1) for c, given, _ in self._evoking if given == meaning.roleset)

    def _ranked(self, meaning: Meaning, entries: list[_Entry]) -> list[Word]:
        stem, had = _stem(meaning.roleset), plain(meaning.predicate).lower().partition(" ")[0]
        total = sum([entry.link for entry in entries])
        ranked = []
        for sense, word, link in entries:
            _, base, particle = _evoker(word)
            base = base or stem
            if sense:
                asks = backwards.feature(FEE, "sense-category", word.category or "", "~=")
            else:
                asks = backwards.feature(FEE, "roleset", meaning.roleset.lower())
            if not (said := backwards.word(word, base, asks)):
                continue
            is_named = "_".join(filter(None, [base, particle])) == stem
            is_taught = word.weight > 0 or (link > 0 and not word.frequency)
            is_usual = is_named or is_taught or link > RAREST * total
            was_said = is_usual and had and base in (had, lemma(had, "VBD"))
            rank = word.weight >= 0, bool(was_said), is_named, link + word.weight
            steps = [backwards.sense(sense, meaning.roleset), said] if sense else [said]
            ranked.append((rank, is_usual, steps))
        ranked.sort(key=lambda each: each[0], reverse=True)
        kept = [steps for place, (_, is_usual, steps) in enumerate(ranked) if is_usual or not place]
        return [
            Word(steps, self._placing, OTHER_WORD * math.log2(place))
            for place, steps in enumerate(kept, 1)
        ]


def _stem(roleset: str) -> str:
    return roleset.rpartition(".")[0]


def _evoker(word: Construction) -> tuple[str, str, str]:
    """Its class, lemma and particle."""
    _, syn_class, features = word.form.units[word.form.evoker]
    lemmas = choice_of(dict(features).get("lemma", "")).words
    return syn_class, next(iter(lemmas), ""), dict(features).get("particle", "")
