"""`cxg experiment`: run a grid of configurations, heuristics and backends, and report on it."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from cxg.cli import options
from cxg.cli.terminal import print_table, track


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="What to run.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="For the report and finished work."),
    ],
    verbatlas: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="VerbAtlas's folder, to group rolesets into its frames."),
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Compare heuristics and backends. Run again, it does only what is new or changed."""
    from threadpoolctl import threadpool_limits

    from cxg.batch.machine import cores
    from cxg.evaluation.experiment import page, report
    from cxg.evaluation.experiment.design import read_design

    design = read_design(file)
    if verbatlas:
        design = replace(design, verbatlas=str(verbatlas.absolute()))
    jobs = jobs or cores()
    with redirect_stdout(sys.stderr), threadpool_limits(jobs):  # a heuristic's file may print
        results = report.run(design, file.parent, output, jobs, _progress)

    for corpus, tables in results.items():
        print(f"{corpus}: F1")
        _print(page.f1_by_metric(tables["scores"]))
        title, verdicts = page.foremost(tables, design)
        if len(verdicts):
            print(f"\n{corpus}: {design.metric} F1 {title}")
            _print(verdicts)
        print()
    print(f"The report is {output / 'report.html'}")


def _progress(items: Iterable[Any], stage: str, left: int, cached: int) -> Iterable[Any]:
    print(f"{stage}: {left} to do, {cached} cached", file=sys.stderr)
    return track(items, stage, left)


def _print(table: Any) -> None:
    print_table(list(table), table.itertuples(index=False, name=None))
