import shutil

import numpy as np
import pytest
import torch

import cxg
from cxg.frames import Roleset
from cxg.parser import labels, parsing
from cxg.parser.labelling import label, load_labeller
from cxg.parser.parsers import load_parser
from cxg.parser.teacher import averaging, frozen
from cxg.parser.teacher.freezing import freeze
from cxg.parser.teacher.senses import Uses, remember, word_vectors
from cxg.parser.training.corpora import Example
from cxg.sentence import Tree


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return list(cxg.read_corpus(toy_corpus))


@pytest.fixture(scope="module")
def train(command, tiny_encoder, teacher, toy_corpus):
    options = ["--preset", "large", "--encoder", tiny_encoder, "--start", teacher, "--weights", 20]
    schedule = ["--epochs", 1, "--batch", 50, "--rate", 0.003, "--cores", 2]
    return lambda folder, *more: command(
        "train", toy_corpus, *options, *schedule, "-o", folder, *more
    )


@pytest.fixture(scope="module")
def large(train, toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    assert "bracket F1" in train(folder, "--dev", toy_corpus)
    return folder


def test_features_in_8_bits_are_the_standardised_sums_of_layers(make_encoder, toy, tmp_path):
    source, model = make_encoder("bert", num_hidden_layers=12)
    sentences = [gold.tokens for gold in toy]
    freeze(str(source), 12, sentences, tmp_path)
    encoder = frozen.FrozenEncoder(tmp_path)
    sums = []
    with torch.no_grad():
        for words in sentences:
            ids = torch.tensor([encoder.splitter(words).ids])
            states = model(ids, output_hidden_states=True).hidden_states
            sums.append(torch.cat([sum(states[5:9]), sum(states[9:13])], 2)[0, 1:-1])
    expected = torch.cat(sums)
    expected = ((expected - expected.mean(0)) / expected.std(0)).numpy()
    found = np.concatenate([rows[1:-1] for rows in encoder.features(sentences)]) / frozen.STEPS
    assert np.linalg.norm(found - expected) < 0.1 * np.linalg.norm(expected)
    (tmp_path / "frozen.onnx").unlink()  # so what follows can only come from the disk
    again = frozen.FrozenEncoder(tmp_path).features(sentences[:1])
    assert np.array_equal(again, encoder.features(sentences[:1]))


def test_the_trained_layers_label_by_themselves(large, toy, monkeypatch):
    monkeypatch.setattr(averaging, "PARTNER", 0)
    [found] = label(load_labeller(str(large)), [cxg.FrameSet(toy[0].sentence)])
    assert (found.frames, found.sentence.tree) == (toy[0].frames, toy[0].sentence.tree)


def test_scores_are_the_mean_of_the_two_parsers(large, teacher, toy, monkeypatch):
    def scores(folder):
        [[parse]] = load_labeller(str(folder)).parse([toy[0].sentence])
        scorer, (word, start, end) = parse.vectors, np.array([[1], [2], [4]])
        parts = scorer.evokes, scorer.roles(word, start, end)
        return np.hstack(
            [*map(np.ravel, parts), scorer.heads.constituency(scorer.fences, start, end)[0]]
        )

    found = {}
    monkeypatch.setattr("cxg.parser.teacher.large.NOUNS", ())
    for share in (0, 0.25):
        monkeypatch.setattr(averaging, "PARTNER", share)
        found[share] = scores(large)
    assert not np.allclose(found[0], scores(teacher), atol=0.1)
    assert np.allclose(found[0.25], 0.75 * found[0] + 0.25 * scores(teacher), atol=1e-3)


def test_a_word_is_most_like_its_own_kind_of_use(large, tmp_path):
    folder = shutil.copytree(large, tmp_path / "copy")
    encoder, senses = frozen.FrozenEncoder(folder), ["run.01", "run.02"]
    texts = [["my", "long", "run"], ["the", "last", "run"], ["a", "chicken", "run"]]
    examples = []
    for rolesets, words in zip([senses[:1], senses[1:], []], texts, strict=True):
        sentence = cxg.Sentence.from_tokens(words, tree=Tree(("DT", "JJ", "NN"), ()))
        frames = tuple(cxg.Frame(name, sentence.span(2, 3), ()) for name in rolesets)
        examples.append(Example.whole(cxg.FrameSet(sentence, frames)))
    remember(examples, encoder, {"run": senses}, {})
    _, second, third = (
        word_vectors(encoder.features([words])[0], encoder.splitter(words).bounds)[2]
        for words in texts
    )
    uses = Uses(folder)
    other, own, unused = uses.likeness(second, [*senses, "run.03"])
    assert own == pytest.approx(1, abs=0.01) and max(other, unused) < 0.95
    assert uses.evoking(second, "runs", "NNS") > 0 > uses.evoking(third, "run", "NN")
    assert uses.evoking(third, "walk", "NN") == 0


def test_a_sense_without_uses_is_known_by_the_verbs_of_its_class(large, tmp_path):
    folder = shutil.copytree(large, tmp_path / "copy")
    encoder = frozen.FrozenEncoder(folder)
    texts = {"tell": ["I", "tell", "stories"], "send": ["She", "will", "send", "flowers"]}
    examples = []
    for verb, words in texts.items():
        sentence, at = cxg.Sentence.from_tokens(words), words.index(verb)
        frame = cxg.Frame(f"{verb}.01", sentence.span(at, at + 1), ())
        examples.append(Example.whole(cxg.FrameSet(sentence, (frame,))))
    classes = {"tell.01": "say-1", "pass.01": "say-1-2", "send.01": "go-2", "pass.02": "go-2"}
    described = {name: Roleset("", {}, {}, (), (), (own,)) for name, own in classes.items()}
    remember(examples, encoder, {verb: [f"{verb}.01", f"{verb}.02"] for verb in texts}, described)
    for (verb, words), expected in zip(texts.items(), (0, 1), strict=True):
        vectors = word_vectors(encoder.features([words])[0], encoder.splitter(words).bounds)
        scores = Uses(folder).likeness(vectors[words.index(verb)], ["pass.01", "pass.02"])
        assert scores.argmax() == expected


def test_it_labels_corpora_and_any_words(command, large, listed, tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_WINDOW_TOKENS", 30)
    assert "labelled 1 more" in command("label", listed, "--parser", large, "-o", tmp_path)
    assert len(labels.read_folder(tmp_path)) == 1
    given = [cxg.FrameSet(cxg.Sentence.from_tokens(w)) for w in ([], ["I", "run", "."] * 11)]
    empty, long = label(load_labeller(str(large)), given)
    assert empty == given[0] and len(long.sentence.tree.tags) == 33


def test_it_is_refused_as_a_grammars_parser(large):
    with pytest.raises(cxg.CxgError, match="is a large teacher"):
        load_parser(str(large))


def test_a_first_word_is_read_as_a_later_one(large):
    teacher, words = load_labeller(str(large)), ["And", "run", "it"]
    teacher.heads.lexicon = {"run": ["run.01", "run.02"]}
    for heads in teacher.heads.parts:
        heads.weights["evokes.bias"] += 100
    sentences = [cxg.Sentence.from_tokens(each) for each in (["Run", "it"], words)]
    [first], [later] = teacher.parse(sentences)
    assert np.array_equal(first.vectors.meanings[0], later.vectors.meanings[1])


def test_a_run_on_two_cores_in_stages_ends_as_an_unbroken_one(train, large, tmp_path):
    assert "paused" in train(tmp_path, "--pause", 0)
    with pytest.raises(cxg.CxgError, match="has the features of 20 layers"):
        train(tmp_path, "--layers", 1)
    train(tmp_path)
    assert (tmp_path / "top.onnx").read_bytes() == (large / "top.onnx").read_bytes()
