"""Finding frames in an annotated corpus, or in our own output, by a pattern."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cxg.brackets import escaped
from cxg.fcg.constructions import name_of
from cxg.fcg.forms import smallest_form
from cxg.frames import Frame, FrameSet, Record
from cxg.sentence import Sentence
from cxg.workbench.collostructions import Attraction, attractions
from cxg.workbench.occurrences import Entry, Filler
from cxg.workbench.patterns import (
    PREDICATE,
    Pattern,
    Term,
    parse_pattern,
    roleset_name,
    roleset_pattern,
)
from cxg.workbench.vocabulary import Vocabulary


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
    hint: str | None = None  # why nothing was found

    def to_record(self, offset: int = 0, limit: int | None = None) -> Record:
        """As JSON, with a page of the hits."""
        return self._asdict() | {
            "hits": [hit.to_record() for hit in self.hits[offset:][:limit]],
            "rolesets": [{"roleset": name, "count": count} for name, count in self.rolesets],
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

    def search(self, pattern: str, roleset: str = "") -> Results:
        """Every hit or, given a roleset or lemma, those of it."""
        return _search(parse_pattern(pattern), self._entries, None, roleset_name(roleset))


def search(pattern: str, framesets: Iterable[FrameSet], limit: int | None = None) -> Results:
    """One search over a stream. All hits are counted, and the first `limit` are kept."""
    return _search(parse_pattern(pattern), map(Entry, framesets), limit)


def _search(
    pattern: Pattern, entries: Iterable[Entry], limit: int | None, roleset: str = ""
) -> Results:
    vocabulary, names = Vocabulary(), [name for name in (pattern.lemma, roleset) if name]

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
    sentences = searched = 0
    for entry in entries:
        found = False
        for place, (frame, lemma, labels, _, _) in enumerate(entry.occurrences):
            everywhere[lemma] += 1
            ways = placings(labels)
            for placing in ways if evokes(frame.roleset) else ():
                if condition := _unmet(pattern, entry, place, placing):
                    unmet[condition] += 1
                    continue
                found = True
                matching[lemma] += 1
                rolesets[frame.roleset] += 1
                if limit is None or len(hits) < limit:
                    hits.append(Hit(entry.frameset, frame))
                break
        sentences, searched = sentences + found, searched + 1
    ranked = sorted(rolesets.items(), key=lambda item: (-item[1], item[0]))
    counts = matching.total(), sentences, everywhere.total(), searched
    hint = None if matching else _hint(pattern, names, vocabulary, unmet)
    return Results(hits, *counts, ranked, attractions(matching, everywhere), hint)


def _hint(
    pattern: Pattern, names: list[str], vocabulary: Vocabulary, unmet: Counter[str]
) -> str | None:
    absent = [*map(vocabulary.absent_role, pattern.terms), *map(vocabulary.absent_roleset, names)]
    if any(absent):
        return " ".join(filter(None, absent))
    if unmet:
        return (
            f"Some frames have those roles, and most of them fail on {unmet.most_common(1)[0][0]}"
        )
    if pattern.ordered:
        more = " They must be all of its core roles, unless the pattern has ..." * pattern.closed
        return f"With a v, the roles must stand in that order.{more}"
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
