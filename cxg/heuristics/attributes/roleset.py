"""The attributes that the frame files give a roleset. They speak for senses that corpora lack."""

import re

from cxg.corpus.frame_files import Roleset
from cxg.heuristics.attributes.values import NONE, Attributes

STEM = 5  # letters: enough to join "surgeon" to "surgery"

_UNDEFINED = "undefined"
_UNKNOWN = Roleset("", {}, {}, ())


def of_roleset(name: str, roleset: Roleset | None) -> Attributes:
    """Its name, and how its roles are defined, which is not known without frame files."""
    _, roles, functions, *_ = roleset or _UNKNOWN

    def function(label: str) -> str:
        return functions.get(label, _UNDEFINED) or NONE

    def description(label: str) -> str:
        return roles.get(label, _UNDEFINED).lower().split(",")[0]

    core = sorted(label for label in roles if "ARGM" not in label)
    defined = {
        "defined roles": " ".join(core) or NONE,
        "role functions": " ".join([f"{label[3:]}:{function(label)}" for label in core]) or NONE,
        **{f"ARG{number} function": function(f"ARG{number}") for number in range(5)},
        **{f"ARG{number} description": description(f"ARG{number}") for number in range(4)},
    }
    named = {"roleset": name, "sense number": name.rpartition(".")[2]}
    return named | (defined if roleset else dict.fromkeys(defined, ""))


def described_words(roleset: Roleset | None) -> dict[str, str]:
    """The stems in a roleset's definition, each with the first role whose description has it.

    >>> described_words(Roleset("find guilty", {"ARG2": "convicted of"}, {}, ()))
    {'convi': 'ARG2', 'of': 'ARG2', 'find': 'sense', 'guilt': 'sense'}
    """
    description, roles, *_ = roleset or _UNKNOWN
    places: dict[str, str] = {}
    for place, text in (*roles.items(), ("sense", description)):
        for word in re.findall(r"[a-z]+", text.lower()):
            places.setdefault(word[:STEM], place)
    return places


ROLESET = tuple(of_roleset("", None))
