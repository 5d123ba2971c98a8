"""Whether a role is right as often as its confidence says."""

from collections.abc import Iterable

from cxg.frames import FrameSet

BINS = 10


def calibration_error(pairs: Iterable[tuple[FrameSet, FrameSet]]) -> float:
    """Expected calibration error over bins of equal width, for gold and predicted framesets."""
    gaps, total = [0.0] * BINS, 0
    for gold, predicted in pairs:
        right = {(f.predicate.start, r.label, r.start, r.end) for f in gold for r in f.roles}
        for frame in predicted:
            for role in frame.roles:
                if role.confidence is not None:
                    correct = (frame.predicate.start, role.label, role.start, role.end) in right
                    gaps[min(int(role.confidence * BINS), BINS - 1)] += role.confidence - correct
                    total += 1
    return sum(map(abs, gaps)) / max(total, 1)
