"""Why a query found nothing: a mistyped name is refused, and one that is only absent is named."""

from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches

from cxg.errors import UsageError
from cxg.workbench.patterns import PREDICATE, Term, roleset_pattern
from cxg.workbench.spelling import (
    did_you_mean,
    is_propbank_role,
    lemmas_of,
    mistyped_role,
    padded,
    role_meant,
)


@dataclass
class Vocabulary:
    """The labels and rolesets that a corpus has. Any inventory's will do."""

    labels: set[str] = field(default_factory=set)
    rolesets: set[str] = field(default_factory=set)
    constructions: Collection[str] = ()  # the named ones of the grammar

    def absent_role(self, term: Term) -> str | None:
        """A hint if the corpus lacks the role. One that PropBank lacks too is refused."""
        if term.label == PREDICATE or any(map(term.takes, self.labels)):
            return None
        if is_propbank_role(term.label):
            return f"No frame of the corpus has the role {term.label}."
        advice = did_you_mean(role_meant(term.label, self.labels))
        raise UsageError(
            f"{term.label.lower()!r} is no role{advice or ': give one like arg0 or argm-tmp'}"
        )

    def absent_roleset(self, name: str) -> str | None:
        """A hint if the corpus lacks the roleset or lemma. A plain slip is refused."""
        if not name or self.has(name):
            return None
        if close := get_close_matches(name, self.constructions, 1, 0.8):
            return f"The corpus has no roleset like {name}{did_you_mean(close[0])}"
        if role := mistyped_role(name):
            raise UsageError(f"{name!r} is no role{did_you_mean(role)}")
        if padded(name) != name and {padded(each) == each for each in self.rolesets} == {True}:
            raise UsageError(f"a sense has two digits{did_you_mean(padded(name))}")
        known = self.rolesets if "." in name else {r.rpartition(".")[0] for r in self.rolesets}
        likely = [*filter(self.has, lemmas_of(name)), *get_close_matches(name, known, 1, 0.75)]
        return f"The corpus has no roleset like {name}{did_you_mean(likely[0]) if likely else '.'}"

    def has(self, name: str) -> bool:
        """Whether the corpus has the roleset or lemma."""
        return any(map(roleset_pattern(name).fullmatch, self.rolesets))
