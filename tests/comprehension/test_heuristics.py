import math
import os
import sys

import pytest

import cxg

SARAH = "Sarah gives Peter a new watch."


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return cxg.learn(toy_corpus, constructions="whole").grammar


def trace(grammar, heuristic, sentence=SARAH):
    [frame] = cxg.Comprehender(grammar, heuristic=heuristic).comprehend(sentence, trace=True)
    return frame.extras["trace"]


@pytest.mark.parametrize(
    ("heuristic", "values"),
    [
        ("none", [0, 0, 0]),
        ("frequency", [0.03, 0.02, 0.03]),
        ("locality", [0, -1 / 11, 0]),
        ("network", [0, math.log(2), math.log(4) + math.log(2)]),
        ("network-raw", [0, 1, 4]),
        (" Network-Raw:2 , frequency:-100", [-3, 0, 5]),
    ],
)
def test_each_step_scores_its_units_and_the_heuristic(toy, heuristic, values):
    steps = trace(toy, heuristic)["steps"]
    assert [step["kind"] for step in steps] == ["lexical", "argument_structure", "sense"]
    assert [step["shares"]["units"] for step in steps] == [2, 7, 2]
    assert [step["score"] - step["shares"]["units"] for step in steps] == pytest.approx(values)


def test_a_trace_has_the_analyses_that_lost(toy):
    found = trace(toy, "network", "She runs a company.")
    assert found["alternatives"]
    assert all(lost["score"] <= found["score"] for lost in found["alternatives"])


def test_a_function_is_a_heuristic(toy):
    def shy(step):
        return -10 * len(step.roles)

    [frame] = cxg.Comprehender(toy, heuristic=shy).comprehend("She runs a company.")
    assert [role.label for role in frame.roles] == ["ARG0"]


@pytest.mark.parametrize("name", ["mine:seven", "mine.py:seven", "registered"])
def test_a_users_heuristic_by_module_file_or_entry_point(name, toy, tmp_path, cxg_command):
    cxg.Comprehender(toy).save(tmp_path / "toy.cxg")
    (tmp_path / "mine.py").write_text("def seven(step):\n    return 7\n")
    (package := tmp_path / "mine-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[cxg.heuristics]\nregistered = mine:seven\n")
    options = ["-g", "toy.cxg", "--trace", "--heuristic", f"{name}:2"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    result = cxg_command("comprehend", SARAH, *options, cwd=tmp_path, env=environment)
    assert f"{name} +14.00" in result.stdout


@pytest.mark.parametrize(
    ("heuristic", "message"),
    [
        ("netwrok", "unknown heuristic 'netwrok': choose from learned, none"),
        ("network:much", "must be a number"),
        ("no_such_module:f", "cannot load the heuristic"),
        ("math:pi", "is not a function"),
        ("learned", "has no learned heuristic"),
        (lambda step: math.nan, "no finite number"),
        (lambda step: 1 / 0, "failed on give"),
    ],
)
def test_a_bad_heuristic_gets_a_message(toy, heuristic, message):
    with pytest.raises(cxg.CxgError, match=message):
        trace(toy, heuristic)
