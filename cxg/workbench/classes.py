"""Asking by meaning: the FrameNet frames and VerbNet classes to which rolesets are linked."""

from typing import NamedTuple

from cxg.corpus.labels import verbnet_numbers
from cxg.errors import UsageError
from cxg.fcg.tokens import suggestion
from cxg.frames import Roleset
from cxg.grammar.grammar import Grammar
from cxg.workbench.names import readings


class Linked(NamedTuple):
    """A roleset and its classes."""

    roleset: str
    description: str
    framenet: tuple[str, ...]
    verbnet: tuple[str, ...]


def rolesets_in(grammar: Grammar, name: str) -> list[Linked]:
    """The rolesets of a FrameNet frame, or of a VerbNet class and those below it.

    A VerbNet class goes by its name, as in `get-13.5.1`, or by its number alone, as in `13.5`.
    """
    names = {key: _names(roleset) for key, roleset in _linked(grammar).items()}
    wanted = "_".join(name.lower().split())
    if found := [key for key, own in names.items() if wanted in own]:
        return _rows(grammar, sorted(found))
    close = suggestion(wanted, sorted(set[str]().union(*names.values())))
    raise UsageError(f"no roleset is linked to a class {name!r}{close}")


def classes_of(grammar: Grammar, word: str) -> list[Linked]:
    """The classes of a roleset, or of each roleset that a word evokes, the commonest first."""
    _linked(grammar)
    found = []
    for name in readings(grammar, word):
        own = grammar.inventory[name]
        links = {} if own.roleset else grammar.network.neighbours(own.category or name)
        senses = [grammar.inventory.get(each) for each in sorted(links, key=lambda n: -links[n])]
        found += [c.roleset for c in (own, *senses) if c and c.roleset in grammar.rolesets]
    if not found:
        raise UsageError(f"the frame files have no word or roleset {word!r}")
    return _rows(grammar, list(dict.fromkeys(filter(None, found))))


def _linked(grammar: Grammar) -> dict[str, Roleset]:
    if found := {name: r for name, r in grammar.rolesets.items() if r.framenet or r.verbnet}:
        return found
    raise UsageError("this grammar has no FrameNet or VerbNet links: learn it with --frames")


def _names(roleset: Roleset) -> set[str]:
    """All that its classes may be called, in lower case."""
    names = {frame.lower() for frame in roleset.framenet}
    for name in roleset.verbnet:
        verb, numbers = name.lower().partition("-")[0], verbnet_numbers(name)
        names.update([name.lower()], numbers, [f"{verb}-{number}" for number in numbers])
    return names


def _rows(grammar: Grammar, names: list[str]) -> list[Linked]:
    described = [(name, grammar.rolesets[name]) for name in names]
    return [Linked(name, r.description, r.framenet, r.verbnet) for name, r in described]
