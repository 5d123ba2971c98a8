"""Real benepar, with a small model of T5's kind that its own classes fit to the toy corpus."""

from types import SimpleNamespace

import pytest
import spacy
import torch
from benepar import decode_chart, nkutil, parse_chart
from transformers import AutoTokenizer, T5Config

import cxg
from cxg.interop import to_nltk
from cxg.parser.accuracy import accuracy
from cxg.parser.benepar import BeneparParser

DROPOUTS = ["morpho_emb_dropout", "relu_dropout", "residual_dropout", "attention_dropout"]


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return [gold.sentence for gold in cxg.read_corpus(toy_corpus)]


@pytest.fixture(scope="module")
def model(toy, tmp_path_factory):
    """A folder in the layout of benepar's released models."""
    folder = tmp_path_factory.mktemp("benepar")
    torch.manual_seed(0)
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(folder)
    config = T5Config(d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2, dropout_rate=0.0)
    config.save_pretrained(folder)
    trees = [to_nltk(sentence) for sentence in toy]
    tags = sorted({tag for sentence in toy for tag in sentence.tree.tags})
    sizes = dict.fromkeys(["d_model", "d_ff", "d_label_hidden", "d_tag_hidden"], 64)
    switches = ["use_pretrained", "use_encoder", "predict_tags", "force_root_constituent"]
    settings = nkutil.HParams(
        **sizes | dict.fromkeys(DROPOUTS, 0.0) | dict.fromkeys(switches, True),
        num_layers=1,
        num_heads=2,
        d_kv=16,
        encoder_max_len=512,
        use_chars_lstm=False,
        pretrained_model="t5-small",
        tag_loss_scale=5.0,
    )
    labels = decode_chart.ChartDecoder.build_vocab(trees)
    numbers = {tag: number for number, tag in enumerate(tags)}
    parser = parse_chart.ChartParser(numbers, labels, None, settings, str(folder))
    examples = [
        SimpleNamespace(words=t.leaves(), space_after=[True] * len(t.leaves()), tree=t, pos=t.pos)
        for t in trees
    ]
    [(_, batch)] = parser.encode_and_collate_subbatches(examples, 1000)
    optimizer = torch.optim.Adam(parser.parameters(), 3e-3)
    for _ in range(100):
        optimizer.zero_grad()
        parser.compute_loss(batch).backward()
        optimizer.step()
    config.benepar = parser.config
    config.save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return str(folder)


def test_its_trees_and_tags_come_through(model, toy):
    assert accuracy(BeneparParser(model), toy) == (100, 100)


def test_a_grammar_learns_and_comprehends_with_it(model, toy_corpus):
    grammar = cxg.learn(toy_corpus, constructions="whole", parser=f"benepar:{model}").grammar
    system = cxg.Comprehender(grammar, parser=f"benepar:{model}")
    [frame] = system.comprehend("I tell my sister a story")
    assert [role.text for role in frame.roles] == ["I", "my sister", "a story"]


def test_it_runs_before_cxg_in_a_spacy_pipeline(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": model})
    nlp.add_pipe("cxg")
    [frame] = nlp("I tell my sister a story")._.frames
    assert [role.span.text for role in frame.roles] == ["I", "my sister", "a story"]


def test_what_benepar_alone_fails_on_is_parsed(model):
    odd = ["\u200b", "a\u200bb", " ", "\x07", "</s>", "x" * 3000, "\u200b"]
    sentences = [cxg.Sentence.from_tokens(tokens) for tokens in (odd, [], ["zqzqzqz"] * 100)]
    parses = BeneparParser(model).parse(sentences)
    assert [sum(len(parse.tree.tags) for parse in each) for each in parses] == [7, 0, 100]
    assert len(parses[2]) > 1


def test_a_missing_model_says_how_to_fetch_it():
    with pytest.raises(cxg.CxgError, match=r"benepar\.download\('no_such_model'\)"):
        BeneparParser("no_such_model")
