"""Which names in one text are short for another: "Ms. Lopez" and "Lopez" for "Maria Lopez"."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import dropwhile
from typing import NamedTuple

from cxg.english.abbreviations import TITLES
from cxg.grammar.storage import bundled_written

_GENDERS = dict.fromkeys(["mr", "sir", "lord"], "male") | dict.fromkeys(
    ["ms", "mrs", "miss", "dame", "lady"], "female"
)
_TITLES = {
    *TITLES,
    *_GENDERS,
    *("president", "vice", "prime", "minister", "chancellor", "senator", "governor", "mayor"),
    *("judge", "justice", "professor", "doctor", "captain", "chairman", "chairwoman", "ceo"),
} - {"mt", "v"}
_SUFFIXES = {"co", "corp", "corporation", "inc", "llc", "ltd", "plc", "ag", "gmbh", "sa", "jr"}
# With one of these, what follows is another place: Mexico is not New Mexico.
_INSEPARABLE = {"new", "north", "northern", "south", "southern", "east", "west", "central", "of"}


class _Name(NamedTuple):
    text: str
    words: tuple[str, ...]  # in lower case, without titles or suffixes
    gender: str | None
    suffixed: bool


def full_names(names: Iterable[str]) -> dict[str, str]:
    """Each name's fullest form among them. Where several would fit, a name stays as it is.

    >>> full_names(["Lopez", "Maria Lopez", "Ms. Lopez"])["Lopez"]
    'Maria Lopez'
    >>> full_names(["Lopez", "Maria Lopez", "Juan Lopez"])["Lopez"]
    'Lopez'
    """
    families: dict[str, list[_Name]] = defaultdict(list)
    for name in map(_parsed, dict.fromkeys(names)):
        families[name.words[-1]].append(name)
    return {name: full for family in families.values() for name, full in _resolved(family)}


def untitled(name: str) -> str:
    """A full name without its titles, so that it is the same in every text.

    >>> untitled("President Barack Obama"), untitled("Ms. Lopez")
    ('Barack Obama', 'Ms. Lopez')
    """
    rest = [*dropwhile(lambda word: word.casefold().strip(".") in _TITLES, name.split())]
    return " ".join(rest) if len(rest) > 1 and not _parsed(name).suffixed else name


def _parsed(text: str) -> _Name:
    words = [word.strip(".,") for word in text.casefold().split()] or [""]
    gender, suffixed = None, False
    while len(words) > 1 and words[0] in _TITLES:
        gender = _GENDERS.get(words.pop(0), gender)
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words, suffixed = words[:-1], True
    return _Name(text, tuple(words), gender, suffixed)


def _resolved(family: list[_Name]) -> Iterable[tuple[str, str]]:
    """Of the names with one last word."""
    if len({name.gender for name in family} - {None}) > 1:  # Mr. and Mrs. Lopez
        return [(name.text, name.text) for name in family]
    spelled: dict[tuple[str, ...], str] = {}
    for name in sorted(family, key=lambda name: (not name.suffixed, len(name.text))):
        spelled.setdefault(name.words, name.text)
    shortened = {short for words in spelled for short in _short_forms(words)}
    fitting: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for words in spelled.keys() - shortened:
        for form in (words, *_short_forms(words)):
            fitting[form].add(spelled[words])
    return [(n.text, min(f) if len(f := fitting[n.words]) == 1 else n.text) for n in family]


def _short_forms(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    """The last words, or the first and the last."""
    if (
        _INSEPARABLE.intersection(words[:-1])
        or words[0] in bundled_written().classes["name-opener"]
    ):
        return set()
    return {words[-1:], words[-2:], (words[0], words[-1])[-len(words) :]} - {words}
