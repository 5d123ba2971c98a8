"""The keys of an experiment file, and taking their values with errors that lead to a line."""

import os
import re
from pathlib import Path
from typing import Any

from cxg.errors import UsageError

TOP_KEYS: dict[str, Any] = {
    **dict.fromkeys(["constructions", "roles", "exclude", "heuristics"], (list, str)),
    **dict.fromkeys(["title", "metric", "baseline", "verbatlas", "frames"], (str,)),
    "curve": (list,),
    "seed": (int,),
    "resamples": (int,),
    "corpora": (dict,),
    "systems": (dict,),
}
CORPUS_KEYS = dict.fromkeys(["train", "test", "parser", "train_parser"], (str,)) | {
    "sample": (int,)
}
SYSTEM_KEYS = {
    **dict.fromkeys(["predictions", "corpus", "backend", "grammar", "patch", "heuristic"], (str,)),
    **dict.fromkeys(["model", "inventory", "encoder", "device"], (str,)),
    "given_predicates": (bool,),
}
_PATHS = "train test parser train_parser verbatlas frames predictions grammar patch model encoder"
_KINDS = {str: "a string", int: "a whole number", bool: "true or false", list: "a list"}


class Mistake(UsageError):
    """A cause, and the words that lead to its line: each stands on or after the one before."""


def find_line(lines: list[str], trail: list[str]) -> int | None:
    number = None
    for word in trail:
        pattern = re.compile(rf"^([^#]*[\s.,{{\[\"'])?{re.escape(word)}[\"']?\s*[=.\]]", re.I)
        later = enumerate(lines[(number or 1) - 1 :], number or 1)
        number = next((at for at, line in later if pattern.search(line)), number)
    return number


def checked(given: Any, types: dict[str, Any], *trail: str) -> dict[str, Any]:
    keys = ", ".join(types)
    if not isinstance(given, dict):
        raise Mistake(f"{trail[-1]} in [{trail[0]}] must be a table, with keys of {keys}", *trail)
    table: dict[str, Any] = {}
    for written, value in given.items():
        key = written.lower().replace("-", "_")
        if key not in types:
            misplaced = f": {key} must stand above the first [table]" if key in TOP_KEYS else ""
            cause = f"unknown key {written!r}" + (misplaced or f": choose from {keys}")
            raise Mistake(cause, *trail, written)
        if key in table:
            raise Mistake(f"{key} is given twice", *trail, written)
        if type(value) not in types[key]:
            kind = _KINDS.get(types[key][0], "a table")
            raise Mistake(f"{key} must be {kind}, not {value!r:.60}", *trail, written)
        table[key] = expanded(value, *trail, written) if key in _PATHS.split() else value
    return table


def strings(given: dict[str, Any], key: str, default: str) -> list[str]:
    """Takes the key out. One string stands for a list of one."""
    value = given.pop(key, default)
    values = [value] if isinstance(value, str) else value
    if not values and key == "exclude":
        return [""]
    if not values or not all(isinstance(each, str) for each in values):
        raise Mistake(f"{key} must be a list of one or more strings", key)
    return [each.strip() for each in values]


def choice(value: str, choices: list[str], *trail: str) -> str:
    if value in choices:
        return value
    for each in choices:
        if each.lower() == value.strip().lower():
            return each
    raise Mistake(f"{trail[-1]} cannot be {value!r}: choose from {', '.join(choices)}", *trail)


def expanded(text: str, *trail: str) -> str:
    for name in re.findall(r"\$\{?(\w+)", text):
        if not os.environ.get(name):
            raise Mistake(f"the environment variable {name} is not set", *trail)
    # A variable's relative path starts where the user stands, not at the experiment file.
    if (start := re.match(r"\$\{?(\w+)\}?(?=/)", text)) and Path(os.environ[start[1]]).is_dir():
        text = os.path.abspath(os.environ[start[1]]) + text[start.end() :]
    return os.path.expanduser(os.path.expandvars(text.strip()))
