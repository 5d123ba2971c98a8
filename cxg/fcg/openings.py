"""The ways to open a word's frame: its steps up to the sense.

"have" has thirty senses, and most lose at once. Where they depend on nothing but the word, they are
listed once for all its occurrences, and steps are made only for those that the search follows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cxg.fcg.constructions import Construction
from cxg.fcg.steps import Step
from cxg.fcg.units import InitialStructure, Unit

Opening = tuple[Step, ...]
Pairs = tuple[tuple[str, str], ...]  # each the names of a lexical and a sense construction


class Outline(NamedTuple):
    """An opening, whatever the sentence."""

    lexical: Construction
    sense: Construction
    link: int  # the weight of that between them
    earlier: float  # what the steps before the sense score
    own: float  # and the sense itself, without the learned heuristic


class Menu:
    """The outlines of a word's openings, with columns of what ranks them."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self.outlines = outlines
        self.pairs: Pairs = tuple([(each.lexical.name, each.sense.name) for each in outlines])
        self.rolesets = [each.sense.roleset for each in outlines]
        self.rarities = [-each.sense.frequency for each in outlines]
        self.scores = np.array([(each.earlier, each.own) for each in outlines]).reshape(-1, 2)

    @classmethod
    def of(cls, openings: Sequence[Opening]) -> "Menu":
        """The menu of openings whose steps are there already."""
        outlines = []
        for *stem, sense in openings:
            earlier = sum([step.score for step in stem])
            constructions = stem[0].construction, sense.construction
            outlines.append(Outline(*constructions, sense.links[0], earlier, sense.score))
        return cls(outlines)


class SenseChoice(NamedTuple):
    """A word, and the ways in which it could evoke a frame."""

    structure: InitialStructure
    word: Unit
    candidates: Pairs
