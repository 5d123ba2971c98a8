"""One system in a process of its own, for speed.py. It uses only what every release of cxg has.

    python eval/benchmarks/one_run.py $CXG_CORPORA SYSTEM [DATA]

SYSTEM is a parser's name, `encoder:PARSER`, `spacy:MODEL`, `benepar` or `neural`. It first reads
some of EWT train. Then, for each line on standard input, it prints how many seconds the next
sentences of EWT dev take, and its peak memory so far. DATA is another copy of cxg/data, whose
grammar and parser are used.
"""

import resource
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

TURN, TURNS = 97, 20  # sentences: EWT dev has 1,940
SLOW = ("benepar", "neural")  # which get every fourth sentence


def sentences(corpora, split, system, count=None):
    """The first sentences of a split, as gold trees or as raw lines."""
    if system == "gold":
        import cxg

        golds = cxg.read_corpus(corpora / "ewt" / f"{split}.gold_conll.xz")
        return [gold.sentence for gold in islice(golds, count)]
    lines = (corpora / "ewt" / f"{split}.txt").read_text(encoding="utf-8").splitlines()[:count]
    return lines[::4] if system in SLOW else lines


def load(system, data=None):
    """A lazy function from sentences to results, and the clock that times it."""
    kind, _, name = system.partition(":")
    if kind in SLOW:
        import peers

        with tempfile.TemporaryDirectory() as folder:
            return getattr(peers, kind)(Path(folder)), time.process_time
    sys.modules["torch"] = None  # as in the default install: spaCy imports it if it is there
    if kind == "spacy":
        import spacy

        return spacy.load(name, exclude=["ner"]).pipe, time.process_time
    import cxg

    parser = f"{data}/parser" if data and kind == "bundled" else name or kind
    grammar = cxg.load(data and f"{data}/english.cxg", parser=parser)
    if kind != "encoder":
        return grammar.pipe, time.process_time
    run, spent = grammar.parser.encoder.run, []

    def timed(*arguments):
        start, result = time.process_time(), run(*arguments)
        spent.append(time.process_time() - start)
        return result

    grammar.parser.encoder.run = timed
    return grammar.pipe, lambda: sum(spent)


if __name__ == "__main__":
    corpora, system = Path(sys.argv[1]), sys.argv[2]
    pipe, clock = load(*sys.argv[2:])
    sum(1 for _ in pipe(sentences(corpora, "train", system, 100 if system in SLOW else 1000)))
    results, turn = pipe(sentences(corpora, "dev", system)), TURN // (4 if system in SLOW else 1)
    print("ready", flush=True)
    for _ in sys.stdin:
        start, count = clock(), sum(1 for _ in islice(results, turn))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(count, clock() - start, peak / (1e6 if sys.platform == "darwin" else 1e3), flush=True)
