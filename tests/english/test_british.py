import pytest

from cxg.english.british import known_spelling
from cxg.parser.lexicon import rolesets_of

SPELLINGS = """authorise authorize, privatisation privatization, analyse analyze, colour color,
    behavioural behavioral, centre center, offence offense, practise practice, modelling modeling,
    fuelling fueling, enrolment enrollment, instil instill, anaesthetise anesthetize,
    manoeuvre maneuver, mould mold, catalogue catalog"""
OTHER_WORDS = "four for, scouring scoring, filling filing, poet pet, rise rize"


def pairs(text):
    return [pair.split() for pair in text.split(",")]


def test_a_british_spelling_gives_way_only_to_a_known_american_one():
    for british, american in pairs(SPELLINGS):
        assert known_spelling(british, {american}) == american
        assert known_spelling(british, {british, american}) == british
        assert known_spelling(british, set()) == british


@pytest.mark.parametrize(("word", "other"), pairs(OTHER_WORDS))
def test_a_word_does_not_turn_into_another(word, other):
    assert known_spelling(word, {other}) == word


def test_a_parsers_lexicon_takes_british_spellings():
    assert rolesets_of("Criticised", {"criticize": ["criticize.01"]}) == ["criticize.01"]
