"""The paraphrases of random verb frames in whole documents, for someone to read and judge.

    python eval/paraphrases.py $CXG_CORPORA/documents/gum-dev.jsonl.xz [--frames 100] [--seed 0]

Sentences are drawn at random and comprehended, and the frames are drawn from all those on their
verbs, but for auxiliaries, which have no roles. Each is paraphrased as the workbench does it.
"""

import argparse
import json
import random
from dataclasses import replace

import cxg
from cxg.files import read_lines
from cxg.parser.parsers import parsed


def drawn(system, corpus, count, seed):
    """Each frame, alone in the frameset of its sentence."""
    documents, chance = [json.loads(line) for _, line in read_lines(corpus)], random.Random(seed)
    texts = [each["text"][start:end] for each in documents for start, end in each["sentences"]]
    found = list(system.pipe(chance.sample(texts, 2 * count)))
    frames = [
        replace(each, frames=(frame,))
        for each, parses in parsed(system.parser, found, lambda each: each.sentence)
        for tags in [[tag for parse in parses for tag in parse.tree.tags]]
        for frame in each
        if frame.roles and tags[frame.evoking_token].startswith("VB")
    ]
    return chance.sample(frames, count)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    system, counts = cxg.load(), []
    for number, found in enumerate(drawn(system, given.corpus, given.frames, given.seed), 1):
        [frame] = found
        print(f"{number}. {frame.roleset} ({frame.predicate.text}): {found.text}")
        try:
            clauses = system.formulate(found, n_best=4)
        except cxg.CxgError as error:
            print(f"    refused: {error}")
            continue
        print(*[f"    {clause}" for clause in clauses], sep="\n")
        counts.append(len(clauses))
    said = sum(map(bool, counts))
    print(f"{said} of {given.frames} frames got a paraphrase, and {sum(counts)} in all")


if __name__ == "__main__":
    main()
