"""The attributes of a unit that may fill a role, whatever the predicate."""

from cxg.fcg.units import InitialStructure, Unit
from cxg.heuristics.attributes.values import NO_UNIT, Attributes, amount, blank, shape


def of_unit(structure: InitialStructure, unit: Unit) -> Attributes:
    """Its words, its shape and its neighbours. The inner head of "to the shop" is "shop"."""
    head, offset = unit.head, structure.root.start
    first, last = structure.words[unit.start - offset], structure.words[unit.end - 1 - offset]
    marker, inner = unit.syn_class, head
    if unit.syn_class in ("pp", "sbar", "s", "whpp"):
        marker = unit.marker or (unit.syn_class if first.word else "")
        if unit.syn_class == "pp":
            inner = unit.children[-1].head
    left = right = NO_UNIT
    alike_before = alike_after = 0
    for sister in unit.parent.children if unit.parent else ():
        if sister.end <= unit.start:
            left = sister
            alike_before += sister.slot_class == unit.slot_class
        elif sister.start >= unit.end:
            right = sister if right is NO_UNIT else right
            alike_after += sister.slot_class == unit.slot_class
    is_number = inner.label == "CD" and inner.word
    return {
        "class": unit.label,
        "near miss": "yes" if unit.is_near_miss else "",
        "children": shape(unit.children),
        "length": amount(unit.end - unit.start),
        "marker": marker,
        "head": head.lemma,
        "head tag": head.label,
        "inner head": inner.lemma,
        "inner tag": inner.label,
        "inner ending": f"{len(inner.word)} digits" if is_number else inner.word[-3:],
        "first word": first.word,
        "first tag": first.label,
        "last word": last.word,
        "left sister": left.label,
        "right sister": right.label,
        "rank": f"{min(alike_before, 3) + 1} of {min(alike_before + alike_after, 3) + 1}",
        "word before": (structure.word_at(unit.start - 1) or NO_UNIT).lemma,
        "word after": (structure.word_at(unit.end) or NO_UNIT).lemma,
    }


UNIT = tuple(of_unit(*blank()))
