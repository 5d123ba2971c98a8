"""An annotated sentence made ready for searching, with the phrase class of each filler.

Classes come from the corpus's trees. Our own output has none, but it names the construction that
gave each role, and that name has them. A sentence with neither is parsed, if a search gets to it.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

from cxg.comprehension.derender import english
from cxg.comprehension.suiting import NEEDS_TREES
from cxg.errors import UsageError
from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import Frame, FrameSet
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import Parse
from cxg.sentence import Span
from cxg.workbench.naming import Namer
from cxg.workbench.patterns import PREDICATE, leaves_of


class Filler(NamedTuple):
    """The phrase that fills a role."""

    syn_class: str | None  # None if it is no constituent
    cue: str  # its preposition, its subordinator or its lemma
    unit: Unit | None = None
    construction: str | None = None


class Occurrence(NamedTuple):
    """A frame, with its predicate among its roles, in sentence order."""

    frame: Frame
    lemma: str
    labels: tuple[str, ...]
    spans: tuple[Span, ...]
    constructions: tuple[str | None, ...]


class Entry:
    """A sentence's frames. Their fillers are worked out when first asked for."""

    def __init__(self, frameset: FrameSet) -> None:
        self.frameset = frameset
        self.occurrences = [_occurrence(frame) for frame in frameset]
        self.is_recorded = any(frame.constructions for frame in frameset)
        self._fillers: dict[int, list[Filler]] = {}
        self._structures: list[InitialStructure] = []
        self._named: tuple[Namer, list[Frame]] | None = None

    def named(self, place: int, namer: Namer, parse: bool = True) -> Frame:
        """The frame with its constructions: those that our own output records, or else a tree's.

        A skeleton has none, since it hides the words that tell them apart.
        """
        frameset, sentence = self.frameset, self.frameset.sentence
        if self.is_recorded or sentence.is_skeleton or not (parse or self._has_tree(namer)):
            return frameset.frames[place]
        if not self._named or self._named[0] is not namer:
            self._named = namer, namer(frameset, self._parses(namer))
        return self._named[1][place]

    def words(self, span: Span) -> str:
        """In lower case."""
        return " ".join(self.frameset.tokens[span.start : span.end]).lower()

    def fillers(self, place: int, namer: Namer | None = None) -> list[Filler]:
        """One for each label of the occurrence at this place."""
        if place not in self._fillers:
            occurrence = self.occurrences[place]
            named = None if self._has_tree(namer) else self._from_names(occurrence)
            self._fillers[place] = named or self._from_tree(occurrence, namer)
        return self._fillers[place]

    def _from_names(self, occurrence: Occurrence) -> list[Filler] | None:
        any_name = next(filter(None, occurrence.constructions), None)
        fillers = []
        for label, span, name in zip(*occurrence[2:], strict=True):
            leaves = _leaves((any_name if label == PREDICATE else name) or "")
            label = label.upper()
            if label not in leaves and label != "C-V":  # a particle's name has no role in it
                return None
            syn_class, cue = leaves.get(label, ("prt", None))
            first_word = self.frameset.tokens[span.start].lower()
            fillers.append(Filler(syn_class, cue or first_word, None, name))
        return fillers

    def _from_tree(self, occurrence: Occurrence, namer: Namer | None) -> list[Filler]:
        if not self._structures:
            derenderer = namer.derenderer if namer and _takes_dependencies(namer) else english()
            self._structures = [derenderer(self.frameset.tokens, p) for p in self._parses(namer)]
        fillers = []
        for label, span in zip(occurrence.labels, occurrence.spans, strict=True):
            token = occurrence.frame.evoking_token if label == PREDICATE else span.start
            structure = next((s for s in self._structures if s.word_at(token)), None)
            if structure and label == PREDICATE and (word := structure.word_at(token)):
                fillers.append(Filler(word.syn_class, word.lemma, word))
            elif structure and (
                unit := structure.covering(
                    span.start, span.end, structure.word_at(occurrence.frame.evoking_token)
                )
            ):
                fillers.append(Filler(unit.slot_class, unit.marker or unit.lemma, unit))
            else:
                fillers.append(Filler(None, ""))
        return fillers

    def _has_tree(self, namer: Namer | None) -> bool:
        sentence = self.frameset.sentence
        if namer and _takes_dependencies(namer):
            return bool(sentence.dependencies or namer.parser)
        return bool(sentence.tree)

    def _parses(self, namer: Namer | None) -> list[Parse]:
        sentence, tree = self.frameset.sentence, self.frameset.sentence.dependencies
        if namer and _takes_dependencies(namer):
            if not tree and namer.parser:
                return next(parsed(namer.parser, [sentence], lambda sentence: sentence))[1]
            if sentence.tree:
                raise UsageError(f"the corpus has no dependency trees: {NEEDS_TREES}")
            return [Parse.of(tree)] if tree else []
        if tree:
            raise UsageError("to search dependency trees by class, give -g with their grammar")
        return self._phrase_parses

    @cached_property
    def _phrase_parses(self) -> list[Parse]:
        sentence = self.frameset.sentence
        parser = load_parser("gold" if sentence.tree else "bundled")
        _, parses = next(parsed(parser, [sentence], lambda sentence: sentence))
        return [parse._replace(vectors=None) for parse in parses]


def _takes_dependencies(namer: Namer | None) -> bool:
    return bool(namer and namer.grammar.trees.are_dependencies)


def _occurrence(frame: Frame) -> Occurrence:
    parts = [(role.label, role.span, role.construction) for role in frame.roles]
    parts = sorted([*parts, (PREDICATE, frame.predicate, None)], key=lambda part: part[1].start)
    labels, spans, constructions = zip(*parts, strict=True)
    return Occurrence(frame, frame.lemma, labels, spans, constructions)


@lru_cache(maxsize=100_000)
def _leaves(name: str) -> dict[str, tuple[str | None, str | None]]:
    return {leaf.label: (leaf.syn_class, leaf.cue) for leaf in reversed(leaves_of(name))}
