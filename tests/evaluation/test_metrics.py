"""The right answers come from the shared tasks' scorers, an independent scorer, and the paper."""

from collections import Counter

import pytest

from cxg.corpus import read_corpus
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.evaluation.breakdown import ASPECTS, NO_ROLE, analyse
from cxg.evaluation.conll09 import conll09
from cxg.evaluation.metrics import METRICS, Counts, score
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import Phrase, Sentence, Tree

WORDS = ["Cathryn", "Rice", "could", "hardly", "believe", "her", "eyes"]
TREE = Tree(("NNP", "NNP", "MD", "RB", "VB", "PRP$", "NNS"), (Phrase("S", 0, 7),))
SENTENCE = Sentence.from_tokens(WORDS, "nw/wsj/00/wsj_0044:0", TREE)


def frame(roleset, at, *roles):
    roles = tuple(Role(label, SENTENCE.span(start, end)) for label, start, end in roles)
    return Frame(roleset, SENTENCE.span(at, at + 1), roles)


def believe(*modifiers):
    roles = [("ARG0", 0, 2), *((m, 2 + n, 3 + n) for n, m in enumerate(modifiers)), ("ARG1", 5, 7)]
    return FrameSet(SENTENCE, (frame("believe.01", 4, *roles),))


def test_the_scoring_table(pairs, scoring):
    assert score(pairs) == {
        "conll05": Counts(1149, 1314, 1477),
        "span": Counts(1149, 1346, 1477),
        "sense": Counts(667, 765, 768),
        "paper": Counts(4010, 4816, 5431),
    }
    assert score(pairs, Selection.parse("core", "auxiliaries"))["paper"] == Counts(2136, 2681, 2941)
    sides = (read_corpus(scoring / f"{side}.conll09") for side in ("gold", "predicted"))
    totals = score(zip(*sides, strict=True), metrics={"conll09": conll09})
    assert totals["conll09"] == Counts(1936, 2209, 2202)


@pytest.mark.parametrize(
    ("modifiers", "roles", "f1"),
    [
        (["ARGM-MOD", "ARGM-ADV"], "all", 1),
        ([], "core", 1),
        (["ARGM-MNR", "ARGM-EXT"], "all", 0.71),
    ],
)
def test_the_papers_table_3(modifiers, roles, f1):
    pair = believe("ARGM-MOD", "ARGM-ADV"), believe(*modifiers)
    assert round(score([pair], Selection.parse(roles))["paper"].f1 / 100, 2) == f1


def test_every_breakdown_adds_up_to_the_total(pairs):
    selection = Selection.parse("core", "auxiliaries")
    analysis = analyse(pairs, selection, METRICS, {"say.01"})
    for metric, total in score(pairs, selection).items():
        assert sum((Counts(*row) for row in analysis["sentences"][metric]), Counts()) == total
        for aspect in ASPECTS:
            rows = [row[3:] for row in analysis["breakdown"] if row[:2] == [metric, aspect]]
            assert sum((Counts(*row) for row in rows), Counts()) == total


def test_the_confusion_matrix_has_each_span_once(pairs):
    cells = analyse(pairs, EVERYTHING, METRICS)["confusion"]
    assert sum(count for gold, predicted, count in cells if gold == predicted) == 1149
    assert sum(count for _, predicted, count in cells if predicted != NO_ROLE) == 1346
    assert sum(count for gold, _, count in cells if gold != NO_ROLE) == 1477


def test_where_a_wrong_sense_a_wrong_label_and_a_spurious_frame_fall():
    wrong = frame("believe.02", 4, ("ARG0", 0, 2), ("ARG2", 5, 7))
    predicted = FrameSet(SENTENCE, (wrong, frame("eye.01", 6, ("ARG0", 5, 6))))
    analysis = analyse([(believe("ARGM-MOD"), predicted)], EVERYTHING, METRICS, {"believe.01"})
    found = {tuple(row[:3]): row[3:] for row in analysis["breakdown"]}
    assert found["span", "role", "ARG0"] == [1, 2, 1]
    assert found["span", "roleset", "believe.01"] == [1, 2, 3]
    assert found["paper", "roleset", "believe.01"] == [0, 0, 6]
    assert found["paper", "roleset", "believe.02"] == [0, 5, 0]
    assert found["span", "class", "verb"] == found["span", "seen", "seen"] == [1, 2, 3]
    assert found["span", "class", "noun"] == found["span", "seen", "unseen"] == [0, 1, 0]
    assert found["span", "genre", "nw"] == found["span", "length", "1-10"] == [1, 3, 3]
    assert Counter(tuple(row[:2]) for row in analysis["confusion"]) == Counter(
        [("ARG0", "ARG0"), ("ARG1", "ARG2"), ("ARGM-MOD", NO_ROLE), (NO_ROLE, "ARG0")]
    )
