"""What a parser learns from: corpora that may be partly annotated, and a teacher's labels."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from cxg.corpus.coverage import coverage_of
from cxg.corpus.reading import is_dependency_corpus, read_corpus
from cxg.english.text import tokenise
from cxg.errors import InputError
from cxg.frames import FrameSet
from cxg.parser import labels
from cxg.parser.training.corpora import Corpus, Example

log = logging.getLogger(__name__)


def read_spans(path: str) -> list[FrameSet]:
    """A corpus's sentences that have words, if its roles are spans."""
    if is_dependency_corpus(path):
        raise InputError("its roles are head words, and a parser learns spans", path)
    corpus = [gold for gold in read_corpus(path) if gold.tokens and not gold.sentence.is_skeleton]
    if not corpus:
        raise InputError("has no words: see cxg corpus join", path)
    return corpus


def gather(
    sources: Iterable[tuple[str, float, str | None]], texts: Sequence[str], folder: Path | None
) -> list[Corpus]:
    """A corpus for each path, weight and coverage, and one for the texts that have labels.

    The labels in `folder` also complete what a corpus leaves unknown.
    """
    lines = labels.read_folder(folder) if folder else {}
    if folder and not lines:
        raise InputError("no labels from cxg parser label here", folder)
    unused, corpora = set(lines), []
    for path, weight, given in sources:
        golds = read_spans(path)
        coverage, examples = coverage_of(golds, path, given), []
        for gold in golds:
            known, key = coverage.known(gold), labels.key(gold.tokens)
            unused.discard(key)
            taught = labels.completed(gold, known, lines[key]) if key in lines else None
            examples.append(taught or Example(gold, known))
        corpora.append(Corpus(examples, weight))
    if texts:
        keyed = ((labels.key(sentence.tokens), sentence) for sentence in map(tokenise, texts))
        found = {key: labels.from_line(lines[key], each) for key, each in keyed if key in lines}
        if not found:
            raise InputError("has labels for no sentence of the text", folder or "")
        unused.difference_update(found)
        corpora.append(Corpus([*found.values()]))
    if unused:
        cause = "%s: %d of %d labels fit no sentence that was given, as it is tokenised now"
        log.warning(cause, folder, len(unused), len(lines))
    return corpora
