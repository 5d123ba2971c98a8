"""The sets of modifiers and slots that fit together and score the most.

    options     ARG0 "She" +4     ARG2 "him" +3     ARG1 "him" +1     ARG1 "a book" +2
    best        ARG0 "She", ARG2 "him", ARG1 "a book", and the constellation that they complete

Options are taken or passed over in sentence order, best first. A node's priority is its score plus
the most that could still come if core roles could repeat. That is never too little, so the first
goal reached is the best. Nodes with the same future are expanded only as often as goals are wanted,
which keeps the search polynomial.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from cxg.fcg.steps import Step

Packing = tuple[float, tuple[Step, ...]]


class Footprint(NamedTuple):
    """What steps take up, as bits: two that share a bit cannot both apply."""

    tokens: int
    core: int  # the roles that a frame can have only once


class Completion(NamedTuple):
    """A last step, which depends on all the core roles that were chosen."""

    step: Callable[[tuple[Step, ...]], Step | None]
    most: float  # no such step scores more, and neither does going without, at 0
    least: float


class _Option(NamedTuple):
    first: int  # the bit of its first token
    tokens: int
    core: int
    step: Step


class _Node(NamedTuple):
    priority: float  # negative, since a heap gives the least first
    chosen: tuple[int, ...]  # places among the options
    place: int  # of the next option to decide on
    score: float
    tokens: int
    core: int


NO_COMPLETION = Completion(lambda steps: None, 0.0, 0.0)


@cache
def core_bit(label: str) -> int:
    """A bit of its own for each role that a frame can have only once, and 0 for the others."""
    match = re.fullmatch(r"ARG([0-9A])", label)
    return 1 << int(match[1], 16) if match else 0


def footprint(steps: Iterable[Step]) -> Footprint:
    """The tokens and the core roles that steps take."""
    tokens = core = 0
    for step in steps:
        for label, unit in step.roles:
            tokens |= (1 << unit.end) - (1 << unit.start)
            core |= core_bit(label)
    return Footprint(tokens, core)


def clash(first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two footprints share a token or a core role."""
    return bool(first[0] & second[0] or first[1] & second[1])


def best_packings(
    steps: Iterable[Step],
    taken: tuple[int, int],
    count: int,
    completion: Completion = NO_COMPLETION,
) -> list[Packing]:
    """The `count` best sets of steps that clash neither with each other nor with `taken`."""
    # Alone, the best set has no step that costs more than a better completion could repay.
    floor = completion.least - completion.most if count == 1 else -math.inf
    options = []
    for step in sorted(steps, key=attrgetter("score"), reverse=True):
        if step.score <= floor:
            break
        tokens, core = footprint((step,))
        if (core or count > 1 or step.score > 0) and not clash((tokens, core), taken):
            options.append(_Option(tokens & -tokens, tokens, core, step))
    options.sort(key=attrgetter("first"))
    if count == 1 and (obvious := _obvious(options, completion)):
        return [obvious]
    return list(islice(_search(options, count, completion), count))


def _completed(steps: tuple[Step, ...], completion: Completion) -> Packing:
    if last := completion.step(steps):
        steps += (last,)
    return sum([step.score for step in steps]), steps


def _obvious(options: list[_Option], completion: Completion) -> Packing | None:
    """Mostly the best option at each first token fits with the others, and wins by a margin."""
    steps, tokens, core = [], 0, 0
    margin = math.inf  # the least that any other choice of core roles would cost
    for _, group in groupby(options, attrgetter("first")):
        best, *rivals = group
        score = best.step.score
        if score > 0:
            if best.tokens & tokens or best.core & core:
                return None
            steps.append(best.step)
            tokens, core = tokens | best.tokens, core | best.core
        if best.core:
            margin = min(margin, abs(score))
        for rival in rivals:
            if best.core or rival.core:
                margin = min(margin, max(score, 0) - rival.step.score)
    total, chosen = _completed(tuple(steps), completion)
    gained = chosen[-1].score if len(chosen) > len(steps) else 0.0
    return (total, chosen) if margin >= completion.most - gained else None


def _search(options: list[_Option], count: int, completion: Completion) -> Iterator[Packing]:
    end = len(options)
    firsts = [option.first for option in options]
    # After each option, the first one that starts past its first unbroken stretch of tokens.
    resume = [bisect_left(firsts, (o.tokens + o.first) & ~o.tokens) for o in options]
    to_come = [completion.most] * (end + 1)
    for place in reversed(range(end)):
        to_come[place] = max(to_come[place + 1], options[place].step.score + to_come[resume[place]])

    def push(chosen: tuple[int, ...], place: int, score: float, tokens: int, core: int) -> None:
        heappush(frontier, _Node(-score - to_come[place], chosen, place, score, tokens, core))

    frontier: list[_Node] = []
    goals: dict[tuple[int, ...], Packing] = {}
    expanded: Counter[Hashable] = Counter()
    weighs_whole = completion.most > completion.least
    push((), 0, 0.0, 0, 0)
    while frontier:
        _, chosen, place, score, tokens, core = node = heappop(frontier)
        if place > end:
            yield goals[chosen]
            continue
        cores = tuple([p for p in chosen if options[p].core]) if weighs_whole else core
        expanded[future := (place, tokens & -firsts[place] if place < end else 0, cores)] += 1
        if expanded[future] > count:
            continue
        if place == end:  # its true score is known only now, so it waits its turn once more
            goals[chosen] = _completed(tuple([options[p].step for p in chosen]), completion)
            heappush(frontier, node._replace(priority=-goals[chosen][0], place=end + 1))
            continue
        push(chosen, place + 1, score, tokens, core)
        option = options[place]
        if not (option.tokens & tokens or option.core & core):
            score += option.step.score
            push((*chosen, place), resume[place], score, tokens | option.tokens, core | option.core)
