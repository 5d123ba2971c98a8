"""The batches of an epoch: a share of each corpus, some of it rewritten, in random order."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

from cxg.english.text import tokenise
from cxg.parser.pieces import WINDOW
from cxg.parser.training.copies import cropped, recased, reworded
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.settings import Settings
from cxg.parser.training.verb_swaps import VerbSwaps

Drawn = list[Example | str]  # text is tokenised only when its turn comes, since there is much

SAMPLE = 8
LETTERS_A_PIECE = 4
SWAPS = 10  # times as many sentences as are reworded are tried for a copy with other verbs
RARE = 5  # a roleset is rare if the sentences with trees have it fewer times


class Mixture:
    """`size` counts an example's pieces. A corpus goes on where the last epoch left it.

    An epoch also has each sentence of the `text` once, with nothing known of it.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        settings: Settings,
        size: Callable[[Example], int],
        text: Sequence[str] = (),
    ) -> None:
        self.settings, self.size = settings, size
        chance = Random(settings.seed)
        corpora = _trimmed(corpora, chance) if settings.trim else corpora
        self.corpora = [Corpus(chance.sample(each, len(each)), weight) for each, weight in corpora]
        self._swap = VerbSwaps([example for each, _ in corpora for example in each])
        self._sized = [([(e, size(e)) for e in each], weight) for each, weight in self.corpora]
        self._text = text

    def sample(self) -> list[Example]:
        """A few examples of each corpus and of the text, and always the same."""
        sources = [*(each for each, _ in self.corpora), map(_example, self._text)]
        return [e for each in sources for e in islice(filter(self._fits, each), SAMPLE)]

    def batches(self, epoch: int) -> list[Drawn]:
        """The same for the same epoch, whatever was asked for before."""
        drawn: list[tuple[Example | str, int]] = [
            sized[place % len(sized)]
            for sized, weight in self._sized
            for place in range(*(round(e * weight * len(sized)) for e in (epoch, epoch + 1)))
        ]
        drawn += [(line, 2 + len(line) // LETTERS_A_PIECE) for line in self._text]
        Random(f"{self.settings.seed} {epoch}").shuffle(drawn)
        batches: list[Drawn] = []
        room = 0
        for each, size in drawn:
            if size <= WINDOW:
                if room <= 0:
                    batches.append([])
                    room = self.settings.batch
                batches[-1].append(each)
                room -= size
        return batches

    def examples(self, batch: Drawn, chance: Random) -> list[Example]:
        """A batch's examples, some of them rewritten, and some copies with other verbs."""
        settings, drawn, found = self.settings, [*map(_example, batch)], list[Example]()
        share = SWAPS * settings.reworded
        drawn += [c for e in drawn if chance.random() < share and (c := self._swap(e, chance))]
        for example in drawn:
            copy = reworded(example, chance) if chance.random() < settings.reworded else example
            copy = recased(copy, chance) if chance.random() < settings.recased else copy
            found += islice(filter(self._fits, (copy, example)), 1)
        return found

    def _fits(self, example: Example) -> bool:
        return bool(example.gold.tokens) and self.size(example) <= WINDOW


def _example(drawn: Example | str) -> Example:
    return Example.bare(tokenise(drawn).tokens) if isinstance(drawn, str) else drawn


def _trimmed(corpora: Sequence[Corpus], chance: Random) -> list[Corpus]:
    """A sentence without a tree costs many pieces for one frame, so it has to earn them."""
    golds = [example.gold for corpus in corpora for example in corpus.examples]
    counts = Counter(frame.roleset for gold in golds if gold.sentence.tree for frame in gold)

    def earns(example: Example) -> bool:
        gold = example.gold
        return bool(gold.sentence.tree) or any(counts[frame.roleset] < RARE for frame in gold)

    return [Corpus([cropped(e, chance) for e in each if earns(e)], w) for each, w in corpora]
