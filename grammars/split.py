"""Set part of MASC and of the examples aside from the parser's training.

The grammar's heuristic has to see the parser's real mistakes, which it makes only on sentences
that it did not train on. Writes the `seen` and `unseen` corpora that english.toml names, and the
part of CRAFT that is worth the large teacher's time.
"""

import os
from pathlib import Path
from zlib import crc32

from cxg.corpus import frame_files, read_corpus, write_corpus
from cxg.parser.lexicon import lemmas

CORPORA = Path(os.environ["CXG_CORPORA"])
BUILD = Path(__file__).parent.parent / "build"

# MASC goes in runs, since neighbours share their names and topics. Examples go by their words,
# since one sentence can be the example of several rolesets.
UNSEEN = {
    "masc/train.gold_conll.xz": lambda place, _: place // 50 % 4 == 0,
    "examples/train.jsonl.xz": lambda _, gold: crc32(" ".join(gold.tokens).encode()) % 8 == 0,
}

ROLESETS = frame_files.load(CORPORA / "frames" / "propbank-frames-3.4.tar.xz")


def is_misplaced(gold):
    """Whether an example marks a word that has nothing to do with its roleset, as a few do."""
    if gold.sentence.tree:
        return False
    [frame] = gold.frames
    aliases = ROLESETS[frame.roleset].aliases if frame.roleset in ROLESETS else ()
    names = [frame.lemma, *(alias for alias, _ in aliases)]
    forms = lemmas(gold.tokens[frame.evoking_token])
    return not any(form[:3] == name.partition("_")[0][:3] for form in forms for name in names)


BUILD.mkdir(exist_ok=True)
for path, is_unseen in UNSEEN.items():
    golds = [gold for gold in read_corpus(CORPORA / path) if not is_misplaced(gold)]
    for part, wanted in (("seen", False), ("unseen", True)):
        chosen = [gold for place, gold in enumerate(golds) if is_unseen(place, gold) == wanted]
        write_corpus(chosen, BUILD / path.replace("/train", f"-{part}"))

science = list(read_corpus(CORPORA / "craft/train.gold_conll.xz"))
write_corpus(science[::16], BUILD / "craft-sample.gold_conll.xz")
