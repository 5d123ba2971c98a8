"""Score the status of events against crowd workers' ratings, from words alone.

    python eval/status.py $CXG_CORPORA/factuality/dev.jsonl.xz [--errors]

Only ratings of at least 0.8 either way count. An event is taken to have happened if it is asserted
or reported, and a rated word without a frame is wrong.
"""

import argparse
import json
from collections import Counter

import cxg
from cxg.files import read_lines
from cxg.frames import STATUSES

CLEAR = 0.8
HAPPENED = ("asserted", "reported")


def verdicts(records, framesets):
    """For each clearly rated word: whether it happened, its status, the frameset and the word."""
    for record, frameset in zip(records, framesets, strict=True):
        found = {frame.evoking_token: frame.status for frame in frameset}
        for word, rating in record["labels"]:
            if abs(rating) >= CLEAR:
                yield rating > 0, found.get(word), frameset, word


def is_right(happened, status):
    """Whether a status agrees with the sign of the rating."""
    return status is not None and happened == (status in HAPPENED)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("-g", "--grammar")
    parser.add_argument("--patch")
    parser.add_argument("--errors", action="store_true", help="list each wrong predicate")
    given = parser.parse_args()
    records = [json.loads(line) for _, line in read_lines(given.corpus)]
    sentences = (cxg.Sentence.from_tokens(record["tokens"]) for record in records)
    found = list(verdicts(records, cxg.load(given.grammar, patch=given.patch).pipe(sentences)))
    for happened, status, frameset, word in found if given.errors else ():
        if not is_right(happened, status):
            print(happened, status, frameset.tokens[word], frameset.text, sep="\t")
    counts = Counter((happened, status) for happened, status, _, _ in found)
    for status in (*STATUSES, None):
        yes, no = counts[True, status], counts[False, status]
        share = yes / max(yes + no, 1)
        print(f"{status or 'no frame':10}{yes + no:6} predicates, of which {share:6.1%} happened")
    right = sum(count for pair, count in counts.items() if is_right(*pair))
    print(f"{right / len(found):.1%} of {len(found):,} agree with the rating's sign")


if __name__ == "__main__":
    main()
