"""Choosing a parser by name, and running one over a stream."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

from cxg.english.text import MAX_TOKENS, tokenise
from cxg.errors import UsageError, require_extra
from cxg.files import DATA
from cxg.memory import collection_paused
from cxg.parser.parsing import GoldParser, Parse, Parser
from cxg.sentence import Sentence

Item = TypeVar("Item")

PARSER_TOKENS = 8_000  # in a batch: enough for sentences of equal length to meet
SHIPPED = {"bundled": DATA / "parser", "fast": DATA / "parser-fast"}


def load_parser(name: str) -> Parser:
    """`bundled`, `fast`, `gold`, `benepar:MODEL`, `spacy:MODEL`, or a trained parser's folder."""
    kind, _, model = name.partition(":")
    if name.lower() == "gold":
        return GoldParser()
    if name.lower() in SHIPPED:
        return _shipped(parser_folder(name))
    if kind.lower() == "benepar" and model:
        require_extra("benepar", "benepar", "torch")
        from cxg.parser.benepar import BeneparParser

        return BeneparParser(model)
    if is_spacy(name):
        return _spacy(model)
    folder = parser_folder(name)
    if is_large_teacher(folder):
        raise UsageError(f"{name} is a large teacher: it is for cxg parser label, or --labeller")
    from cxg.parser.bundled import BundledParser

    return BundledParser(folder)


def is_spacy(name: str) -> bool:
    """Whether a parser's name is that of a spaCy pipeline, whose trees are dependency trees."""
    return name.lower().startswith("spacy:")


def tokeniser(parser: Parser) -> Callable[[str, str], Sentence]:
    """What makes a sentence of a text and an id: the parser's own way, or else the English one."""
    return getattr(parser, "tokenise", tokenise)


def is_large_teacher(folder: Path) -> bool:
    """Whether `--preset large` wrote the folder."""
    return (folder / "top.onnx").exists()


def parser_folder(name: str) -> Path:
    """The folder of a shipped parser, or the one that is named."""
    folder = SHIPPED.get(name.lower(), Path(name))
    if folder.is_dir():
        return folder
    if Path(name).is_dir():
        return Path(name)
    if name.lower() in SHIPPED:
        raise UsageError(
            f"this copy of cxg has no {name.lower()} parser: give bundled, or the folder of one"
            " from cxg parser train --preset fast"
        )
    raise UsageError(
        f"unknown parser {name!r}: give bundled, fast, gold, benepar:MODEL, spacy:MODEL or a folder"
    )


@cache
def _shipped(folder: Path) -> Parser:
    from cxg.parser.bundled import BundledParser

    return BundledParser(folder)


@cache
def _spacy(model: str) -> Parser:
    from cxg.parser.spacy import SpacyParser

    return SpacyParser(model)


def parsed(
    parser: Parser, items: Iterable[Item], sentence_of: Callable[[Item], Sentence]
) -> Iterator[tuple[Item, list[Parse]]]:
    """Each item with its sentence's parses, lazily. A sentence past the limit has none."""
    for batch in batches(items, lambda item: len(sentence_of(item).tokens), PARSER_TOKENS):
        sentences = [sentence_of(item) for item in batch]
        with collection_paused():
            parses = deque(parser.parse([s for s in sentences if len(s.tokens) <= MAX_TOKENS]))
        # A parse's vectors are large, so each is let go as it is handed on.
        for item, sentence in zip(batch, sentences, strict=True):
            yield item, parses.popleft() if len(sentence.tokens) <= MAX_TOKENS else []


def batches(items: Iterable[Item], size: Callable[[Item], int], full: int) -> Iterator[list[Item]]:
    """Runs of items, each ending once its sizes reach `full`. Every item counts one extra.

    >>> list(batches(["a", "bcd", "e"], len, 4))
    [['a', 'bcd'], ['e']]
    """
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size(item) + 1) >= full:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
