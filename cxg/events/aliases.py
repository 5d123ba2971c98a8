"""A user's table of variants and names, by which "Big Blue" and "IBM" become one entity."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import replace
from unicodedata import normalize

from cxg.errors import InputError, naming_the_flag
from cxg.files import StrPath, read_text
from cxg.frames import FrameSet

_HEADINGS = {"variant", "variants", "alias", "aliases"}


def read_aliases(given: StrPath | Mapping[str, str], encoding: str = "utf-8") -> dict[str, str]:
    """Each variant, folded, with the name at which its chain of aliases ends.

    >>> read_aliases({"Big Blue": "I.B.M.", "I.B.M.": "IBM"})["big blue"]
    'IBM'
    """
    if isinstance(given, Mapping):
        path, rows = "aliases", [(None, *pair) for pair in given.items()]
    else:
        path, rows = str(given), list(_rows(given, encoding))  # type: ignore[arg-type]
    names: dict[str, str] = {}
    for line, variant, name in rows:
        if _folded(known := names.setdefault(_folded(variant), name)) != _folded(name):
            raise InputError(f'"{variant}" is already a variant of "{known}"', path, line)
    for line, variant, name in rows:
        passed = {_folded(variant)}
        while _folded(further := names.get(_folded(name), name)) != _folded(name):
            if _folded(name) in passed:
                raise InputError(f'"{variant}" and "{name}" lead to each other', path, line)
            passed.add(_folded(name))
            name = further
        names[_folded(variant)] = name
    return {_folded(name): name for name in names.values()} | names


def with_aliases(frameset: FrameSet, aliases: Mapping[str, str]) -> FrameSet:
    """The frameset, with each entity's name replaced if it is a variant."""
    if not (aliases and frameset.mentions is not None):
        return frameset
    mentions = [
        each._replace(name=name, named=True) if (name := aliases.get(_folded(each.name))) else each
        for each in frameset.mentions
    ]
    frames = [
        replace(frame, extras={**frame.extras, "source_name": name})
        if (name := aliases.get(_folded(frame.extras.get("source_name"))))
        else frame
        for frame in frameset
    ]
    return replace(frameset, frames=tuple(frames), mentions=tuple(mentions))


def _rows(path: StrPath, encoding: str) -> Iterator[tuple[int, str, str]]:
    order, delimiter = 1, ""
    with naming_the_flag():
        lines = [line.lstrip("\ufeff").strip() for line in read_text(path, encoding)]
    for number, line in enumerate(lines, 1):
        if not line.strip(",;\t") or line.startswith("#"):
            continue
        is_first = not delimiter
        delimiter = delimiter or next((each for each in "\t;" if each in line), ",")
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as cause:
            raise InputError(str(cause), path, number) from None
        cells = [" ".join(cell.split()) for cell in cells]
        if len(cells) < 2 or not all(cells[:2]) or any(cells[2:]):
            cause_ = "a variant and its name are due: put one that has a comma in quotes"
            raise InputError(cause_, path, number)
        if is_first and _HEADINGS.intersection(map(_folded, cells)):
            order = 1 if _folded(cells[0]) in _HEADINGS else -1
        else:
            variant, name = cells[:2][::order]
            yield number, variant, name


def _folded(name: str | None) -> str:
    """Without what typing may change: case, spaces, accents' form, a last stop."""
    return " ".join(normalize("NFC", name or "").casefold().split()).rstrip(".")
