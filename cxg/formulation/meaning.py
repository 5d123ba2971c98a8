"""What formulation starts from, and its notation.

give.01 ARG0=Sarah ARG1="a watch" ARG2=Peter ARGM-NEG=not tense=past aspect=perfect
want.01 ARG0=Sarah ARG1=(leave.11 ARG0=Sarah) mood=question
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cxg.corpus.labels import is_propbank_label, long_label, roleset_name
from cxg.errors import CxgError
from cxg.fcg.tokens import QUOTED, Mistake, one_of
from cxg.frames import CORE
from cxg.sentence import Sentence, Span

TENSES = ("present", "past", "future")
MOODS = ("statement", "question", "order")
MODALITIES: tuple[str, ...] = (
    "future",
    "obligation",
    "permission",
    "ability",
    "possibility",
    "intention",
)
MODALITIES += ("condition", "question", "order")
POLARITIES = ("positive", "negative")
ASPECTS = ("perfect", "progressive")
OPTIONS = {"tense": TENSES, "mood": MOODS, "modality": MODALITIES, "polarity": POLARITIES}
MAX_ROLES = 20
MAX_DEPTH = 4  # of frames within frames

_SPACE = re.compile(r"[\s,]*")
_NAME = re.compile(r"""[^\s,="'“”‘’)]+""")
_INNER = re.compile(r"\s*\((?=\s*[\w-]+\.\w+[\s,)])")
_EQUALS = re.compile(r"\s*=")
_VALUE = re.compile(
    rf"""\s*(?:(?P<json>{QUOTED})|“(?P<curly>[^”]*)”|'(?P<single>.*?)'(?=[\s,)]|$)"""
    r"""|(?P<bare>[^\s="'“”‘][^\s="“”]*+(?![="“”])))"""
)


class NotationError(CxgError):
    """A fault in a frame's notation, at a column that counts from 1."""

    def __init__(self, cause: str, column: int) -> None:
        super().__init__(f"column {column}: {cause}")
        self.cause, self.column = cause, column


class Origin(NamedTuple):
    """How a frame was said in the sentence that it came from."""

    verb: str = ""
    particle: str = ""
    features: Mapping[str, str] = {}  # for the predicate
    marks: tuple[Mapping[str, str], ...] = ()  # features for each role
    constructions: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be said on its own
    spans: tuple[Span, ...] = ()  # of its roles, and of the words that it keeps


@dataclass(frozen=True)
class Meaning:
    """A roleset, and for each role its text or another frame."""

    roleset: str
    roles: tuple[tuple[str, "str | Meaning"], ...]
    tense: str | None = None
    aspects: tuple[str, ...] = ()
    mood: str | None = None
    modality: str | None = None
    polarity: str | None = None
    about: str | None = None  # of an inner frame: the role that it shares with the outer one
    fills: str = ""  # the class of phrase that the outer one wants it to be
    marked: bool = False  # and whether such a phrase has a marker there

    # What a frame from a sentence also has.
    status: str | None = None  # unless one of the roles says it
    source: str = ""  # who reports it
    predicate: str = ""  # the words that evoked it
    opening: str | None = None  # the text of the role that began its sentence
    guessed: bool = False
    from_noun: bool = False  # its roles were those of a noun: "the board's sale of the firm"
    origin: Origin = field(default=Origin(), compare=False)
    trees: Mapping[str, Sentence] = field(default_factory=dict, compare=False)  # by a role's text

    def __str__(self) -> str:
        """The notation that `read_meaning` reads."""
        roles = [
            f"{label}={json.dumps(x, ensure_ascii=False) if isinstance(x, str) else f'({x})'}"
            for label, x in self.roles
        ]
        options = [f"{key}={value}" for key in (*OPTIONS, "about") if (value := getattr(self, key))]
        return " ".join([self.roleset, *roles, *options, *(f"aspect={a}" for a in self.aspects)])


def extended(meaning: Meaning, key: str, value: str | Meaning) -> Meaning:
    """The meaning with one more role or option. It raises a `Mistake` if that cannot be."""
    name, label = key.lower(), long_label(key)
    if name == "aspect":
        aspects = (*meaning.aspects, one_of(str(value), ASPECTS, "aspect"))
        return replace(meaning, aspects=tuple(dict.fromkeys(aspects)))
    if name in (*OPTIONS, "about"):
        if getattr(meaning, name):
            raise Mistake(f"the {name} is given twice")
        known = (
            one_of(str(value), OPTIONS[name], name) if name in OPTIONS else long_label(str(value))
        )
        return replace(meaning, **{name: known})  # type: ignore[arg-type]
    if cause := _role_fault(label, str(value), [label for label, _ in meaning.roles]):
        raise Mistake(cause)
    if isinstance(value, Meaning) and value.mood:
        raise Mistake(f"the frame in {label} cannot have a mood of its own")
    if isinstance(value, Meaning) and value.about not in (None, *dict(value.roles)):
        raise Mistake(f"the frame in {label} is about {value.about}, but has no such role")
    return replace(meaning, roles=(*meaning.roles, (label, value)))


def _role_fault(label: str, text: str, earlier: list[str]) -> str | None:
    """Why a role cannot join those before it, if it cannot."""
    if not (label.startswith(("ARG", "C-ARG")) and is_propbank_label(label)):
        return f"{label} is no role: write ARG0 to ARG5, or a modifier such as ARGM-TMP"
    if label in CORE and label in earlier:
        return f"{label} is given twice"
    if len(earlier) == MAX_ROLES:
        return f"a frame may have at most {MAX_ROLES} roles"
    if any("\ud800" <= character <= "\udfff" for character in text):
        return f"{label} holds half of a character"
    return None if text.strip() else f"{label} is empty"


def read_meaning(text: str) -> Meaning:
    """The meaning that a line of the notation spells.

    >>> print(read_meaning("Give.01 a0=Sarah, arg1='a watch' Tense=past  # a gift"))
    give.01 ARG0="Sarah" ARG1="a watch" tense=past
    """
    return _frame(text, 0, 0)[0]


def _frame(text: str, place: int, depth: int) -> tuple[Meaning, int]:
    """The frame that starts here, and the place after it."""
    start = _skip(text, place)
    name = _NAME.match(text, start)
    if not name or "." not in name[0] or _EQUALS.match(text, name.end()):
        raise NotationError("a roleset such as give.01 is due", start + 1)
    if depth > MAX_DEPTH:
        raise NotationError(f"frames may lie at most {MAX_DEPTH} deep in others", start + 1)
    meaning, place = Meaning(roleset_name(name[0]), ()), name.end()
    while (place := _skip(text, place)) < len(text) and text[place] != "#":
        if depth and text[place] == ")":
            return meaning, place + 1
        key = _NAME.match(text, place)
        if not (key and (equals := _EQUALS.match(text, key.end()))):
            cure = 'a role such as ARG1="a watch" is due, with quotes around several words'
            raise NotationError(f"{cure}, but here is {text[place:].split()[0][:40]}", place + 1)
        value, end = _value(text, equals.end(), key[0], depth)
        try:
            meaning, place = extended(meaning, key[0], value), end
        except Mistake as mistake:
            raise NotationError(str(mistake), place + 1) from None
    if depth:
        raise NotationError("the bracket before this frame is never closed", start + 1)
    return meaning, place


def _value(text: str, place: int, key: str, depth: int) -> tuple[str | Meaning, int]:
    if inner := _INNER.match(text, place):
        return _frame(text, inner.end(), depth + 1)
    column = len(text) - len(text[place:].lstrip()) + 1
    if not (value := _VALUE.match(text, place)):
        quoted = text[column - 1 :].startswith(tuple("\"'“"))
        cause = "this quotation mark is never closed" if quoted else f"{key} needs its words"
        raise NotationError(cause, column)
    if depth and value["bare"] and ")" in value["bare"]:
        word = value["bare"].partition(")")[0]
        return word, value.start("bare") + len(word)
    return _unquoted(value, column), value.end()


def _unquoted(value: re.Match[str], column: int) -> str:
    if value["bare"]:
        return value["bare"].removesuffix(",")
    if not value["json"]:
        return value["curly"] or value["single"] or ""
    try:
        return str(json.loads(value["json"], strict=False))
    except json.JSONDecodeError as error:
        place = column + value["json"].rindex("\\", 0, error.pos + 1)
        raise NotationError(r"this is no escape: write \\ for a backslash", place) from None


def _skip(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    assert space
    return space.end()
