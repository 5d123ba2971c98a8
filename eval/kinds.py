"""Score the kinds of frames against LitBank's events, from raw sentences.

    python eval/kinds.py $CXG_CORPORA/documents/litbank-dev.jsonl.xz [--words]

An asserted frame of the kind event or speech is right if LitBank marks the word that evokes it.
With --words, on the training part, it lists the rolesets whose class is most often wrong.
"""

import argparse
import json
from collections import Counter

import cxg
from cxg.files import read_lines


def sentences(path):
    """Each sentence's text, and the characters in it at which events start."""
    for _, line in read_lines(path):
        document = json.loads(line)
        for start, end in document["sentences"]:
            events = {first - start for first, _ in document["events"] if start <= first < end}
            yield document["text"][start:end], events


def verdicts(framesets, events):
    """For each frame: whether we say that it happened, whether LitBank does, and the frame."""
    for frameset, marked in zip(framesets, events, strict=True):
        for frame in frameset:
            said = frame.status == "asserted" and frame.kind in ("event", "speech")
            yield said, frameset.sentence.offsets[frame.evoking_token] in marked, frame


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("-g", "--grammar")
    parser.add_argument("--patch")
    parser.add_argument("--words", action="store_true", help="list the rolesets most often wrong")
    given = parser.parse_args()
    texts, events = zip(*sentences(given.corpus), strict=True)
    found = list(verdicts(cxg.load(given.grammar, patch=given.patch).pipe(texts), events))
    wrong = Counter((f.roleset, f.kind, marked) for said, marked, f in found if said != marked)
    for (roleset, kind, marked), count in wrong.most_common(100 * given.words):
        print(f"{count:5} {roleset} as {kind}: {'an' if marked else 'no'} event in LitBank")
    right = sum(said and marked for said, marked, _ in found)
    ours, theirs = sum(said for said, _, _ in found), sum(map(len, events))
    print(f"{theirs:,} events: precision {right / ours:.1%}, recall {right / theirs:.1%}", end=", ")
    print(f"F1 {200 * right / (ours + theirs):.1f}")


if __name__ == "__main__":
    main()
