"""Show that a noun for a thing evokes no frame, though it may be a verb too, as "plug" may.

The corpora have such a noun mostly as an event, since that is what the frame files give examples
of. So it is put in the place of a plain noun of the same kind, in short model-labelled sentences.
WordNet's counts of senses give the kind. Writes build/things.gold_conll.xz.
"""

import os
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from random import Random

import lemminflect
from nltk.corpus import wordnet

from cxg.corpus import frame_files, read_corpus, write_corpus
from cxg.english.text import tokenise
from cxg.english.words import lemma
from cxg.parser import labels
from cxg.parser.texts import read_texts
from cxg.parser.training.copies import rewritten

CORPORA = Path(os.environ["CXG_CORPORA"])
BUILD = Path(__file__).parent.parent / "build"

THINGS = {f"noun.{kind}" for kind in ("artifact", "animal", "body", "food", "object", "substance")}
NOUNS = ("NN", "NNS")
LONGEST = 12  # words
COPIES = 24  # for each noun
OFTEN, ALWAYS = 0.4, 0.9  # of a noun's uses
UNSEEN = 1.5  # uses of another kind, so that one or two prove nothing
SETTLED = 5  # frames of a noun in the treebank, which then has the last word on it


@cache
def kind(noun, share):
    """Its commonest sort, if that is a thing and has over this share, and whether it takes "an"."""
    uses = Counter()
    for each in wordnet.lemmas(noun, "n"):
        uses[each.synset().lexname()] += each.count()
    sort, count = max(uses.items(), key=lambda each: each[1], default=("", 0))
    return sort in THINGS and count > share * (uses.total() + UNSEEN) and (sort, noun[0] in "aeiou")


rolesets = frame_files.load(CORPORA / "frames/propbank-frames-3.4.tar.xz")
verbs = {word for each in rolesets.values() for word, own in each.aliases if own == "v"}
framed = Counter(
    lemma(gold.tokens[at], tag)
    for gold in read_corpus(CORPORA / "ewt/train.gold_conll.xz")
    for at in (frame.evoking_token for frame in gold)
    if (tag := gold.sentence.tree.tags[at]) in NOUNS
)
evoking = {word for each in rolesets.values() for word, own in each.aliases if own == "n"}
evoking.update(framed)
guests = sorted(noun for noun in evoking & verbs if kind(noun, OFTEN) and framed[noun] < SETTLED)

texts = read_texts([BUILD / "text"], "lines")
short = (tokenise(line) for own in texts.values() for line in own if len(line.split()) <= LONGEST)
keyed, lines = {labels.key(s.tokens): s for s in short}, labels.read_folder(BUILD / "labels")
examples = [labels.from_line(lines[key], keyed[key]) for key in keyed if key in lines]
places = defaultdict(list)
for example in examples:
    gold, tags = example.gold, (*example.gold.sentence.tree.tags, "")
    for at in sorted({*range(len(gold.tokens))} - {frame.evoking_token for frame in gold}):
        if tags[at] in NOUNS and tags[at + 1] not in NOUNS and gold.tokens[at].islower():
            noun = lemma(gold.tokens[at], tags[at])
            if noun not in evoking and (own := kind(noun, ALWAYS)):
                places[own].append((example, at, tags[at]))

chance = Random(0)
copies = [
    rewritten(example, {at: lemminflect.getInflection(noun, tag)[0]}).gold
    for noun in guests
    for example, at, tag in chance.choices(places[kind(noun, OFTEN)], k=COPIES)
]
chance.shuffle(copies)
write_corpus(copies, BUILD / "things.gold_conll.xz")
print(f"{len(copies):,} sentences for {len(guests)} nouns")
