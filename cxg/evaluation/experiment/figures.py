"""All figures by name, and those that the paper lacks. Each is None if there is nothing to draw."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cxg.evaluation.breakdown import NO_ROLE
from cxg.evaluation.experiment import paper_figures, style
from cxg.evaluation.experiment.style import Look, short
from cxg.evaluation.experiment.tables import CELL, Tables

CONFUSED_ROLES = 12


def draw(tables: Tables, metric: str) -> Iterator[tuple[str, Figure]]:
    """Call it within `style.styled()`."""
    looks = style.looks(tables["scores"].system.unique())
    tables = tables | {"scores": tables["scores"][tables["scores"].metric == metric]}
    for name, function in FIGURES.items():
        if (figure := function(tables, looks)) is not None:
            yield name, figure


def scores(tables: Tables, looks: dict[str, Look]) -> Figure:
    """Each system's F1, by configuration."""
    table = tables["scores"]
    configurations = list(table.configuration.unique())
    figure, axes = style.canvas(1.3 + len(configurations) * max(0.6, 0.15 * len(looks) + 0.2))
    shifts = dict(zip(looks, np.linspace(-0.5, 0.5, len(looks) + 4)[2:-2], strict=True))
    for row in table.itertuples():
        height = configurations.index(row.configuration) + shifts[row.system]
        axes.plot([row.low, row.high], [height, height], color=looks[row.system].color)
        axes.plot(row.f1, height, **looks[row.system]._asdict())
    for between in range(1, len(configurations)):
        axes.axhline(between - 0.5, color=style.GREY, linewidth=0.5)
    axes.set_yticks(range(len(configurations)), [style.folded(c, 30) for c in configurations])
    axes.set(ylim=(len(configurations) - 0.5, -0.5), xlabel=f"{table.metric.iloc[0]} F1")
    axes.set_title("F1 with its 95% interval")
    axes.grid(axis="x")
    style.legend(figure, looks)
    return figure


def learning_curve(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """F1 against the number of training sentences."""
    table = tables["curve"]
    if table.sentences.nunique() < 2:
        return None
    figure, axes = style.canvas(4)
    for system, points in table.groupby("system"):
        axes.plot(points.sentences, points.f1, **looks[system]._asdict())
    _logarithmic(axes, table.sentences.min(), table.sentences.max())
    axes.set(xlabel="training sentences", ylabel=f"{table.metric.iloc[0]} F1")
    axes.set_title(f"Learning curve: {short(table.configuration.iloc[0], 60)}")
    style.legend(figure, {n: look for n, look in looks.items() if n in set(table.system)})
    return figure


def speed(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """The systems' speeds, in the fullest configuration."""
    table = tables["speed"]
    if table.empty:
        return None
    table = table[table.configuration == _fullest(tables)]
    figure, axes = style.canvas(3.6)
    for row in table.itertuples():
        look = looks[row.system]._asdict()  # drawn hollow, since points may overlap
        axes.plot(row.sentences_per_second, row.f1, ms=9, mew=1.5, fillstyle="none", **look)
    _logarithmic(axes, table.sentences_per_second.min(), table.sentences_per_second.max())
    axes.margins(y=0.12)
    axes.set(xlabel="sentences a second on one core", ylabel=f"{table.metric.iloc[0]} F1")
    axes.set_title(f"Accuracy against speed: {short(_fullest(tables), 60)}")
    style.legend(figure, {system: looks[system] for system in table.system})
    return figure


def confusion(tables: Tables, looks: dict[str, Look]) -> Figure | None:
    """Which labels the best system takes for which."""
    rivals = tables["scores"][tables["scores"].configuration == _fullest(tables)]
    best = rivals.nlargest(1, "f1")[CELL]
    table = tables["confusion"].merge(best)
    if table.empty:
        return None
    grid = table.pivot(index="gold", columns="predicted", values="count")
    totals = grid.sum(axis=1)
    common = totals.drop(NO_ROLE, errors="ignore").nlargest(CONFUSED_ROLES).index
    labels = [*sorted(common), NO_ROLE]
    grid = grid.reindex(index=labels, columns=labels)
    shades = 0.9 * np.sqrt(grid.div(totals.reindex(labels), axis=0).to_numpy(float))
    figure, axes = style.canvas(1.7 + 0.3 * len(labels))
    grid = grid.rename(index=lambda n: short(n, 16), columns=lambda n: short(n, 16))
    style.heat_map(axes, grid, shades, "Blues", ".0f")
    axes.tick_params(axis="x", labelrotation=90)
    configuration, system = best.iloc[0]
    axes.set(xlabel="predicted", ylabel="gold")
    axes.set_title(f"Labels of exact spans: {short(system)} ({short(configuration, 40)})")
    return figure


def _fullest(tables: Tables) -> str:
    """The configuration that scores the most gold items."""
    return str(tables["scores"].nlargest(1, "gold").configuration.iloc[0])


def _logarithmic(axes: Axes, least: float, most: float) -> None:
    low, high = least / 1.7, most * 1.7
    steps = (1, 1.5, 2, 3, 5, 7) if high / low < 20 else (1, 2, 5) if high / low < 1000 else (1,)
    ticks = [
        t for power in range(-3, 9) for step in steps if low <= (t := step * 10**power) <= high
    ]
    axes.set(xscale="log", xlim=(low, high))
    axes.set_xticks(ticks, [f"{tick:,.10g}" for tick in ticks])
    axes.minorticks_off()
    axes.grid()


FIGURES = {
    "scores": scores,
    "figure2": paper_figures.cps_by_configuration,
    "figure3": paper_figures.frame_performance,
    "figure4": paper_figures.top_frame_cps,
    "figure5": paper_figures.coverage,
    "figure6": paper_figures.best_by_frame,
    "curve": learning_curve,
    "speed": speed,
    "confusion": confusion,
}
