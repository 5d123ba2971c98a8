"""Where a score comes from: by sentence, role, roleset, class, genre, length and novelty.

Each item falls under one value of each aspect, so an aspect's counts add up to the total.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from cxg.corpus.selection import Selection
from cxg.evaluation.metrics import Metric, arguments
from cxg.evaluation.role_mistakes import Argument, role_mistakes
from cxg.frames import Frame, FrameSet, Record

ASPECTS = ("role", "roleset", "class", "genre", "length", "seen")
NO_ROLE = "(none)"
LENGTHS = {10: "1-10", 20: "11-20", 30: "21-30", 40: "31-40"}
LONGEST = "41+"

_CLASSES = {"VB": "verb", "NN": "noun", "JJ": "adjective"}
_GENRE = re.compile(
    r"(?:(?:ontonotes|google|ewt|data|english|annotations)/)*([^/]+)/"
    r"|(answers|email|newsgroup|reviews|weblog)-"
)


def analyse(
    pairs: Iterable[tuple[FrameSet, FrameSet]],
    selection: Selection,
    metrics: Mapping[str, Metric],
    seen: Container[str] | None = None,
) -> Record:
    """Counts are lists of correct, predicted and gold. `seen` holds the rolesets of training."""
    sentences: dict[str, list[list[int]]] = {name: [] for name in metrics}
    counts: defaultdict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
    confusion = Counter[tuple[str, str]]()
    for gold, predicted in pairs:
        frames = {frame.predicate.start: frame for frame in (*predicted, *gold)}  # gold's prevail
        facts = {start: _facts(frame, gold, seen) for start, frame in frames.items()}
        for name, metric in metrics.items():
            right, guessed = metric(gold, predicted, selection)
            sides: list[Counter[Any]] = [right & guessed, guessed, right]
            sentences[name].append([side.total() for side in sides])
            for column, side in enumerate(sides):
                for item, count in side.items():
                    role, roleset = _role_and_roleset(name, item, frames[item[0]])
                    counts[name, role, roleset, *facts[item[0]]][column] += count
        confusion.update(_confusions(selection.frames(gold), selection.frames(predicted)))
    return {
        "sentences": sentences,
        "breakdown": _marginals(counts),
        "confusion": [[*labels, count] for labels, count in sorted(confusion.items())],
    }


def genre(id: str) -> str:
    """From a sentence's id, as OntoNotes, EWT and Universal Dependencies write it.

    >>> genre("ontonotes/bc/cctv/00/cctv_0000:3"), genre("google/ewt/email/00/a.xml:0"), genre("7")
    ('bc', 'email', 'unknown')
    """
    return found[1] or found[2] if (found := _GENRE.match(id)) else "unknown"


def _facts(frame: Frame, gold: FrameSet, seen: Container[str] | None) -> tuple[str, ...]:
    tree, size = gold.sentence.tree, len(gold.tokens)
    return (
        _CLASSES.get(tree.tags[frame.evoking_token][:2], "other") if tree else "unknown",
        genre(gold.id),
        next((name for limit, name in LENGTHS.items() if size <= limit), LONGEST),
        "unknown" if seen is None else "seen" if frame.roleset in seen else "unseen",
    )


def _role_and_roleset(metric: str, item: tuple[Any, ...], frame: Frame) -> tuple[str, str]:
    """An item that names a roleset counts for that one, so that each roleset has a precision."""
    if metric == "paper":
        return item[2], item[1]
    if metric == "sense":
        return "V", item[1]
    return item[1] if len(item) == 3 else "V", frame.roleset


def _marginals(counts: Mapping[tuple[str, ...], list[int]]) -> list[list[Any]]:
    sums: defaultdict[tuple[str, int, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (metric, *values), three in counts.items():
        for aspect, value in enumerate(values):
            total = sums[metric, aspect, value]
            for column, count in enumerate(three):
                total[column] += count
    return [[m, ASPECTS[a], value, *three] for (m, a, value), three in sorted(sums.items())]


def _confusions(gold: list[Frame], predicted: list[Frame]) -> Iterator[tuple[str, str]]:
    """The gold and the predicted label of each span that either gives to a predicate."""
    sides: defaultdict[int, tuple[list[Argument], list[Argument]]] = defaultdict(lambda: ([], []))
    for side, frames in enumerate((gold, predicted)):
        for frame in frames:
            sides[frame.predicate.start][side].extend(arguments(frame))
    for right, guessed in sides.values():
        correct = list(right)
        for kind, meant, guess in role_mistakes(right, guessed):
            if meant:
                correct.remove(meant)
                yield meant[0], guess[0] if guess and kind == "wrong label" else NO_ROLE
            if guess and kind != "wrong label":
                yield NO_ROLE, guess[0]
        yield from ((label, label) for label, _ in correct)
