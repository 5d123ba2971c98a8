import json
from dataclasses import replace

import pytest

from cxg.corpus import is_dependency_corpus, jsonl, read_corpus, write_corpus
from cxg.corpus.selection import EVERYTHING
from cxg.errors import InputError
from cxg.evaluation.conll09 import conll09
from cxg.evaluation.metrics import Counts, score
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import Sentence

CONLL09 = """\
1 Sarah _ _ _ _ _ _ 2 2 _ _ _ _ A0
2 slept _ _ _ _ _ _ 0 0 _ _ Y sleep.01 _
3 well _ _ _ _ _ _ 2 2 _ _ _ _ AM-MNR
"""
UP1 = """\
# sent_id = s1
1-2 Sarahslept _ _ _ _ _ _ _ _
1 Sarah _ _ _ _ 2 _ _ _ A0
2 slept _ _ _ _ 0 _ Y sleep.01 _
3 well _ _ _ _ 2 _ _ _ AM-MNR
"""
UP1_ENGLISH = """\
1 Sarah _ _ _ _ 2 _ 2:nsubj _ _ ARG0
2 slept _ _ _ _ 0 _ 0:root _ sleep.01 V
2.1 slept _ _ _ _ _ _ 2:conj CopyOf=2
3 well _ _ _ _ 2 _ 2:advmod SpaceAfter=No _ ARGM-MNR
"""
FINNISH = """\
1 Sarah _ _ _ _ 2 _ 2:PBArg_0|2:nsubj _
2 slept _ _ _ _ 0 _ _ PBSENSE=sleep.01|SpaceAfter=No
3 well _ _ _ _ 2 _ 2:PBArgM_mnr _
"""
UP2 = """\
# global.columns = ID FORM UP:PRED UP:ARGHEADS UP:ARGSPANS
1 Sarah _ _ _
2 slept sleep.01 A0:1|AM-MNR:3 A0:1-1|AM-MNR:3-3
3 well _ _ _
"""
PASTED_PROPS = "Sarah - - (A0*A0)\nslept 01 sleep (V*)\nwell - - (AM-MNR*)\n"
RECORD = (
    '{"tokens": ["Sarah", "slept", "well"], "frames": [{"roleset": "sleep.01",'
    ' "predicate": {"start": 1, "end": 2}, "roles": [{"label": "AM-MNR", "start": 2, "end": 3},'
    ' {"label": "V", "start": 1, "end": 2}, {"label": "ARG0", "start": 0, "end": 1}]}]}\n'
)
GOLD_CONLL = """\
d 0 0 Sarah NNP (TOP(S(NP*) - - (ARG0*)
d 0 1 slept VBD (VP* sleep sleep.01 (V*)
d 0 2 well RB *))) - - (ARGM-MNR*)
"""
TABLES = {
    "conll09": CONLL09,
    "up1": UP1,
    "up1-english": UP1_ENGLISH,
    "finnish": FINNISH,
    "up2": UP2,
    "props": PASTED_PROPS,
    "gold_conll": GOLD_CONLL,
}
SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: text.replace(" ", "   ").replace("\n", " \t\n"),
    "blank lines": lambda text: f"\n\n{text}\n \n\n",
    "comments": lambda text: f"# made on Monday\n{text}# the end\n",
    "no last newline": str.rstrip,
    "letter case": lambda text: text.replace("sleep.", "Sleep.").replace("MNR", "mnr"),
}
SLEPT = [("sleep.01", "slept", [("ARG0", "Sarah"), ("ARGM-MNR", "well")])]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", [*TABLES, "jsonl"])
def test_every_layout_gives_the_same_frame_however_it_was_saved(read, outline, format, saved):
    (frameset,) = read(SAVED[saved](TABLES.get(format, RECORD)))
    assert (frameset.tokens, outline(frameset)) == (("Sarah", "slept", "well"), SLEPT)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (CONLL09, " _ _ AM-MNR", " _ AM-MNR", ":3: ragged"),
        (CONLL09, "3 well", "4 well", ":3: token number '4' where 3"),
        (CONLL09, "Y sleep.01", "Y _", ":2: .* no roleset"),
        (CONLL09, "Y sleep.01", "_ _", ":1: 0 predicates, but 1 role"),
        (CONLL09, "2 2 _ _ _ _ A0", "9 9 _ _ _ _ A0", ":3: the sentence is cut short"),
        (FINNISH, "2:PBArg_0", "3:PBArg_0", ":1: .* no PBSENSE"),
        (UP2, "A0:1|", "A0:4|", ":3: .* no token '4'"),
        (UP2, "A0:1|", "A0|", ":3: 'A0' is no role"),
        (UP2, "3-3", "3-1", ":3: .* ends before it starts"),
        (UP2, "sleep.01", "_", ":3: roles without a roleset"),
        (UP2, "FORM", "LEMMA", ":2: stand-off"),
        (PASTED_PROPS, "(AM-MNR*)", "(AM-MNR*", ":3: unbalanced"),
        (RECORD, '"end": 3', '"end": 4', ":1: start 2 and end 4 are no span of 3"),
        (RECORD, '"start": 0', '"start": "0"', ':1: "start" must be a whole number'),
        (RECORD, '"frames"', '"verbs"', ':1: "frames" is missing'),
        (RECORD, '"well"', "7", ":1: .* list of strings"),
        (RECORD, "well", "\\ud83d", ":1: .* half of a character"),
        (RECORD, "]}]}\n", "]}]}\n\n{", ":3: not one JSON record"),
        (RECORD, '["Sarah"', "[" * 100_000, ":1: .* nested too deeply"),
    ],
    ids=lambda value: value[:16],
)
def test_a_fault_is_named_with_its_line(read, text, old, new, message):
    with pytest.raises(InputError, match=message):
        read(text.replace(old, new))


def test_between_tabs_a_word_may_have_a_space_and_a_token_two_roles(read, outline):
    text = CONLL09.replace(" ", "\t").replace("Sarah", "Mary Ann").replace("A0", "A0|Sleeper")
    assert outline(read(text)[0])[0][2][:2] == [("ARG0", "Mary Ann"), ("Sleeper", "Mary Ann")]


def test_plain_conllu_gives_its_words_and_a_warning(read, caplog):
    assert read("1 Hi _ _ _ _ 0 root _ _\n")[0].tokens == ("Hi",)
    assert "no predicate is annotated" in caplog.text


def test_props_find_their_words_or_say_why_not(read, tmp_path, outline):
    props = "- (A0*)\nsleep (V*)\n\n-\n"
    with pytest.raises(InputError, match=r"put them, one a line, in .*a\.words"):
        read(props, "a.props")
    for words, message in [
        ("#\n", "2 tokens, but .* has 1"),
        ("#\nb\n\nc\n\nd\n", "words:6: more"),
    ]:
        (tmp_path / "a.words").write_text(words)
        with pytest.raises(InputError, match=message):
            read(props, "a.props")
    (tmp_path / "a.words").write_text("#\nsleeps\n\nOh\n")
    assert list(map(outline, read(props, "a.props"))) == [
        [("sleep", "sleeps", [("ARG0", "#")])],
        [],
    ]


def test_a_record_comes_back_with_all_that_it_had(tmp_path):
    sentence = Sentence("x", "a\u200b a  dog\u2028ran", ("a", "dog", "ran"), (3, 6, 10))
    role = Role("ARG0", sentence.span(0, 2), "agent-cxn", 0.5, "runner")
    frame = Frame("run.02", sentence.span(2, 3), (role,), None, True, 1.0, "go", {"trace": [1]})
    refused = FrameSet(Sentence("y", "...", (), ()), error="too long", extras={"line": 2})
    framesets = [FrameSet(sentence, (frame,)), refused]
    write_corpus(framesets, tmp_path / "out.jsonl.gz")
    back = list(jsonl.load(tmp_path / "out.jsonl.gz"))
    assert back == framesets
    assert [f.to_record() for f in back] == [f.to_record() for f in framesets]


def test_respelled_tokens_take_the_place_of_their_text(outline):
    frameset = jsonl.from_record({**json.loads(RECORD), "text": "SARAH slept well", "id": 7})
    assert (frameset.id, outline(frameset)) == ("7", SLEPT)


@pytest.mark.parametrize(
    ("name", "sentences", "frames", "roles", "first_roleset", "first_label"),
    [
        ("fi-propbank-native.conllu", 4, 5, 15, "alkaa.1", "ARG1"),
        ("fi.conll09", 4, 7, 17, "lähestyä.1", "ARG1"),
        ("hr-padded.conll09", 3, 5, 9, "steći", "ACT"),
        ("lv-framenet-native.conll2009", 2, 2, 3, "Expansion", "Item"),
        ("up1-en.conllu", 5, 4, 10, "come.03", "ARG2"),
        ("up1-lv.conllu", 1, 2, 4, "note.01", "ARG1"),
        ("up2-ja-merged.conllup", 3, 2, 5, "sing.01", "ARG1"),
    ],
)
def test_dependency_samples(corpora, name, sentences, frames, roles, first_roleset, first_label):
    framesets = list(read_corpus(corpora / "formats" / name))
    found = [frame for frameset in framesets for frame in frameset]
    assert is_dependency_corpus(corpora / "formats" / name)
    assert (len(framesets), len(found)) == (sentences, frames)
    assert sum(len(frame.roles) for frame in found) == roles
    assert (found[0].roleset, found[0].roles[0].label) == (first_roleset, first_label)


def test_span_samples_agree_with_each_other(corpora):
    names = "propbank-release.gold_conll", "relaid.v4_gold_conll", "relaid.conll05.props"
    release, conll2012, props = (list(read_corpus(corpora / "formats" / name)) for name in names)
    for full, in_2012, in_2005 in zip(release, conll2012, props, strict=True):
        assert (in_2012.sentence.tree, in_2005.tokens) == (full.sentence.tree, full.tokens)
        # The shared tasks have blow.06 and blow, where the release has blow_up.06.
        frames = [replace(f, roleset=f.roleset.replace("_up", "")) for f in full]
        assert list(in_2012) == frames
        assert list(in_2005) == [replace(frame, roleset=frame.lemma) for frame in frames]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("up2-ja-standoff.conllup", "without words"), ("relaid.conll05.words", "give the props")],
)
def test_samples_that_are_half_a_corpus_are_refused(corpora, name, cause):
    with pytest.raises(InputError, match=cause):
        list(read_corpus(corpora / "formats" / name))


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("en-propbank/dev", 1940),
        ("fi-propbank/train", 1028),
        ("hr-setimes/train", 527),
        ("ja-wikipedia/dev", 443),
        ("lv-framenet/dev", 1201),
    ],
)
def test_real_dependency_corpora(corpora, name, sentences):
    assert len(list(read_corpus(corpora / "dependency" / f"{name}.conll09.xz"))) == sentences


def test_conll09_gives_the_shared_tasks_counts(corpora):
    files = [read_corpus(corpora / "scoring" / f"{name}.conll09") for name in ("gold", "predicted")]
    counts = score(zip(*files, strict=True), metrics={"conll09": conll09})
    assert counts == {"conll09": Counts(1936, 2209, 2202)}


@pytest.mark.parametrize(("roleset", "correct"), [("nap.01", 3), ("sleep.1", 3), ("sleep.02", 2)])
def test_conll09_compares_only_the_sense_number(read, roleset, correct):
    (gold,), (predicted,) = read(CONLL09), read(CONLL09.replace("sleep.01", roleset))
    assert Counts.of(*conll09(gold, predicted, EVERYTHING)) == Counts(correct, 3, 3)
