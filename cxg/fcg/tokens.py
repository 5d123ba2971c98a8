"""The words of a line: bare or in JSON's quotes, alone or as `key=value`, up to a # comment."""

import json
import math
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from cxg.errors import CxgError

QUOTED = r'"(?:[^"\\]|\\.)*+"'
MAX_NUMBER = 10**9

_TOKEN = re.compile(rf'#.*|(?:[^\s"]++|{QUOTED})++|"')
_BARE = re.compile(r"""[^\s"“”=#'‘][^\s"“”=]*""")
_PAIR = re.compile(rf'({QUOTED}|[^"=]+)=(.+)')


class Mistake(CxgError):
    """A fault in one line, for the reader to place in its file."""

    def __init__(self, cause: str, token: str = "") -> None:
        super().__init__(cause)
        self.token = token  # where a statement has several lines, this tells which


def split(line: str) -> list[str]:
    """
    >>> split('roleset go.02 ARG0="the goer"  # a comment')
    ['roleset', 'go.02', 'ARG0="the goer"']
    """
    if '"' not in line and "#" not in line:
        return line.split()
    tokens = _TOKEN.findall(line)
    if '"' in tokens:
        raise Mistake("a quotation mark is never closed")
    return tokens[:-1] if tokens[-1].startswith("#") else tokens


def quote(text: str) -> str:
    """A word as a line has it: in quotes only if it must be."""
    bare = _BARE.fullmatch(text) and text.isprintable()
    return text if bare else json.dumps(text, ensure_ascii=False)


def unquote(token: str) -> str:
    """The word that a token stands for."""
    if _BARE.fullmatch(token):
        return token
    try:
        if token.startswith('"'):
            text: str = json.loads(token, strict=False)
            return text.encode().decode()  # an escape may give half of a character
    except ValueError:
        pass
    raise Mistake(f'cannot read {token}: text goes in straight double quotes, "like this"')


def pair(token: str) -> tuple[str, str]:
    """The two sides of `key=value`."""
    if not (match := _PAIR.fullmatch(token)):
        raise Mistake(f"{token} stands where key=value is due, with no space around the =")
    return unquote(match[1]), unquote(match[2])


def options(tokens: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Pairs by their keys, each of which must be known and stand once."""
    found: dict[str, str] = {}
    for key, value in map(pair, tokens):
        if (key := one_of(key, known, "option")) in found:
            raise Mistake(f"{key} is given twice")
        found[key] = value
    return found


def one_of(word: str, known: Collection[str], what: str) -> str:
    """The known spelling of a word, which may be in another letter case."""
    if word in known:
        return word
    for other in known:
        if other.lower() == word.lower():
            return other
    choices = f": choose from {', '.join(known)}" if 0 < len(known) <= 16 else ""
    raise Mistake(f"unknown {what} {word}{suggestion(word, known) or choices}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message that names what may have been meant, if anything is near."""
    # Comparing with a whole inventory would take seconds.
    likely = [name for name in known if name[:1] == word[:1] and abs(len(name) - len(word)) < 3]
    close = get_close_matches(word, likely[:2000], 1, 0.7)
    return f": did you mean {close[0]}?" if close else ""


def number(text: str) -> float:
    """A number of bounded size."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) <= MAX_NUMBER:
        raise Mistake(f"{text} stands where a number like -1.5 is due, of at most {MAX_NUMBER:,}")
    return value


def count(text: str) -> int:
    """A whole number from 0 up."""
    if (value := number(text)) < 0 or not value.is_integer():
        raise Mistake(f"{text} stands where a whole number from 0 up is due")
    return int(value)
