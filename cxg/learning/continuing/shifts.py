"""Shifting a table's weights, as little as will explain some choices.

A choice has options, each with a score and features, and one more option that scores 0: no frame,
or no role. The shifts make the right options likely, and each is pulled back towards 0. The pull
grows with the frames that stand behind the old weight, so a correction goes to the features that
the grammar knows least: `roleset = stir.01` gives way long before `voice = active`.

That carries to other sentences, but leaves some of the given ones wrong. A second step mends those
with one narrow template, whose features only a sentence with the same wording has.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from cxg.grammar.weights import (
    MAX_VALUES,
    SCALE,
    UNKNOWN,
    VALUE_BITS,
    Keys,
    Packer,
    Table,
    Template,
)
from cxg.heuristics.features import Floats
from cxg.search.units import Ints

AS_IT_IS = np.nan  # in place of the probability that an option should have

PULL, NARROW_PULL = 10.0, 0.01  # on a feature that is new to the grammar
GROWTH = 0.25  # the power of the frames behind an old one, by which its pull is greater
GENERAL = 100_000  # frames, taken to stand behind a feature that is not tied to a predicate
LEAST_ERROR = 0.2  # in all, among the options that have a feature, for it to shift
MARGIN = 2.0  # by which the second step wants a right option ahead, so as to beat a constellation
WELL_KNOWN = 30  # frames
STEPS = 60

_TIED = {"roleset", "lexical", "lemma"}


class Options(NamedTuple):
    """A place in each array for each option. Those of one choice stand together."""

    ids: NDArray[np.integer[Any]]  # of attribute values, with a row for each attribute
    labels: Ints
    firsts: NDArray[np.bool_]  # it opens a choice
    scores: Floats
    right: Floats  # the probability that it should have
    trust: Floats  # how much its choice counts
    seen: Ints  # the frequency of its sense


class _Cells(NamedTuple):
    """Weights that may shift: which options have each, where it is, and the frames behind it."""

    options: sparse.csr_array
    keys: Keys
    labels: Ints
    behind: NDArray[Any]


class Choices:
    """Collects the choices that one table of weights decides.

    With `inertia`, an old feature is also held harder the more of these choices it takes part in.
    """

    def __init__(self, table: Table, narrow: Template, labels: list[str], inertia: float) -> None:
        self._inertia = inertia
        self._broad = [n for n, template in enumerate(table.templates) if template != narrow]
        self._table = replace(table, templates=[*dict.fromkeys([*table.templates, narrow])])
        self._narrow, self._labels = self._table.templates.index(narrow), labels
        self._packer = Packer(self._table.templates)
        self._ids = defaultdict(count(len(table.values)).__next__, zip(table.values, count()))
        self._batches: list[Options] = []

    @property
    def attributes(self) -> list[str]:
        """Those that the rows of `Options.ids` stand for."""
        return self._packer.attributes

    def encode(self, values: Iterable[str]) -> list[int]:
        """The ids of attribute values, each new one getting the next."""
        return list(map(self._ids.__getitem__, values))

    def add(self, options: Options) -> None:
        """Take in some choices."""
        ids = np.where(options.ids < MAX_VALUES, options.ids, UNKNOWN).astype(np.int32)
        self._batches += [options._replace(ids=ids)] if len(options.scores) else []

    def fitted(self) -> Table:
        """The table with its weights shifted."""
        if not self._batches:
            return self._table
        options = Options(*[np.concatenate(each, -1) for each in zip(*self._batches, strict=True)])
        now, is_open = _probabilities(options, 0)[0], np.isnan(options.right)
        options = options._replace(right=np.where(is_open, now, options.right))

        errors = np.abs(_loss(options, 0)[1])
        broad = self._cells(options, self._broad, errors)
        # The old corpora had a common feature as often as these have, and more, to speak for it.
        common = broad.options @ (now * (1 - now)) * broad.behind / (broad.behind + WELL_KNOWN)
        pull = PULL * (1 + broad.behind) ** GROWTH + self._inertia * common
        first = _shifts(options, broad.options, pull)

        scores = options.scores + broad.options.T @ first + MARGIN * (1 - 2 * options.right)
        options = options._replace(scores=scores, trust=options.trust * ~is_open)
        choice = options.firsts.cumsum() - 1  # if one wrong option falls, the next must not rise
        errors = np.bincount(choice, np.abs(_loss(options, 0)[1]))[choice]
        narrow = self._cells(options, [self._narrow], errors)
        second = _shifts(options, narrow.options, np.full(len(narrow.keys), NARROW_PULL))

        keys, labels = np.append(broad.keys, narrow.keys), np.append(broad.labels, narrow.labels)
        shifts = (np.append(first, second) * SCALE).round().astype(np.int16)
        return self._shifted(*[each[shifts != 0] for each in (keys, labels, shifts)])

    def _cells(self, options: Options, templates: Sequence[int], errors: Floats) -> _Cells:
        """The weights of these templates that have enough of the options' errors to answer for."""
        width = len(self._labels)
        empty = np.zeros(0, np.int64)
        found = [_Cells(sparse.csr_array((0, len(errors)), dtype=np.float32), empty, empty, empty)]
        for template in templates:
            ids = options.ids[self._packer.places[:, template]]
            rows = np.flatnonzero((ids != UNKNOWN).all(0))
            keys = np.full(len(rows), template, np.int64)
            for column in ids[:, rows]:
                keys = keys << VALUE_BITS | column
            keys, feature = np.unique(keys, return_inverse=True)
            cells, cell = np.unique(feature * width + options.labels[rows], return_inverse=True)
            kept = np.bincount(cell, errors[rows], len(cells)) >= LEAST_ERROR
            entries = np.ones(len(rows), np.float32), (cell, rows)
            having = sparse.csr_array(entries, (len(cells), len(errors)))[kept]
            keys, labels = keys[cells[kept] // width], cells[kept] % width
            is_tied = not _TIED.isdisjoint(self._table.templates[template])
            behind = having @ options.seen / having.sum(1) if is_tied else GENERAL
            is_old = self._table.rows(keys) < len(self._table.keys)
            found.append(_Cells(having, keys, labels, is_old * behind))
        blocks, *columns = zip(*found, strict=True)
        return _Cells(sparse.vstack(blocks, "csr"), *map(np.concatenate, columns))

    def _shifted(self, keys: Keys, labels: Ints, shifts: NDArray[np.int16]) -> Table:
        old = self._table
        new = np.unique(keys[old.rows(keys) == len(old.keys)])
        every = np.insert(old.keys, old.keys.searchsorted(new), new)
        matrix = np.zeros((len(every) + 1, len(self._labels)), np.int16)
        matrix[every.searchsorted(old.keys), : len(old.labels)] = np.asarray(old.weights)[:-1]
        matrix[every.searchsorted(keys), labels] += shifts
        values = list(self._ids)[:MAX_VALUES]
        return Table(old.templates, values, self._labels, every, matrix, old.heuristics).trimmed()


def _shifts(options: Options, having: sparse.csr_array, pull: Floats) -> Floats:
    """The shifts, in whole hundredths, for which the loss and the pull together are least."""
    if not len(pull):
        return pull
    # In these units the loss is about as steep every way, and so takes few steps.
    units = 1 / np.sqrt(pull + having @ np.abs(_loss(options, 0)[1]))

    def objective(point: Floats) -> tuple[float, Floats]:
        shifts = point * units
        loss, errors = _loss(options, having.T @ shifts.astype(np.float32))
        gradient = having @ errors.astype(np.float32) + pull * shifts
        return loss + pull @ shifts**2 / 2, gradient * units

    limits = {"maxiter": STEPS, "maxcor": 5, "ftol": 1e-4}
    best = optimize.minimize(objective, 0 * units, method="L-BFGS-B", jac=True, options=limits)
    shifts: Floats = (best.x * units * SCALE).round() / SCALE
    return shifts


def _loss(options: Options, shifts: Floats | float) -> tuple[float, Floats]:
    """How unlikely the right options are, and each option's error, which is that's gradient."""
    probabilities, log_totals = _probabilities(options, shifts)
    loss = log_totals @ options.trust[options.firsts]
    loss -= ((options.scores + shifts) * options.trust) @ options.right
    return float(loss), (probabilities - options.right) * options.trust


def _probabilities(options: Options, shifts: Floats | float) -> tuple[Floats, Floats]:
    """That of each option, and the logarithm of each choice's total odds."""
    starts, choice = np.flatnonzero(options.firsts), options.firsts.cumsum() - 1
    scores = options.scores + shifts
    top = np.maximum.reduceat(scores, starts).clip(min=0)
    odds = np.exp(scores - top[choice])
    totals = np.add.reduceat(odds, starts) + np.exp(-top)
    return odds / totals[choice], np.log(totals) + top
