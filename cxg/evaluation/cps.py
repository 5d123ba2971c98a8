"""The composite performance score (CPS) of Moerman et al.: what a setting does to F1."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

CHANGES = ["mean", "max", "min"]


def composite(mean: Any, best: Any, worst: Any) -> Any:
    """From the changes in mean, highest and lowest F1, in points, with the setting on.

    >>> round(composite(15, 0, 34), 1)
    17.7
    """
    return 0.5 * mean + 0.7 * best + 0.3 * worst


def cps(scores: pd.DataFrame, settings: Mapping[str, pd.Series], by: str) -> pd.DataFrame:
    """For each value of the column `by` and each setting, the changes in F1 and their CPS.

    `scores` has the columns `cell` and `f1`. A setting says for each cell whether it is on.
    Where it is always on or always off it has no score, and no row.
    """
    parts = []
    for name, is_on in settings.items():
        on = scores.cell.map(is_on).astype(bool)
        with_it, without = (scores[side].groupby(by).f1.agg(CHANGES) for side in (on, ~on))
        parts.append((with_it - without).dropna().reset_index().assign(setting=name))
    columns = [by, "setting", *CHANGES]
    table = pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)
    table["cps"] = composite(*(table[change] for change in CHANGES)).astype(float).round(9)
    return table.rename(columns={change: f"delta_{change}" for change in CHANGES})
