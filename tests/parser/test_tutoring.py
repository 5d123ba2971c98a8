"""A teacher that labels each batch, held to what `cxg parser label` finds a sentence at a time."""

import os

import pytest
import torch

import cxg
from cxg.english.text import tokenise
from cxg.parser.labelling import label_with_chances, load_labeller
from cxg.parser.parsers import load_parser, parser_folder
from cxg.parser.training.cores import ahead
from cxg.parser.training.corpora import Example
from cxg.parser.training.examples import TAUGHT_SENSE, UNKNOWN, collate
from cxg.parser.training.restoring import restore
from cxg.parser.training.tutoring import Tutor
from cxg.parser.training.vocabulary import Vocabulary

SENTENCES = [
    "Yes",
    "The firm runs two shops in Leeds.",
    "He glomped me, and I told him to leave.",
]


@pytest.fixture(scope="module")
def tutor():
    teacher = restore(parser_folder("bundled"))
    return Tutor(teacher, Vocabulary([], {}, teacher.names), torch.device("cpu"))


def collated(tutor, examples):
    return collate(examples, tutor.vocabulary, tutor.splitter)


def completed(tutor, examples):
    return tutor.completed(collated(tutor, examples), tutor.questions(examples))


def likeliest(batch):
    """The tags, phrases, predicates, senses and roles that a batch asks for."""
    roles = batch.role_chances.argmax(1)
    senses = batch.senses.gather(1, 1 + batch.sense_chances.argmax(1, True))
    return [
        batch.words.tolist(),
        batch.spans[batch.phrase_chances > 0.5].tolist(),
        torch.cat([batch.senses[:, :1], senses], 1).tolist(),
        torch.column_stack([batch.roles[:, :4], roles]).tolist(),
    ]


def test_bare_sentences_get_what_the_labeller_finds(tutor):
    sentences = [tokenise(each) for each in SENTENCES]
    found = label_with_chances(load_labeller("bundled"), map(cxg.FrameSet, sentences))
    expected = collated(tutor, [Example.whole(labelled) for labelled, _ in found][:2])
    batch = completed(tutor, [Example.bare(each.tokens) for each in sentences[:2]])
    assert likeliest(batch) == likeliest(expected)
    assert batch.roles[:, 4].equal(expected.roles[:, 4])
    torch.testing.assert_close(batch.sense_chances.sum(1), torch.tensor([TAUGHT_SENSE]))
    torch.testing.assert_close(batch.role_chances.sum(1), torch.ones(len(batch.roles)))


def test_a_word_without_a_roleset_gets_roles_but_no_sense(tutor):
    batch = completed(tutor, [Example.bare(tokenise(SENTENCES[2]).tokens)])
    own = batch.roles[:, 0] == 1
    found = {tutor.vocabulary.names["roles"][n] for n in batch.role_chances[own].argmax(1)}
    assert found == {"", "ARG0", "ARG1"} and set(batch.roles[own, 4].tolist()) == {-1}
    assert 1 not in batch.senses[:, 0]


def test_annotation_overrules_the_teacher(tutor):
    sentence = tokenise(SENTENCES[2])
    odd = cxg.Frame("tell.02", sentence.span(6, 7), (cxg.Role("ARG2", sentence.span(0, 2)),))
    example = Example(cxg.FrameSet(sentence, (odd,)), {1, 6})
    given, batch = collated(tutor, [example]), completed(tutor, [example])
    assert UNKNOWN not in batch.words and UNKNOWN not in batch.spans
    assert batch.evoking_chances.round().nonzero()[:, 0].tolist() == [6, 9]
    assert batch.role_chances[batch.roles[:, 0] == 6].equal(given.role_chances)
    assert batch.senses[:, 0].tolist() == [6, 9] and batch.sense_chances[0, 0] == 1


def test_a_new_parser_learns_from_text_alone(command, tiny_encoder, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join([*SENTENCES * 40, "\u200b", "a " * 600]))
    text = ["--text", tmp_path / "text.txt", "--input-format", "lines", "--teacher", "fast"]
    schedule = ["--epochs", 4, "--batch", 50, "--rate", 0.005]
    command("train", *text, "--encoder", tiny_encoder, *schedule, "-o", tmp_path / "new")
    sentences = [tokenise(SENTENCES[1])]
    [[taught]], [[known]] = (load_parser(p).parse(sentences) for p in (f"{tmp_path}/new", "fast"))
    assert taught.tree == known.tree


def test_batches_are_made_ahead_in_order_by_other_processes():
    steps, makers = zip(*ahead(lambda step: (step, os.getpid()), range(3, 9), 2), strict=True)
    assert steps == (3, 4, 5, 6, 7, 8) and len({os.getpid(), *makers}) == 3
