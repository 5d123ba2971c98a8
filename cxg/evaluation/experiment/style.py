"""What the figures have in common: colours, labels, grids of numbers, and SVG."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

# Okabe and Ito's colours. A shape always goes with a colour, so no figure needs colour alone.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#000000", "#56B4E9", RED)
GREY = "#999999"
WIDTH = 8.5  # inches

_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a user's name for something is a $
    "svg.fonttype": "none",
    "svg.hashsalt": "cxg",  # the same figure gives the same bytes
}


class Look(NamedTuple):
    """How a system is drawn."""

    color: str
    marker: str


def looks(names: Iterable[str]) -> dict[str, Look]:
    """A colour and a marker for each name."""
    return dict(zip(names, map(Look, cycle(COLOURS), cycle("os^DvPX*<")), strict=False))


@contextmanager
def styled() -> Iterator[None]:
    """Draw under our settings, whatever the user's are."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw the text
        yield


def canvas(height: float) -> tuple[Figure, Axes]:
    """A figure of the page's width."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.add_subplot()


def short(name: str, width: int = 34) -> str:
    """Cut in the middle, since names tend to differ at their ends."""
    name = " ".join(name.split())
    return name if len(name) <= width else f"{name[: width // 2 - 1]}…{name[-width // 2 :]}"


def folded(name: str, width: int) -> str:
    """A long name over several lines."""
    return "\n".join(
        textwrap.fill(p, width, max_lines=2, placeholder="…") for p in name.split(", ")
    )


def legend(figure: Figure, shown: dict[str, Look]) -> None:
    """Add a legend, in as many columns as fit."""
    handles = [Line2D([], [], ls="", color=c, marker=m, markersize=7) for c, m in shown.values()]
    columns = min(5, 100 // (10 + max(len(short(name)) for name in shown)))
    figure.legend(handles, list(map(short, shown)), loc="outside lower center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.2 * (len(shown) // columns))


def heat_map(axes: Axes, numbers: pd.DataFrame, shades: Any, scheme: str, form: str) -> None:
    """The numbers on their shades, which run from 0 to 1. A missing number leaves a blank."""
    colours = matplotlib.colormaps[scheme]
    axes.pcolormesh(shades, cmap=colours, norm=Normalize(0, 1), edgecolors="white", linewidth=1)
    for row, values in enumerate(numbers.to_numpy()):
        for column, value in enumerate(values):
            if pd.notna(value):
                red, green, blue, _ = colours(float(shades[row, column]))
                ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
                text = format(value, form).replace("-", "−")
                axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
    axes.set_xticks([at + 0.5 for at in range(numbers.shape[1])], numbers.columns)
    axes.set_yticks([at + 0.5 for at in range(numbers.shape[0])], numbers.index)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def svg(figure: Figure) -> str:
    """A figure as SVG without a date, so that the same results give the same bytes."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    return text.getvalue()
