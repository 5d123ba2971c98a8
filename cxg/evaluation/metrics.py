"""The metrics. Each turns a sentence's frames into items, and counts the items in common."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from cxg.corpus.coverage import on_marked_words
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.frames import Frame, FrameSet

Items = Counter[Hashable]
Metric = Callable[[FrameSet, FrameSet, Selection], tuple[Items, Items]]  # gold, then predicted
BINS = 10


@dataclass(frozen=True, slots=True)
class Counts:
    """Counts that add up: `sum(counts, Counts())`. Rates are in percent."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: Items, predicted: Items) -> "Counts":
        """The items that both sides have, and each side's total."""
        return cls((gold & predicted).total(), predicted.total(), gold.total())

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        """In per cent."""
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        """In per cent."""
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        """In per cent."""
        return 200 * self.correct / max(self.predicted + self.gold, 1)

    def to_record(self) -> dict[str, float]:
        """The scores and counts as JSON."""
        names = ("precision", "recall", "f1", "correct", "predicted", "gold")
        return {name: getattr(self, name) for name in names}


def arguments(frame: Frame) -> list[tuple[str, list[tuple[int, int]]]]:
    """A frame's labels with their spans, where each C-X has joined the X before it."""
    joined = [("V", [(frame.predicate.start, frame.predicate.end)])]
    latest = dict(joined)
    for role in frame.roles:
        label = role.label.removeprefix("C-")
        if label == role.label or label not in latest:
            latest[label] = []
            joined.append((label, latest[label]))
        latest[label].append((role.start, role.end))
    return joined[1:]


def span(gold: FrameSet, predicted: FrameSet, kept: Selection) -> tuple[Items, Items]:
    """Roles with their labels and exact spans."""
    return Counter(_span_items(kept.frames(gold))), Counter(_span_items(kept.frames(predicted)))


def conll05(gold: FrameSet, predicted: FrameSet, kept: Selection) -> tuple[Items, Items]:
    """Roles as the CoNLL-2005 scorer counts them, of gold predicates alone."""
    positions = {frame.predicate.start for frame in kept.frames(gold)}
    known = [frame for frame in kept.frames(predicted) if frame.predicate.start in positions]
    return Counter(_span_items(kept.frames(gold))), Counter(_span_items(known))


def sense(gold: FrameSet, predicted: FrameSet, kept: Selection) -> tuple[Items, Items]:
    """Predicates with their rolesets."""
    return Counter(_sense_items(kept.frames(gold))), Counter(_sense_items(kept.frames(predicted)))


def paper(gold: FrameSet, predicted: FrameSet, kept: Selection) -> tuple[Items, Items]:
    """The items of Moerman et al., for lemmas that the gold sentence has."""
    lemmas = {frame.lemma for frame in gold}  # an excluded frame still makes its lemma known
    known = [frame for frame in kept.frames(predicted) if frame.lemma in lemmas]
    return Counter(_word_items(kept.frames(gold))), Counter(_word_items(known))


METRICS: dict[str, Metric] = {"span": span, "sense": sense, "paper": paper, "conll05": conll05}


def score(
    pairs: Iterable[tuple[FrameSet, FrameSet]],
    selection: Selection = EVERYTHING,
    metrics: Mapping[str, Metric] = METRICS,
) -> dict[str, Counts]:
    """The total counts of each metric over pairs of gold and predicted framesets."""
    totals = dict.fromkeys(metrics, Counts())
    for gold, predicted in pairs:
        known = on_marked_words(gold, predicted)
        for name, metric in metrics.items():
            totals[name] += Counts.of(*metric(gold, known, selection))
    return totals


def _span_items(frames: Iterable[Frame]) -> Iterator[Hashable]:
    for frame in frames:
        for label, spans in arguments(frame):
            yield frame.predicate.start, label, tuple(spans)


def _sense_items(frames: Iterable[Frame]) -> Iterator[Hashable]:
    return ((frame.predicate.start, frame.roleset) for frame in frames)


def _word_items(frames: Iterable[Frame]) -> Iterator[Hashable]:
    for frame in frames:
        for label, words in [("V", frame.predicate), *((r.label, r.span) for r in frame.roles)]:
            for word in range(words.start, words.end):
                yield frame.predicate.start, frame.roleset, label, word


def calibration_error(pairs: Iterable[tuple[FrameSet, FrameSet]]) -> float:
    """Expected calibration error over bins of equal width, for gold and predicted framesets."""
    gaps, total = [0.0] * BINS, 0
    for gold, predicted in pairs:
        right = {(f.predicate.start, r.label, r.start, r.end) for f in gold for r in f.roles}
        for frame in on_marked_words(gold, predicted):
            for role in frame.roles:
                if role.confidence is not None:
                    correct = (frame.predicate.start, role.label, role.start, role.end) in right
                    gaps[min(int(role.confidence * BINS), BINS - 1)] += role.confidence - correct
                    total += 1
    return sum(map(abs, gaps)) / max(total, 1)
