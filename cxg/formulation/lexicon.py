"""The words that can say a roleset, and what a patch adds to them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from cxg.constructions.construction import GUESSED_ROLESET, Construction, Kind
from cxg.english.words import lemma, plain
from cxg.errors import CxgError
from cxg.fcg.match import members
from cxg.fcg.parts import Choice, Feature, Operator
from cxg.fcg.tokens import suggestion
from cxg.formulation.meaning import Meaning
from cxg.formulation.turning import Unusable, is_meaning, turned
from cxg.formulation.usage import Usage
from cxg.grammar.storage import bundled_written

WORD_CLASSES = ("v", "adj")  # that can head a clause, the better first
OTHER_WORD = -2.5  # the score of the second word for a roleset
RAREST = 0.1  # of the roleset's uses: a rarer word is a slip of the corpus


class Word(NamedTuple):
    """A word, with the constructions that lead to it from a roleset."""

    lemma: str
    steps: list[Construction]
    score: float


class Lexicon:
    """A grammar's senses, words and corrections, to be turned round."""

    def __init__(self, usage: Usage) -> None:
        self.grammar = grammar = usage.grammar
        self.usage, self.senses = usage, usage.senses
        self._turned = cache(self._turn)
        sets = [name for name, each in grammar.sets.items() if each.formulation]
        conditions = [
            f for name in sets for c in grammar.members(name) for f in c.parts.conditional
        ]
        self._read = {name for each in conditions for name in each.path}
        self._patched = [c for c in grammar.inventory.values() if self._is_patched(c)]

    def turned(self, construction: Construction) -> Construction:
        """The construction with its parts turned round."""
        return self._turned(construction.name)

    def words(self, meaning: Meaning, unused: dict[str, str]) -> list[Word]:
        """The best first: the word that the frame had, or else the one that names the roleset."""
        entries = [
            entry for entry in self._entries(meaning) if self._is_usable(entry[0][0], unused)
        ]
        had = meaning.origin.features.get("had-class")
        for word_class in sorted(WORD_CLASSES, key=lambda each: each != had):
            alike = [e for e in entries if (self._said(e[0][0], "word-class") or "v") == word_class]
            if found := self._ranked(meaning, alike):
                return found
        if entries or meaning.roleset in self.senses:
            others = ", ".join(steps[0].name for steps, _ in entries) or "no word"
            raise CxgError(f"no verb or adjective can say {meaning.roleset}: it has {others}")
        stem = _stem(meaning.roleset)
        others = ", ".join(sorted(name for name in self.senses if _stem(name) == stem))
        hint = f": {stem} has {others}" if others else suggestion(meaning.roleset, self.senses)
        raise CxgError(f"the grammar has no roleset {meaning.roleset}{hint}")

    def corrections(
        self, meaning: Meaning, word: Word, unused: dict[str, str]
    ) -> list[Construction]:
        """Those of a patch that give or take roles of this roleset and word."""
        labels = {"roleset", *[label.lower() for label, _ in meaning.roles]}
        return [
            c
            for c in self._patched
            if not self._values(c.parts.contributing, "roleset", c)
            if meaning.roleset
            in (self._values(c.parts.conditional, "roleset", c) or [meaning.roleset])
            if word.lemma in (self._values(c.parts.conditional, "lemma", c) or [word.lemma])
            if any(each.path[0] in labels for each in c.parts.contributing)
            if self._is_usable(c, unused)
        ]

    def _is_patched(self, c: Construction) -> bool:
        """Whether it is a written construction or a structure that nothing was learned for."""
        if (
            c.frequency
            or c.kind in (Kind.LEXICAL, Kind.SENSE)
            or c.name in bundled_written().inventory
        ):
            return False
        gives = any(is_meaning(each.path[0]) for each in c.parts.contributing)
        return gives and not self.grammar.sets[c.set].formulation

    def _turn(self, name: str) -> Construction:
        construction = self.grammar.inventory[name]
        return replace(construction, written=turned(construction.parts, self.grammar.classes))

    def _is_usable(self, c: Construction, unused: dict[str, str]) -> bool:
        try:
            merged = {each.path[0] for each in self.turned(c).parts.contributing}
            if c.written and (unread := merged - self._read - {"has-part"}):
                raise Unusable(
                    f"it asks for {min(unread)}, which no formulation set puts into words"
                )
            if c.weight > 0 and (found := self._said(c, "word-class")) not in ("", *WORD_CLASSES):
                raise Unusable(f"its word is of the class {found}, which cannot head a clause")
        except Unusable as why:
            unused[c.name] = str(why)
        return c.name not in unused

    def _values(self, features: tuple[Feature, ...], name: str, c: Construction) -> frozenset[str]:
        """The words that some of a construction's features have for its first unit."""
        for unit, path, operator, value in features:
            is_it = (unit, path) == (c.parts.anchor, (name,)) and operator is not Operator.IS_NOT
            if is_it and isinstance(value, Choice):
                return members(value, self.grammar.classes)
        return frozenset()

    def _said(self, c: Construction, name: str) -> str:
        return min(self._values(self.turned(c).parts.contributing, name, c), default="")

    def _entries(self, meaning: Meaning) -> Iterator[tuple[list[Construction], int]]:
        """A word with its sense, and the weight of their link."""
        is_guess = meaning.guessed and meaning.roleset not in self.senses
        for sense in self.senses.get(GUESSED_ROLESET if is_guess else meaning.roleset, ()):
            for name, link in self.grammar.network.neighbours(sense.category or "").items():
                if (word := self.grammar.inventory.get(name)) and word.kind is Kind.LEXICAL:
                    yield [word] if is_guess else [word, sense], link
        for c in self._patched:
            if meaning.roleset in self._values(c.parts.contributing, "roleset", c):
                yield [c], 1

    def _ranked(
        self, meaning: Meaning, entries: list[tuple[list[Construction], int]]
    ) -> list[Word]:
        stem, had = _stem(meaning.roleset), plain(meaning.predicate).lower().partition(" ")[0]
        total = sum([link for _, link in entries])
        ranked = []
        for steps, link in entries:
            word = steps[0]
            asked = min(self._values(word.parts.conditional, "roleset", word), default="")
            base = self._said(word, "say") or _stem(asked) or stem
            particle = self._said(word, "say-particle")
            is_named = "_".join(filter(None, [base, particle])) == stem
            is_taught = word.weight > 0 or (link > 0 and not word.frequency)
            is_usual = is_named or is_taught or link > RAREST * total
            was_said = is_usual and had and base in (had, lemma(had, "VBD"))
            if verb := meaning.origin.verb:
                was_said = (base, particle) == (verb, meaning.origin.particle)
            rank = word.weight >= 0, bool(was_said), is_named, link + word.weight
            ranked.append((rank, is_taught or (is_named and not verb), base, steps))
        ranked.sort(key=lambda each: each[0], reverse=True)
        kept = [each[2:] for place, each in enumerate(ranked) if each[1] or not place]
        return [Word(*each, OTHER_WORD * math.log2(place)) for place, each in enumerate(kept, 1)]


def _stem(roleset: str) -> str:
    return roleset.rpartition(".")[0]
