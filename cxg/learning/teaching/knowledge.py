"""What a grammar knows well of a word, as sentences on which a change can be tried.

These are its constructions' example sentences, and clauses formulated for its usual constellations.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import ClassVar

from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Kind, lexical, shape_of
from cxg.errors import CxgError
from cxg.formulation.formulator import Formulator
from cxg.frames import PREDICATE
from cxg.grammar.features import OPEN_CLASSES
from cxg.grammar.grammar import Grammar
from cxg.learning.teaching.examples import Example, MalformedExample, read_example
from cxg.parser.parsing import Parser

SENSES, CLAUSES, SENTENCES = 4, 6, 30  # the most that are tried: of a word, and of each sense
PLACE = "the grammar"

_ROLESET = re.compile(r"(?<!\\)<[^<>]*:([^:<>]+)>")
_NOUNS = {"ARG0": "Mary", "ARG1": "the book", "ARG2": "the table"}
_PHRASES = {"sbar": "that it rained", "s": "to leave", "adjp": "happy", "advp": "away"}

Wanted = Callable[[Iterable[str]], bool]  # whether a sentence with these tokens is of interest


class Knowledge:
    """Of one grammar. Each clause is formulated when it is first needed."""

    _last: ClassVar["Knowledge | None"] = None

    def __init__(self, grammar: Grammar, parser: Parser) -> None:
        self._grammar, self._parser = grammar, parser
        self._formulator: Formulator | None = None
        self._clauses: dict[str, list[Example]] = {}

    @classmethod
    def of(cls, grammar: Grammar, parser: Parser) -> "Knowledge":
        """Shared by the teachers of one grammar, since the page has a new one for each lesson."""
        last = cls._last
        if not (last and last._grammar is grammar and last._parser is parser):
            last = cls._last = cls(grammar, parser)
        return last

    def senses(self, words: Collection[str], particle: str, least: int) -> dict[str, str]:
        """The commonest rolesets that a word was seen with at least so often, with that word."""
        links = [
            (count, name, word)
            for word in words
            for syn_class in OPEN_CLASSES
            for own in {lexical(syn_class, word).name, lexical(syn_class, word, particle).name}
            for name, count in self._grammar.network.neighbours(own).items()
            if count >= least and (sense := self._grammar.inventory.get(name)) and sense.roleset
        ]
        return {name: word for _, name, word in sorted(links, reverse=True)}

    def examples(
        self, roleset: str, word: str, wanted: Wanted, engine: Engine
    ) -> Iterator[Example]:
        """The sentences, and then the clauses. Formulation listens with the `engine`."""
        lines = [
            line for line in self._sentences[roleset] if wanted(re.findall(r"[^\s\[\]<>:]+", line))
        ]
        for line in sorted(lines, key=len)[:SENTENCES]:
            try:
                yield read_example(line)._replace(place=PLACE)
            except MalformedExample:  # as when a role of the corpus is given twice
                continue
        for roles in self._usual_roles(roleset):
            if wanted([word, *" ".join(roles.values()).split()]):
                said = [f'{label}="{words}"' for label, words in roles.items()]
                yield from self._formulated(" ".join([roleset, *said, "tense=past"]), engine)

    @cached_property
    def _sentences(self) -> dict[str, set[str]]:
        found = defaultdict[str, set[str]](set)
        for construction in self._grammar.inventory.values():
            for line in construction.sentences:
                if roleset := _ROLESET.search(line):
                    found[roleset[1]].add(line)
        return found

    def _usual_roles(self, roleset: str) -> list[dict[str, str]]:
        """Words for the roles of the plain transitive, and of the commonest constellations."""
        inventory, links = self._grammar.inventory, self._grammar.network.neighbours(roleset)
        described, found = self._grammar.rolesets.get(roleset), []
        if described and {"ARG0", "ARG1"} <= described.roles.keys():
            found.append({label: _NOUNS[label] for label in ("ARG0", "ARG1")})
        for name in sorted(links, key=lambda name: -links[name]):
            if links[name] > 1 and name in inventory and inventory[name].kind is Kind.CONSTELLATION:
                voice, leaves = shape_of(inventory[name])
                roles = {leaf[0]: _words(*leaf) for leaf in leaves if leaf[0] != PREDICATE}
                is_verb = voice == "active" and (PREDICATE, "v", "") in leaves
                if is_verb and roles and all(roles.values()) and roles not in found:
                    found.append(roles)
        return found[:CLAUSES]

    def _formulated(self, frame: str, engine: Engine) -> list[Example]:
        if frame not in self._clauses:
            self._formulator = self._formulator or Formulator(self._grammar, self._parser, engine)
            try:
                clauses = self._formulator.formulate(self._formulator.meanings(frame)[0])
            except CxgError:  # the grammar cannot say it, and so knows nothing of it
                clauses = []
            self._clauses[frame] = [
                Example(c.sentence, c.frame.predicate, c.frame, PLACE) for c in clauses
            ]
        return self._clauses[frame]


def _words(label: str, syn_class: str, marker: str) -> str:
    noun = _NOUNS.get(label, "the house")
    return f"{marker} {noun}".strip() if syn_class in ("np", "pp") else _PHRASES.get(syn_class, "")
