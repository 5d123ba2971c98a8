"""Whether two names in one text can be one entity's: "Ms. Lopez", "Lopez" and "Maria Lopez"."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from cxg.english.reading import read_span
from cxg.fcg.units import InitialStructure, Unit
from cxg.sentence import Sentence

# Faker's lists of first names. The commonest American ones decide, and else all must agree.
_LOCALES = (("en_US",), ("en", "en_GB", "en_IN", "es_ES", "de_DE", "fr_FR", "it_IT", "pt_BR"))


class Name(NamedTuple):
    """A name, in the parts that constructions found."""

    text: str  # without its titles, unless only one word would be left
    words: tuple[str, ...]  # in lower case, without titles and suffixes
    suffix: str = ""  # the start of "Corp.", "Ltd." or "Jr."
    titled: bool = False
    whole: bool = False  # no part of it is short for it, as with "New Mexico"

    @property
    def fullness(self) -> tuple[int, bool, bool]:
        """By this, the fullest of an entity's names is the greatest."""
        return len(self.words), bool(self.suffix), self.titled


def name_at(sentence: Sentence, structure: InitialStructure, first: Unit, last: Unit) -> Name:
    """The name that reaches from one word to another."""
    features, offset = first.features, structure.root.start
    titles = [unit.end for unit in features.get("title", ()) if unit.end < last.end]
    suffixes = [*features.get("legal-form", ()), *features.get("generation", ())]
    start = max([first.start, *titles])
    own = structure.words[start - offset : last.end - offset]
    words = [w.word.replace(".", "") for w in own if w not in suffixes and w.syn_class != "punct"]
    shown = sentence.span(start if len(words) > 1 else first.start, last.end)
    suffix = suffixes[-1].word[:2] if suffixes else ""
    text = " ".join(read_span(sentence, shown).split())
    return Name(text, tuple(words) or (last.word,), suffix, bool(titles), "whole" in features)


def likeness(new: Name, known: Name, type: str) -> str | None:
    """How a name can stand for an earlier one, which is that of an entity of this type.

    >>> lopez, maria = Name("Lopez", ("lopez",)), Name("Maria Lopez", ("maria", "lopez"))
    >>> likeness(lopez, maria, "person"), likeness(lopez, maria, "place")
    ('short name', None)
    """
    if new.suffix and known.suffix and new.suffix != known.suffix:
        return None
    if new.words == known.words:
        return "same name"
    if _abbreviates(new, known):
        return "initials"
    if new.suffix and not known.suffix:
        return None
    if _shortens(new, known, type):
        return "short name"
    # A headline may have the short name first. Who has a title, though, was already introduced.
    return "full name" if not known.titled and _shortens(known, new, type) else None


def usual_gender(name: Name) -> str | None:
    """The gender that a first name mostly goes with.

    >>> usual_gender(Name("Maria Lopez", ("maria", "lopez"))), usual_gender(Name("X", ("x",)))
    ('female', None)
    """
    return None if name.titled and len(name.words) == 1 else _genders().get(name.words[0])


@cache
def _genders() -> dict[str, str | None]:
    genders: dict[str, str | None] = {}
    for locales in reversed(_LOCALES):
        lists = [import_module(f"faker.providers.person.{each}").Provider for each in locales]
        male = {name.lower() for each in lists for name in each.first_names_male}
        female = {name.lower() for each in lists for name in each.first_names_female}
        genders |= dict.fromkeys(male, "male") | dict.fromkeys(female, "female")
        genders |= dict.fromkeys(male & female)
    return genders


def _shortens(short: Name, full: Name, type: str) -> bool:
    part, words = short.words, full.words
    if full.whole or len(part) >= len(words) or (short.suffix and not full.suffix):
        return False
    if type == "person":
        forms = words[-len(part) :], (words[0], words[-1]), words[:1]
        return part in forms
    return type == "organization" and part == words[: len(part)] and not short.titled


def _abbreviates(short: Name, full: Name) -> bool:
    if len(short.words) > 1 or len(full.words) < 2 or not short.text.isupper():
        return False
    capitals = "".join([word[0] for word in full.text.split() if word[0].isupper()])
    return short.words[0] in (capitals.lower(), "".join([word[:1] for word in full.words]))
