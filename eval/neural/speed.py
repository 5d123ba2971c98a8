"""Sentences a second of the shipped neural model on one core, from raw text to frames.

    python eval/neural/speed.py $CXG_CORPORA/ewt/dev.txt [EVERY]

It takes every second line, or every EVERY-th. Loading is timed apart.
"""

import sys
import time

import torch

from cxg.files import read_lines
from cxg.neural.backend import NeuralBackend


def main(path, every="2"):
    torch.set_num_threads(1)
    lines = [line.strip() for _, line in read_lines(path)][:: int(every)]
    start = time.perf_counter()
    backend = NeuralBackend()
    list(backend.pipe(["Sarah florps Peter a new watch."]))  # loads the tokeniser and lemmatiser
    print(f"loading, after the imports: {time.perf_counter() - start:.1f} s")
    wall, cpu = time.perf_counter(), time.process_time()
    words = sum(len(frameset.tokens) for frameset in backend.pipe(lines))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{len(lines)} sentences, {words} words")
    print(f"{len(lines) / wall:.1f} sentences/s by the clock, {len(lines) / cpu:.1f} by CPU time")


if __name__ == "__main__":
    main(*sys.argv[1:])
