"""The exact search for each word's best frames, over the candidates of a whole batch.

It gives what `cxg.fcg.plain.explore` would, by following the order that the constructions' own
conditions impose:

    lexical ──▶ whole argument structure, if any ──▶ sense ──▶ modifiers and slots ──▶ constellation

The steps up to the sense are an opening. A word's openings are ranked by the most that they could
come to, and one is completed only while it could still win.

An open sense must not win merely by taking more roles. So its analyses are scored against par, the
most that slots and a constellation can add to it, and they compete with having no frame, at 0.
Only where close senses give roles to the very same units may the scores of those tip the choice.
"""

import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import compress
from typing import NamedTuple

import numpy as np

from cxg.constructions.construction import shape
from cxg.fcg.units import InitialStructure, Unit
from cxg.grammar.features import EVOKES
from cxg.heuristics.features import Floats
from cxg.heuristics.scoring import HOPELESS, Offers, Scorer
from cxg.search.candidates import Openings, Slots, entries
from cxg.search.decoding import (
    NO_COMPLETION,
    Completion,
    Option,
    best_packings,
    footprint,
)
from cxg.search.patterns import Match
from cxg.search.units import Ints, Units

CLOSE = 1.5  # a sense that trails the leader by less may be tipped by its roles


class Analysis(NamedTuple):
    """One way to understand one word. Without an opening, it is that the word evokes no frame."""

    word: Unit  # in the reading that evokes the frame
    score: float = 0.0
    row: int = -1  # of its opening
    opening: tuple[Match, ...] = ()
    chosen: tuple[Option, ...] = ()  # modifiers and slots in sentence order, and a constellation
    par: float = 0.0  # taken off the sum of the steps

    @property
    def steps(self) -> tuple[Match | Option, ...]:
        """All its constructions, each with its roles."""
        return self.opening + self.chosen

    @property
    def roleset(self) -> str | None:
        """That of its sense, if it has one."""
        return self.opening[-1].construction.roleset if self.opening else None


class Search:
    """The search for all words of some structures. Ties go to the more frequent sense.

    It scores the slots of each word's `count` best openings at once, and others when asked.
    """

    def __init__(self, scorer: Scorer, structures: Sequence[InitialStructure], count: int = 1):
        self.scorer, self.index = scorer, scorer.index
        found = entries(self.index, [word for each in structures for word in _readings(each)])
        self.units = units = Units(structures, [*dict.fromkeys([word for word, _, _ in found])])
        self.openings = openings = Openings(units, found)
        self.options: dict[int, list[Option]] = {}  # by the row of the opening that they may follow
        self._rows: dict[Unit, list[int]] = {}  # by the word of the tree, the most promising first
        self._modifiers: dict[tuple[Unit, str], list[Option]] = {}
        self._evoking: set[Unit] = set()  # the words whose best analysis may have a frame
        if not found:
            return
        scores, self.values = scorer.openings(openings)
        self._frequency = [count for _, _, senses in found for count in senses.frequencies]
        self._open = [flag for _, _, senses in found for flag in senses.open]
        frequency, is_open = np.array(self._frequency), np.array(self._open)
        reading = units.place[openings.word]
        starts, self.confidence_power = _starts(reading), 1.0
        if scorer.learned and (values := self.values) and values.parts:
            self.confidence_power = max(scorer.learned.blend.confidence_power, 0)
            met = values.parts["unmet_sense"] == 0  # the roles of a new sense always score less
            fit = self._role_fit(np.where(is_open & met, scores, -np.inf), reading)
            self.values = scorer.learned.tipped(values, fit / (scorer.learned_weight or 1))
            scores = scores + scorer.learned_weight * (self.values.scores - values.scores)
        self.scores: list[float] = scores.tolist()

        # A word's openings share its probability, with having no frame if that is a choice.
        free = np.maximum.reduceat(is_open, starts) > [
            EVOKES in w.features for w in units.predicates
        ]
        top = np.maximum.reduceat(scores, starts).clip(min=np.where(free, 0, -np.inf))
        odds = np.exp(scores - top[reading])
        none = np.exp(np.where(free, -top, -np.inf))
        self._shares: list[float] = (
            odds / (np.add.reduceat(odds, starts) + none)[reading]
        ).tolist()
        self._reading_rows = dict(zip(units.predicates, _ranges(starts, len(scores)), strict=True))
        self.may_decline = {w.first or w for w, f in zip(units.predicates, free, strict=True) if f}

        bounds, closed = scores.copy(), np.flatnonzero(~is_open).tolist()
        self.prepare(closed)
        bounds[closed] += [sum([max(o.score, 0) for o in self.options[row]]) for row in closed]
        self._bounds: list[float] = bounds.tolist()
        order = np.lexsort((-frequency, -bounds, units.start[openings.word]))
        ranked, likely = order.tolist(), []
        for own in _ranges(_starts(units.start[openings.word]), len(ranked)):
            word, rows = units.all[openings.word[own.start]], ranked[own]
            self._rows[word := word.first or word] = rows
            if self._bounds[rows[0]] > 0 or word not in self.may_decline:
                self._evoking.add(word)
            if count > 1 or word in self._evoking:
                likely += rows[:count]
        self.prepare([row for row in likely if row not in self.options])

    def prepare(self, rows: Sequence[int]) -> None:
        """Score all that may follow these openings."""
        if self.index.constellations:
            senses = [self.openings[row][1][-1].construction.category for row in rows]
            self.scorer.constellations.prepare(senses)
        for row, options in zip(rows, self.offers(rows).options, strict=True):
            self.options[row] = self.modifiers(row) + options if self.index.optional else options

    def slots(self, rows: Sequence[int]) -> Slots:
        """The table of the units that slots could take after these openings."""
        found = [*map(self.openings.__getitem__, rows)]
        words, senses = [word for word, _ in found], [each[-1].construction for _, each in found]
        return Slots.of(self.units, words, senses, [*map(self.index.reach, words)])

    def offers(self, rows: Sequence[int], floor: float = HOPELESS) -> Offers:
        """The slots that score more than `floor` after each of these openings."""
        if not (rows and self.index.slot_routes):
            return Offers([[]] * len(rows), lambda option: {})
        return self.scorer.slots(self.slots(rows), floor)

    def modifiers(self, row: int) -> list[Option]:
        """The modifiers, and slots with conditions of their own, that may follow an opening."""
        word, ((lexical, _, _), *_) = self.openings[row]
        if (key := (word, lexical.name)) not in self._modifiers:
            self._modifiers[key] = [
                Option(
                    *each[:2], self.scorer.score(self.openings.step(word, each)), *footprint([each])
                )
                for each in self.index.modifiers(word, lexical)
            ]
        return self._modifiers[key]

    def rows(self, word: Unit) -> list[int]:
        """The openings of a word of the tree, under any reading, the most promising first."""
        return self._rows.get(word, [])

    def best(self, structure: InitialStructure) -> list[Analysis]:
        """The best analysis of each word, if that has a frame."""
        found = []
        for word in filter(self._evoking.__contains__, structure.words):
            first = self._rows[word][0]  # if its sense is open, nothing can overtake it
            best = self._completed(first, 1)[0] if self._open[first] else next(self.analyses(word))
            if best.opening:
                found.append(best)
        return found

    def ranked(self, word: Unit, count: int, each: int) -> list[Analysis]:
        """A word's best `count` analyses that give different frames."""
        found: dict[object, Analysis] = {}
        for one in self.analyses(word, each):
            roles = [role for step in one.steps for role in step.roles]
            key = one.roleset, frozenset([(label, unit.start, unit.end) for label, unit in roles])
            if found.setdefault(key, one) is one and len(found) == count:
                break
        return [*found.values()]

    def analyses(self, word: Unit, each: int = 1) -> Iterator[Analysis]:
        """A word's analyses from the best down, with at most `each` for one opening."""
        rows, waiting = self.rows(word), list[tuple[float, float, int, int, Analysis]]()
        if rows and word in self.may_decline:
            waiting.append((0.0, -math.inf, -1, 0, Analysis(word)))
        for row in rows:
            rarity = -self._frequency[row]
            while waiting and waiting[0][:3] < (-self._bounds[row], rarity, row):
                yield heappop(waiting)[-1]
            for rank, analysis in enumerate(self._completed(row, each)):
                heappush(waiting, (-analysis.score, rarity, row, rank, analysis))
        while waiting:
            yield heappop(waiting)[-1]

    def confidence(self, analysis: Analysis) -> tuple[float, float]:
        """That its word evokes a frame, and that it evokes one with this roleset."""
        rows = self._reading_rows[analysis.word]
        shares, rolesets = self._shares[rows], self.openings.rolesets[rows]
        if rolesets.count(roleset := self.openings.rolesets[analysis.row]) == 1:
            return sum(shares), self._shares[analysis.row]
        return sum(shares), sum(compress(shares, [name == roleset for name in rolesets]))

    def share_of_openings(self, word: Unit, role: tuple[str, Unit]) -> float:
        """How likely it is that a word's opening gives a role."""
        rows = range(len(self.scores))[self._reading_rows[word]]
        having = [row for row in rows if any(role in each.roles for each in self.openings[row][1])]
        return sum([self._shares[row] for row in having])

    def _role_fit(self, scores: Floats, reading: Ints) -> Floats:
        """How much more than the leader each close opening scores for roles on the same units."""
        best = np.maximum.reduceat(scores, _starts(reading))[reading]
        close = np.flatnonzero(scores > (best - CLOSE).clip(min=0))
        self.prepare(close.tolist())  # the leaders too, since one table is sooner than two
        ranked, fit = close[np.lexsort((-scores[close], reading[close]))], np.zeros(len(scores))
        for own in _ranges(_starts(reading[ranked]), len(ranked)) if len(ranked) else ():
            leader, *rivals = ranked[own].tolist()
            for rival in rivals:
                (par, first), (gain, second) = (self._packings(r, 1)[0] for r in (leader, rival))
                fit[rival] = (gain - par) * (_filled(first) == _filled(second))
        return fit

    def _packings(self, row: int, count: int) -> list[tuple[float, tuple[Option, ...]]]:
        word, opening = self.openings[row]
        if row not in self.options:
            self.prepare([row])
        completion = self._completion(word, opening) if self.index.constellations else NO_COMPLETION
        return best_packings(self.options[row], footprint(opening), count, completion)

    def _completed(self, row: int, count: int) -> list[Analysis]:
        (word, opening), packings = self.openings[row], self._packings(row, count)
        score, par = self.scores[row], packings[0][0] if self._open[row] else 0.0
        return [Analysis(word, score + (gain - par), row, opening, o, par) for gain, o in packings]

    def _completion(self, word: Unit, opening: tuple[Match, ...]) -> Completion:
        scores, given = self.scorer.constellations, _core_roles(opening)
        linked, most, least = scores.linked[opening[-1].construction.category]

        def option(chosen: Sequence[Option]) -> Option | None:
            roles = given + [role for each in chosen if each.core for role in each.roles]
            if found := self.index.constellations.get(shape(word, roles)):
                return Option(found, (), linked.get(found.name, scores.unlinked[found.name]), 0, 0)
            return None

        return Completion(option, most, least)


def _core_roles(matches: Sequence[Match]) -> list[tuple[str, Unit]]:
    return [role for c, roles, _ in matches for role in roles if c.is_core(role[0])]


def _filled(chosen: Sequence[Option]) -> set[Unit]:
    return {unit for option in chosen for _, unit in option.roles}


def _readings(structure: InitialStructure) -> list[Unit]:
    """The words in sentence order. One that must evoke a frame has only its first reading."""
    if structure.evoking is not None:  # which may still have been mistagged
        return [each for word in structure.evoking for each in (word, word.second) if each]
    if not structure.readings:
        return structure.words
    others = [each for each in structure.readings if EVOKES not in each.features]
    return sorted(structure.words + others, key=lambda word: word.start)


def _starts(column: Ints) -> Ints:
    """Where each run of equal numbers starts."""
    return np.flatnonzero(np.diff(column, prepend=-1))


def _ranges(starts: Ints, end: int) -> Iterator[slice]:
    return map(slice, starts.tolist(), [*starts[1:].tolist(), end])
