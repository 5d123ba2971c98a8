"""Named constructions and constellations: the grammar's counts are those of a search."""

import json
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest
from typer.testing import CliRunner

import cxg
from cxg.brackets import read
from cxg.cli.main import app
from cxg.constructions.construction import Kind
from cxg.errors import CxgError
from cxg.grammar.patch import patched
from cxg.grammar.written import with_written
from cxg.learning.instances import with_instances
from cxg.parser.parsing import GoldParser
from cxg.workbench.constructicon import describe, find, suggestions
from cxg.workbench.diff import compare_grammars
from cxg.workbench.naming import Namer, named_constructions
from cxg.workbench.network import words_sharing
from cxg.workbench.search import Concordancer, search
from cxg.workbench.units import units_of
from cxg.workbench.verbs import verb

DOUBLE_OBJECT = "arg0(np)+v(v)+arg2(np)+arg1(np)@active[_,_,_,_]"


@pytest.fixture(scope="module")
def golds(corpora):
    return list(islice(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"), 250))


@pytest.fixture(scope="module")
def counted(bundled, golds):
    """The bundled grammar, with its whole frames counted on a small corpus."""
    parses = GoldParser().parse([gold.sentence for gold in golds])
    return with_instances(bundled.grammar, zip(golds, parses, strict=True))


def test_verbs_and_instances_are_counted_as_a_search_counts_them(counted, golds):
    corpus, namer = Concordancer(golds), Namer(counted)
    constellations = [c for c in counted.inventory.values() if c.kind is Kind.CONSTELLATION]
    known = {c.roleset for c in counted.inventory.values()}
    assert counted.inventory["ditransitive"].frequency > 5
    for construction in [*named_constructions(counted).values(), *constellations[::8]]:
        record = describe(counted, construction)
        found = corpus.search(record["pattern"], namer=namer)
        verbs = Counter(hit.frame.lemma for hit in found.hits if hit.frame.roleset in known)
        assert found.frames == record["frequency"], construction.name
        assert {verb["lemma"]: verb["count"] for verb in record["verbs"]} == verbs
        wholes = Counter(n for hit in found.hits for n in hit.frame.constructions if "@" in n)
        if construction.written:
            assert {each["name"]: each["count"] for each in record["instances"]} == wholes


def test_words_and_slots_keep_a_sentence_in_which_they_apply(counted, golds):
    corpus, namer, ids = Concordancer(golds), Namer(counted), {gold.id for gold in golds}
    parts = [c for c in counted.inventory.values() if c.slot or c.kind is Kind.LEXICAL]
    illustrated = [c for c in parts if c.sentences and c.examples[0] in ids]
    assert {"say(v)", "v(v)+arg1(np)@vp[_,_]"} <= {c.name for c in illustrated}
    for construction in [c for c in illustrated if c.slot]:
        hits = corpus.search(construction.name, namer=namer).hits
        marked = read(*construction.sentences)
        found = {(hit.frameset.id, hit.frame.roleset) for hit in hits}
        assert (*construction.examples, marked.predicate.name) in found, construction.name


def test_every_verb_of_a_named_construction_lists_it_with_the_same_count(bundled):
    grammar = bundled.grammar
    for name in ("ditransitive", "caused-motion", "way"):
        for row in describe(grammar, grammar.inventory[name])["verbs"]:
            named = verb(grammar, row["lemma"], [], namer=None)["named"]
            assert {"name": name, "count": row["count"]} in named


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ditransitve", "ditransitive"), ("cuased motion", "caused-motion"), ("pursuade", "persuade")],
)
def test_a_misspelt_name_gets_a_suggestion(bundled, typed, meant):
    assert not find(bundled.grammar, typed) and suggestions(bundled.grammar, typed)[0] == meant


def test_the_two_commands_print_the_same_verbs(toy_corpus, tmp_path):
    toy = list(cxg.read_corpus(toy_corpus))
    parses = GoldParser().parse([gold.sentence for gold in toy])
    grammar = with_written(cxg.learn(toy).grammar)
    grammar = with_instances(grammar, zip(toy, parses, strict=True))
    cxg.Comprehender(grammar).save(path := str(tmp_path / "toy.cxg"))

    def run(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    shown = run("inspect", path, "--find", "ditransitive")
    found = run("search", "Ditransitive", str(toy_corpus), "-g", path)
    assert "Verbs: give 1, tell 1" in shown and "Lemmas: give 1, tell 1" in found
    for part in ("frequency 2", "X causes Y to receive Z", "recipient: ?y", DOUBLE_OBJECT):
        assert part in shown
    assert "[ARG0 I] <tell:tell.01> [ARG2 my sister] [ARG1 a story]" in shown
    record = json.loads(run("inspect", path, "--find", "ditransitive", "--json"))["construction"]
    results = json.loads(run("search", "ditransitive", str(toy_corpus), "-g", path, "--json"))
    assert record["verbs"] == results["lemmas"]
    assert results["hits"][0]["frame"]["constructions"] == [
        DOUBLE_OBJECT,
        "double-object",
        "ditransitive",
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "arg0(np) v(v) arg2(np) arg1(np)",
        "v(v) arg1(np) arg2(pp:to) ...",
        "arg1(np) v(v) arg2(adjp)",
    ],
)
def test_the_words_of_a_pattern_are_those_that_a_search_finds(counted, golds, pattern):
    words = {word.category: word.weight for word in words_sharing(counted, pattern)}
    found = search(pattern, golds, namer=Namer(counted))
    assert words and words == {f"{lemma}(v)": count for lemma, count in found.lemmas.items()}


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("arg0(np) v arg1(np) arg2(pp:banana)", "none with that preposition"),
        ("arg0(np) v arg1(np) argm-tmp", "cxg search counts that"),
        ("v arg1=money", "cxg search counts that"),
        ("agr0(np) v", "did you mean arg0"),
    ],
)
def test_a_pattern_that_was_not_counted_says_why(bundled, pattern, cause):
    with pytest.raises(CxgError, match=cause):
        words_sharing(bundled.grammar, pattern)


def test_a_name_combines_with_terms_and_a_slip_is_pointed_out(bundled, toy_corpus):
    toy, namer = list(cxg.read_corpus(toy_corpus)), Namer(bundled.grammar)
    assert search("ditransitive arg1=story", toy, namer=namer).rolesets == [("tell.01", 1)]
    assert "did you mean ditransitive?" in search("ditransitve", toy, namer=namer).hint
    assert "No frame has the construction way" in search("way", toy, namer=namer).hint
    worded = [replace(toy[0], frames=(replace(toy[0].frames[0], roleset="middle.01"),))]
    assert "middle.* finds the word" in search("middle", worded, namer=namer).hint
    assert search("middle.*", worded, namer=namer).frames == 1


def test_our_own_output_is_found_by_the_names_that_it_records(bundled):
    output = list(bundled.pipe(["She put the book on the shelf.", "She sleeps."]))
    [hit] = search("caused-motion", output, namer=Namer(bundled.grammar)).hits
    assert hit.frame is output[0].frames[0]


def test_descriptions_are_searched_and_a_word_is_not_a_clause_construction(bundled):
    assert find(bundled.grammar, "double object")[0].name == "double-object"
    assert find(bundled.grammar, "Caused motion")[0].name == "caused-motion"
    assert words_sharing(bundled.grammar, "caused motion")[0].weight > 0


def test_units_show_the_functions_that_clause_constructions_gave(bundled):
    rows = units_of("The beans were spilled by the clerk.", bundled.parser, bundled.grammar)
    [functions] = [row.functions for row in rows if row.lemma == "spill"]
    assert "voice=passive" in functions and "object=“the beans”" in functions


def test_a_diff_sees_a_changed_word_class(bundled, tmp_path):
    (tmp_path / "fix.patch").write_text("class moving zoom\n")
    diff = compare_grammars(bundled.grammar, patched(bundled.grammar, tmp_path / "fix.patch"))
    assert diff and diff.to_record()["settings"]["changed"] == ["class moving"]
