"""What the server holds: a grammar with its patch, the neural backend, and corpora."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from threading import RLock

from cxg.api import Comprehender, comprehended, held_back, read_whole
from cxg.backends import BackendSpec, Predict
from cxg.comprehension.engine import PLAIN, Details, Engine
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.documents.notes import Noter
from cxg.english.text import as_sentences, split_sentences
from cxg.errors import CxgError, UsageError
from cxg.frames import FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.heuristics.registry import BUILT_IN, LEARNED
from cxg.learning.teaching import read_example
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import GoldParser, Parse, Parser
from cxg.parser.treebank import TreebankParser
from cxg.sentence import Sentence
from cxg.workbench import corrections
from cxg.workbench.background import Task
from cxg.workbench.checking import Checker
from cxg.workbench.corpora import Corpus
from cxg.workbench.diff import CorpusDiff
from cxg.workbench.editing import Editor
from cxg.workbench.edition import Edition
from cxg.workbench.explanation import explain
from cxg.workbench.mistake_report import Filters, report
from cxg.workbench.mistakes import Analysed, Comparison, analysed
from cxg.workbench.parse_cache import CachingParser
from cxg.workbench.patch_file import PatchFile
from cxg.workbench.questions import Question

NEURAL = BackendSpec(backend="neural")
NOT_ON_GOLD = (
    "The lesson holds on the parser's tree, but not on the corpus's own, which --parser gold shows."
)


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
        patch: tuple[Grammar, PatchFile] | None = None,  # what the comprehender was made from
        texts: Sequence[Sentence] = (),  # whose trees serve too, where there is no parser
    ) -> None:
        self.name, self.corpora, self.selection = name, corpora, selection
        known = [LEARNED, *BUILT_IN] if comprehender.grammar.weights else ["network", *BUILT_IN]
        self.heuristics = list(dict.fromkeys([heuristic or known[0], *known]))
        parser, engine = comprehender.parser, comprehender.engine
        is_gold = isinstance(parser, GoldParser)  # which has no trees for typed text
        if is_gold and comprehender.grammar.trees.are_english_phrases:
            typed = load_parser("bundled")
        elif is_gold:
            typed = TreebankParser([*texts, *[g.sentence for c in corpora for g in c.framesets]])
        else:
            typed = parser
        self._typed_parser = CachingParser(typed)
        self._corpus_parser = parser if is_gold else self._typed_parser
        base, file = patch or (comprehender.grammar, None)
        self.editor = Editor(base, engine, self._typed_parser, heuristic, file)
        self.edition = Edition(self.editor.engine, self._typed_parser)
        self._neural_spec = neural
        self._effects: dict[Corpus, Task[CorpusDiff]] = {}
        self._turn, self._neural_turn = RLock(), RLock()

    @property
    def grammar(self) -> Grammar:
        """With the patch as it now is."""
        return self.edition.grammar

    def summary(self) -> Record:
        """What is loaded."""
        return {
            "name": self.name,
            "constructions": self.grammar.counts(),
            "trees": self.grammar.trees.kind,
            "links": len(self.grammar.network),
            "heuristics": self.heuristics,
            "corpora": [{"name": c.name, "sentences": len(c.framesets)} for c in self.corpora],
            "revision": self.editor.revision,
            "trouble": self.editor.trouble,
        }

    def corpus(self, place: int, field: str = "corpus") -> Corpus:
        """The corpus at this place among those loaded."""
        if place >= len(self.corpora):
            cause = f"corpus {place} is not loaded: start cxg serve with --corpus FILE"
            raise NoSuch(field, cause)
        return self.corpora[place]

    def sentences(self, source: str | int) -> list[Sentence]:
        """Those of a running text, or of the corpus at this place."""
        if isinstance(source, str):
            return list(as_sentences(split_sentences(source), self._typed_parser.tokenise))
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
            return list(
                comprehended(self._engine(heuristic), self._parser(typed), sentences, details)
            )

    def parses(self, sentence: Sentence) -> list[Parse]:
        """The parser's trees of a typed sentence."""
        with self._turn:
            return self._typed_parser.parse([sentence])[0]

    def read(self, text: str, date: str | None) -> list[FrameSet]:
        """A whole text's framesets, whose mentions say why they have their referents."""
        with self._turn:
            engine = self._engine(None)
            details = Details(noting=Noter(engine.stages, traced=True))
            return list(read_whole(engine, self._parser(True), text, date, details))

    def explain(
        self,
        sentence: Sentence,
        typed: bool,
        heuristic: str | None,
        word: int | None,
        analysis: int,
        listed: int,
        question: Question | None = None,
    ) -> Record:
        """A sentence's record, and the search for one of its words."""
        if (word or 0) >= len(sentence.tokens):
            raise NoSuch("word", f"the sentence has no word at place {word or 0}")
        with self._turn:
            [frameset] = self.comprehend([sentence], typed, heuristic)
            if frameset.error:
                raise CxgError(frameset.error)
            [parses] = self._parser(typed).parse([sentence])
            engine = self._engine(heuristic)
            explained = explain(engine, frameset, parses, word, analysis, listed, question)
        return {"record": frameset.to_record(), "trees": self.grammar.trees.kind, **explained}

    def paraphrases(
        self, sentence: Sentence, typed: bool, heuristic: str | None, word: int
    ) -> Record:
        """Other ways to say the frame of the word at this place."""
        with self._turn:
            [frameset] = self.comprehend([sentence], typed, heuristic)
            for frame in frameset:
                if frame.predicate.start == word:
                    return self.edition.paraphrases(frameset, frame)
        raise NoSuch("word", f"no frame starts at place {word}")

    def neural(self, sentences: Sequence[Sentence]) -> list[FrameSet]:
        """The neural backend's frames. It loads on the first call."""
        with self._neural_turn:
            return list(self._neural(map(FrameSet, sentences)))

    def errors(self, place: int, filters: Filters, page: slice, listed: int) -> Record:
        """How far the comparison with a corpus has come and, once it is done, its report."""
        corpus, edition = self._with_spans(place), self.edition
        if corpus not in edition.comparisons:
            predict = partial(self._analysed, edition.engine)
            work = partial(Comparison(self.selection).run, corpus.framesets, predict)
            with self._turn:
                edition.comparisons[corpus] = edition.comparisons.get(corpus) or Task(work)
        task, sentences = edition.comparisons[corpus], len(corpus.framesets)
        if not (comparison := task.result()):
            return {"done": task.done, "sentences": sentences}
        found = report(comparison, corpus, edition.grammar, filters, page)
        culprits = {"constructions": found["constructions"][:listed]}
        return {"done": sentences, "sentences": sentences} | found | culprits

    def change(self, act: Callable[[Editor], None]) -> Record:
        """Do something to the patch, and let all views follow."""
        with self._turn:
            act(self.editor)
            outdated: list[Task[CorpusDiff] | Task[Comparison]] = [*self._effects.values()]
            if self.editor.engine is not self.edition.engine:
                outdated += self.edition.comparisons.values()
                self.edition = Edition(self.editor.engine, self._typed_parser)
            self._effects = {}
            for task in outdated:
                task.stopped = True
            return self.editor.to_record()

    def teach(self, line: str, sentence: Sentence, typed: bool) -> Record:
        """The same for a lesson, which is worked out on the parser's tree, never on a gold one."""
        with self._turn:
            self.change(lambda editor: editor.teach(line))
            if self._parser(typed) is not self._typed_parser:
                example, [found] = read_example(line, own=True), self.comprehend([sentence], typed)
                frames = {frame.predicate.start: frame for frame in found}
                if not example.is_met_by(frames.get(example.predicate.start)):
                    self.editor.notice = NOT_ON_GOLD
            return self.editor.to_record()

    def follow_the_file(self) -> None:
        """Let all views follow what another program has done to the patch."""
        if self.editor.is_behind():
            self.change(Editor.follow)

    def effect(self, place: int, page: slice) -> Record:
        """How far the check of the changes not yet kept has come, and then what it found."""
        corpus, editor = self._with_spans(place), self.editor
        if not (task := self._effects.get(corpus)):
            with self._turn:
                check = partial(
                    Checker(corpus.framesets, self._corpus_parser).check,
                    *(editor.kept_engine, editor.engine, editor.words),
                    selection=self.selection,
                    turn=self._turn,
                )
                task = self._effects[corpus] = self._effects.get(corpus) or Task(check)
        diff = task.result()
        progress = {"done": task.done, "total": task.total, "finished": diff is not None}
        return progress | (corrections.effect(diff, corpus, page) if diff else {})

    def _with_spans(self, place: int) -> Corpus:
        if (corpus := self.corpus(place)).head_words and not self.grammar.trees.roles_are_heads:
            raise UsageError(f"{corpus.name} marks head words, not spans: use cxg evaluate on it")
        return corpus

    def _analysed(self, engine: Engine, sentences: list[Sentence]) -> list[Analysed]:
        with self._turn:
            pairs = parsed(self._corpus_parser, sentences, lambda sentence: sentence)
            kept = [
                (each, [] if held_back(engine, each, found) else found) for each, found in pairs
            ]
            return [*analysed(engine, kept)]

    @cached_property
    def _neural(self) -> Predict:
        return self._neural_spec.load()

    def _engine(self, heuristic: str | None) -> Engine:
        """Only a name on offer will do, since any other could name code to import."""
        name = heuristic or self.heuristics[0]
        name = name if name in self.heuristics else name.lower()
        if name not in self.heuristics:
            raise NoSuch("heuristic", f"the heuristic must be one of {', '.join(self.heuristics)}")
        return self.edition.engine if name == self.heuristics[0] else self.edition.under(name)

    def _parser(self, typed: bool) -> Parser:
        return self._typed_parser if typed else self._corpus_parser
