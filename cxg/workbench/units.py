"""A sentence's units as a form would name them, for whoever wonders why theirs does not match."""

from collections.abc import Iterator
from typing import NamedTuple

from cxg.comprehension.derender import Derenderer
from cxg.english.text import as_sentences
from cxg.errors import CxgError
from cxg.fcg.units import Unit, Value
from cxg.grammar.grammar import Grammar
from cxg.parser.parsers import parsed, tokeniser
from cxg.parser.parsing import Parser


class UnitRow(NamedTuple):
    """A unit, with the features that a form may ask for."""

    unit: str  # its class, indented by its depth
    as_predicate: str  # its class as a predicate, if that is another
    lemma: str
    particle: str
    marker: str
    string: str
    functions: str  # what the constructions before the search have merged into it


def units_of(text: str, parser: Parser, grammar: Grammar) -> Iterator[UnitRow]:
    """The units of a sentence, from the top down."""
    sentence, parses = next(
        parsed(parser, as_sentences([text], tokeniser(parser)), lambda sentence: sentence)
    )
    if not parses:
        cure = ": give --parser spacy:MODEL or gold:FILE" * grammar.trees.are_dependencies
        raise CxgError(f"the sentence is empty, too long to parse, or has no tree{cure}")
    derenderer = Derenderer(grammar)
    for parse in parses:
        structure = derenderer(sentence.tokens, parse)
        derenderer.prepare(structure)
        waiting = [(unit, 0) for unit in reversed(structure.root.children)]
        while waiting:
            unit, depth = waiting.pop()
            own = unit.syn_class if not unit.children and unit.syn_class != unit.slot_class else ""
            features = (unit.lemma, unit.feature("particle"), unit.marker, unit.string)
            yield UnitRow("  " * depth + unit.slot_class, own, *features, _functions(unit))
            waiting += [(child, depth + 1) for child in reversed(unit.children)]


def _functions(unit: Unit) -> str:
    merged = [(name, values) for name, values in unit.features.items() if values]
    return " ".join(f"{name}={'+'.join(map(_shown, values))}" for name, values in merged)


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"{value[0]}({','.join(map(_shown, value[1:]))})"
    return f"“{value.string}”" if isinstance(value, Unit) else str(value)
