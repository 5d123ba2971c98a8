"""Where the trees of new text come from, and which parsers a grammar refuses."""

import json
import re
from itertools import islice

import pytest
import spacy

import cxg
from cxg.cli.main import app
from cxg.corpus import write_corpus
from cxg.interop import to_events


@pytest.fixture(scope="module")
def english(corpora, spacy_model, tmp_path_factory):
    """The file of a grammar that has learned spans on spaCy's trees."""
    train = islice(cxg.read_corpus(corpora / "ewt" / "train.gold_conll.xz"), 100)
    path = tmp_path_factory.mktemp("english") / "spacy.cxg"
    cxg.learn(train, parser=f"spacy:{spacy_model}").save(path)
    return path


TEXT = "The old soldiers killed two of the men."
ROLES = [("ARG0", "The old soldiers"), ("ARG1", "two of the men")]


def test_a_grammar_on_spacys_trees_gives_spans_of_raw_text(english, spacy_model):
    [frame] = cxg.load(english, parser=f"spacy:{spacy_model}").comprehend(TEXT)
    assert (frame.roleset, [(role.label, role.text) for role in frame.roles]) == ("kill.01", ROLES)
    assert [role.head.text for role in frame.roles] == ["soldiers", "two"]


def test_the_component_takes_its_pipelines_own_parse(english, spacy_model, files):
    nlp = spacy.load(spacy_model, exclude=["ner"])
    nlp.add_pipe("cxg", config={"grammar": str(english)})
    [frame] = nlp(f" {TEXT}\n")._.frames
    assert [(role.label, role.text) for role in frame.roles] == ROLES
    with pytest.raises(cxg.CxgError, match="add cxg after a parser"):
        spacy.blank("en").add_pipe("cxg", config={"grammar": str(english)})(nlp.make_doc(TEXT))
    with pytest.raises(cxg.CxgError, match="language is fi"):
        nlp.add_pipe("cxg", "finnish", config={"grammar": str(files / "fi.cxg")})


def test_a_parser_that_does_not_fit_is_refused(corpora, toy_corpus, files, spacy_model):
    path, name = files / "fi.cxg", f"spacy:{spacy_model}"
    with pytest.raises(cxg.CxgError, match="for dependency trees"):
        cxg.load(path, parser="bundled")
    with pytest.raises(cxg.CxgError, match="language is fi"):
        cxg.load(path, parser=name).comprehend("Koira haukkuu.")
    train = islice(cxg.read_corpus(corpora / "dependency/en-propbank/train.conll09.xz"), 30)
    universal = cxg.learn(train, constructions="whole").grammar
    with pytest.raises(cxg.CxgError, match=r"another scheme .* obj"):
        cxg.Comprehender(universal, parser=name).comprehend(TEXT)
    with pytest.raises(cxg.CxgError, match="for constituency trees"):
        cxg.Comprehender(cxg.learn(toy_corpus, constructions="whole").grammar, parser=name)


def test_finnish_without_trees_is_not_learned_with_the_english_parser(tmp_path, finnish_dev):
    write_corpus([gold for gold in finnish_dev if not gold.frames[1:]], tmp_path / "fi.gold_conll")
    with pytest.raises(cxg.CxgError, match="its language is fi"):
        cxg.learn(tmp_path / "fi.gold_conll")


def test_conllu_brings_its_trees(cxg_command, files, finnish, finnish_dev):
    run = cxg_command("comprehend", "-g", "fi.cxg", "-i", "dev.conllu", "-f", "jsonl", cwd=files)
    records = [json.loads(line) for line in run.stdout.splitlines()]
    assert not run.stderr
    assert records == [each.to_record() for each in finnish.pipe(g.sentence for g in finnish_dev)]
    scores = cxg_command(
        "evaluate",
        "dev.conll09",
        "-g",
        "fi.cxg",
        "--given-predicates",
        "--json",
        "-j",
        1,
        cwd=files,
    )
    sense = json.loads(scores.stdout)["sense"]
    assert sense["predicted"] == sense["gold"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["comprehend", "Koira haukkuu."], "--parser spacy:MODEL"),
        (["comprehend", "-i", __file__], "--parser spacy:MODEL"),
        (["comprehend", "-i", "dev.conllu", "-o", "a.conll09"], "cannot write .conll09"),
        (["comprehend", "-i", "dev.conllu", "-f", "events"], "need written constructions"),
        (["formulate", "olla.1 ARG1=koira"], "needs written constructions"),
    ],
)
def test_what_cannot_be_done_is_said(cxg_command, files, arguments, message):
    assert message in cxg_command(*arguments, "-g", "fi.cxg", cwd=files, status=2).stderr


def test_a_typed_sentence_gets_the_tokens_of_its_file(cxg_command, files, parsed):
    def record(*source):
        run = cxg_command("comprehend", "-g", files / "fi.cxg", "-f", "jsonl", *source)
        assert not run.stderr
        return json.loads(run.stdout)

    text = "Liisa sanoi ettei anna H&M:lle 10 000 euroa."
    typed, read = record("--parser", f"gold:{parsed}", text), record("-i", parsed)
    assert (typed["text"], typed["tokens"]) == (text, read["tokens"])
    roles = [
        [role for frame in each["frames"] for role in frame["roles"]] for each in (typed, read)
    ]
    assert [text[r["start_char"] : r["end_char"]] for r in roles[0]] == [
        r["text"] for r in roles[1]
    ]
    assert "euroa" in [role["text"] for role in roles[0]]


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [("dobj", "obj", "never met the relation obj"), (r"(?m)^(\d\t.*?\t).*?\t", r"\1_\t", "lemmas")],
)
def test_what_a_parser_does_otherwise_is_named(cxg_command, files, parsed, old, new, warning):
    parsed.write_text(re.sub(old, new, parsed.read_text("utf-8")), "utf-8")
    assert warning in cxg_command("comprehend", "-g", files / "fi.cxg", "-i", parsed).stderr


def test_a_search_takes_its_markers_from_the_parser(english, spacy_model, toy_corpus, capsys):
    arguments = ["search", "arg2(dative:to)", str(toy_corpus), "-g", str(english)]
    app([*arguments, "--parser", f"spacy:{spacy_model}"], standalone_mode=False)
    assert "[ARG2 to my sister]" in capsys.readouterr().out
    with pytest.raises(cxg.CxgError, match="has no dependency trees"):
        app(arguments)


def test_python_invents_no_events(finnish, finnish_dev):
    with pytest.raises(cxg.CxgError, match="need written constructions"):
        to_events(finnish.comprehend(finnish_dev[11].sentence))
