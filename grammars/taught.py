"""Join the teacher's labels to their text, as model-labelled corpora for the grammar.

Reads build/text and build/labels, which docs/parser.md makes. The running text goes to
build/labelled.gold_conll.xz, and the sentences that say most of senses to labelled-best beside it.
Its headlines, imperatives and general truths go to reworded.txt, as words for another teacher.
"""

import heapq
from collections import Counter
from pathlib import Path
from random import Random

from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.english.words import lemma
from cxg.parser import labels
from cxg.parser.texts import read_texts
from cxg.parser.training.copies import reworded
from cxg.parser.training.verb_swaps import VerbSwaps

BUILD = Path(__file__).parent.parent / "build"
LONGEST = 28  # words: a longer sentence seldom has enough in doubt to pay
BEST = 500_000  # words: more would make the grammar larger and slower
ENOUGH = 4  # uses of a lemma in a genre, after which another is worth half as much

lines = labels.read_folder(BUILD / "labels")
found = [
    (genre, labels.from_line(lines[key], sentence))
    for genre, own in read_texts([BUILD / "text"], "lines").items()
    for sentence in (tokenise(line) for line in own if len(line.split()) <= LONGEST)
    if (key := labels.key(sentence.tokens)) in lines
]
# A word that was put in may have kept another verb's preposition.
running = [each for genre, each in found if genre not in ("wordnet", "rare")]
write_corpus([each.gold for each in running], BUILD / "labelled.gold_conll.xz")

chance, ways = Random(0), (reworded, VerbSwaps(running))
copies = [c for each in running for way in ways if (c := way(each, chance)) not in (None, each)]
(BUILD / "reworded.txt").write_text("".join(f"{c.gold.text}\n" for c in copies), "utf-8")


def doubts(genre, example):
    """For each word with several senses or perhaps none, how far the teacher was from certain."""
    gold, chances, doubt = example.gold, example.chances, Counter()
    for at, *_, chance in (*chances.senses, *chances.evoking):
        doubt[genre, lemma(gold.tokens[at], gold.sentence.tree.tags[at])] += chance * (1 - chance)
    return doubt


doubted, taken = [doubts(*each) for each in found], Counter()


def worth(place):
    gain = sum(doubt**0.5 / (1 + taken[word] / ENOUGH) for word, doubt in doubted[place].items())
    return gain / (len(found[place][1].gold.tokens) + 5)


best, words = [], 0
waiting = sorted((-worth(place), place) for place in range(len(found)))
while waiting and words < BEST:
    _, place = heapq.heappop(waiting)
    if waiting and -worth(place) > waiting[0][0]:  # its lemmas have been taken since
        heapq.heappush(waiting, (-worth(place), place))
        continue
    best.append(found[place][1].gold)
    taken.update(doubted[place].keys())
    words += len(best[-1].tokens)
write_corpus(best, BUILD / "labelled-best.gold_conll.xz")
print(f"{len(best):,} of {len(found):,} sentences are the best")
