import json
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cxg
from cxg.corpus import read_corpus, write_corpus
from cxg.corpus.bracketed import parse, write_line
from cxg.corpus.converting import convert
from cxg.corpus.coverage import Coverage, infer_coverage
from cxg.english.text import tokenise
from cxg.errors import InputError
from cxg.evaluation.metrics import score
from cxg.learning.teaching import read_example
from cxg.workbench.checking import Checker

REVIEW = """\
# Reviewed so far
# id: recipes:3
Stir [ARG1 the stock] and <serve:serve.02>.
[A0 Sarah] <sleeps:Sleep.01>.

<Stir:stir.01>  [ARG1 the stock] and serve.
Stir the <stock:none> and serve.
"""
STOCK = [
    ("stir.01", "Stir", [("ARG1", "the stock")]),
    ("serve.02", "serve", [("ARG1", "the stock")]),
]


def test_lines_with_the_same_text_are_one_sentence(read, outline):
    stock, sarah = read(REVIEW)
    assert (stock.id, stock.text, outline(stock)) == (
        "recipes:3",
        "Stir the stock and serve.",
        STOCK,
    )
    assert (sarah.id, outline(sarah)) == ("2", [("sleep.01", "sleeps", [("ARG0", "Sarah")])])
    assert infer_coverage([stock, sarah]) is Coverage.MARKED
    assert Coverage.MARKED.known(stock) == {0, 2, 4}
    assert read("\ufeff" + REVIEW.replace("\n", " \r\n\t")) == [stock, sarah]


def test_a_sentence_may_come_twice(read):
    again = "<Go:go.02> and see.\nGo and <see:see.01>.\n"
    assert [len(each.frames) for each in read(again * 2)] == [2, 2]
    assert [each.id for each in read("# id: a\n" + again.replace("\nGo", "\n#ID: b\nGo"))] == [
        *"ab"
    ]


@pytest.mark.parametrize("name", ["fix.patch", "fix.txt"])
def test_a_patch_is_a_corpus_of_its_examples(read, outline, name):
    lines = [line for line in REVIEW.splitlines() if "stock" in line]
    patch = "".join(f"# example: {line}\nweight stir.01 2\n\n" for line in lines)
    [stock] = read(patch, name)
    assert (stock.text, outline(stock)) == ("Stir the stock and serve.", STOCK)


def test_a_fault_names_its_line_and_column(read):
    with pytest.raises(InputError, match="corpus:8: column 2: ARG is no label"):
        read(REVIEW + "[ARG Sarah] <left:leave.11>.\n")
    with pytest.raises(InputError, match=r"corpus:8: .* no predicate is marked"):
        read(REVIEW + "Sarah left.\n")


def test_only_marked_words_are_scored(read):
    gold = read("<Stir:stir.01> the stock and serve.\nStir the <stock:none> and serve.\n")
    guess = read(REVIEW.replace("stock:none", "stock:stock.01"))
    sense = score([(gold[0], guess[0])])["sense"]
    assert (sense.correct, sense.predicted, sense.gold) == (1, 2, 1)


def test_json_lines_keep_the_marked_words_and_other_formats_say_that_they_do_not(read, tmp_path):
    corpus, losses = read(REVIEW), Counter()
    write_corpus(convert(corpus, "jsonl", losses), tmp_path / "a.jsonl")
    write_corpus(
        convert(read_corpus(tmp_path / "a.jsonl"), "brackets", losses), tmp_path / "b", "brackets"
    )
    back = list(read_corpus(tmp_path / "b"))
    assert (back, back[0].annotated, losses) == (corpus, {0, 2, 4}, {})
    list(convert(corpus, "gold_conll", losses))
    assert losses["it changes which words count as annotated"] == 2


def test_a_corpus_keeps_its_tokens_and_frames(dev, tmp_path):
    write_corpus(dev, tmp_path / "dev.brackets")
    back = list(read_corpus(tmp_path / "dev.brackets"))
    assert [(b.id, b.tokens, b.frames) for b in back] == [(g.id, g.tokens, g.frames) for g in dev]


def test_an_example_keeps_given_tokens():
    line = r"\tokens PS. <Love:love.01> [ARG1 the new web-site] !"
    assert (str(read_example(line)), read_example(line).sentence.tokens[4]) == (line, "web-site")


SCRAPS = [*" \n#-*>[]<\\:.é1", "  ", "**", "don 't", "Stir", "<b>", "&amp;", "[1]", "\\tokens "]


@given(st.lists(st.sampled_from(SCRAPS), max_size=12), st.data())
def test_any_typed_sentence_comes_back_from_a_line_and_from_a_patch(scraps, data):
    sentence = tokenise("".join(scraps))
    assume(sentence.tokens)
    word = data.draw(st.integers(0, len(sentence.tokens) - 1))
    line = write_line(sentence, cxg.Frame("stir.01", sentence.span(word, word + 1), ()))
    for kept in ("", "# example: "):
        [back] = parse([(1, kept + line)], "-")
        assert back.annotated == {word}
        assert [t.replace(" ", "") for t in back.tokens] == [
            "".join(t.split()) for t in sentence.tokens
        ]


def test_a_folder_of_reviews_is_one_corpus(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.brackets").write_text(REVIEW)
    assert len(list(read_corpus(tmp_path))) == 4


def test_a_faulty_corpus_is_not_checked_as_prose_nor_prose_as_a_corpus(tmp_path):
    (path := tmp_path / "own.txt").write_text(REVIEW + "[ARG0 Sarah left.\n")
    with pytest.raises(InputError, match=r"own.txt:8"):
        Checker.read(path, None)
    path.write_text("1 cup of flour goes into the bowl with the salt.\nStir it well.\n")
    assert len(Checker.read(path, None).corpus) == 2


def test_learning_takes_none_as_evidence_and_an_unmarked_word_as_none_at_all(read):
    things = ["door", "box", "letter", "gate", "window", "parcel"]
    lines = "".join(f"[ARG0 They] <watch:watch.01> [ARG1 the {t}].\n" for t in things)
    lines += "[ARG0 Their] <watch:watch.01> [ARG1 of the door] ended.\n"
    nouns = "".join(f"The <watch:none> is by the {thing}.\n" for thing in things)
    unmarked = nouns.replace("<watch:none> is", "watch <is:be.01>")

    def evokes(corpus):
        found = cxg.learn(read(corpus)).comprehend("The watch is by the bed.")
        return "watch.01" in [frame.roleset for frame in found]

    assert evokes(lines + unmarked)
    assert not evokes(lines + nouns)


def test_the_output_of_comprehend_is_a_corpus(cxg_command, tmp_path):
    (tmp_path / "gold.txt").write_text(
        "[ARG0 Sarah] <sleeps:sleep.01> and dreams.\n# No frames: Oh!\n"
    )
    found = cxg_command(
        "comprehend", "-i", tmp_path / "gold.txt", "--input-format", "conll", "-f", "brackets"
    )
    (tmp_path / "found.txt").write_text(found.stdout)
    assert len(next(read_corpus(tmp_path / "found.txt")).frames) == 2
    scores = cxg_command(
        "evaluate", "gold.txt", "--predictions", "found.txt", "--json", cwd=tmp_path
    )
    assert json.loads(scores.stdout)["span"]["f1"] == 100
