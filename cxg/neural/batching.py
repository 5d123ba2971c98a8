"""Grouping sequences of like length, so that little is spent on padding."""

from collections.abc import Iterator, Sequence


def by_length(lengths: Sequence[int], budget: int, mixed: bool = True) -> Iterator[list[int]]:
    """Groups of indices whose padded size is within `budget`, unless one alone is past it.

    >>> list(by_length([5, 1, 2, 9], budget=6))
    [[1, 2], [0], [3]]
    >>> list(by_length([2, 1, 2], budget=6, mixed=False))
    [[1], [0, 2]]
    """
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        full = (len(group) + 1) * lengths[index] > budget
        if group and (full or not (mixed or lengths[index] == lengths[group[0]])):
            yield group
            group = []
        group.append(index)
    if group:
        yield group
