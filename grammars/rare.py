"""Choose the variants that show rare words of several senses, for the large teacher to label.

Reads build/variants, and adds build/text/rare.txt to the text.
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import load_parser
from cxg.parser.texts import read_texts

BUILD = Path(__file__).parent.parent / "build"
LONGEST = 20  # words
ENOUGH = 150  # uses of a word, in the text and the chosen variants together

lexicon = load_parser("bundled").heads.lexicon


@cache
def senses(word):
    """Those that no particle gives away."""
    return tuple(name for name in rolesets_of(word, lexicon) if "_" not in name)


def ambiguous(line):
    return [own for own in map(senses, re.findall(r"\b[a-z]+\b", line)) if own[1:]]


texts = read_texts([BUILD / "text"], "lines")
seen = {line for name, own in texts.items() for line in own if name != "rare"}
uses = Counter(word for line in seen for word in ambiguous(line))
variants = {line for own in read_texts([BUILD / "variants"], "lines").values() for line in own}
chosen = []
# Long sentences come first, since they say more of what a word means.
for line in sorted(variants - seen, key=lambda line: (-len(line.split()), line)):
    if len(line.split()) <= LONGEST and any(uses[word] < ENOUGH for word in ambiguous(line)):
        chosen.append(line)
        uses.update(ambiguous(line))
(BUILD / "text" / "rare.txt").write_text("".join(f"{line}\n" for line in chosen), "utf-8")
print(f"{len(chosen):,} sentences, {sum(len(line.split()) for line in chosen):,} words")
