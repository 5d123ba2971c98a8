from itertools import combinations

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxg
from cxg.comprehension.derender import english
from cxg.interop import from_nltk
from cxg.parser.accuracy import accuracy
from cxg.parser.heads import WORD_PARTS, second_tags
from cxg.parser.parsers import load_parser
from cxg.parser.parsing import Parse, windows
from cxg.parser.trees import best_tree

edges = st.sets(st.integers(0, 8), min_size=2, max_size=2).map(sorted).map(tuple)


def is_tree(spans):
    return not any(a[0] < b[0] < a[1] < b[1] for a in spans for b in spans)


@settings(max_examples=300)
@given(st.dictionaries(edges, st.integers(1, 9), max_size=9))
def test_the_chart_finds_the_best_of_all_trees(gains):
    spans = [(*span, gain) for span, gain in gains.items()]
    subsets = (subset for size in range(len(spans) + 1) for subset in combinations(spans, size))
    best = max(sum(gain for *_, gain in subset) for subset in subsets if is_tree(subset))
    chosen = [spans[index] for index in best_tree(spans)]
    assert is_tree(chosen) and sum(gain for *_, gain in chosen) == best


@given(st.lists(st.sampled_from(["a", "word", ",", "."]), max_size=60), st.integers(4, 30))
def test_windows_cover_a_sentence_and_fit(words, room):
    stretches = windows(words, len, room)
    assert [token for stretch in stretches for token in stretch] == list(range(len(words)))
    assert all(0 < sum(len(words[token]) for token in stretch) <= room for stretch in stretches)


@given(st.lists(st.text(min_size=1, max_size=8), max_size=12))
def test_any_tokens_get_a_tree(tokens):
    [parses] = load_parser("bundled").parse([cxg.Sentence.from_tokens(tokens)])
    assert sum(len(parse.tree.tags) for parse in parses) == len(tokens)
    assert all(is_tree([phrase[1:] for phrase in parse.tree.phrases]) for parse in parses)


def test_second_tags_are_the_runners_up_of_the_tagger():
    sentence = cxg.Sentence.from_tokens(["They", "saw", "her", "duck"])
    [[parse]] = load_parser("bundled").parse([sentence])
    scorer, heads = parse.vectors, parse.vectors.heads
    scores = heads.linear("tag", scorer.words[:, : WORD_PARTS["tag"]].clip(0))
    likely = []
    for place, (row, tag) in enumerate(zip(scores, parse.tree.tags, strict=True)):
        (top, best), (score, second), *_ = sorted(zip(row, heads.tags, strict=True), reverse=True)
        assert tag == best
        likely += [(place, second, pytest.approx(score - top, abs=1e-4))] * bool(score - top > -5)
    assert likely and second_tags([None, scorer, scorer]) == [[], likely, likely]


def test_the_bundled_parser_on_ewt_dev(corpora):
    dev = cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz")
    found = accuracy(load_parser("bundled"), (gold.sentence for gold in dev))
    assert found.bracket_f1 >= 89 and found.tags >= 96


def test_derendering_gives_classes_lemmas_voice_and_particles():
    text = "(S (NP (PRP It)) (VP (VBD was) (VP (VBN given) (PRT (RP up)))))"
    sentence = from_nltk(nltk.Tree.fromstring(text))
    it, was, given, _ = english()(sentence.tokens, Parse(sentence.tree)).words
    assert (it.slot_class, was.lemma, was.parent.slot_class) == ("np", "be", "vp")
    assert (given.syn_class, given.lemma, given.values("voice")) == ("v", "give", ("passive",))
    assert given.parent.slot_class == "vp-passive"
    assert given.particle.lemma == "up"


def test_a_folder_that_is_no_parser_is_refused(tmp_path):
    with pytest.raises(cxg.CxgError, match="not a parser"):
        load_parser(str(tmp_path))
