"""What lessons change in a corpus. Only sentences that mention a taught word are looked at."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from cxg.comprehension.engine import Engine
from cxg.corpus.bracketed import is_line
from cxg.corpus.coverage import infer_coverage
from cxg.corpus.reading import is_dependency_corpus, read_corpus
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.english.text import as_sentences, split_sentences
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, plain_name, read_lines
from cxg.frames import FrameSet
from cxg.learning.teaching.examples import mentions
from cxg.parser.parsers import parsed, tokeniser
from cxg.parser.parsing import Parse, Parser
from cxg.workbench.diff import BATCH, NEITHER, ChangedSentence, CorpusDiff

ALONE = nullcontext()


class Checker:
    """A corpus, with the parses that earlier checks needed."""

    def __init__(self, corpus: Iterable[FrameSet], parser: Parser) -> None:
        self.corpus, self._parser = list(corpus), parser
        self.coverage = infer_coverage(self.corpus)
        self._parses: dict[int, Sequence[Parse]] = {}

    @classmethod
    def read(cls, path: StrPath, parser: Parser, by_heads: bool = False) -> "Checker":
        """From an annotated corpus, or a .txt file of prose. Roles are spans, unless `by_heads`."""
        try:
            corpus = list(read_corpus(path))
            if is_dependency_corpus(path) and not by_heads:
                raise UsageError(f"the roles of {path} are head words: give a corpus with spans")
        except InputError:
            is_text = plain_name(path).endswith(".txt")
            if not is_text or any(is_line(line) for _, line in read_lines(path)):
                raise
            texts = (text for _, line in read_lines(path) for text in split_sentences(line))
            corpus = [FrameSet(sentence) for sentence in as_sentences(texts, tokeniser(parser))]
        if any(frameset.sentence.is_skeleton for frameset in corpus):
            raise UsageError(f"{path} is a skeleton, without the words that lessons are about")
        return cls(corpus, parser)

    def check(
        self,
        before: Engine,
        after: Engine,
        words: Collection[str] | None = None,
        progress: Callable[[int, int], object] = lambda done, total: None,
        selection: Selection = EVERYTHING,
        turn: AbstractContextManager[object] = ALONE,  # is held while the engines and parser work
    ) -> CorpusDiff:
        """Compare two engines on the sentences that mention one of the words, or else on all.

        The result counts and scores only those. Where the corpus does not say whether a word
        evokes a frame, a change to that word is neither better nor worse.
        """
        corpus, diff = self.corpus, CorpusDiff()
        words = None if after.grammar.trees.are_dependencies else words  # forms are English
        places = [p for p, g in enumerate(corpus) if words is None or mentions(g.sentence, words)]
        for done in range(0, len(places), BATCH):
            progress(done, len(places))
            batch = places[done : done + BATCH]
            fresh = [place for place in batch if place not in self._parses]
            with turn:
                self._parses.update(parsed(self._parser, fresh, lambda p: corpus[p].sentence))
                given = [(corpus[place].sentence, self._parses[place]) for place in batch]
                analyses = before.comprehend_all(given), after.comprehend_all(given)
            for place, old, new in zip(batch, *analyses, strict=True):
                diff.add(corpus[place], old, new, selection)
        progress(len(places), len(places))
        for place, changed in enumerate(diff.changed):
            if not self.has_gold(changed):
                diff.changed[place] = changed._replace(verdict=NEITHER)
        return diff

    def has_gold(self, changed: ChangedSentence) -> bool:
        """Whether the corpus says what is right for one of the words that changed."""
        touched = [frame.evoking_token for frame in changed.lost + changed.gained]
        return not self.coverage.known(changed.gold).isdisjoint(touched)
