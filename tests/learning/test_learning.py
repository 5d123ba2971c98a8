import json
import shutil
from itertools import islice

import pytest

import cxg
from cxg.corpus.selection import Selection
from cxg.evaluation.metrics import score
from cxg.learning.recipe import Recipe, Source


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return cxg.learn(toy_corpus, constructions="whole")


def test_the_toy_corpus_gives_the_papers_grammar(toy):
    counts = {"lexical": 5, "sense": 6, "argument_structure": 5, "modifier": 3}
    assert toy.grammar.counts() == counts | {"written": len(toy.grammar.members("units"))}
    [frame] = toy.comprehend("Sarah gives Peter a new watch.")
    assert frame.roleset == "give.01"
    roles = [(role.label, role.text) for role in frame.roles]
    assert roles == [("ARG0", "Sarah"), ("ARG2", "Peter"), ("ARG1", "a new watch")]


def test_constructions_have_frequencies_examples_and_links(toy):
    ditransitive = toy.inventory["arg0(np)+v(v)+arg2(np)+arg1(np)@s[_,vp[_,_,_]]"]
    assert (ditransitive.frequency, ditransitive.examples) == (2, ("toy:0", "toy:3"))
    assert set(toy.network.graph[ditransitive.category]) == {
        *("give(v)", "give.01", "tell(v)", "tell.01")
    }
    assert toy.network.graph["give(v)"]["give.01"]["weight"] == 3
    assert "frame-element(arg2, ?fee, ?arg2-4)" in str(ditransitive)


def test_a_whole_structure_needs_a_link_and_a_slot_does_not(toy, toy_corpus):
    assert toy.comprehend("She sends Peter a letter.").frames == ()
    [frame] = cxg.learn(toy_corpus).comprehend("She sends Peter a letter.")
    assert [role.label for role in frame.roles] == ["ARG0", "ARG2", "ARG1"]


def test_the_papers_grammars_on_ewt(corpora):
    train, dev = ([*cxg.read_corpus(corpora / f"ewt/{s}.gold_conll.xz")] for s in ("train", "dev"))
    for roles, exclude, floors in [
        ("core", "auxiliaries", {"gold": 71, "bundled": 64}),
        ("all", (), {"gold": 60}),
    ]:
        grammar = cxg.learn(train, constructions="whole", roles=roles, exclude=exclude).grammar
        assert ("be.01" in grammar.inventory) == (not exclude)
        assert bool(grammar.counts()["modifier"]) == (roles == "all")
        for parser, least in floors.items():
            found = cxg.Comprehender(grammar, parser=parser).pipe(gold.sentence for gold in dev)
            counts = score(zip(dev, found, strict=True), Selection.parse(roles, exclude))
            assert counts["paper"].f1 >= least, (roles, parser)


def test_a_slot_grammar_gets_the_written_constructions_and_counts_their_instances(toy_corpus):
    written = toy_corpus.parent.parent / "grammars" / "english"
    grammar = Recipe([Source(toy_corpus)], written=written).learn()
    constellation = "arg0(np)+v(v)+arg2(np)+arg1(np)@active[_,_,_,_]"
    assert grammar.inventory[constellation].frequency == 2
    assert grammar.network.neighbours("ditransitive")[constellation] == 2
    features = dict(grammar.weights.slots.features())
    assert (
        features[("function", "indirect-object"), ("voice", "active"), ("class", "NP")]["ARG2"] > 0
    )
    [frame] = cxg.Comprehender(grammar).comprehend("She sends Peter a letter.")
    assert frame.constructions == (constellation, "double-object", "ditransitive")


def test_skeletons_teach_verbs_and_structures(corpora):
    skeletons = list(islice(cxg.read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"), 1500))
    [frame] = cxg.learn(skeletons).comprehend("She said nothing.")
    assert (frame.roleset, [role.label for role in frame.roles]) == ("say.01", ["ARG0", "ARG1"])


def test_frame_files_add_words_and_descriptions(toy_corpus, corpora):
    grammar = cxg.learn(toy_corpus, frames=corpora / "frames" / "propbank-frames-3.1.tar.xz")
    [frame] = cxg.Comprehender(grammar.grammar, heuristic="network").comprehend("She donates it.")
    assert (frame.roleset, frame.guessed) == ("donate.01", False)
    assert frame.roles[0].description == "giver"


@pytest.mark.parametrize("constructions", ["whole", "slots"])
def test_a_recipe_or_flags_give_the_same_bytes(constructions, toy_corpus, tmp_path, cxg_command):
    shutil.copy(toy_corpus, tmp_path)
    recipe = f'\ufeffConstructions = "{constructions}"\r\n[[corpus]]\r\npath = "toy.gold_conll"'
    (tmp_path / "recipe.toml").write_bytes(recipe.encode())
    first, second = tmp_path / "first.cxg", tmp_path / "second.cxg"
    cxg_command("learn", "--recipe", tmp_path / "recipe.toml", "-o", first)
    result = cxg_command("learn", toy_corpus, "--constructions", constructions, "-o", second)
    assert first.read_bytes() == second.read_bytes()
    assert "from 11 sentences and 11 frames" in result.stdout
    [corpus] = json.loads(cxg_command("inspect", first, "--json").stdout)["recipe"]["corpora"]
    assert corpus["name"] == "toy.gold_conll" and len(corpus["sha256"]) == 64


def test_a_role_that_is_no_constituent_is_reported(toy_corpus, tmp_path, cxg_command):
    text = toy_corpus.read_text().replace("(NP* - - (ARG2*\n", "(NP* - - *\n", 1)
    text = text.replace("NN *) - - *)\n", "NN *) - - *\n", 1)
    text = text.replace(
        "sister NN *) - - *\ntoy 0 4 a DT (NP* - - (ARG1*",
        "sister NN *) - - (ARG1*\ntoy 0 4 a DT (NP* - - *",
    )
    (tmp_path / "a.gold_conll").write_text(text)
    result = cxg_command("learn", tmp_path / "a.gold_conll", "-o", tmp_path / "a.cxg")
    assert "roles that are no constituent 1" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("roles = ", "Invalid value"),
        ("role = 'core'", "unknown key 'role'"),
        ("constructions = 'hole'", "constructions cannot be 'hole': choose from whole, slots"),
        ("roles = 3", "roles must be a string, not 3"),
        ("[[corpus]]\nparser = 'gold'", "needs a path"),
        ("[[corpus]]\npath = '$NOT_SET/a'", "is not set"),
        ("[[corpus]]\npath = 'missing'", "No such file"),
        ("constructions = 'whole'\nwritten = 'a'", "are for slot constructions"),
    ],
)
def test_a_bad_recipe_gets_a_message_and_keeps_the_old_grammar(
    recipe, message, tmp_path, cxg_command
):
    (tmp_path / "recipe.toml").write_text(recipe)
    (tmp_path / "old.cxg").write_text("old")
    result = cxg_command(
        "learn", "--recipe", "recipe.toml", "-o", "old.cxg", cwd=tmp_path, status=1
    )
    assert message in result.stderr
    assert (tmp_path / "old.cxg").read_text() == "old"


def test_what_cannot_be_learned_from_is_named(corpora):
    with pytest.raises(cxg.CxgError, match="its roles are head words"):
        cxg.learn(corpora / "formats" / "up1-en.conllu", parser="bundled")
    with pytest.raises(cxg.CxgError, match="nothing to learn from"):
        cxg.learn([])


def test_a_mistyped_roleset_and_a_mixed_folder_bring_warnings(toy_corpus, tmp_path, caplog):
    shutil.copy(toy_corpus, tmp_path)
    (tmp_path / "other.conllu").touch()
    cxg.learn(tmp_path, constructions="whole", exclude="auxiliaries,run.01,giv.01")
    assert caplog.messages == [
        f"passing over 1 files of another format, such as {tmp_path / 'other.conllu'}",
        "the corpus has no giv.01 to exclude",
    ]
