"""Routes that look into the grammar: its constructions and its categorial network."""

from typing import Annotated

from fastapi import APIRouter, Query

from cxg.constructions.construction import Kind
from cxg.frames import Record
from cxg.workbench.constructicon import describe, find, form_units, lookup, outline, suggestions
from cxg.workbench.corpora import sentences_among
from cxg.workbench.gallery import example_frames, gallery
from cxg.workbench.glosses import heuristic_meanings
from cxg.workbench.meanings import meanings
from cxg.workbench.names import see_also
from cxg.workbench.surroundings import surroundings
from cxg.workbench.verbs import verb
from cxg.workbench.web.parameters import Held, Limit, Place, Words

router = APIRouter()


@router.get("/grammar")
def summary(workspace: Held) -> Record:
    """What is loaded. The first heuristic is the default."""
    return workspace.summary() | {"heuristic_meanings": heuristic_meanings(workspace.heuristics)}


@router.get("/meanings")
def described(workspace: Held, roleset: Annotated[list[str] | None, Query()] = None) -> Record:
    """What the modifiers mean, and these rolesets and their roles."""
    return meanings(workspace.grammar, roleset or ())


@router.get("/constructions")
def constructions(
    workspace: Held,
    query: Words = "",
    kind: Kind | None = None,
    offset: Place = 0,
    limit: Limit = 50,
) -> Record:
    """The constructions whose name or description has every word of the query."""
    grammar = workspace.grammar
    found = find(grammar, query, kind)
    page = [outline(grammar, each) for each in found[offset : offset + limit]]
    return {
        "total": len(found),
        "constructions": page,
        "see_also": see_also(grammar, query),
        "suggestions": [] if found else suggestions(grammar, query),
    }


@router.get("/named")
def named(workspace: Held) -> list[Record]:
    """The named constructions, each with its meaning, its commonest verbs and an example."""
    return gallery(workspace.grammar)


@router.get("/construction")
def construction(workspace: Held, name: Words) -> Record:
    """One construction in full, with those of its examples that a loaded corpus has."""
    found = lookup(workspace.grammar, name)
    return describe(workspace.grammar, found) | {
        "units": form_units(found),
        "frames": example_frames(workspace.grammar, found),
        "sentences": sentences_among(workspace.corpora, found.examples),
    }


@router.get("/verb")
def verb_in_full(workspace: Held, lemma: Words) -> Record:
    """A roleset lemma with its senses, and the constructions that it occurs in."""
    return verb(workspace.grammar, lemma, workspace.corpora, workspace.edition.namer)


@router.get("/network")
def network(workspace: Held, category: Words, limit: Limit = 15, listed: Limit = 12) -> Record:
    """A category's neighbours by kind, heaviest first, and for a word the words most like it."""
    return surroundings(workspace.grammar, category, limit, listed)
