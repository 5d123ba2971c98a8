"""Set part of MASC and of the examples aside from the parser's training.

The grammar's heuristic has to see the parser's real mistakes, which it makes only on sentences
that it did not train on. Writes the `seen` and `unseen` corpora that english.toml names.
"""

import os
from pathlib import Path
from zlib import crc32

from cxg.corpus import read_corpus, write_corpus

CORPORA = Path(os.environ["CXG_CORPORA"])
BUILD = Path(__file__).parent.parent / "build"

# MASC goes in runs, since neighbours share their names and topics. Examples go by their words,
# since one sentence can be the example of several rolesets.
UNSEEN = {
    "masc/train.gold_conll.xz": lambda place, _: place // 50 % 4 == 0,
    "examples/train.jsonl.xz": lambda _, gold: crc32(" ".join(gold.tokens).encode()) % 8 == 0,
}

BUILD.mkdir(exist_ok=True)
for path, is_unseen in UNSEEN.items():
    golds = list(read_corpus(CORPORA / path))
    for part, wanted in (("seen", False), ("unseen", True)):
        chosen = [gold for place, gold in enumerate(golds) if is_unseen(place, gold) == wanted]
        write_corpus(chosen, BUILD / path.replace("/train", f"-{part}"))
