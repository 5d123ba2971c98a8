"""Join the teacher's labels to their text, as a model-labelled corpus for the grammar.

Only the frames of ambiguous words are kept, and a few of each roleset, since the treebanks know the
common senses better. Writes build/taught.gold_conll.xz. All frames show prepositions, and go into
build/labelled.gold_conll.xz.
"""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.parser import labels
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import load_parser
from cxg.parser.texts import read_texts

HERE = Path(__file__).parent
MOST = 25  # frames of a roleset

lexicon, counts = load_parser("bundled").heads.lexicon, Counter()


def is_wanted(frame, words):
    """Whether the word has several rolesets, and this one has room for another frame."""
    if len(rolesets_of(words[frame.evoking_token], lexicon)) < 2:
        return False
    counts[frame.roleset] += 1
    return counts[frame.roleset] <= MOST


texts = read_texts([Path(os.environ["CXG_CORPORA"]) / "text"], "lines")
# In turn from each file, so that no genre takes all of a roleset's room.
lines = sorted((at / len(own), line) for own in texts.values() for at, line in enumerate(own))
found = labels.read_folder(HERE / "labels")
keyed = {labels.key(each.tokens): each for each in (tokenise(line) for _, line in lines)}
golds = [labels.from_line(found[key], each) for key, each in keyed.items() if key in found]
taught = [
    replace(gold, frames=frames)
    for gold in golds
    if (frames := tuple(frame for frame in gold if is_wanted(frame, gold.tokens)))
]
(HERE.parent / "build").mkdir(exist_ok=True)
write_corpus(taught, HERE.parent / "build" / "taught.gold_conll.xz")
write_corpus(golds, HERE.parent / "build" / "labelled.gold_conll.xz")
print(f"{sum(len(gold.frames) for gold in taught):,} frames in {len(taught):,} sentences")
