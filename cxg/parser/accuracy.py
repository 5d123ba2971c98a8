"""Scoring a parser against a corpus's trees, as evalb does with its standard settings."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parser
from cxg.sentence import Phrase, Sentence

PUNCTUATION = {",", ":", ".", "``", "''"}


class Accuracy(NamedTuple):
    bracket_f1: float
    tags: float

    def __str__(self) -> str:
        return f"bracket F1 {self.bracket_f1:.2f}, tags {self.tags:.2f}%"


def accuracy(parser: Parser, sentences: Iterable[Sentence]) -> Accuracy:
    """Labelled bracket F1 without punctuation or TOP, and all tokens' tag accuracy, in percent."""
    correct = brackets = right_tags = tokens = 0
    for sentence, parses in parsed(parser, sentences, lambda sentence: sentence):
        if (gold := sentence.tree) is None or not parses:
            continue
        words_before = list(accumulate((tag not in PUNCTUATION for tag in gold.tags), initial=0))
        expected = _brackets(gold.phrases, words_before)
        found = sum(
            (_brackets(p.tree.phrases, words_before[p.offset :]) for p in parses), Counter()
        )
        correct += (expected & found).total()
        brackets += expected.total() + found.total()
        tags = [tag for parse in parses for tag in parse.tree.tags]
        right_tags += sum(tag == right for tag, right in zip(tags, gold.tags, strict=True))
        tokens += len(tags)
    return Accuracy(200 * correct / max(brackets, 1), 100 * right_tags / max(tokens, 1))


def _brackets(phrases: Iterable[Phrase], words_before: list[int]) -> Counter[Phrase]:
    return Counter(
        Phrase("ADVP" if label == "PRT" else label, words_before[start], words_before[end])
        for label, start, end in phrases
        if words_before[start] < words_before[end]
    )
