"""Decoding: the sets of modifiers and slots that fit together and score the most.

    options     ARG0 "She" +4     ARG2 "him" +3     ARG1 "him" +1     ARG1 "a book" +2
    best        ARG0 "She", ARG2 "him", ARG1 "a book", and the constellation that they complete

Options are taken or passed over in sentence order, best first. A node's priority is its score plus
the most that could still come if core roles could repeat. That is never too little, so the first
goal reached is the best. Nodes with the same future are expanded only as often as goals are wanted,
which keeps the search polynomial.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple, Protocol

from cxg.constructions.construction import Construction
from cxg.fcg.units import Unit
from cxg.search.patterns import Filled

_BITS: dict[str, int] = {}


class Filling(Protocol):
    """Anything that gives roles."""

    @property
    def construction(self) -> Construction:
        """The one that gives them."""

    @property
    def roles(self) -> Filled:
        """Its labels, with their units."""


class Option(NamedTuple):
    """A construction that a frame may take or leave. Two that share a bit cannot both apply."""

    construction: Construction
    roles: Filled
    score: float
    tokens: int  # a bit for each that its roles take
    core: int  # and for each core role


Packing = tuple[float, tuple[Option, ...]]


class Completion(NamedTuple):
    """A last construction, which depends on all the core roles that were chosen."""

    option: Callable[[Sequence[Option]], Option | None]
    most: float  # none scores more, and neither does going without, at 0
    least: float


NO_COMPLETION = Completion(lambda chosen: None, 0.0, 0.0)


def core_bit(construction: Construction, label: str) -> int:
    """The bit that stands for a label, if the construction gives it as a core role, or else 0."""
    return _BITS.setdefault(label, 1 << len(_BITS)) if construction.is_core(label) else 0


def footprint(matches: Iterable[Filling]) -> tuple[int, int]:
    """The tokens and the core roles that matches take, as bits."""
    tokens = core = 0
    for match in matches:
        for label, unit in match.roles:
            tokens |= (1 << unit.end) - (1 << unit.start)
            core |= core_bit(match.construction, label)
    return tokens, core


def clash(first: Filling, second: Filling) -> bool:
    """Whether two matches share a token or a core role."""
    return any(map(int.__and__, footprint([first]), footprint([second])))


def fit_together(matches: Sequence[Filling]) -> bool:
    """Whether no two of them clash."""
    return not any(clash(one, other) for at, one in enumerate(matches) for other in matches[:at])


def best_packings(
    options: Iterable[Option],
    taken: tuple[int, int],
    count: int,
    completion: Completion = NO_COMPLETION,
) -> list[Packing]:
    """The `count` best sets of options that clash neither with each other nor with `taken`."""
    tokens, core = taken
    free = [each for each in options if not (each.tokens & tokens or each.core & core)]
    if count == 1:  # then none is worth more of a loss than a better completion could repay
        floor = completion.least - completion.most
        free = [each for each in free if each.score > (floor if each.core else 0)]
    free.sort(key=lambda each: (each.tokens & -each.tokens, -each.score))
    if count == 1 and (obvious := _obvious(free, completion)):
        return [obvious]
    return list(islice(_search(free, count, completion), count))


def _obvious(options: list[Option], completion: Completion) -> Packing | None:
    """Mostly the best option at each first token fits with the others, and wins by a margin."""
    chosen, total, taken, filled, first, leads, gain = [], 0.0, 0, 0, 0, 0, 0.0
    margin = math.inf  # the least that any other choice of core roles would cost
    for option in options:
        _, _, score, tokens, core = option
        if tokens & -tokens == first:
            if (leads or core) and gain - score < margin:
                margin = gain - score
            continue
        first, leads, gain = tokens & -tokens, core, 0.0
        if score > 0:
            if tokens & taken or core & filled:
                return None
            chosen.append(option)
            total, gain, taken, filled = total + score, score, taken | tokens, filled | core
        if core and abs(score) < margin:
            margin = abs(score)
    if last := completion.option(chosen):
        chosen.append(last)
    gain = last.score if last else 0.0
    return (total + gain, tuple(chosen)) if margin >= completion.most - gain else None


def _search(options: list[Option], count: int, completion: Completion) -> Iterator[Packing]:
    end = len(options)
    firsts = [option.tokens & -option.tokens for option in options]
    # After each option, the first one that starts past its first unbroken stretch of tokens.
    resume = [bisect_left(firsts, (o.tokens + (o.tokens & -o.tokens)) & ~o.tokens) for o in options]
    to_come = [completion.most] * (end + 1)
    for place in reversed(range(end)):
        to_come[place] = max(to_come[place + 1], options[place].score + to_come[resume[place]])

    def push(chosen: tuple[int, ...], place: int, score: float, tokens: int, core: int) -> None:
        heappush(frontier, (-score - to_come[place], chosen, place, score, tokens, core))

    frontier: list[tuple[float, tuple[int, ...], int, float, int, int]] = []
    goals: dict[tuple[int, ...], Packing] = {}
    expanded: dict[Hashable, int] = {}
    weighs_whole = completion.most > completion.least
    push((), 0, 0.0, 0, 0)
    while frontier:
        _, chosen, place, score, tokens, core = heappop(frontier)
        if place > end:
            yield goals[chosen]
            continue
        cores = tuple([p for p in chosen if options[p].core]) if weighs_whole else core
        future = place, tokens & -firsts[place] if place < end else 0, cores
        expanded[future] = times = expanded.get(future, 0) + 1
        if times > count:
            continue
        if place == end:  # its true score is known only now, so it waits its turn once more
            taken = tuple([options[p] for p in chosen])
            last = completion.option(taken)
            goals[chosen] = (score + last.score, (*taken, last)) if last else (score, taken)
            heappush(frontier, (-goals[chosen][0], chosen, end + 1, score, tokens, core))
            continue
        push(chosen, place + 1, score, tokens, core)
        option = options[place]
        if not (option.tokens & tokens or option.core & core):
            score += option.score
            push((*chosen, place), resume[place], score, tokens | option.tokens, core | option.core)


def share_among_rivals(own: Option, label: str, unit: Unit, options: Sequence[Option]) -> float:
    """A role's softmax share among the options that it shuts out, and taking none of them."""
    tokens, core = (1 << unit.end) - (1 << unit.start), own.core & _BITS.get(label, 0)
    top, agreeing, total = 0.0, 0.0, 1.0  # the sums are divided by the exponential of `top`
    for _, roles, score, own_tokens, own_core in options:
        if own_tokens & tokens or own_core & core:
            if score > top:
                scale, top = math.exp(top - score), score
                agreeing, total = agreeing * scale, total * scale
            total += (odds := math.exp(score - top))
            for other, filler in roles:
                if other == label and filler.start == unit.start and filler.end == unit.end:
                    agreeing += odds
    return agreeing / total
