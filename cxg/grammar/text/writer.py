"""Writing a grammar as text, in an order that keeps the lines of two grammars comparable."""

import json
from collections.abc import Iterator
from functools import cache
from typing import IO

from cxg.constructions.construction import Kind
from cxg.fcg.tokens import quote
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.entries import write_entry
from cxg.grammar.text.reader import FORMAT, FORMAT_VERSION, FUNCTIONS
from cxg.grammar.text.tables import write_table


def dump(grammar: Grammar, file: IO[str]) -> None:
    """Write a grammar's whole text."""
    file.writelines(f"{line}\n" for line in _lines(grammar))


def _lines(grammar: Grammar) -> Iterator[str]:
    yield f"format {FORMAT} {FORMAT_VERSION}"
    yield f"recipe {json.dumps(grammar.recipe)}"
    yield f"report {json.dumps(grammar.report)}"
    by_name = [grammar.inventory[name] for name in sorted(grammar.inventory)]
    for kind in (kind for kind in Kind if kind in grammar.counts() and kind is not Kind.WRITTEN):
        yield f"\n# {kind.replace('_', '-').capitalize()} constructions"
        yield from (write_entry(c) for c in by_name if c.kind is kind)

    if grammar.classes or grammar.sets:
        yield "\n# Written constructions, in their sets"
    for key, rule in grammar.tree.items():
        yield " ".join(
            [*map(quote, key.split(" ")), *[word if "=" in word else quote(word) for word in rule]]
        )
    for name, members in sorted(grammar.classes.items()):
        yield " ".join(["class", name, *map(_member, sorted(members))])
    for name, flags in grammar.sets.items():
        yield " ".join(["set", quote(name), *[flag for flag, on in flags._asdict().items() if on]])
        yield from (write_entry(c) for c in grammar.members(name) if c.written)

    yield "\n# The categorial network"
    quoted = cache(quote)
    for first, second, weight in grammar.network.links():
        yield f"link {quoted(first)} {quoted(second)} {weight}"

    if grammar.rolesets:
        yield "\n# What the frame files say"
    for name, roleset in sorted(grammar.rolesets.items()):
        functions = [FUNCTIONS, *_pairs(roleset.functions)] if roleset.functions else []
        words = [quote(name), quote(roleset.description), *_pairs(roleset.roles), *functions]
        words += [f"framenet={quote(frame)}" for frame in roleset.framenet]
        words += [f"verbnet={quote(verb_class)}" for verb_class in roleset.verbnet]
        yield " ".join(["roleset", *words])

    if weights := grammar.weights:
        yield "\n# The learned heuristic"
        blend = [f"{key}={float(value)!r}" for key, value in weights.blend._asdict().items()]
        yield " ".join(["blend", *blend])
        yield from (f"eventive {quote(noun)} {n}" for noun, n in sorted(weights.eventive.items()))
        for name, table in weights.tables.items():
            yield from write_table(name, table)
    yield "\nend"


def _member(word: str) -> str:
    return json.dumps(word, ensure_ascii=False) if word.startswith(("-", "@")) else quote(word)


def _pairs(items: dict[str, str]) -> list[str]:
    return [f"{quote(key)}={quote(value)}" for key, value in items.items()]
