import gzip
import lzma

import pytest

from cxg.corpus import corpus_files, is_dependency_corpus, read_corpus
from cxg.errors import InputError

CONLL_2012 = """\
#begin document (bc/show_01); part 000
bc/show_01  0  0   Sarah  NNP  (TOP(S(NP*)      -   -  -  Anne  (PERSON)  (ARG0*)  (1)
bc/show_01  0  1  sleeps  VBZ      (VP*)))  sleep  01  1  Anne         *     (V*)    -

#end document
#begin document (bc/show_01); part 001
bc/show_01  1  0   Music   NN  (TOP(NP*))   music   -  2     -         *    -

#end document
"""


def test_words_trees_and_frames(read, gold_conll, outline):
    first, second = read(gold_conll)
    assert (first.id, first.text) == ("notes/a:0", "Sarah wants to give up today .")
    assert outline(first) == [
        ("want.01", "wants", [("ARG0", "Sarah"), ("ARG1", "to give up today")]),
        ("give_up.07", "give up", [("ARG0", "Sarah"), ("ARGM-TMP", "today")]),
    ]
    assert first.sentence.tree.tags[:2] == ("NNP", "VBZ")
    assert first.sentence.tree.phrases[:3] == (("S", 0, 7), ("NP", 0, 1), ("VP", 1, 6))
    assert (second.id, second.frames) == ("notes/a:1", ())


def test_conll2012_joins_lemma_and_sense_and_numbers_sentences_across_parts(read, outline):
    first, second = read(CONLL_2012)
    assert outline(first) == [("sleep.01", "sleeps", [("ARG0", "Sarah")])]
    assert (first.id, second.id, second.frames) == ("bc/show_01:0", "bc/show_01:1", ())


def test_a_skeleton_knows_only_its_predicates_lemmas(read):
    (frameset,) = read(
        "d 0 0 [WORD] NNP (TOP(S(NP*) - - (ARG0*)\nd 0 1 [WORD] VBZ (VP*))) sleep sleep.01 (V*)\n"
    )
    assert frameset.sentence.lemmas == ("", "sleep")


@pytest.mark.parametrize(("suffix", "compress"), [(".gz", gzip.compress), (".XZ", lzma.compress)])
def test_compressed_files_are_read_and_cut_ones_refused(
    read, gold_conll, tmp_path, suffix, compress
):
    path = tmp_path / f"a.gold_conll{suffix}"
    path.write_bytes(compress(gold_conll.encode()))
    assert list(read_corpus(path)) == read(gold_conll)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=path.name):
        list(read_corpus(path))


def test_a_licensees_folder_gives_each_english_document_once(tmp_path, gold_conll):
    wanted = ["english/bc/a.v4_gold_conll", "english/bc/b.gold_skel", "english/nw/c.gold_conll"]
    others = [
        "english/bc/a.v4_gold_skel",
        "english/bc/a.v4_auto_conll",
        "english/bc/._a.v4_gold_conll",
        "english/nw/c.gold_conll.gz",
        "english/nw/c.parse",
        "english/nw/c.conllu",
        "chinese/bc/a.v4_gold_conll",
    ]
    for name in wanted + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(gold_conll if name in wanted else "other")
    (tmp_path / "english/nw/empty.gold_conll").touch()
    assert corpus_files(tmp_path)[:3] == [tmp_path / name for name in wanted]
    assert len(list(read_corpus(tmp_path))) == 6
    assert not is_dependency_corpus(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (". . *))", ". . *)", 1, "TOP never closes"),
        (". . *))", ". . *)))", 7, "never opened"),
        ("- - *) (ARGM", "- - * (ARGM", 3, "ARG1 never closes"),
        ("(PRT*) - - * *)", "(PRT*) - - *)", 5, "ragged columns"),
        ("(PRT*)", "PRT", 5, "no bracket cell"),
        ("(PRT*)", "(X" * 100_000 + "*", 5, "nested more than 500 deep"),
        ("want want.01", "- -", 1, "1 predicates, but 2 role columns"),
        ("want.01", "want", 2, "no roleset"),
        ("0 4 up", "0 5 up", 5, "token number"),
        ("! . *)) - -", "!", 10, "4 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_file_and_line(read, gold_conll, old, new, line, cause):
    with pytest.raises(InputError, match=f"bad.gold_conll:{line}: .*{cause}"):
        read(gold_conll.replace(old, new), "bad.gold_conll")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no sentences"),
        ("# only a comment\n\n", "holds no sentences"),
        ("I have 3 cats and no dog at all , you know .\n", "not an annotated corpus"),
        ("(TOP (S (NP (NNP Sarah)) (VP (VBZ sleeps))))\n", "not an annotated corpus"),
        ("id,text\n1,Sarah sleeps.\n", "not an annotated corpus"),
        ("<!DOCTYPE html>\n", "not an annotated corpus"),
    ],
)
def test_an_empty_or_foreign_file_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_missing_file_an_empty_folder_and_other_bytes_are_refused(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        list(read_corpus(tmp_path / "absent"))
    with pytest.raises(InputError, match="in this folder"):
        list(read_corpus(tmp_path))
    (tmp_path / "latin").write_bytes("d 0 0 café NN (TOP*) - -\n".encode("latin-1"))
    with pytest.raises(InputError, match="latin:1: not UTF-8"):
        list(read_corpus(tmp_path / "latin"))
    assert next(read_corpus(tmp_path / "latin", "latin-1")).tokens == ("café",)


def test_sentences_come_before_the_rest_of_the_file_is_read(tmp_path, gold_conll):
    (tmp_path / "a").write_text(gold_conll + "broken\n")
    assert next(read_corpus(tmp_path / "a")).id == "notes/a:0"


@pytest.mark.parametrize(
    ("name", "sentences"), [("ewt/dev.gold_conll.xz", 1940), ("ontonotes/dev.gold_skel.xz", 15084)]
)
def test_real_corpora_have_all_their_sentences(corpora, name, sentences):
    assert sum(1 for _ in read_corpus(corpora / name)) == sentences
