"""What each part adds to `span` F1, from words alone, on the three dev sets.

    python eval/ablation.py $CXG_CORPORA [-g GRAMMAR] [--parser P]

Each sentence is parsed once. MASC and the examples are scored on their annotated predicates.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import cxg
from cxg.comprehension.engine import Engine
from cxg.corpus.coverage import Coverage
from cxg.evaluation.metrics import calibration_error, score
from cxg.evaluation.pairing import only_annotated
from cxg.grammar.weights import Table
from cxg.learning.tuning import HeldOut, tuned
from cxg.parser.parsers import batches, load_parser, parsed

DEV_SETS = {
    "EWT": ("ewt/dev.gold_conll.xz", Coverage.ALL),
    "MASC": ("masc/dev.gold_conll.xz", Coverage.VERBS),
    "examples": ("examples/dev.jsonl.xz", Coverage.LISTED),
}
NEVER = 1e6


def systems(grammar, sentences):
    """Each row's name and grammar, and whether it may ask the role scorer."""
    weights = grammar.weights

    def blended(**changes):
        return replace(grammar, weights=replace(weights, blend=weights.blend._replace(**changes)))

    yield "features and role scorer", grammar, True
    yield "features alone", grammar, False
    empty = {name: Table.of([], getattr(weights, name).labels, {}) for name in ("senses", "slots")}
    featureless = replace(grammar, weights=replace(weights, **empty))
    yield "role scorer alone", tuned(featureless, sentences, lambda items, _: items), True
    yield "without constellations", blended(constellation_frequency=0, constellation_link=0), True
    yield "without proposed phrases", blended(relaxed_slot=-NEVER), True
    yield "without second tags", blended(second_tag=NEVER), True
    yield "without roles tipping senses", blended(role_fit=0), True
    later = grammar.sets_around_search()[1]
    inventory = {name: c for name, c in grammar.inventory.items() if c.set not in later}
    yield "without the sets after the search", replace(grammar, inventory=inventory), True


def pairs(engine, sentences, with_scorer):
    """Gold and predicted framesets."""
    blind = {} if with_scorer else {"vectors": None, "near_misses": ()}
    for batch in batches(sentences, lambda each: len(each.gold.tokens), 500):
        asked = [(gold.sentence, [p._replace(**blind) for p in ps]) for gold, ps, *_ in batch]
        yield from zip([each.gold for each in batch], engine.comprehend_all(asked), strict=True)


def report(grammar, dev_sets):
    """Print the table: `span` F1, then `sense` F1 and the calibration error in brackets."""
    print("| system |", " | ".join(dev_sets), "|\n|---|" + "--:|" * len(dev_sets))
    sentences = [each for dev_set in dev_sets.values() for each in dev_set]
    for name, system, with_scorer in systems(grammar, sentences):
        engine, cells = Engine(system), []
        for dev_set in dev_sets.values():
            found = pairs(engine, dev_set, with_scorer)
            found = list(found if dev_set[0].coverage is Coverage.ALL else only_annotated(found))
            counts, error = score(found), calibration_error(found)
            cells.append(f"{counts['span'].f1:.1f} ({counts['sense'].f1:.1f}, {error:.3f})")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpora", type=Path)
    options.add_argument("-g", "--grammar")
    options.add_argument("--parser", default="bundled")
    given = options.parse_args()
    parser, dev_sets = load_parser(given.parser), {}
    for name, (path, coverage) in DEV_SETS.items():
        found = parsed(parser, cxg.read_corpus(given.corpora / path), lambda gold: gold.sentence)
        dev_sets[name] = [HeldOut(gold, parses, coverage) for gold, parses in found]
    report(cxg.load(given.grammar).grammar, dev_sets)


if __name__ == "__main__":
    main()
