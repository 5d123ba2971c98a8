"""The clauses that can say a meaning, the best first.

Each plan is carried out and rendered. The sets of comprehension are then applied to the tree that
was built, so the argument-structure constructions that a clause is said to have did match it.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from typing import NamedTuple

from cxg.comprehension.given import GivenFrames
from cxg.constructions.construction import Construction, Leaf
from cxg.errors import CxgError
from cxg.fcg.match import match
from cxg.fcg.parts import Parts
from cxg.formulation.lexicon import Lexicon, Word
from cxg.formulation.meaning import Meaning
from cxg.formulation.planning import InTheWay, Plan, Planner, Sets, cost
from cxg.formulation.released import with_formulation
from cxg.formulation.rendering import render
from cxg.formulation.structure import Message, Phrases, units_of, word_of
from cxg.formulation.trace import trace
from cxg.formulation.turning import lasting
from cxg.formulation.usage import Usage
from cxg.frames import CORE, Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse, Parser
from cxg.sentence import Sentence

POSSIBLE = 0.015  # a rarer form of a role is used only if there is no other
TAUGHT = 4.0  # the score of each correction that a clause follows
UNATTESTED = 3.0  # the cost of a passive that the roleset hardly has
VARIANTS = 16  # the sets of corrections that are tried for a word


@dataclass(frozen=True)
class Formulation:
    """A clause with its tree, and its frame with the constructions that it has."""

    sentence: Sentence
    frame: Frame
    score: float
    trace: Sequence[Record] = field(default=(), compare=False)
    unused: tuple[str, ...] = field(default=(), compare=False)  # what a patch says in vain, and why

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
        extras |= {"unused": list(self.unused)} if self.unused else {}
        return FrameSet(self.sentence, (self.frame,), extras=extras).to_record()


class Candidate(NamedTuple):
    """A clause, and what choosing among clauses needs to know of it."""

    clause: Formulation
    names: frozenset[str]  # of all constructions that made it, or that it has
    rarest: tuple[float, str]  # the least share of a core role's slot, and that role
    outline: Hashable  # the same for clauses that differ only in prepositions and modifiers
    last_resort: bool
    form: frozenset[Leaf]  # of the core roles that follow the verb in the active clause
    object: str  # the label of the first of those that is a noun phrase
    is_attested: bool  # false for a passive that the roleset hardly has


class Clauses:
    """A grammar, arranged for formulation. The parser finds the classes and heads of the roles."""

    def __init__(self, grammar: Grammar, parser: Parser) -> None:
        self.grammar = grammar = with_formulation(grammar)
        self.phrases = Phrases(parser)
        self.usage, self.given = Usage(grammar), GivenFrames(grammar)
        if not self.usage.slots:
            raise CxgError("formulation needs a grammar that was learned with slot constructions")
        self.lexicon, self.sets = Lexicon(self.usage), Sets(self.given.derenderer.stages)

    def __call__(
        self, meaning: Meaning, unused: dict[str, str], traced: bool, possible: float = POSSIBLE
    ) -> Iterator[Candidate]:
        """At least one, lazily. Costs only lower a plan's score, so the order is exact.

        `unused` gets why each of a patch's constructions would be missing from a clause.
        """
        obstacles: list[InTheWay] = []
        waiting: list[Candidate] = []
        least = None
        for plan, planner in self._plans(meaning, obstacles, unused):
            while waiting and waiting[-1].clause.score >= plan.score:
                yield waiting.pop()
            rarest = _rarest(plan, planner.message)
            if least is None or rarest[0] >= least:
                try:
                    waiting.insert(0, self._candidate(planner, plan, traced))
                except InTheWay as obstacle:
                    obstacles.append(obstacle)
                    continue
                waiting.sort(key=lambda each: each.clause.score)
                least = min(possible, rarest[0]) if least is None else least
        if least is None:
            raise obstacles[0] if obstacles else CxgError(f"no word of the grammar fits {meaning}")
        yield from reversed(waiting)

    def _plans(
        self, meaning: Meaning, obstacles: list[InTheWay], unused: dict[str, str]
    ) -> list[tuple[Plan, Planner]]:
        self.phrases.prepare([str(x) for _, x in meaning.roles if x not in meaning.trees])
        plans = []
        for word in self.lexicon.words(meaning, unused):
            rules = self.lexicon.corrections(meaning, word, unused)
            rules = [c for c in rules if self._planner(meaning, word, c).fits]
            unused |= {c.name: "the best clause does not meet its conditions" for c in rules}
            subsets = (c for size in range(len(rules) + 1) for c in combinations(rules, size))
            for chosen in [*islice(subsets, VARIANTS), *[rules] * (2 ** len(rules) > VARIANTS)]:
                planner = self._planner(meaning, word, *chosen)
                try:
                    plans += [(plan, planner) for plan in planner.plans()]
                except InTheWay as obstacle:
                    obstacles.append(obstacle)
                    if not chosen and (word.steps[0].weight > 0 or word.steps[0].written):
                        unused[word.steps[0].name] = str(obstacle)
        return sorted(plans, key=lambda each: -each[0].score)

    def _planner(self, meaning: Meaning, word: Word, *rules: Construction) -> Planner:
        word = Word(word.lemma, [*word.steps, *rules], word.score + TAUGHT * len(rules))
        message = Message(meaning, self.grammar.rolesets.get(meaning.roleset), self.phrases)
        return Planner(message, word, self.lexicon, self.sets)

    def _candidate(self, planner: Planner, plan: Plan, traced: bool) -> Candidate:
        message, predicate = planner.message, planner.message.predicate
        applied = planner.carry_out(plan)
        roleset, origin = message.meaning.roleset, message.meaning.origin
        form, subject = self._form(message), units_of(predicate, "surface-subject")
        is_attested = word_of(predicate, "voice") != "passive" or all(
            self.usage.has_passive(roleset, message.labels[unit])
            for unit in subject
            if unit in message.labels
        )
        for role in units_of(predicate, "unsayable"):
            raise InTheWay(message.labels[role], "only a subject can be left to the outer clause")
        changed = predicate.values("changed")
        is_new_form = "form" in changed and not self.usage.has_form(roleset, form)
        if is_new_form or ("voice" in changed and not is_attested):
            raise InTheWay(
                "the verb", f"{roleset} is not attested in a clause with just these roles"
            )
        sentence, (frame, *copulas) = render(message, self.phrases)
        whole = (plan.constellation.name,) if plan.constellation else ()
        named = self._named(sentence, frame, copulas, planner)
        is_same = origin.constructions and not changed and word_of(predicate, "say") == origin.verb
        frame = replace(frame, constructions=origin.constructions if is_same else whole + named)
        objects = [unit for unit in units_of(predicate, "objects") if not unit.values("follows")]
        shares = {option.role: option.share for option in plan.options}
        score = plan.score + plan.cost - cost(predicate) - UNATTESTED * (not is_attested)
        classes = {label: word_of(role, "realised") for role, label in message.labels.items()}
        core = [(role.label, classes[role.label]) for role in frame.roles if role.label in CORE]
        words = word_of(predicate, "say"), len(predicate.values("v")), "form" in changed
        return Candidate(
            Formulation(sentence, frame, score, trace(applied, message, shares) if traced else ()),
            frozenset([*frame.constructions, *(each.construction.name for each in applied)]),
            _rarest(plan, message),
            (*words, plan.voice[0].name, *core),
            bool(word_of(predicate, "last-resort")),
            form,
            next((message.labels.get(unit, "") for unit in objects), ""),
            is_attested or origin.features.get("had-voice") == "passive",
        )

    def _form(self, message: Message) -> frozenset[Leaf]:
        return frozenset(
            (label, word_of(role, "realised"), word_of(role, "marked-by"))
            for role, label in message.labels.items()
            if label in CORE and role not in message.predicate.values("subject")
        )

    def _named(
        self, sentence: Sentence, frame: Frame, copulas: list[Frame], planner: Planner
    ) -> tuple[str, ...]:
        """The constructions that match a clause. They must supply any role that its verb lacks."""
        roleset = self.grammar.rolesets.get(frame.roleset)
        defined = roleset.roles if roleset else {}
        foreign = [
            role
            for role in frame.roles
            if defined and role.label in CORE and role.label not in defined
            if not self.usage.is_attested(frame.roleset, role.label)
        ]
        own = replace(frame, roles=tuple([role for role in frame.roles if role not in foreign]))
        assert sentence.tree
        (framing,) = self.given(FrameSet(sentence, (own, *copulas)), [Parse(sentence.tree)])
        word = framing.structure.word_at(frame.predicate.start)
        for step in planner.word.steps:
            if (
                step.written
                and word
                and not match(Parts(tuple(lasting(step.parts)), ()), word, self.grammar)
            ):
                raise InTheWay(step.name, "the clause does not meet its conditions")
        found = next((f for w, f in framing.frames() if w.start == frame.predicate.start), own)
        for role in foreign:
            if role not in found.roles:
                listed = ", ".join(f"{label} ({text})" for label, text in defined.items())
                cause = f"{frame.roleset} has only {listed}, and no construction supplies it"
                raise InTheWay(role.label, cause)
        carriers = [
            f for w, f in framing.frames() if w.start in [c.predicate.start for c in copulas]
        ]
        return found.constructions + tuple([name for f in carriers for name in f.constructions])


def having(name: str, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    """Those that have a construction."""
    return (candidate for candidate in candidates if name in candidate.names)


def _rarest(plan: Plan, message: Message) -> tuple[float, str]:
    options = [option for option in plan.options if not option.role.values("vouched")]
    shares = [(option.share, message.labels[option.role]) for option in options]
    return min([share for share in shares if share[1] in CORE], default=(1.0, ""))
