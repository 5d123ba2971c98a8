"""Choose the text that the large teacher labels: sentences whose senses are in doubt or rare.

Takes the number of words to choose, and writes build/chosen/*.txt, each best first.
"""

import heapq
import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from cxg.corpus import read_corpus
from cxg.english.text import tokenise
from cxg.english.words import lemma
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.texts import read_texts

CORPORA = Path(os.environ["CXG_CORPORA"])
CHOSEN = Path(__file__).parent.parent / "build" / "chosen"

WORDS = int(sys.argv[1])
LONGEST = 32  # words: a longer sentence seldom has enough in doubt to pay
SOFTENING = 2.5  # the parser is surer of its senses than it should be
RARITY = 0.4  # the doubt about an ambiguous word that the treebank lacks, however sure the parser
ENOUGH = 25  # uses of a lemma, after which another is worth half as much
WORTH = {"recipes": 2.5, "everyday": 1.2, "medical": 1.3}  # far from the treebanks, or much asked

treebank = read_corpus(CORPORA / "ewt/train.gold_conll.xz")
annotated = Counter(frame.roleset for gold in treebank for frame in gold)


def doubts(words, parse):
    """For each word that may evoke a frame, its lemma and how likely the parser is to be wrong."""
    scorer = parse.vectors
    for at in np.flatnonzero(scorer.evokes > -4).tolist():
        evokes = 1 / (1 + np.exp(-scorer.evokes[at] / 1.5))
        every = rolesets_of(words[at], scorer.heads.lexicon)
        later = {"", *(word.lower() for word in words[at + 1 :])}
        names = [n for n in every if n.rpartition(".")[0].partition("_")[2].split("_")[0] in later]
        doubt = 0.5 * min(evokes, 1 - evokes) * bool(names)
        if len(names) > 1:
            scores = np.array(scorer.senses(at, names)) / SOFTENING
            unsure = 1 - 1 / np.exp(scores - scores.max()).sum()
            rare = RARITY / (1 + sum(annotated[name] for name in names) / 10)
            doubt += evokes * (unsure + rare)
        yield lemma(words[at], parse.tree.tags[at]), float(doubt)


texts = read_texts([CORPORA / "text"], "lines")
del texts["science"]  # it has sentences of CRAFT's dev and test sets
short = ((name, line) for name in texts for line in texts[name] if len(line.split()) <= LONGEST)
sentences = ((name, line, tokenise(line)) for name, line in short)
candidates = [
    (name, line, len(sentence.tokens), list(doubts(sentence.tokens, parses[0])))
    for (name, line, sentence), parses in parsed(load_parser("fast"), sentences, lambda s: s[2])
    if len(parses) == 1
]

taken = Counter()


def worth(place):
    """A sentence's doubt for each word that the teacher has to read."""
    name, _, length, found = candidates[place]
    gain = sum(doubt / (1 + taken[form] / ENOUGH) for form, doubt in found)
    return WORTH.get(name, 1) * gain / (length + 5)


chosen, words = {name: [] for name in texts}, 0
waiting = sorted((-worth(place), place) for place in range(len(candidates)))
while waiting and words < WORDS:
    _, place = heapq.heappop(waiting)
    if waiting and -worth(place) > waiting[0][0]:  # its lemmas have been taken since
        heapq.heappush(waiting, (-worth(place), place))
        continue
    name, line, length, found = candidates[place]
    chosen[name].append(line)
    taken.update(form for form, doubt in found if doubt > 0.05)
    words += length

CHOSEN.mkdir(parents=True, exist_ok=True)
for name, lines in chosen.items():
    (CHOSEN / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    print(f"{name}: {len(lines):,} of {len(texts[name]):,} sentences")
