"""The engine alone, on grammars that have nothing to do with PropBank."""

import io
import re
from pathlib import Path

import pytest

from cxg.errors import CxgError
from cxg.fcg import plain
from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure
from cxg.grammar import text

ROOT = Path(__file__).parents[2]


@pytest.fixture
def grammar(tmp_path):
    def read(*lines):
        (tmp_path / "grammar.txt").write_text("\n".join(lines))
        return text.load(tmp_path / "grammar.txt")

    return read


def applied(grammar, words):
    structure = InitialStructure.of_words(words.split())
    plain.apply(grammar, structure)
    return structure


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("these dogs", [("plural",)]),
        ("the cat", [("singular",)]),
        ("this sheep those sheep", [("singular",), ("plural",)]),
        ("the sheep", [()]),
        ("these dog", []),
        ("a cats", []),
    ],
)
def test_noun_phrases_agree(words, numbers):
    structure = applied(text.load(ROOT / "grammars" / "agreement.txt"), words)
    phrases = [unit for unit in structure.units if "noun-phrase" in unit.values("category")]
    assert [phrase.values("number") for phrase in phrases] == numbers
    assert sum(bool(word.values("phrase")) for word in structure.words) == len(numbers)


def test_the_manuals_example_prints_what_it_says(monkeypatch, capsys):
    page = (ROOT / "docs" / "constructions.md").read_text("utf-8")
    code, output = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.DOTALL).groups()
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out == output


def test_a_failed_merge_leaves_no_trace(grammar):
    clash = grammar("construction clash ?w word=a => ?w seen=yes size=big size=small")
    assert applied(clash, "a").words[0].features == {}


def test_a_construction_builds_on_another_in_whichever_order_they_are_written(grammar):
    lines = [
        "construction spread ?w previous.lit=yes => ?w lit=yes",
        "construction relay ?w next.lit=yes => ?w warm=yes",
        "construction spark ?w word=b => ?w lit=yes",
    ]
    for order in (lines, lines[::-1]):
        words = applied(grammar(*order), "a b c d").words
        assert [sorted(word.features) for word in words] == [
            ["warm"], ["lit", "warm"], ["lit", "warm"], ["lit"]
        ]  # fmt: skip


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (["construction grow ?w kind=seed => ?new kind=seed from=?w"], "grow kept"),
        (
            [
                "construction hen ?w kind=seed => ?new kind=hen from=?w",
                "construction egg ?w kind=hen => ?new kind=seed from=?w",
            ],
            "egg, hen kept",
        ),
        (["construction nest ?w kind=?k => ?w kind+=more(?k)"], "nest kept"),
        (["construction double ?w kind=?k => ?w kind+=p(?k,?k)"], "double kept"),
        (
            [
                "construction tick ?w kind=?k => ?w echo+=p(?k,?k)",
                "construction tock ?w echo=?k => ?w kind+=q(?k,?k)",
            ],
            "tick, tock kept",
        ),
    ],
)
def test_an_endless_grammar_is_stopped_and_named(grammar, lines, named):
    endless = grammar("construction sow ?w word=a => ?w kind=seed", *lines)
    with pytest.raises(CxgError, match=f"for ever.*: {named}"):
        applied(endless, "a b")
    with pytest.raises(CxgError, match=f"for ever.*: {named}"):
        Stages(endless, patience=0).apply(
            "corrections", InitialStructure.of_words(["a", "b"]).units
        )


@pytest.mark.parametrize("once", ["once", ""])
@pytest.mark.parametrize(
    "parts",
    [
        "?t leaf=?a leaf=?b leaf=?c leaf=?d leaf=?e leaf=?f leaf=?g => ?t seen=yes",
        "?t child=?a child=?b child=?c child=?d child=?e child=?f ?f lemma=none => ?t seen=yes",
        f"?t {'leaf.parent.' * 7}lemma=none => ?t seen=yes",
        "?t leaf=?a leaf=?b leaf=?c => ?t seen+=all(?a,?b,?c)",
    ],
)
def test_a_construction_that_explodes_is_refused_and_named(grammar, parts, once):
    huge, words = grammar(f"set all {once}", f"construction huge {parts}"), ["a"] * 20
    with pytest.raises(CxgError, match=r"huge explodes|huge kept"):
        applied(huge, " ".join(words))
    with pytest.raises(CxgError, match=r"huge explodes|huge kept"):
        Stages(huge, patience=0).apply("all", InitialStructure.of_words(words).units)


def test_a_written_grammar_reads_back(grammar):
    for path in ("agreement.txt", "english"):
        first = text.load(ROOT / "grammars" / path)
        text.dump(first, file := io.StringIO())
        second = grammar(file.getvalue())
        assert list(second.inventory.items()) == list(first.inventory.items())
        assert (list(second.sets.items()), second.classes, second.tree) == (
            list(first.sets.items()),
            first.classes,
            first.tree,
        )
