"""What labels and rolesets mean, in words for a reader who has not learned PropBank's codes."""

from collections.abc import Iterable

from cxg.frames import Record
from cxg.grammar.grammar import Grammar

# These mean the same in every frame. A numbered role's meaning comes from its roleset.
SHARED_ROLES = {
    "ARGA": "outside causer",
    "C-V": "rest of the predicate",
    "ARGM-ADJ": "attribute",
    "ARGM-ADV": "circumstance",
    "ARGM-CAU": "cause",
    "ARGM-COM": "companion",
    "ARGM-CXN": "comparison or degree",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "discourse marker",
    "ARGM-DSP": "direct speech",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "location",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "secondary predicate",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "the light verb’s event",
    "ARGM-PRX": "the light verb’s event",
    "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
}


def meanings(grammar: Grammar, rolesets: Iterable[str]) -> Record:
    """The shared roles, and each of these rolesets that the grammar describes."""
    return {
        "roles": SHARED_ROLES,
        "rolesets": {
            name: {"description": roleset.description, "roles": roleset.roles}
            for name in rolesets
            if (roleset := grammar.rolesets.get(name))
        },
    }
