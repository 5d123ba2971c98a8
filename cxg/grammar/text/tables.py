"""The learned heuristic's weights as text: a feature's conditions, a colon, and its weights.

    feature slot roleset=give.01 marker=to side=right : ARG2=1.25 ARGM-GOL=-0.4

There may be a million of these, made of far fewer distinct words. So each word is read or written
once and remembered, and the table is put together with array operations.
"""

from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from operator import lshift

import numpy as np

from cxg.fcg.tokens import Mistake, number, one_of, options, pair, quote, unquote
from cxg.grammar.weights import (
    ANY_FRAME,
    HEURISTICS,
    MAX_VALUES,
    SCALE,
    UNUSED,
    VALUE_BITS,
    Table,
    Template,
)

EVERY_ROLESET = "*"

_SHIFTS = (2 * VALUE_BITS, VALUE_BITS, 0)
_TEMPLATE_SHIFT = 3 * VALUE_BITS
_MAX_TEMPLATES = 1 << 63 - _TEMPLATE_SHIFT
_MAX_LABELS = 500
_MAX_WEIGHT = (1 << 15) - 1


def write_table(name: str, table: Table) -> Iterator[str]:
    """The lines in alphabetical order, so that two grammars' lines can be compared."""
    yield " ".join(["labels", name, *map(quote, table.labels)])
    for roleset, mix in sorted(table.heuristics.items()):
        parts = [f"{key}={value + 0.0!r}" for key, value in zip(HEURISTICS, mix, strict=True)]
        yield " ".join(["heuristics", name, quote(roleset or EVERY_ROLESET), *parts])

    @cache
    def weight(cell: int) -> str:
        column, hundredths = divmod(cell + _MAX_WEIGHT + 1, 1 << 16)
        return f"{quote(table.labels[column])}={(hundredths - _MAX_WEIGHT - 1) / SCALE:g}"

    whole = np.asarray(table.weights)
    values = [quote(value) for value in table.values]
    ranks = np.argsort(sorted(range(len(values)), key=table.values.__getitem__))
    for place, template in sorted(enumerate(table.templates), key=lambda item: item[1]):
        rows = np.flatnonzero(table.keys >> _TEMPLATE_SHIFT == place)
        ids = np.array([table.keys[rows] >> shift & MAX_VALUES - 1 for shift in _SHIFTS])
        order = np.lexsort(ranks[ids[::-1]])
        matrix = whole[rows[order]]
        owners, columns = matrix.nonzero()
        weights = list(map(weight, ((columns << 16) + matrix[owners, columns]).tolist()))
        starts = owners.searchsorted(np.arange(len(rows) + 1)).tolist()
        conditions = [
            [f"{spelled}={values[id]}" for id in column]
            for spelled, column in zip(
                map(_spelled, template), ids[:, order].tolist(), strict=False
            )
        ]
        for start, end, *condition in zip(starts, starts[1:], *conditions, strict=False):
            if start < end:
                yield " ".join(["feature", name, *condition, ":", *weights[start:end]])


def _spelled(attribute: str) -> str:
    return attribute.replace(" ", "_")


class TableDraft:
    """A table with lines laid over it. With no `attributes` to go by, a feature may name any."""

    def __init__(self, base: Table, attributes: Iterable[str]) -> None:
        self.base = base
        self.templates, self.labels = list(base.templates), list(base.labels)
        self.heuristics = dict(base.heuristics)
        self._attributes = {_spelled(name) for name in chain(attributes, *base.templates)}
        self._new_ids: dict[str, int] = {}
        self._keys, self._sizes, self._cells = array("q"), array("i"), array("i")
        self._condition, self._cell = cache(self._read_condition), cache(self._read_cell)
        self._layout = cache(self._find_layout)

    def add_labels(self, tokens: list[str]) -> None:
        """Add the labels that the table lacks."""
        self.labels = list(dict.fromkeys([*self.labels, *map(unquote, tokens)]))
        if len(self.labels) > _MAX_LABELS:
            raise Mistake(f"a table may have at most {_MAX_LABELS} labels")

    def set_heuristics(self, tokens: list[str]) -> None:
        """Read the weights of the paper's heuristics for a roleset."""
        if not tokens:
            raise Mistake(f"a roleset is due, or {EVERY_ROLESET} for all of them")
        roleset = ANY_FRAME if tokens[0] == EVERY_ROLESET else unquote(tokens[0])
        given = options(tokens[1:], HEURISTICS)
        before = self.heuristics.get(roleset, [0.0] * len(HEURISTICS))
        self.heuristics[roleset] = [
            number(given[name]) if name in given else weight
            for name, weight in zip(HEURISTICS, before, strict=True)
        ]

    def set_feature(self, tokens: list[str]) -> None:
        """Read one feature's conditions and weights."""
        if ":" not in tokens[1:4] or tokens[-1] == ":":
            raise Mistake("a feature is one to three conditions, a : between spaces, and weights")
        colon = tokens.index(":", 1)
        attributes, ids = zip(*map(self._condition, tokens[:colon]), strict=True)
        key, shifts = self._layout(attributes)
        self._keys.append(sum(map(lshift, ids, shifts), key))
        self._sizes.append(len(tokens) - colon - 1)
        self._cells.extend(map(self._cell, tokens[colon + 1 :]))

    def _read_condition(self, token: str) -> tuple[str, int]:
        attribute, value = pair(token)
        if self._attributes:
            attribute = one_of(attribute, self._attributes, "attribute")
        if value in self.base.values[: UNUSED + 1]:
            raise Mistake(f"{attribute} needs a value")
        fresh = len(self.base.values) + len(self._new_ids)
        id = self.base.ids.get(value) or self._new_ids.setdefault(value, fresh)
        if id >= MAX_VALUES:
            raise Mistake(f"a table may have at most {MAX_VALUES:,} different values")
        return attribute.replace("_", " "), id

    def _find_layout(self, attributes: Template) -> tuple[int, list[int]]:
        """The bits that all keys of this template share, and where each attribute's value goes."""
        if len(set(attributes)) < len(attributes):
            raise Mistake("a feature names an attribute twice")
        same = [template for template in self.templates if {*template} == {*attributes}]
        template = attributes if attributes in same or not same else same[0]
        if not same:
            self.templates.append(template)
        if (place := self.templates.index(template)) == _MAX_TEMPLATES:
            raise Mistake(f"a table may have at most {_MAX_TEMPLATES} sets of attributes")
        spare = sum(UNUSED << shift for shift in _SHIFTS[len(template) :])
        return place << _TEMPLATE_SHIFT | spare, [_SHIFTS[template.index(a)] for a in attributes]

    def _read_cell(self, token: str) -> int:
        label, text = pair(token)
        column = self.labels.index(one_of(label, self.labels, "label"))
        exact = number(text) * SCALE
        if abs(exact - round(exact)) > 1e-6 or abs(exact) > _MAX_WEIGHT + 0.5:
            raise Mistake(
                f"{text} is no weight: those go in steps of 0.01 up to ±{_MAX_WEIGHT / SCALE}"
            )
        return column << 16 | round(exact) & 0xFFFF

    def table(self) -> Table:
        """The table with all edits."""
        base = self.base
        keys, weights = base.keys, base.weights
        if self._keys or self.labels != base.labels:
            given, cells = np.array(self._keys, np.int64), np.array(self._cells, np.int32)
            keys = np.union1d(base.keys, given)
            weights = np.zeros((len(keys) + 1, len(self.labels)), np.int16)
            old = np.asarray(base.weights)[:-1]
            weights[keys.searchsorted(base.keys), : len(base.labels)] = old
            weights[keys.searchsorted(given).repeat(self._sizes), cells >> 16] = cells.astype(
                np.int16
            )
        values = [*base.values, *self._new_ids]
        return Table(self.templates, values, self.labels, keys, weights, self.heuristics)
