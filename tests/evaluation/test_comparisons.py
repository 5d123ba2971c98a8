import shutil
from dataclasses import replace

import pandas as pd
import pytest

import cxg
from cxg.errors import InputError
from cxg.evaluation.experiment import page, tables, training, typesetting
from cxg.evaluation.experiment.design import read_design
from cxg.evaluation.experiment.grid import Outcome
from cxg.evaluation.experiment.latex import latex

TWELVE = 'resamples = 1000\n[corpora.c]\ntest = "t"\n[systems]\n' + "".join(
    f's{number} = {{ predictions = "p" }}\n' for number in range(12)
)


@pytest.fixture
def design(tmp_path):
    def design(text):
        (tmp_path / "e.toml").write_text(text)
        return read_design(tmp_path / "e.toml")

    return design


def scored(design):
    """s1 finds all three roles of each sentence, and the others two."""
    counts = {True: [[3, 3, 3]] * 30, False: [[2, 3, 3]] * 30}
    outcomes = [
        Outcome(cell, {"sentences": {"span": counts[cell.system.name == "s1"]}}, 0, 0, {}, False)
        for cell in design.cells()
    ]
    scores, pairs = tables._scores(outcomes, design)
    return {"scores": scores, "significance": pairs.assign(same_data="yes")}


def test_a_large_gain_is_clear_among_66_pairs(design):
    pairs = scored(design(TWELVE))["significance"]
    clear = pairs[pairs.verdict != tables.NO_DIFFERENCE]
    assert (len(pairs), set(clear.system), len(clear)) == (66, {"s1"}, 11)


def test_only_the_named_comparisons_are_tested_and_corrected_for(design):
    named = design('comparisons = ["S1", ["s2", "s1"], ["s1", "s2"]]\n' + TWELVE)
    results = scored(named)
    assert results["significance"].p_corrected.tolist() == pytest.approx([2 / 1001] * 2)
    shown = page.foremost(results, named)[1][["system", "other", "verdict"]]
    assert shown.to_numpy().tolist() == [["s1", "s0", "better"], ["s2", "s1", "worse"]]


@pytest.mark.parametrize(
    "value, message",
    [
        ('[["s1", "s13"]]', ":1: comparisons cannot be 's13': choose from s0, s1"),
        ('[["s1", "s2", "s3"]]', ":1: each of comparisons must be one system"),
        ('"s0"', "besides the baseline"),
        ("[]", "a list of one or more"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(design, value, message):
    with pytest.raises(InputError, match=message):
        design(f"comparisons = {value}\n{TWELVE}")


def test_training_data_is_told_apart_by_content(design, toy_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(toy_corpus, "renamed.gold_conll")
    (tmp_path / "half.gold_conll").write_text(toy_corpus.read_text().partition("\n\n")[0])
    for name in "renamed", "half":
        cxg.learn(f"{name}.gold_conll", constructions="whole").save(f"{name}.cxg")
    systems = design(
        '[corpora.c]\ntrain = "a"\ntest = "b"\n[systems]\n'
        'same = { grammar = "renamed.cxg" }\nless = { grammar = "half.cxg" }\n'
        'theirs = { predictions = "p" }\nours = { predictions = "p", learned_from = "train" }\n'
        'big = { backend = "neural", learned_from = "OntoNotes" }'
    ).systems
    data = training.training_data(systems, str(toy_corpus))
    answers = [training.same_data(data["network"], each) for each in data.values()]
    assert answers == ["yes", "yes", "no", "unknown", "yes", "no"]
    caveat = training.caveat(data)
    assert "systems learned from different data" in caveat
    assert "network, same, ours from toy.gold_conll; less from half.gold_conll (" in caveat
    assert "may have" in training.caveat({name: data[name] for name in ("network", "theirs")})
    assert training.caveat({name: data[name] for name in ("network", "same", "ours")}) is None


def test_a_paper_gets_intervals(design):
    results = {"c": scored(replace(design(TWELVE), comparisons=[("s0", "s1")]))}
    scores, pairs = (typesetting.printed(n, results, "span") for n in ("scores", "significance"))
    assert "| system | span |\n| --- | --: |\n| s0 | 66.7 [66.7, 66.7] |" in (
        typesetting.markdown(scores)
    )
    assert "(corpus: c; configuration: all roles, all rolesets; metric: span)" in pairs.caption
    row = r"s0 & s1 & $-$33.33 {[}$-$33.33, $-$33.33] & \textless{} 0.001 & worse & yes \\"
    assert row in latex(pairs, "significance")


def test_names_stay_text_and_a_long_table_breaks_across_pages():
    table = pd.DataFrame({"system": ["[a_b]\n\\input{x} & 5% | <b>*"] * 41, "frames": 1})
    printed = typesetting.printed("leaders", {"c": {"leaders": table}}, "span")
    source = latex(printed, "leaders")
    assert r"{[}a\_b] \textbackslash{}input\{x\} \& 5\% \textbar{} \textless{}b" in source
    assert r"\begin{longtable}{lr}" in source
    assert r"| [a\_b] \\input{x} \& 5% \| \<b>\* | 1 |" in typesetting.markdown(printed)
