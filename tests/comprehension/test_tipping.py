"""Roles tip a close choice of sense, held to what each sense's own best analysis shows."""

from dataclasses import replace

import pytest

import cxg
from cxg.comprehension.engine import Engine
from cxg.comprehension.search import CLOSE
from cxg.heuristics.learned import ROLE_FIT

VERDICT = "His conviction for stealing cars ended his career."


def with_fit(bundled, weight):
    weights = bundled.grammar.weights
    return replace(
        bundled.grammar, weights=replace(weights, blend=weights.blend._replace(role_fit=weight))
    )


def readings(grammar, parsed):
    """For each reading of a word, the best analysis of each of its senses, the best first."""
    found = {}
    for number, windows in enumerate(Engine(grammar).windows(parsed)):
        for _, structure, _, search in windows:
            for each in (a for word in structure.words for a in search.analyses(word) if a.opening):
                key = number, each.word.start, each.word.first is None
                found.setdefault(key, {})[each.row] = each
    return found


def phrases(analysis):
    return {(unit.start, unit.end) for step in analysis.chosen for _, unit in step.roles}


def test_only_a_close_sense_with_the_same_phrases_is_moved(bundled, dev):
    sentences = [gold.sentence for gold in dev[:60]]
    parsed = list(zip(sentences, bundled.parser.parse(sentences), strict=True))
    plain, tipped = (readings(with_fit(bundled, weight), parsed) for weight in (0, 0.5))
    moved = 0
    for key, own in plain.items():
        leader = max(own.values(), key=lambda each: each.score)
        for row, each in own.items():
            close = each.score > max(leader.score - CLOSE, 0) and phrases(each) == phrases(leader)
            shift = 0.5 * (each.par - leader.par) * close
            assert tipped[key][row].score == pytest.approx(each.score + shift, abs=1e-4)
            moved += shift != 0
    assert moved > 2


def test_a_trace_says_that_the_roles_decided(bundled):
    [untipped, *_] = cxg.Comprehender(with_fit(bundled, 0)).comprehend(VERDICT)
    [frame, *_] = bundled.comprehend(VERDICT, trace=True)
    [sense] = [step for step in frame.extras["trace"]["steps"] if step["kind"] == "sense"]
    assert sense["runner_up"]["construction"] == untipped.roleset != frame.roleset
    assert sense["runner_up"]["decided_by"][0]["feature"] == ROLE_FIT
