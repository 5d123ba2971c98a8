"""Routes that look into the grammar: its constructions and its categorial network."""

import re

from fastapi import APIRouter

from cxg.fcg.constructions import Construction, Kind
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.workbench.constructicon import describe, find, lookup
from cxg.workbench.network import Neighbour, neighbourhood, similar_words, words_sharing
from cxg.workbench.web.parameters import Held, Limit, Place, Words

SIMILAR = 12

router = APIRouter()


@router.get("/grammar")
def summary(workspace: Held) -> Record:
    """What is loaded. The first heuristic is the default."""
    return {
        "name": workspace.name,
        "constructions": workspace.grammar.counts(),
        "links": len(workspace.grammar.network),
        "heuristics": workspace.heuristics,
        "corpora": [{"name": c.name, "sentences": len(c.framesets)} for c in workspace.corpora],
    }


@router.get("/constructions")
def constructions(
    workspace: Held,
    query: Words = "",
    kind: Kind | None = None,
    offset: Place = 0,
    limit: Limit = 50,
) -> Record:
    """The constructions whose name or description has every word of the query."""
    found = find(workspace.grammar, query, kind)
    page = [_outline(workspace.grammar, each) for each in found[offset : offset + limit]]
    return {"total": len(found), "constructions": page}


@router.get("/construction")
def construction(workspace: Held, name: Words) -> Record:
    """One construction in full, with those of its examples that a loaded corpus has."""
    found = lookup(workspace.grammar, name)
    labels = dict(found.roles) | {found.form.evoker: "V"}
    units = [
        {"parent": parent, "class": syn_class, "words": dict(words), "role": labels.get(place)}
        for place, (parent, syn_class, words) in enumerate(found.form.units)
    ]
    sentences = [
        {"id": id, "corpus": number, "sentence": place, "text": corpus.framesets[place].text}
        for number, corpus in enumerate(workspace.corpora)
        for id in found.examples
        if (place := corpus.places.get(id)) is not None
    ]
    return describe(workspace.grammar, found) | {"units": units, "sentences": sentences}


@router.get("/network")
def network(workspace: Held, category: Words, limit: Limit = 15) -> Record:
    """A category's neighbours by kind, heaviest first, and for a word the words most like it.

    A bare word stands for its lexical category. A pattern of roles gives the words that share it.
    """
    grammar, asked = workspace.grammar, category.strip()
    category = _category(grammar, asked) or asked
    is_known = category in grammar.inventory or grammar.network.neighbours(category)
    is_pattern = not is_known and re.search(r"\barg[\dam]\b", category, re.IGNORECASE)
    neighbours = (words_sharing if is_pattern else neighbourhood)(grammar, category)
    owner = grammar.inventory.get(category)
    is_word = owner and owner.kind is Kind.LEXICAL
    similar = similar_words(grammar, category, SIMILAR) if is_word else []
    return {
        "category": category,
        "construction": owner and _outline(grammar, owner),
        "neighbours": _by_kind(neighbours, limit),
        "similar": [each._asdict() for each in similar],
    }


def _category(grammar: Grammar, asked: str) -> str | None:
    word = asked.lower().replace(" ", "_")
    names = (asked, word, f"{word}(v)", f"{word}(n)", f"{word}(adj)")
    return next((name for name in names if grammar.network.neighbours(name)), None)


def _by_kind(neighbours: list[Neighbour], limit: int) -> Record:
    groups: dict[str, list[Record]] = {}
    for each in neighbours:
        groups.setdefault(each.kind, []).append({"category": each.category, "weight": each.weight})
    return {kind: {"total": len(all), "links": all[:limit]} for kind, all in groups.items()}


def _outline(grammar: Grammar, construction: Construction) -> Record:
    roleset = grammar.rolesets.get(construction.roleset or "")
    return {
        "name": construction.name,
        "kind": construction.kind.value,
        "frequency": construction.frequency,
        "description": roleset.description if roleset else None,
    }
