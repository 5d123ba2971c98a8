"""Roles as one tag a word, and back.

                 Sarah    gave   up    her      job
    spans        B-ARG0   B-V    I-V   B-ARG1   I-ARG1
    dependency   ARG0     O      O     O        ARG1

Tag 0 is O. For spans, label k has the tags 2k + 1 (B) and 2k + 2 (I), and label 0 is V. For
dependencies it has the tag k + 1.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
OUTSIDE, BEGIN_V = 0, 1


class Segment(NamedTuple):
    """A label's number, and its tokens."""

    label: int
    start: int
    end: int


def bio_tags(segments: Iterable[Segment], length: int) -> list[int]:
    """The tags of the segments. One that overlaps an earlier one is left out.

    >>> bio_tags([Segment(0, 1, 3), Segment(1, 0, 1), Segment(1, 2, 4)], 4)
    [3, 1, 2, 0]
    """
    tags = [OUTSIDE] * length
    for label, start, end in segments:
        if not any(tags[start:end]):
            tags[start:end] = [2 * label + 1] + [2 * label + 2] * (end - start - 1)
    return tags


def likely_segments(scores: Scores, predicate: int) -> dict[Segment, float]:
    """The segments that are more likely than not, with their probabilities, in sentence order.

    `scores` holds each word's log probability for each tag. A segment's probability is its share of
    the valid tag sequences: those in which each I continues its label, and V begins at the
    predicate alone. No sequence has two segments that overlap, so no two such can both pass a half.
    """
    begins, stays = _chain(scores, predicate)
    segments = {}
    for start, label in np.argwhere(begins > 0.5).tolist():
        following = stays[start + 1 :, label]
        reaches = np.cumprod([begins[start, label], *following[:-1]])
        ends = reaches * (1 - following)
        if ends.max() > 0.5:
            segments[Segment(label, start, start + 1 + int(ends.argmax()))] = float(ends.max())
    return segments


def _chain(scores: Scores, predicate: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By word and label: the chance that a segment begins here, and that an open one goes on."""
    logs = scores.astype(np.float64)
    logs[:, BEGIN_V] = logs[predicate] = -np.inf
    logs[predicate, BEGIN_V] = 0
    labels = logs.shape[1] // 2
    begins, stays = np.zeros((len(logs), labels)), np.zeros((len(logs) + 1, labels))

    gain = np.zeros(labels)  # how much likelier the rest is, in logs, with this label left open
    for word in reversed(range(len(logs))):
        beginning = logs[word, 1::2] + gain
        afresh = np.logaddexp.reduce(beginning, initial=logs[word, OUTSIDE])
        staying = logs[word, 2::2] + gain - afresh
        gain = np.logaddexp(0, staying)
        begins[word], stays[word] = np.exp(beginning - afresh), np.exp(staying - gain)

    inside = np.zeros(labels)
    for word in range(len(logs)):
        inside *= stays[word]
        begins[word] *= 1 - inside.sum()  # so far, it assumed that no segment goes on
        inside += begins[word]
    return begins, stays
