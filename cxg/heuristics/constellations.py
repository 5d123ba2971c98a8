"""What a constellation adds to a frame: more, the more often the corpora show it for that sense."""

import math
from collections.abc import Iterable
from functools import cache

from cxg.fcg.constructions import Construction
from cxg.fcg.network import CategorialNetwork

FREQUENCY = "the constellation's frequency"
LINK = "its frequency with this sense"


class ConstellationScores:
    """A weighted sum of two log counts, beside the construction's own weight."""

    def __init__(
        self,
        constellations: Iterable[Construction],
        network: CategorialNetwork,
        per_frequency: float,
        per_link: float,
    ) -> None:
        self._network, self._per_frequency, self._per_link = network, per_frequency, per_link
        self._constellations = {c.category: c for c in constellations}
        unlinked = [0.0, *[self.score(c, 0) for c in self._constellations.values()]]
        self._extremes = [max(unlinked), min(unlinked)]
        self.bounds = cache(self._bounds)

    def terms(self, constellation: Construction, link: int) -> dict[str, float]:
        """The learned parts of a score, by name."""
        return {
            FREQUENCY: self._per_frequency * math.log1p(constellation.frequency),
            LINK: self._per_link * math.log1p(link),
        }

    def score(self, constellation: Construction, link: int) -> float:
        """Its score for a sense to which its link weighs this much."""
        frequency = self._per_frequency * math.log1p(constellation.frequency)
        return constellation.weight + (frequency + self._per_link * math.log1p(link))

    def _bounds(self, sense: str) -> tuple[float, float]:
        """The most and the least that any constellation, or none, scores for a sense."""
        links, known = self._network.neighbours(sense).items(), self._constellations
        scores = self._extremes + [self.score(known[c], n) for c, n in links if c in known]
        return max(scores), min(scores)
