"""The batches of an epoch: a share of each corpus, some of it rewritten, in random order."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

from cxg.parser.pieces import WINDOW
from cxg.parser.training.copies import cropped, recased, reworded
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.settings import Settings
from cxg.parser.training.verb_swaps import VerbSwaps

SAMPLE = 8
SWAPS = 10  # times as many sentences as are reworded are tried for a copy with other verbs
RARE = 5  # a roleset is rare if the sentences with trees have it fewer times


class Mixture:
    """`size` counts an example's pieces. A corpus goes on where the last epoch left it."""

    def __init__(
        self, corpora: Sequence[Corpus], settings: Settings, size: Callable[[Example], int]
    ) -> None:
        self.settings, self.size = settings, size
        chance = Random(settings.seed)
        corpora = _trimmed(corpora, chance) if settings.trim else corpora
        self.corpora = [Corpus(chance.sample(each, len(each)), weight) for each, weight in corpora]
        self._swap = VerbSwaps([example for each, _ in corpora for example in each])

    def sample(self) -> list[Example]:
        """A few examples of each corpus, and always the same."""
        fitting = ((e for e in each if self.size(e) <= WINDOW) for each, _ in self.corpora)
        return [example for each in fitting for example in islice(each, SAMPLE)]

    def batches(self, epoch: int) -> list[list[Example]]:
        """The same for the same epoch, whatever was asked for before."""
        settings, chance = self.settings, Random(f"{self.settings.seed} {epoch}")
        drawn = [
            examples[place % len(examples)]
            for examples, weight in self.corpora
            for place in range(*(round(e * weight * len(examples)) for e in (epoch, epoch + 1)))
        ]
        share = SWAPS * settings.reworded
        drawn += [c for e in drawn if chance.random() < share and (c := self._swap(e, chance))]
        chance.shuffle(drawn)
        batches: list[list[Example]] = []
        room = 0
        for example in drawn:
            if chance.random() < settings.reworded:
                example = reworded(example, chance)
            if chance.random() < settings.recased:
                example = recased(example, chance)
            if (size := self.size(example)) <= WINDOW:
                if room <= 0:
                    batches.append([])
                    room = settings.batch
                batches[-1].append(example)
                room -= size
        return batches


def _trimmed(corpora: Sequence[Corpus], chance: Random) -> list[Corpus]:
    """A sentence without a tree costs many pieces for one frame, so it has to earn them."""
    golds = [example.gold for corpus in corpora for example in corpus.examples]
    counts = Counter(frame.roleset for gold in golds if gold.sentence.tree for frame in gold)

    def earns(example: Example) -> bool:
        gold = example.gold
        return bool(gold.sentence.tree) or any(counts[frame.roleset] < RARE for frame in gold)

    return [Corpus([cropped(e, chance) for e in each if earns(e)], w) for each, w in corpora]
