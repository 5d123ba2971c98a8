"""An example as a grammar now comprehends it, and the changes that may be tried on it."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from cxg.comprehension.engine import Engine, Window
from cxg.comprehension.search import Analysis
from cxg.constructions.construction import lexical
from cxg.fcg.tokens import quote
from cxg.fcg.units import Unit
from cxg.frames import CORE, Frame
from cxg.learning.teaching.examples import Example
from cxg.parser.parsing import Parse

# The clause constructions' functions, from the one that tells most about a sense to the least.
FUNCTIONS = ("object", "oblique", "predicative", "complement", "indirect-object", "subject")
BARE_FUNCTIONS = ("subject", "indirect-object", "object")  # those of noun phrases, in their order

UNTELLING = ("pron", "poss", "name", "cd", "dt", "wp", "wdt")  # heads that say little of a frame

SURE = 0.9  # a frame's confidence
_HEAD_ATTRIBUTES = ("object", "deep object", "next head", "prepositional object")

Placed = tuple[str, int, int]  # a role's label, start and end


class Change(NamedTuple):
    """One statement for a patch."""

    kind: str  # word, sense, link, idiom, construction, weight or word class
    statement: str
    learned: str  # in words


class Candidate(NamedTuple):
    """A change that may be tried."""

    change: Change
    works: Callable[["Scene"], bool]  # whether it did its job
    against: int = 0  # how often learning saw what it would overrule, which examples must outweigh
    topic: str = ""  # matches the names of the earlier statements that it may make needless


def outweighed(examples: int) -> int:
    """How many frames of the corpora so many examples that agree count for.

    >>> [outweighed(examples) for examples in (1, 2, 3, 5, 10)]
    [2, 8, 18, 50, 200]
    """
    return 2 * examples**2


RARE = outweighed(1)  # what learning met no more often says little against one example


class Scene:
    """The example's word among the units of its sentence, and the frame that it has."""

    def __init__(self, engine: Engine, example: Example, parses: Sequence[Parse]) -> None:
        self.engine, self.grammar, self.example = engine, engine.grammar, example
        self.parses, self.at, self.wanted = parses, example.predicate.start, example.frame
        self.others = {f.predicate.start: f for f in engine.comprehend(example.sentence, parses)}
        self.found = self.others.pop(self.at, None)

    @cached_property
    def window(self) -> Window:
        """The parse that holds the word, as the search finds it."""
        parse = [parse for parse in self.parses if parse.offset <= self.at][-1]
        return self.engine.windows([(self.example.sentence, [parse])])[0][0]

    @cached_property
    def word(self) -> Unit:
        """The unit of the predicate's first word, with its functions."""
        return self.window.structure.words[self.at - self.window.structure.root.start]

    @cached_property
    def best(self) -> Analysis:
        """The winner of the search, under any reading of the word."""
        return next(self.window.search.analyses(self.word), Analysis(self.word))

    @property
    def is_right(self) -> bool:
        """Whether the frame is the example's."""
        return self.example.is_met_by(self.found)

    @property
    def has_sense(self) -> bool:
        """Whether the roleset and the predicate's words are right, and not by a guess."""
        if not (self.found and self.wanted):
            return self.found is self.wanted
        same = (self.found.roleset, self.found.predicate) == (
            self.wanted.roleset,
            self.wanted.predicate,
        )
        return same and not self.found.guessed

    @property
    def faults(self) -> set[Placed]:
        """The roles that are missing, and those that should not be there."""
        return placed(self.wanted) ^ placed(self.found)

    def core_functions(self) -> list[tuple[str, Unit, str]]:
        """Each of the word's functions that is a core role in the example, its unit and label."""
        labels = {(start, end): label for label, start, end in placed(self.wanted) if label in CORE}
        return [
            (function, unit, labels.pop((unit.start, unit.end)))
            for function in FUNCTIONS
            for unit in self.word.features.get(function, ())
            if (unit.start, unit.end) in labels
        ]

    def times_seen(self, category: str | None) -> int:
        """How often learning met the sense that now wins together with this category."""
        senses = [sense.construction.category or "" for sense in self.best.opening[-1:]]
        return sum(self.grammar.network.neighbours(s).get(category or "", 0) for s in senses)

    def is_collocation(self, phrase: Unit) -> bool:
        """Whether the grammar knows the sense that now wins with this phrase's head word.

        It keeps no count of such pairs. But only those that it met have a weight, as "score" with
        "goal" has, and a noun's frame claims its light verb, as "decision" claims "make".
        """
        if not (self.found and (weights := self.grammar.weights)):
            return False
        noun = self.others.get(phrase.content.start)
        if any((start, end) == (self.at, self.at + 1) for _, start, end in placed(noun)):
            return True
        sense, head = ("roleset", self.found.roleset), phrase.content.lemma
        features = [(sense, (attribute, head)) for attribute in _HEAD_ATTRIBUTES]
        return sum(w for each in features for w in weights.senses.weights_of(each).values()) > 0

    @property
    def frequency(self) -> int:
        """How often learning met the word with the roleset that the example has."""
        word, roleset = self.word, self.wanted.roleset if self.wanted else ""
        particles = {"", word.particle.lemma if word.particle else ""}
        names = [lexical(word.syn_class, word.lemma, particle).name for particle in particles]
        return sum(self.grammar.network.neighbours(name).get(roleset, 0) for name in names)

    def written(
        self, kind: str, name: str, learned: str, conditions: Sequence[str], merges: str
    ) -> Change:
        """A written construction, under a name that is still free."""
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        free = next(name for name in names if name not in self.grammar.inventory)
        header = f"construction {quote(free)} {json.dumps(learned, ensure_ascii=False)}"
        return Change(kind, "\n    ".join([header, *conditions, f"=> {merges}"]), learned)


def placed(frame: Frame | None) -> set[Placed]:
    """A frame's roles, by their tokens."""
    return {(role.label, role.start, role.end) for role in frame.roles} if frame else set()
