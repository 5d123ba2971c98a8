"""Several patches apply in order, wherever one is taken."""

import json
import shutil

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import cxg
from cxg.backends import BackendSpec
from cxg.batch.job import Job
from cxg.cli.main import COMMANDS, app
from cxg.evaluation.experiment.design import read_design

BOTH = ["--patch", "a.patch", "--patch", "b.patch"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, toy_corpus):
    monkeypatch.chdir(tmp_path)
    shutil.copy(toy_corpus, "toy.gold_conll")
    cxg.learn(toy_corpus, constructions="whole").save("toy.cxg")
    (tmp_path / "a.patch").write_text('roleset give.01 "first"\nroleset tell.01 "first"\n')
    (tmp_path / "b.patch").write_text('roleset tell.01 "second"\n')


def said(grammar):
    return [grammar.grammar.rolesets[name].description for name in ("give.01", "tell.01")]


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_the_later_patch_wins_and_the_earlier_stays():
    assert said(cxg.load("toy.cxg", patch=["a.patch", "b.patch"])) == ["first", "second"]
    assert said(cxg.load("toy.cxg", patch=("b.patch", "a.patch"))) == ["first", "first"]


def test_every_command_that_takes_a_patch_takes_several(tmp_path):
    commands = [get_command(app).get_command(None, name) for name in COMMANDS]
    options = [each for command in commands for each in command.params if "--patch" in each.opts]
    assert len(options) >= 9 and all(option.multiple for option in options)
    run("export", "toy.cxg", *BOTH, "-o", "toy.txt")
    text = (tmp_path / "toy.txt").read_text()
    assert "give.01 first" in text and "tell.01 second" in text


def test_comprehend_takes_both(cxg_command):
    options = "-g", "toy.cxg", "-i", "toy.gold_conll", "--parser", "gold", "-f", "jsonl"
    records = map(json.loads, cxg_command("comprehend", *options, *BOTH).stdout.splitlines())
    found = {f["roleset"]: f.get("description") for each in records for f in each["frames"]}
    assert (found["give.01"], found["tell.01"]) == ("first", "second")


def test_a_lesson_goes_to_the_last(tmp_path):
    before = (tmp_path / "a.patch").read_text()
    run("teach", "-g", "toy.cxg", *BOTH, "[ARG0 She] <gave:give.01> [ARG2 him] [ARG1 a hat].")
    grammar = cxg.load("toy.cxg", patch=["a.patch", "b.patch"])
    grammar.teach("[ARG0 He] <gave:give.01> [ARG2 her] [ARG1 a pen].")
    assert said(grammar) == ["first", "second"]
    assert (tmp_path / "a.patch").read_text() == before
    assert (tmp_path / "b.patch").read_text().count("example:") == 2


def test_each_travels_to_a_worker_and_their_order_counts_for_a_resume():
    job, other = (Job(BackendSpec(patch=BOTH[1::2][::step]), "jsonl") for step in (1, -1))
    moved = job.moved({key: f"there/{path}" for key, path in job.paths().items()})
    assert moved.spec.patch == ("there/a.patch", "there/b.patch")
    assert job.identity()["--patch"] == other.identity()["--patch"][::-1]


def test_an_experiment_takes_one_or_a_list(tmp_path):
    systems = 'one = { patch = "a.patch" }\ntwo = { patch = ["a.patch", "b.patch"] }'
    (tmp_path / "e.toml").write_text(f'[corpora.c]\ntest = "t"\n[systems]\n{systems}')
    patches = [system.spec.patch for system in read_design(tmp_path / "e.toml").systems]
    assert patches == [("a.patch",), ("a.patch", "b.patch")]


def test_the_bundled_grammar_may_be_named(cxg_command):
    assert "sleep.01" in cxg_command("comprehend", "Sarah sleeps.", "-g", "bundled").stdout
