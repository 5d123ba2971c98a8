"""Patches: a few lines in the text format, laid over any grammar so that they outlive it."""

import hashlib
from pathlib import Path
from typing import Any

from cxg.errors import UsageError
from cxg.files import COMPRESSIONS, StrPath, open_text, read_lines
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.reader import edited


def patched(grammar: Grammar, path: StrPath) -> Grammar:
    """A new grammar, whose recipe says which patch went into it."""
    return with_patch(grammar, patch_text(path), path)


def with_patch(grammar: Grammar, text: str, name: StrPath) -> Grammar:
    """The same for a patch's text."""
    result = edited(grammar, enumerate(text.split("\n"), 1), name)
    result.recipe = noting_patch(result.recipe, text, name)
    return result


def noting_patch(recipe: dict[str, Any], text: str, name: StrPath) -> dict[str, Any]:
    """The recipe with one more patch."""
    patch = {"name": Path(name).name, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    return recipe | {"patches": [*recipe.get("patches", ()), patch]}


def patch_text(path: StrPath) -> str:
    """What a patch file holds, with plain line ends."""
    return "".join([text for _, text in read_lines(path)])


def growing_patch(path: StrPath) -> str:
    """The text so far of a patch that is to be appended to, and need not exist yet."""
    if path == "-" or not Path(path).parent.is_dir():
        raise UsageError(f"cannot keep lessons in {path}: name a file in a folder that exists")
    return patch_text(path) if Path(path).exists() else ""


def append_to_patch(path: StrPath, text: str) -> None:
    """Add lines, which end as the file's first does. What it has stays byte for byte."""
    newline = "\n"
    if Path(path).exists():
        with open_text(path, "utf-8-sig", newline="") as old:
            newline = "\r\n" if old.readline().endswith("\r\n") else newline
    with COMPRESSIONS.get(Path(path).suffix.lower(), open)(path, "ab") as file:
        file.write(text.replace("\n", newline).encode())
