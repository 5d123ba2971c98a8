"""Changes that give a phrase its role, or take a wrong one away.

Each is a construction that revises the winning frame. They come from the widest to the narrowest:
any phrase with that function, any oblique that has no role yet, one with that head word, just
those words, and just there.
A construction mends the mistake that the example showed, and leaves a frame without it alone.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cxg.fcg.units import Unit
from cxg.frames import CORE, Role
from cxg.grammar.text.sets import OVERRIDES
from cxg.learning.teaching.conditions import described, surroundings, the_head, the_word, value, way
from cxg.learning.teaching.idioms import Idiom
from cxg.learning.teaching.scene import (
    BARE_FUNCTIONS,
    FUNCTIONS,
    RARE,
    UNTELLING,
    Candidate,
    Placed,
    Scene,
    placed,
)

SHARE = 10  # one in so many frames of a sense is taken to have a phrase that a wide change meets
_GRAMMATICAL = ("md", "in", "to", "cc", "uh", "adv", "punct")
_INSIDE = ("oblique.last", "object.first")  # "of [the dog]", and "[the water] with plankton"


class Rung(NamedTuple):
    """One way to single out the phrase."""

    name: str
    phrase: str  # in words
    conditions: list[str]
    more: str = ""  # merges
    against: int = 0


def role_changes(scene: Scene) -> Iterator[Candidate]:
    """Those for one fault: a missing role first, since giving it may displace wrong ones."""
    assert scene.wanted
    roleset, faults, wanted = scene.wanted.roleset, scene.faults, placed(scene.wanted)
    fault = min(faults, key=lambda role: (role not in wanted, role[0] not in CORE, role[1:]))
    label, missing = fault[0], fault in wanted
    operator = "-=" if not missing else ":=" if label in CORE else "+="
    anchor = f"{the_word(scene.word)} roleset={value(roleset.lower())}"
    prefix = f"{roleset}:{'' if missing else 'no-'}{label.lower()}-"

    def works(after: Scene) -> bool:
        return after.has_sense and after.faults <= faults - {fault}

    for rung in (_giving if missing else _taking)(scene, fault):
        learned = f"With {roleset}, {rung.phrase} is {'' if missing else 'not '}{label}"
        lines, merges = [anchor, *rung.conditions], f"?word {label.lower()}{operator}?role"
        change = scene.written(
            "construction", prefix + rung.name, learned, lines, merges + rung.more
        )
        # A later construction may supply a role of its own, so also try having the last word.
        last = change._replace(statement=change.statement.replace("\n", f" set={OVERRIDES}\n", 1))
        for each in (change, last):
            yield Candidate(each, works, rung.against, f"{re.escape(prefix)}.*")


def _giving(scene: Scene, role: Placed) -> Iterator[Rung]:
    label, start, end = role
    if not (found := way(scene.word, start, end)):
        yield from _joining(scene, role)
        return
    path, unit = found
    follows, against = "", _against(scene, role)
    if label in CORE and path in BARE_FUNCTIONS and scene.word.syn_class == "v":
        pronouns = {(f"R-{label}", each.start, each.end) for each in unit.values("pronoun")}
        follows = f" r-{label.lower()}+=?role.pronoun" * (pronouns <= placed(scene.wanted))
    if _has_antecedent(scene, label, unit):
        lines = [f"?word {label[2:].lower()}.pronoun=?role"]
        yield Rung("pronoun", f"the pronoun of {label[2:]}", lines)
    if wide := _after_idiom(scene, unit) or _by_function(scene, path, unit):
        name, phrase, reach = wide
        vacant = [f"?word {label.lower()}!=*"] * _is_vacant(scene, label)
        least = 0 if label in CORE else RARE + 1  # a modifier's label follows from its words
        yield Rung(name, phrase, [f"?word {reach}", *vacant], follows, max(against, least))
        # A frame that gives an oblique no role is mostly wrong, so little is lost by filling in.
        if path == "oblique" and not _displaced(scene, role):
            lines = [f"?word {reach}", *_same_mistake(scene, role, True)]
            yield Rung(name, f"{phrase} that has no role", lines, follows)

    name = "-".join(filter(None, [path if path in FUNCTIONS else "", unit.marker]))
    name = f"{name}-{unit.content.lemma}".lstrip("-")
    kind = "" if path in FUNCTIONS else f"class={value(unit.syn_class)} "
    phrase = f"the {path if path in FUNCTIONS else 'phrase'} {described(unit)}"
    mistake = _same_mistake(scene, role, path in FUNCTIONS)
    conditions = [f"?word {path}=?role{_valency(scene, path)}", f"?role {kind}{the_head(unit)}"]
    yield Rung(name, phrase, conditions + mistake, follows, 0 if _tells(unit) else against)
    if found := way(scene.word, start, end, forking=False):
        conditions = [f"?word {found[0]}=?role{_valency(scene, path)}", _string("?role", unit)]
        if end - start > 1 and _tells(unit):
            yield Rung(name, f"'{unit.string}'", conditions + mistake)
        for lines, words in surroundings(scene.word):
            yield Rung(name, f"'{unit.string}', in '{words}',", conditions + lines)


def _displaced(scene: Scene, role: Placed) -> list[Role]:
    """The roles that would have to make room for this one."""
    label, start, end = role
    roles = scene.found.roles if scene.found else ()
    return [r for r in roles if (r.start < end and start < r.end) or r.label == label in CORE]


def _against(scene: Scene, role: Placed) -> int:
    """How often learning saw the word and its sense with the roles that a change would displace."""
    seen = [scene.times_seen(each.construction) for each in _displaced(scene, role)]
    return min(max([scene.frequency // SHARE, *seen]), scene.frequency)


def _has_antecedent(scene: Scene, label: str, pronoun: Unit) -> bool:
    """Whether a relative pronoun stands for the role that its label names."""
    spans = [(a, b) for other, a, b in placed(scene.wanted) if f"R-{other}" == label]
    nouns = [scene.window.structure.covering(*span) for span in spans]
    return any(noun and pronoun in noun.values("pronoun") for noun in nouns)


def _is_vacant(scene: Scene, label: str) -> bool:
    return label in CORE and all(label != other for other, _, _ in placed(scene.found))


def _same_mistake(scene: Scene, role: Placed, is_function: bool) -> list[str]:
    """Conditions that the frame has in the role's way just what it has there now."""
    label, start, end = role
    conditions = [f"{label.lower()}!=*"] * _is_vacant(scene, label)
    for other in (displaced := _displaced(scene, role)):
        unit = scene.window.structure.covering(other.start, other.end)
        if (other.start, other.end) == (start, end):
            conditions += [f"{other.label.lower()}=?role"] * (not is_function)
        elif unit:
            conditions.append(f"{other.label.lower()}.string={value(unit.string)}")
    if not displaced:
        conditions.append("role.leaf!=?role.content")
    return [f"?word {' '.join(conditions)}"] if conditions else []


def _valency(scene: Scene, path: str) -> str:
    """A verb's subject may have one role with an object, and another without."""
    if path != "subject" or scene.word.syn_class != "v":
        return ""
    return " object=*" if "object" in scene.word.features else " object!=*"


def _tells(unit: Unit) -> bool:
    """Whether its head word singles it out. A pronoun or "would" goes with any frame."""
    return unit.content.syn_class not in (*UNTELLING, *_GRAMMATICAL)


def _after_idiom(scene: Scene, unit: Unit) -> tuple[str, str, str] | None:
    """In "kept tabs on her", the parser may hang the last phrase from the verb or from the noun."""
    predicate = scene.example.predicate
    if not (Idiom(scene).fixed and unit.marker and unit.start == predicate.end):
        return None
    path = "word-after." * (predicate.end - predicate.start)
    phrase = f"a phrase with '{unit.marker}' right after the idiom"
    return unit.marker, phrase, f"{path}parent=?role ?role marker={value(unit.marker)}"


def _by_function(scene: Scene, path: str, unit: Unit) -> tuple[str, str, str] | None:
    """The rung for any phrase in this function, or for any there with this marker."""
    reach = f"{path}=?role"
    if path == "subject" and scene.word.syn_class == "v":
        has_object = "object" in scene.word.features
        phrase = f"the subject of a clause with{'' if has_object else 'out'} an object"
        return path, phrase, reach + _valency(scene, path)
    if path.removesuffix(".pronoun") in FUNCTIONS and not (unit.marker and path != "subject"):
        return path, f"the {path.replace('.', ' ')}", reach
    if path in _INSIDE and not unit.marker and (whole := unit.parent):
        function, _, side = path.partition(".")
        own = "" if whole.marker else "last."
        if marker := whole.marker or whole.children[-1].marker:
            conditions = f"{function}=?whole ?whole {own}marker={value(marker)} {side}=?role"
            phrase = f"what stands {'after' if whole.marker else 'before'} '{marker}'"
            return f"{function}-{marker}", phrase, conditions
    if unit.marker and path.count(".") < 2:
        if ("ARGM-TMP", unit.start, unit.end) not in placed(scene.found):
            reach += " argm-tmp!=?role"  # a lesson on "in Rome" says nothing of "in May"
        name = f"{path}-{unit.marker}" if path in FUNCTIONS else unit.marker
        return name, f"a phrase with '{unit.marker}'", f"{reach} ?role marker={value(unit.marker)}"
    return None


def _joining(scene: Scene, role: Placed) -> Iterator[Rung]:
    """For words that are no phrase of the tree: a new unit, from their first part to their last."""
    structure, (_, start, end) = scene.window.structure, role
    inside = [unit for unit in structure.root.subtree() if start <= unit.start < unit.end <= end]
    if start < structure.root.start or end > structure.root.end:
        return
    first, last = inside[0], next(unit for unit in inside if unit.end == end)
    name, more = f"{first.content.lemma}-{last.content.lemma}", " ?role part+=?first part+=?last"
    ways = [way(scene.word, part.start, part.end) for part in (first, last)]
    if first.marker and last.marker and all(found and found[0] == "oblique" for found in ways):
        lines = [
            f"?word oblique=?first ?first marker={value(first.marker)} after=?last",
            f"?last marker={value(last.marker)}",
        ]
        phrase = f"a phrase with '{first.marker}', joined to one with '{last.marker}',"
        yield Rung(f"{first.marker}-{last.marker}", phrase, lines, more, scene.frequency // SHARE)
    for forking in (True, False):
        conditions = []
        for variable, part in (("?first", first), ("?last", last)):
            path, unit = way(scene.word, part.start, part.end, forking) or ("self", part)
            told = f"{variable} {the_head(unit)}" if forking else _string(variable, unit)
            conditions.append(f"?word {path}={variable} {told}")
        phrase = f"all from {described(first)} to {described(last)}"
        is_vague = forking and not (_tells(first) or _tells(last))
        yield Rung(name, phrase, conditions, more, scene.frequency // SHARE * is_vague)
    for lines, words in surroundings(scene.word):
        yield Rung(name, f"{phrase}, in '{words}',", [*conditions, *lines], more)


def _taking(scene: Scene, role: Placed) -> Iterator[Rung]:
    """Why a phrase is no role mostly lies in the words before the predicate, so those must fit."""
    label, start, end = role
    name, phrase, conditions = "here", "a phrase", [f"?word {label.lower()}=?role"]
    if unit := scene.window.structure.covering(start, end):
        against = max(_against(scene, role), 0 if _tells(unit) else RARE + 1)
        name, head = unit.content.lemma, f"?role {the_head(unit)}"
        yield Rung(name, described(unit), [*conditions, head], "", against)
        phrase, conditions = f"'{unit.string}'", [*conditions, _string("?role", unit)]
    for lines, words in surroundings(scene.word, least=2):
        yield Rung(name, f"{phrase}, in '{words}',", conditions + lines)


def _string(variable: str, unit: Unit) -> str:
    return f"{variable} string={value(unit.string)}"
