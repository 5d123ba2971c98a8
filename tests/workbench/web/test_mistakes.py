import pytest

from cxg import Frame, Role, Sentence
from cxg.constructions.construction import ANY_WORD, Construction, Kind, sense
from cxg.workbench.mistakes import mistakes

SENTENCE = Sentence.from_tokens(list("abcdef"))
APPLIED = [Construction("whole", Kind.ARGUMENT_STRUCTURE, ANY_WORD), sense("go.01", False)]


def frame(*roles, roleset="go.01"):
    filled = [Role(label, SENTENCE.span(start, end), "cxn") for label, start, end in roles]
    return Frame(roleset, SENTENCE.span(0, 1), tuple(filled))


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        (frame(("ARG1", 1, 3)), frame(("ARG1", 1, 3)), []),
        (frame(("ARG1", 1, 3)), frame(("ARG2", 1, 3)), [("wrong label", "cxn", "ARG1", "ARG2")]),
        (frame(("ARG1", 1, 3)), frame(("ARG1", 2, 4)), [("wrong span", "cxn", "ARG1", "ARG1")]),
        (
            frame(("ARG1", 1, 2), ("C-ARG1", 4, 5)),
            frame(("ARG1", 1, 2)),
            [("wrong span", "cxn", "ARG1", "ARG1")],
        ),
        (
            frame(("ARG1", 1, 3)),
            frame(("ARG1", 3, 4)),
            [("spurious role", "cxn", None, "ARG1"), ("missed role", "whole", "ARG1", None)],
        ),
        (frame(("ARGM-TMP", 1, 3)), frame(), [("missed role", None, "ARGM-TMP", None)]),
        (frame(roleset="go.02"), frame(), [("wrong sense", "go.01", "go.02", "go.01")]),
        (frame(("ARG1", 1, 3)), None, [("missed frame", None, "go.01", None)]),
        (None, frame(("ARG1", 1, 3)), [("spurious frame", "go.01", None, "go.01")]),
    ],
)
def test_each_mistake_has_its_kind_and_its_construction(gold, predicted, expected):
    assert list(mistakes(gold, predicted, APPLIED if predicted else [])) == expected
