from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from cxg.evaluation.role_mistakes import role_mistakes

SPANS = st.tuples(st.integers(0, 3), st.integers(1, 2)).map(lambda s: [(s[0], s[0] + s[1])])
ARGUMENTS = st.lists(st.tuples(st.sampled_from(["ARG0", "ARG1"]), SPANS), max_size=4)


@given(ARGUMENTS, ARGUMENTS)
def test_each_role_that_the_other_side_lacks_is_in_one_mistake(gold, predicted):
    found = role_mistakes(gold, predicted)
    right, guessed = Counter(map(str, gold)), Counter(map(str, predicted))
    assert Counter(str(m.gold) for m in found if m.gold) == right - guessed
    assert Counter(str(m.predicted) for m in found if m.predicted) == guessed - right


def test_the_same_words_count_before_an_overlap():
    found = role_mistakes([("ARG1", [(0, 2)])], [("ARG1", [(0, 1)]), ("ARG2", [(0, 2)])])
    assert [mistake.kind for mistake in found] == ["spurious role", "wrong label"]
