from dataclasses import replace

import pytest

import cxg
from cxg.frames import Roleset
from cxg.learning.recipe import Recipe, Source
from cxg.learning.rolesets import join


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return list(cxg.read_corpus(toy_corpus))


def rolesets(sources, gold):
    system = cxg.Comprehender(Recipe(sources).learn(), parser="gold")
    return [frame.roleset for frame in system.comprehend(gold.sentence)]


@pytest.mark.parametrize(
    ("annotated", "found"), [("listed", ["tell.01"]), ("verbs", []), ("all", [])]
)
def test_a_verb_without_a_frame_is_unknown_only_in_a_list(toy, annotated, found):
    unlabelled = Source([replace(toy[0], frames=())] * 30, annotated=annotated)
    assert rolesets([Source(toy), unlabelled], toy[0]) == found


@pytest.mark.parametrize(("annotated", "found"), [("verbs", ["tell.01"]), ("all", [])])
def test_a_noun_without_a_frame_is_unknown_among_verbs(toy, annotated, found):
    tree = toy[0].sentence.tree
    tags = tuple("NN" if tag.startswith("VB") else tag for tag in tree.tags)
    noun = replace(toy[0], sentence=replace(toy[0].sentence, tree=replace(tree, tags=tags)))
    unlabelled = Source([replace(noun, frames=())] * 30, annotated=annotated)
    assert rolesets([Source([*toy, noun, noun]), unlabelled], noun) == found


def test_sentences_without_trees_are_parsed_and_taken_for_a_list(toy, caplog):
    grammar = cxg.learn(replace(g, sentence=replace(g.sentence, tree=None)) for g in toy)
    [corpus] = grammar.grammar.recipe["corpora"]
    assert (corpus["parser"], corpus["coverage"]) == ("bundled", "listed")
    assert "has no trees" in caplog.text and "the listed words only" in caplog.text
    assert grammar.inventory["give.01"].frequency == 3


def test_model_labelled_frames_are_never_counted(toy):
    grammar = Recipe([Source(toy), Source(toy, model_labelled=True)]).learn()
    alone = Recipe([Source(toy)]).learn()
    assert grammar.inventory == alone.inventory
    assert [*grammar.weights.slots.features()] != [*alone.weights.slots.features()]


def test_a_role_that_the_parser_puts_off_every_path_teaches_a_proposal(toy, dev, monkeypatch):
    monkeypatch.setattr("cxg.learning.learner.ENOUGH_TREES", 1)
    sources = [Source(toy), Source(dev[:10], "bundled", new_to_parser=True)]
    slots, known = (
        {name for name, c in Recipe(each).learn().inventory.items() if c.slot}
        for each in (sources, sources[:1])
    )
    assert "arg0(np)+v(v)@proposed[_,_]" in slots
    assert not any("sbar[" in name for name in slots - known)


def test_a_later_release_adds_rolesets_and_aliases_but_redefines_none():
    def roleset(description, *aliases):
        return Roleset(description, {}, {}, tuple((alias, "v") for alias in aliases))

    earlier = {"saw.04": roleset("cut with a saw", "saw"), "run.01": roleset("operate", "run")}
    later = {
        "saw.06": roleset("cut with a saw", "saw", "resaw"),
        "run.01": roleset("move quickly", "run", "sprint"),
        "text.01": roleset("send a message", "text"),
    }
    joined, renamed = join([earlier, later])
    assert renamed == {"saw.06": "saw.04"}
    assert joined == {
        "saw.04": roleset("cut with a saw", "saw", "resaw"),
        "run.01": earlier["run.01"],
        "text.01": later["text.01"],
    }
