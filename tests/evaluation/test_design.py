import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.errors import InputError
from cxg.evaluation.experiment.design import read_design

SHIPPED = Path(__file__).parents[2] / "eval" / "experiments"
CORPUS = '[corpora.c]\ntrain = "a"\ntest = "b"\n'


def design(folder, text):
    (folder / "e.toml").write_bytes(text.encode())
    return read_design(folder / "e.toml")


@pytest.mark.parametrize(
    ("name", "cells"),
    [("ewt", 16), ("ontonotes", 16), ("ontonotes-skeletons", 16), ("backends", 4)],
)
def test_the_shipped_experiments(name, cells, monkeypatch):
    monkeypatch.setenv("CXG_CORPORA", "corpora")
    monkeypatch.setenv("CXG_ONTONOTES", "ontonotes")
    assert sum(cell.share == 1 for cell in read_design(SHIPPED / f"{name}.toml").cells()) == cells


def test_a_file_as_people_type_it(tmp_path):
    clean = design(tmp_path, 'roles = ["core"]\nexclude = [""]\nmetric = "paper"\n' + CORPUS)
    messy = '\ufeff# mine\nRoles = "CORE"\n\n\tEXCLUDE = "None"\nmetric = "Paper "\n' + CORPUS
    assert design(tmp_path, messy.replace("\n", "\r\n")) == clean


def test_names_and_the_baseline(tmp_path):
    text = 'constructions = ["whole", "slots"]\nheuristics = ["learned", "network", "/a/b.py:f"]\n'
    found = design(tmp_path, text + CORPUS + '[systems]\nn = { backend = "neural" }')
    assert [system.name for system in found.systems] == [
        *("whole/network", "whole/b.py:f", "slots/learned", "slots/network", "slots/b.py:f", "n")
    ]
    assert found.baseline == "whole/network"


def test_a_relative_variable_starts_where_the_user_stands(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATA", "data")
    found = design(tmp_path, CORPUS.replace('"a"', '"$DATA/a"'))
    assert found.corpora["c"].train == str(tmp_path / "data" / "a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "e.toml: no corpus"),
        ("roles = core", "not TOML: Invalid value (at line 1"),
        ('# x\nheuristic = "none"\n' + CORPUS, ":2: unknown key 'heuristic': choose from"),
        (CORPUS + 'heuristics = ["none"]', ":4: unknown key 'heuristics': heuristics must stand"),
        (CORPUS + 'sample = "4"', ":4: sample must be a whole number"),
        (CORPUS + "sample = true", ":4: sample must be a whole number"),
        ('roles = ["some"]\n' + CORPUS, ":1: roles cannot be 'some'"),
        ('exclude = ["be"]\n' + CORPUS, ":1: cannot exclude 'be'"),
        ("heuristics = []\n" + CORPUS, ":1: heuristics must be a list of one or more"),
        ('heuristics = ["none", "None"]\n' + CORPUS, ":1: two systems are named none"),
        ('heuristics = ["learned"]\n' + CORPUS, ":1: the heuristic learned needs"),
        ('baseline = "none"\n' + CORPUS, ":1: baseline cannot be 'none': choose from network"),
        ("curve = [10]\n" + CORPUS, ":1: curve takes shares"),
        ("resamples = 10_000_000\n" + CORPUS, ":1: resamples must be from"),
        (CORPUS.replace('"b"', '"$NO_SUCH/b"'), ":3: the environment variable NO_SUCH is not set"),
        (CORPUS.replace(".c", '."../c"'), ":1: '../c' will name files"),
        ('[corpora.c]\ntest = "b"', ":1: nothing to run on c"),
        (CORPUS + '[systems]\nx = "x.jsonl"', ":5: x must be a table"),
        (CORPUS + '[systems]\nx = { model = "m" }', ":5: model needs backend neural"),
        (
            CORPUS + CORPUS.replace(".c", ".d") + '[systems]\nx = { predictions = "x" }',
            ":8: say which corpus x predicts",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        design(tmp_path, text)


KEYS = "constructions roles exclude heuristics metric baseline curve seed corpora systems"
MORE = (
    "corpora.c.test corpora.c.train corpora.c.sample systems.s systems.s.corpus systems.s.backend"
)
VALUES = ['"slots"', '"c"', '""', "-1", "0.5", "true", "[]", "[0.5]", '["core", 1]', "{}", "[{}]"]


@given(
    st.dictionaries(st.sampled_from(f"{KEYS} {MORE}".split()), st.sampled_from(VALUES), max_size=3)
)
def test_any_values_give_cells_or_a_message(tmp_path_factory, values):
    values = {"corpora.c.train": '"a"', "corpora.c.test": '"b"'} | values
    text = "".join(f"{key} = {value}\n" for key, value in values.items())
    try:
        assert list(design(tmp_path_factory.getbasetemp(), text).cells())
    except InputError as error:
        assert str(error.path).endswith("e.toml")
