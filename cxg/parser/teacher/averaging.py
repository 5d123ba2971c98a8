"""The scores of a teacher's own heads and of its partner's, averaged as log-odds.

Their vectors stand side by side. The teacher began as its partner, so it has all its names.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cxg.parser.heads import WORD_PARTS, Floats, Heads, Ints, RoleScorer
from cxg.parser.teacher.senses import Uses

PARTNER = 0.4  # its share of each score
LIKENESS = 30  # what the likeness to a sense's uses counts for


class AveragedHeads(Heads):
    """Heads for the two parsers' vectors."""

    def __init__(self, own: Heads, partner: Heads) -> None:
        vars(self).update(vars(own))
        self.parts = own, partner
        self._columns = {
            name: [getattr(own, f"{name}s").index(each) for each in getattr(partner, f"{name}s")]
            for name in ("tag", "label", "role")
        }

    def mixed(self, name: str, own: Floats, partner: Floats) -> Floats:
        """The mean of a layer's scores. What the partner has no name for gets its lowest score."""
        if name in self._columns:
            spread = np.repeat(partner.min(1, keepdims=True), own.shape[1], 1)
            spread[:, self._columns[name]] = partner
            partner = spread
        mean: Floats = own + np.float32(PARTNER) * (partner - own)
        return mean

    def linear(self, name: str, values: Floats) -> Floats:
        """Each half of the rows through its own layer of that name."""
        halves = zip(self.parts, _halves(values), strict=True)
        return self.mixed(name, *(heads.linear(name, half) for heads, half in halves))

    def tag(self, words: Floats) -> tuple[tuple[str, ...], Floats]:
        """Each word's tag, and its log-odds of evoking a frame."""
        hidden = np.hstack([half[:, : WORD_PARTS["tag"]] for half in _halves(words)]).clip(0)
        tags = tuple(self.tags[best] for best in self.linear("tag", hidden).argmax(1))
        return tags, self.linear("evokes", hidden)[:, 0]

    def constituency(
        self, fences: Floats, starts: Ints, ends: Ints, few: bool = False
    ) -> tuple[Floats, Floats]:
        """Each span's log-odds of being a phrase, and the vector that its label is read from."""
        halves = zip(self.parts, _halves(fences), strict=True)
        own, partner = (heads.constituency(half, starts, ends, few) for heads, half in halves)
        return self.mixed("constituent", own[0], partner[0]), np.hstack([own[1], partner[1]])


@dataclass(frozen=True, slots=True)
class AveragedScorer(RoleScorer):
    """It also weighs how like a word is to the annotated uses of each of its senses."""

    heads: AveragedHeads
    uses: Uses
    meanings: Floats  # a row for each word, to compare with the uses

    def senses(self, word: int, rolesets: Sequence[str]) -> list[float]:
        """A score for each roleset of a word."""
        own, partner = (np.array(each.senses(word, rolesets)) for each in self._parts())
        likeness = self.uses.likeness(self.meanings[word], rolesets)
        return list(self.heads.mixed("sense", own, partner) + LIKENESS * likeness)

    def roles(
        self, words: Ints, starts: Ints, ends: Ints, rolesets: Sequence[str] | Ints = ()
    ) -> Floats:
        """For each span, each of `heads.roles` against having no role in its word's frame."""
        scores = (each.roles(words, starts, ends, rolesets) for each in self._parts())
        return self.heads.mixed("role", *scores)

    def _parts(self) -> list[RoleScorer]:
        halves = self.heads.parts, _halves(self.fences), _halves(self.words)
        return [RoleScorer(*each, self.evokes) for each in zip(*halves, strict=True)]


def _halves(rows: Floats) -> tuple[Floats, Floats]:
    """As `np.hsplit`, without its cost for each call, of which labelling makes millions."""
    middle = rows.shape[1] // 2
    return rows[:, :middle], rows[:, middle:]
