"""The one sorting of wrong roles, behind the confusion table, the workbench and `eval/errors.py`.

A wrong role and the gold role that it stands for are one mistake: of label if their words are the
same, else of span if their label is the same and they overlap.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

Argument = tuple[str, list[tuple[int, int]]]  # a label and its spans, as `metrics.arguments` gives
RoleMistakeKind = Literal["wrong label", "wrong span", "spurious role", "missed role"]


class RoleMistake(NamedTuple):
    """A spurious role has no `gold`, and a missed one no `predicted`."""

    kind: RoleMistakeKind
    gold: Argument | None
    predicted: Argument | None


def role_mistakes(gold: Sequence[Argument], predicted: Sequence[Argument]) -> list[RoleMistake]:
    """One predicate's mistakes: the wrong roles in their order, and then the missed ones.

    >>> [m.kind for m in role_mistakes([("ARG1", [(1, 3)])], [("ARG1", [(2, 3)])])]
    ['wrong span']
    """
    missed, wrong = list(gold), []
    for argument in predicted:
        if argument in missed:
            missed.remove(argument)
        else:
            wrong.append(RoleMistake("spurious role", None, argument))
    for kind, stands_for in _STANDING_FOR.items():
        for place, (_, paired, guess) in enumerate(wrong):
            if guess and not paired and (meant := [m for m in missed if stands_for(guess, m)]):
                missed.remove(meant[0])
                wrong[place] = RoleMistake(kind, meant[0], guess)
    return wrong + [RoleMistake("missed role", argument, None) for argument in missed]


def _overlap(one: Argument, other: Argument) -> bool:
    return any(start < stop and begin < end for start, end in one[1] for begin, stop in other[1])


_STANDING_FOR: dict[RoleMistakeKind, Callable[[Argument, Argument], bool]] = {
    "wrong label": lambda guess, gold: guess[1] == gold[1],
    "wrong span": lambda guess, gold: guess[0] == gold[0] and _overlap(guess, gold),
}
