"""The written constructions that never apply, on the annotated corpora and on a folder of text.

    python eval/unused.py $CXG_CORPORA [--parser P] [--every N] [--formulation]

A construction that no real sentence needs was written for an example, and should be made more
general or go. The corpora are comprehended from their own trees where they have them, and the text
with the parser. Formulation is slower, so its sets are tried on a sample of all these frames,
and then each construction that is left on the sentences that have the words that it asks for.
Some say what a patch has added, so they are tried with a patch of each kind of form.
"""

import argparse
import json
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from random import Random

import cxg
from cxg.api import Comprehender
from cxg.corpus.labels import verbnet_numbers
from cxg.english.text import as_sentences
from cxg.fcg.match import members
from cxg.fcg.parts import ANY, Choice, Operator
from cxg.files import read_lines
from cxg.formulation.meaning import ASPECTS, OPTIONS, Meaning, extended
from cxg.grammar.patch import with_patch
from cxg.parser.parsers import batches, load_parser, parsed

CORPORA = ("ewt/train.gold_conll.xz", "masc/train.gold_conll.xz", "examples/train.jsonl.xz")
MARKS = ("IN", "TO")  # the tags of a role's first word, if that is left for formulation to find
MODALS = ("has to", "going to", "used to", "ought to")  # which no corpus takes for roles
SAMPLE, TRIES = 2000, 500  # sentences to formulate: at random, and for one construction
ASKED_FOR = {"word", "lemma", "string", "headword", "marker", "tag"}
ASKED_FOR |= {"say", "roleset", "verbnet", "label"}
PATCH = """
frame help.01 arg0(subject) give(v) arg2(indirect-object) "a hand"(object)
frame decide.01 arg0(subject) make_up(v) (object headword=mind possessed=yes role=V)
frame begin.01 arg1(subject) get(v) "under way"(predicative)
frame leave.11 arg0(subject) take(v) "leave"(object) arg1(oblique marker=of)
frame try.01 arg0(subject) try(v) "hard"(adjunct) arg1(complement)
frame send.01 arg0(subject) post(v) arg2(indirect-object) arg1(object)
frame go.02 s[arg0(np) vp[set(v) "a course"(np) arg4(pp marker=for)]]
frame understand.01 s["the penny"(np) vp[drop(v) arg0(pp marker=for)]]
frame tell.01 s[arg2(np) vp[vp-passive[brief(v)]]]
frame help.01 s[arg0(np) vp[lend(v) arg2(np) "a hand"(np)]]
frame leave.11 arg0(subject) set(v) (object lemma=sail role=V)
frame think.01 arg0(subject) use(v) (object headword=head role=V)
"""


def comprehended(engine, parser, sentences):
    """The name of each written construction that applies to these sentences."""
    pairs = parsed(parser, sentences, lambda sentence: sentence)
    for batch in batches(pairs, lambda pair: len(pair[0].tokens), 1000):
        for window in (window for windows in engine.windows(batch) for window in windows):
            later = engine.framed(window, window.search.best(window.structure)).applied
            for name in (name for name, each in engine.grammar.sets.items() if each.documents):
                later += engine.stages.apply(name, window.structure.units)
            yield from (each.construction.name for each in window.applied + later)


def typed(gold, frame, depth=0):
    """An annotated frame as a user might type it, with the frames that its roles hold."""
    roles = []
    for role in (role for role in frame.roles if role.label.startswith(("ARG", "C-ARG"))):
        inside = [f for f in gold if f.roles and role.start <= f.evoking_token < role.end]
        whole = [f for f in inside if f.roles[-1].end == role.end and f is not frame]
        words = gold.tokens[role.start : role.end]
        is_marked = (
            len(words) > 1 and (tree := gold.sentence.tree) and tree.tags[role.start] in MARKS
        )
        filler = " ".join(words[bool(is_marked) :])
        if whole and depth < 2:
            about = next((r.label[2:] for r in whole[0].roles if r.label.startswith("R-")), None)
            filler = replace(typed(gold, whole[0], depth + 1), about=about)
        roles.append((role.label, filler))
    return Meaning(frame.roleset, tuple(roles))


def to_formulate(system, golds, chance):
    """Frames with their sentence, in JSON without it, and typed with each tense, mood and so on."""
    for gold, found in zip(golds, system.pipe(gold.text for gold in golds), strict=True):
        for frame in found:
            record = frame.to_record()
            early = record | {"polarity": None, "modality": None}  # as version 0.1 wrote it
            given = chance.choices([replace(found, frames=(frame,)), record, early], [8, 1, 1])[0]
            yield given, chance.choice([None, None, None, *OPTIONS["tense"]])
        for frame in (frame for frame in gold if frame.roles):
            options = {key: chance.choice([None, None, *values]) for key, values in OPTIONS.items()}
            options["aspects"] = tuple(each for each in ASPECTS if chance.random() < 0.2)
            options["mood"] = chance.choice([None, options["mood"]])
            meaning = replace(typed(gold, frame, chance.choice([0, 2])), **options)
            if chance.random() < 0.1:
                meaning = extended(meaning, "ARGM-MOD", chance.choice(MODALS))
            if meaning.roles and chance.random() < 0.2:  # as a relative clause on any role
                relative = replace(meaning, about=chance.choice(meaning.roles)[0], mood=None)
                meaning = Meaning("see.01", (("ARG0", "I"), ("ARG1", relative)))
            yield meaning, None


def clues(gold, rolesets):
    """The words, tags, rolesets, classes and roles that a construction may ask a sentence for."""
    found = [*gold.tokens, *(gold.sentence.tree.tags if gold.sentence.tree else ())]
    for frame in gold:
        classes = rolesets[frame.roleset].verbnet if frame.roleset in rolesets else ()
        found += [frame.roleset, frame.lemma, *chain(*map(verbnet_numbers, classes))]
        found += [role.label for role in frame.roles]
    return {each.lower() for each in found}


def wanted(construction, classes):
    """Sets of clues, of which a sentence should have one each."""
    return [
        members(value, classes)
        for _, path, operator, value in construction.parts.conditional
        if path[-1] in ASKED_FOR and operator is Operator.IS and isinstance(value, Choice)
        if value != ANY
    ]


def raw_text(corpora):
    """The sentences of the folder of text, and of GUM's training documents."""
    for path in sorted((corpora / "text").glob("*.txt.xz")):
        yield from (line.strip() for _, line in read_lines(path))
    for _, line in read_lines(corpora / "documents" / "gum-train.jsonl.xz"):
        document = json.loads(line)
        yield from (document["text"][start:end] for start, end in document["sentences"])


def formulated(system, corpora, every):
    """The same for formulation, with those that only rule a clause out."""
    system = Comprehender(with_patch(system.grammar, PATCH, "PATCH"), parser=system.parser)
    grammar, formulator, names, chance = system.grammar, system.formulator, set(), Random(0)
    stages, formulator.listens = formulator.clauses.given.derenderer.stages, False
    apply = stages.apply

    def noted(*arguments):
        applied = apply(*arguments)
        names.update(each.construction.name for each in applied)
        return applied

    def say(golds):
        for frame, tense in to_formulate(system, golds, chance):
            with suppress(cxg.CxgError):
                clauses = system.formulate(frame, tense=tense, n_best=4, trace=True)
                names.update(step["construction"] for clause in clauses for step in clause.trace)

    stages.apply = noted
    golds = [gold for path in CORPORA for gold in cxg.read_corpus(corpora / path) if gold.frames]
    golds += system.pipe(islice(raw_text(corpora), 0, None, every))
    chance.shuffle(golds)
    say(golds[: SAMPLE // every])
    waiting = [(gold, clues(gold, grammar.rolesets)) for gold in golds[SAMPLE // every :]]
    for c in grammar.inventory.values():
        if c.written and grammar.sets[c.set].formulation and c.name not in names:
            chance.shuffle(waiting)
            asked = wanted(c, grammar.classes)
            likely = (gold for gold, has in waiting if all(each & has for each in asked))
            for gold in islice(likely, TRIES // every):
                if c.name in names:
                    break
                say([gold])
    return names


def sources(system, corpora, every):
    """Each source's name, and the constructions that apply in it."""
    yield "formulation", formulated(system, corpora, every)
    for path in CORPORA:
        sentences = [gold.sentence for gold in cxg.read_corpus(corpora / path)][::every]
        parser = load_parser("gold") if sentences[0].tree else system.parser
        yield path, comprehended(system.engine, parser, sentences)
    skeletons = islice(cxg.read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"), 0, None, every)
    yield (
        "skeletons",
        comprehended(system.engine, load_parser("gold"), (g.sentence for g in skeletons)),
    )
    for path in sorted((corpora / "text").glob("*.txt.xz")):
        lines = [line.strip() for _, line in read_lines(path)][::every]
        yield path.name, comprehended(system.engine, system.parser, as_sentences(lines))


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpora", type=Path)
    options.add_argument("--parser", default="bundled")
    options.add_argument("--every", type=int, default=1, help="read only every Nth sentence")
    options.add_argument("--formulation", action="store_true", help="try only its sets")
    given = options.parse_args()
    system, counts = cxg.load(parser=given.parser), Counter()
    written = [c for c in system.inventory.values() if c.written]
    found = sources(system, given.corpora, given.every)
    if given.formulation:
        written = [c for c in written if system.grammar.sets[c.set].formulation]
        found = islice(found, 1)
    for name, applied in found:
        counts.update(applied)
        print(f"after {name}: {sum(not counts[c.name] for c in written)} unused", file=sys.stderr)
    for c in written:
        if not counts[c.name]:
            print(f"{c.set}\t{c.name}")


if __name__ == "__main__":
    main()
