"""`cxg corpus`: fetch, join and convert annotated corpora."""

import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cxg.cli import options
from cxg.cli.terminal import print_table, track
from cxg.errors import UsageError

log = logging.getLogger(__name__)

app = typer.Typer(help="Fetch, join and convert annotated corpora.")


@app.command()
def fetch(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="ewt, ontonotes-skeletons, frames or frames-3.4."),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Where to keep it, if not in ~/.cache/cxg."
        ),
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A stand-in for GitHub, or one archive of the sources."),
    ] = None,
) -> None:
    """Download and check a public corpus, and print the paths of its files."""
    from cxg.corpus import fetching

    for name in names:
        print(*fetching.fetch(name, output, mirror, track), sep="\n")


@app.command()
def join(
    skeletons: Annotated[
        Path,
        typer.Argument(
            help="A copy of propbank-release, any skeleton file or folder, or a stand-off .conllup."
        ),
    ],
    words: Annotated[
        Path,
        typer.Argument(
            help="A Universal Dependencies treebank, or OntoNotes with its .parse files."
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A folder for the splits, or one corpus file."),
    ],
) -> None:
    """Put the words back into PropBank's skeletons, or a treebank under Universal PropBank 2."""
    from cxg.corpus import joining, standoff
    from cxg.files import plain_name

    inside = skeletons.glob("*.conllup*") if skeletons.is_dir() else [skeletons]
    if any(plain_name(file).endswith(".conllup") for file in inside):
        written = {output: standoff.join(skeletons, words, output)}
    else:
        written = joining.join(skeletons, words, output)

    rows = []
    for file, counts in written.items():
        joined = counts.pop(joining.JOINED, 0)
        rows.append((file, joined, counts.total()))
        for cause, count in counts.items():
            log.warning("%s: %d left out, since %s", file, count, cause)
    print_table(["file", "sentences", "left out"], rows)


@app.command()
def convert(
    corpus: Annotated[str, typer.Argument(help="A file or folder in any format, or -.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Plain, .gz, .xz or .bz2.")
    ] = "-",
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            help="gold_conll, conll12, conll05, conll09, up1, up2, jsonl or brackets."
            " By default it follows the output's name, and is jsonl on standard output.",
        ),
    ] = None,
    encoding: options.Encoding = "utf-8-sig",
) -> None:
    """Write a corpus in another format, and say what that loses."""
    from cxg.corpus import converting, corpus_files, read_corpus, write_corpus
    from cxg.corpus.conll05 import words_path
    from cxg.corpus.formats import DEPENDENCY_FORMATS, output_format
    from cxg.corpus.reading import corpus_format
    from cxg.errors import naming_the_flag

    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise UsageError(f"unknown encoding {encoding!r}") from None
    format = output_format(format or ("jsonl" if output == "-" else None), output)
    with naming_the_flag():
        source = corpus_format(corpus, encoding) or ""
    if output != "-" and not Path(output).is_dir():
        inputs = [Path(file) for file in corpus_files(corpus)]
        inputs += [words_path(corpus)] if source == "conll05" else []
        outputs = [Path(output), *([words_path(output)] if format == "conll05" else [])]
        if {file.resolve() for file in inputs} & {file.resolve() for file in outputs}:
            raise UsageError(f"writing {output} would overwrite the input: choose another name")

    losses: Counter[str] = Counter()
    framesets = track(read_corpus(corpus, encoding), "Converting")
    with naming_the_flag():
        write_corpus(converting.convert(framesets, format, losses), output, format)
    for loss, count in losses.items():
        log.warning("in %d sentence%s, %s", count, "s" * (count > 1), loss)
    if source in converting.UNREAD:
        log.warning("not carried over: %s", converting.UNREAD[source])
    if source in ("conll09", "up1") and format not in (*DEPENDENCY_FORMATS, "jsonl"):
        log.warning("the input has only head words, so each role is a span of one word")
