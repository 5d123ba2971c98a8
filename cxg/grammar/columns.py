"""The learned constructions as the columns of inventory.json, which are quicker to read than rows.

What many share, such as a form or a unit of a form, stands once in a pool, and columns give places
in it. A column of sequences is flat, with another beside it for their sizes.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, starmap
from typing import Any, TypeVar

import numpy as np

from cxg.constructions.construction import Construction, Kind
from cxg.constructions.forms import Form, UnitPattern, read_value, value_text

Columns = dict[str, Any]
Item = TypeVar("Item")


def to_columns(constructions: Sequence[Construction]) -> Columns:
    """What `from_columns` reads."""
    forms, form = _pooled(_as_text(c.form) for c in constructions)
    units, unit = _pooled(each for patterns, _ in forms for each in patterns)
    role_lists, roles = _pooled(c.roles for c in constructions)
    examples, example = _pooled(chain.from_iterable(c.examples for c in constructions))
    kinds, kind = _pooled(c.kind for c in constructions)
    return {
        "pools": {"kinds": kinds, "units": units, "roles": role_lists, "examples": examples},
        "forms": {
            "size": [len(each.units) for each in forms],
            "unit": unit,
            "evoker": [each.evoker for each in forms],
        },
        "name": [c.name for c in constructions],
        "kind": kind,
        "form": form,
        "linked": [c.linked for c in constructions],
        "slot": [c.slot for c in constructions],
        "open": [place for place, c in enumerate(constructions) if c.open],
        "category": [c.category != c.name and c.category for c in constructions],
        "roleset": [c.roleset for c in constructions],
        "roles": roles,
        "frequency": [c.frequency for c in constructions],
        "weight": [c.weight for c in constructions],
        "examples": [len(c.examples) for c in constructions],
        "example": example,
    }


def from_columns(stored: Columns, version: int) -> dict[str, Construction]:
    """The constructions by name. Damage gives a `ValueError`, `LookupError` or `TypeError`."""
    stored = _from_rows(stored) if "constructions" in stored else stored
    pools, names = stored["pools"], stored["name"]
    forms = _forms(stored["forms"], pools["units"], read_value if version > 2 else str)
    roles = [tuple(map(tuple, each)) for each in pools["roles"]]
    lowest, highest = (np.array([end([0, *dict(each)]) for each in roles]) for end in (min, max))
    sizes = np.take(stored["forms"]["size"], np.array(stored["form"], np.intp))
    if (lowest < 0).any() or (highest.take(np.array(stored["roles"], np.intp)) >= sizes).any():
        raise ValueError("a construction gives a role to a unit that it lacks")
    fields = zip(
        names,
        _taken([Kind(kind) for kind in pools["kinds"]], stored["kind"]),
        _taken(forms, stored["form"]),
        stored["linked"],
        stored["slot"],
        [n if c is False else c for n, c in zip(names, stored["category"], strict=True)],
        stored["roleset"],
        _taken(roles, stored["roles"]),
        map(int, stored["frequency"]),
        map(float, stored["weight"]),
        _runs(_taken(pools["examples"], stored["example"]), stored["examples"]),
        strict=True,
    )
    constructions = [*starmap(Construction, fields)]
    for place in stored["open"] if version > 2 else ():
        constructions[place].open = True
    return {c.name: c for c in (constructions if version > 2 else _upgraded(constructions))}


def _upgraded(constructions: list[Construction]) -> list[Construction]:
    """Before version 3, one slot made all senses open, and a frequency made any value one word."""
    is_open = any(c.slot or c.kind is Kind.CONSTELLATION for c in constructions)
    for c in constructions:
        c.open = is_open and c.kind is Kind.SENSE
        if not c.frequency:
            units = [unit.with_values(_alternatives) for unit in c.form.units]
            c.form = c.form._replace(units=tuple(units))
    return constructions


def _alternatives(value: str) -> str:
    return value if value.startswith("\\") else read_value(value)


def _as_text(form: Form) -> Form:
    return form._replace(units=tuple([unit.with_values(value_text) for unit in form.units]))


def _forms(stored: Columns, pool: list[Any], read: Callable[[str], str]) -> list[Form]:
    units = [UnitPattern(parent, name, tuple(map(tuple, words))) for parent, name, words in pool]
    units = [unit.with_values(read) for unit in units]
    sizes, evokers, unit = (np.array(stored[key], np.intp) for key in ("size", "evoker", "unit"))
    places = np.arange(len(unit)) - (sizes.cumsum() - sizes).repeat(sizes)
    parents = np.take([each.parent for each in units], unit)
    is_tree = np.where(places > 0, (parents >= 0) & (parents < places), parents == -1)
    if not (is_tree.all() and ((evokers >= 0) & (evokers < sizes)).all()):
        raise ValueError("a form is no tree")
    return [*map(Form, _runs(_taken(units, stored["unit"]), stored["size"]), stored["evoker"])]


def _from_rows(stored: Columns) -> Columns:
    """Earlier files have a row for each construction, and each form in full."""
    keys = "name kind form linked slot category roleset roles frequency weight examples"
    rows, forms = stored["constructions"], stored["forms"]
    columns = {key: [row[place] for row in rows] for place, key in enumerate(keys.split())}
    units = [unit for own, _ in forms for unit in own]
    pools = {"kinds": columns["kind"], "units": units, "roles": columns["roles"]}
    return columns | {
        "pools": pools | {"examples": stored["examples"]},
        "forms": {
            "size": [len(own) for own, _ in forms],
            "unit": range(len(units)),
            "evoker": [evoker for _, evoker in forms],
        },
        "kind": range(len(rows)),
        "roles": range(len(rows)),
        "examples": [*map(len, columns["examples"])],
        "example": chain.from_iterable(columns["examples"]),
    }


def _pooled(items: Iterable[Hashable]) -> tuple[list[Any], list[int]]:
    """The distinct items, and the place of each item among them."""
    pool: dict[Hashable, int] = {}
    places = [pool.setdefault(item, len(pool)) for item in items]
    return [*pool], places


def _taken(pool: Sequence[Item], places: Iterable[int]) -> Iterator[Item]:
    return map(pool.__getitem__, places)


def _runs(items: Iterable[Item], sizes: Sequence[int]) -> Iterator[tuple[Item, ...]]:
    ends = [*accumulate(sizes)]
    return map(tuple(items).__getitem__, map(slice, [0, *ends], ends))
