from itertools import combinations

import numpy as np
import pytest

from cxg.evaluation.significance import LEVEL, Bootstrap, holm


def systems(random, skills, sentences=300):
    """Counts for systems that find the same sentences hard, and otherwise err independently."""
    gold, ease = random.poisson(4, sentences), random.beta(5, 2, sentences)
    counts = []
    for skill in skills:
        correct = random.binomial(gold, ease * skill)
        counts.append(np.stack([correct, correct + random.binomial(gold, 0.2), gold], 1))
    return counts


def test_equally_good_systems_differ_about_one_time_in_twenty():
    random = np.random.default_rng(0)
    trials = [Bootstrap(systems(random, [1, 1]), 499, seed).compare(0, 1) for seed in range(1000)]
    assert 0.035 < np.mean([each.p < LEVEL for each in trials]) < 0.065
    assert 0.93 < np.mean([each.low <= 0 <= each.high for each in trials]) < 0.97


def test_the_correction_holds_false_findings_among_many_pairs_at_the_level():
    random, raw, corrected = np.random.default_rng(1), [], []
    for seed in range(200):
        bootstrap = Bootstrap(systems(random, [1] * 5), 499, seed)
        p = [bootstrap.compare(*pair).p for pair in combinations(range(5), 2)]
        raw.append(min(p) < LEVEL)
        corrected.append(min(holm(p)) < LEVEL)
    assert np.mean(raw) > 0.2
    assert np.mean(corrected) < 0.075


def test_a_better_system_is_found_and_an_identical_one_is_not():
    good, bad = systems(np.random.default_rng(2), [1, 0.85])
    bootstrap = Bootstrap([good, bad, good], 999, 0)
    better = bootstrap.compare(0, 1)
    assert better.p == 0.001
    assert 0 < better.low < better.difference < better.high
    assert bootstrap.compare(0, 2) == (0, 0, 0, 1)


def test_resampling_agrees_with_a_plain_loop_whatever_other_systems_there_are():
    counts = systems(np.random.default_rng(3), [1, 0.9], sentences=40)
    plain = []
    for draw in np.random.default_rng(7).integers(40, size=(100, 40)):
        correct, predicted, gold = counts[1][draw].sum(0)
        plain.append(200 * correct / (predicted + gold))
    assert Bootstrap(counts, 100, 7).resampled[1] == pytest.approx(plain)
    assert Bootstrap(counts[1:], 100, 7).resampled[0] == pytest.approx(plain)
    assert Bootstrap(counts, 100, 8).resampled[1] != pytest.approx(plain)
