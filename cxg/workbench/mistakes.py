"""Gold against predicted: each mistake, its kind, and the construction that made it.

A missed or spurious frame is one mistake, whatever its roles.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cxg.comprehension.engine import Engine, Parsed
from cxg.constructions.construction import Construction, Kind
from cxg.corpus.coverage import on_marked_words
from cxg.corpus.selection import Selection
from cxg.evaluation import metrics
from cxg.evaluation.role_mistakes import RoleMistakeKind, role_mistakes
from cxg.frames import Frame, FrameSet
from cxg.grammar.features import is_role
from cxg.sentence import Sentence
from cxg.workbench.background import Progress

AT_A_TIME = 16

MistakeKind = Literal[RoleMistakeKind, "wrong sense", "spurious frame", "missed frame"]
Analysed = list[tuple[Frame, list[Construction]]]  # each frame with the constructions that made it


class Mistake(NamedTuple):
    """One difference between a gold frame and a predicted one."""

    kind: MistakeKind
    construction: str | None = None  # None where the fault is that none applied
    gold: str | None = None  # a label or, for a sense or a frame, a roleset
    predicted: str | None = None


class ComparedFrame(NamedTuple):
    """A predicate that gold or the grammar has, or both."""

    sentence: int
    gold: Frame | None
    predicted: Frame | None
    mistakes: list[Mistake]
    applied: list[str]  # the names of the constructions behind `predicted`

    @property
    def sides(self) -> list[Frame]:
        """Whichever of the two frames there are."""
        return [frame for frame in (self.gold, self.predicted) if frame]


@dataclass
class Comparison:
    """A corpus compared so far."""

    selection: Selection
    done: int = 0
    frames: list[ComparedFrame] = field(default_factory=list)
    scores: dict[str, metrics.Counts] = field(default_factory=dict)

    def run(
        self,
        golds: Sequence[FrameSet],
        predict: Callable[[list[Sentence]], list[Analysed]],
        progress: Progress,
    ) -> "Comparison":
        """A little at a time, so that other requests get their turn."""
        for start in range(0, len(golds), AT_A_TIME):
            progress(start, len(golds))
            some = golds[start : start + AT_A_TIME]
            for pair in zip(some, predict([gold.sentence for gold in some]), strict=True):
                self.add(*pair)
        return self

    def add(self, gold: FrameSet, analyses: Analysed) -> None:
        """Take in the next sentence."""
        predicted = FrameSet(gold.sentence, tuple([frame for frame, _ in analyses]))
        constructions = {frame.predicate.start: applied for frame, applied in analyses}
        for name, counts in metrics.score([(gold, predicted)], self.selection).items():
            self.scores[name] = self.scores.get(name, metrics.Counts()) + counts
        golds, guesses = (
            {frame.predicate.start: frame for frame in self.selection.frames(frameset)}
            for frameset in (gold, on_marked_words(gold, predicted))
        )
        for start in sorted(golds | guesses):
            right, guess = golds.get(start), guesses.get(start)
            applied = constructions[start] if guess else []
            found, names = list(mistakes(right, guess, applied)), [c.name for c in applied]
            self.frames.append(ComparedFrame(self.done, right, guess, found, names))
        self.done += 1


def mistakes(
    gold: Frame | None, predicted: Frame | None, applied: list[Construction]
) -> Iterator[Mistake]:
    """One predicate's mistakes, each with the applied construction that answers for it."""
    sense = next((c.name for c in reversed(applied) if _gives_a_roleset(c)), None)
    if gold and predicted:
        if gold.roleset != predicted.roleset:
            yield Mistake("wrong sense", sense, gold.roleset, predicted.roleset)
        whole = (c.name for c in applied if c.kind is Kind.ARGUMENT_STRUCTURE and not c.slot)
        yield from _role_mistakes(gold, predicted, next(whole, None))
    elif gold:
        yield Mistake("missed frame", gold=gold.roleset)
    elif predicted:
        yield Mistake("spurious frame", sense, predicted=predicted.roleset)


def _gives_a_roleset(construction: Construction) -> bool:
    written = construction.written.contributing if construction.written else ()
    return bool(construction.roleset) or any(each.path[-1] == "roleset" for each in written)


def _role_mistakes(gold: Frame, predicted: Frame, whole: str | None) -> Iterator[Mistake]:
    made_by = {role.start: role.construction for role in predicted.roles}
    for kind, meant, guess in role_mistakes(metrics.arguments(gold), metrics.arguments(predicted)):
        label = meant[0] if meant else None
        if guess:
            yield Mistake(kind, made_by[guess[1][0][0]], label, guess[0])
        else:  # a whole argument structure answers for the core roles that it lacks
            yield Mistake(kind, None if "ARGM" in (label or "") else whole, label)


def analysed(engine: Engine, batch: Sequence[Parsed]) -> Iterator[Analysed]:
    """For each sentence. A trace names the constructions too, but takes many times as long."""
    for windows in engine.windows(batch, traced=False):
        found = []
        for window in windows:
            best = window.search.best(window.structure)
            applied = {a.word.start: [each.construction for each in a.steps] for a in best}
            framing = engine.framed(window, best)
            for construction, _, changes in framing.applied:
                for word in {unit.start for unit, name, _, _ in changes if _shapes_a_frame(name)}:
                    applied.setdefault(word, []).append(engine.grammar.inventory[construction.name])
            found += [(frame, applied.get(word.start, [])) for word, frame in framing.frames()]
        yield found


def _shapes_a_frame(feature: str) -> bool:
    return feature in ("roleset", "construction") or is_role(feature)
