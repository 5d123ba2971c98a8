"""Teaching by example. What is taught is plainly new, so no test rests on an error."""

import gzip
from copy import copy

import pytest
from typer.testing import CliRunner

import cxg
from cxg.brackets import bracketed
from cxg.cli.main import app
from cxg.comprehension.engine import Engine
from cxg.corpus.bracketed import write_lines
from cxg.grammar import storage
from cxg.grammar.patch import with_patch
from cxg.learning.teaching import MalformedExample, Teacher, read_example, read_examples
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree
from cxg.workbench.checking import Checker

BUCKET = "[ARG1 The old dog] <kicked the bucket:die.01>."
KNIFE = "[ARG0 She] <sliced:slice.01> [ARG1 the bread] [ARG5 with a knife]."
LESSONS = [
    BUCKET,
    KNIFE,
    "[ARG0 She] <zorbed:zorb.01> [ARG3 Peter] [ARG1 the rent].",
    "[ARG0 She] <ran:run.77> [ARG1 the gauntlet].",
    "[ARG0 He] <lost his temper:rage.01>.",
    "She <sold:none> the farm.",
    "[ARG0 They] <ate:eat.01> [ARG1 the cake] yesterday.",
    "[ARG0 They] <painted:paint.02> [ARG1 the big] [ARG2 red] door.",
]


@pytest.fixture(scope="module")
def taught(bundled):
    grammar = copy(bundled)
    grammar.lessons = [grammar.teach(example) for example in LESSONS]
    return grammar


@pytest.fixture
def run(bundled, monkeypatch):
    """`cxg teach`, in this process and with the grammar already loaded."""
    monkeypatch.setattr(storage, "load", lambda path: bundled.grammar)
    return lambda *words, typed="": CliRunner().invoke(app, ["teach", *map(str, words)], typed)


def lines(grammar, text):
    return write_lines(grammar.comprehend(text)).splitlines()


@pytest.mark.parametrize(
    "line",
    [
        *[line for line in LESSONS if ":none" not in line],
        "[ARG1 The cat] has <kicked the bucket:die.01>.",
        "[ARG1 My uncle] [ARGM-MOD will] <kick the bucket:die.01>.",
        "[ARG1 The man] [R-ARG1 who] <kicked the bucket:die.01> was rich.",
        "[ARG1 She] tried [ARGM-NEG not] to <kick the bucket:die.01>.",
        "[ARG1 The rope] was <sliced:slice.01> [ARG5 with scissors].",
        "[ARG3 Mary] was <zorbed:zorb.01> [ARG1 ten dollars].",
        "[ARG1 The gauntlet] was <run:run.77> [ARG0 by the recruits].",
        "[ARG0 They] have <lost their tempers:rage.01>.",
    ],
)
def test_a_lesson_carries_to_other_clauses(taught, line):
    assert line in lines(taught, read_example(line).sentence)


@pytest.mark.parametrize(
    "text",
    [
        "The old dog kicked the ball.",
        "The blade lost the temper.",
        "She sliced the bread in the kitchen.",
        "She ran the company.",
        "He lost his keys.",
        "She sold the car.",
        "They ate the cake today.",
        "They bought the cake yesterday.",
    ],
)
def test_and_no_further(taught, bundled, text):
    assert taught.comprehend(text) == bundled.comprehend(text)


def test_a_word_can_be_silenced_in_any_tense(taught):
    assert not any("<sold:" in line for line in lines(taught, "She has sold the farm."))


def test_a_lesson_says_what_it_learned(taught):
    idiom, knife, zorb, run, *_ = taught.lessons
    assert idiom.text.startswith(
        f'# example: {BUCKET}\nframe die.01 arg1(subject) kick(v) "the bucket"(object)\n# end of'
    )
    assert "learned a construction: With slice.01, a phrase with 'with' is ARG5" in str(knife)
    assert knife.notes[0].startswith("slice.01 defines no ARG5")
    assert [zorb.changes[-1].kind, run.changes[0].kind] == ["word", "sense"]
    assert run.notes[0].startswith("run.77 is a new roleset. The nearest known: run.01 (")


def test_the_grown_engine_is_the_one_that_its_text_gives(taught, bundled, dev):
    text = "\n".join(each.text for each in taught.lessons)
    grammar = with_patch(bundled.grammar, text, "patch")
    assert list(grammar.inventory.items()) == list(taught.inventory.items())
    assert (grammar.sets, grammar.recipe) == (taught.grammar.sets, taught.grammar.recipe)
    sentences = [read_example(line).sentence for line in LESSONS] + [g.sentence for g in dev[:10]]
    batch = list(zip(sentences, bundled.parser.parse(sentences), strict=True))
    fresh, grown = (engine.comprehend_all(batch) for engine in (Engine(grammar), taught.engine))
    assert [each.to_record() for each in fresh] == [each.to_record() for each in grown]


def test_wrong_frames_of_a_real_corpus_are_mended_and_stay_so(bundled, dev):
    teacher = Teacher(bundled.grammar, bundled.parser, engine=bundled.engine)
    for gold in dev[:8]:
        found = {(frame.roleset, frame.predicate) for frame in bundled.comprehend(gold.sentence)}
        for frame in gold:
            if (frame.roleset, frame.predicate) in found:  # a new sense takes longer
                teacher.teach(bracketed(gold.sentence, frame))
    assert "construction" in teacher.text and not teacher.failing()


def test_an_earlier_example_narrows_a_change(bundled):
    teacher = Teacher(bundled.grammar, bundled.parser, engine=bundled.engine)
    teacher.teach(KNIFE)
    lesson = teacher.teach("[ARG0 He] <sliced:slice.01> [ARG1 the rope] [ARG4 with a saw].")
    assert f"a wider change would break patch:1: {KNIFE}" in lesson.notes
    text = teacher.text
    assert teacher.teach(KNIFE).text == "" and teacher.text == text and not teacher.failing()


def test_lessons_that_outweigh_a_known_sense_say_what_is_lost(bundled):
    teacher = Teacher(bundled.grammar, bundled.parser, engine=bundled.engine)
    foods = "skin", "fat", "loaf", "pastry", "dough", "rind"
    lessons = (teacher.teach(f"<Score:score.03> [ARG1 the {food}].") for food in foods)
    pooled = next(lesson for lesson in lessons if "is pooled" in str(lesson))
    [note] = [each for each in pooled.notes if "no longer holds: " in each]
    lost = read_example(note.partition("holds: ")[2])
    assert lost.frame.roleset == "score.01"
    frames = teacher.engine.comprehend(lost.sentence, bundled.parser.parse([lost.sentence])[0])
    assert not any(map(lost.is_met_by, frames))


def test_the_parser_is_overruled(bundled):
    class AllNouns:
        def parse(self, sentences):
            flat = [Parse(Tree(("DT", "NN", "NNS", "NNS", "."), (Phrase("NP", 0, 4),)))]
            pairs = zip(sentences, bundled.parser.parse(sentences), strict=True)
            return [flat if "shelters" in each.tokens else parses for each, parses in pairs]

    grammar = copy(bundled)
    grammar.parser = AllNouns()
    lesson = grammar.teach("[ARG0 The barn] <shelters:shelter.01> [ARG1 cows].")
    assert lesson.changes[0].kind == "word class"
    line = "[ARG0 A shed] <shelters:shelter.01> [ARG1 goats]."
    assert lines(grammar, read_example(line).sentence) == [line]


def test_a_rare_noun_is_reweighted_and_a_set_of_the_patch_is_left_alone(bundled):
    teacher = Teacher(bundled.grammar, bundled.parser, "set mine\nweight nap(n) 20\n")
    assert "set=corrections" in teacher.teach(KNIFE).text
    lesson = teacher.teach("She went for a <nap:none>.")
    assert lesson.changes[0].statement.startswith("weight nap(n) ")


def test_a_grammar_without_clause_constructions_or_weights(toy_corpus):
    grammar = cxg.learn(toy_corpus, constructions="whole")
    line = "[ARG0 Sarah] <bought:buy.01> [ARG1 a watch]."
    grammar.teach(line)
    assert line in lines(grammar, "Sarah bought a watch.")


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("[AGR0 She] <ran:run.01>.", 2, "AGR0 is no label"),
        ("[ARG0 She] <ran:run>.", 17, "run is no roleset"),
        ("[ARG0 She] <ran:run.01> [ARG0 it].", 26, "given twice"),
        ("[ARG0 Sh]e <ran:run.01>.", 2, "cuts through the token She"),
        ("[ARG0 She] <ran:none>.", 2, "has no roles"),
        ("<Go:go.01>" + " on" * 300, 1, "at most 300 tokens"),
    ],
)
def test_a_malformed_example_has_its_line_and_column(line, column, cause):
    with pytest.raises(MalformedExample, match=f"^file:3:{column}: .*{cause}"):
        read_examples(enumerate(["# a comment", "", line], 1), "file")


def test_spacing_letter_case_and_a_sentence_id_do_not_matter():
    loose = read_example("\t [ a1  The old dog ]  <kicked the bucket : Die.01 > .  ewt:12\r\n")
    assert loose.subject == read_example(BUCKET).subject
    assert loose.is_met_by(read_example(BUCKET).frame)


def test_the_command_appends_tests_and_leaves_the_rest(run, tmp_path):
    patch, examples = tmp_path / "fix.patch", tmp_path / "examples.txt"
    patch.write_bytes(own := b"\xef\xbb\xbf# mine\r\n# and unfinished")
    examples.write_text(f"{KNIFE}\n[ARG0 She <ran:run.01>\n")
    assert str(run("-i", examples, "--patch", patch).exception).startswith(f"{examples}:2:1: ")
    assert patch.read_bytes() == own

    result = run(rival := KNIFE.replace("ARG5", "ARG4"), KNIFE, "--patch", patch)
    assert result.exit_code == 0 and f"this replaces {patch}:4: {rival}" in result.stdout
    assert patch.read_bytes().startswith(own + f"\r\n\r\n# example: {KNIFE}\r\ncon".encode())
    assert run("--patch", patch).stdout == "1 of the patch's 1 examples are right.\n"

    patch.write_text(f"# example: {KNIFE}\n")
    result = run("--patch", patch)
    assert result.exit_code == 1 and f"{patch}:1 fails" in result.stdout


def test_the_user_chooses_a_wider_version_on_their_own_text(run, tmp_path):
    patch, text = tmp_path / "fix.patch", tmp_path / "mine.txt"
    text.write_text("He sold a car. They sold the house.\nWe sold shoes. She left.\n")
    lesson = "[ARG0 She] <sold:sell.01> [ARG5 the farm].", "--patch", patch, "--check", text
    shown = run(*lesson).stdout
    assert "0 of 4 sentences changed" in shown and "It would change 3 frames" in shown
    assert "It would break what the grammar knows: " in shown
    assert "wider  [ARG0 He] <sold:sell.01> [ARG5 a car]." in shown

    def roles_and_examples():
        grammar = cxg.load(patch=patch)
        texts = "He sold a car.", "They sold the house.", "I sold a boat."
        labels = [grammar.comprehend(each).frames[0].roles[-1].label for each in texts]
        return labels, patch.read_text().count("# example:")

    assert run(*lesson, "--ask", typed="what\nY\n").exit_code == 0  # and then the input ends
    assert roles_and_examples() == (["ARG5", "ARG1", "ARG1"], 2)
    taken = run(*lesson, "--ask", typed="n\nskip\ny\n")
    assert taken.exit_code == 0 and "\nchanged  3\n" in taken.stdout
    assert taken.stdout.endswith("\n1 of 4 sentences changed\n")  # no gold says better or worse
    assert roles_and_examples() == (["ARG5", "ARG1", "ARG5"], 3)
    assert run("--patch", patch).stdout == "3 of the patch's 3 examples are right.\n"


def test_python_appends_to_the_patch_that_it_names(bundled, tmp_path):
    grammar, patch = copy(bundled), tmp_path / "fix.patch.gz"
    first = grammar.teach(KNIFE, patch=patch)
    second = grammar.teach(LESSONS[-2])
    assert gzip.decompress(patch.read_bytes()).decode() == f"{first.text}\n{second.text}"
    assert KNIFE not in lines(bundled, "She sliced the bread with a knife.")


def test_the_quick_check_finds_all_that_a_full_one_does(bundled, dev):
    dev = dev[:30]
    gold, frame = next(
        (gold, frame)
        for gold in dev
        for frame in bundled.comprehend(gold.sentence)
        if frame in gold.frames and any(role.label == "ARG0" for role in frame.roles)
    )
    teacher = Teacher(bundled.grammar, bundled.parser, engine=bundled.engine)
    lesson = teacher.teach(bracketed(gold.sentence, frame).replace("[ARG0", "[ARG5"))
    checker, engines = Checker(dev, bundled.parser), (bundled.engine, teacher.engine)
    quick, full = checker.check(*engines, lesson.words), checker.check(*engines)
    assert quick.changed == full.changed and quick.count("worse") >= 1
    assert quick.sentences < full.sentences == len(dev)
