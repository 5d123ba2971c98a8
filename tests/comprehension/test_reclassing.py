"""Overruling the parser's word class, on trees that are wrong by construction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg import Sentence
from cxg.comprehension.engine import Details, Engine
from cxg.comprehension.reclassing import reclassed
from cxg.errors import InputError
from cxg.grammar.features import OPEN_CLASSES
from cxg.grammar.text.reader import edited
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree


def parse(text):
    """From "(NP the/DT dog/NN )"."""
    words, tags, phrases, opened = [], [], [], []
    for piece in text.split():
        if piece.startswith("("):
            opened.append(len(phrases))
            phrases.append(Phrase(piece[1:], len(words), 0))
        elif piece == ")":
            place = opened.pop()
            phrases[place] = phrases[place]._replace(end=len(words))
        else:
            words.append(piece.split("/")[0])
            tags.append(piece.split("/")[1])
    return words, Parse(Tree(tuple(tags), tuple(phrases)))


BOATS = "(NP (NP The/DT old/JJ man/NN ) (NP the/DT boats/NNS ) ./. )"
CASES = [
    (BOATS, 2, "v", "(S (NP The/DT old/JJ ) (VP man/VBP (NP the/DT boats/NNS ) ) ./. )"),
    (
        "(NP The/DT barn/NN houses/NNS cows/NNS ) ./.",
        *(2, "v"),
        "(S (NP The/DT barn/NN ) (VP houses/VBZ (NP cows/NNS ) ) ./. )",
    ),
    (
        "(S (NP It/PRP ) (VP was/VBD (ADJP sealed/JJ ) (PP in/IN (NP wax/NN ) ) ) )",
        *(2, "v"),
        "(S (NP It/PRP ) (VP was/VBD (VP sealed/VBN (PP in/IN (NP wax/NN ) ) ) ) )",
    ),
    ("(NP a/DT scripted/JJ talk/NN )", 1, "v", "(NP a/DT scripted/VBN talk/NN )"),
    ("(S (NP the/DT dog/NN ) (VP bites/VBZ ) )", 2, "n", "(NP the/DT dog/NN bites/NNS )"),
]


@pytest.mark.parametrize(("wrong", "place", "word_class", "right"), CASES)
def test_the_tree_is_mended(wrong, place, word_class, right):
    words, before = parse(wrong)
    assert reclassed(before, words, {place: word_class}) == parse(right)[1]


@given(st.data())
def test_any_word_of_a_real_tree_leaves_a_tree(dev, data):
    gold = data.draw(st.sampled_from(dev))
    places = st.integers(0, len(gold.tokens) - 1)
    classes = data.draw(st.dictionaries(places, st.sampled_from(OPEN_CLASSES), max_size=2))
    phrases = reclassed(Parse(gold.sentence.tree), gold.tokens, classes).tree.phrases
    for place, (_, start, end) in enumerate(phrases):
        assert 0 <= start < end <= len(gold.tokens)
        for later in phrases[place + 1 :]:
            assert later.start >= end or start <= later.start < later.end <= end


def test_a_patch_overrules_the_parser(bundled):
    line = "construction mans ?word word=man word-before.word=old => ?word word-class=v"
    words, wrong = parse(BOATS)
    engine = Engine(edited(bundled.grammar, [(1, line), (2, "frame man.01 man(v)")], "patch"))
    [frame] = engine.comprehend(Sentence.from_tokens(words), [wrong], Details(trace=True))
    assert [role.text for role in frame.roles] == ["The old", "the boats"]
    assert frame.extras["trace"]["earlier"][0]["construction"] == "mans"
    with pytest.raises(InputError, match="unknown word class verb"):
        edited(bundled.grammar, [(1, line + "erb")], "patch")
