"""What the server holds: a grammar under each heuristic, the neural backend, and corpora."""

from collections.abc import Sequence
from copy import copy
from dataclasses import asdict
from functools import cached_property
from threading import Lock

from cxg.api import Comprehender
from cxg.backends import BackendSpec, Predict
from cxg.comprehension.engine import PLAIN, Details, Engine
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.english.text import as_sentences, split_sentences
from cxg.errors import CxgError, UsageError
from cxg.frames import FrameSet, Record
from cxg.heuristics.registry import BUILT_IN, LEARNED
from cxg.heuristics.scoring import Scorer
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import GoldParser
from cxg.sentence import Sentence
from cxg.workbench.analyses import Analysed, analysed
from cxg.workbench.corpora import Corpus
from cxg.workbench.explanation import explain
from cxg.workbench.mistake_report import Filters, report
from cxg.workbench.mistakes import Comparison
from cxg.workbench.naming import Namer

__all__ = ["Corpus", "NoSuch", "Workspace", "sentence_at"]

NEURAL = BackendSpec(backend="neural")


class NoSuch(UsageError):
    """A request names a corpus, a sentence, a word or a heuristic that is not there."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


def sentence_at(sentences: Sequence[Sentence], place: int) -> Sentence:
    """The sentence at a place that a user gave."""
    if place >= len(sentences):
        cause = f"there is no sentence at place {place}, among {len(sentences):,}"
        raise NoSuch("sentence", cause)
    return sentences[place]


class Workspace:
    """Safe to share among threads: they take turns with the grammar, and with the neural model."""

    def __init__(
        self,
        comprehender: Comprehender,
        name: str = "bundled grammar",
        heuristic: str | None = None,
        corpora: Sequence[Corpus] = (),
        selection: Selection = EVERYTHING,
        neural: BackendSpec = NEURAL,
    ) -> None:
        self.grammar, self.name, self.corpora = comprehender.grammar, name, corpora
        self.selection, self.namer = selection, Namer(self.grammar)
        known = [LEARNED, *BUILT_IN] if self.grammar.weights else ["network", *BUILT_IN]
        self.heuristics = list(dict.fromkeys([heuristic or known[0], *known]))
        self._engines = {self.heuristics[0]: comprehender.engine}
        self._given = comprehender
        self._neural_spec = neural
        self._comparisons: dict[Corpus, Comparison] = {}
        self._turn, self._neural_turn = Lock(), Lock()

    def summary(self) -> Record:
        """What is loaded."""
        return {
            "name": self.name,
            "constructions": self.grammar.counts(),
            "links": len(self.grammar.network),
            "heuristics": self.heuristics,
            "corpora": [{"name": c.name, "sentences": len(c.framesets)} for c in self.corpora],
        }

    def corpus(self, place: int) -> Corpus:
        """The corpus at this place among those loaded."""
        if place >= len(self.corpora):
            cause = f"corpus {place} is not loaded: start cxg serve with --corpus FILE"
            raise NoSuch("corpus", cause)
        return self.corpora[place]

    def sentences(self, source: str | int) -> list[Sentence]:
        """Those of a running text, or of the corpus at this place."""
        if isinstance(source, str):
            return list(as_sentences(split_sentences(source)))
        return [frameset.sentence for frameset in self.corpus(source).framesets]

    def comprehend(
        self,
        sentences: Sequence[Sentence],
        typed: bool,
        heuristic: str | None = None,
        details: Details = PLAIN,
    ) -> list[FrameSet]:
        """The grammar's frames. `typed` sentences come without gold trees."""
        with self._turn:
            return list(self._comprehender(heuristic, typed).pipe(sentences, **asdict(details)))

    def explain(
        self,
        sentence: Sentence,
        typed: bool,
        heuristic: str | None,
        word: int | None,
        analysis: int,
        listed: int,
    ) -> Record:
        """A sentence's record, and the search for one of its words."""
        if (word or 0) >= len(sentence.tokens):
            raise NoSuch("word", f"the sentence has no word at place {word or 0}")
        with self._turn:
            comprehender = self._comprehender(heuristic, typed)
            frameset = comprehender.comprehend(sentence)
            if frameset.error:
                raise CxgError(frameset.error)
            [parses] = comprehender.parser.parse([sentence])
            explained = explain(comprehender.engine, frameset, parses, word, analysis, listed)
        return {"record": frameset.to_record(), **explained}

    def neural(self, sentences: Sequence[Sentence]) -> list[FrameSet]:
        """The neural backend's frames. It loads on the first call."""
        with self._neural_turn:
            return list(self._neural(map(FrameSet, sentences)))

    def errors(self, place: int, filters: Filters, page: slice, listed: int) -> Record:
        """How far the comparison with a corpus has come and, once it is done, its report."""
        corpus = self.corpus(place)
        comparison = self.comparison(corpus)
        if comparison.failure:
            raise comparison.failure
        progress = {"done": comparison.done, "sentences": len(corpus.framesets)}
        if progress["done"] < progress["sentences"]:
            return progress
        found = report(comparison, corpus, self.grammar, filters, page)
        return progress | found | {"constructions": found["constructions"][:listed]}

    def comparison(self, corpus: Corpus) -> Comparison:
        """The grammar against a corpus. The first call starts the work, in the background."""
        if corpus.head_words:
            raise UsageError(f"{corpus.name} marks head words, not spans: use cxg evaluate on it")
        fresh = Comparison(self.selection)
        if (comparison := self._comparisons.setdefault(corpus, fresh)) is fresh:
            fresh.start(corpus.framesets, self._analysed)
        return comparison

    def _analysed(self, sentences: list[Sentence]) -> list[Analysed]:
        with self._turn:
            pairs = parsed(self._given.parser, sentences, lambda sentence: sentence)
            return [analysed(self._given.engine, *pair) for pair in pairs]

    @cached_property
    def _neural(self) -> Predict:
        return self._neural_spec.load()

    def _engine(self, heuristic: str | None) -> Engine:
        """Only a name on offer will do, since any other could name code to import."""
        name = heuristic or self.heuristics[0]
        name = name if name in self.heuristics else name.lower()
        if name not in self.heuristics:
            raise NoSuch("heuristic", f"the heuristic must be one of {', '.join(self.heuristics)}")
        if name not in self._engines:
            engine = copy(self._given.engine)  # to share its index
            engine.scorer = Scorer(self.grammar, engine.index, name)
            self._engines[name] = engine
        return self._engines[name]

    def _comprehender(self, heuristic: str | None, typed: bool) -> Comprehender:
        comprehender = copy(self._given)
        comprehender.engine = self._engine(heuristic)
        if typed and isinstance(self._given.parser, GoldParser):  # typed text has no gold tree
            comprehender.parser = load_parser("bundled")
        else:
            comprehender.parser = self._given.parser
        return comprehender
