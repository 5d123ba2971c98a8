"""The categorial network: weighted links between lexical, grammatical and sense categories."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Link = tuple[str, str]


class CategorialNetwork:
    """Links are kept as an array, so that a large grammar loads at once. `graph` is for analysis.

    >>> network = CategorialNetwork.of({("give(v)", "give.01"): 3})
    >>> network.neighbours("give.01"), network.graph.size(weight="weight")
    ({'give(v)': 3}, 3.0)
    """

    def __init__(self, categories: Sequence[str], table: NDArray[np.int32]) -> None:
        self.categories = categories
        self.table = table  # one row for each link: two places in `categories`, and a weight
        both_ways = np.concatenate([table, table[:, [1, 0, 2]]])
        self._rows = both_ways[np.argsort(both_ways[:, 0], kind="stable")]
        starts = np.searchsorted(self._rows[:, 0], np.arange(len(categories) + 1)).tolist()
        self._ranges = dict(zip(categories, map(slice, starts, starts[1:]), strict=True))
        self._neighbours: dict[str, dict[str, int]] = {}

    @classmethod
    def of(cls, links: Mapping[Link, int]) -> "CategorialNetwork":
        """The network with these links and weights."""
        categories = sorted({category for link in links for category in link})
        places = {category: place for place, category in enumerate(categories)}
        rows = {
            (min(places[a], places[b]), max(places[a], places[b])): w for (a, b), w in links.items()
        }
        table = np.array([(*pair, rows[pair]) for pair in sorted(rows)], np.int32)
        return cls(categories, table.reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.table)

    def neighbours(self, category: str) -> Mapping[str, int]:
        """The categories linked to this one, with the weights. A link may weigh 0."""
        if (found := self._neighbours.get(category)) is None:
            if category not in self._ranges:
                return {}
            rows = self._rows[self._ranges[category]].tolist()
            found = self._neighbours[category] = {self.categories[b]: w for _, b, w in rows}
        return found

    def links(self) -> Iterator[tuple[str, str, int]]:
        """Each link once, with its categories in alphabetical order."""
        for first, second, weight in self.table.tolist():
            yield self.categories[first], self.categories[second], weight

    @cached_property
    def graph(self) -> Any:
        """The network as a read-only NetworkX graph."""
        import networkx

        graph = networkx.Graph()
        graph.add_weighted_edges_from(self.links())
        return networkx.freeze(graph)
