"""What the parser's role scorer says about senses, and about the units that slots may take.

A parser often finds a phrase and attaches it wrongly, so that no path reaches it. If the scorer
sees a role in such a phrase, it is proposed: the word gets it under the feature `proposed`, and
`v(v)+arg1(np)@proposed[_,_]` can match. Those are slots like any other, learned from a parser's
trees. A grammar that has seen none weighs the phrase as if it stood at the end of the commonest
path on its side, and gives it to a stand-in for any class.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cxg.constructions.construction import Construction, proposal
from cxg.constructions.forms import PROPOSED
from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.features import Floats
from cxg.parser.heads import Heads, RoleScorer
from cxg.search.candidates import Openings, Slots
from cxg.search.index import Index
from cxg.search.patterns import Route
from cxg.search.units import Ints, Mask, Units, ints, rows_of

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
    proposed: Mask  # no path reaches the unit


def opinions(odds: Floats, roles: tuple[str, ...]) -> list[str]:
    """For each row of the scorer's odds, its favourite role in words, which features can name.

    >>> opinions(np.array([[0, -1, 5], [0, -9, -8]]), ("", "ARG0", "ARG1"))
    ['surely ARG1', 'no role']
    """
    worded = [[f"{degree} {role}" for role in roles[1:]] for degree in _DEGREES]
    table = np.array([[NO_ROLE] * len(roles[1:]), *worded], object)
    return list(table[_LEAST_ODDS.searchsorted(odds[:, 1:].max(1)), odds[:, 1:].argmax(1)])


def scorer_of(units: Units) -> RoleScorer | None:
    """One role scorer for a whole batch, if its parser has them."""
    if "scorer" not in units.known:
        scorers = [structure.vectors for structure in units.structures]
        units.known["scorer"] = RoleScorer.joined(scorers) if all(scorers) else None
    scorer: RoleScorer | None = units.known["scorer"]
    return scorer


def proposable(structure: InitialStructure) -> dict[tuple[int, int], Unit]:
    """The phrases and near misses of a sentence: the topmost one for each span."""
    return {(u.start, u.end): u for u in structure.near_misses + structure.phrases[:0:-1]}


def beside_reading(word: Unit, phrases: dict[tuple[int, int], Unit]) -> list[Unit]:
    """What else may be proposed to a mistagged word, whose roles may be in its own phrase."""
    sisters = word.parent.children if word.first and word.parent else ()
    return [unit for unit in sisters if (unit.start, unit.end) not in phrases]


@cache
def stand_in(label: str, leftward: bool) -> Construction:
    """The slot for a proposed phrase of any class, in a grammar that has learned none."""
    return proposal("*", label, "*", leftward)


class ProposalRoutes:
    """Finds the route whose slots a proposed phrase is offered."""

    def __init__(self, index: Index) -> None:
        self._routes = {route.way[1:]: route for route in index.slot_routes if route.way}
        self.learned = any(ups[-1] == PROPOSED for ups, _, _ in self._routes)
        counts = Counter[tuple[tuple[str, ...], bool]]()
        for (ups, leftward, downs), route in () if self.learned else self._routes.items():
            counts[ups, leftward] += sum(slot.frequency for slot in route.slots) * (len(downs) == 1)
        self._commonest = {
            (ups[:known], leftward): ups
            for (ups, leftward), _ in counts.most_common()[::-1]
            for known in (1, 2)
        }

    def __call__(self, word: Unit, unit: Unit) -> Route | None:
        """None if the grammar has no slot for a phrase of this class on this side."""
        leftward, own = unit.start < word.start, (word.syn_class,)
        ups: tuple[str, ...] = (*own, PROPOSED)
        if not self.learned:
            parent = word.parent or word  # one that fills a slot in its own way has its own paths
            above = own if parent.slot_class == parent.syn_class else (*own, parent.slot_class)
            ups = self._commonest.get((above, leftward)) or self._commonest.get((own, leftward), ())
        return self._routes.get((ups, leftward, (unit.slot_class,)))


class Hinter:
    """Asks the role scorer about a batch, for slots with these labels."""

    def __init__(self, index: Index, labels: Sequence[str]) -> None:
        self.labels, self.routes = labels, ProposalRoutes(index)
        self._rolesets: dict[Heads, dict[Hashable, list[int]]] = {}

    def senses(self, openings: Openings, scorer: RoleScorer) -> dict[str, Floats]:
        """For fields of `Blend`, a number for each opening."""
        units, known = openings.units, self._rolesets.setdefault(scorer.heads, {})
        rows: list[int] = []
        for _, _, senses in openings.entries:
            if senses.key not in known:
                known[senses.key] = scorer.heads.rows(senses.rolesets)
            rows += known[senses.key]
        places, rolesets, odds = units.start[openings.word], ints(rows), np.zeros(len(units.all))
        for structure in units.structures:
            for reading, doubt in structure.readings.items():
                odds[reading.row] = doubt
        scores = scorer.sense_scores(places, rolesets).astype(float)
        # Only the differences between a word's scores were trained, so their level is noise.
        highest = np.full(len(units.all), -np.inf)
        np.maximum.at(highest, openings.word, scores)
        return {
            "sense_offset": np.ones(len(rows)),
            "evoking_vectors": scorer.evokes[places].clip(-SUREST, SUREST).astype(float),
            "second_tag": odds[openings.word],
            "sense_vectors": scores,
            "sense_level": highest[openings.word],
            "unmet_sense": (rolesets < 0).astype(float),
        }

    def slots(self, slots: Slots, scorer: RoleScorer) -> tuple[Slots, Hints]:
        """The table with rows for the phrases that are proposed, which their words now have too."""
        units, reached = slots.units, len(slots.unit)
        frame, unit = map(np.append, (slots.frame, slots.unit), _unreached(slots))
        order = frame.argsort(kind="stable")
        frame, unit, proposed = frame[order], unit[order], order >= reached
        starts, ends = units.start[unit], units.end[unit]
        rolesets = ints(scorer.heads.rows([sense.roleset for sense in slots.senses]))[frame]
        odds = scorer.roles(units.start[rows_of(slots.words)][frame], starts, ends, rolesets)

        route = np.append(slots.route, np.full(len(unit) - reached, -1))[order]
        for row in np.flatnonzero(proposed & (odds.argmax(1) > 0)).tolist():
            word, phrase = slots.words[frame[row]], units.all[unit[row]]
            if found := self.routes(word, phrase):
                route[row] = found.row
                if phrase not in (earlier := word.features.get(PROPOSED, ())):
                    word.features[PROPOSED] = (*earlier, phrase)
        kept = np.flatnonzero(route >= 0)
        odds, roles = odds[kept], scorer.heads.roles
        # For a label that the parser lacks, its first column says 0.
        columns = [roles.index(label) if label in roles else 0 for label in self.labels]
        doubts = scorer.doubts(starts[kept], ends[kept])
        hints = Hints(odds.take(columns, 1), opinions(odds, roles), doubts, proposed[kept])
        return slots._replace(frame=frame[kept], route=route[kept], unit=unit[kept]), hints


def _unreached(slots: Slots) -> tuple[Ints, Ints]:
    """Each frame and phrase that may be proposed to it, unless a path reaches those words."""
    units, sizes, found = slots.units, [], list[Unit]()
    last, phrases = None, dict[tuple[int, int], Unit]()
    for word in slots.words:
        if (structure := units.structure_of(word)) is not last:
            last, phrases = structure, proposable(structure)
        found += (own := [*beside_reading(word, phrases), *phrases.values()])
        sizes.append(len(own))
    frame, unit, size = np.arange(len(sizes)).repeat(sizes), rows_of(found), len(units.word_at)
    span, at = units.start * size + units.end, units.start[rows_of(slots.words)][frame]
    kept = (units.end[unit] <= at) | (at < units.start[unit])
    kept &= ~np.isin(frame * size**2 + span[unit], slots.frame * size**2 + span[slots.unit])
    return frame[kept], unit[kept]
