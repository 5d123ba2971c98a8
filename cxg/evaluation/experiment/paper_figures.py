"""Figures 2 to 6 of Moerman et al., from our tables. Each is None if there is nothing to draw."""

import numpy as np
from matplotlib.figure import Figure

from cxg.evaluation.experiment import style
from cxg.evaluation.experiment.style import Look, short
from cxg.evaluation.experiment.tables import ALL, Tables
from cxg.evaluation.frame_level import GROUPS, HIGH_VARIANCE, LARGE_IMPACT, TIE

NAMED_FRAMES = 8
LISTED_FRAMES = 25


def cps_by_configuration(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """Each setting's composite score in each configuration."""
    table = tables["cps"][tables["cps"].setting.isin(list(looks))]
    if table.empty:
        return None
    grid = table.pivot(index="setting", columns="configuration", values="cps")
    configurations = tables["scores"].configuration.unique()
    columns = [ALL, *configurations] if len(configurations) > 1 else list(configurations)
    grid = grid.sort_values(ALL, ascending=False).reindex(columns=columns)
    width = max(10, 75 // len(columns))
    grid = grid.rename(index=short, columns=lambda name: style.folded(name, width))
    figure, axes = style.canvas(1.2 + 0.45 * len(grid))
    figure.set_figwidth(max(style.WIDTH, 3 + 1.1 * len(columns)))
    shades = 0.5 + 0.45 * grid.to_numpy() / max(grid.abs().max().max(), 1)
    style.heat_map(axes, grid, shades, "RdBu", "+.1f")
    axes.set_title("Composite performance score (CPS), by learning configuration")
    return figure


def frame_performance(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """How well each frame does, by its group."""
    frames = tables["frames"]
    if frames.empty:
        return None
    figure, axes = style.canvas(5.2)
    groups = style.looks(GROUPS)
    for name, (colour, marker) in groups.items():
        group = frames[frames.group == name]
        sizes = 6 + 600 * group.support / frames.support.max()
        axes.scatter(group.cv, group.f1, sizes, colour, marker=marker, alpha=0.55, linewidths=0)
    axes.axvline(HIGH_VARIANCE, color=style.GREY, linestyle="--", linewidth=1)
    # The names stand in a column of their own, in the order of their points, and so never collide.
    named = frames.head(NAMED_FRAMES).sort_values("f1", ascending=False)
    for frame, height in zip(named.itertuples(), np.linspace(0.95, 0.35, len(named)), strict=True):
        line = {"arrowstyle": "-", "color": "#444444", "linewidth": 0.5, "relpos": (0, 0.5)}
        name, point = short(frame.frame, 26), (frame.cv, frame.f1)
        axes.annotate(name, point, (1.02, height), "data", "axes fraction", line, va="center")
    axes.set(xlabel="coefficient of variation", ylabel="weighted mean F1", ylim=(-4, 104))
    axes.set_title("Frames by F1 and its variation; a point's area shows its support")
    style.legend(figure, groups)
    return figure


def top_frame_cps(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """The settings' composite scores on the commonest frames."""
    frames, table = tables["frames"].frame, tables["frame_cps"]
    if table.empty:
        return None
    # An auxiliary is missing from some configurations, so take the commonest that is in all.
    settings = table.frame.value_counts()
    frame = frames[frames.map(settings) == settings.max()].iloc[0]
    table = table[table.frame == frame].sort_values("cps")
    figure, axes = style.canvas(1.1 + 0.32 * len(table))
    colours = [style.BLUE if value >= 0 else style.RED for value in table.cps]
    bars = axes.barh(range(len(table)), table.cps, color=colours)
    axes.bar_label(bars, [f"{value:+.1f}".replace("-", "−") for value in table.cps], padding=3)
    axes.set_yticks(range(len(table)), table.setting.map(short))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.margins(x=0.15)
    axes.set(xlabel="CPS", title=f"CPS of each setting for the frame {short(frame)}")
    return figure


def coverage(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """How much of the corpus each setting leads on."""
    table = tables["leaders"]
    if tables["frame_cps"].empty or table.empty:
        return None
    figure = Figure(figsize=(style.WIDTH, 1.2 + 0.4 * len(table)), layout="constrained")
    panels = {"frames": "frames", "mean_support": "their mean support"}
    for axes, column in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        values = table[column].fillna(0)
        bars = axes.barh(range(len(table)), values, color=[looks[s].color for s in table.system])
        axes.bar_label(bars, [f"{value:,.0f}" for value in values], padding=3)
        axes.set_yticks(range(len(table)), table.system.map(short))
        axes.set(xlabel=panels[column], xlim=(0, 1.2 * max(values.max(), 1)))
        axes.set_ylim(len(table) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5, integer=True)
    figure.suptitle(f"Frames on which each has the highest CPS, and above {LARGE_IMPACT}", size=10)
    return figure


def best_by_frame(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """The best result for each of the commonest frames."""
    frames = tables["frames"].head(LISTED_FRAMES)
    if frames.empty:
        return None
    figure, axes = style.canvas(1.3 + 0.23 * len(frames))
    looks = looks | {TIE: Look(style.GREY, "h")}
    mean = Look(style.GREY, "|")
    for row, frame in enumerate(frames.itertuples()):
        axes.plot([frame.f1, frame.best_f1], [row, row], color=style.GREY, linewidth=1)
        axes.plot(frame.f1, row, **mean._asdict())
        axes.plot(frame.best_f1, row, **looks[frame.best]._asdict())
        for value, side, shift in ((frame.f1, "right", -7), (frame.best_f1, "left", 7)):
            text, point = f"{value:.0f}", (value, row)
            axes.annotate(text, point, (shift, 0), "data", "offset points", ha=side, va="center")
    names = [f"{short(frame.frame, 26)} ({frame.support:,})" for frame in frames.itertuples()]
    axes.set_yticks(range(len(frames)), names)
    axes.set(xlim=(-6, 107), ylim=(len(frames) - 0.4, -0.6), xlabel="weighted F1")
    axes.set_title("The best on each of the frames with most support")
    best = set(frames.best)
    style.legend(figure, {"mean of all": mean} | {n: k for n, k in looks.items() if n in best})
    return figure
