"""`cxg search`: a concordance of the frames that match a pattern."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.inspect import Json
from cxg.cli.terminal import track
from cxg.errors import InputError, UsageError
from cxg.files import replacing

if TYPE_CHECKING:
    from cxg.workbench.concordance import Results

FORMATS = ("table", "csv", "json")
TOP = 10


def command(
    pattern: Annotated[
        str,
        Argument(
            help="Such as 'double-object', caused-motion, give.01, arg1=money or"
            " 'v arg1(np) arg2(pp:to) ...'."
            " With a v, the roles stand in that order and are all of the core roles;"
            " three dots allow others, such as a subject."
        ),
    ],
    corpus: Annotated[
        list[str],
        Argument(
            metavar="CORPUS...",
            help="Files or folders of raw text or of an annotated corpus, our own output, or -.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="CORPUS",
            help="A corpus to compare with, for the distinctive collexemes. May be repeated.",
        ),
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "-f",
            "--format",
            metavar="|".join(FORMATS),
            help="By default table, unless the output's name tells otherwise.",
        ),
    ] = None,
    rows: Annotated[
        str | None,
        Option(
            metavar="hits|collexemes",
            help="What -f csv lists. By default the hits or, with --against, the collexemes.",
        ),
    ] = None,
    output: Annotated[str, Option("-o", "--output", metavar="FILE", help="Where to write.")] = "-",
    limit: Annotated[
        int | None,
        Option(
            "--limit",
            "-n",
            min=0,
            metavar="N",
            help="Hits to show; 0 for all, with every roleset and lemma."
            " By default 20, or all in CSV and JSON.",
        ),
    ] = None,
    input_format: options.InputFormat = None,
    text_field: options.TextField = "text",
    encoding: options.Encoding = "utf-8-sig",
    grammar: options.Grammar = None,
    patch: options.Patch = None,
    parser: options.GrammarsParser = None,
    as_json: Json = False,
) -> None:
    """Find frames by construction, roleset or role filler, and the verbs most drawn to them."""
    from cxg.backends import BackendSpec
    from cxg.cli.concordance import print_contrast, print_csv, print_results
    from cxg.comprehension.suiting import parser_for, usual_parser
    from cxg.workbench.grammars import grammar_path, open_grammar, protect
    from cxg.workbench.naming import Namer
    from cxg.workbench.search import search
    from cxg.workbench.sources import Reader

    format, against = _format(format, as_json, output), against or []
    if rows and (format != "csv" or rows.lower() not in ("hits", "collexemes")):
        raise UsageError("--rows is hits or collexemes, and needs -f csv")
    for path in (*corpus, *against):  # before a long run, and not after it
        if path != "-" and not os.path.exists(path):
            raise InputError("no such file or folder", path)
    if [*corpus, *against].count("-") > 1:
        raise UsageError("standard input can be read only once")
    protect(output, *corpus, *against, grammar, *patch or ())
    loaded = open_grammar(grammar, patch)
    parser = parser or usual_parser(loaded)
    parses = loaded.trees.are_dependencies and parser.lower() != "gold"
    namer = Namer(loaded, parser_for(loaded, parser) if parses else None)
    spec = BackendSpec(grammar=str(grammar_path(grammar)), patch=patch, parser=parser)
    reader = Reader(spec, input_format and input_format.lower(), encoding, text_field)

    def searched(paths: list[str], kept: int | None) -> "Results":
        framesets = track(chain.from_iterable(map(reader, paths)), "Searching")
        return search(pattern, framesets, kept, namer)

    limit = 20 if limit is None and format == "table" else limit
    with _writing(output, format):
        results = searched(corpus, limit or None)
        other = searched(against, 0) if against else None
        if format == "json":
            print(json.dumps(results.to_record(other)))
        elif format == "csv":
            print_csv(results, other, rows.lower() == "hits" if rows else not other, limit)
        else:
            print_results(results, None if limit == 0 else TOP)
            if other:
                print_contrast(results, other, (corpus, against), None if limit == 0 else TOP)


def _format(name: str | None, as_json: bool, output: str) -> str:
    ending = os.path.splitext(output)[1][1:].lower()
    if ending in ("gz", "xz", "bz2", "zip", "xlsx", "xls", "ods", "tsv"):
        raise UsageError(f"cannot write .{ending}: name the file .csv, .json or .txt")
    name = (name or "json" * as_json or (ending if ending in FORMATS else "table")).lower()
    if name not in FORMATS:
        raise UsageError(f"-f must be one of {', '.join(FORMATS)}, not {name!r}")
    if as_json and name != "json":
        raise UsageError(f"give --json or -f {name}, not both")
    return name


@contextmanager
def _writing(output: str, format: str) -> Iterator[None]:
    """Print to a file, if one is named. Excel reads CSV as UTF-8 only after a byte order mark."""
    if output == "-":
        yield
        return
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    with (
        replacing(output) as scratch,
        scratch.open("w", encoding=encoding) as file,
        redirect_stdout(file),
    ):
        yield
