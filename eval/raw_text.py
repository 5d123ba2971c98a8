"""Score what is found in raw text: the ends of sentences, roles, and other languages.

    python eval/raw_text.py ends $CXG_CORPORA/documents/gum-dev.jsonl.xz [--errors]
    python eval/raw_text.py span $CXG_CORPORA/ewt/dev.txt $CXG_CORPORA/ewt/dev.gold_conll.xz
    python eval/raw_text.py languages $CXG_CORPORA/ewt/dev.txt [--errors]

`span` reads each line as one sentence, cuts its own tokens, and compares roles by the characters
that they cover. A role is right if its predicate, label and characters are.
"""

import argparse
import json
from collections import Counter

import cxg
from cxg.corpus import read_corpus
from cxg.english import prose
from cxg.english.text import tokenise
from cxg.evaluation.metrics import arguments
from cxg.files import read_lines


def report(gold, found):
    """Print precision, recall and F1."""
    right = len(gold & found)
    precision, recall = right / len(found), right / len(gold)
    f1 = 2 * right / (len(gold) + len(found))
    print(f"precision {100 * precision:.2f}, recall {100 * recall:.2f}, F1 {100 * f1:.2f}", end="")
    print(f" ({right:,} right, {len(found):,} found, {len(gold):,} gold)")


def ends(given):
    """The end of each sentence, in whole documents."""
    gold, found, texts = set(), set(), {}
    for _, line in read_lines(given.text):
        document = json.loads(line)
        id, text = document["id"], texts.setdefault(document["id"], document["text"])
        gold |= {(id, end) for _, end in document["sentences"]}
        found |= {(id, start + len(each)) for start, each in prose.sentences([text])}
    for id, end in sorted(gold ^ found) if given.errors else ():
        around = f"{texts[id][max(0, end - 40) : end]}|{texts[id][end : end + 30]}"
        print("missed" if (id, end) in gold else "false", repr(around), sep="\t")
    report(gold, found)


def roles(number, frameset):
    """Each role, with places that count no spaces, so that any tokens of a text compare."""

    def place(character):
        return len("".join(frameset.text[:character].split()))

    def characters(start, end):
        span = frameset.sentence.span(start, end)
        return place(span.start_char), place(span.end_char)

    for frame in frameset:
        predicate, _ = characters(frame.predicate.start, frame.predicate.end)
        for label, spans in arguments(frame):
            yield number, predicate, label, *[characters(*span) for span in spans]


def span(given):
    """Roles, from a sentence a line."""
    lines = [line.strip() for _, line in read_lines(given.text)]
    pairs = zip(read_corpus(given.gold), cxg.load().pipe(lines), strict=True)
    gold, found = set(), set()
    for number, (right, predicted) in enumerate(pairs):
        gold.update(roles(number, right))
        found.update(roles(number, predicted))
    report(gold, found)


def languages(given):
    """The language that each line is taken for."""
    from cxg.english.language import other_language

    counts = Counter()
    for _, line in read_lines(given.text):
        counts[language := other_language(tokenise(line)) or "en"] += 1
        if given.errors and language != "en":
            print(language, line.strip(), sep="\t")
    print(f"{counts.total() - counts['en']:,} of {counts.total():,} are not English:", counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    measures = {measure.__name__: measure for measure in (ends, span, languages)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("text")
    parser.add_argument("gold", nargs="?", help="for span: the same sentences with their frames")
    parser.add_argument("--errors", action="store_true", help="list each mistake")
    given = parser.parse_args()
    measures[given.measure](given)


if __name__ == "__main__":
    main()
