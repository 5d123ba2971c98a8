"""Join the teacher's labels to their text, as a model-labelled corpus for the grammar.

Reads build/labels, which docs/parser.md makes. It writes all of the text to
build/labelled.gold_conll.xz, and the part that was labelled first to labelled-best beside it.
"""

import os
from pathlib import Path

from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.parser import labels
from cxg.parser.texts import read_texts

BUILD = Path(__file__).parent.parent / "build"
BEST = 25_000  # sentences: more would make the grammar larger and slower

texts = read_texts([Path(os.environ["CXG_CORPORA"]) / "text"], "lines")
sentences = {labels.key(s.tokens): s for own in texts.values() for s in map(tokenise, own)}
files = [labels.read_file(path) for path in sorted((BUILD / "labels").glob(f"*{labels.SUFFIX}"))]
# A file's best come first. Taken in turn, they give every fold of the learner every genre.
found = sorted((at / len(own), key, own[key]) for own in files for at, key in enumerate(own))
golds = [labels.from_line(line, sentences[key]) for _, key, line in found if key in sentences]
write_corpus(golds, BUILD / "labelled.gold_conll.xz")
write_corpus(golds[:BEST], BUILD / "labelled-best.gold_conll.xz")
print(f"{sum(len(gold.frames) for gold in golds):,} frames in {len(golds):,} sentences")
