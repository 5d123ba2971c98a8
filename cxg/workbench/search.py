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
from cxg.workbench.patterns import PREDICATE, Pattern, Term, parse_pattern


class Hit(NamedTuple):
    """A line of the concordance, with the frame's roles in brackets."""

    frameset: FrameSet
    frame: Frame

    @property
    def left(self) -> str:
        return " ".join(self._marked()[: self.frame.predicate.start])

    @property
    def keyword(self) -> str:
        return " ".join(self._marked()[self.frame.predicate.start : self.frame.predicate.end])

    @property
    def right(self) -> str:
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
    hits: list[Hit]  # in the corpus's order
    frames: int
    sentences: int
    searched_frames: int
    searched_sentences: int
    rolesets: list[tuple[str, int]]
    attracted: list[Attraction]

    def to_record(self, offset: int = 0, limit: int | None = None) -> Record:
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

    def search(self, pattern: str) -> Results:
        return _search(parse_pattern(pattern), self._entries, None)


def search(pattern: str, framesets: Iterable[FrameSet], limit: int | None = None) -> Results:
    """One search over a stream. All hits are counted, and the first `limit` are kept."""
    return _search(parse_pattern(pattern), map(Entry, framesets), limit)


def _search(pattern: Pattern, entries: Iterable[Entry], limit: int | None) -> Results:
    # A corpus has few distinct sequences of labels and few rolesets, and they rule out most frames.
    placings = lru_cache(100_000)(lambda labels: list(islice(pattern.placings(labels), 1000)))
    evokes = lru_cache(100_000)(pattern.roleset.fullmatch if pattern.roleset else lambda _: True)
    hits: list[Hit] = []
    everywhere, matching, rolesets = Counter[str](), Counter[str](), Counter[str]()
    sentences = searched = 0
    for entry in entries:
        found = False
        for place, (frame, lemma, labels, _, _) in enumerate(entry.occurrences):
            everywhere[lemma] += 1
            for placing in placings(labels) if evokes(frame.roleset) else ():
                if _matches(pattern, entry, place, placing):
                    found = True
                    matching[lemma] += 1
                    rolesets[frame.roleset] += 1
                    if limit is None or len(hits) < limit:
                        hits.append(Hit(entry.frameset, frame))
                    break
        sentences, searched = sentences + found, searched + 1
    ranked = sorted(rolesets.items(), key=lambda item: (-item[1], item[0]))
    attracted = attractions(matching, everywhere)
    return Results(
        hits, matching.total(), sentences, everywhere.total(), searched, ranked, attracted
    )


def _matches(pattern: Pattern, entry: Entry, place: int, placing: tuple[int, ...]) -> bool:
    occurrence = entry.occurrences[place]
    placed = list(zip(pattern.terms, placing, strict=True))
    for term, at in placed:  # words first, since classes may need a parse
        if term.words:
            lemma = occurrence.lemma if term.label == PREDICATE else ""
            if not term.words.search(f"{entry.words(occurrence.spans[at])}\n{lemma}"):
                return False
    for term, at in placed:
        if term.syn_class:
            syn_class, cue, *_ = entry.fillers(place)[at]
            if term.syn_class != syn_class or (
                term.cue not in (None, cue)
                and term.cue != entry.words(occurrence.spans[at]).replace(" ", "_")
            ):
                return False
    return not pattern.tree or _has_tree(
        pattern, [(t, entry.fillers(place)[at]) for t, at in placed]
    )


def _has_tree(pattern: Pattern, filled: list[tuple[Term, Filler]]) -> bool:
    """Whether the fillers hang together as the construction that the pattern names has them."""
    roles = [filler for term, filler in filled if term.label != PREDICATE]
    evoker = next((filler.unit for term, filler in filled if term.label == PREDICATE), None)
    if evoker is None:
        return all((filler.construction or "").lower() == pattern.name for filler in roles)
    form, _ = smallest_form(evoker, {filler.unit: () for filler in roles if filler.unit})
    return name_of(form, ()).endswith(f"@{pattern.tree}")
