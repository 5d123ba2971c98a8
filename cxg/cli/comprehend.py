"""`cxg comprehend`: who did what to whom, in sentences or in files of any size."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from cxg.backends import BackendSpec
from cxg.cli import options
from cxg.corpus import read_corpus
from cxg.corpus.formats import FORMATS
from cxg.display import as_table
from cxg.files import read_lines
from cxg.frames import FrameSet
from cxg.sentence import Sentence
from cxg.syntax.text import as_sentences, split_sentences


def command(
    sentences: Annotated[list[str] | None, Argument(metavar="[SENTENCE]...")] = None,
    input: Annotated[str, Option("-i", "--input")] = "-",
    input_format: str = "text",
    grammar: options.Grammar = None,
    patch: options.Patch = None,
    heuristic: options.Heuristic = None,
    parser: options.Parser = "bundled",
    backend: options.Backend = "grammar",
    model: options.Model = None,
    inventory: options.Inventory = None,
    encoder: options.Encoder = None,
    device: options.Device = "cpu",
    given_predicates: options.GivenPredicates = False,
    trace: options.Trace = False,
    meaning: options.Meaning = False,
    n_best: options.NBest = 1,
    format: Annotated[str, Option("-f", "--format")] = "table",
    jobs: int = 1,
) -> None:
    """Find the frames of English text."""
    predict = BackendSpec(
        backend=backend, grammar=grammar, patch=patch, heuristic=heuristic, parser=parser,
        trace=trace, meaning=meaning, n_best=n_best, model=model, inventory=inventory,
        encoder=encoder, device=device, given_predicates=given_predicates,
    ).load()  # fmt: skip
    lines = sentences or (line.rstrip("\n") for _, line in read_lines(input))
    framesets: Iterator[FrameSet]
    if input_format == "conll":
        framesets = read_corpus(input)
    elif input_format == "tokens":
        numbered = enumerate(lines, 1)
        framesets = (FrameSet(Sentence.from_tokens(s.split(), str(n))) for n, s in numbered)
    else:
        texts = lines if input_format == "lines" else split_sentences("\n".join(lines))
        framesets = map(FrameSet, as_sentences(texts))
    if format == "table":
        print(*map(as_table, predict(framesets)), sep="\n\n")
    else:
        FORMATS["gold_conll" if format == "conll" else format].dump(predict(framesets), sys.stdout)
