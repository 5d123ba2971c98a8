"""Files and programs of earlier releases give the answers that they gave."""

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


def assert_as_released(folder, found):
    released = json.loads((folder / "answers.json").read_text())
    assert found.keys() == released.keys()
    for name in released:  # a parser's last digits depend on the processor
        assert leaves(found[name]) == pytest.approx(leaves(released[name]), abs=0.01), name


@pytest.fixture(params=["1", "2"])
def folder(request):
    return HERE / request.param


def test_grammars_patches_and_parsers(folder):
    assert_as_released(folder, answers(folder))


def test_a_text_compiles_and_saves_in_todays_format(folder, tmp_path):
    storage.save(text.load(folder / "slots.txt.xz"), tmp_path / "slots.cxg")
    assert_as_released(folder, answers(folder, tmp_path / "slots.cxg"))


@pytest.mark.parametrize("name", ["whole.cxg", "slots.cxg"])
def test_a_grammar_gets_the_way_of_derendering_that_it_lacks(folder, name):
    grammar, english = storage.load(folder / name), storage.bundled_written()
    assert grammar.tree == english.tree and next(iter(grammar.sets)) == "units"
    assert [c.parts for c in grammar.members("units")] == [
        c.parts for c in english.members("units")
    ]
