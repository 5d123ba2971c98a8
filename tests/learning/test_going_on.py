from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, sparse

import cxg
from cxg.brackets import bracketed
from cxg.grammar import storage, text
from cxg.learning.continuing import shifts

RELEASED = Path(__file__).parents[1] / "released"
REVIEW = """\
<Stir:stir.01> [ARG1 the soup] [ARGM-MNR with a spoon].
<Stir:stir.01> [ARGM-DIR in] [ARG1 the cream].
Fluff the rice, [ARGM-TMP then] <stir:stir.01> [ARGM-DIR in] [ARG1 the almonds].
<Stir:stir.01> [ARGM-DIR in] [ARG1 the remaining ingredients].
<Stir:stir.01> [ARGM-DIR in] [ARG1 the flour].
[ARG0 She] has <spatchcocked:spatchcock.02> [ARG1 the chicken].
Do not overcook the meatballs; [ARG1 they] will continue to <cook:cook.01> [ARGM-LOC in the sauce].
<Put:put.01> [ARG2 on] [ARG1 lid] and boil.
The <report:none> is on the table.
[ARG1 The old dog] <kicked the bucket:die.01>.
"""
ORDINARY = [
    "Mary cooked the rice.",
    "She put the book on the table.",
    "He kicked the ball.",
    "The board persuaded Sarah to sell the company.",
]


def lines(system, *sentences):
    return [bracketed(each.sentence, frame) for each in system.pipe(sentences) for frame in each]


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return list(cxg.read_corpus(toy_corpus))


@pytest.fixture(scope="module")
def reviewed(bundled, tmp_path_factory):
    (path := tmp_path_factory.mktemp("review") / "recipes.brackets").write_text(REVIEW)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cxg.learning.continuing.effect.EXAMPLES", 20)
        return cxg.learn(path, grammar=bundled)


def test_what_was_reviewed_holds_and_carries_to_its_field(reviewed):
    *frames, spurious, _ = REVIEW.splitlines()
    sentences = [cxg.brackets.read(line).text for line in (*frames, spurious)]
    found = lines(reviewed, *sentences, "Stir in the butter.", "He has spatchcocked it.")
    assert {*frames} <= {*found} and not any("<report" in line for line in found)
    assert any("<Stir:stir.01>" in line and "the butter" in line for line in found)
    assert "[ARG0 He] has <spatchcocked:spatchcock.02> [ARG1 it]." in found


def test_ordinary_english_stays_as_it_was(reviewed, bundled):
    assert lines(reviewed, *ORDINARY) == lines(bundled, *ORDINARY)
    assert "spatchcock.02" not in bundled.inventory


def test_the_report_counts_what_changed(reviewed):
    report = reviewed.grammar.report["continued"]
    assert (report["sentences"], report["frames"]) == (10, 9)
    assert report["skipped"]["idioms, which cxg teach can learn"] == 1
    assert report["held_out"]["frames"] == 2 and report["examples"]["frames"] == 20
    learned = report["learned"]
    assert (learned["wrong_after"], learned["broken"]) == (1, 0)
    assert learned["mended"] == learned["wrong_before"] - 1 > 0


@pytest.mark.parametrize(
    "options", [{"constructions": "whole"}, {"constructions": "whole", "roles": "core"}, {}]
)
def test_the_counts_are_those_of_learning_all_at_once(toy, dev, options):
    def counts(system):
        return {name: c.frequency for name, c in system.inventory.items()}, [
            *system.network.links()
        ]

    first, second = toy, [gold for gold in dev[:8] if len(gold.tokens) < 30]
    went_on = cxg.learn(second, grammar=cxg.learn(first, **options))
    assert counts(went_on) == counts(cxg.learn(first + second, **options))


def test_a_new_grammar_survives_its_file_and_its_text(toy, dev, tmp_path):
    new = cxg.learn(dev[:10], grammar=cxg.learn(toy))
    new.save(tmp_path / "new.cxg")
    with open(tmp_path / "new.txt", "w", encoding="utf-8") as file:
        text.dump(new.grammar, file)
    sentences = [gold.sentence for gold in dev[:20]]
    grammars = new.grammar, storage.load(tmp_path / "new.cxg"), text.load(tmp_path / "new.txt")
    first, *others = (list(cxg.Comprehender(g, parser="gold").pipe(sentences)) for g in grammars)
    assert others == [first, first]


@pytest.mark.parametrize("name", ["1/slots.cxg", "1/whole.cxg", "2/slots.cxg", "2/whole.cxg"])
def test_a_released_grammar_goes_on_under_its_patch(name, dev):
    path = RELEASED / name
    old = cxg.load(path, patch=path.with_name("fix.patch") if "slots" in name else None)
    new = cxg.learn(dev[:8], grammar=old)
    learned = new.grammar.report["continued"]["learned"]
    assert learned["wrong_after"] < learned["wrong_before"] / 2
    for each in old.inventory.values():
        now = new.inventory[each.name]
        assert (
            replace(now, frequency=each.frequency, examples=each.examples, sentences=each.sentences)
            == each
        )


def test_a_patch_stands_against_the_corpus(toy, tmp_path):
    cxg.learn(toy).save(tmp_path / "toy.cxg")
    (tmp_path / "fix.patch").write_text("frame donate.01 give(v) like=give.01\n")
    old = cxg.load(tmp_path / "toy.cxg", patch=tmp_path / "fix.patch", parser="gold")
    new = cxg.learn(toy, grammar=old)
    sentences = [gold.sentence for gold in toy]
    assert lines(new, *sentences) == lines(old, *sentences)
    assert any("donate.01" in line for line in lines(new, *sentences))


def test_the_command_says_that_there_is_no_gain(toy, toy_corpus, tmp_path, cxg_command):
    cxg.learn(toy_corpus).save(old := tmp_path / "toy.cxg")
    result = cxg_command("learn", toy_corpus, "-g", old, "-o", tmp_path / "new.cxg")
    assert "No gain on new sentences" in result.stdout
    assert "has learned from toy.gold_conll before" in result.stderr
    assert cxg.load(tmp_path / "new.cxg").inventory["give.01"].frequency == 6
    for options, cause in [
        (["-g", old, "-o", old], "would be overwritten"),
        (["-g", old, "--roles", "core", "-o", "x.cxg"], "keeps the grammar's own"),
        (["--patch", "fix.patch", "-o", "x.cxg"], "give that with -g"),
    ]:
        assert cause in cxg_command("learn", toy_corpus, *options, status=2, cwd=tmp_path).stderr


def test_a_corpus_without_frames_is_refused(toy):
    with pytest.raises(cxg.CxgError, match="nothing to learn"):
        cxg.learn([replace(gold, frames=()) for gold in toy], grammar=cxg.learn(toy))


def test_the_shifts_are_those_of_a_plain_search():
    random = np.random.default_rng(0)
    having, scores = random.random((6, 12)) < 0.4, random.normal(size=12)
    right, trust = np.eye(4)[[0, 2, 3, 1], :3], np.array([1, 0.5, 2, 1])  # 3 is no option
    pull = random.random(6) + 0.5

    def cost(moves):
        odds = np.exp(scores + moves @ having).reshape(4, 3)
        chosen = (odds * right).sum(1) + (right.sum(1) == 0)
        return -trust @ np.log(chosen / (1 + odds.sum(1))) + pull @ moves**2 / 2

    firsts = np.arange(12) % 3 == 0
    options = shifts.Options(None, None, firsts, scores, right.ravel(), trust.repeat(3), None)
    found = shifts._shifts(options, sparse.csr_array(having.astype(np.float32)), pull)
    assert found == pytest.approx(optimize.minimize(cost, np.zeros(6)).x, abs=0.03)


def test_a_dependency_grammar_goes_on_from_its_own_kind_of_trees(corpora, toy):
    def first(name, count):
        return [*islice(cxg.read_corpus(corpora / "dependency" / name / "train.conll09.xz"), count)]

    finnish = first("fi-propbank", 100)
    old = cxg.learn(finnish[:30])
    report = cxg.learn(finnish[30:], grammar=old).grammar.report["continued"]
    assert report["learned"]["wrong_after"] < report["learned"]["wrong_before"] / 5
    for corpus, grammar, cause in [
        (toy, old, "of another kind"),
        (finnish[:5], cxg.learn(toy), "of another kind"),
        (first("ja-wikipedia", 5), old, "not those that the grammar learned from"),
    ]:
        with pytest.raises(cxg.CxgError, match=cause):
            cxg.learn(corpus, grammar=grammar)
