import csv
import json
from dataclasses import replace
from itertools import count, islice
from xml.etree import ElementTree

import networkx
import pytest
import torch

from cxg.corpus import read_corpus
from cxg.errors import InputError, UsageError
from cxg.frames import Frame, FrameSet
from cxg.neural import alignment, storage
from cxg.neural.backend import NeuralBackend
from cxg.neural.encoder import Encoder
from cxg.neural.model import FILE_NAME, Model
from cxg.sentence import Sentence


@pytest.fixture(scope="module")
def english(trained):
    return NeuralBackend(trained)


def test_all_inventories_come_from_one_pass(trained, english, spans, heads):
    gold = [*read_corpus(spans), *read_corpus(heads)]
    both, passes = NeuralBackend(trained, inventory="ALL"), []
    both.model.network.arguments.register_forward_hook(lambda *_: passes.append(1))
    labelled = list(both.pipe_given(gold))
    assert len(passes) == 1
    for name, backend in {"en": english, "fi": NeuralBackend(trained, inventory="Fi")}.items():
        for together, alone in zip(labelled, backend.pipe_given(gold), strict=True):
            named = [frame for frame in together if frame.to_record()["inventory"] == name]
            assert named == list(alone)


def test_given_predicates_are_used_and_their_labels_are_not(english, spans):
    gold = next(iter(read_corpus(spans)))
    sentence = gold.sentence
    given = tuple(Frame("wrong.99", sentence.span(word, word + 1), ()) for word in (1, 3))
    labelled, without = english.pipe_given([FrameSet(sentence, given), FrameSet(sentence)])
    assert labelled.frames[0] == gold.frames[0]
    assert [frame.predicate.start for frame in labelled] == [1, 3]
    assert without.frames == ()


def test_every_sentence_gets_its_record_in_order(english):
    skeleton = Sentence.from_tokens(["[WORD]"], "9", lemmas=("go",))
    texts = ["", "I tell my sister a story", "a " * 5001, "\u200b \ud800", skeleton]
    results = list(english.pipe(texts))
    assert [frameset.id for frameset in results] == ["1", "2", "3", "4", "9"]
    assert [bool(frameset.error) for frameset in results] == [False, False, True, False, True]
    assert [frame.roleset for frame in results[1]] == ["tell.01"]


def test_an_endless_stream_is_read_lazily(english, monkeypatch):
    monkeypatch.setattr("cxg.neural.backend.WORDS_AHEAD", 10)
    stream = english.pipe(f"I tell story {number}" for number in count())
    assert [frameset.tokens[-1] for frameset in islice(stream, 3)] == ["0", "1", "2"]


def test_an_unknown_inventory_or_device_is_refused(trained):
    with pytest.raises(UsageError, match="only en, fi"):
        NeuralBackend(trained, inventory="hr")
    with pytest.raises(UsageError, match="no device 'gpu'"):
        NeuralBackend(trained, device="gpu")


def test_another_format_version_is_refused(trained, tmp_path, monkeypatch):
    contents = storage.read(trained / FILE_NAME, "model")
    with monkeypatch.context() as patch:
        patch.setattr(storage, "VERSION", 2)
        storage.write(tmp_path / FILE_NAME, "model", *contents)
    with pytest.raises(InputError, match="format version 2, but this cxg reads 1"):
        Model.load(tmp_path)


def test_a_file_that_is_no_whole_model_is_refused(trained, tmp_path):
    (tmp_path / "cut").write_bytes((trained / FILE_NAME).read_bytes()[:-100])
    for path in tmp_path / "cut", trained / "state.safetensors":
        with pytest.raises(InputError, match="not a whole model"):
            Model.load(path)
    with pytest.raises(InputError, match="no neural model here"):
        Model.load(tmp_path)
    tensors, description = storage.read(trained / FILE_NAME, "model")
    del tensors["network.mean"]
    storage.write(tmp_path / FILE_NAME, "model", tensors, description)
    with pytest.raises(InputError, match="weights do not fit"):
        Model.load(tmp_path)


def test_the_encoder_can_come_from_a_folder_if_it_is_the_same(trained, english, tiny, tmp_path):
    encoder = Encoder(tiny.encoder, tiny.layers)
    encoder.tokenizer.save_pretrained(tmp_path)
    encoder.model.save_pretrained(tmp_path)
    text = ["I tell my sister a story"]
    local = NeuralBackend(trained, encoder=str(tmp_path))
    assert list(local.pipe(text)) == list(english.pipe(text))
    torch.nn.init.normal_(encoder.model.get_input_embeddings().weight)
    encoder.model.save_pretrained(tmp_path)
    with pytest.raises(UsageError, match="has other weights"):
        NeuralBackend(trained, encoder=str(tmp_path))


def test_evaluate_scores_head_words_with_given_predicates(cxg_command, trained, heads):
    options = ["--model", trained, "--inventory", "fi", "--given-predicates", "--json"]
    scores = json.loads(cxg_command("evaluate", heads, "--backend", "neural", *options).stdout)
    assert (scores["conll09"]["correct"], scores["conll09"]["f1"]) == (12, 100)


def test_align_writes_the_same_edges_three_ways(neural, trained, heads, tmp_path):
    table = neural("align", f"suomi={heads}", "--model", trained, "--to", "fi", "-o", tmp_path)
    expected = [("nukkua.1", 2), ("antaa.1", 1), ("haluta.1", 1)]
    rows = [["suomi", sense, "fi", sense, str(weight)] for sense, weight in expected]
    assert [line.split() for line in table.stdout.splitlines()[1:]] == rows
    assert list(csv.reader((tmp_path / "alignment.csv").read_text().splitlines()))[1:] == rows
    graph = networkx.read_graphml(tmp_path / "alignment.graphml")
    assert list(graph.edges(data="weight")) == [(f"suomi:{s}", f"fi:{s}", n) for s, n in expected]
    texts = list(ElementTree.parse(tmp_path / "alignment.svg").getroot().itertext())
    assert all(texts.count(sense) == 2 for sense, _ in expected)


def test_edges_count_predicates_and_senses_stay_text(heads, tmp_path):
    gold = list(read_corpus(heads))
    odd = "=$x_<b>$"
    labelled = [replace(s, frames=tuple(replace(f, roleset=odd) for f in s)) for s in gold]
    edges = alignment.edges("fi", "en", zip(gold, labelled, strict=True))
    assert edges[0] == ("fi", "nukkua.1", "en", odd, 2)
    alignment.write_table(edges, tmp_path / "edges.csv")
    assert f",'{odd}," in (tmp_path / "edges.csv").read_text()
    alignment.draw(edges, tmp_path / "edges.svg")
    assert odd in ElementTree.parse(tmp_path / "edges.svg").getroot().itertext()
