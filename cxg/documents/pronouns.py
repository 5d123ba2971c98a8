"""Which earlier mention a third-person pronoun goes back to.

Grammar rules some out: one of another gender or number, and one that a construction keeps apart.
The ranker weighs the rest. An entity's mentions pool their chances, and the best entity wins only
if it is likely enough, since a wrong name is worse than none.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from math import log
from typing import NamedTuple

from cxg.documents.memory import Antecedent, Entity, Memory
from cxg.documents.ranker import AGREEMENTS

LIKELY_ENOUGH = 0.35
LEAD = 2  # the best entity must be so many times as likely as the next
MOST_WEIGHED = 20  # the nearest mentions that fit
LEAST_AGREEMENT = 0.01  # a mention that fits a pronoun less well is not even weighed

_PERSONAL = ("male", "female")


class Question(NamedTuple):
    """A pronoun, the mentions that it may go back to, and the features of each such pair."""

    pronoun: Antecedent
    candidates: list[Antecedent]
    pairs: list[list[float]]


Judge = Callable[[Question], Sequence[float]]  # a probability for each candidate


def ranked(
    pronoun: Antecedent,
    agreement: str,
    others: Sequence[Antecedent],
    excluded: Collection[int],
    memory: Memory,
    judge: Judge,
) -> list[tuple[Entity, float]]:
    """The entities that a pronoun may mean, with their probabilities, the likeliest first."""
    question, seen, entities = Question(pronoun, [], []), set[int](), {}
    column = AGREEMENTS.index(agreement)
    own = [
        *[agreement == each for each in AGREEMENTS],
        *(pronoun.function == "subject", pronoun.function == "possessor", pronoun.quoted),
        pronoun.guess.anaphoric,
    ]
    for other in reversed(others):
        if other.referent in excluded or not (entity := memory.entity(other.referent)):
            continue
        fit = 1.0 if entity.agreement == agreement else other.guess.agreements[column]
        if entity.usual_gender == agreement:
            fit = max(fit, other.guess.types[0])  # as likely as that it is a person
        if fit < LEAST_AGREEMENT or _clashes(agreement, other, entity):
            continue
        apart = pronoun.sentence - other.sentence
        pair = [
            *own,
            *(fit, log(fit), entity.agreement == agreement, other.plural, *other.guess.types),
            *(apart == 0, apart == 1, log(1 + apart), log(2 + abs(pronoun.head - other.head)) / 3),
            *(log(1 + len(seen)), other.referent in seen, log(1 + entity.mentions)),
            *(other.head > pronoun.head, other.start <= pronoun.head < other.end, other.nested),
            *(other.kind == "name", other.kind == "pronoun", bool(entity.name), not entity.label),
            *(other.function == "subject", other.function == "object"),
            *(other.function == "possessor", other.quoted != pronoun.quoted, other.guess.salience),
            bool(entity.members),
        ]
        question.candidates.append(other)
        question.pairs.append(pair)
        entities[other.referent] = entity
        if other.head < pronoun.head:
            seen.add(other.referent)
        if len(question.pairs) == MOST_WEIGHED:
            break
    chances: dict[int, float] = defaultdict(float)
    for other, chance in zip(question.candidates, judge(question) if entities else (), strict=True):
        chances[other.referent] += chance
    return sorted(((entities[r], p) for r, p in chances.items()), key=lambda pair: -pair[1])


def winner(ranking: Sequence[tuple[Entity, float]]) -> Entity | None:
    """The best entity, unless there is doubt."""
    best, second, *_ = *(chance for _, chance in ranking[:2]), 0.0, 0.0
    return ranking[0][0] if best >= max(LIKELY_ENOUGH, LEAD * second) else None


def _clashes(agreement: str, other: Antecedent, entity: Entity) -> bool:
    if entity.agreement == agreement:
        return False
    if entity.agreement in _PERSONAL:
        return True
    if agreement in _PERSONAL:
        return other.plural or not entity.suits(agreement) or entity.settled not in (None, "person")
    return agreement == "neuter" and (other.plural or entity.settled == "person")
