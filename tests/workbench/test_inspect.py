import json
import math
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import cxg
from cxg.cli.main import app
from cxg.constructions.construction import Kind
from cxg.errors import CxgError
from cxg.workbench.constructicon import describe, find, lookup
from cxg.workbench.names import readings
from cxg.workbench.network import neighbourhood, similar_words, structures_of, words_sharing
from cxg.workbench.search import search

DITRANSITIVE = "arg0(np)+v(v)+arg2(np)+arg1(np)@s[_,vp[_,_,_]]"
DATIVE = "arg0(np)+v(v)+arg1(np)+arg2(pp)@s[_,vp[_,_,_]]"


@pytest.fixture(scope="module")
def toy(toy_grammar_file):
    return cxg.load(toy_grammar_file).grammar


def test_json_counts_the_papers_constructions(toy_grammar_file, cxg_command):
    summary = json.loads(cxg_command("inspect", toy_grammar_file, "--json").stdout)
    counts = {"lexical": 5, "sense": 6, "argument_structure": 5, "modifier": 3}
    assert (summary["constructions"], summary["links"]) == (counts | {"written": 14}, 25)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ([], "name: toy.gold_conll"),
        (["--find", "RUN", "--kind", "sense", "-n", "1"], "and 1 more"),
        (["--show", "arg0(np)+v(v)"], "frame-element(arg0, ?fee, ?arg0-1)"),
        (["--links", "send.01"], DATIVE),
        (["--words", "arg0(np) v arg2(np) arg1(np)"], "tell(v)"),
        (["--structures", "tell.01", "--json"], '"total": 2'),
        (["--similar", "give"], "send(v)"),
        (["--similar", "gave"], "send(v)"),
        (["--find", "told"], "tell.01"),
        (["--find", "give.1"], "give.01"),
        (["--find", "give(v)-cxn"], "give(v)"),
        (["--show", "Give(v)-cxn"], "give(v)-cxn"),
        (["--links", "sent"], "send.01"),
        (["--structures", "send.1"], DATIVE),
        (["--words", f"{DITRANSITIVE}-cxn"], "tell(v)"),
        (["--units", "She put it in the box."], "in the box"),
    ],
)
def test_each_question_is_answered(question, answer, toy_grammar_file):
    result = CliRunner().invoke(app, ["inspect", str(toy_grammar_file), *question])
    assert result.exit_code == 0
    assert answer in result.stdout


def test_bad_questions_and_files_get_a_message(toy_grammar_file, toy_corpus, cxg_command):
    two = cxg_command("inspect", toy_grammar_file, "--find", "a", "--links", "b", status=2)
    assert "one question" in two.stderr
    assert "not a cxg grammar" in cxg_command("inspect", toy_corpus, status=1).stderr


def test_find_puts_what_the_query_names_first(toy):
    assert [c.name for c in find(toy, "Run")] == ["run(v)", "run.02", "run.01"]
    assert find(toy, "arg0(np) v")[0].name == "arg0(np)+v(v)@s[_,vp[_]]"
    assert len(find(toy, kind=Kind.MODIFIER)) == 3
    assert (
        describe(toy, lookup(toy, "SEND.01"))["text"]
        == "sense send.01 closed frequency=1 example=toy:5"
    )
    with pytest.raises(CxgError, match=r"did you mean send\.01"):
        lookup(toy, "sedn.01")


def test_the_word_v_is_not_the_structure_without_roles(toy_corpus, bundled):
    bare = [
        replace(gold, frames=(replace(gold.frames[0], roles=()),))
        for gold in cxg.read_corpus(toy_corpus)
    ]
    grammar = cxg.learn(bare, constructions="whole").grammar
    assert grammar.inventory["v(v)"].kind is Kind.ARGUMENT_STRUCTURE
    assert readings(grammar, "v") == []
    assert find(bundled.grammar, "v")[0].kind is Kind.LEXICAL
    pattern = describe(bundled.grammar, lookup(bundled.grammar, "v"))["pattern"]
    assert search(pattern, bare).frames == 0  # where the pattern v(v) finds every verb


def test_the_networks_questions(toy):
    assert neighbourhood(toy, "give(v)") == [
        ("give.01", "sense", 3),
        (DATIVE, "argument_structure", 2),
        (DITRANSITIVE, "argument_structure", 1),
    ]
    assert neighbourhood(toy, "v(v)+argm-tmp(np:every_morning)@vp[_,_]") == []
    kinds = [neighbour.kind for neighbour in structures_of(toy, "run.02")]
    assert kinds == ["argument_structure", "argument_structure", "modifier"]
    with pytest.raises(CxgError, match="no argument structure like"):
        words_sharing(toy, "arg4(np) v")


@pytest.mark.parametrize("kind", ["whole", "slots"])
def test_words_share_a_structure_in_either_kind_of_grammar(kind, toy_corpus):
    grammar = cxg.learn(toy_corpus, constructions=kind).grammar
    found = words_sharing(grammar, "arg0(np) v arg2(np) arg1(np)")
    assert found == [("give(v)", "lexical", 1), ("tell(v)", "lexical", 1)]


def test_similarity_is_the_cosine_of_weighted_links(toy):
    dative, ditransitive = math.log1p(5 / 3), math.log1p(5 / 2)  # 3 and 2 of 5 verbs take them
    give = [math.log(3) * dative, math.log(2) * ditransitive]
    tell, send = similar_words(toy, "Give")
    assert (tell.category, send.category, send.shared) == ("tell(v)", "send(v)", (DATIVE,))
    assert send.similarity == pytest.approx(give[0] / math.hypot(*give))
