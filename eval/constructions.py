"""Score the nine argument-structure constructions against the ASC Treebank, from words alone.

    python eval/constructions.py $CXG_CORPORA/constructions/dev.jsonl.xz [--errors]

The grammar gets the corpus's tokens and nothing else. A labelled verb without a frame, or with none
of the nine, is a miss. The corpus leaves some verbs unlabelled, so the figures are given twice:
over the labelled verbs, and with every construction on any other word counted as wrong.
"""

import argparse
import json
from collections import Counter

import cxg
from cxg.files import read_lines

TAGS = {
    "attributive": "ATTR",
    "intransitive": "INTRAN_S",
    "intransitive-motion": "INTRAN_MOT",
    "intransitive-resultative": "INTRAN_RES",
    "transitive": "TRAN_S",
    "ditransitive": "DITRAN",
    "caused-motion": "CAUS_MOT",
    "resultative": "TRAN_RES",
    "passive": "PASSIVE",
}


def verdicts(records, framesets):
    """For each word that has a gold or a found tag: the two tags, the frameset and the word."""
    for record, frameset in zip(records, framesets, strict=True):
        gold = dict(record["labels"])
        found = {
            frame.evoking_token: TAGS[name]
            for frame in frameset
            for name in frame.constructions
            if name in TAGS
        }
        for word in sorted(gold.keys() | found.keys()):
            yield gold.get(word), found.get(word), frameset, word


def report(title, pairs):
    """Print F1 for each tag, then over all verbs and as the mean of the tags."""
    right = Counter(gold for gold, found in pairs if gold == found)
    golds, founds = (Counter(filter(None, side)) for side in zip(*pairs, strict=True))
    f1 = {tag: 200 * right[tag] / max(golds[tag] + founds[tag], 1) for tag in TAGS.values()}
    print(title)
    for name, tag in TAGS.items():
        print(f"  {name:26}{golds[tag]:6} gold{founds[tag]:6} found{f1[tag]:7.1f}")
    micro = 200 * right.total() / (golds.total() + founds.total())
    print(f"  micro F1 {micro:.1f}, macro F1 {sum(f1.values()) / len(f1):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("-g", "--grammar")
    parser.add_argument("--patch")
    parser.add_argument("--errors", action="store_true", help="list each wrong verb")
    given = parser.parse_args()
    records = [json.loads(line) for _, line in read_lines(given.corpus)]
    sentences = (cxg.Sentence.from_tokens(record["tokens"]) for record in records)
    found = list(verdicts(records, cxg.load(given.grammar, patch=given.patch).pipe(sentences)))
    for gold, tag, frameset, word in found if given.errors else ():
        if gold != tag:
            print(gold, tag, frameset.tokens[word], frameset.text, sep="\t")
    report("Labelled verbs", [(gold, tag) for gold, tag, _, _ in found if gold])
    report("All words", [(gold, tag) for gold, tag, _, _ in found])


if __name__ == "__main__":
    main()
