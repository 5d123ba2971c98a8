import json
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

import cxg
from cxg.backends import BackendSpec
from cxg.corpus import read_corpus, write_corpus
from cxg.corpus.converting import convert
from cxg.errors import CxgError, InputError
from cxg.evaluation import pairing
from cxg.evaluation.metrics import score
from cxg.frames import FrameSet
from cxg.sentence import Sentence


def counts(record):
    return record["correct"], record["predicted"], record["gold"]


def respelled(frameset, spell):
    return replace(frameset, sentence=Sentence.from_tokens(spell(list(frameset.tokens))))


def test_json_with_the_papers_options(cxg_command, scoring):
    files = scoring / "gold.gold_conll", "--predictions", scoring / "predicted.gold_conll"
    options = "--roles", "core", "--exclude", "auxiliaries", "--json"
    scores = json.loads(cxg_command("evaluate", *files, *options).stdout)
    assert list(scores) == ["span", "sense", "paper", "conll05"]
    assert counts(scores["paper"]) == (2136, 2681, 2941)
    assert round(scores["paper"]["f1"], 2) == 75.99


@pytest.mark.parametrize("piped", [False, True])
def test_a_dependency_corpus_adds_conll09(cxg_command, scoring, piped):
    gold = scoring / "gold.conll09"
    files = "-" if piped else gold, "--predictions", scoring / "predicted.conll09"
    last = cxg_command("evaluate", *files, input=gold.read_text()).stdout.splitlines()[-1]
    assert last.split() == ["conll09", "87.64", "87.92", "87.78", "1936", "2209", "2202"]


def test_predictions_take_no_backend_options(cxg_command, toy_corpus):
    files = toy_corpus, "--predictions", toy_corpus
    assert "leave out" in cxg_command("evaluate", *files, "--parser", "gold", status=2).stderr


def test_json_lines_with_blank_records_and_other_brackets_line_up(pairs, tmp_path):
    def escaped(tokens):
        return [{"(": "-LRB-", ")": "-RRB-"}.get(token, token) for token in tokens]

    predicted = [respelled(each, escaped) for _, each in pairs]
    assert any("-LRB-" in each.tokens for each in predicted)
    write_corpus([FrameSet(Sentence.from_tokens([])), *predicted], tmp_path / "out.jsonl")
    gold = [each for each, _ in pairs]
    assert score(pairing.from_file(gold, tmp_path / "out.jsonl")) == score(pairs)


def test_conll05_props_need_no_words(pairs, tmp_path):
    write_corpus([predicted for _, predicted in pairs], tmp_path / "out.props")
    (tmp_path / "out.words").unlink()
    found = pairing.from_file([gold for gold, _ in pairs], tmp_path / "out.props")
    assert score(found)["conll05"] == score(pairs)["conll05"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda c: c[:2] + c[3:], r"sentence 3 \(toy:2\) does not line up"),
        (lambda c: c[:-1], r"sentence 11 .* the predictions end before it"),
        (lambda c: c + c[:1], r"sentence 12 is one more than the gold has"),
        (lambda c: [c[0], respelled(c[1], lambda t: ["We", *t[1:]])], r"sentence 2 .*1 is 'We'"),
        (lambda c: [respelled(c[0], lambda t: [*t, "."])], r"sentence 1 .* 7 tokens, .* has 6"),
    ],
)
def test_a_file_is_refused_at_the_first_sentence_that_differs(
    toy_corpus, tmp_path, damage, message
):
    gold = list(read_corpus(toy_corpus))
    write_corpus(damage(gold), tmp_path / "out.jsonl")
    with pytest.raises(InputError, match=f"out.jsonl: {message}"):
        list(pairing.from_file(gold, tmp_path / "out.jsonl"))


def test_a_backend_sees_only_what_its_options_ask_for(pairs):
    gold = pairs[0][0]
    plain = pairing.question(gold, BackendSpec())
    assert plain == FrameSet(Sentence.from_tokens(gold.tokens, gold.id))
    assert pairing.question(gold, BackendSpec(parser="gold")) == FrameSet(gold.sentence)
    given = pairing.question(gold, BackendSpec(backend="neural", given_predicates=True))
    assert given.sentence == plain.sentence
    assert [(f.roleset, f.predicate, f.roles) for f in given] == [
        ("", frame.predicate, ()) for frame in gold
    ]


def test_skeleton_scores_say_that_they_assume_known_predicates(cxg_command, corpora, tmp_path):
    skeletons = list(islice(read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"), 300))
    write_corpus(skeletons, corpus := tmp_path / "dev.gold_skel")
    cxg.learn(corpus, constructions="whole").save(grammar := tmp_path / "g.cxg")
    options = "-g", grammar, "--parser", "gold", "--jobs", "2", "--json"
    result = cxg_command("evaluate", corpus, *options)
    assert "assume known predicates" in result.stderr
    predicted = cxg.load(grammar, parser="gold").pipe(each.sentence for each in skeletons)
    expected = score(zip(skeletons, predicted, strict=True))
    assert json.loads(result.stdout) == {name: each.to_record() for name, each in expected.items()}
    assert expected["span"].f1 > 60


def test_refusals_are_counted_and_nothing_but_refusals_is_an_error(pairs, caplog):
    gold = pairs[0][0]
    refused = gold, FrameSet(gold.sentence, error="too long")
    assert len(list(pairing.with_warnings([refused, pairs[1]]))) == 2
    assert "1 of 2 sentences refused" in caplog.text
    with pytest.raises(CxgError, match="every sentence was refused: too long"):
        list(pairing.with_warnings([refused]))


def test_spans_are_scored_by_their_heads_against_a_dependency_corpus(pairs):
    spans = [gold for gold, _ in pairs[:30]]
    found = list(zip(convert(spans, "conll09", Counter()), spans, strict=True))
    assert score(found)["span"].f1 < 60
    assert score(pairing.with_head_words(found))["span"].f1 > 85
