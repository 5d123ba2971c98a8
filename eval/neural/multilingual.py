"""Cross-lingual against monolingual F1 for Finnish and Croatian: the table in docs/neural.md.

    python eval/neural/multilingual.py $CXG_CORPORA/dependency FOLDER > eval/neural/multilingual.csv

FOLDER gets the nine models, and FOLDER/full-cross is the one with all five inventories in full.
Run it again to go on after a kill.
"""

import csv
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from cxg.evaluation.conll09 import conll09
from cxg.evaluation.metrics import Counts, score
from cxg.neural.inventory import Inventory
from cxg.neural.labelling import Labeller
from cxg.neural.model import Model
from cxg.neural.resources import Resource
from cxg.neural.settings import PRESETS
from cxg.neural.training import Training
from cxg.neural.vectors import VectorCache
from cxg.parser.training.devices import find_device

CORPORA = {
    "en": "en-propbank",
    "fi": "fi-propbank",
    "hr": "hr-setimes",
    "ja": "ja-wikipedia",
    "lv": "lv-framenet",
}
SMALL = ["fi", "hr"]  # used whole; their dev sets pick the epoch, and their test sets are reported
SAMPLE = 1500  # training sentences of each of the others
SEED = 0
SETTINGS = replace(
    PRESETS["small"],
    layers=(4, 6, 7, 8),
    word_size=256,
    sentence_size=128,
    argument_layers=1,
    int8=False,
)
# How each corpus is cut, sentences a step, and epochs. Alone, a language gets twice the epochs.
CONDITIONS = {
    "full": (lambda resource: resource, 16, 8),
    "10%": (lambda resource: resource.sampled(SEED, 0.1), 8, 16),
    "one-shot": (lambda resource: resource.one_shot(SEED), 16, 8),
}


def roles(gold, predicted, kept):
    """conll09 without the senses, which in Croatian are just lemmas."""
    sides = conll09(gold, predicted, kept)
    return tuple(type(side)({k: n for k, n in side.items() if len(k) == 3}) for side in sides)


METRICS = {"conll09": conll09, "roles": roles}


def train(resources, settings, folder):
    """The best model by dev F1, and its encoder's cache."""
    cache = folder.parent / "vectors.sqlite"
    inventories = [Inventory.of(each.name, each.train, True) for each in resources]
    training = Training(resources, inventories, settings, folder, SEED, cache=cache)
    training.resume()
    for epoch in training.run(lambda pairs, _: score(pairs, metrics=METRICS)["conll09"].f1):
        print(folder.name, epoch, file=sys.stderr, flush=True)
    model = Model.load(folder).place(find_device("cpu"))
    return model, VectorCache(model.encoder, cache)


def counts(model, vectors, name, test):
    """For each metric, a row of correct, predicted and gold for each sentence."""
    number = [inventory.name for inventory in model.inventories].index(name)
    pairs = zip(test, Labeller(model, [number], vectors, given=True)(test), strict=True)
    scores = [score([pair], metrics=METRICS) for pair in pairs]
    return {metric: [each[metric] for each in scores] for metric in METRICS}


def compare(mono, cross):
    """Both F1s, and a 95% interval for the gain from a paired bootstrap over sentences."""

    def f1(sentences, drawn):
        return sum((sentences[number] for number in drawn), Counts()).f1

    draws = np.random.default_rng(SEED).integers(len(mono), size=(1000, len(mono)))
    interval = np.percentile([f1(cross, each) - f1(mono, each) for each in draws], [2.5, 97.5])
    return [f"{x:.1f}" for x in (sum(mono, Counts()).f1, sum(cross, Counts()).f1, *interval)]


def main(corpora, folder):
    whole = {name: Resource.read(name, corpora / path) for name, path in CORPORA.items()}
    for name in CORPORA.keys() - SMALL:
        whole[name] = replace(whole[name].sampled(SEED, most=SAMPLE), dev=[])
    tests = {n: Resource.read(n, corpora / CORPORA[n] / "test.conll09.xz").train for n in SMALL}
    table = csv.writer(sys.stdout, lineterminator="\n")
    header = "condition language sentences metric monolingual cross-lingual gain_low gain_high"
    table.writerow(header.split())
    for condition, (cut, batch_size, epochs) in CONDITIONS.items():
        resources = {name: cut(resource) for name, resource in whole.items()}
        settings = replace(SETTINGS, batch_size=batch_size)
        run = condition.rstrip("%")
        joint = train([*resources.values()], settings.lasting(epochs), folder / f"{run}-cross")
        for name in SMALL:
            alone = train([resources[name]], settings.lasting(2 * epochs), folder / f"{run}-{name}")
            mono, cross = (counts(*each, name, tests[name]) for each in (alone, joint))
            for metric in METRICS:
                row = [condition, name, len(resources[name].train), metric]
                table.writerow(row + compare(mono[metric], cross[metric]))
            sys.stdout.flush()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
