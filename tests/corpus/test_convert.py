import json
from collections import Counter
from dataclasses import replace

import pytest

from cxg.corpus import read_corpus, write_corpus
from cxg.corpus.converting import convert
from cxg.errors import CxgError
from cxg.frames import Role


def test_props_and_back_again(cxg_command, gold_conll, tmp_path, outline):
    (tmp_path / "a").write_text(gold_conll)
    result = cxg_command("corpus", "convert", tmp_path / "a", "-o", tmp_path / "a.props")
    assert "in 1 sentence, a roleset loses its sense number" in result.stderr
    assert "in 2 sentences, the tree and tags are lost" in result.stderr
    assert (tmp_path / "a.props").read_text().startswith("-\t(A0*)\t(A0*)\nwant\t(V*)\t*\n")
    assert (tmp_path / "a.words").read_text().startswith("Sarah\nwants\n")
    cxg_command("corpus", "convert", tmp_path / "a.props", "-o", tmp_path / "b.gold_conll.xz")
    first, _ = read_corpus(tmp_path / "b.gold_conll.xz")
    assert outline(first)[1] == (
        "give_up.XX",
        "give up",
        [("ARG0", "Sarah"), ("ARGM-TMP", "today")],
    )


def test_it_is_a_filter(cxg_command, gold_conll):
    result = cxg_command("corpus", "convert", "-", input=gold_conll)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [
        "notes/a:0",
        "notes/a:1",
    ]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["-o", "a.gold_conll"], 2, "would overwrite the input"),
        (["-o", "b.txt"], 2, "does not tell its format"),
        (["-f", "xml"], 2, "unknown format 'xml'"),
        (["--encoding", "rot13"], 2, "unknown encoding"),
        (["-o", "absent/b.jsonl"], 1, "cannot write"),
        (["-o", "kept.jsonl"], 1, "a.gold_conll:12: 1 columns"),
    ],
)
def test_a_refusal_changes_no_file(cxg_command, gold_conll, tmp_path, options, status, message):
    files = {"a.gold_conll": gold_conll + "broken\n", "kept.jsonl": "kept"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = cxg_command("corpus", "convert", "a.gold_conll", *options, cwd=tmp_path, status=status)
    assert message in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_losses_are_named_only_where_they_happen(read, gold_conll):
    def losses(framesets, format):
        list(convert(framesets, format, counted := Counter()))
        return counted

    framesets = read(gold_conll)
    assert losses(framesets, "gold_conll") == losses(framesets, "conll12") == {}
    assert losses(framesets[1:], "conll12") == {"the id changes": 1}
    assert losses(framesets, "up1") == {
        "spans are reduced to their head words": 1,
        "the tree and tags are lost": 2,
    }


def test_up2_keeps_both_heads_and_spans(read, gold_conll, tmp_path, outline):
    write_corpus(convert(read(gold_conll), "up2", Counter()), tmp_path / "a.conllup")
    heads = list(read_corpus(tmp_path / "a.conllup"))
    assert outline(heads[0])[0][2] == [("ARG0", "Sarah"), ("ARG1", "give")]
    spans = next(convert(heads, "gold_conll", Counter()))
    assert outline(spans)[0][2] == [("ARG0", "Sarah"), ("ARG1", "to give up today")]


def test_what_a_format_cannot_hold_is_refused(read, gold_conll, tmp_path):
    frameset = read(gold_conll)[0]
    sentence, frame = frameset.sentence, frameset.frames[0]
    crossing = replace(
        frame, roles=(Role("ARG0", sentence.span(2, 4)), Role("ARG1", sentence.span(3, 5)))
    )
    for changes, format, message in [
        ({"sentence": replace(sentence, tree=None)}, "conll09", "has no tree"),
        ({"frames": (crossing,)}, "gold_conll", "spans that cross"),
        ({"frames": (frame, frame)}, "conll05", "two frames on one token"),
    ]:
        with pytest.raises(CxgError, match=message):
            list(convert([replace(frameset, **changes)], format, Counter()))
    with pytest.raises(CxgError, match="ARG1 is a span"):
        write_corpus([frameset], tmp_path / "a.conll09")


def test_head_words_agree_with_universal_dependencies(corpora):
    def roles(framesets):
        return {
            (number, frame.predicate.start, role.label, role.start)
            for number, frameset in enumerate(framesets)
            for frame in frameset
            for role in frame.roles
        }

    ours = roles(convert(read_corpus(corpora / "ewt/dev.gold_conll.xz"), "conll09", Counter()))
    theirs = roles(read_corpus(corpora / "dependency/en-propbank/dev.conll09.xz"))
    assert len(ours & theirs) / len(theirs) > 0.95
