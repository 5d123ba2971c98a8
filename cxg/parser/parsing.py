"""The protocol that all parsers satisfy, and the parser that reads a corpus's own trees."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cxg.errors import CxgError
from cxg.sentence import Dependencies, Phrase, Sentence, Tree

if TYPE_CHECKING:
    from cxg.parser.heads import RoleScorer

MAX_WINDOW_TOKENS = 300


class Parse(NamedTuple):
    """The tree of a sentence or, if that is too long, of the window that starts at `offset`."""

    tree: Tree
    offset: int = 0
    lemmas: tuple[str, ...] | None = None  # a skeleton's
    vectors: "RoleScorer | None" = None
    near_misses: tuple[Phrase, ...] = ()  # likely phrases that are not in the tree
    dependencies: Dependencies | None = None  # of a whole sentence; `tree` then has only its tags
    predicates: frozenset[int] | None = None  # the tokens that evoke a frame, if those are given

    def bare(self) -> "Parse":
        """Only its tree, without what else the parser offered."""
        return Parse(self.tree, self.offset, dependencies=self.dependencies)

    @classmethod
    def of(cls, dependencies: Dependencies) -> "Parse":
        """The parse that is this dependency tree."""
        return cls(Tree(dependencies.tags, ()), dependencies=dependencies)


class Parser(Protocol):
    """What gives sentences their tags and trees."""

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """For each sentence, the parses that cover its tokens from left to right."""
        ...


class GoldParser:
    """The trees that a corpus's sentences already have."""

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """Each sentence's own tree, if it has one."""
        return [*map(own_parses, sentences)]


def own_parses(sentence: Sentence) -> list[Parse]:
    """The tree of either kind that a sentence came with, if any."""
    if sentence.tree:
        return [Parse(sentence.tree, lemmas=sentence.lemmas)]
    return [Parse.of(sentence.dependencies)] if sentence.dependencies else []


def whole_tree(parses: Sequence[Parse]) -> Tree | None:
    """The trees of a sentence's windows, side by side."""
    tags = [tag for parse in parses for tag in parse.tree.tags]
    phrases = [
        Phrase(label, parse.offset + start, parse.offset + end)
        for parse in parses
        for label, start, end in parse.tree.phrases
    ]
    return Tree(tuple(tags), tuple(phrases)) if parses else None


def require_words(sentence: Sentence) -> tuple[str, ...]:
    """The sentence's tokens, unless it is a skeleton."""
    if sentence.is_skeleton:
        raise CxgError(f"{sentence.id} is a skeleton, without words to parse: use --parser gold")
    return sentence.tokens


def windows(words: Sequence[str], size: Callable[[str], int], room: int) -> list[range]:
    """Cut a sentence into stretches that a parser has room for, after punctuation if possible."""
    stretches, start, used = [], 0, 0
    for end, word in enumerate(words):
        used += size(word)
        while end > start and (used > room or end - start >= MAX_WINDOW_TOKENS):
            second_half = range(end, (start + end) // 2, -1)
            cuts = (cut for marks in (".;:", ",") for cut in second_half if words[cut - 1] in marks)
            stretches.append(range(start, cut := next(cuts, end)))
            start, used = cut, sum(map(size, words[cut : end + 1]))
    return [*stretches, range(start, len(words))] if words else []
