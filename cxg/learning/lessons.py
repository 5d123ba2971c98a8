"""Lessons: annotated sentences, kept small until the learner has gone through all of them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cxg.comprehension.derender import Derenderer, SecondTags
from cxg.corpus.coverage import Coverage
from cxg.fcg.units import InitialStructure
from cxg.frames import Frame, FrameSet, Roleset
from cxg.grammar.features import OPEN_CLASSES
from cxg.heuristics.hints import NO_ROLE, opinions, proposable
from cxg.learning.observations import MISTAGGED, Observation, observe
from cxg.parser.heads import second_tags
from cxg.parser.parsing import Parse

_CLOSED = {"DT", "IN", "TO", "MD", "PRP", "PRP$", "RP", "CC", "``", "''", ",", ".", ":"}


class Use(NamedTuple):
    """How far to trust a corpus."""

    coverage: Coverage = Coverage.ALL
    weight: float = 1.0  # in fitting
    model_labelled: bool = False  # then it is fitted on, but never counted
    new_to_parser: bool = False  # then the parser errs as it will in use, which is worth learning


class Doubts(NamedTuple):
    """What the learner needs of a role scorer, whose vectors take 6 kB a token."""

    tags: SecondTags
    opinions: dict[tuple[int, int, int], str]  # by a predicate's token and a span; else no role


class Lesson(NamedTuple):
    """One parse of a sentence, and the frames to learn from it."""

    id: str
    tokens: tuple[str, ...]
    parse: Parse
    frames: list[Frame]
    fold: int
    use: Use
    known: frozenset[int] | None  # the tokens that were annotated, unless all were
    doubts: Doubts | None  # for a parse of a sentence that was new to the parser

    @classmethod
    def of(
        cls,
        derenderer: Derenderer,
        gold: FrameSet,
        parse: Parse,
        frames: list[Frame],
        fold: int,
        use: Use,
    ) -> "Lesson":
        """The lesson in one of `gold`'s parses."""
        known = None if use.coverage is Coverage.ALL else use.coverage.known(gold)
        doubts = None
        if parse.vectors:  # `the(dt)` would be searched at every article, for one stray frame
            tags = dict(enumerate(parse.tree.tags, parse.offset))
            frames = [frame for frame in frames if tags.get(frame.evoking_token) not in _CLOSED]
        if parse.vectors and use.new_to_parser:
            doubts = _doubts(derenderer.units(gold.tokens, parse), frames)
        parse = parse._replace(vectors=None, near_misses=parse.near_misses if doubts else ())
        return cls(gold.id, gold.tokens, parse, frames, fold, use, known, doubts)

    def observed(
        self, derenderer: Derenderer, rolesets: Mapping[str, Roleset], skipped: Counter[str]
    ) -> tuple[InitialStructure, list[Observation]]:
        """The sentence's units, and its frames lined up with them."""
        structure = derenderer.units(
            self.tokens, self.parse, self.doubts.tags if self.doubts else ()
        )
        derenderer.finish(structure)
        frames = [found for frame in self.frames if (found := observe(frame, structure, skipped))]
        if self.doubts:
            frames = [_well_tagged(frame, rolesets) for frame in frames]
            tagged = [frame for frame in frames if frame.word.syn_class in OPEN_CLASSES]
            skipped[MISTAGGED] += len(frames) - len(tagged)
            return structure, tagged
        return structure, frames


def _well_tagged(frame: Observation, rolesets: Mapping[str, Roleset]) -> Observation:
    """The frame on its word's second reading, if the frame files have that but not the first."""
    if (second := frame.word.second) and frame.roleset in rolesets:
        aliases = {(alias.partition("_")[0], c) for alias, c in rolesets[frame.roleset].aliases}
        if [(word.lemma, word.syn_class) in aliases for word in (frame.word, second)] == [0, 1]:
            return frame._replace(word=second, particle="")
    return frame


def _doubts(structure: InitialStructure, frames: list[Frame]) -> Doubts:
    scorer, root = structure.vectors, structure.root
    assert scorer
    spans = {*proposable(structure), *[(word.start, word.end) for word in structure.words]}
    asked = {
        (token, start, end): frame.roleset
        for frame in frames
        if root.start <= (token := frame.evoking_token) < root.end
        for start, end in sorted(spans)
        if not start <= token < end
    }
    words, starts, ends = np.array([*asked], np.intp).reshape(-1, 3).T - root.start
    said = opinions(scorer.roles(words, starts, ends, [*asked.values()]), scorer.heads.roles)
    return Doubts(
        second_tags([scorer])[0],
        {key: opinion for key, opinion in zip(asked, said, strict=True) if opinion != NO_ROLE},
    )
