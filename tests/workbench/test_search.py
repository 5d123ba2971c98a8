import json
import math
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from typer.testing import CliRunner

import cxg
from cxg.cli.main import app
from cxg.corpus import write_corpus
from cxg.errors import UsageError
from cxg.workbench.collostructions import attractions
from cxg.workbench.patterns import parse_pattern
from cxg.workbench.search import Concordancer, search

DITRANSITIVE = "arg0(np) v arg2(np) arg1(np)"


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return Concordancer(cxg.read_corpus(toy_corpus))


@pytest.fixture(scope="module")
def dev(corpora):
    return list(islice(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"), 500))


def numbers(results):
    return [int(hit.frameset.id.rpartition(":")[2]) for hit in results.hits]


@pytest.mark.parametrize(
    ("pattern", "sentences"),
    [
        (DITRANSITIVE, [0, 3]),
        ("ARG0(NP)+V(V)+ARG2(NP)+ARG1(NP)", [0, 3]),
        ("a0 v a1 a2(pp:to)", [1, 2, 4, 5]),
        ("arg0(np) v", [6, 9]),
        ("arg0(np) v arg2 ...", [0, 1, 2, 3, 4, 5, 10]),
        ("arg0(np) give(v) arg2(np) arg1(np)", [3]),
        ("v arg2(np) arg1(np)...", [0, 3]),
        ("Double Object", [0, 3]),
        ("caused motion tell", [1]),
        ("v arg0", []),
        ("arg2(np) arg0", [0, 3]),
        ("v argm", [6, 9]),
        ("argm-tmp(np:every_morning)", [6]),
        ("run.01", [7]),
        ("run", [6, 7, 8, 9]),
        ("*.02 argm-loc", [9]),
        ("v=told", [1]),
        ("v=tell", [0, 1]),
        ("arg1=story", [0, 1]),
        ("arg1=stor", []),
        ("arg0=i+v+arg2+arg1", [0, 3]),
        ("arg1=story,arg2(pp)", [1]),
        ("arg1=story, tell.01", [0, 1]),
        ("arg(np) v *(np) *(np)", [0, 3]),
        ("tell.01 arg=“To my sis*”", [1]),
        ("arg0(np)+v(v)+arg2(pp)@s[_,vp[vp[_,_]]]", [10]),
        ("arg0(np)+v(v)+arg2(pp)@s[_,vp[_,_]]", []),
        ("argm-mod(md:must)+v(v)@vp[_,vp[_]]", [10]),
    ],
)
def test_patterns_find_the_papers_sentences(toy, pattern, sentences):
    assert numbers(toy.search(pattern)) == sentences


@pytest.mark.parametrize(
    "pattern", ["", "arg0(np v", "arg0(nq) v", "v v", "agr0 v agr1", 'arg1="open', "arg0 " * 300]
)
def test_a_bad_pattern_is_refused(toy, pattern):
    with pytest.raises(UsageError):
        toy.search(pattern)


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [
        ("agr2(np)", "did you mean arg2?"),
        ("v agr2(np) ...", "did you mean arg2?"),
        ("agr2", "did you mean arg2?"),
        ("give.01 agr2", "did you mean arg2?"),
        ("agr1=story", "did you mean arg1?"),
        ("argm-temp", "did you mean argm-tmp?"),
        ("argm-location(pp)", "did you mean argm-loc?"),
        ("arg0(np v", "did you mean arg0(np) v?"),
        ("arg0(np v arg1(np", "did you mean arg0(np) v arg1(np)?"),
        ('arg1="money', 'did you mean arg1="money"?'),
        ('arg0="my sister v', 'did you mean arg0="my sister" v?'),
        ("arg2(pp to)", "did you mean arg2(pp:to)?"),
        ("arg2(for)", "pp:for"),
        ("arg0 np v", "did you mean arg0(np) v?"),
        ("'arg0[np] v ..'", "did you mean arg0(np) v ...?"),
        ("argo", "did you mean arg0?"),
        ("v argl(np)", "did you mean arg1?"),
        ("argm tmp", "did you mean argm-tmp?"),
        ("give.o1", "did you mean give.01?"),
        ("give 01", "did you mean give.01?"),
        ("give up", "as in give_up"),
        ("cuased motion", "did you mean caused-motion?"),
        ("tmp", "did you mean argm-tmp?"),
        ("give.1", "did you mean give.01?"),
        ("arg2(pron)", "write arg2(np)"),
        ("arg1(sbr)", "did you mean sbar?"),
        ("arg0 v(vp)", "a predicate is a word"),
    ],
)
def test_a_mistyped_pattern_says_what_to_change(toy, pattern, advice):
    with pytest.raises(UsageError, match=re.escape(advice)):
        toy.search(pattern)


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("gave", "did you mean give?"),
        ("give.02", "did you mean give.01?"),
        ("ditransitive intransitive", "No frame has both ditransitive and intransitive"),
        ("ditransitive way", "No frame has the construction way."),
        ("ditransitive run", "No frame of run fits, but of other words’ frames 2 would"),
        ("argm-neg", "has the role ARGM-NEG"),
        ("arg0(np) arg2(pp:too)", "fail on arg2(pp:too)"),
        ("v arg2(np) arg1(np)", "unless the pattern has ..."),
    ],
)
def test_a_search_that_finds_nothing_says_why(toy, pattern, hint):
    results = toy.search(pattern)
    assert results.frames == 0 and hint in results.hint


def test_another_inventorys_names_are_no_slips(toy_corpus):
    gold = next(cxg.read_corpus(toy_corpus))
    [frame] = gold
    renamed = replace(frame, roleset="olla.1", roles=(replace(frame.roles[0], label="Agent"),))
    assert search("olla.1 agent(np)", [replace(gold, frames=(renamed,))]).frames == 1


@pytest.mark.parametrize("word", ["c++", "1,000", "+44", ","])
def test_a_sign_within_a_word_is_no_separator(word):
    role, _ = parse_pattern(f"arg0={word}+v").terms
    assert role.words.fullmatch(word)


def test_the_limit_of_roles_leaves_out_the_predicate():
    assert len(parse_pattern("v" + " arg" * 12).terms) == 13
    with pytest.raises(UsageError, match="at most 12 roles"):
        parse_pattern("v" + " arg" * 13)


def test_the_helps_pattern_finds_the_double_object_alone(bundled):
    shown = " ".join(CliRunner().invoke(app, ["search", "--help"]).stdout.split())
    wanted = ["Give me a call.", "Get me the best deal.", "She baked Peter a cake."]
    others = ["He told Reuters that it rained.", "Thank you guys.", "She gave it to him."]
    hits = search(re.search("'(.*?)'", shown)[1], bundled.pipe(wanted + others)).hits
    assert [hit.frameset.text for hit in hits] == wanted


@given(st.lists(st.sampled_from([*'v ()[]@+:=*".,_\\', "arg0", "(np)", "run.01"])).map("".join))
def test_any_pattern_is_answered_or_refused(toy, pattern):
    try:
        assert toy.search(pattern).searched_frames == 11
    except UsageError as error:
        assert "\n" not in str(error)


def test_a_search_agrees_with_reading_the_trees(dev):
    def is_transitive(frameset, frame):
        core = [r for r in frame.roles if r.label[:3] == "ARG" and r.label[3] != "M"]
        if [role.label for role in core] != ["ARG0", "ARG1"]:
            return False
        spanning = [
            p for p in frameset.sentence.tree.phrases if p[1:] == (core[1].start, core[1].end)
        ]
        in_order = core[0].start < frame.predicate.start < core[1].start
        return in_order and bool(spanning) and spanning[0].label == "SBAR"

    expected = [(s, frame) for s in dev for frame in s if is_transitive(s, frame)]
    results = search("arg0 v arg1(sbar)", dev)
    assert len(expected) > 30
    assert results.hits == expected
    assert dict(results.rolesets) == Counter(frame.roleset for _, frame in expected)
    assert results.sentences == len({frameset.id for frameset, _ in expected})
    assert search("arg0 v arg1(sbar)", dev, limit=3) == results._replace(hits=expected[:3])


def test_a_constructions_name_finds_the_sentences_that_it_was_learned_from(dev):
    corpus, grammar = Concordancer(dev), cxg.learn(dev, constructions="whole").grammar
    for construction in [c for c in grammar.inventory.values() if c.roles][::10]:
        found = {hit.frameset.id for hit in corpus.search(construction.name).hits}
        assert found >= set(construction.examples), construction.name


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4))
def test_strength_is_fishers_exact_test(cells):
    a, b, c, d = cells
    found = attractions(+Counter(give=a, other=c), Counter(give=a + b, other=c + d))
    strengths = {each.lemma: each.strength for each in found}
    assert ("give" in strengths) == (a * d > b * c)
    if "give" in strengths:
        p = fisher_exact([[a, b], [c, d]], "greater").pvalue
        assert strengths["give"] == pytest.approx(-math.log10(p), abs=1e-6)


def test_our_own_output_is_searched_without_parsing(toy_corpus, toy_grammar_file, tmp_path):
    grammar = cxg.load(toy_grammar_file, parser="gold")
    output = list(grammar.pipe(gold.sentence for gold in cxg.read_corpus(toy_corpus)))
    for place, each in enumerate(output):  # no parser would find the phrases in these
        tokens = ["to" if token == "to" else "!" for token in each.tokens]
        sentence = cxg.Sentence.from_tokens(tokens, each.id)
        output[place] = replace(each, sentence=sentence)
    write_corpus(output, tmp_path / "output.jsonl")
    corpus = Concordancer(cxg.read_corpus(tmp_path / "output.jsonl"))
    assert numbers(corpus.search(DITRANSITIVE)) == [0, 3]
    assert numbers(corpus.search("v(v) arg2(pp:to) ...")) == [1, 2, 4, 5]
    assert numbers(corpus.search("arg0(np)+v(v)+arg1(np)@s[_,vp[_,_]]")) == [7, 8]


def test_annotations_without_trees_are_parsed(toy_corpus):
    bare = [
        replace(s, sentence=replace(s.sentence, tree=None)) for s in cxg.read_corpus(toy_corpus)
    ]
    assert numbers(search(DITRANSITIVE, bare)) == [0, 3]


def test_the_command_gives_a_concordance_counts_and_verbs(toy_corpus, cxg_command):
    lines = cxg_command("search", DITRANSITIVE, toy_corpus).stdout.splitlines()
    assert lines[0].strip().split("  ") == [
        "[ARG0 I] <tell:tell.01> [ARG2 my sister] [ARG1 a story]",
        "toy:0",
        "double-object,ditransitive",
    ]
    assert lines[0].index("<") == lines[1].index("<")
    assert "2 of 11 frames match, in 2 of 11 sentences." in lines
    assert lines[-2].split() == ["tell", "1", "0.36", "2", f"{-math.log10(19 / 55):.2f}"]
    record = json.loads(cxg_command("search", "run", toy_corpus, "--json", "-n", 1).stdout)
    assert (record["frames"], len(record["hits"])) == (4, 1)
    assert "did you mean give?" in cxg_command("search", "gave", toy_corpus).stdout
    assert "cannot read" in cxg_command("search", "arg0(np", toy_corpus, status=2).stderr
