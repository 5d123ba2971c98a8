"""The attributes of a word that may evoke a frame."""

from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.attributes.values import (
    NO_UNIT,
    NONE,
    UNTELLING,
    Attributes,
    blank,
    shape,
    subject_in,
)
from cxg.heuristics.readings import Reading

# What the clause constructions call a predicate's dependents. A unit with two counts as the first.
FUNCTIONS = (
    *("subject", "object", "indirect-object", "predicative", "complement", "oblique"),
    *("surface-subject", "adjunct"),
)


def of_predicate(structure: InitialStructure, word: Unit) -> Attributes:
    """The word, its neighbours, and the phrases around it."""
    parent = word.parent or NO_UNIT
    tagged = word.first if isinstance(word, Reading) else word
    later = _complements(word, parent)
    following = later[0] if later else NO_UNIT
    phrases = [unit for unit in later if unit.syn_class == "pp"]
    markers = [*[unit.marker for unit in phrases], NONE, NONE]
    objects = [unit for unit in later if unit.slot_class == "np"]
    thing = objects[-1].head if objects else NO_UNIT
    subject, governor = _subject_and_governor(word, parent)
    before, after, second = (structure.word_at(word.start + i) or NO_UNIT for i in (-1, 1, 2))
    features = word.features
    return {
        "lemma": word.lemma,
        "predicate word": word.word,
        "predicate tag": word.label,
        "ending": word.word and word.lemma[-3:],
        "voice": (parent.voice or "attributive") if word.syn_class == "v" else word.syn_class,
        "particle": word.particle.lemma if word.particle else NONE,
        "likelier class": "" if tagged is word else tagged.syn_class,
        "corpus": "" if word.word else "skeleton",
        # In the tree.
        "sisters": shape(parent.children, tagged),
        "complements": shape(later),
        "parent": f"{parent.syn_class} in {(parent.parent or NO_UNIT).syn_class}",
        "governor": governor.lemma,
        "subject": subject.head.lemma,
        "object": thing.lemma,
        "object tag": thing.label,
        "next phrase": _kind(following),
        "next head": following.head.lemma,
        "first preposition": markers[0],
        "second preposition": markers[1],
        "prepositional object": phrases[0].children[-1].head.lemma if phrases else NONE,
        # In the sentence.
        "previous word": before.lemma,
        "previous tag": before.label,
        "next word": after.lemma,
        "next tag": after.label,
        "second next word": second.lemma,
        # From the clause constructions, which see through passives, relative clauses and control.
        "functions": " ".join([name for name in FUNCTIONS[:5] if name in features]) or NONE,
        "deep subject": _head_of(word, "subject"),
        "deep object": _head_of(word, "object"),
    }


def functions(word: Unit) -> dict[tuple[int, int], str]:
    """The function that each span has for a predicate."""
    features = word.features
    return {
        (unit.start, unit.end): name
        for name in reversed(FUNCTIONS)
        for unit in features.get(name, ())
        if isinstance(unit, Unit)
    }


def _head_of(word: Unit, function: str) -> str:
    units = word.features.get(function)
    return units[0].head.lemma if units and isinstance(units[0], Unit) else NONE


def _complements(word: Unit, parent: Unit) -> list[Unit]:
    """The telling units after a word. A noun's or adjective's may hang one level higher."""
    later = [unit for unit in parent.children if unit.start > word.start]
    above = parent.parent
    if word.syn_class != "v" and not later and above and above.label == parent.label:
        later = [unit for unit in above.children if unit.start > word.start]
    return [u for u in later if u.syn_class not in UNTELLING and u is not word.particle]


def _kind(unit: Unit) -> str:
    if unit.syn_class in ("s", "vp", "sbar"):
        return f"{unit.syn_class} {unit.children[0].label} {unit.head.label}"
    return unit.syn_class


def _subject_and_governor(word: Unit, above: Unit | None) -> tuple[Unit, Unit]:
    """The nearest subject above a word, and the verb or preposition that it stands under."""
    subject = governor = None
    while above and not (subject and governor):
        subject = subject or subject_in(above, word.start)
        if not governor and above.syn_class in ("vp", "pp") and above.head.start < word.start:
            governor = above.head
        above = above.parent
    return subject or NO_UNIT, governor or NO_UNIT


PREDICATE = tuple(of_predicate(*blank()))
