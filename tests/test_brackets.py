"""The bracket notation, written and read back."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg import Frame, FrameSet, Role, Sentence
from cxg.batch.rendering import render
from cxg.brackets import Malformed, bracketed, read
from cxg.workbench.concordance import Hit

AWKWARD = "ab:#[]<>\\.é"


@st.composite
def framed(draw):
    tokens = draw(st.lists(st.text(AWKWARD, min_size=1, max_size=3), min_size=1, max_size=8))
    sentence = Sentence.from_tokens(tokens)
    cuts = sorted({0, len(tokens), *draw(st.sets(st.integers(0, len(tokens))))})
    spans = [sentence.span(*pair) for pair in pairwise(cuts)]
    predicate = spans.pop(draw(st.integers(0, len(spans) - 1)))
    labels = st.sampled_from([None, "ARG0", "R-ARGM-LOC", "Agent"])
    roles = [Role(label, span) for span in spans if (label := draw(labels))]
    return sentence, Frame("give_up.01", predicate, tuple(roles))


@given(framed())
def test_what_is_written_reads_back(pair):
    sentence, frame = pair
    line = bracketed(sentence, frame)
    text, predicate, roles = read(line)
    assert text == sentence.text and not line.startswith("#")
    spans = [(frame.roleset, frame.predicate), *[(role.label, role.span) for role in frame.roles]]
    assert [mark[:3] for mark in (predicate, *roles)] == [
        (name, span.start_char, span.end_char) for name, span in spans
    ]
    assert all(line[mark.column - 1 :].startswith(mark.name) for mark in (predicate, *roles))


@given(framed())
def test_a_line_of_the_concordance_reads_once_it_has_its_roleset(pair):
    sentence, frame = pair
    hit = Hit(FrameSet(sentence), frame).escaped()
    text, _, roles = read(f"{hit.left} <{hit.keyword}:x.01> {hit.right}".strip())
    assert text == sentence.text
    assert [text[role.start : role.end] for role in roles] == [role.text for role in frame.roles]


@given(st.text(AWKWARD + " ", max_size=20))
def test_any_line_is_read_or_has_a_column(line):
    try:
        text, predicate, _ = read(line)
    except Malformed as fault:
        assert 1 <= fault.column <= max(len(line), 1)
    else:
        assert text[predicate.start : predicate.end].strip()


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("[ARG0 She <ran:run.01>.", 1, "not closed before the < in column 11"),
        ("She <ran:run.01> [ARG1 it.", 18, "never closed"),
        ("She] <ran:run.01>.", 4, "closes nothing"),
        ("She <ran>.", 9, "a colon and a roleset"),
        ("She <:run.01>.", 6, "words are due"),
        ("[She] <ran:run.01>.", 1, "a label and its words"),
        ("<Go:go.01> <on:on.01>", 12, "one predicate"),
        ("[ARG0 She] ran.", 1, "no predicate"),
    ],
)
def test_a_fault_has_its_column(line, column, cause):
    with pytest.raises(Malformed, match=cause) as fault:
        read(line)
    assert fault.value.column == column


def test_the_output_format_has_a_line_for_each_frame():
    sentence = Sentence("1", "Go\nhome", ("Go", "home"), (0, 3))
    frame = Frame("go.02", sentence.span(0, 1), (Role("ARG4", sentence.span(1, 2)),))
    text = render([FrameSet(sentence, (frame,)), FrameSet(sentence)], "brackets")
    assert text == "<Go:go.02> [ARG4 home]\n# No frames: Go home\n"


def test_an_odd_label_leaves_the_sentence_as_it_is():
    sentence = Sentence.from_tokens(["Sarah", "sleeps"])
    frame = Frame("sleep.01", sentence.span(1, 2), (Role("Agent [who]", sentence.span(0, 1)),))
    assert read(bracketed(sentence, frame)).text == sentence.text
