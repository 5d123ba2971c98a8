"""Join the teacher's labels to their text, as a model-labelled corpus for the grammar.

Writes build/labelled.gold_conll.xz.
"""

import os
from pathlib import Path

from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.parser import labels
from cxg.parser.texts import read_texts

HERE = Path(__file__).parent

texts = read_texts([Path(os.environ["CXG_CORPORA"]) / "text"], "lines")
# In turn from each file, so that every fold of the learner has every genre.
lines = sorted((at / len(own), line) for own in texts.values() for at, line in enumerate(own))
found = labels.read_folder(HERE / "labels")
keyed = {labels.key(each.tokens): each for each in (tokenise(line) for _, line in lines)}
golds = [labels.from_line(found[key], each) for key, each in keyed.items() if key in found]
(HERE.parent / "build").mkdir(exist_ok=True)
write_corpus(golds, HERE.parent / "build" / "labelled.gold_conll.xz")
print(f"{sum(len(gold.frames) for gold in golds):,} frames in {len(golds):,} sentences")
