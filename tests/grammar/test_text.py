import io
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxg
from cxg.constructions.construction import Construction, Kind
from cxg.constructions.forms import Form, UnitPattern
from cxg.errors import InputError
from cxg.fcg.network import CategorialNetwork
from cxg.fcg.units import WORD_FEATURES
from cxg.frames import Roleset
from cxg.grammar import storage, text
from cxg.grammar.grammar import Grammar
from cxg.grammar.storage import with_units
from cxg.grammar.text.notation import read_form, write_form
from cxg.grammar.text.reader import edited
from cxg.grammar.weights import Blend, Table, Weights

TOY_TEXT = Path(__file__).parents[2] / "grammars" / "toy.txt"
NOTHING = Grammar({}, CategorialNetwork.of({}))


def written(grammar):
    text.dump(grammar, file := io.StringIO())
    return file.getvalue()


def read(content):
    return edited(NOTHING, enumerate(io.StringIO(content), 1), "grammar.txt")


def contents(grammar):
    """Everything in a grammar, by means that the text format does not use."""
    weights = grammar.weights
    tables = [
        ({feature: w for feature, w in table.features() if w}, table.labels, table.heuristics)
        for table in ((weights.senses, weights.slots) if weights else ())
    ]
    return (
        list(grammar.inventory.items()),
        list(grammar.network.links()),
        {name: roleset[:3] for name, roleset in grammar.rolesets.items()},
        *(grammar.recipe, grammar.report, weights and (weights.blend, weights.eventive), tables),
    )


awkward = st.text(" \t\n\u2028\xa0\"'“#=:,()[]\\_*@|vé0", min_size=1, max_size=5)
words = awkward | st.sampled_from(["give", "up", "v", "arg0", "the bucket", "functions", "slot"])
labels = st.sampled_from(["ARG0", "ARGM-TMP", "R-ARG1", "C-V", "V", "Agent", "a b"])


@st.composite
def forms(draw):
    parents, spine = [-1], [0]
    for index in range(1, draw(st.integers(1, 6))):
        del spine[draw(st.integers(1, len(spine))) :]
        parents.append(spine[-1])
        spine.append(index)
    leaves = [index for index in range(len(parents)) if index not in parents]
    evoker = draw(st.sampled_from(leaves))
    features = st.dictionaries(st.sampled_from(WORD_FEATURES), words, max_size=2)
    units = [
        UnitPattern(parent, draw(st.just("np") | words), tuple(draw(features).items()))
        for parent in parents
    ]
    roles = [(leaf, draw(labels)) for leaf in leaves if leaf != evoker and draw(st.booleans())]
    return Form(tuple(units), evoker), tuple(roles)


@st.composite
def constructions(draw):
    form, roles = draw(forms())
    kind = draw(
        st.sampled_from(
            [Kind.LEXICAL, Kind.SENSE, Kind.ARGUMENT_STRUCTURE, *[Kind.MODIFIER] * bool(roles)]
        )
    )
    can_be_slot = bool(roles) and kind in (Kind.ARGUMENT_STRUCTURE, Kind.MODIFIER)
    name = draw(words | st.just(write_form(form, roles)))
    return Construction(
        *(name, kind, form, draw(st.booleans()), can_be_slot and draw(st.booleans())),
        category=draw(st.none() | st.just(name) | words),
        roleset=draw(st.just(name) | st.just("make.LV")) if kind is Kind.SENSE else None,
        roles=roles,
        frequency=draw(st.integers(0, 9)),
        weight=draw(st.floats(-1e9, 1e9)),
        examples=tuple(draw(st.lists(words, max_size=2))),
    )


@st.composite
def tables(draw, names):
    templates = st.sampled_from([("head",), ("short path", "side"), ("ARG0 function", "b", "c")])
    features = templates.flatmap(lambda t: st.tuples(*[st.tuples(st.just(a), words) for a in t]))
    hundredths = st.integers(-32767, 32767).map(lambda n: n / 100)
    weights = st.dictionaries(st.sampled_from(names), hundredths, min_size=1)
    mixes = st.lists(st.floats(-9, 9), min_size=3, max_size=3)
    heuristics = draw(st.dictionaries(st.sampled_from(["", "give.01"]), mixes))
    return Table.of(draw(st.dictionaries(features, weights, max_size=4)).items(), names, heuristics)


@st.composite
def grammars(draw):
    found = draw(st.lists(constructions(), min_size=1, max_size=4, unique_by=lambda c: c.name))
    found.sort(key=lambda c: (c.kind, -c.frequency, c.name))
    categories = sorted({c.category for c in found if c.category})
    pairs = [(a, b) for a in categories for b in categories if a < b and draw(st.booleans())]
    network = CategorialNetwork.of({pair: draw(st.integers(0, 9)) for pair in pairs})
    described = st.dictionaries(labels, words | st.just(""), max_size=2)
    links = st.lists(words, max_size=2).map(tuple)
    roleset = st.builds(
        Roleset, words | st.just(""), described, described, st.just(()), links, links
    )
    rolesets = draw(st.dictionaries(words, roleset, max_size=2))
    slots = st.lists(labels, min_size=1, max_size=3, unique=True).flatmap(tables)
    nouns = st.dictionaries(words.map(str.lower), st.integers(0, 99), max_size=2)
    weights = draw(
        st.none() | st.builds(Weights, tables(["frame"]), slots, st.just(Blend()), nouns)
    )
    recipe = draw(st.dictionaries(words, words, max_size=2))
    return Grammar({c.name: c for c in found}, network, weights, rolesets, recipe)


@given(forms())
def test_any_form_reads_back(form_and_roles):
    assert read_form(write_form(*form_and_roles) + " rest") == (*form_and_roles, " rest")


@settings(max_examples=60)
@given(grammars())
def test_any_grammar_reads_back(grammar):
    assert contents(read(written(grammar))) == contents(with_units(grammar))


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_text_is_read_or_refused_by_line(data):
    lines = [
        *TOY_TEXT.read_text().splitlines(),
        'frame die.01 vp[kick(v) "the bucket"(np)] like=run.02',
        'roleset die.01 "die" ARG1="the dead" functions ARG1=PPT',
        *("optional unlink run(v) run.01", "weight run.02 -1", "remove tell.01"),
        *("blend slot_offset=0", "labels slot ARG0", "heuristics slot * network=1"),
        "feature slot head=it side=left : ARG0=0.5",
    ]
    place = data.draw(st.integers(0, len(lines) - 1) | st.integers(len(lines) - 9, len(lines) - 1))
    start = data.draw(st.integers(0, len(lines[place])))
    end = start + data.draw(st.sampled_from([0, 1, 5, 500]))
    opens = [line[:1].isalpha() for line in lines]
    lines[place] = lines[place][:start] + data.draw(awkward | st.just("")) + lines[place][end:]
    # A statement is refused at its first line, and a damaged line may continue the one before.
    statement = max(
        (at for at in range(place + 1) if opens[at] and lines[at][:1].isalpha()), default=0
    )
    try:
        assert read("\n".join(lines)).inventory
    except InputError as error:
        assert error.line > statement or "cut short" in error.cause


def test_the_toy_text_is_the_toy_grammar_to_the_byte(toy_corpus, tmp_path, cxg_command):
    learned, compiled = tmp_path / "learned.cxg", tmp_path / "compiled.cxg"
    cxg.learn(toy_corpus, constructions="whole").save(learned)
    assert cxg_command("export", learned).stdout == TOY_TEXT.read_text()
    cxg_command("compile", TOY_TEXT, "-o", compiled)
    assert compiled.read_bytes() == learned.read_bytes()


@pytest.mark.parametrize("kind", ["whole", "slots"])
def test_export_then_compile_predicts_the_same(kind, corpora, tmp_path):
    train = islice(cxg.read_corpus(corpora / "ewt" / "train.gold_conll.xz"), 600)
    learned = cxg.learn(train, constructions=kind).grammar
    storage.save(read(written(learned)), tmp_path / "compiled.cxg")
    compiled = storage.load(tmp_path / "compiled.cxg")
    assert contents(compiled) == contents(learned)
    assert written(compiled) == written(learned)

    dev = [gold.sentence for gold in cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz")][::4]
    before, after = (
        [each.to_record() for each in cxg.Comprehender(grammar, parser="gold").pipe(dev)]
        for grammar in (learned, compiled)
    )
    assert sum(len(record["frames"]) for record in before) > 500
    assert before == after


def test_a_text_as_people_save_it_is_the_same_grammar(tmp_path):
    lines = TOY_TEXT.read_text().splitlines()
    lines = [line.partition(" example")[0].upper() for line in lines]
    lines = [re.sub(r"\S+ = ", lambda name: name[0].lower(), line) for line in lines]
    messy = ["\t" + line.replace(" ", " \t", 4) + "  # a comment" for line in lines[3:]]
    (tmp_path / "messy.txt").write_text("\r\n\r\n".join(messy), "utf-8-sig", newline="")
    clean, found = text.load(TOY_TEXT), text.load(tmp_path / "messy.txt")
    # A written construction's name and description keep the case in which they were typed.
    assert [c.written or replace(c, examples=()) for c in clean.inventory.values()] == [
        c.written or c for c in found.inventory.values()
    ]
    assert list(found.network.links()) == list(clean.network.links())


def test_compile_refuses_what_is_no_grammar_and_writes_nothing(tmp_path, cxg_command):
    source, output = tmp_path / "grammar.txt", tmp_path / "grammar.cxg"
    unknown = "sense go.01\nblend\nfeature sense colour=red : frame=1\n"
    for content, message in [
        ("# nothing\n", "grammar.txt: the grammar would have no construction"),
        ("\nformat cxg-grammar-text 4\n", "grammar.txt:2: format version 4 is newer"),
        (TOY_TEXT.read_text().rpartition("link")[0], "the text is cut short"),
        (unknown, "grammar.txt:3: unknown attribute colour"),
    ]:
        source.write_text(content)
        assert message in cxg_command("compile", source, "-o", output, status=1).stderr
    assert not output.exists()
    assert "overwrite" in cxg_command("compile", source, "-o", source, status=2).stderr


def test_graphml_holds_the_network(tmp_path, cxg_command):
    odd = '\nlexical "<b>&\\u0001" = odd(v)\nlink "<b>&\\u0001" give.01 7\n'
    grammar = read(TOY_TEXT.read_text() + odd)
    storage.save(grammar, tmp_path / "toy.cxg")
    cxg_command("export", tmp_path / "toy.cxg", "-o", tmp_path / "toy.graphml")
    graph = networkx.read_graphml(tmp_path / "toy.graphml")
    assert not any({*" ()<&"} & {*node} for node in graph)
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert graph.number_of_edges() == len(grammar.network)
    assert graph["run(v)"]["run.02"]["weight"] == 3
    assert graph["<b>&\\x01"]["give.01"]["weight"] == 7
    assert graph.nodes["give.01"] == {"label": "give.01", "kind": "sense", "frequency": 3}


@pytest.mark.parametrize("counted", ["", "frequency=0", "frequency=5"])
def test_alternatives_mean_the_same_whatever_the_frequency(counted):
    def lemmas(text):
        [word] = [c for c in read(text).inventory.values() if not c.written]
        return next(f.value.words for f in word.parts.conditional if f.path == ("lemma",))

    assert lemmas(f"lexical x = v(v lemma=a|b) {counted}") == ("a", "b")
    assert lemmas(f"lexical x = v(v lemma=\\a|b) {counted}") == ("a|b",)
    earlier = f"format cxg-grammar-text 1\nlexical x = v(v lemma=a|b) {counted}"
    assert lemmas(earlier) == (("a|b",) if counted == "frequency=5" else ("a", "b"))
