"""`frame` statements over functions: a word, a sense with its tell-tale phrase, or an idiom."""

from collections.abc import Mapping, Sequence

from cxg.constructions.construction import Roles
from cxg.constructions.forms import FUNCTIONS as OVER_FUNCTIONS
from cxg.constructions.forms import Form, UnitPattern, Words
from cxg.fcg.tokens import quote
from cxg.fcg.units import Unit
from cxg.grammar.text.entries import HAND_WRITTEN_WEIGHT
from cxg.grammar.text.notation import write_form
from cxg.learning.teaching.scene import BARE_FUNCTIONS, FUNCTIONS, Scene

Leaf = tuple[str, Words, str]  # a function, what it must have, and its label


def frame_statement(
    scene: Scene, particle: str, asked: Mapping[Unit, Words], fixed: Sequence[Leaf] = ()
) -> str:
    """The form has the core roles that functions fill, of which those in `asked` must be there."""
    assert scene.wanted
    word, is_bare = scene.word, not (asked or fixed)
    leaves = [
        (function, asked.get(unit, ()), label)
        for function, unit, label in scene.core_functions()
        if unit in asked or function in BARE_FUNCTIONS
        if unit in asked or not (is_bare and function == "subject" and _may_alternate(scene, label))
    ]
    words = (("lemma", word.lemma), *([("particle", particle)] if particle else []))
    form, roles = _form(UnitPattern(0, word.syn_class, words), [*leaves, *fixed])
    text = write_form(form, roles).removeprefix(f"{OVER_FUNCTIONS}[").removesuffix("]")

    # A form weighs by what it requires, and more than any hand-written one that now wins.
    weight = HAND_WRITTEN_WEIGHT * (1 + bool(particle) if is_bare else form.size)
    while scene.best.score > weight - HAND_WRITTEN_WEIGHT / 2:
        weight += HAND_WRITTEN_WEIGHT
    option = f" weight={weight:.0f}" * (weight != HAND_WRITTEN_WEIGHT * form.size)
    return f"frame {quote(scene.wanted.roleset)} {text}{option}"


def fixed_leaves(word: Unit, tokens: set[int]) -> list[Leaf] | None:
    """The functions that are just these tokens, if there are such."""
    leaves, left = [], set(tokens)
    for function in (*FUNCTIONS, "adjunct"):
        for unit in word.features.get(function, ()):
            if (own := set(range(unit.start, unit.end))) <= left:
                left -= own
                leaves.append((function, _fixed(unit), "V"))
    return None if left else leaves


def _fixed(unit: Unit) -> Words:
    """Just its words, unless it has an owner, as in "lost her temper"."""
    if all(word.syn_class != "poss" for word in unit.words):
        return (("string", unit.string),)
    marker = [("marker", unit.marker)] if unit.marker else []
    owned = [("possessed", "yes")] if "possessed" in unit.features else []
    return (*marker, ("headword", unit.content.lemma), *owned)


def _may_alternate(scene: Scene, label: str) -> bool:
    """Whether the verb may have another subject when it has an object, as "melt" does."""
    roleset = scene.wanted and scene.grammar.rolesets.get(scene.wanted.roleset)
    lacks_object = scene.word.syn_class == "v" and "object" not in scene.word.features
    return lacks_object and label != "ARG0" and (not roleset or "ARG0" in roleset.roles)


def _form(evoker: UnitPattern, leaves: list[Leaf]) -> tuple[Form, Roles]:
    if not leaves:
        return Form((evoker._replace(parent=-1),), 0), ()
    order = (*BARE_FUNCTIONS, *FUNCTIONS, "adjunct")
    leaves.sort(key=lambda leaf: order.index(leaf[0]))
    units = [(UnitPattern(0, function, words), label) for function, words, label in leaves]
    units.insert(place := int(leaves[0][0] == "subject"), (evoker, ""))
    roles = tuple([(number, label) for number, (_, label) in enumerate(units, 1) if label])
    return Form((UnitPattern(-1, OVER_FUNCTIONS), *[unit for unit, _ in units]), place + 1), roles
