"""Looking constructions up in a grammar's inventory."""

import re
from dataclasses import replace
from difflib import get_close_matches

from cxg.constructions.construction import Construction, Kind, is_guess
from cxg.errors import UsageError
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import named
from cxg.grammar.text.entries import write_entry
from cxg.workbench.mending import mended
from cxg.workbench.names import bare, known, meant
from cxg.workbench.naming import is_named, named_constructions
from cxg.workbench.patterns import Names, parse_pattern
from cxg.workbench.portraits import portrait

SUGGESTIONS = 3


def find(grammar: Grammar, query: str = "", kind: Kind | None = None) -> list[Construction]:
    """Those whose name or description has each word of the query.

    First come those that the query names, as "give" names give(v) and give.01, then the named
    constructions, and then the rest, each by falling frequency. "gave" and "give.1" name those too.
    """
    found = _having(grammar, bare(query), kind)
    reading = grammar.inventory.get(meant(grammar, query))
    if reading and reading not in found:
        stem = reading.name if "(" in query else reading.name.partition("(")[0]
        entries = [c for c in _having(grammar, stem, kind) if _names(stem, c)]
        return entries + [c for c in found if c not in entries]
    return found


def suggestions(grammar: Grammar, query: str) -> list[str]:
    """Queries that are spelt nearly as this one is, and that find something."""
    typed, wholes = bare(query).lower(), named_constructions(grammar)
    words = {c.name.partition("(")[0] for c in grammar.inventory.values() if c.kind is Kind.LEXICAL}
    names = grammar.inventory if re.search(r"[.(]", typed) else words
    near = [name for name in names if abs(len(name) - len(typed)) < 3]
    close = [
        mended(typed, wholes),
        *get_close_matches("-".join(typed.split()), wholes, 2, 0.75),
        *get_close_matches("_".join(typed.split()), near, SUGGESTIONS, 0.75),
    ]
    return [each for each in dict.fromkeys(close) if each != typed and find(grammar, each)]


def _names(stem: str, construction: Construction) -> bool:
    return construction.name == stem or construction.name.startswith((f"{stem}(", f"{stem}."))


def _having(grammar: Grammar, query: str, kind: Kind | None) -> list[Construction]:
    words = query.lower().split()
    found = [c for c in grammar.inventory.values() if kind in (None, c.kind)]
    for word in words:
        found = [
            c for c in found if word in c.name.lower() or word in description(grammar, c).lower()
        ]
    is_pattern = len(words) > 1  # in which v is the predicate, and not the word "v"
    is_word = query.isalpha()  # which names no structure, though one may start with v(v)
    spelled = r"[+-]".join(r"v\(\w+\)" if is_pattern and w == "v" else re.escape(w) for w in words)
    names_it = re.compile(rf"{spelled}($|[.(@])", re.IGNORECASE).match

    def rank(c: Construction) -> tuple[bool, bool, int, str]:
        is_meant = words and names_it(c.name) and not (is_word and len(c.form.units) > 1)
        return not is_meant, not (words and is_named(c)), -c.frequency, c.name

    return sorted(found, key=rank)


def lookup(grammar: Grammar, name: str) -> Construction:
    """The construction of this name. For a name without its tree, the most frequent one."""
    if exact := known(grammar, bare(name)):
        return exact
    names = named(meant(grammar, name), grammar.inventory, "construction")
    found = [grammar.inventory[each] for each in names]
    return max(found, key=lambda construction: construction.frequency)


def outline(grammar: Grammar, construction: Construction) -> Record:
    """What a list shows of a construction."""
    roleset = grammar.rolesets.get(construction.roleset or "")
    return {
        "name": construction.name,
        "kind": construction.kind.value,
        "frequency": construction.frequency,
        "description": roleset.description if roleset else construction.description or None,
    }


def form_units(construction: Construction) -> list[Record]:
    """The piece of tree that it matches, with each unit's role."""
    labels = dict(construction.roles) | {construction.form.evoker: "V"}
    return [
        {"parent": parent, "class": syn_class, "words": dict(words), "role": labels.get(place)}
        for place, (parent, syn_class, words) in enumerate(construction.form.units)
    ]


def describe(grammar: Grammar, construction: Construction) -> Record:
    """A construction in full, with the search `pattern` that finds it in a corpus."""
    fields = ("name", "frequency", "weight", "slot", "linked", "open", "category", "roleset", "set")
    return {
        **{field: getattr(construction, field) for field in fields},
        "kind": construction.kind.value,
        "description": description(grammar, construction) or None,
        "examples": list(construction.examples),
        "conditional": construction.conditional,
        "contributing": construction.contributing,
        "text": definition(construction),
        "pattern": _pattern(grammar, construction),
        **portrait(grammar, construction),
    }


def definition(construction: Construction) -> str:
    """Its entry in the text format, without whole example sentences."""
    unquoted = replace(construction, examples=(), sentences=())
    return write_entry(unquoted if construction.sentences else construction)


def _pattern(grammar: Grammar, construction: Construction) -> str | None:
    """What finds it in a corpus. One for any word, or with a name of its author's, has none."""
    if construction.written or construction.is_proposal:
        return construction.name if is_named(construction) else None
    text, is_word = construction.roleset or construction.name, construction.kind is Kind.LEXICAL
    lemma, _, syn_class = text.partition("(")
    if lemma == "*" or is_guess(construction.roleset):
        return None
    # A pattern's lemma is its roleset's, which for "decision" is "decide".
    if is_word and (syn_class != "v)" or lemma in ("v", "rel")):
        text = f"v({syn_class[:-1]}:{lemma})"
    try:
        is_lemma = parse_pattern(text, names=Names.of(grammar)).lemma
    except UsageError:
        return None
    return None if is_lemma and not (is_word or construction.roleset) else text


def summary(grammar: Grammar) -> Record:
    """How large the grammar is, and what it was learned from."""
    weights = grammar.weights
    return {
        "constructions": grammar.counts(),
        "slots": sum(construction.slot for construction in grammar.inventory.values()),
        "categories": len(grammar.network.linked),
        "links": len(grammar.network),
        "features": len(weights.senses.keys) + len(weights.slots.keys) if weights else 0,
        "described_rolesets": len(grammar.rolesets),
        "language": grammar.trees.language,
        "trees": grammar.trees.kind,
        "recipe": grammar.recipe,
        "report": grammar.report,
    }


def description(grammar: Grammar, construction: Construction) -> str:
    """What it means, or else its roleset, if either is described."""
    if construction.is_proposal:
        return "for a phrase that the tree attaches elsewhere, but the role scorer proposes"
    roleset = grammar.rolesets.get(construction.roleset or "")
    return construction.description or (roleset.description if roleset else "")
