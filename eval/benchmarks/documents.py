"""What reading whole texts adds to `-f jsonl`, on one core and without loading.

    python eval/benchmarks/documents.py $CXG_CORPORA/documents/gum-dev.jsonl.xz

The two jobs take turns at each chunk, so that a busy machine slows both alike.
"""

import argparse
import time

from cxg.backends import BackendSpec
from cxg.batch.chunks import chunked
from cxg.batch.inputs import Source
from cxg.batch.job import Job
from cxg.batch.tables import Fields


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("table", help="with the fields text and date")
    options.add_argument("--parser", default="bundled")
    given = options.parse_args()
    chunks = list(chunked(Source(path=given.table, fields=Fields(date="date"))))
    jobs = [Job(BackendSpec(parser=given.parser), "jsonl", frames_only=f) for f in (True, False)]
    runs, seconds, memories = [job.load_alone() for job in jobs], [0.0, 0.0], [None, None]
    for run in runs:
        run(chunks[0])
    for number, chunk in enumerate(chunks):
        for place in (0, 1) if number % 2 else (1, 0):
            start = time.process_time()
            memories[place] = jobs[place].completed(runs[place](chunk), memories[place]).memory
            seconds[place] += time.process_time() - start
    alone, whole = seconds
    print(f"{sum(map(len, chunks)):,} sentences: {alone:.2f} s alone, {whole:.2f} s in their texts")
    print(f"{whole / alone - 1:.1%} longer")


if __name__ == "__main__":
    main()
