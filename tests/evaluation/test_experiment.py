"""The real command, on a little of EWT, with a heuristic that lives outside the project."""

import json
import re
import shutil
import subprocess
import sys
import time
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.text import Text

import cxg
from cxg.backends import BackendSpec
from cxg.corpus.selection import Selection
from cxg.evaluation import pairing
from cxg.evaluation.experiment import figures, style
from cxg.evaluation.metrics import score

EXPERIMENT = """
title = "<script>Mine</script> & theirs"
roles = ["core", "all"]
heuristics = ["network", "frequency", "mine.py:scaled"]
curve = [0.5]
resamples = 1000

[corpora.ewt]
train = "train.gold_conll"
test = "test.gold_conll"

[systems]
"=1+<b>$oracle$" = { predictions = "oracle.jsonl" }
"""
MINE = """
import json, math, os, time
from helper import total

FACTOR = json.load(open("factor.json"))

def scaled(step):
    if os.environ.get("STALL"):
        with open("stalled", "w") as file:
            print(os.getpid(), file=file)
        time.sleep(60)
    return FACTOR * total(math.log1p(weight) for weight in step.links)
"""


def to_do(result):
    return {stage: int(n) for stage, n in re.findall(r"(?m)^([\w ]+): (\d+) to do", result.stderr)}


def table(home, name):
    return pd.read_csv(home / "out" / "tables" / f"{name}.csv")


def is_running(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return status.stdout.strip()[:1] not in ("", "Z")


@pytest.fixture(scope="module")
def story(small_ewt, tmp_path_factory, cxg_command):
    """A run that is killed while it comprehends, and the run that goes on from there."""
    home = tmp_path_factory.mktemp("experiment")
    shutil.copytree(small_ewt, home, dirs_exist_ok=True)
    cxg.corpus.write_corpus(cxg.read_corpus(home / "test.gold_conll"), home / "oracle.jsonl")
    files = {"e.toml": EXPERIMENT, "mine.py": MINE, "helper.py": "total = sum", "factor.json": "1"}
    for name, text in files.items():
        (home / name).write_text(text)
    arguments = ["experiment", home / "e.toml", "-o", home / "out"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STALL", "1")
        process = subprocess.Popen([sys.executable, "-m", "cxg", *arguments, "--jobs", "1"])
    stalled = home / "stalled"
    while process.poll() is None and not (stalled.exists() and stalled.read_text()):
        time.sleep(0.05)
    process.kill()
    process.wait(180)
    worker = stalled.read_text().strip()
    resumed = cxg_command(*arguments)
    return home, resumed, worker, lambda: cxg_command(*arguments, "-j", 1)


def test_after_a_kill_it_goes_on_and_leaves_no_worker(story):
    _, resumed, worker, _ = story
    assert "Parsing: 0 to do, 1 cached" in resumed.stderr
    assert "Learning: 0 to do, 3 cached" in resumed.stderr
    assert "Comprehending: 5 to do, 4 cached" in resumed.stderr
    assert not is_running(worker)


def test_a_cell_scores_what_learn_and_evaluate_give(story, tmp_path):
    home = story[0]
    cxg.learn(home / "train.gold_conll", constructions="whole", roles="core").save(tmp_path / "g")
    spec = BackendSpec(grammar=str(tmp_path / "g"), heuristic="frequency")
    pairs = pairing.from_backend(cxg.read_corpus(home / "test.gold_conll"), spec)
    cell = table(home, "scores").query(
        "system == 'frequency' and configuration.str.contains('core')"
    )
    assert cell[["correct", "predicted", "gold"]].to_numpy().tolist() == [
        [each.correct, each.predicted, each.gold]
        for each in score(pairs, Selection.parse("core")).values()
    ]


def test_the_verdicts(story):
    home, resumed, *_ = story
    assert re.search(r"mine.py:scaled +\+0.00 .* no clear difference", resumed.stdout)
    assert re.search(r"oracle\$ +\+\d\d\.\d\d .* better", resumed.stdout)
    pairs = table(home, "significance").query("metric == 'span'")
    assert len(pairs) == 2 * 6
    assert pairs.p_corrected.min() == pytest.approx(12 / 2401, abs=1e-6)
    assert set(pairs.same_data) == {"yes", "unknown"}
    assert "may have learned from different data" in (home / "out" / "report.html").read_text()


def test_every_table_is_there_for_a_paper(story):
    out = story[0] / "out"
    for file in (out / "tables").iterdir():
        assert "\\bottomrule" in (out / "latex" / f"{file.stem}.tex").read_text()
        assert "| --" in (out / "markdown" / f"{file.stem}.md").read_text()
    [cell] = table(story[0], "scores").query("system == 'network' and metric == 'span'")[:1].iloc
    interval = f"| network | {cell.f1:.1f} [{cell.low:.1f}, {cell.high:.1f}] |"
    assert interval in (out / "markdown" / "scores.md").read_text()


def test_the_report_stands_alone_and_names_stay_text(story):
    out = story[0] / "out"
    html = (out / "report.html").read_text()
    assert html.count("<svg") == len(figures.FIGURES)
    assert not re.search(r'<script|<b>|<link|<img|http|href="[^#]', html)
    assert "&lt;script&gt;Mine" in html
    assert "'=1+<b>$oracle$" in set(table(story[0], "scores").system)
    for name in figures.FIGURES:
        ElementTree.parse(out / "figures" / f"ewt-{name}.svg")
    assert "=1+&lt;b&gt;$oracle$" in (out / "figures" / "ewt-scores.svg").read_text()


def test_no_label_overlaps_another_or_leaves_its_figure(story):
    tables = {
        file.stem: pd.read_csv(file).drop(columns="corpus")
        for file in (story[0] / "out" / "tables").iterdir()
    }
    with style.styled():
        for name, figure in figures.draw(tables, "span"):
            drawn, draw = {}, Text.draw

            def note(text, renderer, drawn=drawn, draw=draw):
                if text.get_visible() and text.get_text():
                    drawn[text] = Text.get_window_extent(text, renderer)
                draw(text, renderer)

            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(Text, "draw", note)
                figure.draw_without_rendering()
            assert len(drawn) > 4
            for (first, one), (second, other) in combinations(drawn.items(), 2):
                assert not one.overlaps(other), (name, first, second)
            for text, box in drawn.items():
                assert figure.bbox.count_contains(box.corners()) == 4, (name, text)


def test_a_second_run_does_nothing_and_a_changed_input_is_never_served_stale(story):
    home, _, _, run = story
    report = (home / "out" / "report.html").read_bytes()
    assert not any(to_do(run()).values())
    assert (home / "out" / "report.html").read_bytes() == report

    (home / "helper.py").write_text("total = lambda values: -9 * sum(values)")
    records = map(json.loads, (home / "oracle.jsonl").read_text().splitlines())
    emptied = [json.dumps(record | {"frames": []}) for record in records]
    (home / "oracle.jsonl").write_text("\n".join(emptied))
    left = to_do(run())
    assert [left[stage] for stage in ("Parsing", "Learning", "Comprehending")] == [0, 0, 3]
    f1 = table(home, "scores").query("metric == 'span'").groupby("system").f1.mean()
    assert f1["'=1+<b>$oracle$"] == 0
    assert f1["mine.py:scaled"] < f1["network"]
    records = [json.loads(file.read_text()) for file in (home / "out" / "cache").glob("pred*")]
    assert sum(str(home / "factor.json") in record["opened"] for record in records) == 3


def test_slots_parsed_training_trees_a_sample_and_a_changed_corpus(
    toy_corpus, tmp_path, cxg_command
):
    shutil.copy(toy_corpus, train := tmp_path / "train.gold_conll")
    (tmp_path / "e.toml").write_text(
        f'constructions = "slots"\ncurve = [0.001]\n[corpora.toy]\ntrain = "{train.name}"\n'
        f'test = "{toy_corpus}"\ntrain_parser = "bundled"\nsample = 6\n'
        f'[systems]\ngold = {{ predictions = "{toy_corpus}" }}'
    )
    arguments = "experiment", tmp_path / "e.toml", "-o", tmp_path / "out", "-j", 1
    cxg_command(*arguments)
    scores = table(tmp_path, "scores").query("metric == 'sense'").set_index("system")
    assert scores.f1["gold"] == 100
    assert scores.gold["gold"] < sum(len(each.frames) for each in cxg.read_corpus(toy_corpus))
    assert scores.f1["learned"] > 0
    assert table(tmp_path, "curve").sentences.tolist() == [11]

    train.write_text(train.read_text().replace(".0", ".9"))
    assert to_do(cxg_command(*arguments))["Learning"] == 2
    scores = table(tmp_path, "scores").query("metric == 'sense'").set_index("system")
    assert scores.f1["learned"] == 0


@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "the heuristic bad.py:f failed on"), ("os._exit(3)", "ended with status 3")],
)
def test_a_heuristic_that_fails_is_named(toy_corpus, tmp_path, cxg_command, body, message):
    (tmp_path / "bad.py").write_text(f"import os\ndef f(step): {body}")
    (tmp_path / "e.toml").write_text(
        f'heuristics = "bad.py:f"\ncurve = []\n[corpora.toy]\ntrain = "{toy_corpus}"\n'
        f'test = "{toy_corpus}"\nparser = "gold"'
    )
    result = cxg_command(
        "experiment", tmp_path / "e.toml", "-o", tmp_path / "out", "-j", 1, status=1
    )
    assert "bad.py:f on toy" in result.stderr
    assert message in result.stderr
