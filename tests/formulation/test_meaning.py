import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.formulation.meaning import Meaning, NotationError, read_meaning

words = st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(str.strip)
roles = st.dictionaries(st.sampled_from(["ARG0", "ARG1", "ARGM-TMP", "C-ARG1"]), words)


@given(roles, st.sampled_from([None, "past"]), st.sampled_from([(), ("perfect", "progressive")]))
def test_what_is_written_is_read(roles, tense, aspects):
    meaning = Meaning("give.01", tuple(roles.items()), tense, aspects)
    assert read_meaning(str(meaning)) == meaning
    outer = Meaning("want.01", (("ARG1", meaning), ("ARG0", "she")), mood="question")
    assert read_meaning(str(outer)) == outer


@given(
    st.lists(st.sampled_from(["ARG0", "tense", "past", "x", "(go.02", *")= ,\"'“”#\\"]), max_size=9)
)
def test_any_line_is_read_or_refused_at_a_column(pieces):
    line = "give.01 " + "".join(pieces)
    try:
        assert read_meaning(line).roleset == "give.01"
    except NotationError as error:
        assert 1 <= error.column <= len(line) + 1


@pytest.mark.parametrize(
    "line, column, cause",
    [
        ("ARG0=Sarah", 1, "a roleset"),
        ("give.01 ARG1=a watch", 16, "quotes around several words"),
        ("give.01 ARG0=a ARG0=b", 16, "given twice"),
        ("give.01 AGENT=a", 9, "no role"),
        ("want.01 ARG1=(go.02 ARG0=a", 15, "never closed"),
        ("want.01 ARG1=(go.02 ARG0=a about=ARG1)", 9, "no such role"),
        ("go.02 " + "ARG1=(go.02 " * 9, 61, "at most 4 deep"),
    ],
)
def test_a_fault_has_its_column(line, column, cause):
    with pytest.raises(NotationError, match=f"column {column}: .*{cause}"):
        read_meaning(line)
