"""Going on from a grammar: against learning afresh, on a field of its own, and its cost.

python eval/going_on.py corpora [FOLDER]   EWT's grammar goes on from MASC. FOLDER keeps grammars
python eval/going_on.py field              the bundled one, from 50 model-labelled directions
python eval/going_on.py cost               the command's time and memory, on 1,000 sentences

The recipes' labels are those in build/labels, which docs/parser.md makes.
"""

import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cxg
from cxg.comprehension.engine import Engine
from cxg.corpus import write_corpus
from cxg.corpus.coverage import Coverage
from cxg.corpus.selection import EVERYTHING
from cxg.english.text import tokenise
from cxg.evaluation.metrics import score
from cxg.grammar import storage
from cxg.learning.continuing.alignment import Case
from cxg.learning.continuing.effect import Effect, verdicts
from cxg.learning.continuing.run import go_on
from cxg.learning.lessons import Use
from cxg.learning.recipe import Recipe, Source
from cxg.parser import labels
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.texts import read_texts

CORPORA = Path(os.environ["CXG_CORPORA"])
EWT, MASC = (CORPORA / name / "train.gold_conll.xz" for name in ("ewt", "masc"))
FRAMES = CORPORA / "frames" / "propbank-frames-3.1.tar.xz"


def cases(golds, parser, coverage):
    pairs = parsed(load_parser(parser), golds, lambda gold: gold.sentence)
    return [Case(gold, parses, Use(coverage)) for gold, parses in pairs]


def dev(name, parser, coverage):
    return cases(cxg.read_corpus(CORPORA / name / "dev.gold_conll.xz"), parser, coverage)


def span_f1(engine, sentences):
    """On the words that are annotated, which in MASC are the verbs."""
    pairs = []
    for start in range(0, len(sentences), 200):
        batch = sentences[start : start + 200]
        found = engine.comprehend_all([(case.gold.sentence, case.parses) for case in batch])
        for (gold, _, use), predicted in zip(batch, found, strict=True):
            known = use.coverage.known(gold)
            frames = tuple(frame for frame in predicted if frame.evoking_token in known)
            pairs.append((gold, replace(predicted, frames=frames)))
    return score(pairs)["span"].f1


def corpora(folder):
    grammars = {}
    for name, paths in (("ewt", [EWT]), ("both", [EWT, MASC])):
        if not (path := Path(folder, f"{name}.cxg")).exists():
            storage.save(Recipe([*map(Source, paths)], frames=FRAMES).learn(), path)
        grammars[name] = storage.load(path)
    grammars["went on"] = go_on(grammars["ewt"], Recipe([Source(MASC)])).grammar
    sets = dev("masc", "gold", Coverage.VERBS), dev("ewt", "gold", Coverage.ALL)
    print("span F1   MASC dev  EWT dev")
    for name, grammar in grammars.items():
        engine = Engine(grammar)
        print(f"{name:8}", *[f"{span_f1(engine, each):8.2f}" for each in sets])


def recipes():
    """Cooking directions with the large teacher's frames, and without trees."""
    found = labels.read_folder(Path(__file__).parent.parent / "build" / "labels")
    [lines] = read_texts([CORPORA / "text" / "recipes.txt.xz"], "lines").values()
    for number, line in enumerate(lines):
        if (key := labels.key((sentence := tokenise(line, str(number))).tokens)) in found:
            gold = labels.from_line(found[key], sentence).gold
            yield replace(gold, sentence=replace(gold.sentence, tree=None))


def field(_):
    old, golds = storage.load(storage.BUNDLED_GRAMMAR), list(islice(recipes(), 550))
    sets = {
        "other recipes": cases(golds[:500], "bundled", Coverage.ALL),
        "EWT dev": dev("ewt", "bundled", Coverage.ALL),
    }
    engine = Engine(old)
    before = {name: verdicts(engine, each, EVERYTHING) for name, each in sets.items()}
    outcome = go_on(old, Recipe([Source(golds[500:], "bundled", "listed")]))
    print("learned from", outcome.effects["learned"])
    engine = Engine(outcome.grammar)
    for name, each in sets.items():
        print(name, Effect.of(before[name], verdicts(engine, each, EVERYTHING)))


def cost(folder):
    corpus, output = Path(folder, "masc.brackets"), Path(folder, "new.cxg")
    write_corpus(islice((gold for gold in cxg.read_corpus(MASC) if gold.frames), 1000), corpus)
    command = [sys.executable, "-m", "cxg", "learn", corpus, "-g", "bundled", "-o", output]
    subprocess.run(command, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure = {"corpora": corpora, "field": field, "cost": cost}[sys.argv[1]]
        measure(sys.argv[2] if len(sys.argv) > 2 else scratch)
