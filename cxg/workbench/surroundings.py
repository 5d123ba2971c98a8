"""A category among its neighbours, as the Network view draws it."""

import re

from cxg.constructions.construction import Kind
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.workbench.constructicon import outline
from cxg.workbench.counting import caveat
from cxg.workbench.names import meant, see_also
from cxg.workbench.network import Neighbour, neighbourhood, similar_words, words_sharing

_NAMES_A_ROLE = re.compile(r"\b(?:arg[\dam]|a\d|am-\w+)\b", re.IGNORECASE)


def surroundings(grammar: Grammar, text: str, links: int, similar: int) -> Record:
    """The heaviest links of each kind and, for a word, the words most like it.

    A bare word stands for its lexical category. A pattern of roles gives the words that share it.
    """
    category = meant(grammar, text)
    is_known = category in grammar.inventory or grammar.network.neighbours(category)
    is_pattern = not is_known and _NAMES_A_ROLE.search(category)
    neighbours = (words_sharing if is_pattern else neighbourhood)(grammar, category)
    owner = grammar.inventory.get(category)
    is_word = owner and owner.kind is Kind.LEXICAL
    alike = similar_words(grammar, category, len(grammar.inventory)) if is_word else []
    return {
        "category": category,
        "construction": owner and outline(grammar, owner),
        "neighbours": _by_kind(neighbours, links),
        "similar": [each._asdict() for each in alike[:similar]],
        "similar_total": len(alike),
        "caveat": caveat(grammar, category) if is_pattern else None,
        "see_also": see_also(grammar, text),
    }


def _by_kind(neighbours: list[Neighbour], limit: int) -> Record:
    groups: dict[str, list[Record]] = {}
    for each in neighbours:
        groups.setdefault(each.kind, []).append({"category": each.category, "weight": each.weight})
    return {kind: {"total": len(all), "links": all[:limit]} for kind, all in groups.items()}
