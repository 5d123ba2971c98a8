"""Which words of a corpus are annotated, so that a missing frame there means "no frame".

Some corpora give frames for verbs only, and some for one chosen word a sentence. Elsewhere in
them, a word without a frame is unknown, and must count neither for nor against a system.
A corpus in brackets marks the words that were looked at, those that evoke no frame included.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from cxg.errors import UsageError
from cxg.frames import FrameSet

log = logging.getLogger(__name__)

SIZEABLE = 200  # predicates: among fewer, it may be chance that all are verbs
NEXT_TO_NONE = 0.02  # of the predicates; where nouns and adjectives count, they are over a tenth


class Coverage(StrEnum):
    """The words that a corpus's annotators looked at."""

    ALL = "all"
    VERBS = "verbs"
    LISTED = "listed"
    MARKED = "marked"  # the listed ones, and those that the file says evoke no frame

    @property
    def description(self) -> str:
        """What is annotated, as the end of "frames are annotated for ..."."""
        return {"all": "all words", "verbs": "verbs only"}.get(self, f"the {self} words only")

    def known(self, gold: FrameSet) -> frozenset[int]:
        """The tokens of which `gold` says whether they evoke a frame."""
        if self is Coverage.ALL:
            return frozenset(range(len(gold.tokens)))
        listed = frozenset(frame.evoking_token for frame in gold)
        if self is Coverage.MARKED:
            return listed | (gold.annotated or frozenset())
        if self is Coverage.LISTED or gold.sentence.tree is None:
            return listed
        return listed | {i for i, tag in enumerate(gold.sentence.tree.tags) if _is_verb(tag)}


def infer_coverage(corpus: Iterable[FrameSet]) -> Coverage:
    """`LISTED` without frames in trees, `VERBS` if next to none of many is on another word.

    A corpus that says which of its words are annotated is `MARKED`.
    """
    predicates = others = 0
    for gold in corpus:
        if gold.annotated is not None:
            return Coverage.MARKED
        if gold.sentence.dependencies:  # whose tags do not say what a verb is
            return Coverage.ALL
        if tree := gold.sentence.tree:
            predicates += len(gold.frames)
            others += sum(not _is_verb(tree.tags[frame.evoking_token]) for frame in gold)
    if not predicates:
        return Coverage.LISTED
    verbs_only = predicates >= SIZEABLE and others < NEXT_TO_NONE * predicates
    return Coverage.VERBS if verbs_only else Coverage.ALL


def coverage_of(corpus: Iterable[FrameSet], name: object, given: str | None = None) -> Coverage:
    """The coverage that the user gave, or else the inferred one, which is logged if partial."""
    if given:
        if given.lower() not in tuple(Coverage):
            raise UsageError(f"the annotated words are all, verbs or listed, not {given!r}")
        return Coverage(given.lower())
    coverage = infer_coverage(corpus)
    if coverage in (Coverage.VERBS, Coverage.LISTED):
        log.warning(
            "%s: taken to have frames for %s, and other words as unknown (see --annotated)",
            name,
            coverage.description,
        )
    return coverage


def on_marked_words(gold: FrameSet, predicted: FrameSet) -> FrameSet:
    """The prediction without frames on words that `gold` itself says were not looked at."""
    if gold.annotated is None:
        return predicted
    known = Coverage.MARKED.known(gold)
    return replace(predicted, frames=tuple([f for f in predicted if f.predicate.start in known]))


def _is_verb(tag: str) -> bool:
    return tag.startswith("VB")
