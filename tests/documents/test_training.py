import json

from cxg.comprehension.given import GivenFrames
from cxg.documents import ranker, training
from cxg.files import read_lines
from cxg.grammar import storage


def test_a_ranker_learns_from_annotated_text(corpora, bundled, tmp_path, monkeypatch):
    lines = read_lines(corpora / "documents" / "gum-train.jsonl.xz")
    golds = [gold for _, line in lines if (gold := json.loads(line))["genre"] == "bio"]
    written = GivenFrames(storage.bundled_written())
    documents = [
        training.document(gold | {"text": gold["text"][:1500]}, written, bundled.parser)
        for gold in golds[:6]
    ]
    monkeypatch.setattr(ranker, "FOLDER", tmp_path)
    training.save("mine", "a fingerprint", training.train(documents[1:], True))
    trained, unseen = ranker.load_ranker.__wrapped__("mine"), documents[0]
    pairs = zip(trained.guesses(unseen.rows), unseen.labels, strict=True)
    right = [label[g.types.index(max(g.types))] for g, label in pairs if sum(label[:5]) == 1]
    assert trained.parser == "a fingerprint" and sum(right) > 0.6 * len(right) > 20
