"""`cxg export`: a grammar as text, or its categorial network as GraphML."""

from typing import Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.errors import UsageError


def command(
    grammar: Annotated[
        str | None, Argument(help="A grammar file, in place of the bundled one.")
    ] = None,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="Plain, .gz or .xz.")
    ] = "-",
    format: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            metavar="text|graphml",
            help="By default text, or graphml for FILE.graphml.",
        ),
    ] = None,
    patch: options.Patch = None,
) -> None:
    """Write a grammar as text to read, edit and compare, or its network as GraphML."""
    from cxg.corpus.writing import writing
    from cxg.files import plain_name
    from cxg.grammar import text
    from cxg.workbench.grammars import grammar_path, open_grammar, protect
    from cxg.workbench.network import dump_graphml

    writers = {"text": text.dump, "graphml": dump_graphml}
    format = (format or ("graphml" if plain_name(output).endswith(".graphml") else "text")).lower()
    if format not in writers:
        raise UsageError(f"the format must be text or graphml, not {format!r}")
    protect(output, grammar_path(grammar), *patch or ())
    loaded = open_grammar(grammar, patch)
    with writing(output) as file:
        writers[format](loaded, file)
