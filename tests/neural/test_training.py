import shutil
from dataclasses import replace
from itertools import islice

import pytest
import torch
from transformers import BertTokenizer

from cxg.corpus import read_corpus
from cxg.corpus.coverage import Coverage
from cxg.errors import InputError, UsageError
from cxg.neural import training as training_module
from cxg.neural.backend import NeuralBackend
from cxg.neural.encoder import Encoder
from cxg.neural.inventory import Inventory
from cxg.neural.labelling import Labeller
from cxg.neural.model import FILE_NAME, Model
from cxg.neural.objective import IGNORED, Example
from cxg.neural.resources import Resource
from cxg.neural.settings import PRESETS
from cxg.neural.training import Training


@pytest.fixture
def start(spans, heads):
    def start(settings, folder, seed=0, dev=False):
        resources = [
            Resource.read(name, path, path if dev else None)
            for name, path in (("en", spans), ("fi", heads))
        ]
        inventories = [Inventory.of(each.name, each.train, each.dependency) for each in resources]
        return Training(resources, inventories, settings, folder, seed)

    return start


def constant(pairs, dependency):
    return 0


def frames(framesets):
    return [frameset.frames for frameset in framesets]


@pytest.fixture(scope="module")
def slim(tiny, spans, heads, tmp_path_factory):
    """`tiny` with only these corpora's pieces, since tuning and saving all others takes long."""
    folder, whole = tmp_path_factory.mktemp("slim"), Encoder(tiny.encoder, [1])
    words = [word for path in (spans, heads) for each in read_corpus(path) for word in each.tokens]
    used = {piece for own in whole.pieces([*words, "a"]) for piece in own}
    kept = sorted(used.union(whole.tokenizer.all_special_ids))
    vocabulary = {name: n for n, name in enumerate(whole.tokenizer.convert_ids_to_tokens(kept))}
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    rows = whole.model.get_input_embeddings().weight[kept]
    whole.model.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
    whole.model.config.vocab_size = len(kept)
    whole.model.save_pretrained(folder)
    return replace(tiny, encoder=str(folder))


@pytest.mark.parametrize("fine_tune", [False, True], ids=["frozen", "fine-tuned"])
def test_two_inventories_fit_and_predict_the_same_once_loaded(
    start, tiny, slim, tmp_path, fine_tune
):
    tiny = slim if fine_tune else tiny
    settings = replace(tiny, fine_tune=fine_tune, batch_size=2, fine_tuning_batch_size=2)
    settings = replace(settings, layers=(0, 1), averaging=0).lasting(16)
    training = start(settings, tmp_path)
    before = training.model.encoder.model.embeddings.LayerNorm.weight.clone()
    epochs = list(training.run(constant))
    assert epochs[-1].loss < epochs[0].loss / 20
    after = training.model.encoder.model.embeddings.LayerNorm.weight
    assert torch.equal(before, after) != fine_tune

    loaded = NeuralBackend(tmp_path, inventory="all")
    assert torch.equal(loaded.model.encoder.model.embeddings.LayerNorm.weight, after)
    for number, resource in enumerate(training.resources):
        labeller = Labeller(training.model, [number], training.model.encoder, given=False)
        assert frames(labeller(resource.train)) == frames(resource.train)
        assert frames(resource.train) == [
            tuple(frame for frame in frameset if frame.extras["inventory"] == resource.name)
            for frameset in loaded.pipe(each.sentence for each in resource.train)
        ]


def test_the_paper_preset_takes_a_step(start, tiny, tmp_path):
    training = start(replace(PRESETS["paper"], encoder=tiny.encoder), tmp_path)
    network = training.model.network
    assert (training.model.encoder.layers, network.sentence.size) == ((3, 4, 5, 6), 512 + 3 * 1024)
    before = [weights.clone() for weights in network.parameters()]
    training._train_epoch(lambda steps, _: steps)
    assert training.progress.step == 1
    assert not any(map(torch.equal, before, network.parameters()))


def test_a_run_killed_within_an_epoch_ends_with_the_same_model(start, tiny, tmp_path, monkeypatch):
    settings = replace(tiny, batch_size=3).lasting(3)
    list(start(settings, tmp_path / "whole").run(constant))

    def kill_in_second_epoch(steps, description):
        yield from islice(steps, 2 if description == "Epoch 2" else None)
        if description == "Epoch 2":
            raise KeyboardInterrupt

    monkeypatch.setattr(training_module, "SECONDS_BETWEEN_STATES", 0)
    with pytest.raises(KeyboardInterrupt):
        list(start(settings, tmp_path / "killed").run(constant, kill_in_second_epoch))
    with pytest.raises(UsageError, match="other corpora, options or seed"):
        start(settings, tmp_path / "killed", seed=1).resume()
    resumed = start(settings, tmp_path / "killed")
    resumed.resume()
    assert (resumed.progress.epoch, resumed.progress.step) == (1, 2)
    assert [epoch.number for epoch in resumed.run(constant)] == [2, 3]
    whole, killed = ((tmp_path / run / FILE_NAME).read_bytes() for run in ("whole", "killed"))
    assert whole == killed


def test_the_epoch_with_the_best_dev_f1_is_kept(start, tiny, tmp_path):
    scores = iter([10, 10, 50, 70, 80, 20])  # for each epoch, en and then fi
    saved = [
        (epoch.saved, (tmp_path / FILE_NAME).read_bytes())
        for epoch in start(tiny.lasting(3), tmp_path, dev=True).run(lambda *_: next(scores))
    ]
    assert [flag for flag, _ in saved] == [True, True, False]
    assert saved[0][1] != saved[1][1] == saved[2][1]


def test_a_fraction_is_seeded_and_part_of_any_larger_one(corpora):
    finnish = Resource.read("fi", corpora / "dependency" / "fi-propbank")
    assert (len(finnish.train), len(finnish.dev)) == (1028, 211)
    tenth = finnish.sampled(0, 0.1)
    assert (len(tenth.train), len(tenth.dev)) == (103, 211)
    assert tenth.train == finnish.sampled(0, 0.5).train[:103] != finnish.sampled(1, 0.1).train


def test_one_shot_has_each_sense_once_and_teaches_nothing_of_other_predicates(corpora):
    finnish = Resource.read("fi", corpora / "dependency" / "fi-propbank")
    train = finnish.one_shot(0).train
    senses = sorted(frame.roleset for frameset in train for frame in frameset)
    assert senses == Inventory.of("fi", finnish.train, True).senses
    inventory = Inventory.of("fi", train, True)
    whole = {frameset.sentence: frameset for frameset in finnish.train}
    for frameset in train:
        evokes = Example.of(frameset, 0, inventory).evokes
        assert all(evokes[f.evoking_token] in (1, IGNORED) for f in whole[frameset.sentence])


def test_a_folder_gives_its_train_and_dev_splits_only(heads, spans, tmp_path):
    shutil.copy(heads, tmp_path / "fi-train.conll09")
    (tmp_path / "fi-test.conll09").write_text("not to be read")
    assert len(Resource.read("fi", tmp_path).train) == 4
    with pytest.raises(UsageError, match="has spans, and the other head words"):
        Resource.read("fi", tmp_path, spans)
    shutil.copy(heads, tmp_path / "train.conll09")
    with pytest.raises(InputError, match="may be the train split"):
        Resource.read("fi", tmp_path)


def test_verbatlas_is_derived_through_the_users_mapping(neural, spans, tmp_path):
    (tmp_path / "pb2va.tsv").write_text("tell.01>SAY\tA0>Sayer\tA1>Said\n")
    options = ["--verbatlas", f"en={tmp_path}", "--epochs", 1, "--one-shot", "--whole", "verbatlas"]
    log = neural("train", f"en={spans}", "-o", tmp_path, *options).stderr
    assert "en: 2 sentences" in log
    assert f"verbatlas: {len(list(read_corpus(spans)))} sentences" in log
    derived = Model.load(tmp_path).inventories[1]
    assert (derived.senses, derived.labels) == (["SAY"], ["V", "Said", "Sayer"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus", "expected NAME=PATH"),
        ("all=corpus", "any plain name but all"),
        ("en=a EN=b", "named twice"),
        ("en=a --dev fi=b", "fi is not among the inventories"),
        ("en=a --fraction 10", "at most 1"),
        ("en=a --preset huge", "paper or small"),
        ("en=a --layers top", "takes numbers"),
        ("en=a", "holds a run already"),
    ],
)
def test_wrong_usage_is_named(neural, trained, arguments, message):
    with pytest.raises(UsageError, match=message):
        neural("train", "-o", trained, *arguments.split())


def test_the_command_fine_tunes_the_encoder(neural, spans, tiny, tmp_path):
    neural("train", f"en={spans}", "-o", tmp_path, "--fine-tune", "--layers", 1, "--epochs", 1)
    tuned, plain = NeuralBackend(tmp_path).model.encoder.model, Encoder(tiny.encoder, [1]).model
    assert not torch.equal(*(m.encoder.layer[0].output.dense.weight for m in (tuned, plain)))


def test_words_that_a_corpus_leaves_open_teach_nothing(spans):
    resource = Resource.read("en", spans).annotated(Coverage.LISTED)
    inventory = Inventory.of("en", resource.train, dependency=False)
    for each in (resource, resource.one_shot(seed=0)):
        assert {*Example.of(each.train[0], 0, inventory).evokes} == {1, IGNORED}
