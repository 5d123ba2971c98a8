import importlib
import os

import pytest
import torch
from transformers import AutoConfig, AutoTokenizer

import cxg
from cxg.neural.encoder import Encoder as NeuralEncoder
from cxg.neural.settings import PRESETS as NEURAL_PRESETS
from cxg.parser.encoders import REVISIONS, source_options
from cxg.parser.pieces import PieceSplitter
from cxg.parser.training.layers import Dropout, Linear, attend_in_turn, attend_padded
from cxg.parser.training.pretrained import pretrained
from cxg.parser.training.settings import PRESETS

LOADERS = [pretrained, lambda name: NeuralEncoder(name, [1])]


def save_as_bin(folder, state):
    (folder / "model.safetensors").unlink()
    torch.save(state, folder / "pytorch_model.bin")


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "electra", "distilbert"])
def test_our_layers_compute_what_transformers_does(make_encoder, kind):
    folder, model = make_encoder(kind)
    sentences = [torch.tensor([101, 2000, 3000, 102]), torch.tensor([101, 4000, 102])]
    ids, present = torch.cat(sentences), torch.arange(4) < torch.tensor([[4], [3]])
    with torch.no_grad():
        found = pretrained(str(folder))[0](ids, torch.zeros_like(ids), present, Dropout(0.1))
        expected = torch.cat([model(each[None]).last_hidden_state[0] for each in sentences])
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_padded_attention_is_attention_a_sentence_at_a_time():
    parts, present = list(torch.randn(3, 9, 2, 4)), torch.arange(5) < torch.tensor([[3], [5], [1]])
    torch.testing.assert_close(attend_padded(parts, present), attend_in_turn(parts, present))


def test_the_fast_product_has_the_gradients_of_the_plain_one(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    layer, rows = Linear(3, 2).double(), torch.randn(4, 3, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda rows, *_: layer(rows), [rows, *layer.parameters()])


@pytest.mark.parametrize(("dtype", "as_bin"), [(torch.float16, False), (torch.bfloat16, True)])
def test_encoders_load_from_16_bits_and_from_bin_files(make_encoder, dtype, as_bin):
    folder, model = make_encoder("bert", dtype)
    if as_bin:
        save_as_bin(folder, model.state_dict())
    expected = model.get_input_embeddings().weight.float()
    ours, neural = pretrained(str(folder))[0], NeuralEncoder(str(folder), [1])
    assert {w.dtype for each in (ours, neural) for w in each.parameters()} == {torch.float32}
    assert torch.equal(ours.pieces.weight, expected)
    assert torch.equal(neural.model.get_input_embeddings().weight, expected)


def test_a_bin_file_never_runs_code(make_encoder, tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    folder, model = make_encoder("bert")
    save_as_bin(folder, {**model.state_dict(), "extra": Code()})
    for load in LOADERS:
        with pytest.raises(cxg.CxgError, match="more than tensors"):
            load(str(folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("albert", {}, "not one of bert"),
        ("bert", {"hidden_act": "relu"}, "not gelu"),
        ("electra", {"embedding_size": 8}, "another size"),
        ("bert", {"max_position_embeddings": 64}, "64 positions"),
    ],
)
def test_an_encoder_of_another_shape_is_refused(make_encoder, kind, options, cause):
    with pytest.raises(cxg.CxgError, match=cause):
        pretrained(str(make_encoder(kind, **options)[0]))


def test_every_default_encoder_is_fetched_at_a_pinned_revision(monkeypatch):
    def refuse(name, **options):
        raise OSError(f"asked for {options['revision']}")

    monkeypatch.setattr(AutoConfig, "from_pretrained", refuse)
    for name in {each.encoder for each in (*PRESETS.values(), *NEURAL_PRESETS.values())}:
        for load in LOADERS:
            with pytest.raises(cxg.CxgError, match=f"asked for {REVISIONS[name]}"):
                load(name)


def test_roberta_reads_words_as_it_would_read_their_text():
    name = PRESETS["teacher"].encoder
    tokenizer = AutoTokenizer.from_pretrained(name, **source_options(name))
    expected = tokenizer(" Sarah's vet ablated it.").input_ids
    words = ["Sarah", "’s", "vet", "ablated", "it", "."]
    assert PieceSplitter(tokenizer.backend_tokenizer)(words).ids == expected
    as_released = PieceSplitter(tokenizer.backend_tokenizer, as_bert=True)(["vet"]).ids
    assert as_released == [0, *tokenizer("vet", add_special_tokens=False).input_ids, 0]


@pytest.mark.parametrize(("given", "expected"), [(None, "1"), ("0", "0")])
def test_telemetry_is_off_unless_the_user_says_otherwise(monkeypatch, given, expected):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    if given:
        monkeypatch.setenv("ORT_DISABLE_TELEMETRY", given)
    importlib.reload(cxg.parser)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == expected
