"""An inventory: the senses and role labels of one annotated resource."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cxg.english.words import plain
from cxg.errors import UsageError
from cxg.frames import Frame, FrameSet
from cxg.neural.tagging import Scores, Segment, bio_tags, likely_segments
from cxg.sentence import Phrase

JOINER = "|"  # between the labels of a word that has several dependency roles

# Tuned on EWT dev. The decoders end up too sure of their tags, and know nothing of frame files.
TEMPERATURE = 1.25
ATTESTED_ODDS, UNLISTED_ODDS = 0.7, -4.0

_NUMBERED = re.compile(r"ARG\d")


def form(word: str) -> str:
    """A word as the inventory looks it up."""
    return plain(word).lower()


@dataclass(frozen=True)
class Inventory:
    """Senses and labels, and the senses that each word may have."""

    name: str
    dependency: bool  # roles are head words, not spans
    senses: list[str]
    labels: list[str]
    attested: dict[str, list[str]]  # the senses that each word form had in training
    listed: dict[str, list[str]]  # the further ones that frame files give it

    @classmethod
    def of(cls, name: str, corpus: Sequence[FrameSet], dependency: bool) -> "Inventory":
        """What a corpus attests."""
        attested: defaultdict[str, set[str]] = defaultdict(set)
        labels: set[str] = set()
        for frameset in corpus:
            for frame in frameset:
                attested[form(frameset.tokens[frame.evoking_token])].add(frame.roleset)
                labels.update(
                    _head_labels(frame).values() if dependency else (r.label for r in frame.roles)
                )
        if not attested:
            raise UsageError(f"no predicate is left in the sample of {name}: take a larger one")
        return cls(
            name,
            dependency,
            senses=sorted(set().union(*attested.values())),
            labels=sorted(labels) if dependency else ["V", *sorted(labels - {"V"})],
            attested={word: sorted(senses) for word, senses in sorted(attested.items())},
            listed={},
        )

    @property
    def tag_count(self) -> int:
        """One tag for no role, and one or two for each label."""
        return 1 + len(self.labels) * (1 if self.dependency else 2)

    @cached_property
    def sense_numbers(self) -> dict[str, int]:
        """Each sense's place."""
        return {sense: number for number, sense in enumerate(self.senses)}

    @cached_property
    def label_numbers(self) -> dict[str, int]:
        """Each label's place."""
        return {label: number for number, label in enumerate(self.labels)}

    def prior(self, word: str) -> float:
        """What frame files, if there are any, add to a word's log-odds of being a predicate."""
        if not self.listed:
            return 0.0
        word = form(word)
        return ATTESTED_ODDS if word in self.attested else UNLISTED_ODDS * (word not in self.listed)

    def tags(self, frame: Frame, length: int) -> list[int]:
        """What the role decoder should say of each word, for this frame."""
        numbers = self.label_numbers
        if self.dependency:
            heads = _head_labels(frame)
            return [numbers[heads[word]] + 1 if word in heads else 0 for word in range(length)]
        head, span = frame.evoking_token, frame.predicate
        predicate = Segment(0, head, span.end if span.start <= head < span.end else head + 1)
        roles = [Segment(numbers[role.label], role.start, role.end) for role in frame.roles]
        return bio_tags([predicate, *roles], length)

    def roles(self, scores: Scores, predicate: int) -> list[Phrase]:
        """What the role decoder's scores say. A frame has one span at most of a numbered role."""
        if self.dependency:
            return [
                Phrase(label, word, word + 1)
                for word, tag in enumerate(scores.argmax(-1).tolist())
                if tag
                for label in self.labels[tag - 1].split(JOINER)
            ]
        chances = likely_segments(scores / TEMPERATURE, predicate)
        likeliest = {segment.label: segment for segment in sorted(chances, key=chances.__getitem__)}
        return [
            Phrase(self.labels[label], start, end)
            for label, start, end in chances
            if likeliest[label].start == start or not _NUMBERED.fullmatch(self.labels[label])
        ]


def _head_labels(frame: Frame) -> dict[int, str]:
    labels = defaultdict(list)
    for role in frame.roles:
        labels[role.start].append(role.label)
    return {word: JOINER.join(sorted(found)) for word, found in labels.items()}
