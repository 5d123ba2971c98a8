"""lemminflect's lemmatiser, with a dictionary that is searched rather than parsed.

Parsing all its lines would take a tenth of the first sentence's time.
"""

import gzip
from bisect import bisect_left
from functools import cache
from typing import Any


class _Lines:
    """Sorted lines of `word,category,lemma/lemma`, with the `get` of lemminflect's own table."""

    def __init__(self, path: str) -> None:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            self._lines = sorted(file.read().splitlines())

    def get(self, word: str, default: object = None) -> object:
        from lemminflect.core.LexicalUtils import categoryToUPos

        start, end = (bisect_left(self._lines, word + mark) for mark in ",-")  # - follows ,
        rows = [line.split(",") for line in self._lines[start:end] if "," not in word]
        return {categoryToUPos(kind): (*lemmas.split("/"),) for _, kind, lemmas in rows} or default


@cache
def lemmatiser() -> Any:
    """lemminflect's one `Lemmatizer`."""
    from lemminflect import Lemmatizer

    found = Lemmatizer()
    found.lemma_dict = _Lines(found.lemma_lu_fn)
    return found
