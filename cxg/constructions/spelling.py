"""Spelling out the parts of a construction that is given in short, as a form with roles.

    vp[v(v) arg1(np)]

    ?fee class=v parent=?vp-0                  the form
    ?vp-0 slot-class=vp holds=?arg1-2
    ?arg1-2 slot-class=np
    ?fee precedes=?arg1-2
    ?fee roleset=* role.leaf!=?arg1-2.leaf     what other constructions must have given, or not
    => ?fee arg1=?arg1-2 role+=?arg1-2

No order among the kinds is needed. A sense asks for a lexical category, and a slot for a roleset
and for words that have no role yet. A second unit for a core role is a merge that fails.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, pairwise

from cxg.constructions.forms import FUNCTIONS, PROPOSED, Form, UnitPattern, choice_of
from cxg.corpus.labels import role_feature
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Path, Term
from cxg.frames import CORE, PREDICATE

Roles = tuple[tuple[int, str], ...]  # pairs of a unit's place in the form and its role's label

FEE = "?fee"  # the frame-evoking element


class Kind(StrEnum):
    """All but the last are given in short."""

    LEXICAL = "lexical"
    SENSE = "sense"
    ARGUMENT_STRUCTURE = "argument_structure"
    MODIFIER = "modifier"
    CONSTELLATION = "constellation"  # all core roles of a frame, in their order
    WRITTEN = "written"  # with its parts given in full


@dataclass(slots=True)
class Shorthand:
    """A construction's parts in short."""

    name: str
    kind: Kind

    # The conditional part.
    form: Form
    linked: bool = False  # applies only if its category is linked to those already contributed
    slot: bool = False  # combines freely with others, and may be left out, as a modifier may
    open: bool = field(default=False, kw_only=True)  # a sense that needs no whole structure

    # The contributing part.
    category: str | None = None
    roleset: str | None = None
    roles: Roles = ()  # a unit with the label V is part of the predicate

    def is_core(self, label: str) -> bool:
        """Whether a frame has this role only once. In a dependency tree, any but a modifier's."""
        if self.form.is_of_dependencies:
            return self.kind is not Kind.MODIFIER and label != PREDICATE
        return label in CORE

    def variable(self, place: int) -> str:
        """The name of a unit of the form."""
        label = dict(self.roles).get(place) or self.form.units[place].syn_class
        return FEE if place == self.form.evoker else f"?{label.lower()}-{place}"

    @property
    def variables(self) -> list[str]:
        """The names of all of them."""
        return [*map(self.variable, range(len(self.form.units)))]


def feature(
    unit: str, path: str, value: Choice | Path | Term | str, operator: str = "="
) -> Feature:
    """`feature("?verb", "object.marker", "to")` is `?verb object.marker=to`."""
    value = Choice((value,)) if isinstance(value, str) else value
    return Feature(unit, tuple(path.split(".")), Operator(operator), value)


def form_conditions(c: Shorthand) -> list[Feature]:
    """The conditions on the sentence alone, without those on what other constructions gave."""
    form, names, top = c.form, c.variables, c.form.units[0].syn_class
    found = [feature(FEE, "self", ANY), *_own(FEE, form.units[form.evoker], "class")]
    if c.kind is Kind.CONSTELLATION:
        return found + list(_constellation(c))
    for start, relation, end in _functions(c) if top == FUNCTIONS else _relations(form):
        found.append(feature(names[start], relation, Path(names[end])))
        pattern = form.units[end]
        if relation != "precedes":
            pattern = pattern._replace(syn_class="*") if top == FUNCTIONS else pattern
            found += _own(names[end], pattern, "slot-class")
    if top == FUNCTIONS:  # in a piece of tree, the order keeps them apart
        filled = [path for label, path in role_paths(c) if not label.startswith("R-")]
        found += [_apart(*pair) for pair in combinations([Path(FEE), *filled], 2)]
    return found


def role_paths(c: Shorthand) -> list[tuple[str, Path]]:
    """Each label that a form gives, and the way to the unit that gets it."""
    form = c.form
    roles = [(label, Path(c.variable(unit))) for unit, label in c.roles]
    if form.units[0].syn_class == FUNCTIONS:
        required = {unit for _, _, unit in _functions(c)}
        for place, (unit, label) in enumerate(c.roles):
            function = form.units[unit].syn_class
            if unit not in required:
                roles[place] = label, Path(FEE, (function,))
            if label in CORE:
                roles.append((f"R-{label}", Path(FEE, (function, "pronoun"))))
    if "particle" in dict(form.units[form.evoker].words):
        roles.append((PREDICATE, Path(FEE, ("particle",))))
    return roles


def demands(c: Shorthand) -> Iterator[Feature]:
    """The conditions on what other constructions have given."""
    if c.kind in (Kind.LEXICAL, Kind.CONSTELLATION):
        return
    yield feature(FEE, "lex-category", ANY)
    opens = c.kind is Kind.SENSE or (c.kind is Kind.ARGUMENT_STRUCTURE and not c.slot)
    yield feature(FEE, "roleset", ANY, "!=" if opens else "=")
    if c.linked:
        yield feature(FEE, "lex-category", c.category or "", "~=")
    if c.linked and c.kind is Kind.SENSE:
        yield feature(FEE, "gram-category", c.category or "", "~=")
    if c.kind is Kind.SENSE and not c.open:
        yield feature(FEE, "structure", ANY)
    words = "head" if c.form.is_of_dependencies else "leaf"  # there, one role may hold another
    for _, path in role_paths(c):
        yield from (_apart(Path(FEE, (taken,)), path, words) for taken in ("role", "v"))


def contributions(c: Shorthand) -> Iterator[Feature]:
    """The contributing part."""
    if c.kind is Kind.CONSTELLATION:
        yield feature(FEE, "constellation", c.name)
        return
    if c.kind is Kind.LEXICAL:
        yield feature(FEE, "lex-category", c.category or c.name)
    elif c.kind is Kind.SENSE:
        yield feature(FEE, "roleset", (c.roleset or "").lower())
    elif c.kind is Kind.ARGUMENT_STRUCTURE and not c.slot:
        yield feature(FEE, "structure", c.name)
        if c.category:
            yield feature(FEE, "gram-category", c.category)
    for label, path in role_paths(c):
        yield from _giving(label, path, label in CORE and not c.form.is_of_dependencies)
        if c.form.is_of_dependencies and c.slot and c.is_core(label):
            yield feature(FEE, _core_feature(label), path)  # a modifier may give it again


@lru_cache(maxsize=1000)
def _giving(label: str, path: Path, once: bool) -> tuple[Feature, ...]:
    own = feature(FEE, role_feature(label), path, "=" if once else "+=")
    given = Path(FEE, (role_feature(label),)) if path.features else path
    return (own,) if label == PREDICATE else (own, feature(FEE, "role", given, "+="))


def _core_feature(label: str) -> str:
    return f"core-{role_feature(label)}"


def _apart(one: Path, other: Path, words: str = "leaf") -> Feature:
    taken = Path(other.variable, (*other.features, words))
    return Feature(one.variable, (*one.features, words), Operator.IS_NOT, taken)


def _own(name: str, pattern: UnitPattern, class_feature: str) -> Iterator[Feature]:
    asked = [(class_feature, pattern.syn_class)] if pattern.syn_class != "*" else []
    for key, value in [*asked, *pattern.words]:
        path = "particle.lemma" if key == "particle" else key
        yield feature(name, path, choice_of(value)) if value else feature(name, path, ANY, "!=")


def _relations(form: Form) -> Iterator[tuple[int, str, int]]:
    """Steps that reach every unit of a piece of tree from its evoker, and keep them in order."""
    evoker, parents = form.evoker, [unit.parent for unit in form.units]

    def down(parent: int, row: list[int]) -> Iterator[tuple[int, str, int]]:
        for unit in row:
            if unit != evoker:
                yield parent, PROPOSED if parent == evoker else "holds", unit
                yield from down(unit, [u for u, above in enumerate(parents) if above == unit])
        yield from ((earlier, "precedes", later) for earlier, later in pairwise(row))

    if form.units[0].syn_class == PROPOSED:
        yield from down(evoker, [*range(1, len(parents))])
        return
    below = evoker
    while (parent := parents[below]) >= 0:
        yield below, "parent", parent
        row = [evoker if u == below else u for u, above in enumerate(parents) if above == parent]
        yield from down(parent, row)
        below = parent


def _functions(c: Shorthand) -> Iterator[tuple[int, str, int]]:
    """A word's frame does not hang on a function that only gets a role: it may be unsaid."""
    optional = dict(c.roles) if c.kind in (Kind.LEXICAL, Kind.SENSE) else {}
    for place, (parent, function, words) in enumerate(c.form.units):
        if parent == 0 and place != c.form.evoker and (words or place not in optional):
            yield c.form.evoker, function, place


def _constellation(c: Shorthand) -> Iterator[Feature]:
    names, labels = c.variables, dict(c.roles)
    name_of = _core_feature if c.form.is_of_dependencies else role_feature
    yield feature(FEE, "voice", "passive", "=" if c.form.units[0].syn_class == "passive" else "!=")
    for unit, label in labels.items():
        yield feature(FEE, name_of(label), Path(names[unit]))
        pattern = c.form.units[unit]
        marked = pattern._replace(words=pattern.words or (("marker", ""),))
        yield from _own(names[unit], marked, "slot-class")
    head = ("head",) * c.form.is_of_dependencies  # where one role may hold another
    for first, then in pairwise(names[1:]):
        yield feature(first, ".".join([*head, "precedes"]), Path(then, head))
    yield from (feature(FEE, name_of(x), ANY, "!=") for x in sorted(CORE - {*labels.values()}))
