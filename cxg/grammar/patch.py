"""Patches: a few lines in the text format, laid over any grammar so that they outlive it."""

import codecs
import hashlib
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cxg.errors import UsageError
from cxg.files import (
    COMPRESSIONS,
    Paths,
    StrPath,
    as_paths,
    read_lines,
    replacing,
)
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.reader import edited

if TYPE_CHECKING:
    from filelock import BaseFileLock


def patched(grammar: Grammar, paths: Paths) -> Grammar:
    """The grammar under each patch in turn. Its recipe says which patches went into it."""
    for path in as_paths(paths):
        grammar = with_patch(grammar, patch_text(path), path)
    return grammar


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


def locked(path: StrPath) -> "BaseFileLock":
    """Keeps the user's other programs from writing this patch meanwhile."""
    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(f"{Path.home()} {os.path.realpath(path)}")).hexdigest()
    return FileLock(Path(tempfile.gettempdir(), f"cxg-{name[:32]}.lock"))


def write_patch(path: StrPath, text: str) -> None:
    """Replace a patch, whole or not at all. What the text keeps of it stays byte for byte."""
    opener, old = COMPRESSIONS.get(Path(path).suffix.lower(), open), b""
    if Path(path).exists():
        with opener(path, "rb") as file:
            old = file.read()
    newline = "\r\n" if old.partition(b"\n")[0].endswith(b"\r") else "\n"
    if not text.startswith(kept := growing_patch(path)):
        old, kept = codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8), ""
    with replacing(path) as scratch, opener(scratch, "wb") as file:
        file.write(old + text.removeprefix(kept).replace("\n", newline).encode())
