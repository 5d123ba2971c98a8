"""Files and programs of an earlier release give the answers that they gave."""

import json
import runpy
from pathlib import Path

import pytest

from cxg.grammar import storage, text

HERE = Path(__file__).parent
answers = runpy.run_path(HERE / "programs.py")["answers"]


def leaves(value):
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return [len(value), *(leaf for each in value for leaf in leaves(each))]
    return [value]


def assert_as_released(found):
    released = json.loads((HERE / "answers.json").read_text())
    assert found.keys() == released.keys()
    for name in released:  # a parser's last digits depend on the processor
        assert leaves(found[name]) == pytest.approx(leaves(released[name]), abs=0.01), name


def test_grammars_patches_and_parsers():
    assert_as_released(answers())


def test_a_text_compiles_and_saves_in_todays_format(tmp_path):
    storage.save(text.load(HERE / "slots.txt.xz"), tmp_path / "slots.cxg")
    assert_as_released(answers(tmp_path / "slots.cxg"))
