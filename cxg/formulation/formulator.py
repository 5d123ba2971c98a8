"""From a meaning to its best clauses.

Each plan is carried out and rendered. The sets of comprehension are then applied to the tree that
was built, so the argument-structure constructions that a clause is said to have did match it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

from cxg.comprehension.given import GivenFrames
from cxg.english.derender import derender
from cxg.english.inflection import inflect
from cxg.english.words import lemma
from cxg.errors import CxgError, UsageError
from cxg.fcg.constellations import CORE
from cxg.fcg.tokens import Mistake, one_of
from cxg.fcg.units import Unit
from cxg.formulation.lexicon import words
from cxg.formulation.meaning import TENSES, Meaning
from cxg.formulation.planning import InTheWay, Plan, Planner, Sets, cost
from cxg.formulation.records import Given, meanings
from cxg.formulation.rendering import render
from cxg.formulation.structure import Message, Phrases, word_of
from cxg.formulation.trace import trace
from cxg.formulation.usage import Usage
from cxg.frames import Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parse, Parser
from cxg.sentence import Sentence

MAX_N_BEST = 100
USUAL = 0.12  # the least share of a role's uses that an alternation needs
POSSIBLE = 0.015  # the same, for a construction that was asked for


@dataclass(frozen=True)
class Formulation:
    """A clause, with its tree, and its frame with the constructions that it has."""

    sentence: Sentence
    frame: Frame
    score: float
    trace: Sequence[Record] = field(default=(), compare=False, repr=False)

    @property
    def text(self) -> str:
        """The clause as a sentence."""
        return self.sentence.text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Formulation({self.text!r})"

    def to_record(self) -> Record:
        """As `comprehend` would write the clause and its frame, with the score and any trace."""
        extras: Record = {"score": self.score} | ({"trace": list(self.trace)} if self.trace else {})
        return FrameSet(self.sentence, (self.frame,), extras=extras).to_record()


class _Candidate(NamedTuple):
    clause: Formulation
    names: frozenset[str]  # of all constructions that made it, or that it has
    rarest: tuple[float, str]  # the least share of a core role's slot, and that role
    last_resort: bool


class Formulator:
    """A grammar, arranged for formulation. The parser finds the classes and heads of the roles."""

    def __init__(self, grammar: Grammar, parser: Parser) -> None:
        self.grammar, self.parser, self.phrases = grammar, parser, Phrases(parser)
        self.usage, self.given = Usage(grammar), GivenFrames(grammar)
        if not self.usage.slots:
            raise CxgError("formulation needs a grammar that was learned with slot constructions")
        self.sets = Sets(self.given.stages)

    def meanings(self, given: Given) -> list[Meaning]:
        """Of a frame in the notation or in JSON, or of all frames of a record."""
        return meanings(given, self._words)

    def formulate(
        self,
        meaning: Meaning,
        construction: str | None = None,
        tense: str | None = None,
        n_best: int = 1,
        traced: bool = False,
    ) -> list[Formulation]:
        """The best clause, and up to `n_best - 1` alternations."""
        construction, tense = self.check(construction, tense, n_best)
        meaning = replace(meaning, tense=tense or meaning.tense or _tense_of(meaning.predicate))
        candidates = self._candidates(meaning, traced)
        if construction:
            chosen = _having(construction, candidates)
            if not chosen:
                raise self._obstacle(construction, meaning, candidates)
            candidates = chosen
        best, *others = candidates
        least = min(USUAL, best.rarest[0])
        usual = [each for each in others if each.rarest[0] >= least and not each.last_resort]
        return [each.clause for each in (best, *usual)][:n_best]

    def check(
        self, construction: str | None, tense: str | None, n_best: int
    ) -> tuple[str | None, str | None]:
        """Refuse options that no frame could meet, and give the two names as they are spelled."""
        if not 1 <= n_best <= MAX_N_BEST:
            raise UsageError(f"n-best must be from 1 to {MAX_N_BEST}, not {n_best}")
        try:
            if construction is not None:
                construction = one_of(construction, self.grammar.inventory, "construction")
            return construction, None if tense is None else one_of(tense, TENSES, "tense")
        except Mistake as mistake:
            raise UsageError(str(mistake)) from None

    def _candidates(self, meaning: Meaning, traced: bool) -> list[_Candidate]:
        """The best first, each text once. There is at least one."""
        choices, roleset = words(meaning, self.usage), self.grammar.rolesets.get(meaning.roleset)
        self.phrases.prepare([text for _, text in meaning.roles])
        found: list[_Candidate] = []
        obstacles: list[InTheWay] = []
        for word in choices:
            planner = Planner(Message(meaning, roleset, self.phrases), word, self.usage, self.sets)
            try:
                plans = planner.plans()
            except InTheWay as obstacle:
                plans, obstacles = [], [*obstacles, obstacle]
            least = 0.0
            for plan in plans:
                if _rarest(plan, planner.message)[0] >= least:
                    try:
                        found.append(self._candidate(planner, plan, traced))
                        least = least or min(POSSIBLE, found[-1].rarest[0])
                    except InTheWay as obstacle:
                        obstacles.append(obstacle)
        if not found:
            raise obstacles[0] if obstacles else CxgError(f"no word fits {meaning}")
        distinct: dict[str, _Candidate] = {}
        for each in sorted(found, key=lambda each: -each.clause.score):
            distinct.setdefault(each.clause.text, each)
        return list(distinct.values())

    def _candidate(self, planner: Planner, plan: Plan, traced: bool) -> _Candidate:
        message = planner.message
        applied = planner.carry_out(plan)
        sentence, frame = render(message, self.phrases)
        whole = (plan.constellation.name,) if plan.constellation else ()
        frame = replace(frame, constructions=whole + self._named(sentence, frame))
        shares = {option.role: option.share for option in plan.options}
        score = round(plan.score - cost(message.predicate), 4)
        return _Candidate(
            Formulation(sentence, frame, score, trace(applied, message, shares) if traced else ()),
            frozenset([*frame.constructions, *(each.construction.name for each in applied)]),
            _rarest(plan, message),
            bool(word_of(message.predicate, "last-resort")),
        )

    def _named(self, sentence: Sentence, frame: Frame) -> tuple[str, ...]:
        """The constructions that match a clause. They must supply any role that its verb lacks."""
        roleset = self.grammar.rolesets.get(frame.roleset)
        foreign = [
            role
            for role in frame.roles
            if role.label in CORE and roleset and roleset.roles and role.label not in roleset.roles
            if not self.usage.is_attested(frame.roleset, role.label)
        ]
        own = replace(frame, roles=tuple([role for role in frame.roles if role not in foreign]))
        assert sentence.tree
        (winners,) = self.given(FrameSet(sentence, (own,)), [Parse(sentence.tree)])
        found = next((f for w, f in winners.frames() if w.start == frame.predicate.start), own)
        for role in foreign:
            if roleset and role not in found.roles:
                defined = ", ".join(f"{k} ({text})" for k, text in roleset.roles.items())
                cause = f"{frame.roleset} has only {defined}, and no construction supplies it"
                raise InTheWay(role.label, cause)
        return found.constructions

    def _obstacle(self, name: str, meaning: Meaning, found: list[_Candidate]) -> CxgError:
        """Why no clause has a construction: a role's form, a role too many, or one too few."""
        construction = self.grammar.inventory[name]
        described = f"{name} ({construction.description})" if construction.description else name
        for fewer, labels in _subframes(meaning):
            try:
                if _having(name, self._candidates(fewer, False)):
                    return InTheWay(" with ".join(labels), f"{described} has no place for it")
            except CxgError:
                continue
        said = ", ".join(label for label, _ in meaning.roles if label in CORE) or "no core role"
        has = ", ".join(n for n in found[0].clause.frame.constructions if "@" not in n)
        return CxgError(
            f"{described} cannot express {meaning.roleset} with {said}: it needs a role that is"
            " missing, or in a form that this roleset does not give it"
            + f". The best clause is {has}"
            * bool(has)
        )

    def _words(self, sentence: Sentence) -> Mapping[int, Unit]:
        ((_, parses),) = parsed(self.parser, [sentence], lambda each: each)
        structures = [derender(sentence.tokens, parse) for parse in parses]
        for structure in structures:
            self.given.stages.before(structure)
        return {word.start: word for structure in structures for word in structure.words}


def _having(name: str, candidates: list[_Candidate]) -> list[_Candidate]:
    least = min(POSSIBLE, candidates[0].rarest[0])
    return [each for each in candidates if name in each.names and each.rarest[0] >= least]


def _rarest(plan: Plan, message: Message) -> tuple[float, str]:
    shares = [(option.share, message.labels[option.role]) for option in plan.options]
    return min([share for share in shares if share[1] in CORE], default=(1.0, ""))


def _subframes(meaning: Meaning) -> Iterator[tuple[Meaning, list[str]]]:
    """The meaning without one of its roles, and then without two, the last roles first."""
    roles = sorted(meaning.roles, key=lambda role: role[0], reverse=True)
    core = [role for role in roles if role[0] in CORE]
    for gone in (*combinations(roles, 1), *combinations(core, 2)):
        kept = tuple([role for role in meaning.roles if role not in gone])
        yield replace(meaning, roles=kept), [label for label, _ in reversed(gone)]


def _tense_of(predicate: str) -> str:
    word = next(iter(predicate.lower().split()), "")
    base = lemma(word, "VBD") if word else ""
    return "past" if base != word and word == inflect(base, "VBD") else "present"
