"""A sentence's units as a form would name them, for whoever wonders why theirs does not match."""

from collections.abc import Iterator
from typing import NamedTuple

from cxg.english.derender import derender
from cxg.english.text import as_sentences
from cxg.errors import CxgError
from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parser


class UnitRow(NamedTuple):
    """A unit, with the features that a form may ask for."""

    unit: str  # its class, indented by its depth
    as_predicate: str  # its class as a predicate, if that is another
    lemma: str
    particle: str
    marker: str
    string: str


def units_of(text: str, parser: Parser) -> Iterator[UnitRow]:
    """The units of a sentence, from the top down."""
    sentence, parses = next(parsed(parser, as_sentences([text]), lambda sentence: sentence))
    if not parses:
        raise CxgError("the sentence is empty, or too long to parse")
    for parse in parses:
        root = derender(sentence.tokens, parse._replace(vectors=None)).root
        waiting = [(unit, 0) for unit in reversed(root.children)]
        while waiting:
            unit, depth = waiting.pop()
            own = unit.syn_class if not unit.children and unit.syn_class != unit.slot_class else ""
            features = (unit.lemma, unit.feature("particle"), unit.marker, unit.string)
            yield UnitRow("  " * depth + unit.slot_class, own, *features)
            waiting += [(child, depth + 1) for child in reversed(unit.children)]
