"""Search patterns: `arg0(np) v arg2(pp:to)`, `give.01 arg1=money`, or a construction's name.

With a `v` among them the roles stand in that order, and are all of the frame's core roles unless
the pattern has `...` or names none. Without a `v`, each is only something that the frame must have.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cxg.corpus.labels import long_label
from cxg.errors import UsageError
from cxg.grammar.text.notation import CLASSES, ROLE

PREDICATE = "V"
MAX_LENGTH = 1000
MAX_ROLES = 12

_TERM = re.compile(
    r"""(?P<head>[^\s+,()="]+)(?:\s?\(\s*(?P<class>[^\s():]+)(?::(?P<cue>\S*?))?\s*\))?
        (?:\s*=\s*(?:"(?P<quoted>[^"]*)"|'(?P<single>[^']*)'|(?P<words>[^\s"]+)))?(?:[\s+,]+|$)""",
    re.VERBOSE,
)
_TREE = re.compile(r"(.*\))@([^\s()]+\])")
_LEAF = re.compile(r"(?:^|(?<=\)\+)|(?<=:))([\w-]*)\(([^():]+)(?::(.*?))?\)(?=\+[\w-]*\(|@|$)")


class Term(NamedTuple):
    label: str  # "ARG" is any role, and "ARGM" any modifier
    syn_class: str | None = None
    cue: str | None = None  # the preposition, subordinator or words
    words: re.Pattern[str] | None = None  # to be found among the filler's words

    def takes(self, label: str) -> bool:
        label = label.upper()
        if self.label in ("ARG", "ARGM"):
            return label.startswith(self.label)
        return label == self.label


@dataclass(frozen=True)
class Pattern:
    terms: tuple[Term, ...] = ()
    roleset: re.Pattern[str] | None = None
    ordered: bool = False
    closed: bool = False  # the frame has no other core role
    name: str | None = None  # if the pattern is the full name of a construction
    tree: str | None = None  # the part of that name after the @

    def placings(self, labels: Sequence[str]) -> Iterator[tuple[int, ...]]:
        """Each way to give the terms different places among these labels."""
        core = {place for place, label in enumerate(labels) if is_core(label)}
        waiting: list[tuple[int, ...]] = [()]
        while waiting:
            taken = waiting.pop()
            if len(taken) == len(self.terms):
                if not self.closed or core.issubset(taken):
                    yield taken
                continue
            term = self.terms[len(taken)]
            # Equal terms are interchangeable, so one order of them is enough.
            earlier = [
                p for p, t in zip(taken, self.terms, strict=False) if self.ordered or t == term
            ]
            for place in range(max(earlier, default=-1) + 1, len(labels)):
                if place not in taken and term.takes(labels[place]):
                    waiting.append((*taken, place))


def is_core(label: str) -> bool:
    """A continuation or a relative pronoun only repeats a role, so it does not count."""
    return label != PREDICATE and not label.startswith(("ARGM", "R-", "C-"))


def leaves_of(name: str) -> list[Term]:
    """The roles and the predicate in a construction's name.

    >>> [term[:3] for term in leaves_of("v(v)+argm-loc(pp:in)@vp[_,_]")]
    [('V', 'v', None), ('ARGM-LOC', 'pp', 'in')]
    """
    return [Term(label.upper(), c, cue or None) for label, c, cue in _LEAF.findall(name)]


def parse_pattern(text: str) -> Pattern:
    """
    >>> pattern = parse_pattern("A0(np) give.01 arg2(pp:to)")
    >>> [term[:3] for term in pattern.terms], pattern.ordered
    ([('ARG0', 'np', None), ('ARG2', 'pp', 'to')], False)
    """
    if len(text) > MAX_LENGTH:
        raise UsageError(f"a pattern may have at most {MAX_LENGTH} characters")
    text = re.sub("[“”]", '"', text).strip().lower().removesuffix("-cxn")
    if (full := _TREE.fullmatch(text)) and (terms := leaves_of(text)):
        whole = sum(is_core(term.label) for term in terms) > 1  # one role could be a slot
        return Pattern(tuple(terms), ordered=True, closed=whole, name=text, tree=full[2])
    pattern, is_open, position = Pattern(), False, 0
    while position < len(text):
        if not (match := _TERM.match(text, position)):
            raise UsageError(f"cannot read the pattern from {text[position:]!r} on: {_EXAMPLES}")
        position = match.end()
        if match["head"] in ("...", "…"):
            is_open = True
        else:
            pattern = _with_term(pattern, match)
    labels = [term.label for term in pattern.terms]
    if not (labels or pattern.roleset):
        raise UsageError(f"the pattern is empty: {_EXAMPLES}")
    if labels.count(PREDICATE) > 1 or len(labels) > MAX_ROLES:
        raise UsageError(f"a pattern may have one predicate and at most {MAX_ROLES} roles")
    names_core = any(is_core(label) for label in labels)
    return replace(pattern, closed=pattern.ordered and names_core and not is_open)


_EXAMPLES = "try 'arg0(np) v arg1(np)', 'give.01' or 'arg1=money'"


def _with_term(pattern: Pattern, match: re.Match[str]) -> Pattern:
    head = match["head"]
    if match["class"] not in (None, *CLASSES):
        raise UsageError(f"unknown class {match['class']!r}: give one like np, pp, sbar, v or n")
    filler = match["quoted"] or match["single"] or match["words"]
    words = None
    if filler and filler.split():
        spelled = " ".join(_wildcards(word) for word in filler.split())
        words = re.compile(rf"(?<!\S){spelled}(?!\S)")
    term = Term(long_label(head).upper(), match["class"], match["cue"] or None, words)
    if head in ("v", "rel"):
        return replace(
            pattern, terms=(*pattern.terms, term._replace(label=PREDICATE)), ordered=True
        )
    if head == "*" and not term.syn_class:
        term = term._replace(label="ARG")
    is_role = ROLE.fullmatch(term.label) or term.label in ("ARG", "C-V")
    if is_role or (words and "." not in head):  # as in another inventory's Agent=she
        return replace(pattern, terms=(*pattern.terms, term))
    if pattern.roleset or words:
        raise UsageError(f"{head!r} is no role, and a pattern has at most one roleset: {_EXAMPLES}")
    roleset = re.compile(_wildcards(head) + ("" if "." in head else r"(\.\w+)?"), re.IGNORECASE)
    if term.syn_class:  # a lexical construction, such as give(v)
        terms = (*pattern.terms, term._replace(label=PREDICATE))
        return replace(pattern, terms=terms, roleset=roleset, ordered=True)
    return replace(pattern, roleset=roleset)


def _wildcards(word: str) -> str:
    if len(parts := re.split(r"\*+", word)) > 3:
        raise UsageError(f"a word may have at most two wildcards, unlike {word!r}")
    return r"\S*".join(map(re.escape, parts))
