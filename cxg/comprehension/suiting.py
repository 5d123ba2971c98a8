"""Whether a parser and its trees suit a grammar: in their kind, their language and their labels."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from cxg.corpus.reading import read_input
from cxg.errors import UsageError
from cxg.frames import FrameSet
from cxg.grammar.grammar import Grammar
from cxg.grammar.tree_rules import class_name
from cxg.parser.parsers import SHIPPED, is_spacy, load_parser
from cxg.parser.parsing import Parse, Parser
from cxg.parser.treebank import TreebankParser

log = logging.getLogger(__name__)

NEEDS_TREES = "give CoNLL-U that has them, or --parser spacy:MODEL"
MOST_LACKING = 0.1  # of a grammar's roles may be on relations that a parser never gives
MOST_STRANGE = 0.03  # of a batch's words may have a relation that the grammar never met
MANY = 200  # frames: among fewer, a share may be chance


def usual_parser(grammar: Grammar) -> str:
    """The bundled one for English phrase trees, and otherwise the input's own trees."""
    return "bundled" if grammar.trees.are_english_phrases else "gold"


def parser_for(grammar: Grammar, name: str | None) -> Parser:
    """The parser of this name, or else the usual one, unless it does not suit the grammar."""
    require_suited(grammar, name := name or usual_parser(grammar))
    return named_parser(name)


def named_parser(name: str) -> Parser:
    """Any that `load_parser` knows, or `gold:FILE`."""
    if is_treebank(name):
        return TreebankParser(each.sentence for each in read_input(name.partition(":")[2]))
    return load_parser(name)


def is_treebank(name: str) -> bool:
    """Whether a parser's name is `gold:FILE`."""
    return name.lower().startswith("gold:")


def require_suited(grammar: Grammar, name: str) -> None:
    """Refuse a parser that does not suit the grammar. Only one of spaCy's is loaded to tell."""
    require_kind(grammar, name)
    if is_spacy(name):
        from cxg.parser.spacy import SpacyParser

        parser = load_parser(name)
        assert isinstance(parser, SpacyParser)
        require_labels(grammar, name, parser.language, parser.relations)


def require_kind(grammar: Grammar, name: str) -> None:
    """Refuse a parser that its name alone shows to be wrong."""
    trees = grammar.trees
    is_gold = name.lower() == "gold" or is_treebank(name)
    if trees.are_dependencies and not (is_gold or is_spacy(name)):
        cause = f"the grammar is for dependency trees, which the parser {name} does not make"
        raise UsageError(f"{cause}: {NEEDS_TREES}")
    if is_spacy(name) and not trees.are_dependencies:
        cause = f"the grammar is for constituency trees, and {name} makes dependency trees"
        raise UsageError(f"{cause}: learn a grammar with --parser {name}")
    if name.lower() in SHIPPED:
        _require_language(grammar, name, "en")


def require_labels(grammar: Grammar, name: str, language: str | None, known: Iterable[str]) -> None:
    """Refuse a dependency parser of another language, or with other relations than `known`."""
    _require_language(grammar, name, language)
    lacking, total = Counter[str](), 0
    absent = {*grammar.trees.scheme.relations} - {*map(class_name, known)}
    for c in grammar.inventory.values():
        for place, _ in c.roles:
            lacking[c.form.units[place].syn_class] += c.frequency
            total += c.frequency
    lacking = Counter({relation: n for relation, n in lacking.items() if relation in absent})
    if lacking.total() > MOST_LACKING * total:
        listed = ", ".join([relation for relation, _ in lacking.most_common(3)])
        cause = f"{name} labels its trees in another scheme than the grammar's, without {listed}"
        raise UsageError(f"{cause}: learn the grammar on this parser's trees")


def _require_language(grammar: Grammar, name: str, language: str | None) -> None:
    if language not in (grammar.trees.language, "xx"):  # spaCy's code for any language
        cause = f"the grammar's language is {grammar.trees.language}, and that of {name} {language}"
        raise UsageError(f"{cause}: if the grammar's is wrong, learn it with --language")


def gives(grammar: Grammar, feature: str) -> bool:
    """Whether a written construction of the grammar gives this feature."""
    parts = [c.written for c in grammar.inventory.values() if c.written]
    return any(given.path[-1] == feature for each in parts for given in each.contributing)


def misfit(grammar: Grammar, parses: Sequence[Parse]) -> str | None:
    """Why a sentence's dependency tree means nothing to the grammar, if it does not."""
    scheme = grammar.trees.scheme
    if not (parses and (tree := parses[0].dependencies) and scheme.tags):
        return None
    for what, labels, known in (
        ("relations", tree.relations, scheme.relations),
        ("tags", grammar.trees.known_tags(tree), scheme.tags),
    ):
        strange = [label for label in labels if class_name(label) not in known]
        if 2 * len(strange) > len(labels) > 2:
            listed = ", ".join([label or "_" for label in dict.fromkeys(strange)][:3])
            return f"its {what}, such as {listed}, are not those that the grammar learned from"
    return None


def warn_if_strange(grammar: Grammar, parses: Iterable[Parse], found: Iterable[FrameSet]) -> None:
    """Say once that a batch's scheme or language is not quite right."""
    trees = [p.dependencies for p in parses if p.dependencies and not misfit(grammar, [p])]
    relations = Counter([relation for tree in trees for relation in tree.relations])
    known = grammar.trees.scheme.relations
    strange = Counter({r: n for r, n in relations.items() if class_name(r) not in known})
    if strange.total() > MOST_STRANGE * relations.total():
        for name, _ in strange.most_common(3):
            _warn(f"the grammar never met the relation {name or '_'}, so it will miss its roles")
    guessed = [frame.guessed for frameset in found for frame in frameset]
    if trees and any(guessed) and not any(lemma for tree in trees for lemma in tree.lemmas):
        _warn("the input has no lemmas, so the grammar looks each predicate up by its form")
    elif len(guessed) >= MANY and sum(guessed) > 0.9 * len(guessed):
        _warn(
            f"the grammar knows almost no predicate here: its language is {grammar.trees.language}"
        )


@cache
def _warn(cause: str) -> None:
    log.warning("%s", cause)
