"""Choosing among a meaning's clauses: the best one, and its alternations.

A speaker hears what they say. If the likeliest clause would be misunderstood, as "saw the man in
the park" may be, and one nearly as likely would not, that one is said. FCG calls this re-entrance.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile, tee

from cxg.comprehension.engine import Engine
from cxg.english.inflection import tense_of
from cxg.english.text import tokenise
from cxg.errors import CxgError, UsageError
from cxg.fcg.tokens import Mistake, one_of
from cxg.fcg.units import InitialStructure
from cxg.formulation.clauses import Candidate, Clauses, Formulation, having
from cxg.formulation.meaning import MOODS, TENSES, Meaning
from cxg.formulation.nesting import flattened
from cxg.formulation.obstacles import obstacle
from cxg.formulation.records import Given, meanings
from cxg.formulation.usage import Usage
from cxg.frames import CORE, Frame
from cxg.grammar.grammar import Grammar
from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parser
from cxg.sentence import Sentence

MAX_N_BEST = 100
USUAL = 0.12  # the least share of a role's uses that an alternation needs
RIVALS = 8  # that are heard, if the likeliest clause is misunderstood
FOR_ROLES, FOR_SENSE = 5.0, 2.5  # how much score is given up to have those understood


class Formulator:
    """Puts meanings into words. `engine` is the grammar's, if that has been compiled already."""

    def __init__(self, grammar: Grammar, parser: Parser, engine: Engine | None = None) -> None:
        if grammar.trees.are_dependencies:
            raise UsageError(
                "formulation needs written constructions for the language, and those that there are"
                f" build English constituency trees: this grammar is for {grammar.trees}"
            )
        self.grammar, self.parser, self.clauses = grammar, parser, Clauses(grammar, parser)
        self.engine = engine or Engine(grammar)
        self.listens = True  # whether re-entrance is on

    def meanings(self, given: Given) -> list[Meaning]:
        """Of a frame in the notation or in JSON, or of the outermost frames of a record."""
        return meanings(given, self._derendered, self.clauses.given.derenderer.stages)

    def formulate(
        self,
        meaning: Meaning,
        construction: str | None = None,
        tense: str | None = None,
        n_best: int = 1,
        traced: bool = False,
        mood: str | None = None,
    ) -> list[Formulation]:
        """The best clause, and up to `n_best - 1` alternations."""
        construction, tense, mood = self.check(construction, tense, n_best, mood)
        if meaning.origin.fault or meaning.about:
            raise CxgError(
                meaning.origin.fault or "only a frame within another can be about a role"
            )
        if tense:  # it overrules the future that the frame had
            meaning = replace(meaning, modality=None) if meaning.modality == "future" else meaning
        tense = tense or meaning.tense or tense_of(meaning.predicate)
        meaning = flattened(replace(meaning, tense=tense, mood=mood or meaning.mood), self.clauses)
        unused: dict[str, str] = {}
        candidates = self.clauses(meaning, unused, traced)
        candidates = having(construction, candidates) if construction else candidates
        try:
            if (likeliest := next(candidates, None)) is None:
                raise obstacle(construction or "", meaning, self.clauses)
        except CxgError as error:
            raise CxgError("; ".join([str(error), *_notes(unused, frozenset())])) from None
        rivals, candidates = tee(candidates)
        listens = self.listens and not meaning.origin.features
        best = self._clearest(likeliest, rivals) if listens else likeliest
        others = chain([likeliest], candidates)
        clauses = islice(_alternations(best, others, self.clauses.usage), n_best)
        return [replace(clause, unused=_notes(unused, best.names)) for clause in clauses]

    def check(
        self, construction: str | None, tense: str | None, n_best: int, mood: str | None = None
    ) -> tuple[str | None, str | None, str | None]:
        """Refuse options that no frame could meet, and give the names as they are spelled."""
        if not 1 <= n_best <= MAX_N_BEST:
            raise UsageError(f"n-best must be from 1 to {MAX_N_BEST}, not {n_best}")
        try:
            if construction is not None:
                construction = one_of(construction, self.grammar.inventory, "construction")
            tense = None if tense is None else one_of(tense, TENSES, "tense")
            return construction, tense, None if mood is None else one_of(mood, MOODS, "mood")
        except Mistake as mistake:
            raise UsageError(str(mistake)) from None

    def _clearest(self, likeliest: Candidate, others: Iterator[Candidate]) -> Candidate:
        (heard,) = self._heard([likeliest])
        if is_same(heard, likeliest.clause.frame):
            return likeliest
        has_sense = heard and heard.roleset == likeliest.clause.frame.roleset
        least = likeliest.clause.score - (FOR_ROLES if has_sense else FOR_SENSE)
        rivals = list(islice(takewhile(lambda each: each.clause.score >= least, others), RIVALS))
        pairs = zip(rivals, self._heard(rivals), strict=True)
        return next((each for each, frame in pairs if is_same(frame, each.clause.frame)), likeliest)

    def _heard(self, candidates: Sequence[Candidate]) -> list[Frame | None]:
        """The frame that comprehension finds on each clause's predicate, from its text alone."""
        sentences = [tokenise(each.clause.text) for each in candidates]
        batch = list(parsed(self.parser, sentences, lambda sentence: sentence))
        starts = [each.clause.frame.predicate.start_char for each in candidates]
        return [
            next((frame for frame in frames if frame.predicate.start_char == start), None)
            for frames, start in zip(self.engine.comprehend_all(batch), starts, strict=True)
        ]

    def _derendered(self, sentence: Sentence) -> list[InitialStructure]:
        ((_, parses),) = parsed(self.parser, [sentence], lambda each: each)
        structures = [self.engine.derenderer(sentence.tokens, parse) for parse in parses]
        for structure in structures:
            self.engine.derenderer.prepare(structure)
        return structures


def is_same(heard: Frame | None, said: Frame) -> bool:
    """Whether two frames of one text have the same roleset and core roles."""

    def core(frame: Frame) -> set[tuple[str, int, int]]:
        return {
            (r.label, r.span.start_char, r.span.end_char) for r in frame.roles if r.label in CORE
        }

    return heard is not None and heard.roleset == said.roleset and core(heard) == core(said)


def _alternations(
    best: Candidate, others: Iterator[Candidate], usage: Usage
) -> Iterator[Formulation]:
    """Those in another voice or word, or with another role as the object, as far as attested."""
    yield best.clause
    seen, least = {best.outline, best.clause.text}, min(USUAL, best.rarest[0])
    for each in others:
        is_new = seen.isdisjoint((each.outline, each.clause.text))
        swaps = (
            best.object
            and each.object not in ("", best.object)
            and len(each.form) == len(best.form)
        )
        fits = each.form == best.form or (
            swaps and usage.has_form(best.clause.frame.roleset, each.form)
        )
        if (
            is_new
            and fits
            and each.is_attested
            and each.rarest[0] >= least
            and not each.last_resort
        ):
            seen |= {each.outline, each.clause.text}
            yield each.clause


def _notes(unused: Mapping[str, str], used: frozenset[str]) -> tuple[str, ...]:
    return tuple([f"{name} is not used: {why}" for name, why in unused.items() if name not in used])
