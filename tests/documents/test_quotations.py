import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.documents.quotations import LONGEST_PASSAGE, passages, quotations


def frames(grammar, text):
    return {f.predicate.text: f for each in grammar.read(text) for f in each}


@pytest.mark.parametrize(
    "text, source",
    [
        ('The mayor said: "We shut the school. The builder faked the permits."', "The mayor"),
        ("The mayor said: “We shut the school. The builder faked the permits.”", "The mayor"),
        ("The mayor said: ‘We didn’t know. The builder faked the permits.’", "The mayor"),
        ('"The builder faked the permits. We shut the school," the mayor said.', "the mayor"),
        ('"We shut it," Tom said. "The builder faked the permits."', "Tom"),
        ('Tom said: "We shut it.\n\n"The builder faked the permits."', "Tom"),
        ('In the words of the mayor, "The builder faked the permits."', "the mayor"),
        ('From the mayor: "The builder faked the permits."', "the mayor"),
        ('"The builder faked the permits," grumbled Tom.', "Tom"),
        ('"We shut it," Tom said.\n\n"The builder faked the permits."', None),
    ],
)
def test_what_is_quoted_is_reported(bundled, text, source):
    faked = frames(bundled, text)["faked"]
    assert (faked.status, faked.source and faked.source.text) == ("reported", source)


@pytest.mark.parametrize(
    "text",
    [
        'Tom said: "We shut it." The builder faked the permits.',
        'He cut a 5" pipe. The builder faked the permits.',
        'The "builder" faked the permits.',
        'She read "Dubliners. The builder faked the permits.',
    ],
)
def test_what_is_outside_is_not(bundled, text):
    assert frames(bundled, text)["faked"].status == "asserted"


def test_one_sentence_settles_its_own_quotation_in_every_output(bundled):
    texts = ['From the mayor: "The contractor stole the funds."', '"He sold it," grumbled Tom.']
    found = [(each.frames[0].status, each.frames[0].source.text) for each in bundled.pipe(texts)]
    assert found == [("reported", "the mayor"), ("reported", "Tom")]


def test_i_is_the_speaker_and_a_source_leads_to_its_place_in_the_text(bundled):
    text = 'Maria Lopez arrived. "I sold the shop. Tom bought it," she said. I left.'
    _, quoted, _, last = bundled.read(text)
    [sold] = quoted
    at = quoted.extras["offset"]
    assert text[at + sold.source.start_char : at + sold.source.end_char] == "she"
    assert quoted.mentions[0].name == sold.extras["source_name"] == "Maria Lopez"
    assert last.mentions[0].name is None


@given(st.lists(st.text("\"“”'‘’A s,.", max_size=6), max_size=90), st.integers(0, 90))
def test_passages_are_the_same_from_the_start_of_any(texts, cut):
    found = list(passages(texts, str))
    assert [text for each in found for text in each] == texts
    assert list(passages([text for each in found[cut:] for text in each], str)) == found[cut:]
    for passage in found:
        assert len(passage) <= LONGEST_PASSAGE
        assert all(each.start <= each.end for each in quotations(passage))
