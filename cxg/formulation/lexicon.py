"""The words that can say a roleset, and how good a choice each is."""

import math
from typing import NamedTuple

from cxg.english.words import lemma, plain
from cxg.errors import CxgError
from cxg.fcg.constructions import GUESSED_ROLESET, Construction, Kind
from cxg.fcg.spelling import choice_of
from cxg.fcg.tokens import suggestion
from cxg.formulation import backwards
from cxg.formulation.meaning import Meaning
from cxg.formulation.usage import Usage

WORD_CLASSES = ("v", "adj")  # that can head a clause, the better first
OTHER_WORD = -3.0  # the score of a word that is not the roleset's own, nor the frame's
RAREST = 0.1  # of the roleset's uses: a rarer word is a slip of the corpus


class Word(NamedTuple):
    """A sense and a lexical construction, run backwards."""

    sense: Construction
    lexical: Construction
    score: float


def words(meaning: Meaning, usage: Usage) -> list[Word]:
    """The best first: the word that the frame had, or else the one that names the roleset."""
    grammar, stem = usage.grammar, meaning.roleset.rpartition(".")[0]
    senses = usage.senses.get(meaning.roleset)
    if not senses and meaning.guessed:
        senses = usage.senses.get(GUESSED_ROLESET)
    if not senses:
        alike = sorted(name for name in usage.senses if name.rpartition(".")[0] == stem)
        hint = f": {stem} has {', '.join(alike)}" if alike else ""
        hint = hint or suggestion(meaning.roleset, usage.senses)
        raise CxgError(f"the grammar has no roleset {meaning.roleset}{hint}")
    linked = [
        (sense, word, weight)
        for sense in senses
        for name, weight in grammar.network.neighbours(sense.category or "").items()
        if (word := grammar.inventory.get(name)) and word.kind is Kind.LEXICAL
    ]
    for word_class in WORD_CLASSES:
        alike_words = [each for each in linked if _evoker(each[1])[0] == word_class]
        if found := _ranked(meaning, stem, alike_words):
            return found
    others = ", ".join(word.name for _, word, _ in linked) or "no word"
    raise CxgError(f"no verb or adjective says {meaning.roleset}: it is linked to {others}")


def _ranked(
    meaning: Meaning, stem: str, linked: list[tuple[Construction, Construction, int]]
) -> list[Word]:
    had = [plain(word).lower() for word in meaning.predicate.split()]
    total = sum([weight for _, _, weight in linked])
    ranked = []
    for sense, word, weight in linked:
        _, base, particle = _evoker(word)
        base = base or stem
        if not (said := backwards.word(word, base)):
            continue
        was_said = bool(had) and base in (had[0], lemma(had[0], "VBD"))
        is_named = "_".join(filter(None, [base, particle])) == stem
        is_taught = word.weight > 0 or (weight > 0 and not word.frequency)
        is_usual = is_named or is_taught or weight > RAREST * total
        rank = word.weight >= 0, was_said and is_usual, is_named, weight + word.weight
        ranked.append((rank, is_usual, backwards.sense(sense, meaning.roleset), said))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [
        Word(sense, word, OTHER_WORD * math.log2(place + 1))
        for place, (_, is_usual, sense, word) in enumerate(ranked)
        if is_usual or not place
    ]


def _evoker(word: Construction) -> tuple[str, str, str]:
    """Its class, lemma and particle."""
    _, syn_class, features = word.form.units[word.form.evoker]
    lemmas = choice_of(dict(features).get("lemma", "")).words
    return syn_class, next(iter(lemmas), ""), dict(features).get("particle", "")
