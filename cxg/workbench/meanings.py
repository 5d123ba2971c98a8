"""What labels and rolesets mean, in words for a reader who has not learned PropBank's codes."""

from collections.abc import Iterable

from cxg.frames import Record
from cxg.grammar.grammar import Grammar

FEW_LABELS = 60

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


def _by_links(grammar: Grammar, name: str) -> Record:
    """The labels to offer for a roleset, if no frame file has it: in FrameNet, only its own."""
    if roleset := grammar.rolesets.get(name):
        return {"description": roleset.description, "roles": roleset.roles}
    linked = [grammar.inventory.get(other) for other in grammar.network.neighbours(name)]
    own = {label for c in linked if c for _, label in c.roles}
    labels = own if own and len(grammar.labels) > FEW_LABELS else grammar.labels.values()
    return {"description": "", "roles": dict.fromkeys(sorted(labels), "")}


def meanings(grammar: Grammar, rolesets: Iterable[str]) -> Record:
    """The shared roles, and each of these rolesets that the grammar describes."""
    if grammar.trees.are_dependencies:
        return {
            "roles": {x: said for x, said in SHARED_ROLES.items() if x in grammar.labels.values()},
            "rolesets": {name: _by_links(grammar, name) for name in rolesets},
        }
    return {
        "roles": SHARED_ROLES,
        "rolesets": {
            name: {"description": roleset.description, "roles": roleset.roles}
            for name in rolesets
            if (roleset := grammar.rolesets.get(name))
        },
    }
