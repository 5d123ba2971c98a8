"""The Python API: load or learn a grammar, and comprehend with it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date as Day
from functools import cached_property, partial
from itertools import tee
from typing import TYPE_CHECKING, Any

from cxg.comprehension.engine import Details, Engine
from cxg.comprehension.suiting import (
    NEEDS_TREES,
    misfit,
    parser_for,
    require_kind,
    warn_if_strange,
)
from cxg.constructions.construction import Construction
from cxg.documents.dates import read_date
from cxg.documents.memory import Memory
from cxg.documents.notes import Noter
from cxg.documents.reading import read
from cxg.english import prose
from cxg.english.language import are_english, as_foreign
from cxg.english.text import as_sentences, refusal
from cxg.errors import UsageError
from cxg.fcg.network import CategorialNetwork
from cxg.files import Paths, StrPath, as_paths
from cxg.frames import FrameSet
from cxg.grammar import storage
from cxg.grammar.grammar import Grammar
from cxg.grammar.storage import BUNDLED_GRAMMAR
from cxg.heuristics.registry import Heuristic
from cxg.parser.parsers import batches, is_spacy, load_parser, parsed, tokeniser
from cxg.parser.parsing import GoldParser, Parse, Parser
from cxg.sentence import Sentence

if TYPE_CHECKING:
    from cxg.formulation.clauses import Formulation
    from cxg.formulation.formulator import Formulator
    from cxg.formulation.records import Given
    from cxg.learning.recipe import Recipe
    from cxg.learning.teaching import Lesson
    from cxg.learning.teaching.pupil import Pupil

log = logging.getLogger(__name__)

ENGINE_TOKENS = 3_000  # in a batch: enough for an array operation to repay its call


class Comprehender:
    """A grammar joined to a parser and a heuristic. Use each from one thread at a time."""

    def __init__(
        self,
        grammar: Grammar,
        *,
        heuristic: str | Heuristic | None = None,
        parser: str | Parser | None = None,
    ) -> None:
        if isinstance(parser, str):
            require_kind(grammar, parser)
        self.grammar = grammar
        self.engine = Engine(grammar, heuristic)
        self._heuristic, self._parser = heuristic, parser
        self._bundled: Grammar | None = None  # the grammar, if every process has it
        self._pupil: Pupil | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets what this was made from, and compiles it again."""
        options = {"heuristic": self._heuristic, "parser": self._parser}
        if self.grammar is self._bundled:
            return partial(load, **options), ()  # type: ignore[arg-type]
        return partial(Comprehender, **options), (replace(self.grammar),)  # type: ignore[arg-type]

    @cached_property
    def parser(self) -> Parser:
        """The parser, loaded on first use."""
        given = self._parser
        return parser_for(self.grammar, given) if isinstance(given, str | None) else given

    @property
    def inventory(self) -> dict[str, Construction]:
        """The constructions by name."""
        return self.grammar.inventory

    @property
    def network(self) -> CategorialNetwork:
        """The links between the constructions' categories."""
        return self.grammar.network

    def comprehend(
        self,
        sentence: Sentence | str,
        *,
        trace: bool = False,
        meaning: bool = False,
        n_best: int = 1,
    ) -> FrameSet:
        """The frames of one sentence."""
        return next(self.pipe([sentence], trace=trace, meaning=meaning, n_best=n_best))

    def pipe(
        self,
        sentences: Iterable[Sentence | str],
        *,
        trace: bool = False,
        meaning: bool = False,
        n_best: int = 1,
    ) -> Iterator[FrameSet]:
        """One frameset for each sentence: lazily, in batches, and in order."""
        details = Details(trace, meaning, n_best)
        texts = [sentences] if isinstance(sentences, str) else sentences
        items = as_sentences(texts, tokeniser(self.parser))
        yield from comprehended(self.engine, self.parser, items, details)

    def read(
        self,
        text: str,
        *,
        date: Day | str | None = None,
        id: str | None = None,
        trace: bool = False,
    ) -> Iterator[FrameSet]:
        """A frameset for each sentence of a whole text, with its `mentions` and `dates`.

        `date` is the day on which the text was written. All sentences get the `id`, if it is given.
        """
        details = Details(trace, noting=Noter(self.engine.stages, trace))
        return read_whole(self.engine, self.parser, text, date, details, id)

    def teach(self, example: str, *, patch: StrPath | None = None) -> "Lesson":
        """Learn from a corrected sentence in brackets, and comprehend accordingly from now on.

        The lesson is kept in `patch`, or else to the patch last loaded or taught, if any.
        """
        from cxg.learning.teaching.pupil import Pupil

        if not (self._pupil and self._pupil.keeps(patch)):
            self._pupil = Pupil(self.grammar, patch, "")
        lesson, self.engine = self._pupil.learn(example, self.engine, self.parser, self._heuristic)
        self.grammar = self.engine.grammar
        vars(self).pop("formulator", None)
        return lesson

    @cached_property
    def formulator(self) -> "Formulator":
        """The grammar, arranged for `formulate`."""
        from cxg.formulation.formulator import Formulator

        is_gold = isinstance(self.parser, GoldParser)  # which has no trees for a role's words
        parser = load_parser("bundled") if is_gold else self.parser
        return Formulator(self.grammar, parser, self.engine)

    def formulate(
        self,
        frame: "Given",
        *,
        construction: str | None = None,
        tense: str | None = None,
        mood: str | None = None,
        n_best: int = 1,
        trace: bool = False,
    ) -> list["Formulation"]:
        """The best clauses for a frame, or those for each outermost frame of a frameset.

        A frame is a line such as `give.01 ARG0=Sarah ARG1="a watch"`, a `Frame`, or its record.
        """
        formulator = self.formulator
        return [
            clause
            for meaning in formulator.meanings(frame)
            for clause in formulator.formulate(meaning, construction, tense, n_best, trace, mood)
        ]

    def save(self, path: StrPath) -> None:
        """Write the grammar, with what was patched or taught, as one file."""
        storage.save(self.grammar, path)


def comprehended(
    engine: Engine,
    parser: Parser,
    sentences: Iterable[Sentence],
    details: Details,
    predicates: Iterable[frozenset[int]] | None = None,
) -> Iterator[FrameSet]:
    """What `Comprehender.pipe` does. `predicates` may give each sentence's evoking tokens."""
    pairs, grammar = parsed(parser, sentences, lambda sentence: sentence), engine.grammar
    no_tree = "the input has no tree for it" + f": {NEEDS_TREES}" * grammar.trees.are_dependencies
    if predicates is not None:
        pairs = (
            (sentence, [parse._replace(predicates=given) for parse in parses])
            for (sentence, parses), given in zip(pairs, predicates, strict=True)
        )
    for batch in batches(pairs, lambda pair: len(pair[0].tokens), ENGINE_TOKENS):
        framesets = engine.comprehend_all(batch, details)
        if grammar.trees.are_dependencies:
            warn_if_strange(grammar, [parse for _, own in batch for parse in own], framesets)
        for (sentence, parses), frameset in zip(batch, framesets, strict=True):
            if sentence.tokens and not parses:
                yield refusal(sentence) or FrameSet(sentence, error=no_tree)
            else:
                yield held_back(engine, sentence, parses) or frameset


def read_whole(
    engine: Engine,
    parser: Parser,
    text: str,
    date: Day | str | None,
    details: Details,
    id: str | None = None,
) -> Iterator[FrameSet]:
    """The same for `Comprehender.read`. The details must take notes."""
    if not isinstance(text, str):
        raise TypeError(f"a text is a str, not {text!r:.40}")
    try:
        today = None if str(date) in ("None", "", "nan", "NaT") else read_date(str(date))
    except ValueError as cause:
        raise UsageError(f"cannot read the date {date!r}, since {cause}") from None
    (starts, texts), tokenise = tee(prose.sentences([text])), tokeniser(parser)
    sentences = (tokenise(t, str(n if id is None else id)) for n, (_, t) in enumerate(texts, 1))
    noted = zip(comprehended(engine, parser, sentences, details), starts, strict=True)
    placed = (replace(each, extras={"offset": at, **each.extras}) for each, (at, _) in noted)
    return read(placed, Memory(today))


def held_back(engine: Engine, sentence: Sentence, parses: Sequence[Parse]) -> FrameSet | None:
    """The record for a tree with strange labels, or for text in another language than English."""
    if cause := misfit(engine.grammar, parses):
        return FrameSet(sentence, error=cause)
    if not parses or engine.grammar.trees.language != "en":
        return None
    if parses[0].tree is sentence.tree or parses[0].dependencies is (sentence.dependencies or ()):
        return None  # its tree is given
    foreign = as_foreign(sentence)
    return foreign if foreign and are_english(engine.grammar.inventory) else None


def load(
    path: StrPath | None = None,
    *,
    heuristic: str | Heuristic | None = None,
    parser: str | Parser | None = None,
    patch: Paths = None,
) -> Comprehender:
    """The grammar in a file, or the bundled English one, with patch files laid over it in order."""
    grammar, pupil = storage.load(BUNDLED_GRAMMAR if path is None else path), None
    if patches := as_paths(patch):
        from cxg.grammar.patch import patch_text, patched, with_patch
        from cxg.learning.teaching.pupil import Pupil

        *earlier, last = patches
        pupil = Pupil(patched(grammar, earlier), last, patch_text(last))
        grammar = with_patch(pupil.base, pupil.text, last)
    comprehender = Comprehender(grammar, heuristic=heuristic, parser=parser)
    comprehender._bundled = grammar if path is None and not patches else None
    comprehender._pupil = pupil
    return comprehender


def learn(
    corpus: StrPath | Iterable[FrameSet],
    *,
    constructions: str = "slots",
    roles: str = "all",
    exclude: str | Sequence[str] = (),
    parser: str = "gold",
    frames: StrPath | None = None,
    grammar: StrPath | Comprehender | None = None,
    language: str | None = None,
) -> Comprehender:
    """Learn from a path or from `read_corpus`, with the options of `cxg learn`.

    It goes on from `grammar`: a file, "bundled", or what `load` gave, which is left as it is.
    """
    from cxg.learning.recipe import Recipe, Source

    recipe = Recipe([Source(corpus, parser)], constructions, roles, exclude, frames)
    recipe = replace(recipe, language=language)
    if grammar is not None:
        return _go_on(grammar, recipe)
    learned = recipe.learn()
    return Comprehender(learned, parser=parser if is_spacy(parser) else None)


def _go_on(old: StrPath | Comprehender, recipe: "Recipe") -> Comprehender:
    from cxg.learning.continuing.run import go_on

    if not isinstance(old, Comprehender):
        old = load(None if old == "bundled" else old)
    outcome = go_on(old.grammar, recipe)
    log.log(logging.INFO if outcome.gains else logging.WARNING, "%s", outcome.verdict)
    return Comprehender(outcome.grammar, heuristic=old._heuristic, parser=old._parser)
