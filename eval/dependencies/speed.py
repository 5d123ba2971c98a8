"""Raw English sentences a second of CPU time: a grammar on spaCy's trees, and the bundled one.

python eval/dependencies/speed.py $CXG_CORPORA/ewt/dev.txt ewt-spacy.cxg
"""

import sys
import time
from pathlib import Path

import cxg

WARM_UP, EVERY = 30, 4


def main(text, path):
    lines = Path(text).read_text("utf-8").splitlines()
    for name, grammar in (
        ("spaCy's trees", cxg.load(path, parser="spacy:en_core_web_sm")),
        ("bundled", cxg.load()),
    ):
        list(grammar.pipe(lines[1 : WARM_UP + 1]))
        start = time.process_time()
        count = sum(1 for _ in grammar.pipe(lines[::EVERY]))
        print(f"{name}: {count / (time.process_time() - start):.0f} a second, of {count}")


if __name__ == "__main__":
    main(*sys.argv[1:])
