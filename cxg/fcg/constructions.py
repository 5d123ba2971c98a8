"""Constructions: pairings of a form to match with the category and meaning that it contributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cxg.fcg.forms import FUNCTIONS, Form
from cxg.fcg.notation import write_value
from cxg.fcg.parts import Choice, Feature, Operator, Parts
from cxg.fcg.spelling import FEE, has_alternatives, spell_out
from cxg.fcg.units import WORD_FEATURES

Roles = tuple[tuple[int, str], ...]  # pairs of a unit's place in the form and its role's label

SEARCHED = "frames"  # the set whose constructions compete for each word, under a heuristic
ANY_WORD = Form.word("*")
GUESSED_LEMMA = "?"  # in a roleset, stands for the lemma of the word that evokes it
GUESSED_ROLESET = f"{GUESSED_LEMMA}.01"


class Kind(StrEnum):
    """All but the last are short for parts that `cxg.fcg.spelling` spells out."""

    LEXICAL = "lexical"
    SENSE = "sense"
    ARGUMENT_STRUCTURE = "argument_structure"
    MODIFIER = "modifier"
    CONSTELLATION = "constellation"  # all core roles of a frame, in their order
    WRITTEN = "written"  # with its parts given in full


@dataclass(slots=True)
class Construction:
    """A conditional and a contributing part, in full or in short: as a form with roles."""

    name: str
    kind: Kind

    # The conditional part.
    form: Form
    linked: bool = False  # applies only if its category is linked to those already contributed
    slot: bool = False  # combines freely with others, and may be left out, as a modifier may

    # The contributing part.
    category: str | None = None
    roleset: str | None = None
    roles: Roles = ()  # a unit with the label V is part of the predicate

    frequency: int = 0
    weight: float = 0.0  # added to its score under any heuristic; for grammar engineers to set
    examples: tuple[str, ...] = ()  # sentence ids

    sentences: tuple[str, ...] = ()  # examples in full, with their roles in brackets
    description: str = ""
    set: str = SEARCHED
    written: Parts | None = None

    @property
    def parts(self) -> Parts:
        """What the engine matches and merges."""
        return self.written or spell_out(self)

    @property
    def is_tree(self) -> bool:
        """Whether all that it asks of the sentence is one piece of tree, with one word a place."""
        units = self.form.units
        if self.written or self.kind is Kind.CONSTELLATION or units[0].syn_class == FUNCTIONS:
            return False
        for _, syn_class, words in () if self.frequency else units:  # a corpus's "|" is a word
            for feature, value in (("lemma", syn_class), *words):
                if feature not in WORD_FEATURES or has_alternatives(value):
                    return False
        return True

    def __str__(self) -> str:
        """The construction as Fluid Construction Grammar draws it."""
        lines = [f"{self.name}-cxn  ({self.kind.replace('_', '-')}, frequency {self.frequency})"]
        lines += [f"  {self.description}"] if self.description else []
        for title, part in (("contributing", self.contributing), ("conditional", self.conditional)):
            lines.append(f"  {title} part" if title == "contributing" else f"  <- {title} part")
            for unit, features in part.items():
                lines.append(f"    {unit}")
                lines += [f"      {name}: {value}" for name, value in features.items()]
        return "\n".join(lines)

    @property
    def variables(self) -> list[str]:
        """A name for each unit of the form."""
        labels = dict(self.roles)
        return [
            FEE
            if index == self.form.evoker
            else f"?{labels.get(index, unit.syn_class).lower()}-{index}"
            for index, unit in enumerate(self.form.units)
        ]

    @property
    def conditional(self) -> dict[str, dict[str, str]]:
        """For each unit, the features that it must have."""
        if not self.is_tree:
            return _drawn(self.parts.conditional)
        names, units = self.variables, self.form.units
        part: dict[str, dict[str, str]] = {}
        for index, (parent, syn_class, words) in enumerate(units):
            features = part[names[index]] = {}
            if syn_class != "*":
                features["syn-class"] = "{" + syn_class.removesuffix("-passive") + "}"
            if syn_class in ("vp", "vp-passive"):
                features["voice"] = "active" if syn_class == "vp" else "passive"
            features |= {name: f'"{value}"' for name, value in words}
            if parent >= 0:
                features["parent"] = names[parent]
            sisters = [i for i in range(index + 1, len(units)) if units[i].parent == parent]
            if sisters:
                features["precedes"] = names[sisters[0]]
        if self.linked:
            part["?fee"]["lex-category"] = f"linked to {self.category}"
            if self.kind is Kind.SENSE:
                part["?fee"]["gram-category"] = f"linked to {self.category}, if it has one"
        return part

    @property
    def contributing(self) -> dict[str, dict[str, str]]:
        """The features that it gives to each unit."""
        if not self.is_tree:
            return _drawn(self.parts.contributing)
        names = self.variables
        features = {}
        if self.category:
            kind = {Kind.LEXICAL: "lex", Kind.SENSE: "sense"}.get(self.kind, "gram")
            features[f"{kind}-category"] = self.category
        meaning = [f"frame({self.roleset}, ?fee)"] if self.roleset else []
        meaning += [f"frame-element({r.lower()}, ?fee, {names[unit]})" for unit, r in self.roles]
        if meaning:
            features["meaning"] = "{" + ", ".join(meaning) + "}"
        return {"?fee": features}


def _drawn(features: Sequence[Feature]) -> dict[str, dict[str, str]]:
    part: dict[str, dict[str, str]] = {}
    for unit, path, operator, value in features:
        if path != ("self",):
            drawn, name = part.setdefault(unit, {}), ".".join(path)
            text = _DRAWN_OPERATORS.get(operator, "") + write_value(value)
            drawn[name] = f"{drawn[name]}, {text}" if name in drawn else text
    return part


_DRAWN_OPERATORS = {
    Operator.IS_NOT: "not ",
    Operator.LINKED: "linked to ",
    Operator.ADD: "+ ",
    Operator.DROP: "without ",
    Operator.REPLACE: "-> ",
}


def lexical(syn_class: str, lemma: str | None, particle: str = "") -> Construction:
    """Without a lemma, it is the construction for words that have none of their own.

    >>> lexical("v", "give", "up").name
    'give_up(v)'
    """
    words = ({} if lemma is None else {"lemma": lemma}) | (
        {"particle": particle} if particle else {}
    )
    name = f"{'_'.join(words.values()) or '*'}({syn_class})"
    return Construction(name, Kind.LEXICAL, Form.word(syn_class, **words), category=name)


def sense(roleset: str) -> Construction:
    """The construction that gives a roleset to any word that is linked to it."""
    return Construction(roleset, Kind.SENSE, ANY_WORD, True, category=roleset, roleset=roleset)


def written(name: str, parts: Parts, in_set: str, description: str = "") -> Construction:
    """A construction with its parts in full. Words and senses can be linked to it by its name."""
    return Construction(
        name,
        Kind.WRITTEN,
        ANY_WORD,
        category=name,
        description=description,
        set=in_set,
        written=parts,
    )


def word_classes(construction: Construction) -> set[str]:
    """The names of the word classes that a construction matches on."""
    values = [feature.value for feature in construction.parts.conditional]
    return {name for value in values if isinstance(value, Choice) for name in value.classes}


def in_order(constructions: Iterable[Construction]) -> dict[str, Construction]:
    """An inventory, in the order on which the engine's ties depend. Written ones keep theirs."""
    ordered = sorted(
        constructions,
        key=lambda c: (c.kind, 0, "") if c.written else (c.kind, -c.frequency, c.name),
    )
    return {construction.name: construction for construction in ordered}


def name_of(form: Form, roles: Roles) -> str:
    """The paper's name and, after the @, the tree in which each _ is one of its leaves.

    A name follows from the construction alone, so it is the same in every grammar that has it.
    """
    labels = dict(roles) | {form.evoker: "V"}
    leaves = []
    trees: dict[int, list[str]] = {}
    for index, (parent, syn_class, words) in reversed(list(enumerate(form.units))):
        if index in trees:
            tree = f"{syn_class}[{','.join(reversed(trees[index]))}]"
        else:
            tree = "_"
            values = "".join([f":{value.replace(' ', '_')}" for _, value in words])
            leaves.append(f"{labels.get(index, '').lower()}({syn_class}{values})")
        trees.setdefault(parent, []).append(tree)
    return "+".join(reversed(leaves)) + (f"@{trees[-1][0]}" if len(form.units) > 1 else "")
