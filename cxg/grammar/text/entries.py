"""One construction on one line: its kind, its name, its form, and what is not as usual.

lexical give(v) frequency=4
sense give.01 frequency=3 example=toy:2
modifier lately = vp[v(v) argm-tmp(pp string="of late")] weight=5
"""

import json
from typing import NamedTuple

from cxg.constructions.construction import (
    ANY_WORD,
    Construction,
    Kind,
    Roles,
    constellation,
    lexical,
    name_of,
    shape_of,
    written,
)
from cxg.constructions.forms import Form
from cxg.corpus.labels import roleset_name
from cxg.fcg.notation import read_parts, write_parts
from cxg.fcg.tokens import (
    Mistake,
    count,
    number,
    one_of,
    options,
    pair,
    quote,
    split,
    unquote,
)
from cxg.grammar.text.notation import read_form, write_form

KEYWORDS = {
    "lexical": Kind.LEXICAL,
    "sense": Kind.SENSE,
    "structure": Kind.ARGUMENT_STRUCTURE,
    "modifier": Kind.MODIFIER,
    "constellation": Kind.CONSTELLATION,
    "construction": Kind.WRITTEN,
}
HAND_WRITTEN_WEIGHT = 100.0  # for each unit: more than a learned analysis scores in all

_FLAGS = ("slot", "linked", "unlinked", "open", "closed")
_OPTIONS = ("frequency", "weight", "category", "roleset", "example", "sentence")
_KEYWORD_OF = {kind: keyword for keyword, kind in KEYWORDS.items()}


class Entry(NamedTuple):
    """A construction as a line gives it."""

    construction: Construction
    is_counted: bool  # the line has its frequency, as an exported one does
    leaves_open: bool  # it is a sense, and does not say whether it is open


def read_entry(kind: Kind, tokens: list[str]) -> Entry:
    """What follows the keyword of a construction in short."""
    name, form, roles, tokens = _name_and_form(kind, tokens)
    flags = {one_of(token, _FLAGS, "flag") for token in tokens if "=" not in token}
    examples, sentences, tokens = _examples(tokens)
    given = options([token for token in tokens if "=" in token], _OPTIONS)
    slot = "slot" in flags
    linked = "linked" in flags or ("unlinked" not in flags and _usually_linked(kind, slot))
    hand_written = "frequency" not in given
    usual_weight = HAND_WRITTEN_WEIGHT * form.size * hand_written * (kind is not Kind.CONSTELLATION)
    roleset = given.get("roleset", name if kind is Kind.SENSE else None)
    construction = Construction(
        *(name, kind, form, linked, slot),
        category=given.get("category", _usual_category(name, kind, linked or slot)) or None,
        roleset=roleset and roleset_name(roleset),
        roles=roles,
        frequency=count(given.get("frequency", "0")),
        weight=number(given["weight"]) if "weight" in given else usual_weight,
        examples=examples,
        sentences=sentences,
        open="open" in flags,
    )
    for one, other in (("linked", "unlinked"), ("open", "closed")):
        if {one, other} <= flags:
            raise Mistake(f"a construction cannot be both {one} and {other}")
    if (says_open := bool(flags & {"open", "closed"})) and kind is not Kind.SENSE:
        raise Mistake("only a sense can be open or closed")
    if (kind is Kind.SENSE) != bool(roleset):
        raise Mistake("a sense has a roleset, and no other construction does")
    if kind is Kind.CONSTELLATION and constellation(shape_of(construction)).form != form:
        raise Mistake(
            "a constellation has only core roles, as in active[arg0(np) v(v) arg2(pp:to)]"
        )
    if slot and kind in (Kind.LEXICAL, Kind.SENSE, Kind.CONSTELLATION):
        raise Mistake("only a structure or a modifier can be a slot")
    if (slot or kind is Kind.MODIFIER) and not roles:
        raise Mistake("a slot or a modifier needs a role, such as argm-tmp(pp)")
    return Entry(construction, not hand_written, kind is Kind.SENSE and not says_open)


def read_written(tokens: list[str], in_set: str) -> Construction:
    """`NAME ["DESCRIPTION"] [OPTIONS] ?unit feature... => ?unit feature...`."""
    start = next((n for n, token in enumerate(tokens) if token.startswith("?")), len(tokens))
    if start == 0:
        raise Mistake("a construction's name is due, as in: construction NAME ?verb class=v => ...")
    name, *header = tokens[:start]
    description = " ".join(unquote(token) for token in header if token.startswith('"'))
    examples, sentences, rest = _examples([token for token in header if token[0] != '"'])
    given = options(rest, ("frequency", "set", "example", "sentence"))
    parts = read_parts(tokens[start:])
    c = written(unquote(name), parts, given.get("set", in_set).lower(), description)
    c.frequency, c.examples, c.sentences = count(given.get("frequency", "0")), examples, sentences
    return c


def _examples(tokens: list[str]) -> tuple[tuple[str, ...], tuple[str, ...], list[str]]:
    """The values of the two options that may repeat, and the other words."""
    found: dict[str, list[str]] = {"example": [], "sentence": []}
    rest = []
    for token in tokens:
        if "=" in token and (key := token.partition("=")[0].lower()) in found:
            found[key].append(pair(token)[1])
        else:
            rest.append(token)
    return tuple(found["example"]), tuple(found["sentence"]), rest


def _name_and_form(kind: Kind, tokens: list[str]) -> tuple[str, Form, Roles, list[str]]:
    if not tokens:
        raise Mistake("a name or a form is due")
    named = tokens[1:2] == ["="]
    if kind is Kind.SENSE and not named:
        return roleset_name(unquote(tokens[0])), ANY_WORD, (), tokens[1:]
    form, roles, rest = read_form(" ".join(tokens[2 * named :]))
    name = unquote(tokens[0]) if named else _usual_name(kind, form, roles)
    if not name:
        raise Mistake("a name cannot be empty")
    return name, form, roles, split(rest)


def write_entry(construction: Construction) -> str:
    """The statement that gives a construction. A written one's has several lines.

    >>> write_entry(lexical("v", "give", "up"))
    'lexical give_up(v) frequency=0'
    """
    c = construction
    examples = [f"example={quote(id)}" for id in c.examples]
    examples += [f"sentence={quote(sentence)}" for sentence in c.sentences]
    if c.written:
        header = ["construction", quote(c.name)]
        header += [json.dumps(c.description, ensure_ascii=False)] if c.description else []
        header += [f"set={quote(c.set)}", *([f"frequency={c.frequency}"] if c.frequency else [])]
        return "\n    ".join([" ".join(header + examples), *write_parts(c.written)])
    form = write_form(c.form, c.roles)
    if c.kind is Kind.SENSE:
        name_says_all = c.form == ANY_WORD and c.name == roleset_name(c.name)
    else:
        name_says_all = c.kind is Kind.LEXICAL and form == quote(c.name) == _usual_name(
            c.kind, c.form, c.roles
        )
    parts = [_KEYWORD_OF[c.kind], quote(c.name), *(() if name_says_all else ("=", form))]
    if c.slot:
        parts.append("slot")
    if c.kind is Kind.SENSE:
        parts.append("open" if c.open else "closed")
    if c.linked != _usually_linked(c.kind, c.slot):
        parts.append("linked" if c.linked else "unlinked")
    if c.category != _usual_category(c.name, c.kind, c.linked or c.slot):
        parts.append(f"category={quote(c.category or '')}")
    if c.roleset and c.roleset != roleset_name(c.name):
        parts.append(f"roleset={quote(c.roleset)}")
    parts.append(f"frequency={c.frequency}")
    if c.weight:
        parts.append(f"weight={c.weight!r}".removesuffix(".0"))
    return " ".join(parts + examples)


def _usual_name(kind: Kind, form: Form, roles: Roles) -> str:
    if kind is not Kind.LEXICAL or len(form.units) > 1:
        return name_of(form, roles)
    words = dict(form.units[0].words)
    return lexical(form.units[0].syn_class, words.get("lemma"), words.get("particle", "")).name


def _usually_linked(kind: Kind, slot: bool) -> bool:
    return kind is Kind.SENSE or (kind is Kind.ARGUMENT_STRUCTURE and not slot)


def _usual_category(name: str, kind: Kind, has_links: bool) -> str | None:
    return name if has_links or kind in (Kind.LEXICAL, Kind.SENSE, Kind.CONSTELLATION) else None
