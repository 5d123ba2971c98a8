"""lemminflect's lemmatiser and inflector, loaded as quickly as they can be."""

import gzip
import sys
from bisect import bisect_left
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from threading import Lock
from types import ModuleType
from typing import Any

_PACKAGE = "lemminflect"
_PARTS = ("Lemmatizer", "Inflections", "LexicalUtils")
_IMPORTING = Lock()


@cache
def _core() -> dict[str, ModuleType]:
    """Its modules, without its `__init__`, which imports all of spaCy and perhaps torch.

    They leave no trace, so a program that imports lemminflect later gets the whole of it.
    """
    with _IMPORTING:
        unseen = _PACKAGE not in sys.modules
        if unseen and (spec := find_spec(_PACKAGE)):
            sys.modules[_PACKAGE] = module_from_spec(spec)
        try:
            return {part: import_module(f"{_PACKAGE}.core.{part}") for part in _PARTS}
        finally:
            for name in [*sys.modules] if unseen else ():
                if name.partition(".")[0] == _PACKAGE:
                    del sys.modules[name]


class _Lines:
    """Sorted lines of `word,category,lemma/lemma`, with the `get` of lemminflect's own table.

    Searching them is quicker than parsing them all.
    """

    def __init__(self, path: str) -> None:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            self._lines = sorted(file.read().splitlines())

    def get(self, word: str, default: object = None) -> object:
        part_of_speech = _core()["LexicalUtils"].categoryToUPos
        start, end = (bisect_left(self._lines, word + mark) for mark in ",-")  # - follows ,
        rows = [line.split(",") for line in self._lines[start:end] if "," not in word]
        return {part_of_speech(kind): (*lemmas.split("/"),) for _, kind, lemmas in rows} or default


@cache
def lemmatiser() -> Any:
    """lemminflect's one `Lemmatizer`."""
    found = _core()["Lemmatizer"].Lemmatizer()
    found.lemma_dict = _Lines(found.lemma_lu_fn)
    return found


def inflector() -> Any:
    """lemminflect's one `Inflections`."""
    return _core()["Inflections"].Inflections()
