"""A form and its roles as a bracketed tree, with leaves spelled as in a construction's name.

    s[arg0(np) vp[v(v) arg2(pp marker=to)]]     v(...) is the predicate, and arg0(...) a role
    vp[kick(v) "the bucket"(np)]                a predicate with its lemma, and fixed words
    arg1(subject) kick(v) "the bucket"(object)  without brackets, functions stand for classes

Those are short for a unit in full, such as `(pp role=ARG2 marker=to)`.
"""

import json
import re
from dataclasses import dataclass, field

from cxg.constructions.construction import Roles
from cxg.constructions.forms import (
    ANY_PHRASE,
    FUNCTIONS,
    IN_ORDER,
    Form,
    UnitPattern,
    read_value,
    value_text,
)
from cxg.english.words import plain
from cxg.fcg.tokens import QUOTED, Mistake, one_of, unquote
from cxg.fcg.units import WORD_FEATURES

MAX_UNITS = 500
MARKED = ("pp", "whpp", "sbar", "s")  # the classes in which the word after a colon is a marker
ROLE = re.compile(r"(?:[cr]-)*arg[\dam](?:-\w+)?", re.IGNORECASE | re.ASCII)

# What de-rendering makes of the Penn Treebank's labels and tags.
CLASSES = (
    *("s", "sbar", "sbarq", "sinv", "sq", "np", "vp", "vp-passive", "pp", "adjp", "advp", "prt"),
    *("whnp", "whpp", "whadjp", "whadvp", "conjp", "frag", "intj", "lst", "nac", "nml", "nx"),
    *("prn", "qp", "rrc", "ucp", "x", "top", "v", "n", "name", "pron", "poss", "adj", "adv"),
    *("punct", "cc", "cd", "dt", "ex", "fw", "in", "ls", "md", "pdt", "pos", "rp", "sym", "to"),
    *("uh", "wdt", "wp", "wp$", "wrb", "$", "add", "afx", "gw", "edited", "meta"),
)

_MORE_FEATURES = ("headword", "word", "class", "tag", "possessed")  # which are not indexed
_BARE = r"""[^\s"“”=#'‘,:()\[\]][^\s"“”=,:()\[\]]*+"""
_ATOM = rf"{QUOTED}|{_BARE}"
_FEATURE = re.compile(rf"[\s,]+(\w+)\s*=\s*({_ATOM})")
_UNIT = re.compile(
    rf"[\s,]*+(?:(?P<head>{_ATOM})?\(\s*(?P<class>{_ATOM})(?::(?P<cue>{_ATOM}))?"
    rf"(?P<features>(?:{_FEATURE.pattern})*+)\s*\)|(?P<inner>{_BARE}))(?P<opens>\s*\[)?"
)
_LEAVES = re.compile(rf"(?:[\s,]*+(?:{_ATOM})?\((?:{QUOTED}|[^()\"])*+\)){{2,}}+")
_CLOSE = re.compile(r"\s*\]")
_LEMMA = re.compile(r"[a-z][a-z0-9'-]*")


@dataclass
class _Unit:
    syn_class: str
    words: dict[str, str] = field(default_factory=dict)
    role: str | None = None
    evokes: bool = False


def read_form(text: str) -> tuple[Form, Roles, str]:
    """The form at the start of the text, its roles, and the rest of the text.

    >>> form, roles, rest = read_form('vp[kick(v) "the bucket"(np)] weight=3')
    >>> form.units[2].words, roles, rest
    ((('string', 'the bucket'),), ((2, 'V'),), ' weight=3')
    """
    if (leaves := _LEAVES.match(text)) and not text[leaves.end() :].lstrip().startswith(("[", "]")):
        text = f"{FUNCTIONS}[{leaves[0]}]{text[leaves.end() :]}"
    units: list[UnitPattern] = []
    roles, evokers, above, position = [], [], [-1], 0
    while not units or len(above) > 1:
        if not (match := _UNIT.match(text, position)):
            raise Mistake(_no_unit(text[position:].strip(), inside=bool(units)))
        if (index := len(units)) == MAX_UNITS:
            raise Mistake(f"a form may have at most {MAX_UNITS} units")
        unit, position = _read_unit(match, units[0].syn_class if units else ""), match.end()
        pattern = UnitPattern(above[-1], unit.syn_class, tuple(unit.words.items()))
        units.append(pattern.with_values(read_value))
        roles += [(index, unit.role)] if unit.role else []
        evokers += [(index, match["head"])] if unit.evokes else []
        if match["opens"]:
            if unit.role or unit.evokes:
                raise Mistake("the predicate and the roles cannot have units inside them")
            above.append(index)
        while not match["opens"] and len(above) > 1 and (close := _CLOSE.match(text, position)):
            above.pop()
            position = close.end()
    if _CLOSE.match(text, position):
        raise Mistake("a ] closes nothing")
    if len(evokers) != 1:
        found = " and ".join(f"{head}(...)" for _, head in evokers) or "none"
        raise Mistake(f"a form needs one predicate, such as v(v) or give(v), but has {found}")
    return Form(tuple(units), evokers[0][0]), tuple(roles), text[position:]


def _no_unit(rest: str, inside: bool) -> str:
    if not rest:
        return "a [ is never closed" if inside else "a form is due"
    hint = ""
    if rest.startswith('"'):
        hint = ': fixed words need a class, as in "the bucket"(np)'
    elif rest.startswith(tuple("“”'‘")):
        hint = ": fixed words go in straight double quotes"
    return f"a unit such as arg1(np) is due at {rest[:40]}{hint}"


def _read_unit(match: re.Match[str], top: str) -> _Unit:
    unit = _Unit(unquote(match["class"] or match["inner"]).lower())
    given = [(key, unquote(value)) for key, value in _FEATURE.findall(match["features"] or "")]
    if match["cue"]:
        cue, is_marker = unquote(match["cue"]), top in (ANY_PHRASE, IN_ORDER)
        given.insert(0, ("marker", cue) if is_marker else cue_feature(unit.syn_class, cue))
    head = (match["head"] or "").lower()
    if head.startswith('"'):
        given = [("role", "V"), ("string", _fixed_words(unquote(head))), *given]
    elif ROLE.fullmatch(head):
        given.append(("role", head.upper()))
    elif head:
        unit.evokes = True
        if head not in ("v", "*"):
            given = [*zip(("lemma", "particle"), head.split("_", 1), strict=False), *given]
    for key, value in given:
        key = one_of(key, (*WORD_FEATURES, *_MORE_FEATURES, "role"), "feature")
        if key in unit.words or (key == "role" and (unit.role or unit.evokes)):
            raise Mistake(f"a unit has its {key} given twice")
        if key == "role":
            unit.role = value.upper() if ROLE.fullmatch(value) or value == "v" else value
        else:
            unit.words[key] = value.lower()
    return unit


def cue_feature(syn_class: str, cue: str) -> tuple[str, str]:
    """What the word after the colon means in a name, as in `pp:to` or `advp:at_all`."""
    if syn_class in MARKED:
        return "marker", cue
    return ("string", cue.replace("_", " ")) if "_" in cue else ("lemma", cue)


def _fixed_words(text: str) -> str:
    return " ".join(plain(word) for word in text.split()).lower()


def write_form(form: Form, roles: Roles) -> str:
    """The text that `read_form` reads as this form."""
    labels = dict(roles)
    children: dict[int, list[str]] = {}
    for index, unit in reversed(list(enumerate(form.units))):
        text = _write_unit(unit.with_values(value_text), labels.get(index), index == form.evoker)
        if index in children:
            text += f"[{' '.join(reversed(children[index]))}]"
        children.setdefault(unit.parent, []).append(text)
    return children[-1][0]


def _write_unit(unit: UnitPattern, role: str | None, evokes: bool) -> str:
    head, words = "", list(unit.words)
    if evokes:
        spelled = []
        for key in ("lemma", "particle"):
            if not (words and words[0][0] == key and _is_plain_lemma(words[0][1])):
                break
            spelled.append(words.pop(0)[1])
        head = "_".join(spelled) or "v"
    elif role == "V" and words and words[0] == ("string", _fixed_words(words[0][1])):
        head = json.dumps(words.pop(0)[1], ensure_ascii=False)
    elif role and role.isupper() and ROLE.fullmatch(role):
        head = role.lower()
    elif role:
        words.append(("role", role))
    inside = " ".join([_atom(unit.syn_class), *(f"{key}={_atom(value)}" for key, value in words)])
    return f"{head}({inside})" if head or inside != unit.syn_class else inside


def _is_plain_lemma(word: str) -> bool:
    return word != "v" and bool(_LEMMA.fullmatch(word)) and not ROLE.fullmatch(word)


def _atom(text: str) -> str:
    bare = re.fullmatch(_BARE, text) and text.isprintable()
    return text if bare else json.dumps(text, ensure_ascii=False)
