"""The written constructions that never apply, on the annotated corpora and on a folder of text.

    python eval/unused.py $CXG_CORPORA [--parser P] [--every N]

A construction that no real sentence needs was written for an example, and should be made more
general or go. The corpora are comprehended from their own trees where they have them, and the text
with the parser. The sets that only formulation uses are tried on the frames of EWT's training part.
Those for a patch's idioms and functions, and for frames within frames, have no such input.
"""

import argparse
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from formulation import cases

import cxg
from cxg.english.text import as_sentences
from cxg.files import read_lines
from cxg.formulation.meaning import Meaning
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


def formulated(system, corpus, every):
    """The same for formulation, with those that only rule a clause out.

    Each frame is said as it was comprehended, and as the round trip gives it, in each mood.
    """
    formulator, names = system.formulator, []
    sets, formulator.listens = formulator.clauses.sets, False
    apply = sets.apply

    def noted(*arguments):
        applied = apply(*arguments)
        names.extend(each.construction.name for each in applied)
        return applied

    sets.apply = noted
    texts = [gold.text for gold in islice(cxg.read_corpus(corpus), 0, None, every)]
    frames = [replace(found, frames=(frame,)) for found in system.pipe(texts) for frame in found]
    for roleset, leaves in islice(cases(corpus), 0, None, every):
        roles = tuple((label, text) for label, _, text in leaves if label != "V")
        frames.append(Meaning(roleset, roles))
    for frame, mood in zip(frames, cycle([None] * 6 + ["question", "order"])):
        with suppress(cxg.CxgError):
            clauses = system.formulate(frame, mood=mood, n_best=4, trace=True)
            yield from (step["construction"] for clause in clauses for step in clause.trace)
        yield from names
        names.clear()


def sources(system, corpora, every):
    """Each source's name, and the constructions that apply in it."""
    yield "formulation", formulated(system, corpora / CORPORA[0], 4 * every)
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
