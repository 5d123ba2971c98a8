"""The weights of a blend's terms under which the right senses and roles are likeliest."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from cxg.fcg.constructions import GUESSED_LEMMA
from cxg.fcg.packing import core_bit
from cxg.fcg.search import Opening, Search, SlotSearch
from cxg.frames import Frame
from cxg.heuristics.learned import Learned, Parts, slot_parts

Floats = NDArray[np.float64]

CONTENDING = -6.0  # a slot that scores less has no say in the weights
PULL = 2.0  # towards the old weights, which settles a term that the sentences never show


class Word(NamedTuple):
    """A search for each reading of a word, and its annotated frame, if it has one."""

    searches: list[Search]
    frame: Frame | None
    may_decline: bool  # the corpus could have shown that the word evokes no frame

    @property
    def roles(self) -> set[tuple[str, int, int]]:
        """The annotated labels with their spans."""
        roles = self.frame.roles if self.frame else ()
        return {(role.label, role.start, role.end) for role in roles if role.label != "C-V"}

    def leader(self) -> tuple[Search, Opening]:
        """The opening that scores most."""
        search = max(self.searches, key=lambda search: max(search.scores))
        return search, search.opening(search.scores.index(max(search.scores)))


def likeliest_senses(learned: Learned, words: Sequence[Word]) -> dict[str, float]:
    """A word's openings share its probability with having no frame."""
    parts = learned.sense_parts([each.sense_choice for word in words for each in word.searches])
    openings = [[o for search in word.searches for o in search.openings] for word in words]
    fixed = np.array([sum(s.construction.weight for s in o) for each in openings for o in each])
    right = np.concatenate([*map(_right_senses, words, openings)])
    starts = np.cumsum([0, *map(len, openings[:-1])])
    declines, may_decline = np.array([(not w.frame, w.may_decline) for w in words]).T

    def loss(scores: Floats) -> Any:
        odds = np.exp((scores + fixed).clip(-30, 30))
        chosen = np.add.reduceat(odds * right, starts) + declines
        return -np.log(chosen / (np.add.reduceat(odds, starts) + may_decline)).sum()

    return _least(loss, parts, learned)


def _right_senses(word: Word, openings: list[Opening]) -> list[bool]:
    """If the grammar lacks the right sense, any is better than no frame."""
    names = [(o[-1].roleset or "").replace(GUESSED_LEMMA, o[0].predicate.lemma) for o in openings]
    if word.frame and word.frame.roleset in names:
        return [name == word.frame.roleset for name in names]
    return [word.frame is not None] * len(names)


def likeliest_slots(learned: Learned, words: Sequence[Word]) -> dict[str, float]:
    """A role's probability is its confidence: its share among the options that it shuts out."""
    found = [each for word in words if word.frame for each in _options(learned, word)]
    parts = {name: np.concatenate([each.parts[name] for each in found]) for name in found[0].parts}
    right = np.concatenate([each.right for each in found])
    agreeing = sparse.block_diag([each.agreeing for each in found], "csr", float)
    clashing = sparse.block_diag([each.clashing for each in found], "csr", float)

    def loss(scores: Floats) -> Any:
        odds = np.exp(scores.clip(-30, 30))
        shares = (agreeing @ odds / (1 + clashing @ odds)).clip(1e-9, 1 - 1e-9)
        return -np.log(np.where(right, shares, 1 - shares)).sum()

    return _least(loss, parts, learned)


class _Options(NamedTuple):
    parts: Parts
    right: list[bool]
    agreeing: NDArray[np.bool_]  # for each pair of options
    clashing: NDArray[np.bool_]


def _options(learned: Learned, word: Word) -> Iterator[_Options]:
    search, opening = word.leader()
    assert isinstance(search, SlotSearch)
    (choice,), ((_, hints),) = hinted = learned.hinted([search.choice(opening)])
    if not choice.reached:
        return
    rows, features = learned.slot_scores(*hinted)
    parts = slot_parts(features, hints)
    scores = learned.blended(parts) + learned.grid.weight[rows.routes]
    places, columns = cells = (scores > CONTENDING).nonzero()
    if len(places):
        labels, gold = [learned.grid.labels[column] for column in columns], word.roles
        spans = [(unit.start, unit.end) for _, unit in choice.reached]
        starts, ends = np.array(spans)[places].T
        alike, core = columns == columns[:, None], np.array([*map(core_bit, labels)]) > 0
        yield _Options(
            {name: np.broadcast_to(part, scores.shape)[cells] for name, part in parts.items()},
            [(label, *spans[place]) in gold for label, place in zip(labels, places, strict=True)],
            alike & (starts == starts[:, None]) & (ends == ends[:, None]),
            alike & core | (starts < ends[:, None]) & (starts[:, None] < ends),
        )


def _least(loss: Callable[[Floats], Any], parts: Parts, learned: Learned) -> dict[str, float]:
    terms = np.array([*parts.values()], float).T
    old = np.array([getattr(learned.blend, name) for name in parts])
    best = optimize.minimize(lambda new: loss(terms @ new) + PULL * ((new - old) ** 2).sum(), old)
    return dict(zip(parts, best.x.round(2).tolist(), strict=True))
