"""From a sentence's vectors to its tags, its tree and its near misses.

Few spans of a sentence are likely at all, and those seldom cross. So the chart is filled only over
the spans that do cross, and only at their own end points. The result is still the exact optimum.
"""

from collections.abc import Collection, Sequence
from functools import cache

from cxg.parser.heads import Floats, Heads, RoleScorer
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree

IN_TREE = 0.4  # a span joins the tree above this probability, unless better ones cross it
NEAR_MISS_ODDS = -3.5

Edges = tuple[int, int]
Scored = tuple[int, int, float]  # start, end, and a gain above zero


def decode(
    heads: Heads, fences: Floats, words: Floats, offset: int, roles: Collection[Edges] = ()
) -> Parse:
    """The best parse. It crosses none of the known `roles`, and has those that may be phrases."""
    tags, evokes = heads.tag(words)
    spans = sorted(heads.spans(fences, NEAR_MISS_ODDS), key=lambda s: (s[0], -s[1]))
    if roles:
        spans = [
            (start, end, chance + IN_TREE * (end - start > 1 and (start, end) in roles), chain)
            for start, end, chance, chain in spans
            if not any(start < a < end < b or a < start < b < end for a, b in roles)
        ]
    likely = [span for span in spans if span[2] > IN_TREE]
    gains = [(start, end, chance - IN_TREE) for start, end, chance, _ in likely]
    chosen = dict.fromkeys(likely[index] for index in best_tree(gains))
    phrases = [Phrase(label, s, e) for s, e, _, chain in chosen for label in chain.split()]
    missed = [Phrase(span[3].split()[0], *span[:2]) for span in spans if span not in chosen]
    scorer = RoleScorer(heads, fences, words, evokes)
    return Parse(Tree(tags, tuple(phrases)), offset, None, scorer, tuple(missed))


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
