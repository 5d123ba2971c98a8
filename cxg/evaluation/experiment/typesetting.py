"""The result tables as a paper would print them, and in Markdown. `latex` sets them too.

system  low    f1     high   metric               system   span
mine    80.11  81.23  82.34  span         →       mine     81.2 [80.1, 82.3]
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from cxg.evaluation.experiment.tables import CELL, Tables

_CAPTIONS = {
    "scores": "F1 by each metric, with 95% bootstrap intervals",
    "significance": "Differences in F1, with 95% paired bootstrap intervals and Holm-corrected p",
    "confusion": "Gold and predicted labels of the same span",
    "cps": "Composite performance score of each setting",
    "frames": "Weighted F1, support and variation of each frame",
    "frame_scores": "Weighted F1 of each frame",
    "frame_cps": "Composite performance score of each setting on each frame",
    "leaders": "Frames on which each system leads",
    "gains": "Lead over the baseline on each frame",
    "curve": "F1 by the number of training sentences",
    "speed": "Sentences a second on one core",
}


class Printed(NamedTuple):
    """A table's text. `numeric` says which columns are set to the right."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]


def printed(name: str, results: Mapping[str, Tables], metric: str) -> Printed:
    """One table over all corpora. What is the same in every row moves to the caption."""
    table = pd.concat(
        {corpus: tables[name] for corpus, tables in results.items()}, names=["corpus"]
    )
    table = table.reset_index("corpus").reset_index(drop=True)
    if name != "scores" and "metric" in table:
        table = table[table.metric == metric]
    fixed = [c for c in ("corpus", "configuration", "metric") if c in table]
    fixed = [column for column in fixed if table[column].nunique() == 1]
    aspect = name.removeprefix("by_")
    setting = "; ".join(f"{column}: {table[column].iloc[0]}" for column in fixed)
    caption = _CAPTIONS.get(name, f"F1 by {aspect}") + f" ({setting})" * bool(fixed) + "."

    if name == "scores":
        table = table.assign(f1=_with_intervals(table, "f1", ".1f"))
        return _spread(caption, table, ["corpus", *CELL], "metric", fixed)
    if aspect != name:
        keys = ["corpus", "configuration", aspect]
        table = table.assign(gold=table.groupby(keys).gold.transform("max"))
        return _spread(caption, table, [*keys, "gold"], "system", fixed)
    if name == "significance":
        p = ["< 0.001" if each < 0.001 else f"{each:.3f}" for each in table.p_corrected]
        table = table.assign(difference=_with_intervals(table, "difference", "+.2f"), p=p)
        table = table.drop(columns=["low", "high", "p_corrected"])
    table = table.drop(columns=fixed)
    numbers = {*table.select_dtypes("number"), "difference", "p"}
    rows = [list(map(_text, row)) for row in table.itertuples(index=False, name=None)]
    header = [column.replace("_", " ").replace("f1", "F1") for column in table]
    return Printed(caption, header, rows, [column in numbers for column in table])


def markdown(table: Printed) -> str:
    """A pipe table under its caption."""

    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_|&$~@]|<(?! )|\](?=\()", r"\\\g<0>", " ".join(text.split()))

    rule = ["--:" if numeric else "---" for numeric in table.numeric]
    rows = [map(escaped, table.header), rule, *(map(escaped, row) for row in table.rows)]
    return f"{escaped(table.caption)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _spread(
    caption: str, table: pd.DataFrame, keys: list[str], across: str, fixed: list[str]
) -> Printed:
    """A column of F1 for each value of `across`."""
    keys, names = [key for key in keys if key not in fixed], list(table[across].unique())
    found: dict[tuple[object, ...], dict[str, object]] = {}
    for *key, name, f1 in table[[*keys, across, "f1"]].itertuples(index=False, name=None):
        found.setdefault(tuple(key), {})[name] = f1
    rows = [list(map(_text, [*key, *map(f1.get, names)])) for key, f1 in found.items()]
    numeric = [key == "gold" for key in keys] + [True] * len(names)
    return Printed(caption, [*keys, *names], rows, numeric)


def _with_intervals(table: pd.DataFrame, column: str, style: str) -> list[str]:
    triples = zip(table[column], table.low, table.high, strict=True)
    cells = (f"{value:{style}} [{low:{style}}, {high:{style}}]" for value, low, high in triples)
    return [cell.replace("-", "−") for cell in cells]


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.2f}".replace("-", "−") if isinstance(value, float) else str(value)
