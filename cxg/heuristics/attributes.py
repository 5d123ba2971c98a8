"""The attributes of predicates, units and paths that the learned heuristic's features combine.

Each function gives values in the order of the names above it. "" is a value that can't be known,
such as a skeleton's word, and voids the features that use it.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby

from cxg.corpus.frame_files import Roleset
from cxg.fcg.forms import Leg
from cxg.fcg.units import InitialStructure, Unit

NONE = "none"
CLAUSES = ("s", "sq", "sinv")
_STEPS = (1, 2, 3, 5, 8, 13, 21)
_RANGES = ("0", "1", "2", "3-4", "5-7", "8-12", "13-20", "over 20")
_UNTELLING = ("punct", "advp", "adv", "intj", "prn", "edited")
_EDGE = Unit(NONE, NONE, -1, -1)
_EDGE.word = _EDGE.lemma = NONE


def amount(number: int) -> str:
    return _RANGES[bisect(_STEPS, number)]


def _shape(units: Sequence[Unit], marked: Unit | None = None) -> str:
    """The classes of sister units, leaving out those that say little about the structure."""
    classes = [
        "_" if unit is marked else unit.syn_class
        for unit in units
        if unit is marked or unit.syn_class not in _UNTELLING
    ]
    return " ".join(classes[:6]) or NONE


def _subject(clause: Unit, before: int) -> Unit | None:
    if clause.syn_class in CLAUSES:
        for child in reversed(clause.children):
            if child.end <= before and child.syn_class == "np":
                return child
    return None


PREDICATE = (
    *("lemma", "predicate word", "predicate tag", "voice", "sisters", "complements"),
    *("parent", "governor", "subject", "object", "object tag", "next phrase", "next head"),
    *("first preposition", "second preposition", "particle", "previous word", "next word"),
    *("previous tag", "next tag", "second next word", "ending", "corpus"),
)


def predicate_values(structure: InitialStructure, word: Unit) -> list[str]:
    if word in structure.contexts:
        return structure.contexts[word]
    parent = word.parent or _EDGE
    later = [unit for unit in parent.children if unit.start > word.start]
    if (
        word.syn_class != "v"
        and not later
        and parent.parent
        and parent.parent.label == parent.label
    ):
        later = [unit for unit in parent.parent.children if unit.start > word.start]
    later = [
        unit for unit in later if unit.syn_class not in _UNTELLING and unit is not word.particle
    ]
    markers = [unit.marker for unit in later if unit.syn_class == "pp"] + [NONE, NONE]
    objects = [unit for unit in later if unit.slot_class == "np"]
    following = later[0] if later else _EDGE
    kind = following.syn_class
    if kind in ("s", "vp", "sbar"):
        kind = f"{kind} {following.children[0].label} {following.head.label}"
    subject = governor = None
    above: Unit | None = parent
    while above and not (subject and governor):
        subject = subject or _subject(above, word.start)
        if not governor and above.syn_class in ("vp", "pp") and above.head.start < word.start:
            governor = above.head
        above = above.parent
    before, after, second = (structure.word_at(word.start + i) or _EDGE for i in (-1, 1, 2))
    thing = objects[-1].head if objects else _EDGE
    values = structure.contexts[word] = [
        *(word.lemma, word.word, word.label),
        (parent.voice or "attributive") if word.syn_class == "v" else word.syn_class,
        _shape(parent.children, word),
        _shape(later),
        f"{parent.syn_class} in {(parent.parent or _EDGE).syn_class}",
        *((governor or _EDGE).lemma, (subject or _EDGE).head.lemma, thing.lemma, thing.label),
        *(kind, following.head.lemma, markers[0], markers[1]),
        word.particle.lemma if word.particle else NONE,
        *(before.lemma, after.lemma, before.label, after.label, second.lemma),
        *(word.word and word.lemma[-3:], "" if word.word else "skeleton"),
    ]
    return values


ROLESET = (
    *("roleset", "defined roles", "ARG0 function", "ARG1 function", "ARG2 function"),
    *("ARG3 function", "ARG2 description", "ARG3 description", "ARG1 description"),
    "sense number",
)


def roleset_values(name: str, roleset: Roleset | None) -> list[str]:
    number = name.rpartition(".")[2]
    if roleset is None:
        return [name, *[""] * (len(ROLESET) - 2), number]
    defined = " ".join(sorted(label for label in roleset.roles if "ARGM" not in label)) or NONE
    functions = [roleset.functions.get(f"ARG{n}", "undefined") or NONE for n in range(4)]
    described = [roleset.roles.get(f"ARG{n}", "undefined").lower().split(",")[0] for n in (2, 3, 1)]
    return [name, defined, *functions, *described, number]


UNIT = (
    *("class", "head", "head tag", "marker", "inner head", "inner tag", "first word", "last word"),
    *("first tag", "children", "length", "left sister", "right sister", "rank", "word before"),
    *("word after", "inner ending"),
)


def unit_values(structure: InitialStructure, unit: Unit) -> list[str]:
    head, offset = unit.head, structure.root.start
    first, last = structure.words[unit.start - offset], structure.words[unit.end - 1 - offset]
    marker, inner = unit.syn_class, head
    if unit.syn_class in ("pp", "sbar", "s", "whpp"):
        marker = unit.marker or (unit.syn_class if first.word else "")
        if unit.syn_class == "pp":
            inner = unit.children[-1].head
    left = right = _EDGE
    rank = alike = 0
    for sister in unit.parent.children if unit.parent else ():
        if sister.end <= unit.start:
            left = sister
            rank += sister.slot_class == unit.slot_class
        elif sister.start >= unit.end:
            right = sister if right is _EDGE else right
            alike += sister.slot_class == unit.slot_class
    return [
        *(unit.label, head.lemma, head.label, marker, inner.lemma, inner.label),
        *(first.word, last.word, first.label, _shape(unit.children), amount(unit.end - unit.start)),
        *(left.label, right.label, f"{min(rank, 3) + 1} of {min(rank + alike, 3) + 1}"),
        (structure.word_at(unit.start - 1) or _EDGE).lemma,
        (structure.word_at(unit.end) or _EDGE).lemma,
        inner.word[-3:] if inner.label != "CD" else f"{len(inner.word)} digits" * bool(inner.word),
    ]


PATH = ("path", "short path", "side")


def path_values(leg: Leg) -> list[str]:
    down = ("↙" if leg.leftward else "↘") + "↓".join(leg.downs)
    short = [*leg.ups[:2], *(syn_class for syn_class, _ in groupby(leg.ups[2:]))]
    if len(short) > 3 and short[2] == "vp":
        del short[2]
    side = "left" if leg.leftward else "right"
    return ["↑".join(leg.ups) + down, "↑".join(short) + down, side]


TURN = ("closer subject", "turn", "controller", "way up")


def turn_values(word: Unit, heights: set[int]) -> dict[int, list[str]]:
    """For units at these heights above the predicate: what is on the way, and how they branch."""
    rows, below = {}, word
    subjects, controller, seen = 0, NONE, set[str]()
    for height in range(max(heights, default=-1) + 1):
        above = below.parent or _EDGE
        way = " ".join(sorted(seen)) if seen else NONE
        for child in above.children if height else ():
            if child.syn_class == "cc":
                seen.add("coordination")
            elif child.start >= below.start:
                continue
            elif child.syn_class in ("whnp", "whadvp", "whpp", "in"):
                seen.add(child.syn_class)
            elif child.syn_class in ("v", "n", "adj") and below.syn_class != "vp":
                controller = child.lemma
                seen.add(f"under {above.slot_class}")
            elif child.syn_class == "np" and above.syn_class == "vp":
                seen.add("object")
        if height in heights:
            rows[height] = [str(min(subjects, 2)), _shape(above.children, below), controller, way]
        subjects += _subject(above, word.start) is not None
        below = above
    return rows
