"""How long a search takes over a corpus that is already in memory, as in `cxg serve`.

    python eval/benchmarks/search.py $CXG_CORPORA/ewt/train.gold_conll.xz

Each pattern runs once, so nothing is cached for it.
"""

import argparse
import time

from cxg.corpus import read_corpus
from cxg.workbench.search import Concordancer

PAGE = slice(50)  # as the workbench asks
PATTERNS = [
    "v arg2(np) arg1(np) ...",
    "arg0(np) v arg1(np)",
    "give.01",
    "arg1=money",
    "arg=the",
    "v(v)",
    "argm-tmp(pp:in) arg1",
    "v(v)+arg1(np)@vp[_,_]",
]


def main() -> None:
    """Time each pattern once."""
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("corpus")
    start = time.perf_counter()
    corpus = Concordancer(read_corpus(arguments.parse_args().corpus))
    print(f"{len(corpus):,} sentences loaded in {time.perf_counter() - start:.1f} s")
    corpus.search("sleep.01", page=PAGE)  # which loads the grammar that names the hits
    slowest = 0.0
    for pattern in PATTERNS:
        start, cpu = time.perf_counter(), time.process_time()
        results = corpus.search(pattern, page=PAGE)
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
        slowest = max(slowest, seconds)
        print(f"{seconds:.2f} s ({cpu:.2f} s of CPU)  {results.frames:7,} frames  {pattern}")
    print(f"slowest {slowest:.2f} s")


if __name__ == "__main__":
    main()
