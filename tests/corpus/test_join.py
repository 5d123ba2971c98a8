import lzma
import re

import pytest

from cxg.corpus import read_corpus
from cxg.corpus.joining import JOINED, join
from cxg.errors import InputError, UsageError

TREES = """\
(TOP (S (NP-SBJ-1 (NNP Sarah))
        (VP (VBZ wants)
            (S (NP-SBJ (-NONE- *PRO*-1))
               (VP (TO to) (VP (VB give) (PRT (RP up)) (NP-TMP (NN today))))))
        (. .)))

( (INTJ (UH Oh) (. !)) )
"""


@pytest.fixture
def licensed(tmp_path, gold_conll):
    """Skeletons, and trees in the LDC's layout, where other documents have the same name."""
    for folder in ("english/annotations/bc", "english/annotations/bn", "chinese/annotations/bc"):
        (tmp_path / "ldc" / folder / "cnn/00").mkdir(parents=True)
        (tmp_path / "ldc" / folder / "cnn/00/cnn_0000.parse").write_text("(TOP (NN other))")
    trees = tmp_path / "ldc/english/annotations/bc/cnn/00/cnn_0000.parse"
    trees.write_text(TREES)
    skeleton = re.sub(r"notes/a (. .) \S+", r"ontonotes/bc/cnn/00/cnn_0000 \1 [WORD]", gold_conll)
    (tmp_path / "a.gold_skel").write_text(skeleton)
    return trees, (tmp_path / "a.gold_skel", tmp_path / "ldc", tmp_path / "a.gold_conll")


def test_ewt_sources_give_the_very_corpus(cxg_command, corpora, upstream, tmp_path):
    sources = upstream / "propbank-release", upstream / "UD_English-EWT"
    result = cxg_command("corpus", "join", *sources, "-o", tmp_path)
    assert "5 left out, since the sentence has another number of tokens" in result.stderr
    for name in ("dev.gold_conll.xz", "train.gold_conll.xz"):
        ours, theirs = (
            lzma.decompress((f / name).read_bytes()) for f in (tmp_path, corpora / "ewt")
        )
        assert ours == theirs
    assert (tmp_path / "dev.txt").read_bytes() == (corpora / "ewt/dev.txt").read_bytes()


def test_ontonotes_trees_give_their_words_without_traces(licensed, gold_conll):
    _, paths = licensed
    assert join(*paths) == {paths[2]: {JOINED: 2}}
    assert paths[2].read_text() == gold_conll.replace("notes/a", "ontonotes/bc/cnn/00/cnn_0000")


def test_a_real_ontonotes_release_is_joined_by_its_lists(upstream, tmp_path):
    release, document = upstream / "propbank-release", "bc/cctv/00/cctv_0000"
    skeletons = list(read_corpus(release / f"data/ontonotes/{document}.gold_skel"))
    trees = tmp_path / f"ldc/{document}.parse"
    trees.parent.mkdir(parents=True)
    with trees.open("w") as file:
        for skeleton in skeletons:
            leaves = [f"({tag} w{at})" for at, tag in enumerate(skeleton.sentence.tree.tags)]
            print("(TOP (-NONE- *T*)", *leaves, ")", file=file)
    counts = join(release, tmp_path / "ldc", tmp_path / "out")
    assert counts[tmp_path / "out/dev.gold_conll.xz"]["no words were found for the document"] > 0
    joined = list(read_corpus(tmp_path / "out"))
    assert [f.sentence.tree for f in joined] == [f.sentence.tree for f in skeletons]
    assert joined[0].tokens[:2] == ("w0", "w1")


def test_a_sentence_that_does_not_line_up_is_left_out_and_counted(licensed):
    trees, paths = licensed
    trees.write_text(TREES.replace("(UH Oh)", ""))
    assert join(*paths)[paths[2]] == {JOINED: 1, "the sentence has another number of tokens": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREES[:-3], r"cnn_0000\.parse:7: unbalanced"),
        (TREES + ")", r"cnn_0000\.parse:8: unbalanced"),
        (TREES * 2, "another number of sentences"),
    ],
    ids=["open", "closed", "longer"],
)
def test_unfit_trees_write_nothing(licensed, text, message):
    trees, paths = licensed
    trees.write_text(text)
    with pytest.raises(InputError, match=message):
        join(*paths)
    assert not paths[2].exists()


def test_words_of_another_document_are_not_joined(licensed):
    trees, paths = licensed
    trees.write_text(re.sub(r"\([A-Z.]+ (?=[^(])", "(FW ", TREES) * 3)
    paths[0].write_text(paths[0].read_text() * 3)
    with pytest.raises(InputError, match="another document"):
        join(*paths)


def test_wrong_paths_say_what_is_due(licensed, tmp_path):
    _, (skeleton, words, output) = licensed
    with pytest.raises(InputError, match="or name one output file"):
        join(skeleton, words, tmp_path / "folder")
    with pytest.raises(InputError, match="no such folder"):
        join(skeleton, tmp_path / "absent", output)
    with pytest.raises(UsageError, match="is an input"):
        join(output, words, output)
