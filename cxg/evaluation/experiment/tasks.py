"""The pieces of work in an experiment. Each writes one file, and returns facts about it."""

import gc
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from random import Random
from typing import TypeVar

from cxg.api import load
from cxg.backends import BackendSpec, Predict
from cxg.comprehension.suiting import require_suited
from cxg.corpus import frame_files, is_dependency_corpus, read_corpus
from cxg.corpus.coverage import on_marked_words
from cxg.corpus.selection import Selection
from cxg.english.words import lemma
from cxg.errors import CxgError, InputError
from cxg.evaluation import pairing
from cxg.evaluation.breakdown import analyse
from cxg.evaluation.conll09 import conll09
from cxg.evaluation.experiment import stored
from cxg.evaluation.metrics import METRICS
from cxg.frames import FrameSet, Record
from cxg.grammar import storage
from cxg.grammar.weights import Blend
from cxg.learning.learner import learn_grammar
from cxg.memory import collection_paused
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import GoldParser, Parse

Item = TypeVar("Item")

SHARD = 1000  # sentences that are parsed as one task
WARM_UP = 20  # sentences that are run before the clock starts, so that it times no loading


def preload() -> None:
    """Load once, in a worker, what each of its tasks would load for itself."""
    with collection_paused():
        lemma("unheardofs", "NNS")  # a word that takes both the lemmatiser's tables and its model
        gc.freeze()


def read(output: Path, corpus: str, sample: int | None, seed: int) -> Record:
    """A corpus in any format, or a sample of it, in the cache's own."""
    rolesets: set[str] = set()
    count, skeleton = 0, False
    with output.open("w") as file:
        for gold in _sampled((each for each in read_corpus(corpus) if each.tokens), sample, seed):
            count, skeleton = count + 1, skeleton or gold.sentence.is_skeleton
            rolesets.update(frame.roleset for frame in gold)
            file.write(stored.frameset_line(gold))
    if not rolesets:
        raise InputError("no sentence of it has a frame", corpus)
    return {
        "sentences": count,
        "rolesets": sorted(rolesets),
        "skeleton": skeleton,
        "dependency": is_dependency_corpus(corpus),
    }


def parse(output: Path, corpus: Path, start: int, name: str, with_vectors: bool) -> Record:
    """One shard of a corpus, from its sentence `start`."""
    parser, spec = load_parser(name), BackendSpec(parser=name)
    shard = map(stored.frameset, islice(stored.lines(corpus), start, start + SHARD))
    questions = [pairing.question(gold, spec) for gold in shard]
    started = time.process_time()
    parses = [found for _, found in parsed(parser, questions, lambda each: each.sentence)]
    seconds = time.process_time() - started
    stored.save_parses(output, parses, with_vectors)
    return {"seconds": seconds}


def learn(
    output: Path,
    corpus: Path,
    shards: tuple[Path, ...],
    constructions: str,
    roles: str,
    exclude: str,
    frames: str | None,
    share: float,
    seed: int,
) -> Record:
    """Without shards of parses, from the gold trees. A smaller share is part of each larger one."""

    def sentences() -> Iterator[tuple[FrameSet, list[Parse]]]:
        random = Random(seed)
        found = chain.from_iterable(map(stored.load_parses, shards)) if shards else repeat([])
        for line, parses in zip(stored.lines(corpus), found, strict=False):
            if random.random() < share:
                gold = stored.frameset(line)
                yield gold, parses if shards else GoldParser().parse([gold.sentence])[0]

    selection, slots = Selection.parse(roles, exclude), constructions == "slots"
    rolesets = frame_files.load(frames) if frames else {}
    try:
        grammar = learn_grammar(sentences(), slots, selection, rolesets, Blend(), lambda i, _: i)
    except CxgError:
        if share == 1:
            raise
        output.touch()  # too little of a small corpus to learn from: no point on the curve
        return {}
    storage.save(grammar, output)
    return {"sentences": grammar.report["sentences"], "constructions": len(grammar.inventory)}


def predict(output: Path, corpus: Path, shards: tuple[Path, ...], spec: BackendSpec) -> Record:
    """With shards, the grammar gets those parses, and the time leaves out parsing."""
    questions = (pairing.question(gold, spec) for gold in stored.framesets(corpus))
    replay, heads = stored.Replay(), None
    backend: Predict
    if shards:
        grammar = load(spec.grammar, heuristic=spec.heuristic, parser=replay, patch=spec.patch)
        require_suited(grammar.grammar, spec.parser)
        backend = spec.predictor(grammar)
        if grammar.grammar.weights and not spec.parser.lower().startswith(("benepar:", "spacy:")):
            heads = getattr(load_parser(spec.parser), "heads", None)
    else:
        backend = spec.load()

    seconds, number, errors = 0.0, 0, Counter[str | None]()
    with output.open("w") as file:
        while batch := list(islice(questions, SHARD)):
            if shards:
                parses = stored.load_parses(shards[number], heads)
                replay.known = dict(zip([each.tokens for each in batch], parses, strict=True))
            if number == 0:
                list(backend(batch[:WARM_UP]))
                gc.freeze()
            started = time.process_time()
            answers = list(backend(batch))
            seconds, number = seconds + time.process_time() - started, number + 1
            errors.update(answer.error for answer in answers)
            file.writelines(map(stored.frameset_line, answers))
    if None not in errors:
        raise CxgError(f"every sentence was refused: {errors.most_common(1)[0][0]}")
    return {"seconds": seconds}


def adopt(output: Path, predictions: str, corpus: str, sample: int | None, seed: int) -> Record:
    """Another system's file must line up with the whole corpus, even if a sample is scored."""
    pairs = _sampled(pairing.from_file(read_corpus(corpus), predictions), sample, seed)
    with output.open("w") as file:
        file.writelines(stored.frameset_line(predicted) for _, predicted in pairs)
    return {}


def score(
    output: Path,
    corpus: Path,
    predictions: Path,
    roles: str,
    exclude: str,
    seen: tuple[str, ...] | None,
    dependency: bool,
) -> Record:
    """Each sentence's counts and the breakdowns, by every metric."""
    answers = list(stored.framesets(predictions))
    pairs: Iterable[pairing.Pair] = zip(stored.framesets(corpus), answers, strict=True)
    pairs = ((gold, on_marked_words(gold, answer)) for gold, answer in pairs)
    metrics = METRICS
    if dependency:
        pairs, metrics = pairing.with_head_words(pairs), {**METRICS, "conll09": conll09}
    rolesets = None if seen is None else set(seen)
    analysis = analyse(pairs, Selection.parse(roles, exclude), metrics, rolesets)
    output.write_text(json.dumps(analysis))
    return {"refused": sum(answer.error is not None for answer in answers)}


def _sampled(items: Iterable[Item], size: int | None, seed: int) -> Iterable[Item]:
    """A seeded sample in the corpus's order: the same places in any two streams of one length."""
    if size is None:
        return items
    items = list(items)
    places = Random(seed).sample(range(len(items)), min(size, len(items)))
    return [items[place] for place in sorted(places)]
