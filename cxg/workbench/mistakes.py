"""Gold against predicted: each mistake, its kind, and the construction that made it.

A missed or spurious frame is one mistake, whatever its roles. In a frame that both sides have, a
wrong role and the gold role that it stands for are one mistake: of label if their words are the
same, else of span if their label is the same and they overlap.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from threading import Thread, main_thread
from typing import Literal, NamedTuple

from cxg.comprehension.engine import Engine
from cxg.comprehension.extraction import extract
from cxg.corpus.selection import Selection
from cxg.evaluation import metrics
from cxg.fcg.constructions import Construction, Kind
from cxg.frames import Frame, FrameSet, Record
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence

AT_A_TIME = 16

Analysed = list[tuple[Frame, list[Construction]]]  # each frame with the constructions that made it
MistakeKind = Literal[
    "wrong label", "wrong span", "spurious role", "missed role",
    "wrong sense", "spurious frame", "missed frame",
]  # fmt: skip


class Mistake(NamedTuple):
    kind: MistakeKind
    construction: str | None = None  # None where the fault is that none applied
    gold: str | None = None  # a label or, for a sense or a frame, a roleset
    predicted: str | None = None


class WrongFrame(NamedTuple):
    sentence: int
    gold: Frame | None
    predicted: Frame | None
    mistakes: list[Mistake]


def analysed(engine: Engine, sentence: Sentence, parses: Sequence[Parse]) -> Analysed:
    """A trace names the constructions too, but takes three times as long."""
    found = []
    for search in engine.searches(sentence, parses):
        if (goal := next(search.best(), None)) and goal.steps:
            frame = extract(goal, search, sentence, engine.grammar.rolesets)
            found.append((frame, [step.construction for step in goal.steps]))
    return found


@dataclass
class Comparison:
    """A corpus compared so far."""

    selection: Selection
    done: int = 0
    wrong: list[WrongFrame] = field(default_factory=list)
    applied: Counter[str] = field(default_factory=Counter)
    scores: dict[str, metrics.Counts] = field(default_factory=dict)
    failure: Exception | None = None

    def start(
        self, golds: Sequence[FrameSet], predict: Callable[[list[Sentence]], list[Analysed]]
    ) -> None:
        """Work in the background, a little at a time, so that other requests get their turn."""

        def work() -> None:
            try:
                for start in range(0, len(golds), AT_A_TIME):
                    if not main_thread().is_alive():
                        return
                    some = golds[start : start + AT_A_TIME]
                    for pair in zip(some, predict([g.sentence for g in some]), strict=True):
                        self.add(*pair)
            except Exception as error:  # it is raised in each request that asks for the result
                self.failure = error

        Thread(target=work, daemon=False).start()  # a daemon cut off in the parser aborts Python

    def add(self, gold: FrameSet, analyses: Analysed) -> None:
        predicted = FrameSet(gold.sentence, tuple([frame for frame, _ in analyses]))
        constructions = {frame.predicate.start: applied for frame, applied in analyses}
        for name, counts in metrics.score([(gold, predicted)], self.selection).items():
            self.scores[name] = self.scores.get(name, metrics.Counts()) + counts
        golds, guesses = (
            {frame.predicate.start: frame for frame in self.selection.frames(frameset)}
            for frameset in (gold, predicted)
        )
        for start in sorted(golds | guesses):
            right, guess = golds.get(start), guesses.get(start)
            applied = constructions[start] if guess else []
            self.applied.update(construction.name for construction in applied)
            if found := list(mistakes(right, guess, applied)):
                self.wrong.append(WrongFrame(self.done, right, guess, found))
        self.done += 1

    def where(
        self, role: str = "", roleset: str = "", construction: str = "", kind: str = ""
    ) -> list[WrongFrame]:
        """The wrong frames with only those of their mistakes that pass every filter given."""
        role, roleset, construction = role.strip().upper(), roleset.strip(), construction.strip()
        found = []
        for wrong in self.wrong:
            frames = [frame for frame in (wrong.gold, wrong.predicted) if frame]
            names = {name.lower() for frame in frames for name in (frame.roleset, frame.lemma)}
            kept = [
                mistake
                for mistake in wrong.mistakes
                if role in ("", mistake.gold, mistake.predicted)
                and construction.lower() in ("", (mistake.construction or "").lower())
                and kind in ("", mistake.kind)
            ]
            if kept and roleset.lower() in ("", *names):
                found.append(wrong._replace(mistakes=kept))
        return found

    def culprits(self, wrong: list[WrongFrame]) -> list[Record]:
        """The constructions that made these mistakes, those that made most first."""
        made = Counter(m.construction for w in wrong for m in w.mistakes if m.construction)
        return [
            {"construction": name, "mistakes": count, "applied": self.applied[name]}
            for name, count in made.most_common()
        ]


def mistakes(
    gold: Frame | None, predicted: Frame | None, applied: list[Construction]
) -> Iterator[Mistake]:
    sense = next((c.name for c in applied if c.roleset), None)
    if gold and predicted:
        if gold.roleset != predicted.roleset:
            yield Mistake("wrong sense", sense, gold.roleset, predicted.roleset)
        whole = (c.name for c in applied if c.kind is Kind.ARGUMENT_STRUCTURE and not c.slot)
        yield from _role_mistakes(gold, predicted, next(whole, None))
    elif gold:
        yield Mistake("missed frame", gold=gold.roleset)
    elif predicted:
        yield Mistake("spurious frame", sense, predicted=predicted.roleset)


def _role_mistakes(gold: Frame, predicted: Frame, whole: str | None) -> Iterator[Mistake]:
    right, guessed = metrics.arguments(gold), metrics.arguments(predicted)
    missed = [argument for argument in right if argument not in guessed]
    made_by = {role.start: role.construction for role in predicted.roles}
    for label, spans in [argument for argument in guessed if argument not in right]:
        construction = made_by[spans[0][0]]
        same_words = [each for each in missed if each[1] == spans]
        same_label = [each for each in missed if each[0] == label and _overlap(each[1], spans)]
        if meant := same_words or same_label:
            missed.remove(meant[0])
            kind: MistakeKind = "wrong label" if same_words else "wrong span"
            yield Mistake(kind, construction, meant[0][0], label)
        else:
            yield Mistake("spurious role", construction, predicted=label)
    for label, _ in missed:  # a whole argument structure answers for the core roles that it lacks
        yield Mistake("missed role", None if "ARGM" in label else whole, gold=label)


def _overlap(some: list[tuple[int, int]], others: list[tuple[int, int]]) -> bool:
    return any(start < stop and begin < end for start, end in some for begin, stop in others)
