"""Pairing gold sentences with predictions: from a file that lines up, or from a backend."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, tee, zip_longest

from cxg.backends import BackendSpec
from cxg.batch.chunks import chunked
from cxg.batch.job import Job
from cxg.batch.running import in_order
from cxg.batch.workers import LocalWorkers
from cxg.corpus import conll05, is_dependency_corpus, jsonl, read_corpus
from cxg.corpus.head_words import head_word
from cxg.corpus.reading import corpus_format
from cxg.errors import CxgError, InputError
from cxg.files import StrPath, read_lines
from cxg.frames import Frame, FrameSet, Role
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import Parse
from cxg.sentence import HIDDEN_WORD

log = logging.getLogger(__name__)

Pair = tuple[FrameSet, FrameSet]  # gold, then predicted

SKELETON_NOTE = (
    "skeletons have no words, and only predicates have lemmas: these scores assume known predicates"
)
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}


def from_file(gold: Iterable[FrameSet], path: StrPath) -> Iterator[Pair]:
    """Pairs, up to the first sentence at which the file differs from the gold, which is refused.

    Records without tokens stand for blank lines, which no column format has, and are passed over.
    """
    sides = [(each for each in side if each.tokens) for side in (gold, _predictions(path))]
    for number, (right, guess) in enumerate(zip_longest(*sides), 1):
        if right is None:
            raise InputError(f"sentence {number} is one more than the gold has", path)
        cause = _difference(right, guess) if guess else "the predictions end before it"
        if cause:
            place = f"sentence {number}" + f" ({right.id})" * (right.id != str(number))
            raise InputError(f"{place} does not line up with the gold: {cause}", path)
        yield right, guess


def _predictions(path: StrPath) -> Iterator[FrameSet]:
    """CoNLL-2005 systems hand in props alone, so those need no words."""
    if corpus_format(path) == "conll05" and not conll05.words_path(path).exists():
        row = next(line.split() for _, line in read_lines(path) if line.strip())
        if all("*" in cell for cell in row[1:]):
            lines = ((n, f"{HIDDEN_WORD} {x}" if x.strip() else x) for n, x in read_lines(path))
            return conll05.parse(lines, path)
    return read_corpus(path)


def _difference(gold: FrameSet, predicted: FrameSet) -> str | None:
    if gold.tokens == predicted.tokens:
        return None
    for number, (right, guess) in enumerate(zip(gold.tokens, predicted.tokens, strict=False), 1):
        if _spelling(right) != _spelling(guess) and HIDDEN_WORD not in (right, guess):
            return f"token {number} is {guess!r}, where the gold has {right!r}"
    if len(gold.tokens) != len(predicted.tokens):
        return f"it has {len(predicted.tokens)} tokens, where the gold has {len(gold.tokens)}"
    return None


def _spelling(token: str) -> str:
    token = "".join(token.casefold().split())
    return _BRACKETS.get(token, token)


def from_backend(gold: Iterable[FrameSet], spec: BackendSpec, jobs: int = 1) -> Iterator[Pair]:
    """With more than one job, the backend runs in that many other processes."""
    kept, asked = tee(gold)
    questions = (question(each, spec) for each in asked)
    if jobs == 1:
        return zip(kept, spec.load()(questions), strict=True)
    results = in_order(LocalWorkers(Job(spec, "jsonl", frames_only=True), jobs), chunked(questions))
    records = (json.loads(line) for result in results for line in result.data.splitlines())
    return zip(kept, map(jsonl.from_record, records), strict=True)


def question(gold: FrameSet, spec: BackendSpec) -> FrameSet:
    """All that a backend may see: the words, and trees or the predicates' places if asked for."""
    sentence = gold.sentence
    if (
        spec.parser.lower() != "gold"
    ):  # blank lemmas still mark a skeleton, for the backend to refuse
        blank = ("",) * len(sentence.tokens) if sentence.is_skeleton else None
        sentence = replace(sentence, tree=None, lemmas=blank, dependencies=None)
    given = gold.frames if spec.given_predicates else ()
    return FrameSet(sentence, tuple([Frame("", f.predicate, (), f.head) for f in given]))


def only_annotated(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """For a partly annotated gold: the predictions without frames on words that it leaves open."""
    for gold, predicted in pairs:
        annotated = {frame.predicate.start for frame in gold}.union(gold.annotated or ())
        frames = tuple([frame for frame in predicted if frame.predicate.start in annotated])
        yield gold, replace(predicted, frames=frames)


def with_warnings(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """The same pairs, and at their end a warning for each thing that qualifies their scores."""
    count, skeleton = 0, False
    refusals = Counter[str]()
    for gold, predicted in pairs:
        count, skeleton = count + 1, skeleton or gold.sentence.is_skeleton
        refusals.update([predicted.error] if predicted.error else [])
        yield gold, predicted
    if refusals and refusals.total() == count:
        raise CxgError(f"every sentence was refused: {refusals.most_common(1)[0][0]}")
    for cause, times in refusals.most_common(3):
        log.warning("%d of %d sentences refused, and scored as missed: %s", times, count, cause)
    if skeleton:
        log.warning(SKELETON_NOTE)


def read_gold(path: StrPath) -> tuple[Iterable[FrameSet], bool]:
    """A corpus, and whether its roles are head words. Of a pipe, only its content can tell."""
    if corpus_format(path):
        return read_corpus(path), is_dependency_corpus(path)
    gold = list(read_corpus(path))
    widths = {role.end - role.start for each in gold for frame in each for role in frame.roles}
    return gold, widths == {1} and not any(each.sentence.tree for each in gold)


def with_head_words(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """For a gold whose roles are head words: each predicted span becomes its head word.

    The bundled parser's tree tells the head. It is not loaded until a longer span comes.
    """
    pairs = iter(pairs)
    for pair in pairs:
        if any(role.end - role.start > 1 for frame in pair[1] for role in frame.roles):
            rest = parsed(load_parser("bundled"), chain([pair], pairs), lambda p: p[0].sentence)
            yield from ((gold, _heads(predicted, parses)) for (gold, predicted), parses in rest)
        else:
            yield pair


def _heads(predicted: FrameSet, parses: list[Parse]) -> FrameSet:
    def reduced(role: Role) -> Role:
        head = role.start
        for tree, offset, *_ in parses:
            if offset <= role.start < (end := offset + len(tree.tags)):
                head = offset + head_word(tree, role.start - offset, min(role.end, end) - offset)
        return replace(role, span=predicted.sentence.span(head, head + 1))

    frames = [replace(frame, roles=tuple(map(reduced, frame.roles))) for frame in predicted]
    return replace(predicted, frames=tuple(frames))
