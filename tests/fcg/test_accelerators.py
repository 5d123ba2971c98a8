"""Whatever makes the engine quick gives the plain engine's answers."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxg.comprehension.derender import Derenderer, english
from cxg.comprehension.engine import Details, Engine
from cxg.comprehension.framing import Framing
from cxg.constructions.construction import written
from cxg.errors import CxgError
from cxg.fcg import plain
from cxg.fcg.inventory import ConstructionInventory, ConstructionSet
from cxg.fcg.network import CategorialNetwork
from cxg.fcg.notation import read_parts, write_parts
from cxg.fcg.stages import Stages
from cxg.fcg.tokens import Mistake, split
from cxg.fcg.units import Unit
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree

RELATIONS = "parent child holds first last before after previous next head content leaf precedes"
WORDED = {
    "class": ["v", "np", "vp", "pp", "pron"],
    "slot-class": ["np", "vp"],
    "tag": ["vb", "prp"],
    "lemma": ["run", "it", "in", "@small"],
    "marker": ["in"],
    "headword": ["it", "run"],
    "string": ["it"],
    "colour": ["red", "blue"],
}


def parse(random):
    words = [("run", "VB"), ("given", "VBN"), ("it", "PRP"), ("in", "IN"), ("up", "RP")]
    tokens, tags = zip(*random.choices(words, k=random.randint(2, 7)), strict=True)

    def phrases(start, end):
        yield Phrase(random.choice(["VP", "NP", "PP"]), start, end)
        cuts = [start, *(cut for cut in range(start + 1, end) if random.random() < 0.5), end]
        for first, last in pairwise(cuts):
            if 1 < last - first < end - start:
                yield from phrases(first, last)

    return tokens, Parse(Tree(tags, tuple(phrases(0, len(tags)))))


def notation(random):
    """A construction over few features and values, so that many match and many merges clash."""
    pick, bound = random.choice, ["?a"]

    def path(most):
        steps = [*RELATIONS.split(), "self", *["link"] * 4, "colour"]
        return [pick(steps) for _ in range(random.randint(0, most))]

    def condition():
        unit, operator, kind = pick(bound), pick(["=", "=", "!="]), random.random()
        if kind < 0.3:
            bound.append(f"?v{len(bound)}")
            return f"{unit} {'.'.join(path(2) or ['child'])}={bound[-1]}"
        if kind < 0.45:
            other = ".".join([pick(bound), *path(1)])
            return f"{unit} {'.'.join(path(2) or ['self'])}{operator}{other}"
        if kind < 0.5:
            return f"{unit} colour~=red"
        if kind < 0.65:
            return f"{unit} {'.'.join(path(2) or ['link'])}{operator}*"
        name = pick([*WORDED, "colour", "class"])
        values = "|".join(random.choices(WORDED[name], k=2))
        return f"{unit} {'.'.join([*path(pick([0, 0, 1, 2])), name])}{operator}{values}"

    def contribution():
        unit = pick([*bound * 6, "?new"])
        place = [*path(pick([0, 0, 0, 1])), pick(["link", "colour"])]
        operator = pick(["=", "=", "=", "+=", "+=", ":=", "-="])
        other = ".".join([pick(bound), *path(pick([0, 1]))])
        value = pick(
            ["red", "blue", other, other, f"both({other},red)", *["*"] * (operator == "-=")]
        )
        return f"{unit} {'.'.join(place)}{operator}{value}"

    conditions = [condition() for _ in range(random.randint(1, 4))]
    contributions = [contribution() for _ in range(random.randint(1, 3))]
    return " ".join([*conditions, "=>", *contributions])


def outcome(apply, structure):
    """All that applying did, with each unit as its place, so that two runs can be compared."""
    try:
        applications = apply(structure)
    except CxgError as error:
        return str(error)
    places = {unit: place for place, unit in enumerate(structure.units)}

    def plainly(value):
        if isinstance(value, dict):
            return {key: plainly(each) for key, each in value.items() if each != ()}
        if isinstance(value, tuple | list):
            return [plainly(each) for each in value]
        return (places.get(value), value.start, value.end) if isinstance(value, Unit) else value

    steps = [(each.construction.name, each.bindings, each.changes) for each in applications]
    return plainly([steps, [unit.features for unit in structure.units]])


def plain_set(grammar, name):
    matches = plain.matcher(grammar.members(name), grammar)
    return lambda structure: plain.apply_set(matches, structure.units, grammar.sets[name].once)


@settings(max_examples=120)
@given(st.randoms(use_true_random=True), st.booleans())
def test_compiled_sets_on_generated_grammars(random, once):
    lines = ["?a class=v|vp => ?a colour=red link+=?a.child", *[notation(random) for _ in range(6)]]
    parts = [read_parts(split(line)) for line in lines]
    grammar = ConstructionInventory(
        {f"c{n}": written(f"c{n}", each, "all") for n, each in enumerate(parts)},
        CategorialNetwork.of({("blue", "red"): 1}),
        sets={"all": ConstructionSet(once)},
        classes={"small": frozenset(["up", "in"])},
    )
    stages = Stages(grammar, patience=0)
    for tokens, tree in [parse(random) for _ in range(2)]:
        quick = outcome(lambda each: stages.apply("all", each.units), english()(tokens, tree))
        assert quick == outcome(plain_set(grammar, "all"), english()(tokens, tree))
        bare = english()(tokens, tree)
        if not isinstance(quick, str):
            stages.apply("all", bare.units, watched=random.choice([str.isdigit, "link".__eq__]))
            assert outcome(lambda _: [], bare)[1] == quick[1]


def test_compiled_sets_of_the_bundled_grammar_on_real_sentences(bundled, dev):
    grammar, count = bundled.grammar, 0
    stages = Stages(grammar, patience=0)
    for gold in dev:
        structures = [english().units(gold.tokens, Parse(gold.sentence.tree)) for _ in range(2)]
        for name in stages.earlier + stages.later:
            for structure in structures if name == stages.later[0] else ():
                framing = Framing(gold.sentence, structure, grammar)
                for frame in gold:
                    framing.give(frame)
                framing.finish(Stages(Grammar({}, grammar.network)))
            quick = outcome(lambda each, name=name: stages.apply(name, each.units), structures[0])
            assert quick == outcome(plain_set(grammar, name), structures[1])
            count += len(quick[0])
    assert count > 2000


@pytest.mark.parametrize("explain", [False, True])
def test_frames_are_the_same_before_and_after_the_sets_are_compiled(bundled, dev, explain):
    def records(patience):
        engine = Engine(bundled.grammar, index=bundled.engine.index)
        engine.derenderer = Derenderer(bundled.grammar, Stages(bundled.grammar, patience))
        batch = [(gold.sentence, [Parse(gold.sentence.tree)]) for gold in dev[:20]]
        return [each.to_record() for each in engine.comprehend_all(batch, Details(trace=explain))]

    assert records(0) == records(10**9)


@given(st.randoms(use_true_random=True))
def test_any_construction_reads_back(random):
    parts = read_parts(split(notation(random)))
    assert read_parts(split(" ".join(write_parts(parts)))) == parts


@given(st.randoms(use_true_random=True), st.text(' ?=!|@*(),."+-:~a', max_size=3))
def test_a_damaged_construction_is_refused_or_reads_back(random, damage):
    line = notation(random)
    start = random.randrange(len(line))
    try:
        parts = read_parts(split(line[:start] + damage + line[start + random.randint(0, 2) :]))
    except Mistake as mistake:
        assert str(mistake)
    else:
        assert read_parts(split(" ".join(write_parts(parts)))) == parts
