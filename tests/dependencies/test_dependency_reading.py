"""Dependency trees in files: read rightly, or refused with the file and line."""

import pytest

import cxg
from cxg.corpus import standoff, write_corpus
from cxg.corpus.joining import JOINED

CONLLU = """# sent_id = 1
1-2 Vámonos _ _ _ _ _ _ _ _
1 Vamos ir VERB v Mood=Imp 0 root _ _
2 nos yo PRON p Case=Acc 1 obj _ _
2.1 ya ya ADV _ _ _ _ 1:advmod _
3 ya ya ADV r _ 1 advmod _ _
"""


def read(tmp_path, text):
    (path := tmp_path / "a.conllu").write_text(text, "utf-8")
    return [*cxg.read_corpus(path)]


def test_multiword_tokens_and_empty_nodes_are_no_words(tmp_path):
    [found] = read(tmp_path, CONLLU)
    assert found.tokens == ("Vamos", "nos", "ya")
    assert found.sentence.dependencies == (
        (-1, 0, 0),
        ("root", "obj", "advmod"),
        ("ir", "yo", "ya"),
        ("VERB", "PRON", "ADV"),
        ("v", "p", "r"),
        ("Mood=Imp", "Case=Acc", ""),
    )


def test_a_tree_may_have_several_roots(tmp_path):
    [found] = read(tmp_path, CONLLU.replace("1 advmod", "0 root"))
    assert found.sentence.dependencies.heads == (-1, 0, -1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0 root", "2 root", r"a.conllu:3: the tree has a cycle"),
        ("1 advmod", "3 advmod", r"a.conllu:6: the tree has a cycle: token 3"),
        ("1 obj", "_ obj", r"a.conllu:4: this word has no head"),
        ("1 obj", "2.1 obj", r"a.conllu:4: this sentence has no token '2.1'"),
    ],
)
def test_a_broken_tree_is_refused_with_its_line(tmp_path, old, new, message):
    with pytest.raises(cxg.CxgError, match=message):
        read(tmp_path, CONLLU.replace(old, new))


@pytest.mark.parametrize("name", ["a.conll09", "a.conllu", "a.conllup"])
def test_each_format_keeps_the_trees(tmp_path, finnish_dev, name):
    write_corpus(finnish_dev, tmp_path / name)
    back = [each.sentence.dependencies for each in cxg.read_corpus(tmp_path / name)]
    assert back == [each.sentence.dependencies for each in finnish_dev]


def test_a_standoff_file_joins_its_treebank(tmp_path, corpora, cxg_command):
    merged, alone = (corpora / f"formats/up2-ja-{name}.conllup" for name in ("merged", "standoff"))
    lines = merged.read_text("utf-8").splitlines()[1:]
    rows = [
        "\t".join([*line.split("\t")[:8], "_", "_"]) if "\t" in line else line for line in lines
    ]
    (treebank := tmp_path / "ja.conllu").write_text("\n".join(rows), "utf-8")
    cxg_command("corpus", "join", alone, treebank, "-o", tmp_path / "ja.conllup")
    joined, right = ([*cxg.read_corpus(path)] for path in (tmp_path / "ja.conllup", merged))
    assert joined == right
    assert [j.sentence.dependencies for j in joined] == [r.sentence.dependencies for r in right]
    assert any(frame.extras["spans"] for frame in joined[0])

    treebank.write_text("\n".join(rows).replace("dev-s2", "dev-s9"), "utf-8")
    counts = standoff.join(alone, treebank, tmp_path / "ja.conllup")
    assert counts == {JOINED: 2, "the treebank has none of its id": 1}
