import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span, SpanGroup

import cxg

TEXT = "Oh!\n\nSarah  gives\nPeter a new watch. Kim gives Lee a pen."
FRAMES = [
    ("give.01", "gives", [("ARG0", "Sarah"), ("ARG2", "Peter"), ("ARG1", "a new watch")]),
    ("give.01", "gives", [("ARG0", "Kim"), ("ARG2", "Lee"), ("ARG1", "a pen")]),
]


@pytest.fixture(scope="module")
def nlp(toy_corpus, tmp_path_factory):
    grammar = tmp_path_factory.mktemp("spacy") / "toy.cxg"
    cxg.learn(toy_corpus, constructions="whole").save(grammar)
    nlp = spacy.blank("en")
    nlp.add_pipe("cxg", config={"grammar": str(grammar)})
    return nlp


@pytest.fixture(scope="module")
def english():
    nlp = spacy.blank("en")
    nlp.add_pipe("cxg")
    return nlp


def outline(item):
    return [
        (frame.roleset, frame.predicate.text, [(role.label, role.text) for role in frame.roles])
        for frame in item._.frames
    ]


def test_frames_hold_spans_of_the_document(nlp):
    doc = nlp(TEXT)
    assert outline(doc) == FRAMES and outline(doc[-6:]) == FRAMES[1:]
    span = doc._.frames[0].roles[2].span
    assert isinstance(span, Span) and span.doc is doc and span.label_ == "ARG1"
    assert outline(nlp("")) == outline(nlp(" \n")) == []
    with doc.retokenize() as merger:
        merger.merge(span)
    assert outline(doc) == FRAMES


def test_the_pipelines_own_tokens_and_sentences_are_kept(nlp):
    words = ["Sarah", "gives", "Peter", "a", "stop-watch", "."]
    whole, cut = (
        nlp(Doc(nlp.vocab, words, sent_starts=[word in starts for word in words]))
        for starts in (["Sarah"], ["Sarah", "Peter"])
    )
    assert [token.text for token in whole._.frames[0].roles[2].span] == ["a", "stop-watch"]
    assert all(role.span.end <= 2 for frame in cut._.frames for role in frame.roles)


@pytest.mark.parametrize(
    "text",
    [
        "She re-signed the contract.",
        "HE DIDN'T PAY.",
        "Acme didn&rsquo;t buy **Borealis**.",
        "  [Acme](http://acme.com) did <b>not</b> pur-\nchase it.",
    ],
)
@pytest.mark.parametrize("has_sentences", [False, True])
def test_the_answers_are_those_of_load(english, bundled, text, has_sentences):
    doc = english.make_doc(text)
    for token in doc if has_sentences else ():
        token.is_sent_start = token.i == 0
    found, expected = english(doc)._.frames, bundled.comprehend(text).frames
    assert expected
    for frame, right in zip(found, expected, strict=True):
        assert (frame.roleset, frame.status) == (right.roleset, right.status)
        for role, other in zip(frame.roles, right.roles, strict=True):
            bounds = other.span.start_char, other.span.end_char
            assert role.span == doc.char_span(*bounds, other.label, alignment_mode="expand")


def test_another_language_brings_a_warning(english):
    with pytest.warns(UserWarning, match="'de'"):
        doc = english("Die Firma will die Fabrik nicht kaufen. Sarah sleeps.")
    assert [frame.roleset for frame in doc._.frames] == ["sleep.01"]


def test_a_program_without_the_component_gets_extensions_only_if_it_asks():
    code = """
import spacy
from spacy.tokens import Doc, Span
nlp = spacy.blank("en")
assert nlp.has_factory("cxg")
for container in Doc, Span:
    container.set_extension("frames", default=None)
    container.remove_extension("frames")
from cxg.interop import set_spacy_extensions
set_spacy_extensions()
assert nlp("Oh")._.frames == []
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_frames_survive_processes_and_a_docbin(nlp):
    docs = list(nlp.pipe([TEXT, "Oh!"] * 2, n_process=2, batch_size=1))
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    back = list(stored.get_docs(spacy.blank("en").vocab))
    assert [outline(doc) for doc in back] == [FRAMES, []] * 2
    assert back[0]._.frames[0].confidence == nlp(TEXT)._.frames[0].confidence > 0


def test_a_pipeline_can_be_saved_and_sent(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert outline(spacy.load(tmp_path)(TEXT)) == FRAMES
    assert outline(pickle.loads(pickle.dumps(nlp.get_pipe("cxg")))(nlp.make_doc(TEXT))) == FRAMES


def test_a_refused_sentence_brings_a_warning(nlp):
    with pytest.warns(UserWarning, match="past the limit"):
        assert outline(nlp("a " * 5_001 + "\n\n" + TEXT)) == FRAMES


def test_benepars_trees_are_used(nlp):
    """This tree cuts the objects where no parser would."""
    from benepar.integrations.spacy_extensions import ConstituentData

    doc = nlp.make_doc("Sarah gives Peter a watch")
    for token, tag in zip(doc, ["NNP", "VBZ", "NNP", "NNP", "NN"], strict=True):
        token.tag_, token.is_sent_start = tag, token.i == 0
    labels = [(), ("S",), ("NP",), ("VP",)]
    nodes = [(0, 5, 1), (0, 1, 2), (1, 5, 3), (1, 2, 0), (2, 4, 2), (2, 3, 0), (3, 4, 0), (4, 5, 2)]
    doc._._constituent_data = ConstituentData(*np.array(nodes).T, np.array([0, 2, 4, 6, 7]), labels)
    assert [role.text for role in nlp(doc)._.frames[0].roles] == ["Sarah", "Peter a", "watch"]
    assert outline(nlp(TEXT)) == FRAMES


def test_joined_documents_keep_their_frames(nlp):
    doc = Doc.from_docs([nlp(TEXT), nlp("Oh!"), Doc.from_docs([nlp(TEXT), nlp(TEXT)])])
    assert outline(doc) == FRAMES * 3 and outline(doc[-6:]) == FRAMES[1:]
    assert outline(Doc.from_docs([doc, nlp(doc.copy())])) == FRAMES * 6


def test_a_document_from_json_says_how_to_get_its_frames_back(nlp):
    doc = Doc(nlp.vocab).from_json(nlp(TEXT).to_json())
    with pytest.warns(UserWarning, match="run the cxg component"):
        assert outline(doc) == []
    assert outline(nlp(doc)) == FRAMES
    text = json.dumps(Doc.from_docs([nlp(TEXT)] * 2).to_json(underscore=["cxg_frames"]))
    assert outline(Doc(nlp.vocab).from_json(json.loads(text))) == FRAMES * 2


def test_a_document_stored_in_version_1_still_has_its_frames(nlp):
    doc = nlp.make_doc("Sarah sleeps.")
    frames = [[["sleep.01", 6, 12, 0.9, None], ["ARG0", 0, 5, 0.8, "sleeper"]]]
    doc.spans["cxg"] = SpanGroup(doc, attrs={"format_version": 1, "frames": frames})
    assert outline(doc) == [("sleep.01", "sleeps", [("ARG0", "Sarah")])]


def test_a_span_looks_at_few_frames_but_its_own(nlp):
    class Counting(list):
        looks = 0

        def __getitem__(self, index):
            self.looks += 1
            return super().__getitem__(index)

        __iter__ = None

    doc = Doc.from_docs([nlp(TEXT)] * 500)
    assert len(doc._.frames) == 1000
    attrs = doc.spans["cxg"].attrs
    attrs["frames"] = Counting(attrs["frames"])
    assert outline(doc[-6:]) == FRAMES[1:] and attrs["frames"].looks < 25


def test_a_document_is_read_as_one_text():
    nlp = spacy.blank("en")
    nlp.add_pipe("cxg")
    doc = nlp.make_doc('Maria Lopez left on Tuesday. She said: "It rained. Tom sold the shop."')
    doc.user_data["date"] = "2026-03-12"
    doc = Doc.from_docs([nlp("It snowed."), nlp(doc)])
    assert [m.name for m in doc._.mentions if m.span.text == "She"] == ["Maria Lopez"]
    assert [(date.span.text, date.value) for date in doc._.dates] == [("Tuesday", "2026-03-10")]
    assert (doc._.frames[-1].status, doc._.frames[-1].source.text) == ("reported", "She")
