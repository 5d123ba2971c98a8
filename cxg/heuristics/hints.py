"""What the parser's role scorer says about senses, and about the units that slots may take."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cxg.fcg.index import Index, Reached
from cxg.fcg.inventory import ConstructionInventory
from cxg.fcg.openings import Pairs, SenseChoice
from cxg.fcg.steps import SlotChoice
from cxg.heuristics.features import Floats
from cxg.heuristics.proposals import ProposalRoutes, phrases_by_span, proposable
from cxg.heuristics.readings import Reading
from cxg.parser.heads import Heads

SUREST = 10.0  # the most log-odds that the role scorer may claim
NO_ROLE = "no role"
DOUBTFUL = (NO_ROLE, "perhaps")  # how the opinions start that propose no role
_DEGREES = ("perhaps", "likely", "surely")
_LEAST_ODDS = np.array([-3.0, 0.0, 3.0])  # of each degree


class Hints(NamedTuple):
    """A row for each unit that some slot may take."""

    odds: Floats  # of each label against no role
    opinions: list[str]
    doubts: Floats  # the log-probability that the unit is a phrase at all
    proposed: NDArray[np.bool_]  # no path reaches the unit


def opinions(odds: Floats, roles: tuple[str, ...]) -> list[str]:
    """For each row of the scorer's odds, its favourite role in words, which features can name.

    >>> opinions(np.array([[0, -1, 5], [0, -9, -8]]), ("", "ARG0", "ARG1"))
    ['surely ARG1', 'no role']
    """
    rest = odds[:, 1:]
    found: list[str] = _wordings(roles)[
        _LEAST_ODDS.searchsorted(rest.max(1)), rest.argmax(1)
    ].tolist()
    return found


@cache
def _wordings(roles: tuple[str, ...]) -> NDArray[np.object_]:
    worded = [[f"{degree} {role}" for role in roles[1:]] for degree in _DEGREES]
    return np.array([[NO_ROLE] * len(roles[1:]), *worded], object)


class SenseHinter:
    """Asks the role scorer about words and their senses."""

    def __init__(self, grammar: ConstructionInventory) -> None:
        self._inventory, self._known = grammar.inventory, cache(self._look_up)

    def __call__(self, choices: Sequence[SenseChoice]) -> dict[str, NDArray[np.float64]]:
        """For fields of `Blend`, a number for each candidate. Without a role scorer, it is 0."""
        sizes = [len(choice.candidates) for choice in choices]
        words, (scores, unmet), end = [], np.zeros((2, sum(sizes))), 0
        for structure, word, candidates in choices:
            start, end = end, end + len(candidates)
            if (scorer := structure.vectors) is None:
                words.append((0.0, 0.0, 0.0))
                continue
            place = word.start - structure.root.start
            words.append((1.0, scorer.evokes[place], word.odds if type(word) is Reading else 0.0))
            vectors, unmet[start:end] = self._known(scorer.heads, candidates)
            scores[start:end] = scorer.sense_scores(place, vectors)
        offset, evokes, tag = np.array(words).repeat(sizes, 0).T
        return {
            "sense_offset": offset,
            "evoking_vectors": evokes.clip(-SUREST, SUREST),
            "second_tag": tag,
            "sense_vectors": scores,
            "unmet_sense": unmet,
        }

    def _look_up(self, heads: Heads, pairs: Pairs) -> tuple[Floats, NDArray[np.bool_]]:
        names = [self._inventory[sense].roleset or "" for _, sense in pairs]
        return heads.sense_vectors(names), np.array([name not in heads.rolesets for name in names])


class Hinter:
    """Asks the role scorer about a sentence's units, for slots with these labels."""

    def __init__(self, index: Index, labels: Sequence[str]) -> None:
        self.labels = labels
        self.routes = ProposalRoutes(index)
        self._columns = cache(self._scorer_columns)

    def __call__(self, choices: Sequence[SlotChoice]) -> tuple[list[SlotChoice], Hints]:
        """The choices of one sentence, with proposed phrases added to what each has reached."""
        structure = choices[0].structure
        scorer = structure.vectors
        assert scorer
        phrases = phrases_by_span(structure)
        spans, rolesets, others = [], [], []
        for _, word, sense, reached in choices:
            at, known = word.start, [(unit.start, unit.end) for _, unit in reached]
            units = proposable(phrases, word)
            rest = [s for s in units if not s[0] <= at < s[1] and s not in known]
            spans += [(at, *span) for span in known + rest]
            rolesets += [sense.roleset or ""] * (len(known) + len(rest))
            others.append((units, rest))
        words, starts, ends = np.array(spans, np.intp).reshape(-1, 3).T - structure.root.start
        odds = scorer.roles(words, starts, ends, rolesets)

        likeliest, row = odds.argmax(1).tolist(), 0
        widened, kept, proposed = [], list[int](), []
        for choice, (units, rest) in zip(choices, others, strict=True):
            kept += range(row, row := row + len(choice.reached))
            added: Reached = []
            for span in rest:
                if likeliest[row] and (route := self.routes(choice.word, units[span])):
                    added.append((route, units[span]))
                    kept.append(row)
                row += 1
            widened.append(choice._replace(reached=choice.reached + added) if added else choice)
            proposed += [False] * len(choice.reached) + [True] * len(added)
        odds, roles = odds[kept], scorer.heads.roles
        return widened, Hints(
            odds.take(self._columns(roles), 1),
            opinions(odds, roles),
            scorer.doubts(starts[kept], ends[kept]),
            np.array(proposed, bool),
        )

    def _scorer_columns(self, roles: tuple[str, ...]) -> NDArray[np.intp]:
        """Where the parser has each label. For one that it lacks, its first column says 0."""
        columns = [roles.index(label) if label in roles else 0 for label in self.labels]
        return np.array(columns, np.intp)
