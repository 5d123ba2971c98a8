"""Join the teacher's labels to their text, as a model-labelled corpus for the grammar.

Reads build/labels, which docs/parser.md makes, and writes build/labelled.gold_conll.xz.
"""

import os
from pathlib import Path

from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.parser import labels
from cxg.parser.texts import read_texts

BUILD = Path(__file__).parent.parent / "build"

texts = read_texts([Path(os.environ["CXG_CORPORA"]) / "text"], "lines")
# In turn from each file, so that every fold of the learner has every genre.
lines = sorted((at / len(own), line) for own in texts.values() for at, line in enumerate(own))
found = labels.read_folder(BUILD / "labels")
keyed = {labels.key(each.tokens): each for each in (tokenise(line) for _, line in lines)}
golds = [labels.from_line(found[key], each) for key, each in keyed.items() if key in found]
write_corpus(golds, BUILD / "labelled.gold_conll.xz")
print(f"{sum(len(gold.frames) for gold in golds):,} frames in {len(golds):,} sentences")
