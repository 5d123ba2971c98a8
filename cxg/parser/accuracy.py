"""Scoring a parser against a corpus's trees, as evalb does with its standard settings."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from cxg.errors import CxgError
from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parser, whole_tree
from cxg.sentence import Phrase, Sentence, Tree

PUNCTUATION = {",", ":", ".", "``", "''"}


class Accuracy(NamedTuple):
    """Labelled bracket F1 without punctuation or TOP, and the share of right tags, in percent."""

    bracket_f1: float
    tags: float

    def __str__(self) -> str:
        return f"bracket F1 {self.bracket_f1:.2f}, tags {self.tags:.2f}%"


def accuracy(parser: Parser, sentences: Iterable[Sentence]) -> Accuracy:
    """How well the parser finds the sentences' own trees."""
    found = parsed(parser, sentences, lambda sentence: sentence)
    return compare((sentence.tree, whole_tree(parses)) for sentence, parses in found)


def compare(pairs: Iterable[tuple[Tree | None, Tree | None]]) -> Accuracy:
    """The accuracy of pairs of a gold and a predicted tree, where there are both."""
    correct = brackets = right_tags = tokens = 0
    for gold, guess in pairs:
        if gold is None or guess is None:
            continue
        words_before = list(accumulate((tag not in PUNCTUATION for tag in gold.tags), initial=0))
        expected, found = (_brackets(tree.phrases, words_before) for tree in (gold, guess))
        correct += (expected & found).total()
        brackets += expected.total() + found.total()
        right_tags += sum(tag == right for tag, right in zip(guess.tags, gold.tags, strict=True))
        tokens += len(gold.tags)
    if not tokens:
        raise CxgError("the corpus has no tree to score against")
    return Accuracy(200 * correct / max(brackets, 1), 100 * right_tags / tokens)


def _brackets(phrases: Iterable[Phrase], words_before: list[int]) -> Counter[Phrase]:
    return Counter(
        Phrase("ADVP" if label == "PRT" else label, words_before[start], words_before[end])
        for label, start, end in phrases
        if words_before[start] < words_before[end]
    )
