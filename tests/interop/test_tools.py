import io
from html.parser import HTMLParser

import nltk
import pandas
import pytest

import cxg
from cxg import CxgError, Frame, FrameSet, Role, Sentence
from cxg.batch.rendering import header, render
from cxg.interop import from_nltk, to_bio, to_dataframe, to_nltk

WORDS = Sentence.from_tokens(["<b>She</b>", "gave", "it", "up", "to", "go"], "s1")
ROLES = (Role("ARG0", WORDS.span(0, 1), description='"><i>'), Role("C-V", WORDS.span(3, 4)))
FRAMES = FrameSet(
    WORDS,
    (
        Frame("give_up.07", WORDS.span(1, 2), (*ROLES, Role("ARGM-PRP", WORDS.span(4, 6)))),
        Frame("go.02", WORDS.span(5, 6), ()),
    ),
)


def test_a_dataframe_has_the_rows_of_the_csv():
    framesets = [FRAMES, FrameSet(Sentence.from_tokens(["Oh"], "s2"))]
    table = to_dataframe(framesets)
    assert table[["id", "roleset", "label", "text"]].fillna("").values.tolist() == [
        ["s1", "give_up.07", "ARG0", "<b>She</b>"],
        ["s1", "give_up.07", "C-V", "up"],
        ["s1", "give_up.07", "ARGM-PRP", "to go"],
        ["s1", "go.02", "", ""],
        ["s2", "", "", ""],
    ]
    written = io.StringIO(header("csv") + render(framesets, "csv"))
    pandas.testing.assert_frame_equal(table, pandas.read_csv(written, dtype=dict(table.dtypes)))
    assert list(to_dataframe([]).columns) == list(table.columns)


def test_bio_tags():
    give, go = to_bio(FRAMES)["verbs"]
    assert give["tags"] == ["B-ARG0", "B-V", "O", "B-C-V", "B-ARGM-PRP", "I-ARGM-PRP"]
    assert (go["verb"], go["description"]) == ("go", "<b>She</b> gave it up to [V: go]")


def test_real_trees_come_back_from_nltk_and_its_text(corpora):
    for frameset in cxg.read_corpus(corpora / "formats" / "propbank-release.gold_conll"):
        back = from_nltk(nltk.Tree.fromstring(str(to_nltk(frameset))), frameset.id)
        assert back == frameset.sentence


def test_a_treebank_tree_is_comprehended(toy_corpus):
    tree = nltk.Tree.fromstring(
        "( (S (NP-SBJ-1 (NNP Kim)) (VP (VBZ gives) (NP (NNP Lee)) (NP=2 (DT a) (NN pen))"
        " (SBAR (S (-NONE- *T*-1)))) (. .)))"
    )
    grammar = cxg.Comprehender(cxg.learn(toy_corpus, constructions="whole").grammar, parser="gold")
    [frame] = grammar.comprehend(from_nltk(tree))
    assert [role.text for role in frame.roles] == ["Kim", "Lee", "a pen"]


def test_text_is_parsed_and_its_brackets_escaped():
    tree = to_nltk("Sarah (my aunt) sleeps.")
    assert tree.leaves() == ["Sarah", "-LRB-", "my", "aunt", "-RRB-", "sleeps", "."]
    assert tree[0].label() == "S"


def test_unfit_trees_are_refused():
    deep = nltk.Tree("NN", ["a"])
    for _ in range(600):
        deep = nltk.Tree("NP", [deep])
    with pytest.raises(CxgError, match="nested more than 500"):
        from_nltk(deep)
    with pytest.raises(CxgError, match="alone under its tag"):
        from_nltk(nltk.Tree.fromstring("(S (NP the cat) (VP sleeps))"))


def test_html_marks_the_roles_and_keeps_text_as_text():
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(cxg.FrameSet._repr_html_(FRAMES))
    assert set(tags) == {"table", "tr", "th", "td", "mark", "span"} and tags.count("mark") == 5
    assert "".join(texts).startswith("give_up.07<b>She</b>ARG0 gaveV it upC-V to goARGM-PRP")
    assert "refused: &lt;too long" in cxg.FrameSet._repr_html_(FrameSet(WORDS, error="<too long>"))
