"""The paper's alignment graph: which senses of one inventory the model gives to those of another.

A node is a sense. An edge's weight counts the predicates that a corpus annotates with its source,
and that the model labels with its target.
"""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import networkx
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from cxg.files import inert, replacing
from cxg.frames import FrameSet


class Edge(NamedTuple):
    """How often a sense of one inventory came with one of another."""

    source_inventory: str
    source: str
    target_inventory: str
    target: str
    weight: int


def edges(source: str, target: str, pairs: Iterable[tuple[FrameSet, FrameSet]]) -> list[Edge]:
    """The edges, heaviest first, from pairs of an annotated sentence and the model's labels."""
    counts = Counter(link for annotated, labelled in pairs for link in _links(annotated, labelled))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Edge(source, sense, target, label, weight) for (sense, label), weight in ranked]


def _links(annotated: FrameSet, labelled: FrameSet) -> Iterator[tuple[str, str]]:
    labels = {frame.evoking_token: frame.roleset for frame in labelled}
    return ((f.roleset, labels[f.evoking_token]) for f in annotated if f.evoking_token in labels)


def write_table(found: Iterable[Edge], path: Path) -> None:
    """Write the edges as CSV."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([Edge._fields, *(map(inert, edge) for edge in found)])


def write_graph(found: Iterable[Edge], path: Path) -> None:
    """Write the edges as a graph, with a node for each sense."""
    graph = networkx.DiGraph()
    for edge in found:
        for inventory, sense in edge[:2], edge[2:4]:
            graph.add_node(f"{inventory}:{sense}", inventory=inventory, sense=sense)
        graph.add_edge(":".join(edge[:2]), ":".join(edge[2:4]), weight=edge.weight)
    with replacing(path) as scratch:
        networkx.write_graphml(graph, scratch)


def draw(found: Sequence[Edge], path: Path) -> None:
    """Sources on the left and targets on the right, joined by lines as thick as their weights."""
    sources = list(dict.fromkeys(edge[:2] for edge in found))
    by_source = sorted(found, key=lambda edge: sources.index(edge[:2]))
    targets = list(dict.fromkeys(edge.target for edge in by_source))
    inventories = list(dict.fromkeys(name for name, _ in sources))
    heaviest = max(edge.weight for edge in found)
    # The SVG keeps text as text, so that the viewer's fonts supply scripts that Matplotlib's lack.
    style = rc_context({"svg.fonttype": "none", "svg.hashsalt": "cxg", "text.parse_math": False})
    with style, warnings.catch_warnings(), replacing(path) as scratch:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5, 0.6 + 0.32 * max(len(sources), len(targets))))
        axes = figure.add_subplot(xlim=(0, 1), ylim=(1, 0))
        axes.set_axis_off()
        axes.set_title(f"{', '.join(inventories)} → {found[0].target_inventory}")
        left = {sense: (row + 0.5) / len(sources) for row, sense in enumerate(sources)}
        right = {sense: (row + 0.5) / len(targets) for row, sense in enumerate(targets)}
        for (name, sense), height in left.items():
            text = f"{name}: {sense}" if len(inventories) > 1 else sense
            axes.text(-0.02, height, text, ha="right", va="center")
        for sense, height in right.items():
            axes.text(1.02, height, sense, va="center")
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        label: dict[str, Any] = {"ha": "center", "va": "center", "size": 8, "bbox": box}
        lines = [(left[edge[:2]], right[edge.target]) for edge in found]
        for edge, (start, end) in zip(found, lines, strict=True):
            colour = colormaps["tab10"](inventories.index(edge.source_inventory) % 10)
            width = 0.5 + 7 * edge.weight / heaviest
            axes.plot([0, 1], [start, end], color=colour, linewidth=width, alpha=0.6)
            axes.text(*_clear_spot(start, end, lines), str(edge.weight), **label)
        figure.savefig(
            scratch, format=path.suffix[1:], bbox_inches="tight", metadata={"Date": None}
        )


def _clear_spot(start: float, end: float, lines: list[tuple[float, float]]) -> tuple[float, float]:
    """The point of a line that is farthest from the other lines."""
    spots = [(tenth / 10, start + tenth / 10 * (end - start)) for tenth in range(1, 10)]

    def room(spot: tuple[float, float]) -> float:
        heights = (a + spot[0] * (b - a) for a, b in lines if (a, b) != (start, end))
        return min((abs(height - spot[1]) for height in heights), default=0.0)

    return max(spots, key=room)
