"""The written constructions that never apply, on the annotated corpora and on a folder of text.

    python eval/unused.py $CXG_CORPORA [--formulation]

A construction that no real sentence needs was written for an example, and should be made more
general or go. All are first tried on a sample. Each that is left is then tried on every sentence
that has the words that it asks for, from the corpus's own tree if there is one.

Formulation is slower, so it gives up after `TRIES` such sentences. Some of its constructions say
what a patch has added, so they are tried with a patch of each kind of form.
"""

import argparse
import json
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random

import cxg
from cxg.api import Comprehender
from cxg.corpus.labels import verbnet_numbers
from cxg.english.text import tokenise
from cxg.english.words import plain
from cxg.fcg.match import members
from cxg.fcg.parts import ANY, Choice, Operator
from cxg.files import read_lines
from cxg.formulation.meaning import ASPECTS, OPTIONS, Meaning, extended
from cxg.grammar.patch import with_patch
from cxg.parser.lexicon import lemmas, rolesets_of
from cxg.parser.parsers import batches, load_parser, parsed

CORPORA = ("ewt/train.gold_conll.xz", "masc/train.gold_conll.xz", "examples/train.jsonl.xz")
MARKS = ("IN", "TO")  # the tags of a role's first word, if that is left for formulation to find
MODALS = ("has to", "going to", "used to", "ought to")  # which no corpus takes for roles
SAMPLE, TRIES = 2000, 500  # sentences: at random, and to formulate for one construction
WORDS = {"word", "lemma", "headword", "marker"}  # features whose values are a sentence's words
MEANINGS = {"string", "tag", "say", "roleset", "verbnet", "label"}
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
        for frame in (frame for frame in gold.frames or found if frame.roles):
            options = {key: chance.choice([None, None, *values]) for key, values in OPTIONS.items()}
            options["aspects"] = tuple(each for each in ASPECTS if chance.random() < 0.2)
            options["mood"] = chance.choice([None, options["mood"]])
            meaning = replace(
                typed(gold if gold.frames else found, frame, chance.choice([0, 2])), **options
            )
            if chance.random() < 0.1:
                meaning = extended(meaning, "ARGM-MOD", chance.choice(MODALS))
            if meaning.roles and chance.random() < 0.2:  # as a relative clause on any role
                relative = replace(meaning, about=chance.choice(meaning.roles)[0], mood=None)
                meaning = Meaning("see.01", (("ARG0", "I"), ("ARG1", relative)))
            yield meaning, None


def comprehending(system):
    """A function that gives the written constructions that apply to some sentences."""
    engine = system.engine
    noting = [name for name, each in engine.grammar.sets.items() if each.documents]

    def applied(golds):
        for parser, has_tree in ((load_parser("gold"), True), (system.parser, False)):
            own = [gold.sentence for gold in golds if bool(gold.sentence.tree) == has_tree]
            pairs = parsed(parser, own, lambda sentence: sentence)
            for batch in batches(pairs, lambda pair: len(pair[0].tokens), 1000):
                for window in chain(*engine.windows(batch)):
                    later = engine.framed(window, window.search.best(window.structure)).applied
                    for name in noting:
                        later += engine.stages.apply(name, window.structure.units)
                    yield from (each.construction.name for each in window.applied + later)

    return applied


def formulating(system):
    """The same for formulation, with those that only rule a clause out."""
    system = Comprehender(with_patch(system.grammar, PATCH, "PATCH"), parser=system.parser)
    formulator, names, chance = system.formulator, set(), Random(0)
    stages, formulator.listens = formulator.clauses.given.derenderer.stages, False
    apply = stages.apply

    def noted(*arguments):
        applications = apply(*arguments)
        names.update(each.construction.name for each in applications)
        return applications

    def applied(golds):
        worded = [gold for gold in golds if not gold.sentence.is_skeleton]
        for frame, tense in to_formulate(system, worded, chance):
            with suppress(cxg.CxgError):
                clauses = system.formulate(frame, tense=tense, n_best=4, trace=True)
                names.update(step["construction"] for clause in clauses for step in clause.trace)
        return names

    stages.apply = noted
    return applied


def sentences(corpora):
    """Those of the corpora, of the folder of text, and of GUM's training documents."""
    for path in (*CORPORA, "ontonotes/dev.gold_skel.xz"):
        yield from cxg.read_corpus(corpora / path)
    for path in sorted((corpora / "text").glob("*.txt.xz")):
        yield from (cxg.FrameSet(tokenise(line.strip())) for _, line in read_lines(path))
    for _, line in read_lines(corpora / "documents" / "gum-train.jsonl.xz"):
        document = json.loads(line)
        spans = document["sentences"]
        yield from (cxg.FrameSet(tokenise(document["text"][start:end])) for start, end in spans)


def by_clue(system, golds):
    """For each word, tag, roleset, class and role, the places of the sentences that may have it."""

    def of_roleset(name):
        classes = known.verbnet if (known := system.grammar.rolesets.get(name)) else ()
        return [name, name.rpartition(".")[0], *chain(*map(verbnet_numbers, classes))]

    @cache
    def of_word(word):
        senses = rolesets_of(word, system.parser.heads.lexicon)
        return [plain(word).lower(), *lemmas(word), *chain(*map(of_roleset, senses))]

    places = {}
    for place, gold in enumerate(golds):
        found = [*chain(*map(of_word, gold.tokens)), *(r.label for f in gold for r in f.roles)]
        found += gold.sentence.tree.tags if gold.sentence.tree else ()
        for clue in {each.lower() for each in found}:
            places.setdefault(clue, []).append(place)
    return places


def unused(grammar, golds, places, formulation, applied):
    """The constructions of one direction that apply to none of the sentences."""
    names, asked = {*applied(golds[:SAMPLE])}, WORDS | MEANINGS if formulation else WORDS
    own = [c for c in grammar.inventory.values() if c.written]
    own = [c for c in own if grammar.sets[c.set].formulation == formulation]
    waiting = {}
    for c in (c for c in own if c.name not in names):
        likely = {*range(SAMPLE, len(golds))}
        for _, path, operator, value in c.parts.conditional:
            is_choice = operator is Operator.IS and isinstance(value, Choice) and value != ANY
            if is_choice and path[-1] in asked:
                likely &= {*chain(*(places.get(x, ()) for x in members(value, grammar.classes)))}
        tried = islice(sorted(likely), TRIES if formulation else None)
        waiting[c.name] = batches(tried, lambda _: 0, 10 if formulation else 100)
    done = set()
    while waiting:  # in turns, since one's sentences often serve another
        for name, runs in [*waiting.items()]:
            if name in names or not (run := next(runs, None)):
                del waiting[name]
            else:
                names.update(applied([golds[place] for place in run if place not in done]))
                done.update(() if formulation else run)
        print(f"still looking for {len(waiting)}", file=sys.stderr, end="  \r")
    return [c for c in own if c.name not in names]


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpora", type=Path)
    options.add_argument("--formulation", action="store_true", help="try only its sets")
    given = options.parse_args()
    system, golds = cxg.load(), [*sentences(given.corpora)]
    Random(0).shuffle(golds)
    places = by_clue(system, golds)
    for formulation in (False, True)[given.formulation :]:
        applied = (formulating if formulation else comprehending)(system)
        for c in unused(system.grammar, golds, places, formulation, applied):
            print(f"{c.set}\t{c.name}", flush=True)


if __name__ == "__main__":
    main()
