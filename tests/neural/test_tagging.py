from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxg.neural.inventory import Inventory
from cxg.neural.senses import choose_sense
from cxg.neural.tagging import BEGIN_V, Segment, bio_tags, likely_segments


def segments_of(tags):
    """The segments of a tag sequence, or None if an I continues nothing."""
    segments = []
    for word, tag in enumerate(tags):
        if tag % 2:
            segments.append(Segment(tag // 2, word, word + 1))
        elif tag and (word == 0 or tags[word - 1] not in (tag - 1, tag)):
            return None
        elif tag:
            segments[-1] = segments[-1]._replace(end=word + 1)
    return segments


def by_enumeration(scores, predicate):
    weights, total = Counter(), 0
    for tags in product(range(scores.shape[1]), repeat=len(scores)):
        verbs = [word for word, tag in enumerate(tags) if tag == BEGIN_V]
        if verbs == [predicate] and (segments := segments_of(tags)):
            weight = np.exp(scores[range(len(tags)), tags].astype(float).sum())
            weights.update(dict.fromkeys(segments, weight))
            total += weight
    return {segment: weight / total for segment, weight in weights.items() if weight > total / 2}


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([1, 4, 20]))
def test_decoding_agrees_with_enumerating_every_valid_sequence(seed, length, spread):
    rng = np.random.default_rng(seed)
    scores, predicate = rng.normal(0, spread, (length, 7)).astype("f"), rng.integers(length)
    assert likely_segments(scores, predicate) == pytest.approx(by_enumeration(scores, predicate))


@given(st.integers(0, 10**6), st.integers(1, 60))
def test_any_scores_give_a_valid_sequence(seed, length):
    rng = np.random.default_rng(seed)
    scores, predicate = rng.normal(0, 30, (length, 9)).astype("f"), rng.integers(length)
    segments = list(likely_segments(scores, predicate))
    assert segments_of(bio_tags(segments, length)) == segments
    assert {segment.start for segment in segments if segment.label == 0} <= {predicate}


def certain(tags, count, doubts):
    scores = np.full((len(tags), count), -30, "f")
    scores[range(len(tags)), tags] = 0
    scores[:, 0] = np.maximum(scores[:, 0], doubts)
    return scores


def test_a_numbered_role_keeps_its_likeliest_span_and_a_modifier_keeps_all():
    inventory = Inventory("en", False, [], ["V", "ARG1", "ARGM-TMP"], {}, {})
    scores = certain([3, 5, 1, 3, 5], inventory.tag_count, doubts=[-1, -9, -9, -9, -9])
    assert inventory.roles(scores, 2) == [
        ("ARGM-TMP", 1, 2),
        ("V", 2, 3),
        ("ARG1", 3, 4),
        ("ARGM-TMP", 4, 5),
    ]


def test_a_head_word_can_have_two_roles():
    inventory = Inventory("ja", True, [], ["GA", "GA|WO"], {}, {})
    assert inventory.roles(certain([0, 2], 3, -30), 0) == [("GA", 1, 2), ("WO", 1, 2)]


SENSES = ["give.01", "give_up.07", "sleep.01"]
ENGLISH = Inventory("en", False, SENSES, ["V"], {"gave": SENSES[:2]}, {"dozes": ["doze.01"]})


@pytest.mark.parametrize(
    ("words", "chances", "expected"),
    [
        ("gave it up", [0.1, 0.2, 0.7], ("give_up.07", False)),
        ("gave it back", [0.1, 0.2, 0.7], ("give.01", False)),
        ("Dozes", [0.1, 0.2, 0.7], ("doze.01", False)),
        ("sleeeps", [0.005, 0.005, 0.99], ("sleep.01", False)),
        ("florped", [0.3, 0.3, 0.4], ("florp.01", True)),
    ],
)
def test_a_sense_is_one_that_the_word_can_have(words, chances, expected):
    assert choose_sense(ENGLISH, np.log(chances), words.split(), 0, [0]) == expected


@pytest.mark.parametrize(("verb", "sense"), [([0], "give.01"), ([0, 2], "give_up.07")])
def test_a_particle_that_is_part_of_the_predicate_decides_the_sense(verb, sense):
    assert choose_sense(ENGLISH, np.log([0.8, 0.1, 0.1]), ["gave", "it", "up"], 0, verb)[0] == sense
