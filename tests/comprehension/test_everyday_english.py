"""The bundled system on rare senses, headlines, imperatives and text as people type it."""

import pytest

import cxg


def failing(*case):
    return pytest.param(*case, marks=pytest.mark.xfail(reason="the bundled parser gets it wrong"))


CASES = [
    ("The surgeon ablated the tumour.", "ablate.01", {"ARG1": "the tumour"}),
    ("The vet ablated the tumour with a probe.", "ablate.01", {"ARG1": "the tumour"}),
    ("His conviction for stealing cars ended his career.", "convict.01", {"ARG1": "His"}),
    ("Her conviction for fraud was overturned.", "convict.01", {"ARG2": "for fraud"}),
    ("She spoke with great conviction.", "conviction.02", {}),
    ("She gave up the job.", "give_up.07", {"ARG1": "the job"}),
    ("Stir the soup.", "stir.01", {"ARG1": "the soup"}),
    failing("Clerks stamp forms and file reports.", "stamp.01", {"ARG0": "Clerks"}),
    ("Clerks stamp forms and file reports.", "file.01", {"ARG0": "Clerks"}),
    ("Farmers plant seeds and water crops.", "water.01", {"ARG0": "Farmers", "ARG1": "crops"}),
    ("Cut the onion into rings.", "cut.01", {"ARGM-PRD": "into rings"}),
    ("The senators criticised the agency.", "criticize.01", {"ARG1": "the agency"}),
    ("The privatisation of the railways failed.", "privatize.01", {"ARG1": "of the railways"}),
    ("The city honoured her.", "honor.01", {"ARG1": "her"}),
    ("STORM DAMAGES BRIDGE", "damage.01", {"ARG0": "STORM", "ARG1": "BRIDGE"}),
    ("Ship orders within two days.", "ship.01", {"ARG1": "orders"}),
    ("Season with salt and brown the onions.", "season.01", {}),
    ("Season with salt and brown the onions.", "brown.01", {"ARG1": "the onions"}),
    ("They don 't want the job.", "want.01", {"ARGM-NEG": "n 't"}),
    ("She is going on holiday to Rome.", "go.02", {"ARG4": "to Rome"}),
    ("The stolen car was found.", "steal.01", {"ARG1": "car"}),
    ("He cut the rope with a knife.", "cut.01", {"ARG3": "with a knife"}),
]


@pytest.mark.parametrize(("sentence", "roleset", "roles"), CASES)
def test_the_frame_is_found(bundled, sentence, roleset, roles):
    found = {f.roleset: {r.label: r.text for r in f.roles} for f in bundled.comprehend(sentence)}
    assert roles.items() <= found[roleset].items()


@pytest.mark.parametrize(
    ("sentence", "lemma"),
    [
        ("Sarah gives Peter a new watch.", "watch"),
        ("He bought a new switch.", "switch"),
        ("The plumber replaced the plug.", "plug"),
        ("They don 't want the job.", "don"),
    ],
)
def test_a_word_that_names_no_event_has_no_frame(bundled, sentence, lemma):
    assert lemma not in [frame.lemma for frame in bundled.comprehend(sentence)]


def test_a_row_of_words_that_may_be_nouns_keeps_its_verbs(bundled):
    frames = bundled.comprehend("Clerks stamp forms and file reports.").frames
    found = [[frame.lemma, *(role.text for role in frame.roles)] for frame in frames[:2]]
    assert found == [["stamp", "Clerks", "forms"], ["file", "Clerks", "reports"]]


def test_the_fast_parser_agrees_on_a_plain_sentence(bundled):
    sentence = "The board persuaded Sarah to sell the company."
    assert cxg.load(parser="fast").comprehend(sentence) == bundled.comprehend(sentence)


@pytest.mark.parametrize("verb", ["zarp", "florp", "snerdle"])
def test_an_unknown_verb_never_takes_the_roleset_of_another(bundled, verb):
    *_, frame = bundled.comprehend(f"She was told to {verb} the company.")
    assert (frame.roleset, frame.guessed) == (f"{verb}.01", True)
