"""`cxg tune`: weigh a grammar's features against a parser's role scorer."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from cxg.cli import options
from cxg.cli.learn import Annotation, Output, check_output
from cxg.cli.terminal import print_table, track


def command(
    corpora: Annotated[
        list[str],
        Argument(metavar="CORPUS...", help="Annotated sentences, new to grammar and parser."),
    ],
    output: Output,
    grammar: options.Grammar = None,
    parser: options.Parser = "bundled",
    annotated: Annotation = None,
) -> None:
    """Tune how a grammar blends its features with a parser's role scorer."""
    from cxg.grammar import storage
    from cxg.learning.recipe import Source, tune

    check_output(output, [Path(corpus) for corpus in corpora])
    old = storage.load(grammar or storage.BUNDLED_GRAMMAR)
    new = tune(old, [Source(corpus, parser, annotated) for corpus in corpora], track)
    storage.save(new, output)
    assert old.weights and new.weights
    was, now = old.weights.blend, new.weights.blend
    rows = zip(now._fields, map(str, was), map(str, now), strict=True)
    print_table(["weight", "was", "now"], rows)
