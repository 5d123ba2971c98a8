"""The result tables of one corpus, by name. docs/experiments.md describes their columns."""

from collections.abc import Mapping, Sequence

import pandas as pd

from cxg.evaluation import frame_level
from cxg.evaluation.breakdown import ASPECTS
from cxg.evaluation.cps import cps
from cxg.evaluation.experiment.design import Design
from cxg.evaluation.experiment.grid import Outcome
from cxg.evaluation.experiment.training import Data, same_data
from cxg.evaluation.significance import LEVEL, Bootstrap, Difference, holm

Tables = dict[str, pd.DataFrame]

ALL = "all grammars"
CELL = ["configuration", "system"]
COUNTS = ["correct", "predicted", "gold"]
NO_DIFFERENCE = "no clear difference"


def tabulate(
    outcomes: Sequence[Outcome],
    design: Design,
    frames: Mapping[str, str] | None,
    data: Mapping[str, Data],
) -> Tables:
    """`frames` maps rolesets to VerbAtlas frames, and `data` systems to what they learned from."""
    full = [outcome for outcome in outcomes if outcome.cell.share == 1]
    scores, significance = _scores(full, design)
    compared = zip(significance.system, significance.other, strict=True)
    significance["same_data"] = [same_data(data[one], data[other]) for one, other in compared]
    tables = {"scores": scores, "significance": significance}
    parts = _rates(_gathered(full, "breakdown", ["metric", "aspect", "value", *COUNTS]))
    for aspect in ASPECTS:
        table = parts[parts.aspect == aspect].drop(columns="aspect")
        tables[f"by_{aspect}"] = table.rename(columns={"value": aspect})
    tables["confusion"] = _gathered(full, "confusion", ["gold", "predicted", "count"])
    tables |= _paper_analyses(full, scores[scores.metric == design.metric], tables, design, frames)
    return tables | _curve_and_speed(outcomes, design.metric)


def _names(outcome: Outcome) -> list[str]:
    return [str(outcome.cell.configuration), outcome.cell.system.name]


def _gathered(outcomes: Sequence[Outcome], key: str, columns: list[str]) -> pd.DataFrame:
    rows = [_names(outcome) + row for outcome in outcomes for row in outcome.analysis[key]]
    return pd.DataFrame(rows, columns=CELL + columns)


def _rates(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        precision=100 * table.correct / table.predicted.clip(lower=1),
        recall=100 * table.correct / table.gold.clip(lower=1),
        f1=200 * table.correct / (table.predicted + table.gold).clip(lower=1),
    )


def _totals(outcome: Outcome, metric: str) -> list[int]:
    return [sum(column) for column in zip(*outcome.analysis["sentences"][metric], strict=True)]


def _scores(outcomes: Sequence[Outcome], design: Design) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Systems are paired within a configuration, since another one is scored on other roles."""
    metrics = list(outcomes[0].analysis["sentences"])
    rows = [(outcome, metric) for metric in metrics for outcome in outcomes]
    counts = [outcome.analysis["sentences"][metric] for outcome, metric in rows]
    corpus = outcomes[0].cell.corpus
    bootstrap = Bootstrap(counts, design.resamples_for(corpus), design.seed)
    scores = pd.DataFrame(
        [[*_names(outcome), metric, *_totals(outcome, metric)] for outcome, metric in rows],
        columns=[*CELL, "metric", *COUNTS],
    )
    scores = _rates(scores)
    scores[["low", "high"]] = [bootstrap.interval(each) for each in range(len(rows))]
    scores["refused"] = [outcome.refused for outcome, _ in rows]

    compared = []
    for (metric, configuration), group in scores.groupby(["metric", "configuration"], sort=False):
        row = dict(zip(group.system, group.index, strict=True))
        for system, other in design.pairs(corpus):
            difference = bootstrap.compare(row[system], row[other])
            compared.append([configuration, system, other, metric, *difference])
    pairs = pd.DataFrame(compared, columns=[*CELL, "other", "metric", *Difference._fields])
    pairs["p_corrected"] = pairs.groupby("metric").p.transform(lambda p: holm(p.tolist()))
    pairs["verdict"] = [
        NO_DIFFERENCE if p >= LEVEL else "better" if difference > 0 else "worse"
        for difference, p in zip(pairs.difference, pairs.p_corrected, strict=True)
    ]
    return scores, pairs


def _paper_analyses(
    outcomes: Sequence[Outcome],
    scores: pd.DataFrame,
    tables: Tables,
    design: Design,
    frames: Mapping[str, str] | None,
) -> Tables:
    """Systems outside the grid, if there is one, stay out: they would move the heuristics' CPS."""
    cells = pd.DataFrame(
        [
            [*_names(o), o.cell.configuration.roles, o.cell.configuration.exclusion]
            for o in outcomes
        ],
        columns=[*CELL, "roles", "exclusion"],
    )
    grid = [system.name for system in design.systems if system.constructions]
    cells = cells[cells.system.isin(grid)] if len(grid) > 1 else cells
    # As in the paper, `none` is no setting: it is all of them turned off.
    systems = {n: cells.system == n for n in cells.system.unique() if n.split("/")[-1] != "none"}
    settings = {
        **{f"{roles} roles": cells.roles == roles for roles in cells.roles.unique()},
        **{exclusion: cells.exclusion == exclusion for exclusion in cells.exclusion.unique()},
        **systems,
    }
    numbered = cells[CELL].assign(cell=cells.index)
    scores = scores.merge(numbered)
    overall = cps(pd.concat([scores.assign(configuration=ALL), scores]), settings, "configuration")

    rolesets = tables["by_roleset"].query("metric == 'paper'").rename(columns={"gold": "support"})
    every_system = frame_level.with_frames(rolesets, frames)
    rolesets = every_system.merge(numbered)
    frame_cps = cps(frame_level.weighted_f1(rolesets, ["frame", "cell"]), settings, "frame")
    best = frame_level.winners(
        frame_level.weighted_f1(rolesets, ["frame", "system"]), "system", "f1"
    )
    leading = frame_level.leaders(frame_cps[frame_cps.setting.isin(list(systems))])
    profile = frame_level.profile(rolesets)
    profile = profile.join(best.set_axis(["best", "best_f1"], axis=1), on="frame")
    profile = profile.join(leading.set_axis(["leader", "leader_cps"], axis=1), on="frame")
    led = [profile.support[profile.leader == name] for name in systems]
    leaders = [[name, len(each), each.mean()] for name, each in zip(systems, led, strict=True)]
    return {
        "cps": overall,
        "frames": profile,
        "frame_scores": frame_level.weighted_f1(every_system, [*CELL, "frame"]),
        "frame_cps": frame_cps,
        "leaders": pd.DataFrame(leaders, columns=["system", "frames", "mean_support"]),
        "gains": _gains(every_system, design.baseline),
    }


def _gains(rolesets: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each system's lead over the baseline on each frame, the weightiest gain first."""
    table = frame_level.weighted_f1(rolesets, ["system", "frame"])
    base = table[table.system == baseline][["frame", "f1"]].rename(columns={"f1": "baseline_f1"})
    table = table[table.system != baseline].merge(base, on="frame")
    table["difference"] = (table.f1 - table.baseline_f1).round(9)
    table["loss"] = -table.difference * table.support
    table = table.sort_values(["system", "loss"], kind="stable")
    return table[["system", "frame", "support", "f1", "baseline_f1", "difference"]]


def _curve_and_speed(outcomes: Sequence[Outcome], metric: str) -> Tables:
    first = outcomes[0].cell.configuration
    curve, speed = [], []
    for outcome in outcomes:
        row = [*_names(outcome), metric, *_totals(outcome, metric)]
        if outcome.learned and outcome.cell.configuration == first:
            curve.append([*row, outcome.learned["sentences"], outcome.learned["constructions"]])
        if outcome.seconds and outcome.cell.share == 1:
            speed.append([*row, len(outcome.analysis["sentences"][metric]) / outcome.seconds])

    def table(rows: list[list[object]], *more: str) -> pd.DataFrame:
        counted = pd.DataFrame(rows, columns=[*CELL, "metric", *COUNTS, *more])
        return _rates(counted)[[*CELL, *more, "metric", "f1"]]

    return {
        "curve": table(curve, "sentences", "constructions").sort_values("sentences", kind="stable"),
        "speed": table(speed, "sentences_per_second"),
    }
