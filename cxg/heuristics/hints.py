"""What the bundled parser's word vectors say about roles, and the slots that this relaxes.

A parser often finds a phrase but attaches it wrongly, so that no slot's path leads to it. If the
vectors still see a role in it, it is offered the slots of the plainest path to its side, at a cost.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.index import Index, Reached, Route
from cxg.fcg.steps import SlotChoice
from cxg.fcg.units import Unit
from cxg.heuristics.features import Floats

# The way up, for each class of predicate, to a role on its right and to one on its left.
_PLAINEST = {
    "v": (("v", "vp"), ("v", "vp", "s")),
    "passive": (("v", "vp-passive"), ("v", "vp-passive", "vp", "s")),
    "n": (("n", "np", "np"), ("n", "np")),
    "adj": (("adj", "adjp"), ("adj", "adjp", "vp", "s")),
}


class Hints(NamedTuple):
    """A row for each unit that some slot may take."""

    odds: Floats  # of each label against no role
    doubts: Floats  # the log-probability that the unit is a phrase at all
    relaxed: NDArray[np.bool_]


class Hinter:
    def __init__(self, index: Index, labels: Sequence[str]) -> None:
        self.labels = labels
        self._columns = cache(self._vector_columns)
        self._routes = {route.leg[1:]: route for route in index.slot_routes if route.leg}

    def __call__(self, choices: Sequence[SlotChoice]) -> tuple[list[SlotChoice], Hints]:
        """The choices of one sentence, with relaxed slots added to what each has reached."""
        structure = choices[0].structure
        vectors = structure.vectors
        assert vectors
        misses = [miss for phrase in structure.phrases for miss in phrase.near_misses]
        phrases = {(unit.start, unit.end): unit for unit in misses + structure.phrases[:0:-1]}
        spans, others = [], []
        for _, word, _, reached in choices:
            at, known = word.start, [(unit.start, unit.end) for _, unit in reached]
            rest = [s for s in phrases if not s[0] <= at < s[1] and s not in known]
            spans += [(at, *span) for span in known + rest]
            others.append(rest)
        words, starts, ends = np.array(spans, np.intp).reshape(-1, 3).T - structure.root.start
        odds = vectors.roles(words, starts, ends)

        likeliest, row = odds.argmax(1).tolist(), 0
        widened, kept, relaxed = [], list[int](), []
        for choice, rest in zip(choices, others, strict=True):
            kept += range(row, row := row + len(choice.reached))
            added: Reached = []
            for span in rest:
                if likeliest[row] and (route := self._plainest(choice.word, phrases[span])):
                    added.append((route, phrases[span]))
                    kept.append(row)
                row += 1
            widened.append(choice._replace(reached=choice.reached + added) if added else choice)
            relaxed += [False] * len(choice.reached) + [True] * len(added)
        odds = odds[kept].take(self._columns(vectors.heads.roles), 1)
        return widened, Hints(
            odds, vectors.doubts(starts[kept], ends[kept]), np.array(relaxed, bool)
        )

    def _plainest(self, word: Unit, unit: Unit) -> Route | None:
        passive = word.parent is not None and word.parent.voice == "passive"
        ways = _PLAINEST.get("passive" if passive and word.syn_class == "v" else word.syn_class)
        leftward = unit.start < word.start
        return self._routes.get((ways[leftward], leftward, (unit.slot_class,))) if ways else None

    def _vector_columns(self, roles: tuple[str, ...]) -> NDArray[np.intp]:
        """Where the parser has each label. For one that it lacks, its first column says 0."""
        columns = [roles.index(label) if label in roles else 0 for label in self.labels]
        return np.array(columns, np.intp)
