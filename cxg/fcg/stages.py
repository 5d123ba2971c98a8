"""A grammar's sets of constructions, compiled to be applied before and after the search."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from cxg.fcg.compiled import asked, compiled
from cxg.fcg.inventory import Applicable
from cxg.fcg.match import Bindings
from cxg.fcg.plain import Application, Grammar, Matches, apply_set, matcher
from cxg.fcg.units import Unit

Watched = Callable[[str], bool] | None  # the features whose changes matter to the caller; else all

MANY = 150  # constructions for particular lemmas: a set with more gets a function for each lemma
PATIENCE = 60  # units: the plain engine takes about as long over so many as compiling does


class Stages:
    """Applies sets as the plain engine does, but through compiled functions.

    A set is compiled only once it has met `patience` units, which one short sentence does not have.
    """

    def __init__(self, grammar: Grammar, patience: int = PATIENCE) -> None:
        self.grammar = grammar
        members: dict[str, list[Applicable]] = defaultdict(list)
        for construction in grammar.inventory.values():
            members[construction.set].append(construction)
        earlier, later = grammar.sets_around_search()
        self.earlier = [name for name in earlier if name in members]
        self.later = [name for name in later if name in members]
        self._sets = cache(
            lambda name, watched: _Set(
                grammar, members[name], grammar.sets[name].once, watched, patience
            )
        )

    def apply(self, name: str, units: list[Unit], watched: Watched = None) -> list[Application]:
        """Apply one set. It gives at least the applications that changed a `watched` feature."""
        each = self._sets(name, watched)
        return apply_set(each.matcher(len(units)), units, each.once)


class _Set:
    """One function or, for a set with `MANY`, one for each class and lemma that it meets."""

    def __init__(
        self,
        grammar: Grammar,
        members: list[Applicable],
        once: bool,
        watched: Watched,
        patience: int,
    ) -> None:
        self._grammar, self._members, self.once, self._watched = grammar, members, once, watched
        lemmas = [asked(c, "lemma", grammar) for c in members]
        self._for_any_lemma = [place for place, each in enumerate(lemmas) if each is None]
        self._by_lemma: dict[str, list[int]] = defaultdict(list)
        for place, each in enumerate(lemmas):
            for lemma in each or ():
                self._by_lemma[lemma].append(place)
        self._compiled, self._function = cache(self._compile), cache(self._compile_for)
        self._matches, self._patience = matcher(members, grammar), patience
        self._is_large = len(lemmas) - len(self._for_any_lemma) > MANY

    def matcher(self, units: int) -> Matches:
        """The quickest way to the matches in a structure of so many units."""
        if self._is_large:
            return self._by_word
        if self._patience >= 0:
            self._patience -= units
            if self._patience < 0:
                self._matches = self._compiled(range(len(self._members)))
        return self._matches

    def _by_word(self, units: Iterable[Unit]) -> Iterator[tuple[Applicable, Bindings]]:
        for unit in units:
            lemma = unit.lemma if unit.lemma in self._by_lemma else None
            yield from self._function(unit.syn_class, lemma)([unit])

    def _compile_for(self, syn_class: str, lemma: str | None) -> Matches:
        places = sorted(self._for_any_lemma + (self._by_lemma[lemma] if lemma is not None else []))
        classes = {place: asked(self._members[place], "class", self._grammar) for place in places}
        return self._compiled(tuple(p for p, c in classes.items() if c is None or syn_class in c))

    def _compile(self, places: Iterable[int]) -> Matches:
        return compiled([self._members[p] for p in places], self._grammar, self._is_reported)

    def _is_reported(self, construction: Applicable) -> bool:
        changed = [feature.path[-1] for feature in construction.parts.contributing]
        return not (self.once and self._watched) or any(map(self._watched, changed))
