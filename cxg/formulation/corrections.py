"""Written corrections of frames, read as forms over functions so that they can run backwards.

    ?word roleset=seed.02 oblique=?role  ?role marker=with  =>  ?word arg2:=?role

is read as `v(v) arg2(oblique marker=with)`. One that asks for more than the word, its functions and
their words is about one sentence's tree, and says nothing about how to formulate.
"""

from dataclasses import replace
from typing import NamedTuple

from cxg.constructions.construction import Construction
from cxg.constructions.forms import FUNCTIONS, Form, UnitPattern
from cxg.constructions.spelling import FEE
from cxg.corpus.labels import roleset_name
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Path
from cxg.formulation.backwards import feature
from cxg.frames import CORE
from cxg.grammar.features import is_role
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.sets import CORRECTIONS, OVERRIDES

_FUNCTIONS = ("subject", "indirect-object", "object", "predicative", "oblique", "complement")
_OF_WORD = ("lemma", "class", "roleset", "particle.lemma")
_OF_PHRASE = ("marker", "string", "lemma", "headword", "content.word", "class")


class Correction(NamedTuple):
    """A construction with its form and roles, the roleset that it gives, and further conditions."""

    construction: Construction
    roleset: str | None
    conditions: list[Feature]


def corrections(grammar: Grammar) -> list[Correction]:
    """Those of a grammar's patches that can run backwards."""
    members = grammar.members(OVERRIDES) + grammar.members(CORRECTIONS)
    return list(filter(None, map(_read, members)))


def _read(c: Construction) -> Correction | None:
    anchor = c.parts.anchor
    functions: dict[Path, str] = {}
    words: dict[Path, dict[str, str]] = {Path(anchor): {}}
    has_object = None
    for unit, path, operator, value in c.parts.conditional:
        name, is_word = ".".join(path), unit == anchor
        if is_word and name == "object" and value == ANY:
            has_object = operator is Operator.IS
        elif is_word and operator is Operator.IS_NOT and is_role(name):
            continue
        elif operator is not Operator.IS or value == ANY:
            return None
        elif is_word and name in (*_FUNCTIONS, "adjunct") and isinstance(value, Path):
            functions[value], words[value] = name, {}
        elif isinstance(value, Choice) and name in (_OF_WORD if is_word else _OF_PHRASE):
            words[Path(unit)][name] = "|".join([*value.words, *(f"@{n}" for n in value.classes)])
        elif is_word and path[0] in _FUNCTIONS and isinstance(value, Choice) and path[1:]:
            functions[leaf := Path(anchor, path[:1])] = path[0]
            words.setdefault(leaf, {})[".".join(path[1:])] = "|".join(value.words)
        else:
            return None

    labels, roleset = dict[Path, str](), None
    for unit, (name, *rest), operator, value in c.parts.contributing:
        if unit != anchor or rest or operator is Operator.DROP or name.startswith("r-"):
            continue
        if name == "roleset" and isinstance(value, Choice):
            roleset = roleset_name(value.words[0])
        elif is_role(name) and isinstance(value, Path):
            if value.variable == anchor and ".".join(value.features) in _FUNCTIONS:
                functions[value] = value.features[0]
            labels[value] = name.upper()
    if not (roleset or labels) or not labels.keys() <= functions.keys():
        return None

    own, conditions = words[Path(anchor)], list[Feature]()
    if (asked := own.get("roleset")) and roleset:
        own.setdefault("lemma", asked.rpartition(".")[0])
    elif asked:
        conditions.append(feature(FEE, "roleset", Choice(tuple(asked.split("|")))))
    if "lemma" in own and not roleset:
        conditions.append(feature(FEE, "say", Choice(tuple(own["lemma"].split("|")))))
    if has_object is not None:
        conditions += _transitivity(has_object, set(labels.values()))
    named = [(key.partition(".")[0], own[key]) for key in ("lemma", "particle.lemma") if key in own]
    leaves = sorted(functions, key=lambda leaf: (*_FUNCTIONS, "adjunct").index(functions[leaf]))
    units = [UnitPattern(0, functions[leaf], tuple(words.get(leaf, {}).items())) for leaf in leaves]
    place = sum([unit.syn_class == "subject" for unit in units])
    units.insert(place, UnitPattern(0, own.get("class", "v"), tuple(named)))
    leaves.insert(place, Path(anchor))
    roles = tuple([(n, labels[leaf]) for n, leaf in enumerate(leaves, 1) if leaf in labels])
    form = Form((UnitPattern(-1, FUNCTIONS), *units), place + 1)
    return Correction(replace(c, form=form, roles=roles), roleset, conditions)


def _transitivity(has_object: bool, labels: set[str]) -> list[Feature]:
    """Before there is a clause, its object can only be told from the frame's other roles."""
    if has_object:
        others = Choice(tuple(sorted(label.lower() for label in CORE - labels)))
        return [feature(FEE, "role.label", others)]
    return [feature(FEE, label.lower(), ANY, "!=") for label in sorted({"ARG0", "ARG1"} - labels)]
