"""The round trip: formulate the verb frames of a corpus, and comprehend what was said.

    python eval/formulation.py $CXG_CORPORA/ewt/dev.gold_conll.xz [--deaf] [--errors]

A frame counts if it has a role, and each of its roles is a noun phrase or a preposition with one,
by the gold tree. Formulation gets the roleset, and the roles' text in shuffled order without their
prepositions. Comprehension gets the text of the best clause, and nothing else.
"""

import argparse
import random
import time
from collections import Counter

import cxg
from cxg.brackets import bracketed
from cxg.comprehension.derender import english
from cxg.errors import CxgError
from cxg.formulation.formulator import is_same
from cxg.formulation.meaning import Meaning
from cxg.parser.parsing import Parse


def cases(corpus):
    """For each frame: its roleset, and (label, preposition, text) for its roles and verb."""
    for gold in cxg.read_corpus(corpus):
        structure = english()(gold.tokens, Parse(gold.sentence.tree))
        for frame in gold:
            if structure.word_at(frame.evoking_token).syn_class != "v":
                continue
            roles = [role for role in frame.roles if role.label != "C-V"]
            leaves = [(role.start, _leaf(role, structure, gold.sentence)) for role in roles]
            if leaves and all(leaf for _, leaf in leaves):
                leaves.append((frame.evoking_token, ("V", "", "")))
                yield frame.roleset, [leaf for _, leaf in sorted(leaves)]


def _leaf(role, structure, sentence):
    unit = structure.covering(role.start, role.end)
    if unit is None or role.label.startswith("R-"):
        return None
    if unit.syn_class == "np":
        return role.label, "", role.text
    inner = unit
    while inner.syn_class == "pp" and len(inner.children) > 1:
        inner = inner.children[-1]
    if inner.syn_class != "np":
        return None
    preposition = sentence.span(unit.start, inner.start).text.lower()
    return role.label, preposition, sentence.span(inner.start, inner.end).text


def said_leaves(clause, given):
    """The labels of a clause in order, each with the words before the text that it was given."""
    leaves = [(clause.frame.predicate.start, ("V", ""))]
    for role in clause.frame.roles:
        words = role.text.lower().split()
        lengths = [len(text.split()) for label, text in given if label == role.label]
        if lengths:
            length = min(lengths, key=lambda length: abs(len(words) - length))
            leaves.append((role.start, (role.label, " ".join(words[: len(words) - length]))))
    return [leaf for _, leaf in sorted(leaves)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("-g", "--grammar")
    parser.add_argument("--patch")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth frame")
    parser.add_argument("--errors", action="store_true", help="list each frame that fails")
    parser.add_argument("--deaf", action="store_true", help="formulate without re-entrance")
    parser.add_argument("--tense")
    given = parser.parse_args()
    grammar, shuffler = cxg.load(given.grammar, patch=given.patch), random.Random(0)
    frames, said, counts = list(cases(given.corpus))[:: given.every], [], Counter()

    grammar.formulator.listens = not given.deaf
    start = time.process_time()
    grammar.formulator.clauses.phrases.prepare(
        [text for _, leaves in frames for _, _, text in leaves]
    )
    for roleset, leaves in frames:
        roles = [(label, text) for label, _, text in leaves if label != "V"]
        meaning = Meaning(roleset, tuple(shuffler.sample(roles, len(roles))))
        try:
            said.append((meaning, leaves, grammar.formulate(meaning, tense=given.tense)[0]))
        except CxgError as error:
            if given.errors:
                print("not formulated", meaning, error, sep="\t")
    seconds = time.process_time() - start

    heard = grammar.pipe(clause.text for _, _, clause in said)
    for (meaning, leaves, clause), frameset in zip(said, heard, strict=True):
        verb = clause.frame.predicate.start_char
        found = next((frame for frame in frameset if frame.predicate.start_char == verb), None)
        counts["roleset"] += bool(found) and found.roleset == meaning.roleset
        counts["back"] += is_same(found, clause.frame)
        if given.errors and not is_same(found, clause.frame):
            print("misunderstood", meaning, found and bracketed(frameset.sentence, found), sep="\t")
        ours, theirs = said_leaves(clause, meaning.roles), [leaf[:2] for leaf in leaves]
        counts["order"] += [label for label, _ in ours] == [label for label, _ in theirs]
        counts["prepositions"] += sorted(ours) == sorted(theirs)
        counts["both"] += ours == theirs
        marked = Counter(leaf for leaf in theirs if leaf[1])
        counts["marked"] += (marked & Counter(ours)).total()

    marked = sum(bool(leaf[1]) for _, leaves in frames for leaf in leaves)
    print(f"{len(frames):,} frames, formulated in {1000 * seconds / len(frames):.0f} ms each")
    for title, part, whole in (
        ("formulated", len(said), len(frames)),
        ("comprehended with the same roleset", counts["roleset"], len(frames)),
        ("with the same roleset and core roles", counts["back"], len(frames)),
        ("the original's order", counts["order"], len(frames)),
        ("the original's prepositions", counts["prepositions"], len(frames)),
        ("both", counts["both"], len(frames)),
        (f"of {marked:,} prepositions, restored", counts["marked"], marked),
    ):
        print(f"  {title:40}{100 * part / max(whole, 1):6.1f}%")


if __name__ == "__main__":
    main()
