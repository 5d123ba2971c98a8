import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import nltk
import numpy as np
import pytest
import torch

import cxg
from cxg.corpus import write_corpus
from cxg.corpus.coverage import Coverage, infer_coverage
from cxg.corpus.material import gather
from cxg.frames import Roleset
from cxg.interop import from_nltk
from cxg.parser.accuracy import accuracy
from cxg.parser.bundled import BundledParser
from cxg.parser.training import copies
from cxg.parser.training.cores import backward
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.examples import UNKNOWN, collate
from cxg.parser.training.mixing import Mixture
from cxg.parser.training.settings import Settings
from cxg.parser.training.train import Training
from cxg.parser.training.verb_swaps import VerbSwaps
from cxg.parser.training.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return [Example.whole(gold) for gold in cxg.read_corpus(toy_corpus)]


@pytest.fixture(scope="module")
def storm():
    text = """(S (NP (DT The) (NN storm))
        (VP (VBD damaged) (NP (DT a) (NN bridge)) (PP (IN on) (NP (NNP Monday)))) (. .))"""
    sentence = from_nltk(nltk.Tree.fromstring(text))
    roles = [("ARG0", 0, 2), ("ARG1", 3, 5), ("ARGM-TMP", 5, 7)]
    roles = tuple(cxg.Role(name, sentence.span(start, end)) for name, start, end in roles)
    frame = cxg.Frame("damage.01", sentence.span(2, 3), roles)
    return Example.whole(cxg.FrameSet(sentence, (frame,)))


def shown(example):
    [frame] = example.gold
    tag = example.gold.sentence.tree.tags[frame.evoking_token]
    return [tag, frame.predicate.text, *(f"{role.label} {role.text}" for role in frame.roles)]


def test_a_trained_parser_fits_trees_and_frames(command, teacher, toy_corpus, tmp_path):
    kept = tmp_path / "frames.jsonl"
    output = command("evaluate", toy_corpus, "--parser", teacher, "--labeller", "-o", kept)
    figures = dict(re.findall(r"(bracket|tags|span|sense)(?: F1)? ([\d.]+)", output))
    assert len(figures) == 4 and min(map(float, figures.values())) > 80
    assert output.startswith(command("evaluate", toy_corpus, "--parser", teacher))
    assert next(cxg.read_corpus(kept)).frames == next(cxg.read_corpus(toy_corpus)).frames
    assert BundledParser(teacher).heads.lexicon["ablate"] == ["ablate.01"]


def test_a_run_in_stages_ends_as_an_unbroken_one(command, tiny_encoder, toy_corpus, tmp_path):
    def train(name, *more):
        options = ["--encoder", tiny_encoder, "--layers", 1, "--epochs", 2, "--batch", 50]
        return command("train", toy_corpus, *options, "-o", tmp_path / name, *more)

    assert "epoch 2 of 2: bracket F1" in train("whole", "--dev", toy_corpus)
    assert "paused" in train("staged", "--pause", 0)
    with pytest.raises(cxg.CxgError, match="another corpus or settings"):
        train("staged", "--seed", 1)
    assert "paused" not in train("staged")
    assert "already" in train("staged")
    whole, staged = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        for name in ("whole", "staged")
    )
    assert whole == staged and len(whole) == 4


def test_a_parsers_heads_work_on_another_encoder_before_any_step(toy, tmp_path):
    def right_tags(folder, **options):
        encoder = "sentence-transformers/all-MiniLM-L6-v2"
        training = Training([Corpus(toy)], folder, Settings(encoder, 1, **options), {})
        training._save()
        return accuracy(BundledParser(folder), [each.gold.sentence for each in toy]).tags

    assert right_tags(tmp_path / "new") < 50 < 90 < right_tags(tmp_path / "old", heads="bundled")


@pytest.mark.parametrize("start", ["bundled", "teacher"])
def test_a_network_from_a_folder_computes_what_the_folder_does(request, toy, tmp_path, start):
    start = str(request.getfixturevalue(start)) if start == "teacher" else start
    training = Training([Corpus(toy)], tmp_path, Settings(start=start), {}, torch.device("cpu"))
    with torch.no_grad():
        batch = collate(toy[:1], training.vocabulary, training.splitter)
        fences, words = training.network.vectors(batch)
        tags = training.network.heads.tag(words[:, : training.network.heads.tag.in_features].relu())
    [[parse]] = cxg.parser.parsers.load_parser(start).parse([toy[0].gold.sentence])
    for found, expected in ((fences, parse.vectors.fences), (words, parse.vectors.words)):
        assert np.linalg.norm(found.numpy() - expected) < 0.06 * np.linalg.norm(expected)
    assert tuple(training.vocabulary.names["tags"][n] for n in tags.argmax(1)) == parse.tree.tags


def test_a_dimension_that_dwarfs_the_rest_costs_no_precision(teacher, toy, tmp_path):
    training = Training([Corpus(toy)], tmp_path, Settings(start=str(teacher)), {})
    network = training.network.requires_grad_(False)
    network.encoder.layers[-1].contract_norm.bias[0] = 1000
    network.fence.weight.view(-1, 2, 32)[..., 0] = 0
    training._save()
    expected = network.vectors(training._batch(toy[:1]))[0].cpu().numpy()
    [[parse]] = BundledParser(tmp_path).parse([toy[0].gold.sentence])
    assert np.linalg.norm(parse.vectors.fences - expected) < 0.06 * np.linalg.norm(expected)


def test_what_a_corpus_leaves_open_is_unknown(teacher, toy_corpus, listed, tmp_path):
    corpora = gather([(str(toy_corpus), 1, "verbs"), (str(listed), 1, None)], [], None)
    training = Training(corpora, tmp_path, Settings(start=str(teacher)), {})
    verbs, one = (collate(c.examples[:1], training.vocabulary, training.splitter) for c in corpora)
    assert verbs.words[:, 3].tolist() == [UNKNOWN, 1, *[UNKNOWN] * 4]
    assert UNKNOWN not in verbs.words[:, 2] and UNKNOWN not in verbs.spans[:, 3]
    assert one.words[:, 3].tolist() == [*[UNKNOWN] * 3, 1]
    chart, tags, evoking, roles, _ = training.network(one).tolist()
    assert chart == tags == 0 < min(evoking, roles)


def test_a_treebank_without_frames_trains_trees_alone(command, tiny_encoder, toy, tmp_path):
    bare = [cxg.FrameSet(example.gold.sentence) for example in toy]
    assert infer_coverage(bare) is Coverage.LISTED
    write_corpus(bare, path := tmp_path / "bare.gold_conll")
    command("train", path, "--encoder", tiny_encoder, "--minutes", 1e-6, "-o", tmp_path)
    assert "bracket F1" in command("evaluate", path, "--parser", tmp_path)
    with pytest.raises(cxg.CxgError, match="cannot label by itself"):
        command("evaluate", path, "--parser", tmp_path, "--labeller")
    with pytest.raises(cxg.CxgError, match="knows no frames"):
        command("train", path, "--teacher", tmp_path, "-o", tmp_path / "student")


def test_half_a_pass_goes_on_where_the_last_left_off(toy):
    mixture = Mixture([Corpus(toy[:10], 0.5)], Settings(recased=0, reworded=0), lambda _: 1)
    first, second = ({each.gold.id for each in mixture.batches(epoch)[0]} for epoch in (0, 1))
    assert len(first) == len(second) == 5 and not first & second


def test_a_sentence_becomes_a_headline_and_an_imperative(storm):
    headlines = [shown(copies.headline(storm, Random(seed))) for seed in range(40)]
    assert ["VBZ", "DAMAGES", "ARG0 STORM", "ARG1 BRIDGE"] in headlines
    assert ["VBZ", "Damages", "ARG0 Storm", "ARG1 Bridge"] in headlines
    assert ["VBZ", "damages", "ARG0 storm", "ARG1 bridge", "ARGM-TMP on Monday"] in headlines
    order = copies.imperative(storm, Random(0))
    assert shown(order) == ["VB", "Damage", "ARG1 a bridge", "ARGM-TMP on Monday"]


def test_an_order_gets_a_verb_that_could_be_a_noun(storm):
    order = copies.imperative(storm, Random(0))
    others = [replace(storm.gold.frames[0], roleset=name) for name in ("ship.01", "destroy.01")]
    swap = VerbSwaps([Example.whole(replace(storm.gold, frames=tuple(others)))])
    assert swap.rolesets == ["ship.01"]
    assert shown(swap(order, Random(0))) == ["VB", "Ship", "ARG1 a bridge", "ARGM-TMP on Monday"]


def test_a_general_truth_has_bare_plurals_and_teaches_no_sense(storm):
    plural = copies.rewritten(storm, {0: "", 1: "Storms"}, {1: "NNS"})
    swap = VerbSwaps([plural])
    order = copies.imperative(storm, Random(0))
    made = {copy.gold.text: copy for seed in range(20) if (copy := swap(order, Random(seed)))}
    truth = made["Storms damage bridges on Monday ."]
    assert shown(truth) == ["VBP", "damage", "ARG0 Storms", "ARG1 bridges", "ARGM-TMP on Monday"]
    assert 0 not in truth.known
    vocabulary = Vocabulary([storm.gold], {"damage.02": Roleset("", {}, {}, ())}, {})
    splitter = BundledParser().splitter
    senses = [len(collate([each], vocabulary, splitter).senses) for each in (storm, truth)]
    assert senses == [1, 0]


@pytest.mark.parametrize("swapped", [False, True])
def test_copies_of_real_sentences_keep_trees_and_roles_whole(dev, swapped):
    changed, rewrite = 0, VerbSwaps([*map(Example.whole, dev)]) if swapped else copies.reworded
    for seed, gold in enumerate(dev):
        copy = (rewrite(Example.whole(gold), Random(seed)) or Example.whole(gold)).gold
        changed += copy.tokens != gold.tokens
        tree = copy.sentence.tree
        spans = [(p.start, p.end) for p in tree.phrases]
        assert not any(a < c < b < d for a, b in spans for c, d in spans)
        spans += [(role.start, role.end) for frame in copy for role in frame.roles]
        assert all(0 <= start < end <= len(tree.tags) == len(copy.tokens) for start, end in spans)
    assert changed > 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--preset huge", "one of small, teacher"),
        ("--weights 1,2", "2 values for 1 corpora"),
        ("--weights nan", "a number above 0"),
        ("--annotated nouns", "all, verbs or listed"),
        ("--minutes 0", "above 0"),
        ("--minutes 5 --epochs 1", "not both"),
        ("--preset teacher --layers 2", "cannot freeze 3 of 2"),
        ("--heads bundled --start bundled", "not both"),
        ("--heads bundled --preset fast", "give --encoder with --heads"),
        ("--text notes.txt", "with its --labels"),
        ("--labels labels --teacher fast", "not both"),
        ("--preset large --teacher fast", "takes no --teacher"),
        ("--teacher gold", "cannot learn from 'gold': give bundled, fast or a parser's folder"),
        ("--device abacus", "no device"),
    ],
)
def test_wrong_options_are_refused(command, toy_corpus, tmp_path, options, cause):
    with pytest.raises(cxg.CxgError, match=cause):
        command("train", toy_corpus, "-o", tmp_path, *options.split())


def test_what_cannot_train_a_parser_is_refused(command, teacher, listed, tmp_path):
    with pytest.raises(cxg.CxgError, match="add a treebank"):
        command("train", listed, "-o", tmp_path)
    with pytest.raises(cxg.CxgError, match="would be overwritten"):
        command("train", listed, "--start", teacher, "-o", teacher)
    with pytest.raises(cxg.CxgError, match="to learn from, and would be overwritten"):
        command("train", listed, "--teacher", teacher, "-o", teacher)
    with pytest.raises(cxg.CxgError, match="no tree to score"):
        command("evaluate", listed)


def test_the_parts_of_a_batch_add_up_to_its_gradient():
    network, rows = torch.nn.Linear(3, 1), torch.arange(12.0).view(4, 3)
    expected = torch.autograd.grad(network(rows).square().sum(), network.weight)[0]
    backward(ThreadPoolExecutor(2), network, lambda x: network(x).square().sum(), rows.split(3))
    assert torch.allclose(network.weight.grad, expected)


def test_a_treebank_without_frames_says_nothing_about_them(storm, tmp_path):
    path = tmp_path / "trees.gold_conll"
    write_corpus([cxg.FrameSet(storm.gold.sentence)], path)
    [([example], weight)] = gather([(str(path), 0.3, None)], [], None)
    assert example.gold.sentence.tree and not example.known and weight == 0.3
