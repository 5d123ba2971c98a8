"""Write the text that the large teacher labels to build/text, a sentence a line.

Running text has a word's rare senses seldom or never. So WordNet's examples are added, and those of
a verb again with each of its synonyms. Needs `python -m nltk.downloader wordnet omw-1.4`.
"""

import os
import re
import tarfile
from collections import Counter
from pathlib import Path

from nltk.corpus import wordnet

from cxg.corpus import frame_files
from cxg.english.inflection import VERB_TAGS, inflect
from cxg.parser.texts import read_texts

CORPORA = Path(os.environ["CXG_CORPORA"])
FRAMES = CORPORA / "frames/propbank-frames-3.4.tar.xz"
TEXT = Path(__file__).parent.parent / "build" / "text"

aliases = [alias for roleset in frame_files.load(FRAMES).values() for alias in roleset.aliases]
senses = Counter(word.partition("_")[0] for word, _ in aliases)


def letters(text):
    return re.sub(r"\W", "", text.lower())


def inflected(verb, tag):
    first, *particles = verb.split("_")
    return " ".join([inflect(first, tag), *particles])


def with_synonyms(example, verbs):
    """The example with each ambiguous verb of its synset in place of the one that it has."""
    for verb in sorted(verbs, key=len, reverse=True):
        for tag in ("VB", *VERB_TAGS):
            form = re.compile(rf"\b{re.escape(inflected(verb, tag))}\b", re.IGNORECASE)
            if found := form.search(example):
                before, after = example[: found.start()], example[found.end() :]
                if tag == "VBD" and re.search(
                    r"\b(was|were|is|are|be|been|has|have|had) $", before
                ):
                    tag = "VBN"
                ambiguous = [each for each in verbs if senses[each.partition("_")[0]] > 1]
                return [before + inflected(each, tag) + after for each in ambiguous]
    return []


def examples():
    """Those of the words that have a roleset in their word class."""
    known = set(aliases)
    for synset in wordnet.all_synsets():
        words = synset.lemma_names()
        word_class = {"v": "v", "n": "n", "a": "adj", "s": "adj"}.get(synset.pos())
        for example in synset.examples():
            if word_class == "v":
                yield from (example, *with_synonyms(example, words))
            elif any((word, word_class) in known and word in example for word in words):
                yield example


def quoted():
    """The frame files' examples, since some are WordNet's and may be in a dev or test set."""
    with tarfile.open(FRAMES) as archive:
        files = [archive.extractfile(member).read() for member in archive if member.isfile()]
    found = re.findall(r"<text>(.*?)</text>", b"".join(files).decode(), re.DOTALL)
    return {letters(re.sub(r"\S*\*\S*", "", text)) for text in found}


texts = read_texts([CORPORA / "text"], "lines")
del texts["science"]  # it has sentences of CRAFT's dev and test sets
fresh = {letters(each): each.strip() for each in examples() if len(each.split()) > 2}
for key in quoted():
    fresh.pop(key, None)
texts["wordnet"] = [s[0].upper() + s[1:] + "." * s[-1].isalnum() for s in fresh.values()]

TEXT.mkdir(parents=True, exist_ok=True)
for name, lines in texts.items():
    (TEXT / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    print(f"{name}: {sum(len(line.split()) for line in lines):,} words")
