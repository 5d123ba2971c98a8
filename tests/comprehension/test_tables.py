"""The columns of a batch against asking each unit, and a sentence alone against its batch."""

import numpy as np
import pytest

from cxg.comprehension.engine import Details
from cxg.heuristics import attributes
from cxg.search.units import NO_UNIT, Units, ints, rows_of

UNTELLING = ("punct", "advp", "adv", "intj", "prn", "edited")


@pytest.fixture(scope="module")
def batch(bundled, dev):
    sentences = [gold.sentence for gold in dev]
    return list(zip(sentences, bundled.parser.parse(sentences), strict=True))


@pytest.fixture(scope="module")
def units(bundled, batch):
    structures = [window.structure for [window] in bundled.engine.windows(batch)]
    assert any(each.near_misses for each in structures) and any(s.readings for s in structures)
    return Units(
        structures, [word for each in structures for word in (*each.words, *each.readings)]
    )


def listed(units, runs):
    return [[units.all[row] for row in runs.items[start:end]] for start, end in zip(*runs[1:])]  # noqa: B905


def shape(sisters, marked=None):
    telling = [u for u in sisters if u is marked or u.syn_class not in UNTELLING]
    return " ".join(["_" if u is marked else u.syn_class for u in telling][:6]) or "none"


def test_relations(units):
    rows = np.arange(len(units.all))
    assert listed(units, units.children(rows)) == [unit.children for unit in units.all]
    assert listed(units, units.after(rows)) == [unit.values("after") for unit in units.all]
    assert listed(units, units.before(rows)) == [u.values("before")[::-1] for u in units.all]
    nouns = units.after(rows).where(units.are("np", in_slot=True))
    plain = [[u for u in unit.values("after") if u.slot_class == "np"] for unit in units.all]
    assert listed(units, nouns) == plain
    assert nouns.last.tolist() == [[NO_UNIT, *each][-1].row for each in plain]
    assert nouns.at(1).tolist() == [[*each, NO_UNIT, NO_UNIT][1].row for each in plain]


def test_attributes_of_predicates(units):
    found = attributes.of_predicates(units)
    for place, word in enumerate(units.predicates):
        own = word.first or word
        assert found["sisters"][place] == shape(word.parent.children, own)
        assert found["next word"][place] == [*own.values("word-after"), NO_UNIT][0].lemma
        above, subjects, governors = word.parent, [], []
        while above:
            nouns = [u for u in above.children if u.end <= word.start and u.syn_class == "np"]
            subjects += nouns[-1:] * (above.syn_class in ("s", "sq", "sinv"))
            is_governed = above.syn_class in ("vp", "pp") and above.head.start < word.start
            governors += [above.head] * is_governed
            above = above.parent
        assert found["subject"][place] == [*subjects, NO_UNIT][0].head.lemma
        assert found["governor"][place] == [*governors, NO_UNIT][0].lemma


@pytest.mark.parametrize("height", [0, 1, 3])
def test_attributes_of_turns(units, height):
    words = units.predicates
    found = attributes.of_turns(units, rows_of(words), ints([height] * len(words)))
    for place, word in enumerate(words):
        below, coordinated = word.first or word, False
        for level in range(height):
            below = below.parent or NO_UNIT
            coordinated |= level > 0 and any(u.syn_class == "cc" for u in below.children)
        assert found["turn"][place] == shape((below.parent or NO_UNIT).children, below)
        assert ("coordination" in found["way up"][place]) == coordinated


def test_a_result_never_depends_on_its_neighbours(bundled, batch):
    def records(pairs):
        return [
            each.to_record() for each in bundled.engine.comprehend_all(pairs, Details(n_best=2))
        ]

    together = records(batch)
    assert together == records(batch[::-1])[::-1]
    assert together[::4] == [records([pair])[0] for pair in batch[::4]]
