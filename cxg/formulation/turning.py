"""Any construction's parts, turned round: its meaning is matched, and its form is merged.

    ?word lemma=seed oblique=?role  ?role marker=with   =>   ?word arg2:=?role       comprehends
    ?word say=seed arg2=?role   =>   ?word oblique+=?role  ?role marked-by=with      formulates

What the tree gives cannot be merged, so it goes into the features of `SAID`. The formulation sets
then put those into words. A variable that the meaning does not bind is a new unit, as in any merge.
"""

from collections.abc import Iterator

from cxg.constructions.spelling import feature
from cxg.errors import CxgError
from cxg.fcg.inventory import Classes
from cxg.fcg.match import members
from cxg.fcg.notation import write_feature
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Parts, Path
from cxg.fcg.units import BUILT_IN
from cxg.grammar.features import is_role

SAID = {"class": "realised", "slot-class": "realised", "marker": "marked-by", "lemma": "say"}
SAID |= {"string": "fixed", "word": "fixed", "headword": "owned", "particle.lemma": "say-particle"}
SAID |= {"parent": "hangs-from", "holds": "has-part", "precedes": "stands-before"}
_OF_PREDICATE = SAID | {"class": "word-class", "word": "say"}
_WORDS = ("lemma", "word", "string", "headword", "content.word", "particle.lemma")
_CATEGORIES = ("lex-category", "gram-category", "structure", "constellation")


class Unusable(CxgError):
    """Why a construction cannot be turned round."""


def is_meaning(name: str) -> bool:
    """Whether a feature is one that a frame gives to formulation."""
    return name in ("roleset", "role") or (is_role(name) and name not in ("v", "c-v"))


def lasting(parts: Parts) -> list[Feature]:
    """The conditions that still hold once a construction has applied."""
    changed = {(each.unit, each.path[0]) for each in parts.contributing}
    return [each for each in parts.conditional if (each.unit, each.path[0]) not in changed]


def turned(parts: Parts, classes: Classes) -> Parts:
    """The parts that formulation matches and merges."""
    word, conditions = parts.anchor, list(_stepwise(lasting(parts)))
    reached = {name for each in conditions for name in each.variables}
    matched, merged = [feature(word, "roleset", ANY)], list[Feature]()
    for unit, (name, *rest), operator, value in parts.contributing:
        if name in _CATEGORIES:
            merged.append(feature(unit, name, value))
        elif name == "role" or name.startswith("r-") or not is_meaning(name):
            continue
        elif operator is Operator.DROP:
            raise Unusable(f"it takes {name} away, and a frame does not show what it has lost")
        elif unit != word or rest:
            raise Unusable("it changes the frame of another word than its first")
        elif not isinstance(value, Path):
            matched.append(feature(word, name, value))
        elif (variable := ".".join([value.variable, *value.features])) in reached:
            matched.append(feature(word, name, Path(variable)))
        elif value.variable == word and len(value.features) == 1:  # a role that may be unsaid
            merged.append(feature(word, value.features[0], Path(word, (name,)), "+="))
        else:
            raise Unusable(f"it finds {name} in a sentence that is not yet there")
    evokes = any(each.path[0] in ("roleset", "lex-category") for each in parts.contributing)
    matched += [each for each in conditions if is_meaning(each.path[0]) and _binds(each)]
    modifies = all(each.path[0].startswith(("role", "argm")) for each in parts.contributing)
    given = {word, *[name for each in matched for name in each.variables]}

    for condition in conditions:
        unit, path, operator, value = condition
        name, is_given = ".".join(path), given.issuperset([unit, *condition.variables])
        said = (_OF_PREDICATE if unit == word else SAID).get(name, name)
        if name == "self" or condition in matched or (value == ANY and operator is Operator.IS):
            continue
        if modifies and (unit, name) == (word, "class"):  # a modifier fits the clause of any word
            continue
        if is_meaning(path[0]) or (name in _WORDS and unit in given - {word}):
            matched += [condition] * is_given  # a role's words are as the frame has them
        elif operator is not Operator.IS or (
            name in (*_WORDS, "class") and unit == word and not evokes
        ):
            matched += [feature(unit, said, value, operator)] * is_given
        elif said.partition(".")[0] in BUILT_IN:
            raise Unusable(
                f"it asks for {write_feature(condition)} in a sentence that is not yet there"
            )
        elif isinstance(value, Choice):
            merged.append(feature(unit, said, (value.words or sorted(members(value, classes)))[0]))
        else:
            merged.append(feature(unit, said, value, "+="))
    return Parts(tuple(matched), (*merged, *_own_words(word, merged, given)))


def _binds(condition: Feature) -> bool:
    return condition.operator is Operator.IS and isinstance(condition.value, Path)


def _stepwise(conditions: list[Feature]) -> Iterator[Feature]:
    """`object.marker=to` is `object=?x` and `?x marker=to`."""
    for unit, path, operator, value in conditions:
        while path[1:] and path[0] not in BUILT_IN and operator is Operator.IS:
            yield feature(unit, path[0], Path(inner := f"{unit}.{path[0]}"))
            unit, path = inner, path[1:]
        yield Feature(unit, path, operator, value)


def _own_words(word: str, merged: list[Feature], given: set[str]) -> Iterator[Feature]:
    """A new unit is a phrase round the predicate, or else words that join it, as an idiom's do."""
    above = [name for each in merged if each.path == ("hangs-from",) for name in each.variables]
    for name in dict.fromkeys(name for each in merged for name in each.variables):
        if name not in given and name not in above:
            if not any(f.unit == name and f.path[0] in ("say", "fixed", "owned") for f in merged):
                raise Unusable(f"it does not say which words {name} has")
            yield feature(word, "v", Path(name), "+=")
