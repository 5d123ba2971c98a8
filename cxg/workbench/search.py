"""Finding frames in an annotated corpus, or in our own output, by a pattern."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice

from cxg.constructions.construction import name_of
from cxg.constructions.forms import smallest_form
from cxg.errors import UsageError
from cxg.frames import FrameSet
from cxg.workbench.collostructions import attractions
from cxg.workbench.concordance import Hit, Results
from cxg.workbench.grammars import open_grammar
from cxg.workbench.misses import Misses
from cxg.workbench.naming import Namer
from cxg.workbench.occurrences import Entry, Filler
from cxg.workbench.patterns import (
    PREDICATE,
    Names,
    Pattern,
    Term,
    parse_pattern,
    roleset_name,
    roleset_pattern,
)
from cxg.workbench.vocabulary import Vocabulary

ALL = slice(None)


class Concordancer:
    """A corpus in memory, for many searches."""

    def __init__(self, framesets: Iterable[FrameSet]) -> None:
        self._entries = [Entry(frameset) for frameset in framesets]
        self.lemmas = {each.lemma for entry in self._entries for each in entry.occurrences}
        for entry in self._entries:
            for place in range(len(entry.occurrences)) if entry.frameset.sentence.tree else ():
                entry.fillers(place)

    def __len__(self) -> int:
        return len(self._entries)

    def search(
        self, pattern: str, roleset: str = "", page: slice = ALL, namer: Namer | None = None
    ) -> Results:
        """A page of all hits or, given a roleset or lemma, of those of it."""
        return _search(pattern, self._entries, page, namer or _bundled(), roleset_name(roleset))

    def names_with(self, lemma: str, namer: Namer) -> Counter[str]:
        """How many of a lemma's frames have each named construction or constellation."""
        return Counter(
            name
            for entry in self._entries
            for place, occurrence in enumerate(entry.occurrences)
            if occurrence.lemma == lemma
            for name in entry.named(place, namer).constructions
        )


def search(
    pattern: str,
    framesets: Iterable[FrameSet],
    limit: int | None = None,
    namer: Namer | None = None,
) -> Results:
    """One search over a stream. All hits are counted, and the first `limit` are kept."""
    return _search(pattern, map(Entry, framesets), slice(limit), namer or _bundled())


@cache
def _bundled() -> Namer:
    return Namer(open_grammar(None))


def _search(
    text: str, entries: Iterable[Entry], page: slice, namer: Namer, roleset: str = ""
) -> Results:
    pattern, kept = (
        parse_pattern(text, namer.names, Names.of(namer.grammar)),
        range(sys.maxsize)[page],
    )
    vocabulary, misses = Vocabulary(constructions=namer.names), Misses()
    # A word is tested against all that could stand in its place, and never against itself alone.
    open_pattern = pattern.for_any_word()
    is_narrowed = bool(roleset) or open_pattern != pattern

    # A corpus has few distinct sequences of labels and few rolesets, and they rule out most frames.
    @lru_cache(100_000)
    def placings(labels: tuple[str, ...]) -> list[tuple[int, ...]]:
        vocabulary.labels.update(labels)
        return list(islice(pattern.placings(labels), 1000))

    @lru_cache(100_000)
    def evokes(name: str, *wanted: str) -> bool:
        vocabulary.rolesets.add(name)
        return all(roleset_pattern(each).fullmatch(name) for each in wanted if each)

    hits: list[Hit] = []
    everywhere, sample, matching, rolesets = (Counter[str]() for _ in range(4))
    matches = sentences = searched = 0
    for entry in entries:
        before = matches
        for place, (frame, lemma, labels, _, _) in enumerate(entry.occurrences):
            everywhere[lemma] += 1
            ways, is_asked = placings(labels), evokes(frame.roleset, pattern.lemma, roleset)
            if ways and is_asked and _fits(pattern, entry, place, ways, namer, misses):
                if matches in kept:
                    named = entry.named(place, namer, bool(pattern.constructions))
                    hits.append(Hit(entry.frameset, named))
                matches += 1
                matching[lemma] += 1
                rolesets[frame.roleset] += 1
            elif not (
                (ways and is_narrowed and open_pattern)
                and evokes(frame.roleset, open_pattern.lemma)
                and _fits(open_pattern, entry, place, ways, namer, Misses())
            ):
                continue
            sample[lemma] += bool(open_pattern)
        sentences, searched = sentences + (matches > before), searched + 1
    by_count = sorted(rolesets.items(), key=lambda item: (-item[1], item[0]))
    counts = matches, sentences, everywhere.total(), searched
    attracted = [each for each in attractions(sample, everywhere) if each.lemma in matching]
    hint = None if matches else misses.hint(text, pattern, roleset, vocabulary, sample.total())
    for name in filter(vocabulary.has, pattern.constructions):
        hint = f"{hint or ''} {name} is the construction here: {name}.* finds the word.".lstrip()
    return Results(hits, *counts, by_count, attracted, matching, +sample, hint)


def _fits(
    pattern: Pattern,
    entry: Entry,
    place: int,
    placings: Sequence[tuple[int, ...]],
    namer: Namer,
    misses: Misses,
) -> bool:
    """Whether a frame that has the pattern's labels has the rest too. If not, `misses` says why."""
    for placing in placings:
        if not (condition := _unmet(pattern, entry, place, placing, namer)):
            break
        misses.conditions[condition] += 1
    else:
        return False
    if not pattern.constructions:
        return True
    own = {name.lower() for name in entry.named(place, namer).constructions}
    misses.add_named(own.intersection(pattern.constructions), entry)
    return own.issuperset(pattern.constructions)


def _unmet(
    pattern: Pattern, entry: Entry, place: int, placing: tuple[int, ...], namer: Namer
) -> str | None:
    """The first part of the pattern that the frame fails on."""
    occurrence = entry.occurrences[place]
    placed = list(zip(pattern.terms, placing, strict=True))
    for term, at in placed:  # words first, since classes may need a parse
        if term.words:
            lemma = occurrence.lemma if term.label == PREDICATE else ""
            if not term.words.search(f"{entry.words(occurrence.spans[at])}\n{lemma}"):
                return term.text
    for term, at in placed:
        if term.syn_class:
            syn_class, cue, _, name = entry.fillers(place, namer)[at]
            if term.cue and term.label != PREDICATE and "@*[" in (name or ""):
                raise UsageError("a record keeps no markers: give the --parser that made its trees")
            if term.syn_class != syn_class or (
                term.cue not in (None, cue)
                and term.cue != entry.words(occurrence.spans[at]).replace(" ", "_")
            ):
                return term.text or f"{term.label.lower()}({term.syn_class})"
    if pattern.tree and not _has_tree(
        pattern, [(t, entry.fillers(place, namer)[at]) for t, at in placed]
    ):
        return f"@{pattern.tree}"
    return None


def _has_tree(pattern: Pattern, filled: list[tuple[Term, Filler]]) -> bool:
    """Whether the fillers hang together as the construction that the pattern names has them."""
    roles = [filler for term, filler in filled if term.label != PREDICATE]
    evoker = next((filler.unit for term, filler in filled if term.label == PREDICATE), None)
    if evoker is None:
        return all((filler.construction or "").lower() == pattern.name for filler in roles)
    form, _ = smallest_form(evoker, {filler.unit: () for filler in roles if filler.unit})
    return name_of(form, ()).endswith(f"@{pattern.tree}")
