"""Our analyses, run on the scores of the paper's own 48 grammars, give what the paper reports."""

import pandas as pd
import pytest

from cxg.corpus import verbatlas
from cxg.evaluation import frame_level
from cxg.evaluation.cps import composite, cps

HEURISTICS = {"network": "EDGE-WEIGHT", "locality": "LOCAL-BINDINGS", "frequency": "FREQUENCY"}


@pytest.fixture(scope="module")
def settings(corpora):
    grammars = pd.read_csv(corpora / "paper-results" / "grammar_data.csv", index_col="grammar_nr")
    return {
        "core": grammars.learning_modes == "(CORE-ROLES)",
        "all rolesets": grammars.excluded_rolesets == "NIL",
        **{name: grammars.heuristics.str.contains(word) for name, word in HEURISTICS.items()},
    }


def results(path):
    table = pd.read_csv(path, na_values="NIL", skipinitialspace=True).dropna(subset="grammar_id")
    return table.assign(cell=table.grammar_id.astype(int), f1=100 * table.f1_score.fillna(0))


@pytest.fixture(scope="module")
def rolesets(corpora):
    table = results(corpora / "paper-results" / "frame_prediction_data.csv.xz")
    frames = {name: each.frame for name, each in verbatlas.load(corpora / "verbatlas").items()}
    return frame_level.with_frames(table.rename(columns={"frame_name": "roleset"}), frames)


@pytest.fixture(scope="module")
def frame_cps(rolesets, settings):
    return cps(frame_level.weighted_f1(rolesets, ["frame", "cell"]), settings, "frame")


@pytest.mark.parametrize(
    ("core", "all_rolesets", "expected"),
    [
        (None, None, [14.75, 2.16, -28.47]),
        (True, True, [21.09, -1.30, -27.16]),
        (True, False, [16.34, 4.52, -32.48]),
        (False, True, [15.35, 0.36, -21.38]),
        (False, False, [10.68, 5.83, -26.80]),
    ],
)
def test_cps_by_configuration(corpora, settings, core, all_rolesets, expected):
    scores = results(corpora / "paper-results" / "macro_evaluation_data.csv")
    assert len(scores) == 48
    if core is not None:
        chosen = (settings["core"] == core) & (settings["all rolesets"] == all_rolesets)
        scores = scores[scores.cell.map(chosen)]
    table = cps(scores.assign(group=0), settings, "group").set_index("setting")
    assert table.cps[list(HEURISTICS)].round(2).tolist() == expected
    assert ("core" in table.index) == (core is None)


def test_the_papers_table_4(frame_cps):
    """The paper rounds its changes to whole points before it combines them."""
    changes = frame_cps[frame_cps.frame == "REMAIN"].set_index("setting").filter(like="delta")
    scores = {name: round(composite(*row.round()), 1) for name, row in changes.iterrows()}
    assert scores == {
        "core": 12.5,
        "all rolesets": 1.0,
        "locality": 17.7,
        "network": 7.1,
        "frequency": -63.6,
    }


def test_the_heuristic_that_leads_on_a_frame(frame_cps):
    leaders = frame_level.leaders(frame_cps[frame_cps.setting.isin(list(HEURISTICS))]).round(1)
    assert leaders.loc["AFFIRM"].tolist() == ["network", 43.3]
    assert leaders.loc["COPULA"].tolist() == ["network", 37.8]
    assert leaders.loc["REQUIRE_NEED_WANT_HOPE"].tolist() == ["locality", 19.9]
    assert leaders.loc["SPEAK"].tolist() == ["locality", 15.8]
    assert leaders.loc["TAKE"].tolist() == ["frequency", 18.0]


def test_support_f1_and_groups(rolesets):
    frames = frame_level.profile(rolesets).set_index("frame")
    assert frames.support[["AFFIRM", "COPULA", "SPEAK"]].tolist() == [117204, 82296, 34042]
    assert frames.f1[["AFFIRM", "TAKE"]].round().tolist() == [67, 40]
    assert frames.group[["AFFIRM", "COPULA", "SPEAK"]].tolist() == list(frame_level.GROUPS)


def test_equal_scores_are_a_tie_and_frames_that_always_score_zero_are_low():
    rows = [("a.01", 50.0, "x"), ("a.01", 50.0, "y"), ("b.01", 0.0, "x"), ("c.01", 0.0, "y")]
    table = pd.DataFrame(rows, columns=["roleset", "f1", "system"]).assign(support=1)
    table = frame_level.with_frames(table, None)
    assert frame_level.winners(table, "system", "f1").system.tolist() == [frame_level.TIE, "x", "y"]
    higher, lower, _ = frame_level.GROUPS
    assert frame_level.profile(table).group.tolist() == [higher, lower, lower]
