"""`cxg compile`: from a grammar's text to a grammar file."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cxg.errors import UsageError


def command(
    text: Annotated[
        str,
        Argument(help="What cxg export wrote, a patch, a folder of written constructions, or -."),
    ],
    output: Annotated[str, Option("--output", "-o", metavar="GRAMMAR", help="The file to write.")],
    grammar: Annotated[
        str | None,
        Option(
            "-g",
            "--grammar",
            metavar="BASE|bundled",
            help="Lay the text over this grammar, as a patch.",
        ),
    ] = None,
) -> None:
    """Make a grammar file from its text, or from another grammar and a patch."""
    from cxg.grammar import storage
    from cxg.grammar.text import load
    from cxg.grammar.written import with_written
    from cxg.heuristics.sense_features import SENSE_ATTRIBUTES
    from cxg.heuristics.slot_features import SLOT_ATTRIBUTES
    from cxg.workbench.grammars import open_grammar, protect

    if output == "-":
        raise UsageError("a grammar file cannot go to standard output: give -o a file's name")
    protect(output, text)
    if grammar is None:
        compiled = load(text, (SENSE_ATTRIBUTES, SLOT_ATTRIBUTES))
    elif Path(text).is_dir():
        compiled = with_written(open_grammar(grammar, None), text)
    else:
        compiled = open_grammar(grammar, patch=text)
    storage.save(compiled, output)
    sizes = f"{len(compiled.inventory):,} constructions and {len(compiled.network):,} links"
    print(f"Wrote {output}: {sizes}.", file=sys.stderr)
