"""Choosing a tree from scored spans.

Few spans of a sentence are likely at all, and those seldom cross. So the chart is filled only over
the spans that do cross, and only at their own end points. The result is still the exact optimum.
"""

from collections.abc import Sequence
from functools import cache

Scored = tuple[int, int, float]  # start, end, and a gain above zero


def best_tree(spans: Sequence[Scored]) -> list[int]:
    """The indices of the spans that cross none of each other and gain the most together.

    >>> best_tree([(0, 3, 1.0), (0, 2, 0.2), (1, 3, 0.4)])
    [0, 2]
    """
    contested = _crossing(spans)
    free = [index for index in range(len(spans)) if index not in contested]
    return sorted(free + _cky(spans, contested)) if contested else free


def _crossing(spans: Sequence[Scored]) -> set[int]:
    crossing: set[int] = set()
    ordered = sorted((start, -end, index) for index, (start, end, _) in enumerate(spans))
    open_spans: list[tuple[int, int]] = []
    for start, negative_end, index in ordered:
        open_spans = [span for span in open_spans if span[0] > start]
        for end, other in open_spans:
            if end < -negative_end:
                crossing.update((index, other))
        open_spans.append((-negative_end, index))
    return crossing


def _cky(spans: Sequence[Scored], contested: set[int]) -> list[int]:
    starting: dict[int, list[int]] = {}
    for index in sorted(contested):
        starting.setdefault(spans[index][0], []).append(index)

    @cache
    def inside(start: int, end: int, whole: int) -> tuple[float, tuple[int, ...]]:
        """The best choice within a stretch, leaving out the span `whole` that covers it."""
        best: dict[int, tuple[float, tuple[int, ...]]] = {end: (0.0, ())}
        for point in range(end - 1, start - 1, -1):
            best[point] = best[point + 1]
            for index in starting.get(point, ()):
                _, stop, gain = spans[index]
                if stop <= end and index != whole:
                    within, after = inside(point, stop, index), best[stop]
                    if (total := gain + within[0] + after[0]) > best[point][0]:
                        best[point] = (total, (index, *within[1], *after[1]))
        return best[start]

    for index in sorted(contested, key=lambda i: spans[i][1] - spans[i][0]):
        inside(spans[index][0], spans[index][1], index)  # narrow ones first: no deep recursion
    return list(inside(min(starting), max(spans[index][1] for index in contested), -1)[1])
