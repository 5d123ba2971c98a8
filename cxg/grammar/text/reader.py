"""Reading statements into a grammar. A whole text is a patch that is laid over nothing."""

import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from cxg.corpus.frame_files import Roleset
from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import InputError
from cxg.fcg.constructions import Kind
from cxg.fcg.network import CategorialNetwork
from cxg.fcg.tokens import Mistake, count, number, one_of, options, pair, split, unquote
from cxg.files import StrPath, read_lines
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import UNLINKED, Absent, Attributes, Draft, named
from cxg.grammar.text.entries import KEYWORDS, read_entry
from cxg.grammar.text.handwritten import add_frame, check_form
from cxg.grammar.text.tables import TableDraft
from cxg.heuristics.weights import Blend, Table

log = logging.getLogger(__name__)

FORMAT = "cxg-grammar-text"
FORMAT_VERSION = 1
FUNCTIONS = "functions"  # in a roleset's line, between its roles and their function tags


def load(path: StrPath, attributes: Attributes = ((), ())) -> Grammar:
    """The grammar that a text describes."""
    return edited(Grammar({}, CategorialNetwork.of({})), read_lines(path), path, attributes)


def edited(
    base: Grammar,
    lines: Iterable[tuple[int, str]],
    path: StrPath,
    attributes: Attributes = ((), ()),
) -> Grammar:
    """A new grammar: the base, with each line's statement applied in turn."""
    reader = _Reader(Draft(base, attributes))
    for reader.line, text in lines:
        try:
            if tokens := split(text.lstrip("\ufeff")):
                reader.apply(tokens)
        except Mistake as mistake:
            raise InputError(str(mistake), path, reader.line) from None
    grammar = reader.draft.grammar()
    if not grammar.inventory:
        raise InputError("the grammar would have no construction", path)
    for name in reader.hand_written:
        c = grammar.inventory.get(name)
        if c and c.linked and not grammar.network.neighbours(c.category or ""):
            log.warning(
                "%s:%d: %s has no link, so it never applies", path, reader.defined[name], name
            )
    return grammar


class _Reader:
    """A method for each statement, given the words after its keyword."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.line = draft, 0
        self.defined: dict[str, int] = {}  # the line of each construction
        self.hand_written: list[str] = []
        self.statements: dict[str, Callable[[list[str]], object]] = {
            **{keyword: partial(self.construction, kind) for keyword, kind in KEYWORDS.items()},
            "frame": lambda tokens: self._define(add_frame(draft, tokens).name),
            "remove": self.remove,
            "weight": self.weight,
            "link": self.link,
            "unlink": self.unlink,
            "optional": self.optional,
            "roleset": self.roleset,
            "feature": lambda tokens: self._table(tokens).set_feature(tokens[1:]),
            "heuristics": lambda tokens: self._table(tokens).set_heuristics(tokens[1:]),
            "labels": lambda tokens: self._table(tokens).add_labels(tokens[1:]),
            "blend": self.blend,
            "eventive": self.eventive,
            "format": self.format,
            "recipe": partial(self.record, "recipe"),
            "report": partial(self.record, "report"),
        }

    def apply(self, tokens: list[str]) -> None:
        self.statements[one_of(tokens[0], self.statements, "statement")](tokens[1:])

    def construction(self, kind: Kind, tokens: list[str]) -> None:
        draft = self.draft
        construction, hand_written = read_entry(kind, tokens)
        self._define(construction.name)
        if hand_written:
            check_form(construction, draft)
            self.hand_written.append(construction.name)
            if old := draft.inventory.get(construction.name):
                construction = replace(construction, frequency=old.frequency, examples=old.examples)
        if construction.slot and draft.base.inventory and not draft.has_slots:
            # One slot would change how all of the grammar is searched. A modifier does its job.
            construction = replace(construction, kind=Kind.MODIFIER, slot=False)
        draft.add(construction)

    def _define(self, name: str) -> None:
        if (first := self.defined.setdefault(name, self.line)) != self.line:
            raise Mistake(f"{name} is already defined in line {first}")

    def remove(self, tokens: list[str]) -> None:
        _expect(tokens, (1,), "remove NAME")
        for name in named(unquote(tokens[0]), self.draft.inventory, "construction"):
            self.draft.remove(name)

    def weight(self, tokens: list[str]) -> None:
        _expect(tokens, (2,), "weight NAME NUMBER")
        inventory, weight = self.draft.inventory, number(tokens[1])
        for name in named(unquote(tokens[0]), inventory, "construction"):
            inventory[name] = replace(inventory[name], weight=weight)

    def link(self, tokens: list[str]) -> None:
        _expect(tokens, (2, 3), "link CATEGORY CATEGORY [WEIGHT]")
        weight = count(tokens[2]) if len(tokens) > 2 else 1
        for first, second in self._pairs(tokens):
            self.draft.link(first, second, weight)

    def unlink(self, tokens: list[str]) -> None:
        _expect(tokens, (2,), "unlink CATEGORY CATEGORY")
        linked = [(a, b) for a, b in self._pairs(tokens) if b in self.draft.neighbours(a)]
        if not linked:
            raise Absent(f"the grammar has no link between {tokens[0]} and {tokens[1]}")
        for first, second in linked:
            self.draft.link(first, second, UNLINKED)

    def _pairs(self, tokens: list[str]) -> list[tuple[str, str]]:
        firsts, seconds = (named(unquote(t), self.draft.categories, "category") for t in tokens[:2])
        if firsts == seconds:
            raise Mistake("a category cannot be linked to itself")
        return [(first, second) for first in firsts for second in seconds if first != second]

    def optional(self, tokens: list[str]) -> None:
        if not tokens or tokens[0].lower() == "optional":
            raise Mistake("a statement is due after optional")
        try:
            self.apply(tokens)
        except Absent as absent:
            log.info("line %d is passed over: %s", self.line, absent)

    def roleset(self, tokens: list[str]) -> None:
        if len(tokens) < 2:
            raise Mistake('expected: roleset NAME "DESCRIPTION" [LABEL="DESCRIPTION"...]')
        roles: dict[str, str] = {}
        functions: dict[str, str] = {}
        filling = roles
        for token in tokens[2:]:
            if token.lower() == FUNCTIONS:
                filling = functions
            else:
                label, value = pair(token)
                filling[long_label(label)] = value
        name = roleset_name(unquote(tokens[0]))
        self.draft.rolesets[name] = Roleset(unquote(tokens[1]), roles, functions, ())

    def blend(self, tokens: list[str]) -> None:
        if not (self.draft.tables or self.draft.base.inventory):
            self.draft.start_tables(Table.of([], ["frame"], {}), Table.of([], [], {}))
        self._table(["slot"])
        given = {key: number(value) for key, value in options(tokens, Blend._fields).items()}
        self.draft.blend = self.draft.blend._replace(**given)

    def eventive(self, tokens: list[str]) -> None:
        _expect(tokens, (2,), "eventive NOUN N")
        self._table(["slot"])
        self.draft.eventive[unquote(tokens[0]).lower()] = count(tokens[1])

    def _table(self, tokens: list[str]) -> TableDraft:
        if not (tables := self.draft.tables):
            raise Absent("the grammar has no learned heuristic: in a text, a blend line starts one")
        return tables[one_of(tokens[0] if tokens else "", tables, "table")]

    def format(self, tokens: list[str]) -> None:
        _expect(tokens, (2,), f"format {FORMAT} {FORMAT_VERSION}")
        one_of(tokens[0], [FORMAT], "format")
        if (version := count(tokens[1])) > FORMAT_VERSION:
            cause = f"format version {version} is newer than this cxg reads ({FORMAT_VERSION})"
            raise Mistake(f"{cause}: upgrade cxg")

    def record(self, name: str, tokens: list[str]) -> None:
        try:
            record = json.loads(" ".join(tokens))
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise Mistake(f"the {name} must be one JSON object")
        setattr(self.draft, name, record)


def _expect(tokens: list[str], sizes: tuple[int, ...], usage: str) -> None:
    if len(tokens) not in sizes:
        raise Mistake(f"expected: {usage}")
