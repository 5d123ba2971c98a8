"""Sort a grammar's `span` errors by cause: python eval/errors.py GOLD [GRAMMAR]."""

import sys
from collections import Counter

import cxg
from cxg.evaluation.metrics import arguments, calibration_error
from cxg.evaluation.role_mistakes import role_mistakes


def constituents(parses):
    """The spans of a sentence's words and phrases."""
    spans = set()
    for parse in parses:
        words = [(word, word + 1) for word in range(len(parse.tree.tags))]
        phrases = [(start, end) for _, start, end in parse.tree.phrases]
        spans |= {(parse.offset + start, parse.offset + end) for start, end in words + phrases}
    return spans


def configuration(gold, frame, label, span):
    """Where a missed role stands to its predicate, in the gold tree."""
    tree, word = gold.sentence.tree, frame.predicate.start
    if not tree.tags[word].startswith("V"):
        return "missed: role of a noun or adjective"
    between = [
        phrase
        for phrase in tree.phrases
        if phrase.start <= word < phrase.end and not phrase.start <= span[0] < phrase.end
    ]
    if any(tree.tags[phrase.start - 1] == "CC" for phrase in between if phrase.start):
        return "missed: shared across a coordination"
    if label.startswith("R-") or any(phrase.label == "SBAR" for phrase in between):
        return "missed: outside a relative or other finite clause"
    if any(phrase.label == "S" for phrase in between):
        return "missed: control and raising"
    return "missed: in the verb's own clause"


def causes(gold, predicted, units):
    """A cause for each wrong role. One that stands in for a gold role counts once."""
    found = {frame.predicate.start: frame for frame in predicted}
    for frame in gold:
        expected = arguments(frame)
        if (guess := found.pop(frame.predicate.start, None)) is None:
            yield from ["predicate missed"] * len(expected)
            continue
        for kind, meant, _ in role_mistakes(expected, arguments(guess)):
            if meant is None:
                yield kind
                continue
            label, spans = meant
            if kind == "wrong label" and guess.roleset != frame.roleset:
                yield "wrong label, under a wrong sense"
            elif kind == "wrong label":
                yield "wrong label: modifier" if "ARGM" in label else "wrong label: core role"
            elif not units.issuperset(spans):
                yield "the role is not in the tree"
            elif kind == "wrong span":
                yield "wrong extent or attachment"
            else:
                yield configuration(gold, frame, label, spans[0])
    for guess in found.values():
        yield from ["spurious predicate"] * len(arguments(guess))


def main(corpus, grammar=None):
    """Print the causes as a Markdown table."""
    golds = list(cxg.read_corpus(corpus))
    sentences = [gold.sentence for gold in golds]
    counts, calibration = [], []
    for parser in ("gold", "bundled"):
        system = cxg.load(grammar, parser=parser)
        predicted = list(system.pipe(sentences))
        units = map(constituents, system.parser.parse(sentences))
        triples = zip(golds, predicted, units, strict=True)
        counts.append(Counter(cause for triple in triples for cause in causes(*triple)))
        calibration.append(calibration_error(zip(golds, predicted, strict=True)))
    print("| cause | gold trees | words alone |\n|---|--:|--:|")
    for cause in sorted(counts[0] | counts[1], key=lambda cause: -counts[1][cause]):
        print(f"| {cause} | {counts[0][cause]} | {counts[1][cause]} |")
    print("\nExpected calibration error: {:.3f} and {:.3f}".format(*calibration))


if __name__ == "__main__":
    main(*sys.argv[1:])
