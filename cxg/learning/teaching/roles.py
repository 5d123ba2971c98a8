"""Changes that give a phrase its role, or take a wrong one away.

Each is a construction that revises the winning frame. They come from the widest to the narrowest:
any phrase with that function, one with that head word, just those words, and just there.
"""

from collections.abc import Iterator

from cxg.fcg.units import Unit
from cxg.frames import CORE
from cxg.grammar.text.sets import OVERRIDES
from cxg.learning.teaching.conditions import described, surroundings, the_head, the_word, value, way
from cxg.learning.teaching.scene import BARE_FUNCTIONS, FUNCTIONS, Candidate, Placed, Scene, placed

WELL_ATTESTED = 10  # against what learning saw more often, one example is only an exception
_INSIDE = ("oblique.last", "object.first")  # "of [the dog]", and "[the water] with plankton"

Rung = tuple[str, str, list[str], str]  # its name, its phrase in words, conditions, more merges


def role_changes(scene: Scene) -> Iterator[Candidate]:
    """Those for one fault: a missing role first, since giving it may displace wrong ones."""
    assert scene.wanted
    roleset, faults, wanted = scene.wanted.roleset, scene.faults, placed(scene.wanted)
    fault = min(faults, key=lambda role: (role not in wanted, role[0] not in CORE, role[1:]))
    label, missing = fault[0], fault in wanted
    operator = "-=" if not missing else ":=" if label in CORE else "+="
    anchor = f"{the_word(scene.word)} roleset={value(roleset.lower())}"

    def works(after: Scene) -> bool:
        return after.has_sense and after.faults <= faults - {fault}

    for name, phrase, conditions, more in (_giving if missing else _taking)(scene, fault):
        learned = f"With {roleset}, {phrase} is {'' if missing else 'not '}{label}"
        name = f"{roleset}:{'' if missing else 'no-'}{label.lower()}-{name}"
        merges = f"?word {label.lower()}{operator}?role{more}"
        change = scene.written("construction", name, learned, [anchor, *conditions], merges)
        yield change, works
        # A later construction may supply a role of its own, so try having the last word.
        statement = change.statement.replace("\n", f" set={OVERRIDES}\n", 1)
        yield change._replace(statement=statement), works


def _giving(scene: Scene, role: Placed) -> Iterator[Rung]:
    label, start, end = role
    if not (found := way(scene.word, start, end)):
        yield from _joining(scene, start, end)
        return
    path, unit = found
    reach, follows = f"?word {path}=?role", ""
    if label in CORE and path in BARE_FUNCTIONS and scene.word.syn_class == "v":
        pronouns = {(f"R-{label}", each.start, each.end) for each in unit.values("pronoun")}
        follows = f" r-{label.lower()}+=?role.pronoun" * (pronouns <= placed(scene.wanted))
    if label.removeprefix("R-") in CORE and (wide := _by_function(scene, path, unit)):
        name, phrase, conditions = wide
        earlier = f"{scene.found and scene.found.roleset}:{label.lower()}-{name}"
        is_second = any(n.startswith(earlier) for n in scene.grammar.inventory)
        if is_second or not _is_exception(scene, unit):
            yield name, phrase, [f"?word {conditions}"], follows

    name = "-".join(filter(None, [path if path in FUNCTIONS else "", unit.marker]))
    kind = "" if path in FUNCTIONS else f"class={value(unit.syn_class)} "
    phrase = f"the {path if path in FUNCTIONS else 'phrase'} {described(unit)}"
    name = f"{name}-{unit.content.lemma}".lstrip("-")
    yield name, phrase, [reach, f"?role {kind}{the_head(unit)}"], follows
    if found := way(scene.word, start, end, forking=False):
        yield from _exactly(scene, name, [f"?word {found[0]}=?role", _string("?role", unit)], unit)


def _by_function(scene: Scene, path: str, unit: Unit) -> tuple[str, str, str] | None:
    """The rung for any phrase in this function, or for any there with this marker."""
    reach = f"{path}=?role"
    if path == "subject" and scene.word.syn_class == "v":
        has_object = "object" in scene.word.features
        phrase = f"the subject of a clause with{'' if has_object else 'out'} an object"
        return path, phrase, f"{reach} object{'=' if has_object else '!='}*"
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


def _is_exception(scene: Scene, unit: Unit) -> bool:
    """Whether learning often saw the sense with the core role that the phrase now has."""
    roles = [role for role in scene.found.roles if role.label in CORE] if scene.found else []
    same = [role for role in roles if (role.start, role.end) == (unit.start, unit.end)]
    return any(scene.times_seen(role.construction) > WELL_ATTESTED for role in same)


def _joining(scene: Scene, start: int, end: int) -> Iterator[Rung]:
    """For words that are no phrase of the tree: a new unit, from their first part to their last."""
    structure = scene.window.structure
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
        yield f"{first.marker}-{last.marker}", phrase, lines, more
    for forking in (True, False):
        conditions = []
        for variable, part in (("?first", first), ("?last", last)):
            path, unit = way(scene.word, part.start, part.end, forking) or ("self", part)
            told = f"{variable} {the_head(unit)}" if forking else _string(variable, unit)
            conditions.append(f"?word {path}={variable} {told}")
        phrase = f"all from {described(first)} to {described(last)}"
        yield name, phrase, conditions, more
    for lines, words in surroundings(scene.word):
        yield name, f"{phrase}, in '{words}',", [*conditions, *lines], more


def _taking(scene: Scene, role: Placed) -> Iterator[Rung]:
    label, start, end = role
    reach = f"?word {label.lower()}=?role"
    if unit := scene.window.structure.covering(start, end):
        name = unit.content.lemma
        yield name, described(unit), [reach, f"?role {the_head(unit)}"], ""
        yield from _exactly(scene, name, [reach, _string("?role", unit)], unit)
    for lines, words in surroundings(scene.word):
        yield "here", f"a phrase of '{words}'", [reach, *lines], ""


def _exactly(scene: Scene, name: str, conditions: list[str], unit: Unit) -> Iterator[Rung]:
    yield name, f"'{unit.string}'", conditions, ""
    for lines, words in surroundings(scene.word):
        yield name, f"'{unit.string}', in '{words}',", [*conditions, *lines], ""


def _string(variable: str, unit: Unit) -> str:
    return f"{variable} string={value(unit.string)}"
