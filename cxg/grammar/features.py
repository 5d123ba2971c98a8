"""The sets and features through which written constructions and the search for frames meet."""

import re
from functools import lru_cache

from cxg.corpus.labels import PROPBANK_FEATURE

UNITS = "units"  # the first set, which finishes de-rendering
# The word classes by which the head of a role is found.
NAME_CLASSES = (
    *("name-joiner", "name-conjunction", "name-opener", "name-link"),
    *("role-partitive", "role-indefinite", "role-pronoun"),
)

# Before the search.
MAY_BE = "may-be"  # the class of a word's second reading
WORD_CLASS = "word-class"  # by which a construction overrules the parser
OPEN_CLASSES = ("v", "n", "adj")  # those that it can give
EVOKES = "evokes"  # the word must have a frame
RULED_OUT = "ruled-out"  # rolesets that it cannot have
# What a predicate's dependents are called. A unit with two of these counts as the first.
FUNCTIONS = (
    *("subject", "object", "indirect-object", "predicative", "complement", "oblique"),
    *("surface-subject", "adjunct"),
)

# After it. The frame files' function tags, under which core roles stand too: `gol` is a goal.
FUNCTION_TAGS = (
    *("pag", "ppt", "gol", "dir", "loc", "prd", "mnr", "ext", "com", "cau", "prp", "tmp", "vsp"),
    *("adj", "adv", "rec", "src", "ins"),
)
ROLE_VIEWS = ("defines", "verbnet", "role", "core-role", *FUNCTION_TAGS)  # they follow the frame
FRAME_FEATURES = ("roleset", "constellation", *ROLE_VIEWS)

_ROLE = re.compile(rf"{PROPBANK_FEATURE}|arg-[\w-]+")


@lru_cache(maxsize=1000)
def is_role(feature: str) -> bool:
    """Whether a feature is a role's label, such as `arg1`, `argm-tmp` or `arg-agent`."""
    return bool(_ROLE.fullmatch(feature))
