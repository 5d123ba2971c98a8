"""The grammar files that a command names."""

from pathlib import Path

from cxg.api import BUNDLED_GRAMMAR
from cxg.errors import UsageError
from cxg.files import StrPath
from cxg.grammar import storage
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import patched

BUNDLED = "bundled"


def grammar_path(name: str | None) -> Path:
    """The file of this name, or the bundled grammar's."""
    return BUNDLED_GRAMMAR if name is None or name == BUNDLED else Path(name)


def open_grammar(name: str | None, patch: str | None = None) -> Grammar:
    """The grammar of this name, with a patch laid over it."""
    grammar = storage.load(grammar_path(name))
    return grammar if patch is None else patched(grammar, patch)


def protect(output: str, *inputs: StrPath | None) -> None:
    """Refuse an output that is one of the inputs."""
    paths = [Path(each).resolve() for each in inputs if each and each != "-"]
    if Path(output).resolve() in paths:
        raise UsageError(f"writing {output} would overwrite the input: choose another name")
