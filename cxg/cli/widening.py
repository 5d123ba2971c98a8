"""`cxg teach --check`: what each wider version of a lesson would change, and the user's choice."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from cxg.frames import Frame
from cxg.learning.teaching import Example, MalformedExample, Teacher, Wider, read_example
from cxg.learning.teaching.scene import Change
from cxg.workbench.checking import Checker

KNOWN_SHOWN = 3

Teach = Callable[[Example, Change | None], object]
Pair = tuple[Example, Example]  # a word of the user's text as it is now, and under a wider version


def show(teacher: Teacher, example: Example, checker: Checker, limit: int) -> bool:
    """Print the versions that would change the text, and say whether there are any."""
    versions = list(_versions(teacher, example, checker))
    for wider, pairs in versions:
        _introduce(example, wider, len(pairs))
        for pair in _spread(pairs, limit):
            _compare(pair)
    return bool(versions)


def ask(teacher: Teacher, example: Example, checker: Checker, limit: int, teach: Teach) -> None:
    """Have the user judge each change, and then the version. Ctrl-C keeps the answers so far."""
    for wider, pairs in _versions(teacher, example, checker):
        _introduce(example, wider, len(pairs))
        accepted, rejected = list[Example](), list[Example]()
        try:
            for now, then in _spread(pairs, limit):
                _compare((now, then))
                answer = _answer("Accept the wider frame?", "yes", "no", "skip", "done")
                accepted += [then] * (answer == "yes")
                rejected += [now] * (answer == "no")
                if answer == "done":
                    break
            but = f", except in the {len(rejected):,} that you rejected" * bool(rejected)
            if _answer(f"\nTake this version for all sentences{but}?", "yes", "no") == "yes":
                teach(example, wider.change)
        finally:
            for each in rejected + accepted:
                teach(each, None)


def _versions(
    teacher: Teacher, example: Example, checker: Checker
) -> Iterator[tuple[Wider, list[Pair]]]:
    for wider in teacher.wider(example):
        pairs = []
        for changed in checker.check(teacher.engine, wider.engine, wider.words).changed:
            sentence, frames = changed.gold.sentence, changed.lost + changed.gained
            for start in sorted({frame.predicate.start for frame in frames}):
                sides = [_at(start, side) for side in (changed.lost, changed.gained)]
                word, place = sentence.span(start, start + 1), f"sentence {sentence.id}"
                with suppress(MalformedExample):  # as for a sentence that is too long for one
                    now, then = [read_example(str(Example(sentence, word, f, ""))) for f in sides]
                    pairs.append((now._replace(place=place), then._replace(place=place)))
        if pairs:
            yield wider, pairs


def _at(start: int, frames: list[Frame]) -> Frame | None:
    return next((frame for frame in frames if frame.predicate.start == start), None)


def _spread(pairs: list[Pair], limit: int) -> list[Pair]:
    """At most so many, from all parts of the text."""
    count = min(limit or len(pairs), len(pairs))
    return [pairs[place * len(pairs) // count] for place in range(count)]


def _introduce(example: Example, wider: Wider, frames: int) -> None:
    print(f"\nA wider version of {example}\n  {wider.change.learned}")
    for known in wider.overruled[:KNOWN_SHOWN]:
        print(f"  It would break what the grammar knows: {known}")
    print(f"  It would change {frames:,} frame{'s' * (frames != 1)} of the text.")


def _compare(pair: Pair) -> None:
    print(f"\n  now    {pair[0]}\n  wider  {pair[1]}")


def _answer(question: str, *choices: str) -> str:
    """One of the choices, by its first letters. Where the input ends, it is the last."""
    while True:
        print(question, f"[{'/'.join(choices)}] ", end="", flush=True)
        try:
            typed = input().strip("\ufeff \t\r").lower()
        except EOFError:
            print()
            return choices[-1]
        if found := [choice for choice in choices if typed and choice.startswith(typed)]:
            return found[0]
