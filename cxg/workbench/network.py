"""Questions to the categorial network."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import IO, NamedTuple

from cxg.constructions.construction import Construction, Kind
from cxg.events.graph import node_id
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import STRUCTURES, named
from cxg.workbench.counting import counted_by
from cxg.workbench.names import bare, meant, readings
from cxg.workbench.portraits import WHOLE

SHARED = 3
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Neighbour(NamedTuple):
    """The other end of a link."""

    category: str
    kind: str
    weight: int


class Similar(NamedTuple):
    """A word that behaves like another."""

    category: str
    similarity: float
    shared: tuple[str, ...]  # the structures that do most to make the two alike


def neighbourhood(grammar: Grammar, category: str) -> list[Neighbour]:
    """What is linked to a category, heaviest first."""
    known, category = _owners(grammar), meant(grammar, category)
    if category in grammar.inventory and category not in known:
        return []  # a construction that applies to any word
    return _ranked(grammar, _summed(grammar, named(category, known, "category")))


def structures_of(grammar: Grammar, roleset: str) -> list[Neighbour]:
    """The named constructions, constellations, structures and modifiers of a roleset or word."""
    linked = neighbourhood(grammar, roleset if "." in roleset else _word(grammar, roleset))
    return [each for kind in (*WHOLE, *STRUCTURES) for each in linked if each.kind == kind]


def words_sharing(grammar: Grammar, structure: str) -> list[Neighbour]:
    """The words that are linked to a structure, given by its name or as a search pattern."""
    if found := readings(grammar, structure):
        weights = _summed(grammar, [grammar.inventory[found[0]].category or ""])
    else:
        weights, *others = [_summed(grammar, part) for part in counted_by(grammar, structure)]
        for other in others:
            weights &= other
    return [word for word in _ranked(grammar, weights) if word.kind == Kind.LEXICAL]


def similar_words(grammar: Grammar, word: str, count: int = 20) -> list[Similar]:
    """The words of the same class whose argument structures are most like this word's.

    It is the cosine of their links, each as log(1 + weight) times the structure's rarity.
    """
    word = _word(grammar, word)
    profiles = _profiles(grammar, _class(_owners(grammar)[word]))
    own = profiles.get(word, {})
    found = []
    for other, profile in profiles.items():
        if other != word and (shared := own.keys() & profile.keys()):
            parts = sorted((-own[name] * profile[name], name) for name in shared)
            most = tuple([name for _, name in parts[:SHARED]])
            found.append(Similar(other, min(-sum(part for part, _ in parts), 1.0), most))
    return sorted(found, key=lambda each: (-each.similarity, each.category))[:count]


def dump_graphml(grammar: Grammar, file: IO[str]) -> None:
    """Each category with its construction's kind and frequency, and each link with its weight."""
    import networkx

    graph = networkx.Graph()
    ids = {category: node_id(category) for category in _owners(grammar)}
    for category, owner in sorted(_owners(grammar).items()):
        label = _NOT_XML.sub(lambda m: ascii(m[0])[1:-1], category)
        graph.add_node(ids[category], label=label, kind=owner.kind.value, frequency=owner.frequency)
    graph.add_weighted_edges_from((ids[a], ids[b], w) for a, b, w in grammar.network.links())
    file.write('<?xml version="1.0" encoding="utf-8"?>\n')
    file.writelines(f"{line}\n" for line in networkx.generate_graphml(graph, named_key_ids=True))


@lru_cache(maxsize=4)
def _owners(grammar: Grammar) -> dict[str, Construction]:
    """For each category, a construction that contributes it."""
    return {c.category: c for c in grammar.inventory.values() if c.category}


@lru_cache(maxsize=4)
def _profiles(grammar: Grammar, syn_class: str) -> dict[str, dict[str, float]]:
    """For each word of a class, its argument structures as a vector of length 1."""
    owners = _owners(grammar)
    words = {
        name for name, c in owners.items() if c.kind is Kind.LEXICAL and _class(c) == syn_class
    }
    links: dict[str, dict[str, int]] = {}
    for first, second, weight in grammar.network.links():
        word, other = (first, second) if first in words else (second, first)
        if weight and word in words and owners[other].kind is Kind.ARGUMENT_STRUCTURE:
            links.setdefault(word, {})[other] = weight
    takers = Counter(structure for taken in links.values() for structure in taken)
    profiles = {}
    for word, taken in links.items():
        raw = {s: math.log1p(w) * math.log1p(len(links) / takers[s]) for s, w in taken.items()}
        length = math.hypot(*raw.values())
        profiles[word] = {structure: value / length for structure, value in raw.items()}
    return profiles


def _class(construction: Construction) -> str:
    return construction.form.units[construction.form.evoker].syn_class


def _word(grammar: Grammar, word: str) -> str:
    """The lexical category that is meant by "give up", "Gave" or "give(v)"."""
    words = {name: c for name, c in _owners(grammar).items() if c.kind is Kind.LEXICAL}
    stem = "_".join(bare(word).lower().split())
    known = next((name for name in (word, *readings(grammar, word)) if name in words), None)
    return known or named(stem if "(" in stem else f"{stem}(v)", words, "word")[0]


def _summed(grammar: Grammar, categories: Iterable[str]) -> Counter[str]:
    total = Counter[str]()
    for category in categories:
        total.update(grammar.network.neighbours(category))
    return total


def _ranked(grammar: Grammar, weights: Mapping[str, int]) -> list[Neighbour]:
    owners = _owners(grammar)
    found = [Neighbour(name, owners[name].kind.value, weight) for name, weight in weights.items()]
    return sorted(found, key=lambda neighbour: (-neighbour.weight, neighbour.category))
