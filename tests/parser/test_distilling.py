import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxg
from cxg.corpus.material import gather
from cxg.english.text import tokenise
from cxg.parser import labels, parsers, parsing, teaching
from cxg.parser.labelling import label, load_labeller
from cxg.parser.texts import read_texts
from cxg.parser.training.vocabulary import Vocabulary
from cxg.sentence import Phrase, Tree

SENTENCES = ["I tell my mother a story", "She runs the business", "I send flowers to my sister"]


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    (folder / "Home.TXT").write_bytes("\ufeff{}\r\n\r\n  {}\t\r\n".format(*SENTENCES).encode())
    (folder / "post.txt.xz").write_bytes(lzma.compress(SENTENCES[2].encode()))
    (folder / "README.md").write_text("Not a sentence to label.")
    return ["--text", folder, "--input-format", "lines"]


@pytest.fixture(scope="module")
def taught(command, teacher, listed, text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    assert "labelled 4 more" in command("label", listed, *text, "--parser", teacher, "-o", folder)
    return folder


edges = st.sets(st.integers(0, 9), min_size=2, max_size=2).map(sorted)
names = st.sampled_from(["NP", "ARG0", 'é "\n'])
named = st.lists(st.tuples(names, edges), max_size=4)


@settings(max_examples=30)
@given(named, st.lists(st.tuples(names, edges, named), max_size=3))
def test_a_line_gives_back_the_tree_and_the_frames(phrases, frames):
    tree = Tree(tuple("ABCDEFGHI"), tuple(Phrase(name, *span) for name, span in phrases))
    bare = cxg.Sentence.from_tokens(["secret"] * 9)
    frames = [
        cxg.Frame(roleset, bare.span(*at), tuple(cxg.Role(n, bare.span(*s)) for n, s in roles))
        for roleset, at, roles in frames
    ]
    labelled = cxg.FrameSet(cxg.Sentence.from_tokens(bare.tokens, tree=tree), tuple(frames))
    line = labels.to_line(labelled)
    assert labels.from_line(line, bare) == labelled and "secret" not in line


def test_a_teachers_guess_does_not_enter_the_students_lexicon():
    bare = cxg.Sentence.from_tokens(["Cats", "glomp", "and", "purr"])
    sentence = cxg.Sentence.from_tokens(bare.tokens, tree=Tree(("NNS", "VBP", "CC", "VBP"), ()))
    guess = cxg.Frame("glomp.01", bare.span(1, 2), (), guessed=True)
    labelled = cxg.FrameSet(sentence, (guess, cxg.Frame("purr.01", bare.span(3, 4), ())))
    vocabulary = Vocabulary([labels.from_line(labels.to_line(labelled), bare)], {}, {})
    assert vocabulary.lexicon == {"purr": ["purr.01"]}
    assert vocabulary.names["rolesets"] == ["glomp.01", "purr.01"]


def test_text_is_read_as_lines_or_as_prose(text, tmp_path):
    assert read_texts([text[1]], "lines") == {"home": SENTENCES[:2], "post": SENTENCES[2:]}
    (tmp_path / "a.txt").write_text("Dr. Lee\nsleeps. We eat.")
    assert read_texts([tmp_path], "text") == {"a": ["Dr. Lee\nsleeps.", "We eat."]}


def test_labels_complete_a_corpus_and_join_the_text(teacher, taught, listed):
    completed, text = gather([(str(listed), 1, None)], [*SENTENCES, "Never labelled"], taught)
    [(gold, known)] = completed.examples
    assert gold.frames[1] == next(cxg.read_corpus(listed)).frames[0]
    assert [frame.lemma for frame in gold] == ["run", "business"]
    assert gold.sentence.tree and len(known) == len(gold.tokens)
    words = [cxg.FrameSet(cxg.Sentence.from_tokens(each.split())) for each in SENTENCES]
    assert [each.gold for each in text.examples] == [*label(load_labeller(str(teacher)), words)]


def test_a_taught_tree_crosses_no_annotated_role(teacher):
    sentence = cxg.Sentence.from_tokens(["I", "tell", "my", "sister", "a", "story"])
    odd = cxg.Frame("tell.01", sentence.span(1, 2), (cxg.Role("ARG1", sentence.span(3, 5)),))
    given = [cxg.FrameSet(sentence), cxg.FrameSet(sentence, (odd,))]
    free, bound = (set(f.sentence.tree.phrases) for f in label(load_labeller(str(teacher)), given))
    assert free - bound == {("NP", 2, 4), ("NP", 4, 6)}


def test_any_words_get_labels(teacher, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_WINDOW_TOKENS", 30)
    sentences = [[], ["run"], ["I", "run", "."] * 11, ["\u200b", "\ud800"]]
    given = [cxg.FrameSet(cxg.Sentence.from_tokens(each)) for each in sentences]
    empty, *found = label(load_labeller(str(teacher)), given)
    assert empty == given[0] and [len(each.sentence.tree.tags) for each in found] == [1, 33, 2]
    last = found[1].frames[-1]
    assert (last.predicate.text, last.predicate.start > 30) == ("run", True)


def test_labelling_pauses_and_is_shared_out(command, teacher, taught, text, tmp_path, monkeypatch):
    def run(*more):
        return command("label", *text, "--parser", teacher, "-o", tmp_path, *more)

    monkeypatch.setattr(teaching, "CHUNK", 1)
    assert "labelled 1 more" in run("--shard", "1/2", "--pause", 0)
    assert "labelled 1 more" in run("--shard", "1/2")
    assert "labelled 1 more" in run("--shard", "2/2")
    assert "labelled 0 more" in run()
    found = labels.read_folder(tmp_path)
    assert len(found) == 3 and found.items() < labels.read_folder(taught).items()


@pytest.mark.parametrize("preset", ["student", "fast"])
def test_a_student_starts_from_the_bundled_parser(command, taught, listed, text, tmp_path, preset):
    command("train", listed, *text, "--labels", taught, "--preset", preset, "-o", tmp_path)
    [[parse]] = parsers.load_parser(str(tmp_path)).parse([tokenise("Sarah gives Peter a bicycle")])
    assert parse.tree.tags[:4] == ("NNP", "VBZ", "NNP", "DT")
    assert "business.01" in parse.vectors.heads.lexicon["business"]
    size = sum(file.stat().st_size for file in tmp_path.iterdir())
    assert size < {"student": 25e6, "fast": 20e6}[preset]


def test_labels_that_fit_nothing_are_reported(taught, tmp_path, caplog):
    gather([], SENTENCES[:1], taught)
    assert "3 of 4 labels fit no sentence" in caplog.text
    with pytest.raises(cxg.CxgError, match="no sentence of the text"):
        gather([], ["Never labelled"], taught)
    with pytest.raises(cxg.CxgError, match="no labels"):
        gather([], SENTENCES, tmp_path)
    (tmp_path / "a.labels.xz").write_bytes(lzma.compress(b"words\n"))
    with pytest.raises(cxg.CxgError, match=r"a\.labels\.xz:1: not a line"):
        gather([], SENTENCES, tmp_path)


def test_fast_is_a_folder_of_the_package_or_says_how_to_make_one(teacher, tmp_path, monkeypatch):
    monkeypatch.setitem(parsers.SHIPPED, "fast", tmp_path / "missing")
    with pytest.raises(cxg.CxgError, match=r"no fast parser.*--preset fast"):
        parsers.load_parser("Fast")
    monkeypatch.setitem(parsers.SHIPPED, "fast", teacher)
    assert "ablate" in parsers.load_parser("fast").heads.lexicon
