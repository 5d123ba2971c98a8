import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cxg.errors import CxgError, UsageError
from cxg.neural.encoder import Encoder, windows
from cxg.neural.vectors import VectorCache

WORDS = ("Sarah", "unwraps", "the", "watch", "that", "Peter", "gave", "her", "yesterday", ".")


@pytest.fixture(scope="module")
def encoder(tiny):
    return Encoder(tiny.encoder, tiny.layers).requires_grad_(False)


@given(st.integers(1, 200), st.integers(1, 40))
def test_windows_keep_each_piece_once_and_with_context(length, size):
    found = list(windows(length, size))
    assert [piece for window in found for piece in window.kept] == list(range(length))
    for read, kept in found:
        assert len(read) <= size
        assert read.start == 0 or kept.start - read.start >= size // 4
        assert read.stop == length or read.stop - kept.stop >= size // 4


def test_vectors_are_the_top_four_layers_of_the_plain_model(tiny):
    encoder = Encoder(tiny.encoder, (-4, -3, -2, -1)).requires_grad_(False)
    inputs = encoder.tokenizer(list(WORDS), is_split_into_words=True, return_tensors="pt")
    states = torch.cat(encoder.model(**inputs, output_hidden_states=True).hidden_states[3:], -1)[0]
    owners = inputs.word_ids()
    expected = [states[[owner == word for owner in owners]].mean(0) for word in range(len(WORDS))]
    found = encoder([["Hello"], WORDS, WORDS * 2])[1]
    torch.testing.assert_close(found, torch.stack(expected), atol=1e-4, rtol=0)


def test_a_long_sentence_is_read_to_its_end(encoder):
    words = ["one", "two", "three"] * 300
    whole, last_window = encoder([words, words[-encoder.window :]])
    assert len(whole) == 900 > encoder.window
    torch.testing.assert_close(whole[-100:], last_window[-100:])


@pytest.mark.parametrize("empty", ["\u200b", "", " ", "\x00"])
def test_a_token_without_pieces_keeps_its_place(encoder, empty):
    assert encoder.pieces(["a", empty, "b"])[1] == [encoder.unknown]
    assert len(encoder([["a", empty, "b"]])[0]) == 3


def test_a_word_is_never_a_special_token(encoder):
    assert encoder.tokenizer.sep_token_id not in encoder.pieces(["[SEP]"])[0]


def test_int8_is_close_to_float_and_the_same_in_any_batch(tiny, encoder):
    quantised = Encoder(tiny.encoder, tiny.layers).requires_grad_(False)
    quantised.quantise()
    (exact,), (alone,) = encoder([WORDS]), quantised([WORDS])
    assert 0 < (alone - exact).norm() < 0.05 * exact.norm()
    assert torch.equal(alone, quantised([WORDS[::-1], WORDS[:3], WORDS])[2])


def test_the_cache_encodes_a_sentence_once(encoder, tmp_path):
    seen = []
    with encoder.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs[0])):
        first = VectorCache(encoder, tmp_path / "cache")([WORDS, WORDS])
        second = VectorCache(encoder, tmp_path / "cache")([WORDS[:2], WORDS])
    assert seen == [WORDS, WORDS[:2]]
    assert torch.equal(first[0], second[1])
    assert torch.equal(first[0], encoder([WORDS])[0].bfloat16())


def test_the_cache_tells_encoders_apart(tiny, encoder, tmp_path):
    VectorCache(encoder, tmp_path / "cache")([WORDS])
    other = Encoder(tiny.encoder, tiny.layers[::-1]).requires_grad_(False)
    (cached,) = VectorCache(other, tmp_path / "cache")([WORDS])
    assert torch.equal(cached, other([WORDS])[0].bfloat16())


def test_layers_that_the_encoder_lacks_are_refused(tiny):
    with pytest.raises(UsageError, match="has 6 layers"):
        Encoder(tiny.encoder, (7,))


def test_a_folder_without_an_encoder_is_refused(tmp_path):
    with pytest.raises(CxgError, match="cannot load an encoder from"):
        Encoder(str(tmp_path), (1,))
