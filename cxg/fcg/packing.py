"""Best-first search for the modifiers and slots that fit together and score the most.

Options are taken or passed over in sentence order. A node's priority is its score plus the most
that the remaining options could add if core roles could repeat, which is never too little, so the
first goal reached is the best. Nodes at one place with the same core roles have the same future,
so only the best few of them are expanded, and the search stays polynomial.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cache
from heapq import heappop, heappush

from cxg.fcg.steps import Step

Packing = tuple[float, tuple[Step, ...]]


@cache
def core_bit(label: str) -> int:
    """A bit of its own for each role that a frame can have only once, and 0 for the others."""
    match = re.fullmatch(r"ARG([0-9A])", label)
    return 1 << int(match[1], 16) if match else 0


def footprint(steps: Iterable[Step]) -> tuple[int, int]:
    """The tokens and the core roles that steps take, as bits."""
    tokens = core = 0
    for step in steps:
        for label, unit in step.roles:
            tokens |= (1 << unit.end) - (1 << unit.start)
            core |= core_bit(label)
    return tokens, core


def best_packings(options: Iterable[Step], taken: tuple[int, int], count: int) -> list[Packing]:
    """The `count` best sets of options that clash neither with each other nor with `taken`."""
    free: list[tuple[int, float, int, int, int, Step]] = []
    for step in options:
        if step.score > 0 or count > 1:
            tokens, core = footprint((step,))
            if not (tokens & taken[0] or core & taken[1]):
                free.append((tokens & -tokens, -step.score, len(free), tokens, core, step))
    free.sort()
    ordered = [option[3:] for option in free]
    return (count == 1 and _uncontested(ordered)) or _search(ordered, count)


def _uncontested(options: list[tuple[int, int, Step]]) -> list[Packing]:
    """Mostly the best option at each first token fits with the others, and no search is needed."""
    steps = []
    first = all_tokens = all_core = 0
    for tokens, core, step in options:
        if first != (first := tokens & -tokens):
            if tokens & all_tokens or core & all_core:
                return []
            all_tokens, all_core = all_tokens | tokens, all_core | core
            steps.append(step)
    return [(sum([step.score for step in steps]), tuple(steps))]


def _search(options: list[tuple[int, int, Step]], count: int) -> list[Packing]:
    firsts = [tokens & -tokens for tokens, _, _ in options]
    # After each option, the first one that starts past its first unbroken stretch of tokens.
    resume = [
        bisect_left(firsts, (tokens + (tokens & -tokens)) & ~tokens) for tokens, _, _ in options
    ]
    bound = [0.0] * (len(options) + 1)
    for place in reversed(range(len(options))):
        bound[place] = max(bound[place + 1], options[place][2].score + bound[resume[place]])

    found: list[Packing] = []
    expanded: Counter[tuple[int, int, int]] = Counter()
    frontier: list[tuple[float, tuple[int, ...], int, float, int, int]] = [(0.0, (), 0, 0.0, 0, 0)]
    while frontier and len(found) < count:
        _, chosen, place, score, ahead, filled = heappop(frontier)
        if place == len(options):  # the goal: nothing is left to apply
            found.append((score, tuple([options[index][2] for index in chosen])))
            continue
        ahead &= -firsts[place]  # tokens to come that an option with several roles has taken
        expanded[place, ahead, filled] += 1
        if expanded[place, ahead, filled] > count:
            continue
        tokens, core, step = options[place]
        heappush(frontier, (-score - bound[place + 1], chosen, place + 1, score, ahead, filled))
        if not (core & filled or tokens & ahead):
            score, after = score + step.score, resume[place]
            node = ((*chosen, place), after, score, ahead | tokens, filled | core)
            heappush(frontier, (-score - bound[after], *node))
    return found
