"""The grammar files that a command names."""

from pathlib import Path

from cxg.errors import UsageError
from cxg.files import Paths, StrPath
from cxg.grammar import storage
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import patched
from cxg.grammar.storage import BUNDLED_GRAMMAR

BUNDLED = "bundled"


def grammar_path(name: str | None) -> Path:
    """The file of this name, or the bundled grammar's."""
    return BUNDLED_GRAMMAR if name is None or name == BUNDLED else Path(name)


def open_grammar(name: str | None, patch: Paths = None) -> Grammar:
    """The grammar of this name, with patches laid over it."""
    return patched(storage.load(grammar_path(name)), patch)


def protect(output: str, *inputs: StrPath | None) -> None:
    """Refuse an output that is one of the inputs."""
    paths = [Path(each).resolve() for each in inputs if each and each != "-"]
    if Path(output).resolve() in paths:
        raise UsageError(f"writing {output} would overwrite the input: choose another name")
