from dataclasses import replace

import pytest

import cxg
from cxg.evaluation.metrics import calibration_error, score
from cxg.learning.recipe import Source, tune


def quietly(items, _):
    return items


def test_tuning_mends_a_bad_blend(bundled, dev):
    def measure(grammar):
        found = cxg.Comprehender(grammar).pipe(gold.sentence for gold in dev)
        pairs = list(zip(dev, found, strict=True))
        return score(pairs)["span"].f1, calibration_error(pairs)

    weights = bundled.grammar.weights
    blend = weights.blend._replace(slot_features=1.5, slot_vectors=0, slot_offset=3, sense_offset=3)
    bad = replace(bundled.grammar, weights=replace(weights, blend=blend))
    good = tune(bad, [Source(dev, "bundled")], quietly)
    (bad_f1, bad_error), (f1, error) = measure(bad), measure(good)
    assert f1 > bad_f1 + 2 and error < bad_error / 2
    assert good.recipe["tuned_on"][0]["parser"] == "bundled"


@pytest.mark.parametrize(
    ("constructions", "parser", "cause"),
    [
        ("whole", "bundled", "no learned heuristic"),
        ("slots", "gold", "a parser with a role scorer"),
        ("slots", "bundled", "at least 200 annotated frames, not 11"),
    ],
)
def test_what_cannot_be_tuned_is_named(toy_corpus, constructions, parser, cause):
    grammar = cxg.learn(toy_corpus, constructions=constructions).grammar
    with pytest.raises(cxg.CxgError, match=cause):
        tune(grammar, [Source(toy_corpus, parser)], quietly)


def test_a_corpus_of_twice_the_weight_counts_as_two(bundled, dev):
    def blend(*sources):
        return tune(bundled.grammar, [Source(dev[80:], "bundled"), *sources], quietly).weights.blend

    part = Source(dev[:80], "bundled")
    doubled = blend(replace(part, weight=2))
    assert doubled == pytest.approx(blend(part, part), abs=0.011)
    assert doubled != pytest.approx(blend(part), abs=0.011)
    assert doubled.parser_doubt >= 0 >= doubled.relaxed_slot
