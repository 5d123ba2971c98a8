"""The categorial network: weighted links between lexical, grammatical and sense categories."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Link = tuple[str, str]
Ints = NDArray[np.intp]

# A patch's new words take all the links of a model. They share one mapping, outside the table.
Borrowed = Mapping[str, Mapping[str, int]]
NONE_BORROWED: Borrowed = {}


def lent(borrowed: Borrowed) -> set[str]:
    """The categories at the far end of borrowed links."""
    return set[str]().union(*{id(links): links for links in borrowed.values()}.values())


def borrowed_links(borrowed: Borrowed, far_ends: Container[str], category: str) -> dict[str, int]:
    """The borrowed links that a category has, at either end."""
    borrowers = borrowed.items() if category in far_ends else ()
    found = {other: links[category] for other, links in borrowers if category in links}
    return found | {**borrowed.get(category, {})}


class Links(NamedTuple):
    """A row for each link: places among the categories at its two ends, and its weight."""

    near: Ints
    far: Ints
    weights: Ints


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """All numbers of many ranges, each with the place of its range.

    >>> [each.tolist() for each in ranges(np.array([5, 2]), np.array([7, 3]))]
    [[0, 0, 1], [5, 6, 2]]
    """
    sizes = ends - starts
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (ends - sizes.cumsum())[owners]


class _Grouped:
    """The rows of a column of places, by their place."""

    def __init__(self, column: NDArray[np.int32], places: int) -> None:
        small = column.astype(np.min_scalar_type(places))  # which is sorted by radix
        self.rows = small.argsort(kind="stable").astype(np.int32)
        self.starts = np.r_[0, np.bincount(column, minlength=places + 1).cumsum()]

    def of(self, place: int) -> NDArray[np.int32]:
        return self.rows[self.starts[place] : self.starts[place + 1]]


class CategorialNetwork:
    """Links are kept as an array, so that a large grammar loads at once. `graph` is for analysis.

    >>> network = CategorialNetwork.of({("give(v)", "give.01"): 3})
    >>> network.neighbours("give.01"), network.graph.size(weight="weight")
    ({'give(v)': 3}, 3.0)
    """

    def __init__(
        self,
        categories: Sequence[str],
        table: NDArray[np.int32],
        borrowed: Borrowed = NONE_BORROWED,
    ) -> None:
        self.categories, self.borrowed = categories, borrowed
        self.table = table  # one row for each link: two places in `categories`, and a weight
        self._places = {category: place for place, category in enumerate(categories)}
        self._ends = [_Grouped(table[:, end], len(categories)) for end in (0, 1)]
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

    def plus(self, links: Mapping[Link, int]) -> "CategorialNetwork":
        """The network with these weights added, to links that it has or to new ones.

        >>> network = CategorialNetwork.of({("b", "c"): 3})
        >>> list(network.plus({("c", "b"): 1, ("a", "b"): 0}).links())
        [('a', 'b', 0), ('b', 'c', 4)]
        """
        own = self.spelt_out()
        categories = sorted({*own.categories, *[end for link in links for end in link]})
        places = {category: place for place, category in enumerate(categories)}
        moved = np.array([places[category] for category in own.categories], np.int64)
        new = np.array([[places[a], places[b]] for a, b in links], np.int64).reshape(-1, 2)
        ends = np.sort(np.concatenate([moved[own.table[:, :2]], new]))
        pairs, which = np.unique(ends @ [len(categories), 1], return_inverse=True)
        weights = np.bincount(which, np.append(own.table[:, 2], [*links.values()]))
        table = np.column_stack([*np.divmod(pairs, len(categories)), weights])
        return CategorialNetwork(categories, table.astype(np.int32))

    def __len__(self) -> int:
        return len(self.table) + sum(map(len, self.borrowed.values()))

    def neighbours(self, category: str) -> Mapping[str, int]:
        """The categories linked to this one, with the weights. A link may weigh 0."""
        if (found := self._neighbours.get(category)) is None:
            found = {}
            if (place := self._places.get(category)) is not None:
                for far, links in zip((1, 0), self._ends, strict=True):
                    rows = links.of(place)
                    names = map(self.categories.__getitem__, self.table[rows, far].tolist())
                    found.update(zip(names, self.table[rows, 2].tolist(), strict=True))
            if more := borrowed_links(self.borrowed, self._lent, category):
                both = (more | found).items()  # in the order that the table would give them
                found = dict(sorted(both, key=lambda link: (link[0] < category, link[0])))
            if found:
                self._neighbours[category] = found
        return found

    def among(self, names: Sequence[str | None]) -> Callable[[Sequence[str | None]], Links]:
        """A function that gives many categories' links to these at once, unlike `neighbours`."""
        wanted = {name: place for place, name in enumerate(names)}
        places = np.fromiter(map(wanted.get, self.categories, repeat(-1)), np.intp)

        def links(categories: Sequence[str | None]) -> Links:
            own, columns = np.full(len(categories), len(self.categories)), []
            for owner, category in enumerate(categories):
                if category in self.borrowed or category in self._lent:
                    linked = self.neighbours(category or "").items()
                    rows = [(owner, wanted.get(other, -1), weight) for other, weight in linked]
                    columns.append(np.array(rows, np.intp).reshape(-1, 3).T)
                elif category in self._places:
                    own[owner] = self._places[category]
            for far, end in zip((1, 0), self._ends, strict=True):
                owners, found = ranges(end.starts[own], end.starts[own + 1])
                ends, weights = (self.table[:, at][end.rows[found]] for at in (far, 2))
                columns.append(np.stack([owners, places[ends], weights]))
            table = np.concatenate(columns, 1)
            return Links(*table[:, table[1] >= 0])

        return links

    @cached_property
    def _lent(self) -> set[str]:
        return lent(self.borrowed)

    @property
    def linked(self) -> set[str]:
        """The categories that have a link, in the table or borrowed."""
        return {*self.categories, *self._lent, *(c for c, links in self.borrowed.items() if links)}

    def spelt_out(self) -> "CategorialNetwork":
        """The same network, with the borrowed links in its table too."""
        if not self.borrowed:
            return self
        own = CategorialNetwork(self.categories, self.table)
        links = {
            (min(a, b), max(a, b)): weight
            for a, linked in self.borrowed.items()
            for b, weight in linked.items()
            if b not in own.neighbours(a)
        }
        return own.plus(links)

    def links(self) -> Iterator[tuple[str, str, int]]:
        """Each link once, with its categories in alphabetical order."""
        whole = self.spelt_out()
        for first, second, weight in whole.table.tolist():
            yield whole.categories[first], whole.categories[second], weight

    @cached_property
    def graph(self) -> Any:
        """The network as a read-only NetworkX graph."""
        import networkx

        graph = networkx.Graph()
        graph.add_weighted_edges_from(self.links())
        return networkx.freeze(graph)
