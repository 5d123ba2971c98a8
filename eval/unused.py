"""The written constructions that never apply, on the annotated corpora and on a folder of text.

    python eval/unused.py $CXG_CORPORA [--parser P] [--every N]

A construction that no real sentence needs was written for an example, and should be made more
general or go. The corpora are comprehended from their own trees where they have them, and the text
with the parser. The sets that only formulation uses are tried on the frames of EWT's training part.
"""

import argparse
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import cxg
from cxg.english.text import as_sentences
from cxg.files import read_lines
from cxg.parser.parsers import batches, load_parser, parsed

CORPORA = ("ewt/train.gold_conll.xz", "masc/train.gold_conll.xz", "examples/train.jsonl.xz")


def comprehended(engine, parser, sentences):
    """The name of each written construction that applies to these sentences."""
    pairs = parsed(parser, sentences, lambda sentence: sentence)
    for batch in batches(pairs, lambda pair: len(pair[0].tokens), 1000):
        for window in (window for windows in engine.windows(batch) for window in windows):
            later = engine.framed(window, window.search.best(window.structure)).applied
            for name in (name for name, each in engine.grammar.sets.items() if each.documents):
                later += engine.stages.apply(name, window.structure.units)
            yield from (each.construction.name for each in window.applied + later)


def formulated(system, framesets):
    """The same, for the clauses that say these frames."""
    for frameset in framesets:
        try:
            clauses = system.formulate(frameset, n_best=4, trace=True)
        except cxg.CxgError:
            continue
        yield from (step["construction"] for clause in clauses for step in clause.trace)


def sources(system, corpora, every):
    """Each source's name, and the constructions that apply in it."""
    for path in CORPORA:
        sentences = [gold.sentence for gold in cxg.read_corpus(corpora / path)][::every]
        parser = load_parser("gold") if sentences[0].tree else system.parser
        yield path, comprehended(system.engine, parser, sentences)
    skeletons = islice(cxg.read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"), 0, None, every)
    yield (
        "skeletons",
        comprehended(system.engine, load_parser("gold"), (g.sentence for g in skeletons)),
    )
    for path in sorted((corpora / "text").glob("*.txt.xz")):
        lines = [line.strip() for _, line in read_lines(path)][::every]
        yield path.name, comprehended(system.engine, system.parser, as_sentences(lines))
    golds = islice(cxg.read_corpus(corpora / CORPORA[0]), 0, None, 4 * every)
    yield "formulation", formulated(system, golds)


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpora", type=Path)
    options.add_argument("--parser", default="bundled")
    options.add_argument("--every", type=int, default=1, help="read only every Nth sentence")
    given = options.parse_args()
    system, counts = cxg.load(parser=given.parser), Counter()
    written = [c for c in system.inventory.values() if c.written]
    for name, applied in sources(system, given.corpora, given.every):
        counts.update(applied)
        print(f"after {name}: {sum(not counts[c.name] for c in written)} unused", file=sys.stderr)
    for c in written:
        if not counts[c.name]:
            print(f"{c.set}\t{c.name}")


if __name__ == "__main__":
    main()
