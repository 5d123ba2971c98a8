"""How far a lesson carries: never over what the grammar knows well, but as far as the evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.comprehension.engine import Engine
from cxg.english.text import tokenise
from cxg.grammar.patch import with_patch
from cxg.learning.teaching import Example, Teacher, read_example
from cxg.learning.teaching.book import Book
from cxg.learning.teaching.guard import Reach
from cxg.sentence import Sentence

KNIFE = "[ARG0 She] <sliced:slice.01> [ARG1 the bread] [ARG5 with a knife]."


@pytest.fixture
def teacher(bundled):
    return Teacher(bundled.grammar, bundled.parser, engine=bundled.engine)


@pytest.fixture
def said(bundled):
    """The frames that an engine finds in some texts."""

    def frames(engine, *texts):
        sentences = [tokenise(text) for text in texts]
        batch = list(zip(sentences, bundled.parser.parse(sentences), strict=True))
        return [each.frames for each in engine.comprehend_all(batch)]

    return frames


def statements(teacher):
    return [each for entry in Book.read(teacher.text, "").entries for each in entry.statements]


@pytest.mark.parametrize(
    ("lesson", "texts"),
    [
        (
            "<Put:put.01> [ARG2 on] [ARG1 lid] and boil.",
            ["She put the book on the table.", "She put the spoon on the lid."],
        ),
        (
            "Do not overcook the meatballs; [ARG1 they] will continue to <cook:cook.01>"
            " [ARGM-LOC in the sauce].",
            ["Mary cooked the rice.", "They cooked the sauce."],
        ),
        ("[ARG1 She] <bought:buy.01> [ARG0 a farm].", ["She bought a car."]),
        ("[ARG0 We] would <go:go.02> [ARG4 to Rome].", ["They would go to Paris."]),
        ("We <had:none> a great time.", ["They had a hard time."]),
        ("[ARG0 We] <made:make.77> [ARG1 a decision].", ["The board made a decision on Friday."]),
        ("[ARG0 We] <paid:pay.77> [ARG1 attention].", ["You should pay attention."]),
        ("[ARG0 Sarah] <went:go.77> [ARGM-TMP yesterday].", ["Sarah went home yesterday."]),
        (
            "[ARG1 He] <was:be.01> [ARG2 one of the enablers], [ARGM-ADV to use a word of hers].",
            ["We were happy to use it."],
        ),
    ],
)
def test_a_lesson_leaves_alone_what_the_grammar_knows_well(teacher, bundled, said, lesson, texts):
    teacher.teach(lesson)
    assert not teacher.failing()
    assert said(teacher.engine, *texts) == said(bundled.engine, *texts)


def test_a_word_gets_no_class_that_costs_its_neighbour_all_roles(teacher, bundled, said):
    teacher.teach("They are <used:use.01> [ARG1 cars].")
    [old], [new] = (said(each, "They are used cars.") for each in (bundled.engine, teacher.engine))
    assert new[0] == old[0] and not teacher.failing()


def test_a_formulated_clause_narrows_what_the_counts_would_allow(teacher):
    lesson = teacher.teach("[ARG1 The cook] <fried:fry.01> the bread.")
    assert any("would break the grammar: [ARG0 Mary] <fried:" in note for note in lesson.notes)


@pytest.mark.parametrize(
    "lines",
    [
        ["The <report:none> is on the table.", "The <reports:none> have been on the desk."],
        ["The <decision:none> is final.", "The <decision:none> was final."],
        [
            "[ARG0 He] <threw in the towel:quit.01>.",
            "[ARG0 She] <throws in the towel:quit.01>.",
            "[ARG0 We] are <throwing in the towel:quit.01>.",
        ],
        ["[ARG0 He] <went bananas:rage.01>.", "[ARG0 The crowd] has <gone bananas:rage.01>."],
        [
            "[ARG0 He] <kept tabs on:monitor.01> [ARG1 her].",
            "[ARG0 We] are <keeping tabs on:monitor.01> [ARG1 the budget].",
        ],
        [
            "[ARG0 He] <kept tabs:monitor.01> [ARG1 on her].",
            "[ARG0 She] <keeps tabs:monitor.01> [ARG1 on the staff].",
        ],
        ["[ARG0 He] <pulled my leg:tease.01>.", "[ARG0 She] is <pulling your leg:tease.01>."],
        [
            "[ARG0 He] <pulled:tease.01> [ARG1 my] [C-V leg].",
            "[ARG0 She] <pulls:tease.01> [ARG1 your] [C-V leg].",
        ],
    ],
)
def test_a_lesson_holds_in_any_tense(teacher, lines):
    teacher.teach(lines[0])
    assert [teacher.teach(line).changes for line in lines[1:]] == [[]] * len(lines[1:])


def test_lessons_that_agree_become_one_weight_which_outlives_a_correction(bundled, said):
    """The patch's first line makes sure that the grammar starts out wrong."""
    teacher = Teacher(bundled.grammar, bundled.parser, "weight stir.01 -6\n")
    lines = [f"<Stir:stir.01> [ARG1 the {food}]." for food in ("soup", "sauce", "milk", "rice")]
    for line in lines:
        if "pooled" in str(lesson := teacher.teach(line)):
            break
    assert line != lines[0] and [each.split()[:2] for each in statements(teacher)] == [
        ["weight", "stir.01"]
    ]
    assert said(teacher.engine, "Stir the cream.")[0][0].roleset == "stir.01"
    teacher.teach(str(lesson.example).replace("stir.01", "stir.02"))
    assert said(teacher.engine, "Stir the cream.")[0][0].roleset == "stir.01"
    assert not teacher.failing()


def test_lessons_on_a_role_are_pooled_too(teacher, said):
    for place in ("Rome", "Paris", "Ohio", "Spain"):
        teacher.teach(f"[ARG0 She] <sliced:slice.01> [ARG1 the bread] [ARGM-PRP in {place}].")
    [[frame]] = said(teacher.engine, "He sliced a cake in Texas.")
    assert len(statements(teacher)) == 1 and frame.roles[-1].label == "ARGM-PRP"


def test_one_lesson_gives_a_role_to_obliques_that_have_none_but_takes_none_away(bundled, said):
    """The patch makes sure that a common verb leaves some of them without a role."""
    patch = "construction gap\n ?verb lemma=put oblique=?place\n ?place headword=shelf|rack\n"
    patch += " => ?verb arg2-=?place\n"
    teacher = Teacher(bundled.grammar, bundled.parser, patch)
    teacher.teach("[ARG0 She] <put:put.01> [ARG1 the book] [ARGM-PRP on the shelf].")
    frames = said(teacher.engine, "He put a cup on the rack.", "He put a cup on the table.")
    assert [frame.roles[-1].label for [frame] in frames] == ["ARGM-PRP", "ARG2"]


@pytest.mark.parametrize(
    "lesson",
    [
        "[ARG0 He] <ran the test:run.77>.",
        "[ARG0 He] <came to blows with:fight.01> [ARG1 her].",
        "[ARG0 He] <lost:rage.01> [ARG1 his] [C-V control].",
    ],
)
def test_a_word_inside_an_idiom_has_no_frame_of_its_own(bundled, said, lesson):
    """The patch makes sure that each has one to lose."""
    patch = "frame test.01 test(n)\nframe blow.01 blow(n)\nframe control.01 control(n)\n"
    teacher = Teacher(bundled.grammar, bundled.parser, patch)
    text = read_example(lesson).sentence.text
    assert len(said(teacher.engine, text)[0]) == 2
    teacher.teach(lesson)
    assert len(said(teacher.engine, text)[0]) == 1 and not teacher.failing()


def test_a_second_correction_replaces_the_first_but_not_what_was_edited(teacher, bundled):
    teacher.teach(rival := KNIFE.replace("ARG5", "ARG4"))
    edited = teacher.text.replace("marker=with", "marker=with|using")
    assert teacher.teach(KNIFE).notes[0] == f"this replaces patch:1: {rival}"
    assert "arg4" not in teacher.text.lower() and not teacher.failing()

    teacher = Teacher(bundled.grammar, bundled.parser, edited)
    teacher.teach(KNIFE)
    assert "with|using" in teacher.text and rival not in teacher.text and not teacher.failing()


def test_a_corpus_sentence_keeps_its_tokens(teacher, bundled):
    sentence = Sentence.from_tokens(["PS.", "Love", "the", "new", "web-site", "!"])
    assert tokenise(sentence.text).tokens != sentence.tokens
    assert teacher.teach(Example(sentence, sentence.span(1, 2), None, "")).changes
    [kept] = Book.read(teacher.text, "").entries
    assert kept.example.sentence.tokens == sentence.tokens
    frames = teacher.engine.comprehend(sentence, bundled.parser.parse([sentence])[0])
    assert all(frame.predicate.start != 1 for frame in frames)


def test_the_guard_looks_at_every_sentence_that_changes(teacher, bundled, dev):
    batch = [
        (g.sentence, p)
        for g, p in zip(dev, bundled.parser.parse([g.sentence for g in dev]), strict=True)
    ]
    before, words = bundled.engine.comprehend_all(batch), set()
    for frameset in before[:12]:
        for frame in frameset.frames[:1]:
            line = str(Example(frameset.sentence, frame.predicate, frame, ""))
            words |= teacher.teach(line.replace("[ARG1", "[ARG5")).words
    reach = Reach(bundled.engine, teacher.engine, words)
    after = Engine(with_patch(bundled.grammar, teacher.text, "")).comprehend_all(batch)
    looked_at = [reach.includes(sentence.tokens) for sentence, _ in batch]
    changed = [old != new for old, new in zip(before, after, strict=True)]
    assert any(changed) and not all(looked_at)
    assert all(look for look, change in zip(looked_at, changed, strict=True) if change)


LESSON = Book.read("", "").with_example(read_example(KNIFE)).with_statement("weight a 1").text
OWN = ["weight b 2\n", "\n", "# mine\n", "    ?word class=v\n", "# end of lesson 0\n", "link a b"]


@given(st.lists(st.sampled_from([LESSON, LESSON.replace(" 1\n", " 3\n"), *OWN])))
def test_only_lines_that_are_as_they_were_taught_are_taken_back(pieces):
    text = "".join(each if each.endswith("\n") else f"{each}\n" for each in pieces)
    book = Book.read(text, "")
    assert book.text == text
    left = book.without([each for entry in book.entries for each in entry.statements]).text
    assert left == text.replace(LESSON, f"# example: {KNIFE}\n")
