"""`cxg evaluate`: score a backend, or a file of predictions, against a gold corpus."""

import json
import os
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
    parser: options.GrammarsParser = None,
    model: options.Model = None,
    inventory: options.Inventory = None,
    encoder: options.Encoder = None,
    device: options.Device = "cpu",
    given_predicates: options.GivenPredicates = False,
    predicates: Annotated[
        str,
        typer.Option(
            metavar="all|annotated",
            help="annotated scores only the gold's predicates. The system is not told of them.",
        ),
    ] = "all",
    roles: options.Roles = "all",
    exclude: options.Exclude = None,
    jobs: options.Jobs = None,
    as_json: Annotated[bool, typer.Option("--json", help="One object for each metric.")] = False,
) -> None:
    """Score a backend, or another system's predictions, against gold frames."""
    from threadpoolctl import threadpool_limits

    from cxg.backends import BackendSpec, usual_parser
    from cxg.batch.machine import ONE_THREAD, cores
    from cxg.corpus.selection import Selection
    from cxg.evaluation import pairing
    from cxg.evaluation.conll09 import conll09
    from cxg.evaluation.metrics import METRICS, score

    os.environ.update(ONE_THREAD)  # for torch, which is not yet imported
    threadpool_limits(1)
    selection = Selection.parse(roles, exclude or ())
    if predicates.lower() not in ("all", "annotated"):
        raise UsageError(f"predicates must be all or annotated, not {predicates!r}")
    spec = BackendSpec(
        backend=backend,
        grammar=grammar,
        patch=patch,
        heuristic=heuristic,
        parser=parser or usual_parser(grammar),
        model=model,
        inventory=inventory,
        encoder=encoder,
        device=device,
        given_predicates=given_predicates,
    )
    if predictions is not None and spec != BackendSpec():
        raise UsageError("--predictions are scored as they are: leave out the backend's options")
    if gold == predictions == "-":
        raise UsageError("the gold and the predictions cannot both come from standard input")

    corpus, dependency = pairing.read_gold(gold)
    if predictions is None:
        jobs = jobs or (cores() if device.lower() == "cpu" else 1)
        pairs = pairing.from_backend(corpus, spec, jobs)
    else:
        pairs = pairing.from_file(corpus, predictions)
    if predicates.lower() == "annotated":
        pairs = pairing.only_annotated(pairs)
    metrics = METRICS
    if dependency:
        pairs, metrics = pairing.with_head_words(pairs), {**METRICS, "conll09": conll09}
    totals = score(pairing.with_warnings(track(pairs, "Scoring")), selection, metrics)
    records = {name: counts.to_record() for name, counts in totals.items()}
    if as_json:
        print(json.dumps(records, indent=2))
    else:
        rows = [[name, *record.values()] for name, record in records.items()]
        print_table(["metric", *records["span"]], rows)
