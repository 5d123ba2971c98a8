"""Fitting the weights by which formulation chooses a preposition.

Each role that is a noun phrase, with or without a preposition, is an example. So is any other
prepositional phrase, which shows what goes with its noun.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cxg.comprehension.derender import Derenderer
from cxg.fcg.units import InitialStructure, Unit
from cxg.formulation.lexicon import WORD_CLASSES
from cxg.formulation.prepositions import NONE, TEMPLATES, noun_attributes, role_attributes
from cxg.formulation.usage import AGENT
from cxg.frames import CORE, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import HEURISTICS, Table
from cxg.learning.examples import Examples
from cxg.learning.regression import Floats, Ints, Regression, Settings
from cxg.parser.parsing import Parse

SETTINGS = Settings(epochs=3, rate=0.2, caution=1.0, dropout=0.2, batch=2048)
LABELS = 40  # the commonest: a rarer preposition is never the likeliest
MOST_WEIGHTS = 170_000
STEP = 0.05  # of a weight: finer ones only make the file larger

_Example = tuple[dict[str, str], str]  # attributes, and the preposition


def fit_prepositions(grammar: Grammar, corpus: Iterable[tuple[FrameSet, Sequence[Parse]]]) -> Table:
    """The table that best explains the prepositions of these sentences."""
    derenderer, examples, markers = Derenderer(grammar), Examples([*TEMPLATES]), list[str]()
    names, rows = examples.packer.attributes, []
    for gold, parses in corpus:
        for structure in (derenderer(gold.tokens, parse) for parse in parses):
            for attributes, marker in _examples(gold, structure, grammar):
                rows.append(examples.encode([*[attributes.get(name, "") for name in names], "\0"]))
                markers.append(marker)
            structure.dismantle()
    labels = [marker for marker, _ in Counter(markers).most_common(LABELS)]
    if len(labels) < 2:
        return Table.of([], [], {})
    columns = {label: column for column, label in enumerate(labels)}
    answers = np.array([columns.get(marker, -1) for marker in markers], np.int32)
    examples.add(values=np.array(rows)[answers >= 0])
    answers = answers[answers >= 0]
    features, total = examples.features(np.full(len(answers), 0.5))

    # Dropping small weights would skew the rest, so those that stay are fitted again without them.
    sizes = np.abs(_fitted(features, answers, np.ones((total, len(labels)), bool)).weights)
    least = np.sort(sizes, None)[-MOST_WEIGHTS:][0]
    model = _fitted(features, answers, sizes > least)
    model.weights = (model.weights / STEP).round() * STEP
    return examples.table(model, labels, STEP / 2)


def _examples(gold: FrameSet, structure: InitialStructure, grammar: Grammar) -> Iterator[_Example]:
    others = dict.fromkeys(unit for unit in structure.phrases if unit.syn_class == "pp")
    for frame in gold:
        word, labels = structure.word_at(frame.evoking_token), [r.label for r in frame.roles]
        if not word or word.syn_class not in WORD_CLASSES:
            continue
        is_passive, roleset = "passive" in word.values("voice"), grammar.rolesets.get(frame.roleset)
        for role in frame.roles:
            if not (unit := structure.covering(role.start, role.end)):
                continue
            others.pop(unit, None)
            is_first = role.label in CORE and role.start < word.start and not unit.marker
            is_subject = role.label == AGENT if is_passive else is_first  # of the active clause
            if not (is_subject or role.label.startswith("R-")):
                yield from _example(
                    unit, role_attributes(frame.roleset, roleset, role.label, labels)
                )
    for unit in others:
        yield from _example(unit, {"role": NONE, "tagged": NONE})


def _example(unit: Unit, attributes: dict[str, str]) -> Iterator[_Example]:
    inner = unit
    while inner.syn_class == "pp" and len(inner.children) > 1:
        inner = inner.children[-1]
    # The word as it is written: "including", and not its lemma.
    markers = [w.word for w in unit.words if w.start < inner.start and w.lemma == unit.marker]
    if inner.slot_class == "np" and (markers or inner is unit):
        yield attributes | noun_attributes(inner), markers[0] if markers else NONE


def _fitted(features: Ints, answers: Ints, kept: NDArray[np.bool_]) -> Regression:
    """A regression in which only the weights that are `kept` differ from 0."""
    model = Regression(len(kept), kept.shape[1], 0, SETTINGS)
    for rows in model.batches(np.arange(len(answers))):
        unused = np.zeros((len(rows), len(HEURISTICS), kept.shape[1]), np.float32)
        frames = np.zeros(len(rows), np.int32)
        model.step(features[rows], unused, frames, partial(_gradient, answers[rows]))
        model.weights *= kept
    return model


def _gradient(answers: Ints, scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    gradient: Floats = odds / odds.sum(1, keepdims=True)
    gradient[np.arange(len(answers)), answers] -= 1
    return gradient
