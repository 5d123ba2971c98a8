"""Grammars of dependency trees, in the one engine and in any labelling scheme."""

import io
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import cxg
from cxg.backends import BackendSpec
from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Kind
from cxg.evaluation.conll09 import conll09
from cxg.evaluation.metrics import score
from cxg.fcg.match import match
from cxg.fcg.plain import explore
from cxg.frames import Frame, FrameSet, Role
from cxg.grammar import text
from cxg.heuristics.sense_features import SENSE_ATTRIBUTES
from cxg.heuristics.slot_features import SLOT_ATTRIBUTES
from cxg.parser.parsing import own_parses
from cxg.sentence import Dependencies, Sentence


def f1(grammar, corpus):
    found = BackendSpec(given_predicates=True).predictor(grammar)(corpus)
    return score(zip(corpus, found, strict=True), metrics={"f1": conll09})["f1"].f1


def test_finnish_is_learned_with_its_markers(finnish, finnish_dev):
    trees = finnish.grammar.trees
    assert (trees.language, trees.are_dependencies, trees.scheme.cases[0]) == ("fi", True, "case")
    assert {*trees.scheme.adpositions} == {"adp", "sconj"}  # and no pronoun, as in "tälle talolle"
    assert finnish.inventory["arg1(dobj)+v(verb)@*[_,_]"].slot
    assert finnish.inventory["arg0(nsubj:nom)+v(verb)+arg1(dobj:par)@order[_,_,_]"].frequency
    assert finnish.inventory["v(verb)+arg1(conj)@*[_,dobj[_]]"].kind is Kind.MODIFIER
    assert f1(finnish, finnish_dev) > 65


def test_a_guess_is_spelt_as_the_corpus_spells_and_nothing_is_invented(finnish, finnish_dev):
    frames = [frame for each in finnish.pipe([g.sentence for g in finnish_dev]) for frame in each]
    assert "kiristyä.1" in [frame.roleset for frame in frames if frame.guessed]
    assert not any(frame.status or frame.polarity or frame.kind for frame in frames)


def relabelled(gold):
    """In labels that mean nothing, and with roles whose names are also those of features."""

    def hide(label):
        return label[::-1].encode().hex()

    def role(label):
        return {"ARG0": "Source", "ARG1": "Content", "ARG2": "Head"}.get(label, hide(label))

    tree = gold.sentence.dependencies
    tree = tree._replace(
        relations=tuple(map(hide, tree.relations)),
        tags=tuple(map(hide, tree.tags)),
        morphology=tuple([each.replace("Case", "Sija") for each in tree.morphology]),
    )
    frames = [
        replace(f, roles=tuple([replace(r, label=role(r.label)) for r in f.roles])) for f in gold
    ]
    return FrameSet(replace(gold.sentence, dependencies=tree), tuple(frames))


def test_other_labels_do_as_well(finnish, finnish_train, finnish_dev):
    other, dev = cxg.learn(map(relabelled, finnish_train)), [*map(relabelled, finnish_dev)]
    assert other.grammar.trees.scheme.cases[0] == "sija"
    assert f1(other, dev) == pytest.approx(f1(finnish, finnish_dev), abs=2)
    assert not any(frame.source for each in other.pipe([g.sentence for g in dev]) for frame in each)
    refused = finnish.comprehend(dev[11].sentence)
    assert "not those that the grammar learned from" in refused.error


@pytest.mark.parametrize("heuristic", ["network", "frequency", "locality"])
def test_the_papers_heuristics_and_whole_constructions(finnish_train, finnish_dev, heuristic):
    whole = cxg.learn(finnish_train, constructions="whole").grammar
    assert f1(cxg.Comprehender(whole, heuristic=heuristic), finnish_train[:40]) > 70


def test_its_text_compiles_to_the_same_grammar(tmp_path, finnish, finnish_dev):
    text.dump(finnish.grammar, written := io.StringIO())
    (tmp_path / "fi.txt").write_text(written.getvalue(), "utf-8")
    again = text.load(tmp_path / "fi.txt", (SENSE_ATTRIBUTES, SLOT_ATTRIBUTES))
    assert (again.inventory, again.tree) == (finnish.inventory, finnish.grammar.tree)
    sentences = [gold.sentence for gold in finnish_dev]
    assert [*cxg.Comprehender(again).pipe(sentences)] == [*finnish.pipe(sentences)]


def test_a_trace_adds_up(finnish, finnish_dev):
    for frame in finnish.comprehend(finnish_dev[11].sentence, trace=True):
        for step in frame.extras["trace"]["steps"]:
            assert sum(step["shares"].values()) == pytest.approx(step["score"], abs=1e-4)
            assert len(step["matches"]) > len(step["roles"])


@st.composite
def annotated(draw):
    """Any forest over a few words, whose branches may cross, with one frame."""
    size = draw(st.integers(2, 5))
    order, heads = draw(st.permutations(range(size))), {}
    for place, token in enumerate(order):
        heads[token] = draw(st.sampled_from([*order[:place], -1]))
    relations = tuple(draw(st.lists(st.sampled_from("ab"), min_size=size, max_size=size)))
    columns = ("w",) * size, ("V",) * size, ("",) * size, ("",) * size
    tree = Dependencies(tuple([heads[token] for token in range(size)]), relations, *columns)
    sentence = replace(Sentence.from_tokens(["w"] * size), dependencies=tree)
    word, *others = draw(st.permutations(range(size)))
    labels = draw(st.lists(st.sampled_from(["ARG0", "Content", "ARGM-TMP"]), max_size=2))
    roles = [
        Role(x, sentence.span(at, at + 1)) for at, x in sorted(zip(others, labels, strict=False))
    ]
    return FrameSet(sentence, (Frame("w.1", sentence.span(word, word + 1), tuple(roles)),))


@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(annotated(), min_size=2, max_size=3))
def test_the_search_reaches_what_the_plain_engine_does(corpus):
    grammar = cxg.learn(corpus, language="xx").grammar
    steps = [c for c in grammar.inventory.values() if c.name[0] not in "*?"]
    steps = [c for c in steps if c.kind is not Kind.CONSTELLATION]
    engine = Engine(grammar, "none")
    for gold in corpus:
        [[(_, structure, _, search)]] = engine.windows([(gold.sentence, own_parses(gold.sentence))])
        for word in structure.words:
            plain, completed = set(), set()
            for applied in explore(steps, word, grammar):
                if word.values("roleset"):
                    roles = [
                        (c.name, b[c.variables[at]]) for c, b, _ in applied for at, _ in c.roles
                    ]
                    plain.add(frozenset(roles))
                    completed |= {
                        (frozenset(roles), c.name)
                        for c in grammar.inventory.values()
                        if c.kind is Kind.CONSTELLATION and match(c.parts, word, grammar)
                    }
            found = set()
            for goal in [goal for goal in search.analyses(word, 10_000) if goal.opening]:
                roles = frozenset((s.construction.name, u) for s in goal.chosen for _, u in s.roles)
                found.add(roles)
                assert {
                    (roles, s.construction.name) for s in goal.chosen if not s.roles
                } <= completed
            assert found == plain


def test_learning_goes_on_from_it(finnish, finnish_dev):
    more = cxg.learn(finnish_dev[:20], grammar=finnish)
    assert "kiristyä(verb)" in more.inventory
    assert f1(more, finnish_dev[:20]) > f1(finnish, finnish_dev[:20]) + 10
