"""Constructions, status, cue, source and heads reach every place that frames go to."""

from collections import Counter

import spacy
from spacy.tokens import Doc, DocBin

from cxg.backends import BackendSpec
from cxg.corpus import converting, jsonl
from cxg.frames import Frame, FrameSet, Role
from cxg.interop import to_dataframe
from cxg.sentence import Sentence

WORDS = Sentence.from_tokens(["Officials", "said", "the", "dam", "burst"])
DAM = Role("ARG1", WORDS.span(2, 4), head=WORDS.span(3, 4))
DETAILS = {
    "constructions": ("middle", "intransitive"),
    "status": "reported",
    "cue": WORDS.span(1, 2),
    "source": WORDS.span(0, 1),
}
BURST = FrameSet(WORDS, (Frame("burst.02", WORDS.span(4, 5), (DAM,), **DETAILS),))


def test_rows():
    [row] = to_dataframe(BURST).to_numpy().tolist()
    assert row[-6:-1] == ["middle intransitive", "reported", "said", "Officials", "dam"]


def test_our_records_are_read_back():
    [frame] = jsonl.from_record(BURST.to_record())
    assert {key: getattr(frame, key) for key in DETAILS} == DETAILS
    assert (frame.roles[0].head, frame.extras) == (DAM.head, {})


def test_another_systems_keys_of_the_same_names_are_kept():
    record, theirs = BURST.to_record(), {"source": "annotator 2", "status": 3}
    record["frames"][0] |= theirs
    assert jsonl.from_record(record).frames[0].extras == theirs
    assert jsonl.from_record(record).to_record() == record


def test_a_conversion_tells_of_their_loss():
    frame = Frame("burst.02", WORDS.span(4, 5), (), status="reported")
    list(converting.convert([FrameSet(WORDS, (frame,))], "gold_conll", losses := Counter()))
    assert any("other keys are lost" in loss for loss in losses)


def test_spacy(monkeypatch):
    monkeypatch.setattr(
        BackendSpec, "load", lambda _, noting: lambda inputs: (BURST for _ in inputs)
    )
    nlp = spacy.blank("en")
    nlp.add_pipe("cxg")
    joined = Doc.from_docs([nlp(WORDS.text), nlp(f"  {WORDS.text}")])
    stored = DocBin().from_bytes(DocBin(docs=[joined], store_user_data=True).to_bytes())
    for doc in joined, *stored.get_docs(nlp.vocab):
        frame = doc._.frames[1]
        assert (frame.constructions, frame.status) == (DETAILS["constructions"], "reported")
        spans = frame.source, frame.cue, frame.roles[0].head
        assert [(s.text, s.start) for s in spans] == [("Officials", 6), ("said", 7), ("dam", 9)]
