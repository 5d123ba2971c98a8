"""Reading statements into a grammar. A whole text is a patch that is laid over nothing."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cxg.constructions.construction import Kind
from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import InputError
from cxg.fcg.network import CategorialNetwork
from cxg.fcg.notation import ARROW
from cxg.fcg.tokens import Mistake, count, number, one_of, options, pair, split, unquote
from cxg.files import StrPath, read_lines
from cxg.frames import Roleset
from cxg.grammar.grammar import Grammar
from cxg.grammar.storage import with_units
from cxg.grammar.text.draft import UNLINKED, Absent, Attributes, Draft, named
from cxg.grammar.text.entries import KEYWORDS, read_entry, read_written
from cxg.grammar.text.handwritten import add_frame, check_form
from cxg.grammar.text.prospects import Prospects
from cxg.grammar.text.sets import Sets
from cxg.grammar.text.tables import TableDraft
from cxg.grammar.tree_rules import KEYWORDS as TREE_KEYWORDS
from cxg.grammar.weights import Blend, Table, Weights

log = logging.getLogger(__name__)

FORMAT = "cxg-grammar-text"
FORMAT_VERSION = 3
FUNCTIONS = "functions"  # in a roleset's line, between its roles and their function tags


Lines = Iterable[tuple[int, str]]


def load(path: StrPath, attributes: Attributes = ((), ()), base: Grammar | None = None) -> Grammar:
    """The grammar that a text describes, or a folder's texts in the order of their names."""
    files = [(file, read_lines(file)) for file in text_files(path)]
    return edited_by_all(base or Grammar({}, CategorialNetwork.of({})), files, attributes)


def text_files(path: StrPath) -> list[StrPath]:
    """The file itself, or a folder's .txt files."""
    if not Path(path).is_dir():
        return [path]
    if not (files := sorted(Path(path).glob("*.txt"), key=lambda file: file.name)):
        raise InputError("the folder has no .txt file", path)
    return list(files)


def edited(
    base: Grammar, lines: Lines, path: StrPath, attributes: Attributes = ((), ())
) -> Grammar:
    """A new grammar: the base, with each line's statement applied in turn."""
    return edited_by_all(base, [(path, lines)], attributes)


def edited_by_all(
    base: Grammar, files: Sequence[tuple[StrPath, Lines]], attributes: Attributes = ((), ())
) -> Grammar:
    """The same for several files, which are checked together at the end."""
    draft = Draft(base, attributes)
    readers = [_Reader(draft, path) for path, _ in files]
    for reader, (_, lines) in zip(readers, files, strict=True):
        reader.read(lines)
    if unsaid := [name for reader in readers for name in reader.unsaid if name in draft.inventory]:
        is_open = draft.senses_are_open()
        draft.inventory |= {name: replace(draft.inventory[name], open=is_open) for name in unsaid}
    grammar = with_units(draft.grammar())
    if not grammar.inventory:
        raise InputError("the grammar would have no construction", files[0][0])
    prospects = Prospects(grammar, is_patch=bool(base.inventory))
    for reader in readers:
        reader.check(grammar, prospects)
    return grammar


def _statements(lines: Lines, path: StrPath) -> Iterator[list[tuple[int, list[str]]]]:
    """Each statement's lines. One that starts with a variable, => or a quote goes on the last."""
    statement: list[tuple[int, list[str]]] = []
    for line, text in lines:
        try:
            tokens = split(text.lstrip("\ufeff"))
        except Mistake as mistake:
            raise InputError(str(mistake), path, line) from None
        if tokens and statement and not tokens[0].startswith(("?", ARROW, '"')):
            yield statement
            statement = []
        if tokens:
            statement.append((line, tokens))
    if statement:
        yield statement


class _Reader:
    """A method for each statement, given the words after its keyword."""

    def __init__(self, draft: Draft, path: StrPath) -> None:
        self.draft, self.path, self.line = draft, path, 0
        self.sets = Sets(draft)
        self.defined: dict[str, int] = {}  # the line of each construction
        self.hand_written: list[str] = []
        self.unsaid: list[str] = []  # senses that do not say whether they are open
        self.version = FORMAT_VERSION
        self.unfinished = False  # an exported text has begun, and its end has not been met
        self.statements: dict[str, Callable[[list[str]], object]] = {
            **{keyword: partial(self.construction, kind) for keyword, kind in KEYWORDS.items()},
            "construction": self.written,
            "set": self.sets.open,
            "class": self.sets.word_class,
            **{keyword: partial(self.sets.tree_rule, keyword) for keyword in TREE_KEYWORDS},
            "include": self.sets.include,
            "end": self.end,
            "frame": self.frame,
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

    def read(self, lines: Lines) -> None:
        for statement in _statements(lines, self.path):
            self.line, tokens = statement[0]
            try:
                self.apply(tokens + [token for _, more in statement[1:] for token in more])
            except Mistake as mistake:
                line = next((n for n, own in statement if mistake.token in own), self.line)
                raise InputError(str(mistake), self.path, line) from None
        if self.unfinished:
            cause = "the text is cut short: one that starts with a format line has the line `end`"
            raise InputError(cause, self.path, self.line)

    def check(self, grammar: Grammar, prospects: Prospects) -> None:
        """Refuse what can never match, now that all that could give it features is known."""
        for name in self.hand_written:
            if not (c := grammar.inventory.get(name)):
                continue
            if not c.is_tree and (cause := prospects.why_never(c)):
                raise InputError(f"this can never match: {cause}", self.path, self.defined[name])
            for slip in prospects.slips(c):
                log.warning("%s:%d: %s", self.path, self.defined[name], slip)
            if c.linked and not grammar.network.neighbours(c.category or ""):
                place = self.path, self.defined[name]
                log.warning("%s:%d: %s has no link, so it never applies", *place, name)

    def written(self, tokens: list[str]) -> None:
        construction = read_written(tokens, self.sets.current)
        self._define(construction.name)
        self.hand_written.append(construction.name)
        self.sets.add(construction)

    def frame(self, tokens: list[str]) -> None:
        self._define(name := add_frame(self.draft, tokens).name)
        self.hand_written.append(name)

    def end(self, tokens: list[str]) -> None:
        _expect(tokens, (0,), "end")
        self.unfinished = False

    def apply(self, tokens: list[str]) -> None:
        self.statements[one_of(tokens[0], self.statements, "statement")](tokens[1:])

    def construction(self, kind: Kind, tokens: list[str]) -> None:
        draft = self.draft
        construction, is_counted, leaves_open = read_entry(kind, tokens)
        self._define(construction.name)
        self.unsaid += [construction.name] * leaves_open
        if not is_counted:
            check_form(construction, draft)
            self.hand_written.append(construction.name)
            if old := draft.inventory.get(construction.name):
                construction.frequency, construction.examples = old.frequency, old.examples
                construction.sentences = old.sentences
        elif construction.frequency and self.version < 3:  # its values were all one word
            units = [unit.with_values(str) for unit in construction.form.units]
            construction.form = construction.form._replace(units=tuple(units))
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
            if inventory[name].written:
                raise Mistake(f"{name} has no weight: it applies wherever it matches")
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
        links: dict[str, list[str]] = {"framenet": [], "verbnet": []}
        filling = roles
        for token in tokens[2:]:
            if token.lower() == FUNCTIONS:
                filling = functions
                continue
            label, value = pair(token)
            if label.lower() in links:
                links[label.lower()].append(value)
            else:
                filling[long_label(label)] = value
        name = roleset_name(unquote(tokens[0]))
        linked = map(tuple, links.values())
        self.draft.rolesets[name] = Roleset(unquote(tokens[1]), roles, functions, (), *linked)

    def blend(self, tokens: list[str]) -> None:
        if not (self.draft.tables or self.draft.base.inventory):
            senses, slots = Table.of([], ["frame"], {}), Table.of([], [], {})
            self.draft.start_tables(Weights(senses, slots, Blend(), {}))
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
        self.version, self.unfinished = version, version > 1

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
