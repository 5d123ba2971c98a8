"""The attributes of the way from a predicate to a unit."""

from itertools import groupby

from cxg.fcg.forms import Leg
from cxg.fcg.units import Unit
from cxg.heuristics.attributes.values import NO_UNIT, NONE, Attributes, blank, shape, subject_in
from cxg.heuristics.readings import Reading


def of_path(leg: Leg) -> Attributes:
    """The classes on the way. The short path leaves out auxiliaries' verb phrases, and repeats."""
    down = ("↙" if leg.leftward else "↘") + "↓".join(leg.downs)
    short = [*leg.ups[:2], *(syn_class for syn_class, _ in groupby(leg.ups[2:]))]
    if len(short) > 3 and short[2] == "vp":
        del short[2]
    return {
        "path": "↑".join(leg.ups) + down,
        "short path": "↑".join(short) + down,
        "side": "left" if leg.leftward else "right",
    }


def of_turns(word: Unit, heights: set[int]) -> dict[int, Attributes]:
    """For paths that turn down at these heights above a word's parent: what they pass."""
    turns, below = {}, word.first if isinstance(word, Reading) else word
    subjects, controller, passed = 0, NONE, set[str]()
    for height in range(max(heights, default=-1) + 1):
        above = below.parent or NO_UNIT
        way = " ".join(sorted(passed)) if passed else NONE
        for child in above.children if height else ():
            if child.syn_class == "cc":
                passed.add("coordination")
            elif child.start >= below.start:
                continue
            elif child.syn_class in ("whnp", "whadvp", "whpp", "in"):
                passed.add(child.syn_class)
            elif child.syn_class in ("v", "n", "adj") and below.syn_class != "vp":
                controller = child.lemma
                passed.add(f"under {above.slot_class}")
            elif child.syn_class == "np" and above.syn_class == "vp":
                passed.add("object")
        if height in heights:
            turns[height] = {
                "closer subject": str(min(subjects, 2)),
                "turn": shape(above.children, below),
                "controller": controller,
                "way up": way,
            }
        subjects += subject_in(above, word.start) is not None
        below = above
    return turns


PATH = tuple(of_path(Leg(0, (), False, ())))
TURN = tuple(of_turns(blank()[1], {0})[0])
