import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import cxg
from cxg.cli.main import app
from cxg.corpus import write_corpus
from cxg.evaluation.metrics import score
from cxg.grammar.patch import patched
from cxg.workbench.diff import compare_grammars

PATCH = """
remove send.01
weight run.01 9
sense hand.01
link give(v) hand.01 0
link give(v) give.01 7
modifier v(v)+argm-loc(pp:in)@vp[_,_] = vp[v(v) argm-loc(pp:at)] linked frequency=1
"""


@pytest.fixture(scope="module")
def patch(tmp_path_factory):
    path = tmp_path_factory.mktemp("diff") / "fix.patch"
    path.write_text(PATCH)
    return path


def test_json_has_the_changes_the_sentences_and_the_scores(
    toy_grammar_file, toy_corpus, patch, cxg_command
):
    options = ["--patch", patch, "--corpus", toy_corpus, "--parser", "gold", "--json"]
    diff = json.loads(cxg_command("diff", toy_grammar_file, *options).stdout)
    assert {key: [c["name"] for c in found] for key, found in diff["constructions"].items()} == {
        "added": ["hand.01"],
        "removed": ["send.01"],
        "reweighted": ["run.01"],
        "redefined": ["v(v)+argm-loc(pp:in)@vp[_,_]"],
    }
    assert [len(found) for found in diff["links"].values()] == [1, 2, 1]
    verdicts = {each["id"]: each["verdict"] for each in diff["corpus"]["changed"]}
    assert verdicts == {"toy:7": "better"} | {f"toy:{n}": "worse" for n in (5, 6, 8, 9)}
    assert diff["corpus"]["sign_test_p"] == pytest.approx(12 / 32)

    gold = list(cxg.read_corpus(toy_corpus))
    for side, given in (("before", None), ("after", patch)):
        grammar = cxg.load(toy_grammar_file, parser="gold", patch=given)
        totals = score(zip(gold, grammar.pipe(each.sentence for each in gold), strict=True))
        for metric, counts in totals.items():
            assert diff["corpus"]["scores"][metric][side] == counts.to_record()


def test_two_files_are_compared_in_words(
    toy_grammar_file, toy_corpus, patch, tmp_path, cxg_command
):
    cxg.load(toy_grammar_file, patch=patch).save(other := tmp_path / "other.cxg")
    options = ["--corpus", toy_corpus, "--parser", "gold"]
    output = cxg_command("diff", toy_grammar_file, other, *options).stdout
    for line in [
        "- send.01",
        "~ run.01  weight 0 -> 9",
        "~ give(v) give.01  3 -> 7",
        "after   no frame",
    ]:
        assert line in output
    assert "5 of 11 sentences changed: 1 better, 4 worse" in output
    assert "the same constructions" in cxg_command("diff", other, other).stdout
    assert "second grammar" in cxg_command("diff", other, status=2).stderr


def test_the_learned_heuristic_is_compared_feature_by_feature(toy_corpus, tmp_path):
    grammar = cxg.learn(toy_corpus, constructions="slots").grammar
    (tmp_path / "fix.patch").write_text("feature slot head=glorp : ARG0=2\nblend slot_offset=-9\n")
    added, removed, changed = compare_grammars(
        grammar, patched(grammar, tmp_path / "fix.patch")
    ).learned
    assert (added, removed) == ([("feature slot head=glorp", "ARG0=2")], [])
    assert changed == [("blend slot_offset", grammar.weights.blend.slot_offset, -9)]
    assert not compare_grammars(grammar, replace(grammar))


def test_our_own_output_is_not_taken_for_gold(toy_grammar_file, toy_corpus, tmp_path, caplog):
    grammar = cxg.load(toy_grammar_file)
    write_corpus(grammar.pipe(["I run a marathon"]), output := tmp_path / "output.jsonl")
    for corpus, warned in ((toy_corpus, False), (output, True)):
        arguments = ["diff", toy_grammar_file, toy_grammar_file, "--corpus", corpus]
        assert CliRunner().invoke(app, [*map(str, arguments)]).exit_code == 0
        assert ("not gold" in caplog.text) == warned
