"""Which preposition a role's noun phrase takes, if any.

    feature preposition roleset=lend.01 role=ARG2 : to=2.1 none=0.9
    feature preposition tagged=LOC noun=table : on=1.45

The weights of all features that hold are added up. Some are of the roleset, some of the roles that
its frame file or VerbNet class makes alike, and some of the noun phrase. So a roleset that the
corpora lack behaves like those that it resembles.
"""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from cxg.fcg.units import Unit
from cxg.frames import CORE, Roleset
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import SCALE, UNKNOWN, UNUSED, Packer, Table

NONE = "none"  # the label of a bare noun phrase, and the role of a phrase that fills none
COUNTED = 0.3  # how much say the constructions have, beside the weights
UNSEEN = 0.005  # the share of a preposition that the constructions lack
ENDING = 3  # letters, which tell something of a new noun
FIRST_TAGS = 3  # which tell "May 5" from "May"

TEMPLATES = [
    ("role",),
    ("role", "other roles"),
    ("roleset", "role"),
    ("roleset", "role", "other roles"),
    ("roleset", "role", "noun"),
    ("roleset", "role", "noun tag"),
    ("tagged",),
    ("tagged", "description"),
    ("tagged", "verbnet"),
    ("tagged", "noun"),
    ("tagged", "noun tag"),
    ("tagged", "ending"),
    ("tagged", "first word"),
    ("tagged", "first word", "noun"),
    ("tagged", "word before"),
    ("tagged", "word after"),
    ("tagged", "noun", "word after"),
    ("tagged", "last word"),
    ("tagged", "first tags"),
    ("description",),
    ("noun",),
    ("first word",),
    ("first word", "noun"),
    ("first word", "noun tag"),
]


def role_attributes(
    name: str, roleset: Roleset | None, label: str, labels: Iterable[str]
) -> dict[str, str]:
    """What the features know of a role, in a frame that has these roles."""
    known = roleset or Roleset("", {}, {}, ())
    return {
        "roleset": name,
        "role": label,
        "other roles": " ".join(sorted(CORE.intersection(labels) - {label})) or NONE,
        "tagged": known.functions.get(label, label),
        "description": description(roleset, label),
        "verbnet": "-".join(known.verbnet[0].split("-")[:2]) if known.verbnet else "",
    }


def noun_attributes(phrase: Unit) -> dict[str, str]:
    """What they know of its noun phrase. All digits are alike."""
    head, words = phrase.head, phrase.words
    noun, place = re.sub(r"\d", "9", head.lemma), words.index(head)
    texts = [re.sub(r"\d", "9", word.word) for word in words]
    return {
        "noun": noun,
        "noun tag": head.label,
        "ending": noun[-ENDING:],
        "first word": texts[0] if place else NONE,
        "word before": texts[place - 1] if place else NONE,
        "word after": [*texts, NONE][place + 1],
        "last word": texts[-1],
        "first tags": " ".join([word.label for word in words[:FIRST_TAGS]]),
    }


def description(roleset: Roleset | None, label: str) -> str:
    """The first thing that the frame file says of a role."""
    return roleset.roles.get(label, "").lower().split(",")[0].strip(" ?") if roleset else ""


class Prepositions:
    """A grammar's table of weights, as shares."""

    def __init__(self, grammar: Grammar) -> None:
        self._table = grammar.weights.prepositions if grammar.weights else Table.of([], [], {})
        self._packer = Packer(self._table.templates)

    def __call__(self, attributes: dict[str, str]) -> dict[str, float]:
        """The share of each preposition, and of `NONE`. A grammar without weights gives none."""
        table = self._table
        if not table.templates:
            return {}
        ids = [table.ids.get(attributes.get(name, ""), UNKNOWN) for name in self._packer.attributes]
        keys = self._packer(np.array([*ids, UNUSED], np.int64)[:, None])
        scores = table.weights.take(table.rows(keys[:, 0]), 0).sum(0) / SCALE
        odds = np.exp((scores - scores.max()).clip(-30))
        return dict(zip(table.labels, (odds / odds.sum()).tolist(), strict=True))


def blended(
    weighed: Mapping[str, float], counted: Mapping[str, float], among: Iterable[str]
) -> dict[str, float]:
    """The odds of some prepositions, from their shares by the weights and by the constructions."""
    return {
        marker: weighed.get(marker, UNSEEN**2) * (counted.get(marker, 0) + UNSEEN) ** COUNTED
        for marker in among
        if marker != NONE
    }
