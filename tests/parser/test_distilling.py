import lzma
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxg
from cxg.corpus.material import gather
from cxg.english.text import tokenise
from cxg.parser import labels, parsers, parsing, teaching
from cxg.parser.chances import Chances
from cxg.parser.labelling import label, label_with_chances, load_labeller
from cxg.parser.texts import read_texts
from cxg.parser.training.copies import recased
from cxg.parser.training.corpora import Example
from cxg.parser.training.examples import TAUGHT_SENSE, collate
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
    chances = Chances([[0, 2, 0.5]], [[1, 0.25]], [[1, "a.01", 0.1]], [[1, 0, 2, "ARG0", 0.3]])
    line = labels.to_line(labelled, chances)
    assert labels.from_line(line, bare) == (labelled, range(9), chances) and "secret" not in line


def test_a_line_without_chances_is_read_as_certain():
    line = '["0a", "NNS VBP", ["S", 0, 2], [["purr.01", 1, 1, "ARG0", -1, 1]]]'
    gold, _, chances = labels.from_line(line, cxg.Sentence.from_tokens(["Cats", "purr"]))
    assert [(f.roleset, f.roles[0].text) for f in gold] == [("purr.01", "Cats")]
    assert not any(chances)


def test_chances_lead_to_the_same_words_in_every_window(monkeypatch):
    teacher = load_labeller("bundled")
    words = tokenise("They saw her duck under the light at work.").tokens
    monkeypatch.setattr(parsing, "MAX_WINDOW_TOKENS", len(words))
    given = [cxg.FrameSet(cxg.Sentence.from_tokens(words * times)) for times in (1, 2)]
    (once, alone), (_, twice) = label_with_chances(teacher, given)
    for own, both in zip(alone, twice, strict=True):
        later = [tuple(x + len(words) if type(x) is int else x for x in row) for row in own]
        assert own and both == [*own, *later]
    senses = {name: chance for at, name, chance in alone.senses if at == 1}
    assert max(senses, key=senses.get) == once.frames[0].roleset
    assert sum(senses.values()) == pytest.approx(1, abs=0.01)


def test_a_student_is_to_learn_the_teachers_chances(teacher):
    words = cxg.Sentence.from_tokens(
        ["Cats", "run"], tree=Tree(("NNS", "VBP"), (Phrase("S", 0, 2),))
    )
    frames = [
        cxg.Frame(name, words.span(1, 2), (cxg.Role(role, words.span(0, 1)),))
        for name, role in (("run.02", "ARG0"), ("run.01", "ARG1"))
    ]
    golds = [cxg.FrameSet(words, (frame,)) for frame in frames]
    vocabulary, splitter = Vocabulary(golds * 5, {}, {}), load_labeller(str(teacher)).splitter
    senses = [(1, "run.01", 0.25), (1, "run.02", 0.75)]
    roles = [(1, 0, 1, "ARG0", 0.5), (1, 0, 1, "ARG1", 0.375)]
    taught = Example(golds[0], range(2), Chances([(0, 1, 0.25)], [(0, 0.125)], senses, roles))
    batch = collate([Example.whole(golds[0]), recased(taught, Random(0))], vocabulary, splitter)
    assert batch.phrase_chances.tolist() == [0, 1, 0, 0.25, 1, 0]
    assert batch.evoking_chances.tolist() == [0, 1, 0.125, 1]
    assert batch.role_chances.tolist() == [[0, 1, 0], [0.125, 0.5, 0.375]]
    assert batch.sense_chances.tolist() == [[1, 0], [0.75 * TAUGHT_SENSE, 0.25 * TAUGHT_SENSE]]


def test_annotation_overrules_a_teachers_chances():
    sentence = cxg.Sentence.from_tokens(["Cats", "run"], tree=Tree(("NNS", "VBP"), ()))
    gold = cxg.FrameSet(sentence, (cxg.Frame("run.02", sentence.span(1, 2), ()),))
    chances = Chances([(0, 2, 0.5)], [(0, 0.25), (1, 0.5)], [(1, "run.01", 0.5)], [])
    found = labels.completed(gold, frozenset({1}), labels.to_line(gold, chances))
    assert found.chances == ((), [[0, 0.25]], [], [])


def test_a_teachers_guess_does_not_enter_the_students_lexicon():
    bare = cxg.Sentence.from_tokens(["Cats", "glomp", "and", "purr"])
    sentence = cxg.Sentence.from_tokens(bare.tokens, tree=Tree(("NNS", "VBP", "CC", "VBP"), ()))
    guess = cxg.Frame("glomp.01", bare.span(1, 2), (), guessed=True)
    labelled = cxg.FrameSet(sentence, (guess, cxg.Frame("purr.01", bare.span(3, 4), ())))
    vocabulary = Vocabulary(
        [labels.from_line(labels.to_line(labelled, Chances()), bare).gold], {}, {}
    )
    assert vocabulary.lexicon == {"purr": ["purr.01"]}
    assert vocabulary.names["rolesets"] == ["glomp.01", "purr.01"]


def test_text_is_read_as_lines_or_as_prose(text, tmp_path):
    assert read_texts([text[1]], "lines") == {"home": SENTENCES[:2], "post": SENTENCES[2:]}
    (tmp_path / "a.txt").write_text("Dr. Lee\nsleeps. We eat.")
    assert read_texts([tmp_path], "text") == {"a": ["Dr. Lee\nsleeps.", "We eat."]}
    (tmp_path / "a.txt").write_text(" \n")
    with pytest.raises(cxg.CxgError, match=r"a\.txt: has no sentence"):
        read_texts([text[1], tmp_path / "a.txt"], "lines")


def test_labels_complete_a_corpus_and_join_the_text(teacher, taught, listed):
    completed, text = gather([(str(listed), 1, None)], [*SENTENCES, "Never labelled"], taught)
    [(gold, known, _)] = completed.examples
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
