"""A grammar under a patch to which statements are added, and from which they are taken back."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace

from cxg.comprehension.derender import Derenderer
from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Construction
from cxg.fcg.compiled import asked
from cxg.fcg.inventory import Applicable
from cxg.fcg.match import Bindings
from cxg.fcg.plain import Application, apply_set, matcher
from cxg.fcg.stages import Stages, Watched
from cxg.fcg.tokens import split
from cxg.fcg.units import Unit
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import with_patch
from cxg.grammar.text.entries import read_written
from cxg.grammar.text.prospects import Prospects
from cxg.grammar.text.sets import CORRECTIONS, OVERRIDES, WORD_CLASSES, placed, with_set
from cxg.heuristics.registry import Heuristic
from cxg.learning.teaching.book import Book, name_in
from cxg.memory import collection_paused


@dataclass(frozen=True)
class Patched:
    """The engine that a base grammar and a patch's text give."""

    base: Grammar
    heuristic: str | Heuristic | None
    book: Book
    engine: Engine
    added: Construction | None = None  # by the last statement, if that was a written construction

    @classmethod
    def read(cls, base: Grammar, heuristic: str | Heuristic | None, book: Book) -> "Patched":
        """From the whole text."""
        grammar = with_patch(base, book.text, book.name) if book.text.strip() else base
        return cls(base, heuristic, book, Engine(grammar, heuristic))

    @collection_paused()
    def with_statement(self, statement: str) -> "Patched":
        """What `read` would give, but at once for a written construction."""
        book, (keyword, *tokens) = (
            self.book.with_statement(statement),
            split(statement.replace("\n", " ")),
        )
        if keyword != "construction":
            return self._reread(book)
        new, old = placed(read_written(tokens, CORRECTIONS)), self.engine.grammar
        sets, inventory = with_set(old.sets, new.set), old.inventory | {new.name: new}
        places = {name: place for place, name in enumerate(sets)}
        written = [construction for construction in inventory.values() if construction.written]
        for c in sorted(written, key=lambda c: (places[c.set], c.name in self.base.inventory)):
            inventory[c.name] = inventory.pop(c.name)
        return self._rewritten(book, replace(old, inventory=inventory, sets=sets), new)

    @collection_paused()
    def without(self, statements: Collection[str]) -> "Patched":
        """The same for taking back. It is an `InputError` if other lines need these."""
        book = self.book.without(statements)
        names = {name_in(each) for each in statements if each.startswith("construction")}
        gives_sense = any("roleset:=" in each for each in statements)
        if (
            len(names) < len(statements)
            or gives_sense
            or any(n in book.text.split() for n in names)
        ):
            return self._reread(book)
        old = self.engine.grammar
        inventory = {name: c for name, c in old.inventory.items() if name not in names}
        return self._rewritten(book, replace(old, inventory=inventory))

    def _reread(self, book: Book) -> "Patched":
        grammar = with_patch(self.base, book.text, book.name)
        engine = Engine(grammar, self.heuristic, self.engine.index.revised(grammar))
        engine.derenderer = Derenderer(grammar, _Grown(grammar, self.engine.stages))
        return replace(self, book=book, engine=engine, added=None)

    def _rewritten(
        self, book: Book, grammar: Grammar, added: Construction | None = None
    ) -> "Patched":
        """For a grammar that differs in written constructions alone."""
        engine = copy(self.engine)
        engine.grammar = grammar
        engine.derenderer = Derenderer(grammar, _Grown(grammar, self.engine.stages))
        return replace(self, book=book, engine=engine, added=added)

    @property
    def is_readable(self) -> bool:
        """Whether the last statement passes the checks that `with_statement` put off."""
        return not (self.added and Prospects(self.engine.grammar, True).why_never(self.added))


class _Grown(Stages):
    """Leaves the sets to which teaching never adds with the stages that have them compiled.

    A set in which every construction names its lemmas is not compiled anew for each trial. Each is
    matched on those words alone.
    """

    def __init__(self, grammar: Grammar, earlier: Stages) -> None:
        super().__init__(grammar)
        self._first: Stages = earlier._first if isinstance(earlier, _Grown) else earlier
        self._by_lemma: dict[str, dict[str | None, list[Construction]]] = {
            CORRECTIONS: {},
            OVERRIDES: {},
        }
        for c in [c for c in grammar.inventory.values() if c.set in self._by_lemma]:
            for lemma in asked(c, "lemma", grammar) or [None]:
                self._by_lemma[c.set].setdefault(lemma, []).append(c)

    def apply(self, name: str, units: list[Unit], watched: Watched = None) -> list[Application]:
        if name not in (WORD_CLASSES, CORRECTIONS, OVERRIDES):
            return self._first.apply(name, units, watched)
        if name == WORD_CLASSES or None in (by_lemma := self._by_lemma[name]):
            return super().apply(name, units, watched)

        def matches(units: Iterable[Unit]) -> Iterator[tuple[Applicable, Bindings]]:
            for unit in units:
                yield from matcher(by_lemma.get(unit.lemma, ()), self.grammar)([unit])

        return apply_set(matches, units, self.grammar.sets[name].once)
