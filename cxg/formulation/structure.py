"""The transient structure that formulation starts from: a predicate without a word, and its roles.

predicate   roleset=give.01  tense=past  arg0=<Sarah>  arg1=<a watch>  role=…  defines=…
a watch     label=arg1  tagged=ppt  core=yes  predicate=…      and its units, from the parser
"""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, combinations, zip_longest
from operator import itemgetter
from typing import NamedTuple

from cxg.comprehension.derender import english
from cxg.corpus.labels import verbnet_numbers
from cxg.english.text import tokenise
from cxg.english.vocabulary import is_word
from cxg.errors import CxgError
from cxg.fcg.units import InitialStructure, Unit, Value
from cxg.formulation.meaning import Meaning
from cxg.formulation.prepositions import description
from cxg.frames import CORE, Roleset
from cxg.parser.parsing import Parse, Parser
from cxg.sentence import Sentence

MAX_ROLE_TOKENS = 150
KEPT = 20_000  # parsed phrases

_WRAPPERS = ("top", "frag", "x")


class Token(NamedTuple):
    """A word as it is written, and whether it stands close up to the one before."""

    text: str
    tight: bool = False


class Phrases:
    """Parses the words of roles, each text once."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._parsed: dict[str, tuple[Sentence, list[Parse]]] = {}

    def prepare(self, texts: Iterable[str]) -> None:
        """Parse these together, which is quicker than one by one."""
        if len(self._parsed) > KEPT:
            self._parsed.clear()
        new = {text: tokenise(" ".join(text.split())) for text in texts if text not in self._parsed}
        fit = {t: s for t, s in new.items() if 0 < len(s.tokens) <= MAX_ROLE_TOKENS}
        parses = dict(zip(fit, self._parser.parse(list(fit.values())), strict=True)) if fit else {}
        self._parsed |= {text: (sentence, parses.get(text, [])) for text, sentence in new.items()}

    def unit(
        self, text: str, name: str, known: Sentence | None = None
    ) -> tuple[Unit, dict[Unit, Token]]:
        """A new unit for a text, and how each of its words is written."""
        self.prepare([] if known else [text])
        sentence, parses = (
            (known, [Parse(known.tree)]) if known and known.tree else self._parsed[text]
        )
        if len(parses) != 1 or len(sentence.tokens) > MAX_ROLE_TOKENS:
            limit = f"a role has from 1 to {MAX_ROLE_TOKENS} tokens, of ordinary length"
            raise CxgError(f"{name} has {len(sentence.tokens):,} tokens, but {limit}")
        structure = english()(sentence.tokens, parses[0])
        unit = structure.root
        while unit.syn_class in _WRAPPERS and len(unit.children) == 1:
            unit = unit.children[0]
        return unit, {
            word: Token(token, start > 0 and not sentence.text[start - 1].isspace())
            for word, token, start in zip(
                structure.words, sentence.tokens, sentence.offsets, strict=True
            )
        }


class Message:
    """A meaning as units, into which constructions merge their form."""

    def __init__(self, meaning: Meaning, roleset: Roleset | None, phrases: Phrases) -> None:
        self.meaning = meaning
        self.predicate = predicate = Unit("", "", 0, 1)
        self.labels: dict[Unit, str] = {}
        self.texts: dict[Unit, str] = {}
        self.tokens: dict[Unit, Token] = {}
        functions: Mapping[str, str] = roleset.functions if roleset else {}
        give(predicate, roleset=meaning.roleset, tense=meaning.tense, status=meaning.status)
        give(predicate, **{"from-noun": "yes" if meaning.from_noun else None})
        give(predicate, mood=meaning.mood, modality=meaning.modality, polarity=meaning.polarity)
        give(predicate, fills=meaning.fills, marked="yes" if meaning.marked else None)
        give(predicate, source=meaning.source, **meaning.origin.features)
        for number in chain(*map(verbnet_numbers, roleset.verbnet if roleset else ())):
            give(predicate, verbnet=number)
        for aspect in meaning.aspects:
            give(predicate, aspect=aspect)
        for name in (*functions, *functions.values()):
            give(predicate, defines=name)
        roles = meaning.roles if meaning.origin.marks else sorted(meaning.roles, key=itemgetter(0))
        for (label, filler), marks in zip_longest(roles, meaning.origin.marks):
            unit, tokens = phrases.unit(text := str(filler), label, meaning.trees.get(text))
            give(unit, **marks or {})
            give(predicate, about=unit if label == meaning.about else None)
            self.labels[unit], self.texts[unit] = label, text
            self.tokens |= tokens
            give(predicate, role=unit, **{label.lower(): unit})
            give(unit, label=label, predicate=predicate, core="yes" if label in CORE else None)
            give(unit, tagged=functions.get(label), shape=_shape(text))
            give(unit, described=description(roleset, label))
            first = unit.words[0]
            give(first, place="first", common="yes" if is_word(first.word) else None)
            give(unit, opening="yes" if text == meaning.opening else None)
        for earlier, later in combinations(self.labels, 2) if meaning.origin.marks else ():
            give(earlier, **{"had-before": later})
        self.structure = InitialStructure(predicate, [], [], units=[predicate, *self.labels])

    def saved(self) -> dict[Unit, dict[str, tuple[Value, ...]]]:
        """The features of all units, for `restore`."""
        inner = [unit for role in self.labels for unit in role.subtree()]
        return {unit: unit.features.copy() for unit in (*self.structure.units, *inner)}

    def restore(self, saved: Mapping[Unit, dict[str, tuple[Value, ...]]]) -> None:
        """Take back all that was merged since."""
        self.structure.units[:] = [unit for unit in self.structure.units if unit in saved]
        for unit, features in saved.items():
            unit.features = features.copy()


def word_of(unit: Unit, feature: str) -> str:
    """A feature's first value if that is a word, or else ""."""
    values = unit.features.get(feature)
    return values[0] if values and isinstance(values[0], str) else ""


def units_of(unit: Unit, feature: str) -> list[Unit]:
    """Those of a feature's values that are units."""
    return [value for value in unit.features.get(feature, ()) if isinstance(value, Unit)]


def _shape(text: str) -> str:
    last = text.split()[-1]
    return (
        "capitals"
        if len(last) > 1 and last.isupper() and last.isalpha()
        else re.sub(r"\d", "9", last)
    )


def give(unit: Unit, **features: str | Unit | None) -> None:
    """Add a value to each of these features. None or "" adds nothing."""
    for name, value in features.items():
        if value:
            value = value.lower() if isinstance(value, str) else value
            unit.features[name] = (*unit.features.get(name, ()), value)
