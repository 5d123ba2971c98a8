"""The weights of prepositions: learning them, their text, and a released grammar without them."""

import io
from pathlib import Path

import pytest

from cxg.api import Comprehender
from cxg.corpus import write_corpus
from cxg.formulation.released import with_formulation
from cxg.frames import Frame, FrameSet, Role
from cxg.grammar import storage
from cxg.grammar.patch import with_patch
from cxg.grammar.text import dump, load
from cxg.learning.recipe import Recipe
from cxg.sentence import Phrase, Sentence, Tree

ROOT = Path(__file__).parents[2]


def put(preposition, noun):
    phrases = [("S", 0, 6), ("NP", 0, 1), ("VP", 1, 6), ("NP", 2, 3), ("PP", 3, 6), ("NP", 4, 6)]
    tree = Tree(("PRP", "VBD", "PRP", "IN", "DT", "NN"), tuple(Phrase(*each) for each in phrases))
    words = Sentence.from_tokens(["She", "put", "it", preposition, "the", noun])
    sentence = Sentence("1", words.text, words.tokens, words.offsets, tree)
    roles = [("ARG0", 0, 1), ("ARG1", 2, 3), ("ARG2", 3, 6)]
    roles = tuple(Role(label, sentence.span(start, end)) for label, start, end in roles)
    return FrameSet(sentence, (Frame("put.01", sentence.span(1, 2), roles),))


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepositions")
    write_corpus([put("in", "box")] * 4, folder / "own.gold_conll")
    write_corpus([put("under", "bridge")] * 4, folder / "more.gold_conll")
    recipe = '[[corpus]]\npath = "own.gold_conll"\n[[prepositions]]\npath = "more.gold_conll"'
    (folder / "recipe.toml").write_text(recipe)
    storage.save(Recipe.read(folder / "recipe.toml").learn(), folder / "own.cxg")
    return storage.load(folder / "own.cxg")


def said(grammar, parser, noun):
    frame = f'put.01 ARG0=she ARG1=it ARG2="the {noun}"'
    return Comprehender(grammar, parser=parser).formulate(frame)[0].text


def test_the_noun_chooses_and_a_further_corpus_adds_only_prepositions(learned, bundled):
    assert said(learned, bundled.parser, "box") == "She puts it in the box."
    assert said(learned, bundled.parser, "bridge") == "She puts it under the bridge."
    assert learned.inventory["put.01"].frequency == 4
    assert learned.recipe["prepositions"][0]["name"] == "more.gold_conll"


def test_the_weights_are_text_that_a_patch_can_change(learned, bundled, tmp_path):
    dump(learned, text := io.StringIO())
    assert "\nfeature preposition noun=bridge : " in text.getvalue()
    (tmp_path / "own.txt").write_text(text.getvalue(), "utf-8")
    tables = [each.weights.prepositions for each in (learned, load(tmp_path / "own.txt"))]
    assert dict(tables[0].features()) == dict(tables[1].features())
    patched = with_patch(learned, "feature preposition noun=box : under=20", "patch")
    assert said(patched, bundled.parser, "box") == "She puts it under the box."


def test_a_released_grammar_gets_the_new_sets_and_keeps_what_its_user_wrote():
    own = "set wording\nconstruction say-mine ?verb say=* => ?verb mine=yes\n"
    own += "construction say-lied ?verb roleset=lie.08 => ?verb spelled=fibbed"
    released = with_patch(storage.load(ROOT / "tests/released/2/slots.cxg"), own, "patch")
    found, english = with_formulation(released), storage.bundled_written()
    differing = {
        name
        for name, c in found.inventory.items()
        if c.written and found.sets[c.set].formulation
        if name not in english.inventory or c.parts != english.inventory[name].parts
    }
    assert differing == {"say-mine", "say-lied"}
