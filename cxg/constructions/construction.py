"""Constructions: pairings of a form to match with the category and meaning that it contributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cxg.constructions import spelling
from cxg.constructions.forms import FUNCTIONS, IN_ORDER, PROPOSED, Alternatives, Form, UnitPattern
from cxg.constructions.spelling import FEE
from cxg.constructions.spelling import Kind as Kind
from cxg.constructions.spelling import Roles as Roles
from cxg.fcg.inventory import SEARCHED
from cxg.fcg.notation import write_value
from cxg.fcg.parts import Choice, Feature, Operator, Parts
from cxg.fcg.units import HEAD, WORD_FEATURES, Unit
from cxg.frames import CORE, PREDICATE

Leaf = tuple[str, str, str]  # a label, a class and a marker
Shape = tuple[str, tuple[Leaf, ...]]  # of a constellation: the voice, and the leaves in their order

ANY_WORD = Form.word("*")
GUESSED_LEMMA = "?"  # in a roleset, stands for the lemma of the word that evokes it
GUESSED_ROLESET = f"{GUESSED_LEMMA}.01"


@dataclass(slots=True)
class Construction(spelling.Shorthand):
    """A conditional and a contributing part, written in full or spelt out from a form."""

    frequency: int = 0
    weight: float = 0.0  # added to its score under any heuristic; for grammar engineers to set
    examples: tuple[str, ...] = ()  # sentence ids

    sentences: tuple[str, ...] = ()  # examples in full, with their roles in brackets
    description: str = ""
    set: str = SEARCHED
    written: Parts | None = None

    _merged: tuple[Feature, ...] = field(default=(), init=False, repr=False, compare=False)
    _bound: tuple[str, ...] | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def parts(self) -> Parts:
        """What the engine matches and merges."""
        if self.written:
            return self.written
        return Parts((*spelling.form_conditions(self), *spelling.demands(self)), self.merged)

    @property
    def merged(self) -> tuple[Feature, ...]:
        """The contributing part of a form, which is all that a match that is known still needs."""
        self._merged = self._merged or tuple(spelling.contributions(self))
        return self._merged

    def bind(self, word: Unit, roles: Sequence[tuple[str, Unit]]) -> dict[str, Unit] | None:
        """The variables that `merged` needs, unless these roles do not tell their units."""
        if self._bound is None:
            is_tree = self.form.units[0].syn_class != FUNCTIONS
            self._bound = (FEE, *[self.variable(place) for place, _ in self.roles]) * is_tree
        if not (names := self._bound):
            return None
        if len(names) < 3:
            return {FEE: word, names[1]: roles[0][1]} if roles and names[1:] else {FEE: word}
        return dict(zip(names, [word, *[unit for _, unit in roles]], strict=False))

    @property
    def is_tree(self) -> bool:
        """Whether all that it asks of the sentence is one piece of tree, with one word a place."""
        units = self.form.units
        if self.written or self.kind is Kind.CONSTELLATION or units[0].syn_class == FUNCTIONS:
            return False
        for _, syn_class, words in units:
            if type(syn_class) is Alternatives:
                return False
            for feature, value in words:
                if feature not in WORD_FEATURES or type(value) is Alternatives:
                    return False
        return True

    @property
    def is_proposal(self) -> bool:
        """Whether it takes a phrase that is proposed to the word, and not one on a path."""
        return self.form.units[0].syn_class == PROPOSED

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
    def conditional(self) -> dict[str, dict[str, str]]:
        """For each unit, the features that it must have."""
        if self.is_proposal or not self.is_tree:
            return _drawn(self.parts.conditional)
        names, units = self.variables, self.form.units
        part: dict[str, dict[str, str]] = {}
        for index, (parent, syn_class, words) in enumerate(units):
            features = part[names[index]] = {}
            if syn_class != "*":
                features["syn-class"] = "{" + syn_class + "}"
            features |= {name: f'"{value}"' for name, value in words}
            if parent >= 0:
                features["parent"] = names[parent]
            sisters = [i for i in range(index + 1, len(units)) if units[i].parent == parent]
            if sisters:
                features["precedes"] = names[sisters[0]]
        if self.linked:
            part[FEE]["lex-category"] = f"linked to {self.category}"
            if self.kind is Kind.SENSE:
                part[FEE]["gram-category"] = f"linked to {self.category}, if it has one"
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
        return {FEE: features}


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


def is_guess(roleset: str | None) -> bool:
    """Whether a roleset is to be named after its word, as `?.01` is."""
    return (roleset or "").partition(".")[0] == GUESSED_LEMMA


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


def sense(roleset: str, is_open: bool) -> Construction:
    """The construction that gives a roleset to any word that is linked to it."""
    return Construction(
        roleset, Kind.SENSE, ANY_WORD, True, category=roleset, roleset=roleset, open=is_open
    )


def structure(form: Form, roles: Roles, linked: bool, slot: bool) -> Construction:
    """An argument structure, or a modifier if its first role is one, under its usual name."""
    name = name_of(form, roles)
    kind = Kind.MODIFIER if roles and "ARGM" in roles[0][1] else Kind.ARGUMENT_STRUCTURE
    return Construction(
        name, kind, form, linked, slot, name if linked or slot else None, None, roles
    )


def proposal(word_class: str, label: str, unit_class: str, leftward: bool) -> Construction:
    """The slot for a phrase that is proposed to a word, on one side of it.

    >>> proposal("v", "ARG0", "np", leftward=True).name
    'arg0(np)+v(v)@proposed[_,_]'
    """
    leaves = (UnitPattern(0, word_class), UnitPattern(0, unit_class))
    form = Form((UnitPattern(-1, PROPOSED), *leaves[:: -1 if leftward else 1]), 1 + leftward)
    return structure(form, ((2 - leftward, label),), False, True)


def constellation(shape: Shape) -> Construction:
    """All the core roles of a frame, in their order. It applies once slots have given just those.

    >>> constellation(("active", (("V", "v", ""), ("ARG2", "pp", "to")))).name
    'v(v)+arg2(pp:to)@active[_,_]'
    """
    voice, leaves = shape
    units = [UnitPattern(0, c, (("marker", marker),) if marker else ()) for _, c, marker in leaves]
    labels = [label for label, _, _ in leaves]
    form = Form((UnitPattern(-1, voice), *units), labels.index(PREDICATE) + 1)
    roles = tuple([(place, label) for place, label in enumerate(labels, 1) if label != PREDICATE])
    name = name_of(form, roles)
    return Construction(name, Kind.CONSTELLATION, form, category=name, roles=roles)


def shape(predicate: Unit, roles: Iterable[tuple[str, Unit]]) -> Shape:
    """The shape of a frame that has these roles. In a dependency tree, give only the core ones."""
    every = predicate.slot_class == HEAD
    leaves = [(u.start, (x, u.slot_class, u.marker)) for x, u in roles if every or x in CORE]
    leaves.append((predicate.start, (PREDICATE, predicate.syn_class, "")))
    leaves.sort()
    passive = "passive" in predicate.features.get("voice", ())
    voice = IN_ORDER if every else "passive" if passive else "active"
    return voice, tuple([leaf for _, leaf in leaves])


def shape_of(construction: Construction) -> Shape:
    """The shape that a constellation applies to."""
    (top, *units), labels = construction.form.units, dict(construction.roles)
    leaves = [
        (labels.get(place, PREDICATE), unit.syn_class, unit.words[0][1] if unit.words else "")
        for place, unit in enumerate(units, 1)
    ]
    return top.syn_class, tuple(leaves)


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
    labels = dict(roles) | {form.evoker: PREDICATE}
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
