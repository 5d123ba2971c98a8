"""Finding out why no clause for a meaning has the construction that was asked for."""

from dataclasses import replace
from itertools import combinations

from cxg.errors import CxgError
from cxg.formulation.clauses import POSSIBLE, Candidate, Clauses, having
from cxg.formulation.meaning import Meaning, Origin
from cxg.formulation.planning import InTheWay
from cxg.frames import CORE

STAND_IN = "something"


def obstacle(name: str, meaning: Meaning, clauses: Clauses) -> CxgError:
    """A role too few, one that would need a form which its roleset shuns, or one too many."""

    def attempt(
        roles: list[tuple[str, str | Meaning]], possible: float = POSSIBLE
    ) -> Candidate | None:
        try:
            changed = replace(meaning, roles=tuple(roles), origin=Origin())
            return next(having(name, clauses(changed, {}, False, possible)), None)
        except CxgError:
            return None

    if meaning.origin.features and attempt(list(meaning.roles)):
        return CxgError(f"{name} is not attested as another way to say this {meaning.roleset}")
    roles, roleset = sorted(meaning.roles, key=lambda role: role[0]), meaning.roleset
    description = clauses.grammar.inventory[name].description.partition(":")[0]
    described = f"{name} ({description})" if description else name
    known = clauses.grammar.rolesets.get(roleset)
    defined = known.roles if known else {}
    lacking = [label for label in defined if label in CORE and label not in dict(roles)]
    for added in [*combinations(lacking, 1), *combinations(lacking, 2)]:
        if attempt(roles + [(label, STAND_IN) for label in added]):
            needed = " and ".join(f"{label} ({defined[label]})" for label in added)
            return CxgError(f"{described} needs {needed}, which the frame lacks")

    if strained := attempt(roles, 0.0):
        cause = f"{roleset} hardly ever gives it the form that {described} needs"
        return InTheWay(strained.rarest[1], cause)

    core = [role for role in roles if role[0] in CORE]
    for gone in [*combinations(roles[::-1], 1), *combinations(core, 2)]:
        if attempt([role for role in roles if role not in gone]):
            labels = " with ".join(label for label, _ in gone)
            return InTheWay(labels, f"{described} has no place for it")

    said = ", ".join(label for label, _ in core) or "no core role"
    return CxgError(f"{described} cannot express {roleset}, with {said} or with its other roles")
