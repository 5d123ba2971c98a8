"""What formulation starts from, and its notation.

give.01 ARG0=Sarah ARG1="a watch" ARG2=Peter ARGM-NEG=not tense=past aspect=perfect
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from cxg.corpus.labels import is_propbank_label, long_label, roleset_name
from cxg.errors import CxgError
from cxg.fcg.tokens import QUOTED, Mistake, one_of
from cxg.frames import CORE

TENSES = ("present", "past")
ASPECTS = ("perfect", "progressive")
MAX_ROLES = 20

_SPACE = re.compile(r"[\s,]*")
_NAME = re.compile(r"""[^\s,="'“”‘’]+""")
_EQUALS = re.compile(r"\s*=")
_VALUE = re.compile(
    rf"""\s*(?:(?P<json>{QUOTED})|“(?P<curly>[^”]*)”|'(?P<single>.*?)'(?=[\s,]|$)"""
    r"""|(?P<bare>[^\s="'“”‘][^\s="“”]*+(?![="“”])))"""
)


class NotationError(CxgError):
    """A fault in a frame's notation, at a column that counts from 1."""

    def __init__(self, cause: str, column: int) -> None:
        super().__init__(f"column {column}: {cause}")
        self.cause, self.column = cause, column


@dataclass(frozen=True)
class Meaning:
    """A roleset, and the text of each role."""

    roleset: str
    roles: tuple[tuple[str, str], ...]
    tense: str | None = None
    aspects: tuple[str, ...] = ()

    # What a frame from a sentence also has.
    status: str | None = None  # unless one of the roles says it
    predicate: str = ""  # the words that evoked it
    opening: str | None = None  # the text of the role that began its sentence
    guessed: bool = False
    from_noun: bool = False  # its roles were those of a noun: "the board's sale of the firm"

    def __str__(self) -> str:
        """The notation that `read_meaning` reads."""
        roles = [f"{label}={json.dumps(text, ensure_ascii=False)}" for label, text in self.roles]
        tense = [f"tense={self.tense}"] if self.tense else []
        return " ".join([self.roleset, *roles, *tense, *(f"aspect={a}" for a in self.aspects)])


def role_fault(label: str, text: str, earlier: list[tuple[str, str]]) -> str | None:
    """Why a role cannot join those before it, if it cannot."""
    if not (label.startswith(("ARG", "C-ARG")) and is_propbank_label(label)):
        return f"{label} is no role: write ARG0 to ARG5, or a modifier such as ARGM-TMP"
    if label in CORE and label in dict(earlier):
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
    start = _skip(text, 0)
    name = _NAME.match(text, start)
    if not name or "." not in name[0] or _EQUALS.match(text, name.end()):
        raise NotationError("a roleset such as give.01 is due", start + 1)
    roles: list[tuple[str, str]] = []
    tense, aspects = None, []
    for column, key, value in _pairs(text, name.end()):
        try:
            if key.lower() == "aspect":
                aspects.append(one_of(value, ASPECTS, "aspect"))
            elif key.lower() == "tense":
                if tense:
                    raise Mistake("the tense is given twice")
                tense = one_of(value, TENSES, "tense")
            elif cause := role_fault(long_label(key), value, roles):
                raise Mistake(cause)
            else:
                roles.append((long_label(key), value))
        except Mistake as mistake:
            raise NotationError(str(mistake), column) from None
    return Meaning(roleset_name(name[0]), tuple(roles), tense, tuple(dict.fromkeys(aspects)))


def _pairs(text: str, place: int) -> Iterator[tuple[int, str, str]]:
    while (place := _skip(text, place)) < len(text) and text[place] != "#":
        key = _NAME.match(text, place)
        if not (key and (equals := _EQUALS.match(text, key.end()))):
            cure = 'a role such as ARG1="a watch" is due, with quotes around several words'
            raise NotationError(f"{cure}, but here is {text[place:].split()[0][:40]}", place + 1)
        column = len(text) - len(text[equals.end() :].lstrip()) + 1
        if not (value := _VALUE.match(text, equals.end())):
            quoted = text[column - 1 :].startswith(tuple("\"'“"))
            cause = "this quotation mark is never closed" if quoted else f"{key[0]} needs its words"
            raise NotationError(cause, column)
        yield place + 1, key[0], _unquoted(value, column)
        place = value.end()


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
