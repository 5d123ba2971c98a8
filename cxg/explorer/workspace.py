"""What the server holds: a grammar under each heuristic, the neural backend, and corpora."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, partial
from threading import Lock

from cxg.api import Comprehender
from cxg.backends import BackendSpec, Predict
from cxg.corpus.reading import is_dependency_corpus, read_corpus
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.engine.engine import PLAIN, Details, Engine
from cxg.engine.heuristics import BUILT_IN, LEARNED
from cxg.engine.scoring import Scorer
from cxg.errors import CxgError, UsageError
from cxg.explorer.explanation import explain
from cxg.explorer.mistakes import Comparison
from cxg.frames import FrameSet, Record
from cxg.sentence import Sentence
from cxg.syntax.parsers import load_parser, parsed
from cxg.syntax.parsing import GoldParser, Parse
from cxg.syntax.text import refusal
from cxg.workbench.search import Concordancer

NEURAL = BackendSpec(backend="neural")
TRACED = Details(trace=True)


class Corpus:
    def __init__(self, name: str, framesets: list[FrameSet], head_words: bool = False) -> None:
        self.name, self.framesets = name, framesets
        self.head_words = head_words  # its roles are single words, as in a dependency corpus
        self.concordancer = Concordancer(framesets)
        self.places = {frameset.id: place for place, frameset in enumerate(framesets)}
        self._by_identity = {id(frameset): place for place, frameset in enumerate(framesets)}

    def place_of(self, frameset: FrameSet) -> int:
        """Unlike `places`, right even where sentence ids repeat."""
        return self._by_identity[id(frameset)]

    @classmethod
    def read(cls, path: str) -> "Corpus":
        return cls(path, list(read_corpus(path)), is_dependency_corpus(path))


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
        self.selection = selection
        known = [LEARNED, *BUILT_IN] if self.grammar.weights else ["network", *BUILT_IN]
        self.heuristics = list(dict.fromkeys([heuristic or known[0], *known]))
        self._engines = {self.heuristics[0]: comprehender.engine}
        self._parser = comprehender.parser
        self._neural_spec = neural
        self._comparisons: dict[Corpus, Comparison] = {}
        self._turn, self._neural_turn = Lock(), Lock()

    def corpus(self, place: int) -> Corpus:
        if place >= len(self.corpora):
            raise UsageError(f"corpus {place} is not loaded: start cxg serve with --corpus FILE")
        return self.corpora[place]

    def comprehend(
        self,
        sentences: Sequence[Sentence],
        typed: bool,
        heuristic: str | None = None,
        details: Details = PLAIN,
    ) -> list[FrameSet]:
        with self._turn:
            engine = self._engine(heuristic)
            return [_frames(engine, *each, details) for each in self._parsed(sentences, typed)]

    def explain(
        self, sentence: Sentence, typed: bool, heuristic: str | None, word: int | None
    ) -> Record:
        if (word or 0) >= len(sentence.tokens):
            raise UsageError(f"the sentence has no word at place {word or 0}")
        with self._turn:
            engine, [(_, parses)] = self._engine(heuristic), self._parsed([sentence], typed)
            frameset = _frames(engine, sentence, parses, PLAIN)
            if frameset.error:
                raise CxgError(frameset.error)
            return {"record": frameset.to_record(), **explain(engine, frameset, parses, word)}

    def neural(self, sentences: Sequence[Sentence]) -> list[FrameSet]:
        with self._neural_turn:
            return list(self._neural(map(FrameSet, sentences)))

    def comparison(self, corpus: Corpus) -> Comparison:
        """The grammar against a corpus. The first call starts the work, in the background."""
        if corpus.head_words:
            raise UsageError(f"{corpus.name} marks head words, not spans: use cxg evaluate on it")
        fresh = Comparison(self.grammar.inventory, self.selection)
        if (comparison := self._comparisons.setdefault(corpus, fresh)) is fresh:
            fresh.start(corpus.framesets, partial(self.comprehend, typed=False, details=TRACED))
        return comparison

    @cached_property
    def _neural(self) -> Predict:
        return self._neural_spec.load()

    def _engine(self, heuristic: str | None) -> Engine:
        """Only a name on offer will do, since any other could name code to import."""
        name = heuristic or self.heuristics[0]
        name = name if name in self.heuristics else name.lower()
        if name not in self.heuristics:
            raise UsageError(f"the heuristic must be one of {', '.join(self.heuristics)}")
        if name not in self._engines:
            engine = copy(self._engines[self.heuristics[0]])  # to share its index
            engine.scorer = Scorer(self.grammar, engine.index, name)
            self._engines[name] = engine
        return self._engines[name]

    def _parsed(
        self, sentences: Sequence[Sentence], typed: bool
    ) -> list[tuple[Sentence, list[Parse]]]:
        """Typed text has no gold tree, so it gets the bundled parser's."""
        treeless = typed and isinstance(self._parser, GoldParser)
        parser = load_parser("bundled") if treeless else self._parser
        return list(parsed(parser, sentences, lambda sentence: sentence))


def _frames(engine: Engine, sentence: Sentence, parses: list[Parse], details: Details) -> FrameSet:
    if sentence.tokens and not parses:
        return refusal(sentence) or FrameSet(sentence, error="the input gives it no tree")
    return engine.comprehend(sentence, parses, details)
