"""Choosing a predicate's sense among those that its word can have."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import lemminflect

from cxg.english.words import lemma
from cxg.frames import Roleset
from cxg.neural.inventory import Inventory, form
from cxg.neural.tagging import Scores

PARTICLE_REACH = 8
SURE = 0.5

_WORD_CLASSES = {"v": "VERB", "n": "NOUN", "adj": "ADJ"}


def with_frame_files(inventory: Inventory, rolesets: Mapping[str, Roleset]) -> Inventory:
    """The inventory, with each inflection of each English alias leading to its rolesets."""
    listed = defaultdict(set)
    for name, roleset in rolesets.items():
        for alias, word_class in roleset.aliases:
            lemma, tag = alias.partition("_")[0], _WORD_CLASSES[word_class]
            inflections = lemminflect.getAllInflections(lemma, tag)
            if not inflections and word_class != "adj":
                inflections = lemminflect.getAllInflectionsOOV(lemma, tag)
            for word in {lemma}.union(*inflections.values()):
                if name not in inventory.attested.get(word, ()):
                    listed[word].add(name)
    return replace(inventory, listed={word: sorted(listed[word]) for word in sorted(listed)})


def choose_sense(
    inventory: Inventory, scores: Scores, tokens: Sequence[str], head: int, verb: Iterable[int]
) -> tuple[str, bool]:
    """The sense of the word at `head`, and whether it is made up from the word's lemma.

    A word that the inventory does not know, such as one of another language, may have any sense.
    A sense such as give_up.07 needs its particle nearby, and wins if the role decoder has put that
    particle among the predicate's words, `verb`.
    """
    word = form(tokens[head])
    candidates = inventory.attested.get(word, []) + inventory.listed.get(word, [])
    if not candidates:
        if inventory.listed and scores.max() < math.log(SURE):
            return re.sub(r"\s|^$", "_", lemma(word, "VBD")) + ".01", True
        return inventory.senses[int(scores.argmax())], False

    following = [form(token) for token in tokens[head + 1 : head + 1 + PARTICLE_REACH]]
    joined = [form(tokens[index]) for index in verb if index != head]

    def merit(sense: str) -> tuple[bool, bool, float]:
        particle = sense.rpartition(".")[0].split("_")[1:2] if inventory.listed else []
        number = inventory.sense_numbers.get(sense)
        return (
            set(particle) <= set(following) or "_".join(particle) in word,
            any(each in joined for each in particle),
            -math.inf if number is None else scores[number],
        )

    return max(candidates, key=merit), False
