"""Patches: a few lines in the text format, laid over any grammar so that they outlive it."""

import hashlib
from pathlib import Path

from cxg.files import StrPath, read_lines
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.reader import edited


def patched(grammar: Grammar, path: StrPath) -> Grammar:
    """A new grammar, whose recipe says which patch went into it."""
    lines = list(read_lines(path))
    result = edited(grammar, lines, path)
    digest = hashlib.sha256("".join(text for _, text in lines).encode()).hexdigest()
    patch = {"name": Path(path).name, "sha256": digest}
    result.recipe = result.recipe | {"patches": [*result.recipe.get("patches", ()), patch]}
    return result
