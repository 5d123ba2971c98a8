"""From a pattern with a slip in it to the pattern that was probably meant."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

from cxg.grammar.text.notation import CLASSES

_ROLE = r"(?<![^\s+,])(?:arg[\w-]*|a\d|am-\w+)"
_PHRASE = "|".join(CLASSES[: CLASSES.index("v")][::-1])
_END = r"(?![^\s+,])"
_DIGITS = str.maketrans("oli", "011")  # which look alike

_REPAIRS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^'([^']*)'$|^\"([^\"]*)\"$", r"\1\2"),  # the shell's quotes, typed into the page
    (r"\barg[ -](?=[\dm]\b)", "arg"),  # arg 0
    (r"\barg([ol])\b", lambda m: "arg" + m[1].translate(_DIGITS)),  # argo
    (r"\bargm[ _:]?(?=(?:tmp|loc|mnr|adv|dir|neg|mod|cau|prp|dis|ext|gol)\b)", "argm-"),
    (r"(?<=[a-z])[._-]([0o][\dol]|[1-9]o)\b", lambda m: "." + m[1].translate(_DIGITS)),  # give.o1
    (rf"(?<=[a-z]{{2}}) ?(0\d){_END}", r".\1"),  # give 01
    (rf"({_ROLE})[\[{{]([\w:-]+)[\]}})]", r"\1(\2)"),  # arg0[np]
    (rf"({_ROLE})[ :]({_PHRASE})\)?{_END}", r"\1(\2)"),  # arg0 np
    (rf"({_ROLE}):(?=[\w\"])", r"\1="),  # arg1:money
    (r"\(\s*([\w-]+)(?:\s*[:,=/]\s*|\s+)(\w+)\s*\)", r"(\1:\2)"),  # arg2(pp to)
    (r"(\([\w:-]+)(?=[\s+=]|$)(?![^(]*\))", r"\1)"),  # arg0(np v
    (r"\)(?=[a-z])", ") "),  # arg0(np)v
    (r"\(\(+|\)\)+", lambda m: m[0][0]),
    (rf'^([^"]*=\s*"[^"]*?)(?=\s+(?:v{_END}|{_ROLE}|\.\.\.)[^"]*$|$)', r'\1"'),  # arg1="money
    (r'^([^"]*=\s*)([^"=]*")(?=[^"]*$)', r'\1"\2'),  # arg1=money"
    (r"(?<![^\s)])\s*(?:\.{2}|\.{4,})(?!\S)", " ..."),
]


def mended(text: str, named: Collection[str] = ()) -> str:
    """A pattern in lower case, without the slips that typing commonly makes.

    >>> [mended(text) for text in ("arg0(np v", "arg2(pp to)", 'arg1="money', "give.o1")]
    ['arg0(np) v', 'arg2(pp:to)', 'arg1="money"', 'give.01']
    >>> mended("arg0:np v arg1:money")
    'arg0(np) v arg1=money'
    """
    for slip, repair in _REPAIRS:
        text = re.sub(slip, repair, text)
    is_phrase = re.fullmatch(r"[a-z]+ [a-z]+", text) and not set(text.split()) & set(named)
    close = get_close_matches(text.replace(" ", "-"), named, 1, 0.8) if is_phrase else []
    return close[0] if close else " ".join(text.split())
