"""One timed pass over EWT dev, for speed.py. It uses only what every release of cxg has.

    python eval/benchmarks/one_run.py $CXG_CORPORA PARSER

Prints the sentences a second, once the system has read 1,000 sentences of EWT train.
"""

import sys
import time
from itertools import islice
from pathlib import Path

import cxg


def sentences(corpora, split, with_trees, count=None):
    """The first sentences of a split, as gold trees or as raw lines."""
    if with_trees:
        golds = cxg.read_corpus(corpora / "ewt" / f"{split}.gold_conll.xz")
        return [gold.sentence for gold in islice(golds, count)]
    return (corpora / "ewt" / f"{split}.txt").read_text(encoding="utf-8").splitlines()[:count]


def rate(pipe, warm_up, timed):
    """Sentences a second."""
    sum(1 for _ in pipe(warm_up))
    start = time.perf_counter()
    return sum(1 for _ in pipe(timed)) / (time.perf_counter() - start)


if __name__ == "__main__":
    corpora, parser = Path(sys.argv[1]), sys.argv[2]
    warm_up = sentences(corpora, "train", parser == "gold", 1000)
    print(rate(cxg.load(parser=parser).pipe, warm_up, sentences(corpora, "dev", parser == "gold")))
