"""Other readings of a word: the word under the tag that the parser found second best.

They are only for a learned heuristic whose `takes_readings` is true. That one makes them pay for
the parser's doubt, and any other would take them for free.
"""

from cxg.english.words import lemma
from cxg.fcg.units import InitialStructure, Unit

MAY_BE = "may-be"  # the feature that tells constructions the class of a word's second reading
LEAST_ODDS = -5.0  # of the second tag against the best
_EVOKING = {"VB": "v", "JJ": "adj", "NN": "n"}  # by how their tags start; NNP is a name


class Reading(Unit):
    """A word under another class. It shares its parent with the `first` reading."""

    __slots__ = ("first", "odds")

    def __init__(self, first: Unit, tag: str, odds: float) -> None:
        super().__init__(tag, _EVOKING[tag[:2]], first.start, first.end)
        self.first, self.odds = first, odds
        self.parent, self.word, self.lemma = first.parent, first.word, lemma(first.word, tag)


def readings(structure: InitialStructure) -> list[Reading]:
    """An extra unit for each word that may well be of another class, and so evoke a frame."""
    if structure.vectors is None:
        return []
    return [
        Reading(word, tag, odds)
        for word, (tag, odds) in zip(structure.words, structure.vectors.second_tags(), strict=True)
        if odds > LEAST_ODDS
        and _EVOKING.get(tag[:2], word.syn_class) != word.syn_class
        and not tag.startswith("NNP")
    ]
