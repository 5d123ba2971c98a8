"""Score referents, types and dates against GUM, from raw text.

python eval/documents.py $CXG_CORPORA/documents/gum-dev.jsonl.xz
"""

import argparse
import json
from collections import Counter

import cxg
from cxg.files import read_lines

THIRD_PERSON = {
    *("he", "him", "his", "himself", "she", "her", "hers", "herself", "it", "its", "itself"),
    *("they", "them", "their", "theirs", "themselves"),
}
NAMED = ("person", "organization", "place")


def overlap(first, second):
    return first[0] < second[1] and second[0] < first[1]


def outcomes(gold, framesets):
    """For all that is scored: the measure, whether it is right, its place, and our answer."""
    mentions, dates = [], []
    for frameset in framesets:
        at = frameset.extras["offset"]
        mentions += [((at + m.head.start_char, at + m.head.end_char), m) for m in frameset.mentions]
        dates += [((at + d.span.start_char, at + d.span.end_char), d) for d in frameset.dates]

    def ours(theirs):
        """The mention with the narrowest head on an annotated head."""
        found = [(head, each) for head, each in mentions if overlap(head, theirs["head"])]
        return min(found, key=lambda pair: pair[0][1] - pair[0][0], default=(None, None))[1]

    for theirs in gold["mentions"]:
        start, end = theirs["span"]
        if theirs["kind"] == "name" and theirs["type"] in NAMED:
            answer = (found := ours(theirs)) and found.type
            yield "types", answer == theirs["type"], theirs["span"], answer
        if theirs["kind"] != "pronoun" or gold["text"][start:end].lower() not in THIRD_PERSON:
            continue
        chain = [m for m in gold["mentions"] if m["entity"] == theirs["entity"]]
        heads = [m["head"] for m in chain if m["kind"] in ("name", "noun")]
        if any(head[0] < start for head in heads):
            found = ours(theirs)
            earlier = [
                (head, each)
                for head, each in mentions
                if found and each.referent == found.referent
                if each.kind != "pronoun" and head[0] < start
            ]
            is_right = bool(earlier) and any(overlap(earlier[-1][0], head) for head in heads)
            yield "pronouns", is_right, theirs["span"], found and found.name
            if found and found.name:
                yield "resolved pronouns", is_right, theirs["span"], found.name
    for theirs in gold["dates"]:
        if "when" in theirs:
            values = [each.value for span, each in dates if overlap(span, theirs["span"])]
            yield "dates", theirs["when"] in values, theirs["span"], (values, theirs["when"])


def report(system, path, mistakes=()):
    right, total = Counter(), Counter()
    for _, line in read_lines(path):
        gold = json.loads(line)
        text = gold["text"]
        for measure, is_right, (start, end), answer in outcomes(
            gold, system.read(text, date=gold["date"])
        ):
            right[measure] += is_right
            total[measure] += 1
            if measure in mistakes and not is_right:
                print(repr(f"{text[max(start - 60, 0) : start]}[{text[start:end]}]"), answer)
    for measure in sorted(total):
        share = right[measure] / total[measure]
        print(f"{measure:18} {share:6.1%}  {right[measure]} of {total[measure]}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpus")
    options.add_argument("--parser", default="bundled")
    options.add_argument("--mistakes", action="append", default=[], help="list a measure's")
    given = options.parse_args()
    report(cxg.load(parser=given.parser), given.corpus, given.mistakes)
