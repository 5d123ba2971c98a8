"""Patches, lessons and the other tools, on a grammar of dependency trees."""

import json
from dataclasses import replace

import pytest

import cxg
from cxg.corpus import write_corpus
from cxg.grammar.patch import with_patch
from cxg.learning.teaching import Example, Teacher
from cxg.parser.treebank import TreebankParser
from cxg.workbench.naming import Namer
from cxg.workbench.search import search

LESSON = (
    "Hetki sitten totesin, että [A1 pakkanen] [AM-MOD on] <kiristynyt:kiristyä.1>"
    " [AM-TMP yön aikana] [AM-DIR -10 asteeseen]."
)


def roles(frameset, at):
    [frame] = [frame for frame in frameset if frame.predicate.start == at]
    return {role.label: role.text for role in frame.roles}


def test_a_patch_names_relations_markers_and_morphology(finnish, finnish_dev):
    patch = """
        structure into = *[v(verb) arg4(nmod:ill)] slot
        construction perfect
            ?word roleset=* parent.child=?role
            ?role class=aux head.morph=tense:pres head.relation=aux
            => ?word argm-mod-=?role
    """
    patched = cxg.Comprehender(with_patch(finnish.grammar, patch, "a.patch"))
    before, after = (roles(g.comprehend(finnish_dev[11].sentence), 7) for g in (finnish, patched))
    assert (before["ARGM-MOD"], "ARG4" in before) == ("on", False)
    assert (after["ARG4"], "ARGM-MOD" in after) == ("asteeseen", False)
    with pytest.raises(cxg.CxgError, match="unknown relation nmd: did you mean nmod"):
        with_patch(finnish.grammar, "structure *[v(verb) arg4(nmd)] slot", "a.patch")


def test_a_lesson_is_taught_on_the_trees_of_a_file(cxg_command, files, finnish_dev, tmp_path):
    patch, trees = tmp_path / "fix.patch", ["--parser", "gold:dev.conllu"]
    cxg_command("teach", LESSON, "-g", "fi.cxg", "--patch", patch, *trees, cwd=files)
    found = cxg.load(files / "fi.cxg", patch=patch).comprehend(finnish_dev[11].sentence)
    assert roles(found, 7) == roles(finnish_dev[11], 7)
    arguments = "fi.cxg", "--patch", patch, "--corpus", "dev.conll09", "--json"
    diff = json.loads(cxg_command("diff", *arguments, cwd=files).stdout)
    assert [each["verdict"] for each in diff["corpus"]["changed"]] == ["better"]


def test_a_lesson_is_read_in_the_tokens_of_the_file(files, parsed):
    grammar = cxg.load(files / "fi.cxg", parser=f"gold:{parsed}")
    line = "Liisa sanoi ettei <anna:antaa.1> [ARG3 H&M:lle] [ARG1 10 000 euroa]."
    grammar.teach(line)
    found = grammar.comprehend("Liisa sanoi ettei anna H&M:lle 10 000 euroa.")
    assert roles(found, 4) == {"ARG3": "H&M:lle", "ARG1": "euroa"}
    with pytest.raises(cxg.CxgError, match="round 000 euroa cut through a token"):
        grammar.teach(line.replace("[ARG1 10", "10 [ARG1"))
    parsed.write_text(parsed.read_text("utf-8").replace("nmod", "obl"), "utf-8")
    with pytest.raises(cxg.CxgError, match="never met the relation obl"):
        cxg.load(files / "fi.cxg", parser=f"gold:{parsed}").teach(line)


def test_a_review_is_learned_on_the_trees_of_a_file(files, finnish, finnish_dev, tmp_path):
    write_corpus(finnish_dev[10:13], review := tmp_path / "review.brackets")
    more = cxg.learn(review, grammar=finnish, parser=f"gold:{files / 'dev.conllu'}")
    assert roles(more.comprehend(finnish_dev[11].sentence), 7) == roles(finnish_dev[11], 7)


def test_a_search_comprehends_what_a_parser_wrote(cxg_command, files, parsed):
    run = cxg_command("search", "antaa.1 arg1(dobj:par)", parsed, "-g", files / "fi.cxg")
    assert "[ARG1 euroa]" in run.stdout and not run.stderr


def test_framenets_names_are_taught_as_they_are_spelt(corpora):
    corpus = [*cxg.read_corpus(corpora / "formats" / "lv-framenet-native.conll2009")]
    grammar = cxg.learn(corpus, constructions="whole").grammar
    first, other = [frame for gold in corpus for frame in gold][:2]
    label = next(r.label for r in other.roles if r.label not in [r.label for r in first.roles])
    wanted = replace(first, roleset=other.roleset, roles=(replace(first.roles[0], label=label),))
    sentence = corpus[0].sentence
    teacher = Teacher(grammar, TreebankParser([sentence]))
    teacher.teach(Example(sentence, wanted.predicate, wanted, "here"))
    taught = cxg.Comprehender(with_patch(grammar, teacher.text, "a.patch"))
    assert wanted in taught.comprehend(sentence)


def test_a_search_names_relations_and_markers(finnish, finnish_dev):
    def found(pattern):
        return [
            hit.frame for hit in search(pattern, finnish_dev, namer=Namer(finnish.grammar)).hits
        ]

    def is_illative(tree, at):
        return (tree.relations[at], "Case=Ill" in tree.morphology[at]) == ("nmod", True)

    expected = [
        frame
        for gold in finnish_dev
        for frame in gold
        if any(
            r.label == "ARG2" and is_illative(gold.sentence.dependencies, r.start)
            for r in frame.roles
        )
    ]
    assert found("arg2(nmod:ill)") == expected != []
    name = "arg0(nsubj:nom)+v(verb)+arg1(dobj:par)@order[_,_,_]"
    assert {frame.constructions for frame in found(name)} == {(name,)}
    assert len(found("v(verb)+arg1(dobj)@*[_,_]")) > len(found(name))


def test_an_experiment_gives_trees_and_predicates(cxg_command, files, tmp_path):
    (tmp_path / "fi.toml").write_text(
        f'metric = "conll09"\ngiven_predicates = true\ncurve = []\nresamples = 100\n'
        f'[corpora.fi]\ntrain = "{files}/dev.conll09"\ntest = "{files}/dev.conll09"\n'
    )
    cxg_command("experiment", tmp_path / "fi.toml", "-o", tmp_path / "out", "-j", 1)
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "Grammars get gold tags and trees" in report
    assert "is given the gold predicates" in report
