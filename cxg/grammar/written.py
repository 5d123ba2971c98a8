"""Giving a learned grammar its written constructions."""

from dataclasses import replace
from typing import Any

from cxg.constructions.construction import in_order
from cxg.fcg.inventory import ConstructionSet
from cxg.fcg.network import CategorialNetwork
from cxg.files import StrPath
from cxg.grammar import storage, text
from cxg.grammar.features import UNITS
from cxg.grammar.grammar import Grammar


def for_dependencies(tree: dict[str, tuple[str, ...]], path: StrPath | None) -> Grammar:
    """What de-renders dependency trees by these lines, with a text's constructions, if given."""
    sets = {UNITS: ConstructionSet(once=True)}
    bare = Grammar({}, CategorialNetwork.of({}), sets=sets, tree=tree)
    return text.load(path, base=bare) if path else bare


def with_written(grammar: Grammar, path: StrPath | None = None) -> Grammar:
    """A grammar with the written constructions of a text or folder, or else the bundled ones.

    They replace all that it had. One that keeps its name keeps its counts, links and examples.
    The bundled ones are for phrase trees, so a grammar of dependency trees then gets none.
    """
    if grammar.trees.are_dependencies:
        source = for_dependencies(grammar.tree, path)
    else:
        source = storage.bundled_written() if path is None else text.load(path)
    constructions = [c for c in grammar.inventory.values() if not c.written]
    for name, new in source.inventory.items():
        if new.written:
            old = grammar.inventory.get(name, replace(new, frequency=0, examples=()))
            constructions.append(
                replace(
                    new, frequency=old.frequency, examples=old.examples, sentences=old.sentences
                )
            )
    inventory, network = in_order(constructions), grammar.network
    if gone := (grammar.inventory.keys() - inventory.keys()).intersection(network.linked):
        links = {(a, b): n for a, b, n in network.links() if a not in gone and b not in gone}
        network = CategorialNetwork.of(links)
    by_hand: dict[str, Any] = {"sets": source.sets, "classes": source.classes, "tree": source.tree}
    return storage.with_units(replace(grammar, inventory=inventory, network=network, **by_hand))
