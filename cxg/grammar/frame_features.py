"""The features that the search for frames leaves on a predicate, for later sets to match."""

import re
from functools import lru_cache

# The frame files' function tags, under which core roles stand too: `gol` is a goal, and so on.
FUNCTION_TAGS = (
    *("pag", "ppt", "gol", "dir", "loc", "prd", "mnr", "ext", "com", "cau", "prp", "tmp", "vsp"),
    *("adj", "adv", "rec", "src", "ins"),
)
FRAME_FEATURES = ("roleset", "constellation", "defines", "role", "core-role", *FUNCTION_TAGS)

_ROLE = re.compile(r"(?:[cr]-)*(?:v|arg[\dam](?:-\w+)?)")


@lru_cache(maxsize=1000)
def is_role(feature: str) -> bool:
    """Whether a feature is a role's label, such as `arg1` or `argm-tmp`."""
    return bool(_ROLE.fullmatch(feature))
