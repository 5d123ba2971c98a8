"""The frame-level analyses of Moerman et al., over many cells: grammars with their heuristics.

They start from a table of `cell`, `roleset`, `f1` and `support`: the `paper` metric's F1 for a
roleset in a cell, and its gold words. A frame is a group of rolesets, such as VerbAtlas gives.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

HIGH_VARIANCE = 0.7  # the coefficient of variation above which a frame is in that group
LARGE_IMPACT = 10  # the CPS above which a heuristic can lead on a frame
GROUPS = ("consistently higher", "consistently lower", "high variance")
TIE = "(tie)"


def with_frames(rolesets: pd.DataFrame, frames: Mapping[str, str] | None) -> pd.DataFrame:
    """The rolesets that have gold words and a frame. Without a mapping, each is its own frame."""
    frame = rolesets.roleset if frames is None else rolesets.roleset.map(frames)
    return rolesets.assign(frame=frame)[frame.notna() & (rolesets.support > 0)]


def weighted_f1(rolesets: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean F1 of each group of rows, weighted by gold words."""
    weighted = rolesets.assign(f1=rolesets.f1 * rolesets.support)
    sums = weighted.groupby(by)[["f1", "support"]].sum()
    return sums.assign(f1=sums.f1 / sums.support).reset_index()


def profile(rolesets: pd.DataFrame) -> pd.DataFrame:
    """Each frame's weighted F1, support, coefficient of variation and group, over all cells."""
    table = weighted_f1(rolesets, ["frame"]).set_index("frame")
    f1 = rolesets.groupby("frame").f1
    table["cv"] = (f1.std() / f1.mean()).fillna(0.0)  # one score, or only zeros, does not vary
    varies = table.cv > HIGH_VARIANCE
    higher = (table.f1 >= table.f1[~varies].median()) & (table.f1 > 0)
    table["group"] = np.select([varies, higher], [GROUPS[2], GROUPS[0]], GROUPS[1])
    return table.sort_values("support", ascending=False, kind="stable").reset_index()


def winners(table: pd.DataFrame, name: str, value: str) -> pd.DataFrame:
    """For each frame, the highest of the column `value`, and the `name` that has it, or a tie."""
    values = table[value].round(9)
    top = table[values == values.groupby(table.frame).transform("max")]
    best = top.drop_duplicates("frame").set_index("frame")[[name, value]]
    best.loc[top.frame[top.frame.duplicated()].unique(), name] = TIE
    return best


def leaders(frame_cps: pd.DataFrame) -> pd.DataFrame:
    """For each frame, the setting whose CPS is both large and the highest, if there is one."""
    best = winners(frame_cps[frame_cps.cps > LARGE_IMPACT], "setting", "cps")
    return best[best.setting != TIE]
