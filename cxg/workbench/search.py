"""Finding frames in an annotated corpus, or in our own output, by a pattern."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from cxg.brackets import escaped
from cxg.constructions.construction import name_of
from cxg.constructions.forms import smallest_form
from cxg.frames import Frame, FrameSet, Record
from cxg.sentence import Sentence
from cxg.workbench.collostructions import Attraction, attractions
from cxg.workbench.grammars import open_grammar
from cxg.workbench.naming import Namer
from cxg.workbench.occurrences import Entry, Filler
from cxg.workbench.patterns import (
    PREDICATE,
    Pattern,
    Term,
    parse_pattern,
    roleset_name,
    roleset_pattern,
)
from cxg.workbench.portraits import ranked
from cxg.workbench.vocabulary import Vocabulary

ALL = slice(None)
_HIDDEN = "hidden words"


class Hit(NamedTuple):
    """A line of the concordance, with the frame's roles in brackets."""

    frameset: FrameSet
    frame: Frame

    @property
    def left(self) -> str:
        """What stands before the predicate."""
        return " ".join(self._marked()[: self.frame.predicate.start])

    @property
    def keyword(self) -> str:
        """The predicate."""
        return " ".join(self._marked()[self.frame.predicate.start : self.frame.predicate.end])

    @property
    def right(self) -> str:
        """What follows the predicate."""
        return " ".join(self._marked()[self.frame.predicate.end :])

    def escaped(self) -> "Hit":
        """With a backslash before the sentence's own brackets, as `cxg teach` reads them."""
        tokens = [escaped(token) for token in self.frameset.tokens]
        return Hit(FrameSet(Sentence.from_tokens(tokens, self.frameset.id)), self.frame)

    def _marked(self) -> list[str]:
        tokens = list(self.frameset.tokens)
        for role in self.frame.roles:
            tokens[role.start] = f"[{role.label} {tokens[role.start]}"
            tokens[role.end - 1] += "]"
        return tokens

    def to_record(self) -> Record:
        """As JSON."""
        sentence = self.frameset.sentence
        return {
            "id": sentence.id,
            "text": sentence.text,
            "tokens": list(sentence.tokens),
            "left": self.left,
            "keyword": self.keyword,
            "right": self.right,
            "frame": self.frame.to_record(),
        }


class Results(NamedTuple):
    """The hits that were kept, and counts over all of them."""

    hits: list[Hit]  # in the corpus's order
    frames: int
    sentences: int
    searched_frames: int
    searched_sentences: int
    rolesets: list[tuple[str, int]]
    attracted: list[Attraction]
    lemmas: Counter[str]  # of the rolesets
    hint: str | None = None  # why nothing was found, or what else the pattern may have meant

    def to_record(self, offset: int = 0, limit: int | None = None) -> Record:
        """As JSON, with a page of the hits."""
        return self._asdict() | {
            "hits": [hit.to_record() for hit in self.hits[offset:][:limit]],
            "rolesets": [{"roleset": name, "count": count} for name, count in self.rolesets],
            "lemmas": ranked("lemma", self.lemmas),
            "attracted": [attraction._asdict() for attraction in self.attracted],
        }


class Concordancer:
    """A corpus in memory, for many searches."""

    def __init__(self, framesets: Iterable[FrameSet]) -> None:
        self._entries = [Entry(frameset) for frameset in framesets]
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
    pattern, kept = parse_pattern(text, namer.names), range(sys.maxsize)[page]
    vocabulary = Vocabulary(constructions=namer.names)
    names = [name for name in (pattern.lemma, roleset) if name]

    # A corpus has few distinct sequences of labels and few rolesets, and they rule out most frames.
    @lru_cache(100_000)
    def placings(labels: tuple[str, ...]) -> list[tuple[int, ...]]:
        vocabulary.labels.update(labels)
        return list(islice(pattern.placings(labels), 1000))

    @lru_cache(100_000)
    def evokes(name: str) -> bool:
        vocabulary.rolesets.add(name)
        return all(roleset_pattern(wanted).fullmatch(name) for wanted in names)

    hits: list[Hit] = []
    everywhere, matching, rolesets = Counter[str](), Counter[str](), Counter[str]()
    unmet = Counter[str]()
    matches = sentences = searched = 0
    for entry in entries:
        found = False
        for place, (frame, lemma, labels, _, _) in enumerate(entry.occurrences):
            everywhere[lemma] += 1
            ways = placings(labels)
            for placing in ways if evokes(frame.roleset) else ():
                condition = _unmet(pattern, entry, place, placing)
                if condition := condition or _lacked(pattern, entry, place, namer):
                    unmet[condition] += 1
                    continue
                if matches in kept:
                    hits.append(
                        Hit(entry.frameset, entry.named(place, namer, bool(pattern.constructions)))
                    )
                found, matches = True, matches + 1
                matching[lemma] += 1
                rolesets[frame.roleset] += 1
                break
        sentences, searched = sentences + found, searched + 1
    by_count = sorted(rolesets.items(), key=lambda item: (-item[1], item[0]))
    counts = matches, sentences, everywhere.total(), searched
    hint = None if matching else _hint(pattern, names, vocabulary, unmet)
    for name in filter(vocabulary.has, pattern.constructions):
        hint = f"{hint or ''} {name} is the construction here: {name}.* finds the word.".lstrip()
    return Results(hits, *counts, by_count, attractions(matching, everywhere), matching, hint)


def _hint(
    pattern: Pattern, names: list[str], vocabulary: Vocabulary, unmet: Counter[str]
) -> str | None:
    absent = [*map(vocabulary.absent_role, pattern.terms), *map(vocabulary.absent_roleset, names)]
    if any(absent):
        return " ".join(filter(None, absent))
    for condition, _ in unmet.most_common(1):
        if condition == _HIDDEN:
            return "A skeleton hides the words that tell one construction from another."
        if condition in pattern.constructions:
            others = " that fits the rest" * bool(names or pattern.terms)
            return f"No frame{others} has the construction {condition}."
        return f"Some frames have those roles, and most of them fail on {condition}"
    if pattern.ordered:
        more = " They must be all of its core roles, unless the pattern has ..." * pattern.closed
        return f"With a v, the roles must stand in that order.{more}"
    return None


def _lacked(pattern: Pattern, entry: Entry, place: int, namer: Namer) -> str | None:
    """The first construction of the pattern that the frame does not have."""
    for name in pattern.constructions:
        if name not in map(str.lower, entry.named(place, namer).constructions):
            return _HIDDEN if entry.frameset.sentence.is_skeleton else name
    return None


def _unmet(pattern: Pattern, entry: Entry, place: int, placing: tuple[int, ...]) -> str | None:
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
            syn_class, cue, *_ = entry.fillers(place)[at]
            if term.syn_class != syn_class or (
                term.cue not in (None, cue)
                and term.cue != entry.words(occurrence.spans[at]).replace(" ", "_")
            ):
                return term.text or f"{term.label.lower()}({term.syn_class})"
    if pattern.tree and not _has_tree(pattern, [(t, entry.fillers(place)[at]) for t, at in placed]):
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
