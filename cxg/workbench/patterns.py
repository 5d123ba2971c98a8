"""Search patterns: `arg0(np) v arg2(pp:to)`, `give.01 arg1=money`, or a construction's name.

With a `v` among them the roles stand in that order, and are all of the frame's core roles unless
the pattern has `...` or names none. Without a `v`, each is only something that the frame must have.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from cxg.corpus.labels import long_label
from cxg.errors import UsageError
from cxg.fcg.units import HEAD
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.notation import CLASSES, ROLE
from cxg.workbench.mending import mended
from cxg.workbench.spelling import did_you_mean, mistyped_role

PREDICATE = "V"
MAX_LENGTH = 1000
MAX_ROLES = 12

_LONE_NOUNS = ("n", "name", "pron")
_PHRASES = CLASSES[: CLASSES.index("v")]

# Unquoted words end where the next term could start, so that c++ and 1,000 stay whole.
_TERM = re.compile(
    r"""(?P<head>[^\s+,()="]+)(?:\s?\(\s*(?P<class>[^\s():]+)(?::(?P<cue>\S*?))?\s*\))?
        (?:\s*=\s*(?:"(?P<quoted>[^"]*)"|'(?P<single>[^']*)'
            |(?P<words>[^\s"]+?)(?=,?(?:\s|$)|[+,](?:[^\W\d]|[*.…]))))?(?:[\s+,]+|$)""",
    re.VERBOSE,
)
_TREE = re.compile(r"(.*\))@([^\s()]+\])")
_LEAF = re.compile(r"(?:^|(?<=\)\+)|(?<=:))([\w-]*)\(([^():]+)(?::(.*?))?\)(?=\+[\w-]*\(|@|$)")


class Names(NamedTuple):
    """The classes that a pattern may name, and the roles beside PropBank's."""

    classes: Sequence[str] = CLASSES
    phrases: Sequence[str] = _PHRASES
    roles: Collection[str] = ()

    @classmethod
    def of(cls, grammar: Grammar) -> "Names":
        """Those of a grammar's trees. A name that is a roleset too is a role only with a class."""
        if not (trees := grammar.trees).are_dependencies:
            return cls()
        phrases = (*trees.scheme.relations, HEAD)
        roles = {label.lower() for label in grammar.labels.values()} - grammar.spellings.keys()
        return cls((*phrases, *trees.word_classes), phrases, roles)


ENGLISH = Names()


class Term(NamedTuple):
    """What a pattern asks of one role, or of the predicate."""

    label: str  # "ARG" is any role, and "ARGM" any modifier
    syn_class: str | None = None
    cue: str | None = None  # the preposition, subordinator or words
    words: re.Pattern[str] | None = None  # to be found among the filler's words
    text: str = ""  # as it was typed

    def takes(self, label: str) -> bool:
        """Whether a role of this label may fill it."""
        label = label.upper()
        if self.label == "ARG":  # in another inventory too
            return label != PREDICATE and not label.startswith(("C-", "R-"))
        if self.label == "ARGM":
            return label.startswith(self.label)
        return label == self.label


@dataclass(frozen=True)
class Pattern:
    """What a frame must have. `parse_pattern` makes one."""

    terms: tuple[Term, ...] = ()
    lemma: str = ""  # or a roleset, perhaps with wildcards
    ordered: bool = False
    closed: bool = False  # the frame has no other core role
    name: str | None = None  # if the pattern is the full name of a construction
    tree: str | None = None  # the part of that name after the @
    constructions: tuple[str, ...] = ()  # named ones, or a constellation

    @property
    def roleset(self) -> re.Pattern[str] | None:
        """What the roleset's whole name must match."""
        return roleset_pattern(self.lemma) if self.lemma else None

    def for_any_word(self) -> "Pattern | None":
        """Without the lemma or word that it asks of the predicate, or None if that was all.

        An ending, as in `*.LV` or `v=*ing`, names no word.
        """
        terms = [
            term._replace(cue=None, words=None)
            if term.label == PREDICATE and not re.search(r"=\W*\*", term.text)
            else term
            for term in self.terms
        ]
        rest = replace(self, terms=tuple(terms), lemma=self.lemma * self.lemma.startswith("*"))
        has_more = self.constructions or any(term.label != PREDICATE for term in terms)
        return rest if has_more or rest == self else None

    def fits(self, name: str) -> bool:
        """Whether a construction's name has these terms."""
        if self.tree and not name.endswith(f"@{self.tree}"):
            return False
        leaves = leaves_of(name)
        return any(
            all(
                term.syn_class in (None, leaf.syn_class) and term.cue in (None, leaf.cue)
                for term, leaf in zip(self.terms, [leaves[at] for at in placing], strict=True)
            )
            for placing in self.placings([leaf.label for leaf in leaves])
        )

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
                p
                for p, t in zip(taken, self.terms, strict=False)
                if self.ordered or t[:4] == term[:4]
            ]
            for place in range(max(earlier, default=-1) + 1, len(labels)):
                if place not in taken and term.takes(labels[place]):
                    waiting.append((*taken, place))


def is_core(label: str) -> bool:
    """A continuation or a relative pronoun only repeats a role, so it does not count."""
    return label != PREDICATE and not label.startswith(("ARGM", "R-", "C-"))


@lru_cache(maxsize=100_000)
def leaves_of(name: str) -> tuple[Term, ...]:
    """The roles and the predicate in a construction's name.

    >>> [term[:3] for term in leaves_of("v(v)+argm-loc(pp:in)@vp[_,_]")]
    [('V', 'v', None), ('ARGM-LOC', 'pp', 'in')]
    """
    return tuple(Term(label.upper(), c, cue or None) for label, c, cue in _LEAF.findall(name))


def parse_pattern(text: str, named: Collection[str] = (), names: Names = ENGLISH) -> Pattern:
    """A pattern from its text, in any letter case. A word in `named` is that construction.

    >>> pattern = parse_pattern("A0(np) give.01 arg2(pp:to)")
    >>> [term[:3] for term in pattern.terms], pattern.ordered
    ([('ARG0', 'np', None), ('ARG2', 'pp', 'to')], False)
    """
    if len(text) > MAX_LENGTH:
        raise UsageError(f"a pattern may have at most {MAX_LENGTH} characters")
    try:
        return _read(_plain(text, named), named, names)
    except UsageError:
        if names == ENGLISH:
            refuse_a_slip(text, named)
        raise


def refuse_a_slip(text: str, named: Collection[str] = ()) -> None:
    """Raise an error that names the pattern that was meant, if a small repair gives one."""
    typed = _plain(text, named)
    if (meant := mended(typed, named)) != " ".join(typed.split()):
        try:
            _read(_plain(meant, named), named)
        except UsageError:
            return
        raise UsageError(f"cannot read the pattern {text.strip()!r}{did_you_mean(meant)}")


def _plain(text: str, named: Collection[str]) -> str:
    """In lower case, with hyphens in the names of constructions and a space before `...`."""
    parts = re.sub("[“”]", '"', text).strip().lower().removesuffix("-cxn").split('"')
    for name in named:
        if "-" in name:
            spaced = r"(?<![^\s+,])" + r"[\s_-]+".join(map(re.escape, name.split("-"))) + r"\b"
            parts[::2] = [re.sub(spaced, name.replace("\\", r"\\"), part) for part in parts[::2]]
    return re.sub(r"(?<=[\w)\"])(?=(?:\.\.\.|…)$)", " ", '"'.join(parts))


def _read(text: str, named: Collection[str], names: Names = ENGLISH) -> Pattern:
    if (full := _TREE.fullmatch(text)) and (terms := leaves_of(text)):
        if full[2].startswith(("active[", "passive[", "order[")):
            return Pattern(tuple([Term(term.label) for term in terms]), constructions=(text,))
        whole = sum(is_core(term.label) for term in terms) > 1  # one role could be a slot
        return Pattern(terms, ordered=True, closed=whole, name=text, tree=full[2])
    pattern, is_open, position = Pattern(), False, 0
    while position < len(text):
        if not (match := _TERM.match(text, position)):
            raise UsageError(f"cannot read the pattern from {text[position:]!r} on: {_EXAMPLES}")
        position = match.end()
        if match["head"] in ("...", "…"):
            is_open = True
        elif (name := match[0].rstrip("+, \t").removesuffix("-cxn")) in named:
            pattern = replace(pattern, constructions=(*pattern.constructions, name))
        else:
            pattern = _with_term(pattern, match, names)
    labels = [term.label for term in pattern.terms]
    if not (labels or pattern.roleset or pattern.constructions):
        raise UsageError(f"the pattern is empty: {_EXAMPLES}")
    if labels.count(PREDICATE) > 1 or len(labels) - labels.count(PREDICATE) > MAX_ROLES:
        raise UsageError(f"a pattern may have one predicate and at most {MAX_ROLES} roles")
    names_core = any(is_core(label) for label in labels)
    return replace(pattern, closed=pattern.ordered and names_core and not is_open)


def role_term(text: str) -> Term:
    """A role alone, spelled in any way that a pattern allows.

    >>> role_term(" a2").label, role_term("AM").label
    ('ARG2', 'ARGM')
    """
    if not re.fullmatch(r"[\w-]+|\*", text := text.strip()):
        raise UsageError(f"give one role, such as ARG2, ARGM or ARGM-TMP, not {text!r}")
    return Term("ARG" if text == "*" else long_label(text).upper())


def roleset_name(text: str) -> str:
    """A roleset or a lemma alone, as a pattern spells it.

    >>> roleset_name("Give up"), roleset_name("give(v)-cxn")
    ('give_up', 'give')
    """
    return re.sub(r"(\(\w+\))?(-cxn)?$", "", "_".join(text.lower().split()))


@lru_cache(maxsize=100)
def roleset_pattern(name: str) -> re.Pattern[str]:
    """For a roleset, for every roleset of a lemma, or for either with wildcards."""
    return re.compile(_wildcards(name) + ("" if "." in name else r"(\.\w+)?"), re.IGNORECASE)


_EXAMPLES = "try 'arg0(np) v arg1(np)', 'double-object', 'give.01' or 'arg1=money'"


def _with_term(pattern: Pattern, match: re.Match[str], names: Names) -> Pattern:
    head, syn_class = match["head"], match["class"]
    if syn_class not in (None, *names.classes):
        advice = did_you_mean("".join(get_close_matches(syn_class, names.classes, 1, 0.7)))
        usual = f": give one like np, sbar, v or n, or pp:{syn_class} for a preposition"
        if names != ENGLISH:
            usual = f": give one like {', '.join(names.phrases[:3])}"
        else:
            usual += ". Those of a dependency corpus need -g with its grammar"
        raise UsageError(f"unknown class {syn_class!r}{advice or usual}")
    filler = match["quoted"] or match["single"] or match["words"]
    words = None
    if filler and filler.split():
        spelled = " ".join(_wildcards(word) for word in filler.split())
        words = re.compile(rf"(?<!\S){spelled}(?!\S)")
    text = match[0].rstrip("+, ")
    term = Term(long_label(head).upper(), syn_class, match["cue"] or None, words, text)
    if head in ("v", "rel"):
        if syn_class in _PHRASES and names == ENGLISH:
            raise UsageError(
                f"a predicate is a word, not {syn_class}: write v, v(v), v(n) or v(adj)"
            )
        return replace(
            pattern, terms=(*pattern.terms, term._replace(label=PREDICATE)), ordered=True
        )
    if head == "*" and syn_class in (None, *names.phrases):
        term = term._replace(label="ARG")
    is_role = ROLE.fullmatch(term.label) or term.label in ("ARG", "C-V") or head in names.roles
    if is_role and syn_class in _LONE_NOUNS:
        raise UsageError(
            f"a lone noun, name or pronoun has the class np: write {head}(np), or {head}=WORD"
        )
    if is_role or ((words or syn_class in names.phrases) and "." not in head):  # as in Agent=she
        return replace(pattern, terms=(*pattern.terms, term))
    if pattern.lemma or words:
        for word in (pattern.lemma, head):
            if role := mistyped_role(word):
                raise UsageError(f"{word!r} is no role{did_you_mean(role)}")
        joined = f"a verb and its particle are one, as in {pattern.lemma}_{head}, or "
        advice = joined * (pattern.lemma + head).isalpha() + _EXAMPLES
        raise UsageError(f"{head!r} is no role, and a pattern has at most one roleset: {advice}")
    if syn_class:  # a lexical construction, such as give(v)
        terms = (*pattern.terms, term._replace(label=PREDICATE))
        return replace(pattern, terms=terms, lemma=head, ordered=True)
    return replace(pattern, lemma=head)


def _wildcards(word: str) -> str:
    if len(parts := re.split(r"\*+", word)) > 3:
        raise UsageError(f"a word may have at most two wildcards, unlike {word!r}")
    return r"\S*".join(map(re.escape, parts))
