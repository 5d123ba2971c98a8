"""`cxg evaluate`: score a backend, or a file of predictions, against a gold corpus."""

import json
from typing import Annotated

import typer

from cxg.cli import options
from cxg.cli.terminal import print_table, track
from cxg.errors import UsageError


def command(
    gold: Annotated[str, typer.Argument(help="An annotated corpus: a file or a folder.")],
    predictions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON Lines or the gold's layout, to score as it is."),
    ] = None,
    backend: options.Backend = "grammar",
    grammar: options.Grammar = None,
    patch: options.Patch = None,
    heuristic: options.Heuristic = None,
    parser: options.Parser = "bundled",
    model: options.Model = None,
    inventory: options.Inventory = None,
    encoder: options.Encoder = None,
    device: options.Device = "cpu",
    given_predicates: options.GivenPredicates = False,
    roles: options.Roles = "all",
    exclude: options.Exclude = None,
    as_json: Annotated[bool, typer.Option("--json", help="One object for each metric.")] = False,
) -> None:
    """Score a backend, or another system's predictions, against gold frames."""
    from cxg.backends import BackendSpec
    from cxg.corpus import is_dependency_corpus, read_corpus
    from cxg.corpus.selection import Selection
    from cxg.evaluation import pairing
    from cxg.evaluation.conll09 import conll09
    from cxg.evaluation.metrics import METRICS, score

    selection = Selection.parse(roles, exclude or ())
    spec = BackendSpec(
        backend=backend,
        grammar=grammar,
        patch=patch,
        heuristic=heuristic,
        parser=parser,
        model=model,
        inventory=inventory,
        encoder=encoder,
        device=device,
        given_predicates=given_predicates,
    )
    if predictions is None:
        pairs = pairing.from_backend(read_corpus(gold), spec)
    elif spec != BackendSpec():
        raise UsageError("--predictions are scored as they are: leave out the backend's options")
    elif gold == predictions == "-":
        raise UsageError("the gold and the predictions cannot both come from standard input")
    else:
        pairs = pairing.from_file(read_corpus(gold), predictions)

    metrics = METRICS
    if is_dependency_corpus(gold):
        pairs, metrics = pairing.with_head_words(pairs), {**METRICS, "conll09": conll09}
    totals = score(pairing.with_warnings(track(pairs, "Scoring")), selection, metrics)
    records = {name: counts.to_record() for name, counts in totals.items()}
    if as_json:
        print(json.dumps(records, indent=2))
    else:
        rows = [[name, *record.values()] for name, record in records.items()]
        print_table(["metric", *records["span"]], rows)
