"""Constructions: pairings of a form to match with the category and meaning that it contributes."""

from dataclasses import dataclass
from enum import StrEnum

from cxg.fcg.forms import Form

Roles = tuple[tuple[int, str], ...]  # pairs of a unit's place in the form and its role's label

ANY_WORD = Form.word("*")
GUESSED_LEMMA = "?"  # in a roleset, stands for the lemma of the word that evokes it
GUESSED_ROLESET = f"{GUESSED_LEMMA}.01"


class Kind(StrEnum):
    LEXICAL = "lexical"
    SENSE = "sense"
    ARGUMENT_STRUCTURE = "argument_structure"
    MODIFIER = "modifier"


@dataclass(slots=True)
class Construction:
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

    def __str__(self) -> str:
        """The construction as Fluid Construction Grammar draws it."""
        lines = [f"{self.name}-cxn  ({self.kind.replace('_', '-')}, frequency {self.frequency})"]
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
            "?fee"
            if index == self.form.evoker
            else f"?{labels.get(index, unit.syn_class).lower()}-{index}"
            for index, unit in enumerate(self.form.units)
        ]

    @property
    def conditional(self) -> dict[str, dict[str, str]]:
        """For each unit, the features that it must have."""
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
        """The features that it gives to the frame-evoking element."""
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
    return Construction(roleset, Kind.SENSE, ANY_WORD, True, category=roleset, roleset=roleset)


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
