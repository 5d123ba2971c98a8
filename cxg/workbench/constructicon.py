"""Looking constructions up in a grammar's inventory."""

import re

from cxg.fcg.constructions import Construction, Kind
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import named
from cxg.grammar.text.entries import write_entry


def find(grammar: Grammar, query: str = "", kind: Kind | None = None) -> list[Construction]:
    """Those whose name or description has each word of the query.

    First come those that the query names, as "give" names give(v) and give.01, and then the rest,
    each by falling frequency.
    """
    words = query.lower().split()
    found = [c for c in grammar.inventory.values() if kind in (None, c.kind)]
    for word in words:
        found = [
            c for c in found if word in c.name.lower() or word in description(grammar, c).lower()
        ]
    spelled = r"\+".join("v\\(\\w+\\)" if word == "v" else re.escape(word) for word in words)
    names_it = re.compile(rf"{spelled}($|[.(@])", re.IGNORECASE).match
    return sorted(found, key=lambda c: (not (words and names_it(c.name)), -c.frequency, c.name))


def lookup(grammar: Grammar, name: str) -> Construction:
    """The construction of this name. For a name without its tree, the most frequent one."""
    found = [grammar.inventory[each] for each in named(name, grammar.inventory, "construction")]
    return max(found, key=lambda construction: construction.frequency)


def describe(grammar: Grammar, construction: Construction) -> Record:
    fields = ("name", "frequency", "weight", "slot", "linked", "category", "roleset")
    return {
        **{field: getattr(construction, field) for field in fields},
        "kind": construction.kind.value,
        "description": description(grammar, construction) or None,
        "examples": list(construction.examples),
        "conditional": construction.conditional,
        "contributing": construction.contributing,
        "text": write_entry(construction),
    }


def summary(grammar: Grammar) -> Record:
    """How large the grammar is, and what it was learned from."""
    weights = grammar.weights
    return {
        "constructions": grammar.counts(),
        "slots": sum(construction.slot for construction in grammar.inventory.values()),
        "categories": len(grammar.network.categories),
        "links": len(grammar.network),
        "features": len(weights.senses.keys) + len(weights.slots.keys) if weights else 0,
        "described_rolesets": len(grammar.rolesets),
        "recipe": grammar.recipe,
        "report": grammar.report,
    }


def description(grammar: Grammar, construction: Construction) -> str:
    roleset = grammar.rolesets.get(construction.roleset or "")
    return roleset.description if roleset else ""
