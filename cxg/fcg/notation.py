"""A construction's two parts as text, read and written.

    ?verb lemma=spill object=?thing  ?thing headword=bean|@secrets  =>  ?verb roleset:=reveal.01

A variable opens a unit, and the features after it are that unit's. Letter case does not matter.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path, Term
from cxg.fcg.tokens import QUOTED, Mistake, unquote
from cxg.fcg.units import BUILT_IN, GIVEN

ARROW = "=>"
MAX_FEATURES = 200

_NAME = r"[^\W_][\w-]*"
_VARIABLE = re.compile(rf"\?{_NAME}")
_FEATURE = re.compile(rf"({_NAME}?(?:\.{_NAME}?)*)([!~+:-]?=)(.+)")
_PATH = re.compile(rf"(\?{_NAME})((?:\.{_NAME})*)")
_TERM = re.compile(rf"({_NAME})\((.*)\)")
_WORD = r"""[^\s"“”‘=#|?@*(),][^\s"“”=|(),]*"""
_ALTERNATIVE = rf"{QUOTED}|@{_NAME}|{_WORD}"
_MATCHED = (Operator.IS, Operator.IS_NOT, Operator.LINKED)


def read_parts(tokens: Sequence[str]) -> Parts:
    """The parts that these words of a statement spell.

    >>> write_parts(read_parts("?N Class=n|name previous=?d => ?n determiner=?d".split()))
    ['?n class=n|name previous=?d', '=> ?n determiner=?d']
    """
    if list(tokens).count(ARROW) != 1:
        raise Mistake(f"a construction needs one {ARROW}, between its conditions and what it adds")
    if len(tokens) > MAX_FEATURES:
        raise Mistake(f"a construction may have at most {MAX_FEATURES} units and features")
    arrow = tokens.index(ARROW)
    conditional, contributing = (
        dict(_features(tokens[:arrow])),
        dict(_features(tokens[arrow + 1 :])),
    )
    if not (conditional and contributing):
        raise Mistake(f"a construction needs a unit with a feature on each side of {ARROW}")
    parts = Parts(tuple(conditional), tuple(contributing))
    bound = {parts.anchor}
    for feature, token in conditional.items():
        if cause := _fault_in_condition(feature, bound):
            raise Mistake(f"{token}: {cause}", token)
        bound.update(feature.variables)
    for feature, token in contributing.items():
        if cause := _fault_in_contribution(feature, bound.union(parts.made)):
            raise Mistake(f"{token}: {cause}", token)
    return parts


def _features(tokens: Sequence[str]) -> Iterator[tuple[Feature, str]]:
    unit = None
    for token in tokens:
        if _VARIABLE.fullmatch(token):
            unit = token.lower()
        elif not (found := _FEATURE.fullmatch(token)):
            cause = "stands where a variable such as ?verb or a feature such as class=v is due"
            raise Mistake(f"{token} {cause}, with no space around the =", token)
        elif unit is None:
            raise Mistake(f"{token} needs a variable before it, as in: ?verb {token}", token)
        else:
            path = tuple(found[1].lower().split("."))
            yield Feature(unit, path, Operator(found[2]), _value(found[3], token)), token


@lru_cache(maxsize=5_000)  # constructions repeat one another's features
def _value(text: str, token: str) -> Choice | Path | Term:
    if term := _TERM.fullmatch(text):
        arguments = [_plain_value(argument, token) for argument in term[2].split(",")]
        return Term(term[1].lower(), tuple(arguments))
    return _plain_value(text, token)


def _plain_value(text: str, token: str) -> Choice | Path:
    if text == "*":
        return ANY
    if path := _PATH.fullmatch(text.lower()):
        return Path(path[1], tuple(path[2].split(".")[1:]))
    if not re.fullmatch(rf"(?:{_ALTERNATIVE})(?:\|(?:{_ALTERNATIVE}))*", text):
        forms = 'word, "two words", one|other, @class, ?variable, name(?x,?y) or *'
        raise Mistake(f"cannot read the value in {token}: write {forms}", token)
    found = re.findall(_ALTERNATIVE, text)
    words = [unquote(word) if word[0] == '"' else word for word in found if word[0] != "@"]
    classes = [word[1:].lower() for word in found if word[0] == "@"]
    return Choice(tuple([word.lower() for word in words]), tuple(classes))


def _fault_in_condition(feature: Feature, bound: set[str]) -> str | None:
    unit, _, operator, value = feature
    if operator not in _MATCHED or isinstance(value, Term):
        return f"this can be merged but not matched, so it belongs after {ARROW}"
    if unit not in bound:
        return f"no earlier feature leads to {unit}, as child={unit} or object={unit} would"
    if operator is Operator.LINKED and (isinstance(value, Path) or value == ANY):
        return "a category is due after ~="
    unbound = isinstance(value, Path) and value.variable not in bound
    if isinstance(value, Path) and unbound and (value.features or operator is not Operator.IS):
        return f"no earlier feature binds {value.variable}"
    return None


def _fault_in_contribution(feature: Feature, bound: set[str]) -> str | None:
    _, path, operator, value = feature
    if operator in _MATCHED[1:]:
        return f"this can be matched but not merged, so it belongs before {ARROW}"
    if path[-1] in BUILT_IN and path[-1] not in GIVEN:
        return f"{path[-1]} comes from the tree, and no construction can give it"
    if unbound := set(feature.variables) - bound:
        return f"nothing binds {min(unbound)}"
    for each in value.arguments if isinstance(value, Term) else [value]:
        clears = each == ANY and operator is Operator.DROP
        if isinstance(each, Choice) and (len(each.words) != 1 or each.classes) and not clears:
            return "only one value can be merged at a time"
    return None


def write_parts(parts: Parts) -> list[str]:
    """A line for each unit of each part."""
    conditional, contributing = _lines(parts.conditional), _lines(parts.contributing)
    return [*conditional, f"{ARROW} {contributing[0]}", *contributing[1:]]


def _lines(features: Sequence[Feature]) -> list[str]:
    groups = groupby(features, lambda feature: feature.unit)
    return [" ".join([unit, *map(write_feature, group)]) for unit, group in groups]


def write_feature(feature: Feature) -> str:
    """One feature, without its unit."""
    return f"{'.'.join(feature.path)}{feature.operator}{write_value(feature.value)}"


def write_value(value: Choice | Path | Term) -> str:
    """A feature's value, as it is written."""
    if isinstance(value, Term):
        return f"{value.name}({','.join(map(write_value, value.arguments))})"
    if isinstance(value, Path):
        return ".".join([value.variable, *value.features])
    words = [
        word if re.fullmatch(_WORD, word) and word.isprintable() else _quoted(word)
        for word in value.words
    ]
    return "|".join([*words, *(f"@{name}" for name in value.classes)]) or "*"


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)
