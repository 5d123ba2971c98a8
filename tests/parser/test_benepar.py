"""Real benepar, with a small model of T5's kind that its own classes fit to the toy corpus."""

from types import SimpleNamespace

import pytest
import spacy
import torch
from benepar import decode_chart, nkutil, parse_chart
from transformers import AutoTokenizer, T5Config

import cxg
from cxg.english.text import tokenise
from cxg.interop import to_nltk
from cxg.parser.accuracy import accuracy
from cxg.parser.benepar import BeneparParser

DROPOUTS = ["morpho_emb_dropout", "relu_dropout", "residual_dropout", "attention_dropout"]


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return [gold.sentence for gold in cxg.read_corpus(toy_corpus)]


def new_parser(toy, folder):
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
        pretrained_model=str(folder),
        tag_loss_scale=5.0,
    )
    labels = decode_chart.ChartDecoder.build_vocab([to_nltk(sentence) for sentence in toy])
    numbers = {tag: number for number, tag in enumerate(tags)}
    return parse_chart.ChartParser(numbers, labels, None, settings, str(folder))


def saved(parser, state, folder):
    config = parser.pretrained_model.config
    config.benepar = parser.config
    config.save_pretrained(folder)
    torch.save(state, folder / "benepar_model.bin")
    return str(folder)


@pytest.fixture(scope="module")
def model(toy, tmp_path_factory):
    """A folder in the layout of benepar's released models."""
    folder = tmp_path_factory.mktemp("benepar")
    torch.manual_seed(0)
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(folder)
    config = T5Config(d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2, dropout_rate=0.0)
    config.save_pretrained(folder)
    trees = [to_nltk(sentence) for sentence in toy]
    parser = new_parser(toy, folder)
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
    return saved(parser, parser.state_dict(), folder)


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


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (tokenise("She didn't go (to\tRome) , she said."), "She didn't go (to Rome) , she said."),
        (cxg.Sentence.from_tokens(["We", "do", "n't", ",", "no", "."]), "We don't, no."),
    ],
)
def test_it_is_told_of_the_spaces_that_the_text_has(model, sentence, expected):
    parser, docs = BeneparParser(model), []
    component = parser.component
    parser.component = lambda doc: docs.append(doc.text) or component(doc)
    parser.parse([sentence])
    assert docs == [expected]


def test_words_without_spaces_between_still_fit_its_window(model):
    words = ("Massachusetts",) * 130  # one piece after a space, and several without
    glued = cxg.Sentence("1", "".join(words), words, tuple(range(0, 13 * 130, 13)))
    [parses] = BeneparParser(model).parse([glued])
    assert sum(len(parse.tree.tags) for parse in parses) == 130 and len(parses) > 1


def test_a_bert_model_that_was_saved_with_its_position_ids_loads(toy, make_encoder):
    folder, _ = make_encoder("bert")
    AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2").save_pretrained(folder)
    parser = new_parser(toy, folder)
    older = {"pretrained_model.embeddings.position_ids": torch.arange(514)[None]}
    [[parse]] = BeneparParser(saved(parser, parser.state_dict() | older, folder)).parse(toy[:1])
    assert len(parse.tree.tags) == len(toy[0].tokens)


def test_a_missing_model_says_how_to_fetch_it():
    with pytest.raises(cxg.CxgError, match=r"benepar\.download\('no_such_model'\)"):
        BeneparParser("no_such_model")
