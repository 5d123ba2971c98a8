"""`cxg comprehend`: who did what to whom, in one sentence or in millions."""

import logging
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.terminal import track
from cxg.errors import CxgError, UsageError

if TYPE_CHECKING:
    from cxg.batch.inputs import Source
    from cxg.batch.job import Job
    from cxg.batch.running import Run
    from cxg.grammar.grammar import Grammar

log = logging.getLogger(__name__)

REFUSALS_SHOWN = 10


def command(
    sentences: Annotated[
        list[str] | None, Argument(metavar="[SENTENCE]...", help="Text, in place of -i.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        Option("-i", "--input", metavar="FILE", help="A file, a folder, or - for standard input."),
    ] = None,
    input_format: options.InputFormat = None,
    text_field: options.TextField = "text",
    id_field: Annotated[
        str | None, Option(metavar="NAME", help="The key or column with the id, if not id.")
    ] = None,
    date_field: Annotated[
        str | None,
        Option(metavar="NAME", help="The key or column with the day on which a text was written."),
    ] = None,
    aliases: Annotated[
        str | None, Option(metavar="FILE", help="A table of variant and name, to join entities.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMN,...", help="Keys or columns of jsonl or csv to carry along."),
    ] = None,
    encoding: options.Encoding = "utf-8",
    grammar: options.Grammar = None,
    patch: options.Patch = None,
    heuristic: options.Heuristic = None,
    parser: options.GrammarsParser = None,
    trace: options.Trace = False,
    meaning: options.Meaning = False,
    n_best: options.NBest = 1,
    backend: options.Backend = "grammar",
    model: options.Model = None,
    inventory: options.Inventory = None,
    encoder: options.Encoder = None,
    device: options.Device = "cpu",
    given_predicates: options.GivenPredicates = False,
    format: Annotated[
        str | None,
        Option(
            "-f",
            "--format",
            metavar="table|jsonl|conll|csv|tsv|brackets|events|graphml",
            help="By default table, unless the output's name tells otherwise.",
        ),
    ] = None,
    kinds: Annotated[
        list[str] | None,
        Option(
            metavar="KIND,...|all",
            help="Write only frames of these kinds: event, speech, state, thing."
            " By default events and graphml leave out thing.",
        ),
    ] = None,
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="Plain, .gz, .xz or .bz2.")
    ] = "-",
    jobs: options.Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Finish a broken run's -o file.")] = False,
) -> None:
    """Find the frames of a text."""
    from cxg.backends import BackendSpec
    from cxg.batch.inputs import Source
    from cxg.batch.job import Job
    from cxg.batch.machine import ONE_THREAD, cores
    from cxg.batch.rendering import output_format
    from cxg.batch.running import Run
    from cxg.batch.tables import Fields
    from cxg.events.aliases import read_aliases
    from cxg.events.event import read_kinds

    os.environ.update(ONE_THREAD)  # before any library has started its threads
    if inputs and len(inputs) > 1:
        raise UsageError("give -i once: to read several files, put them in a folder")
    input = inputs[0] if inputs else None
    if sentences and input is not None:
        raise UsageError("give sentences or -i, not both")
    if sentences and (sentences[0] == "-" or os.path.isfile(sentences[0])):
        log.warning("%s is taken as a sentence: to read from it, put -i before it", sentences[0])
    if not sentences and input is None and sys.stdin.isatty():
        raise UsageError("give a sentence in quotes, or -i FILE, or -i - to type sentences")
    other = _other_grammar(grammar, patch)
    if other and not parser:
        _require_trees(bool(sentences), input or "-", input_format, encoding)
    parser = parser or ("gold" if other else "bundled")
    spec = BackendSpec(
        backend=backend, grammar=grammar, patch=patch, heuristic=heuristic, parser=parser,
        trace=trace, meaning=meaning, n_best=n_best, model=model, inventory=inventory,
        encoder=encoder, device=device, given_predicates=given_predicates,
    )  # fmt: skip
    annotated = (
        "--parser gold" if parser.lower() == "gold" else "--given-predicates" * given_predicates
    )
    if input_format is None and annotated and not sentences:
        input_format = "conll"
    elif input_format is None and input == "-" and sys.stdin.isatty():
        input_format = "lines"  # so that each is answered as it is typed
    source = Source(
        tuple(sentences or ()),
        "-" if input is None else input,
        input_format and input_format.lower(),
        encoding,
        Fields(text_field, id_field, _columns(keep or []), date_field),
    )
    if annotated and source.format != "conll":
        raise UsageError(
            f"{annotated} needs an annotated corpus: give -i FILE --input-format conll"
        )
    if source.fields != Fields() and not source.has_tables():
        raise UsageError(
            "--date-field, --text-field, --id-field and --keep need --input-format jsonl or csv"
        )
    output = "-" if output == "/dev/stdout" else output
    jobs = jobs or (cores() if device.lower() == "cpu" else 1)
    names_files = source.has_tables() and source.files() != [source.path]
    wanted = read_kinds(kinds) if kinds else ()
    job = Job(spec, output_format(format, output), source.fields.keep, names_files, kinds=wanted)
    if other:
        job = _without_english(job, other, needs_texts=bool(aliases or date_field))
    if aliases is not None:
        job = replace(job, aliases=tuple(read_aliases(aliases, encoding).items()))
        if os.path.exists(output) and os.path.samefile(aliases, output):
            raise UsageError(f"writing {output} would overwrite an input: choose another file")
    for column, name in zip(job.keep, job.kept_names(), strict=True):
        if name != column:
            log.warning("the output has its own %s, so yours is kept as %s", column, name)
    _report(Run(source, job, output, jobs, scheduler, resume))


def _other_grammar(path: str | None, patch: list[str] | None) -> "Grammar | None":
    """The grammar, or at least its written part, unless it is for English phrase trees."""
    if path is None:
        return None
    from cxg.grammar import storage
    from cxg.grammar.patch import patched

    if (written := storage.load_written(path)).trees.are_english_phrases:
        return None
    return patched(storage.load(path), patch) if patch else written


def _require_trees(is_typed: bool, path: str, format: str | None, encoding: str) -> None:
    """Refuse raw text, for which there is no parser."""
    from cxg.batch.inputs import Source

    if format:
        is_raw = format.lower() != "conll"
    else:
        is_raw = os.path.isfile(path) and not Source(path=path, encoding=encoding).is_corpus()
    if is_typed or is_raw:
        cause = "the bundled parser cannot make this grammar's trees"
        raise UsageError(f"{cause}: give -i FILE.conllu, or a parser such as --parser spacy:MODEL")


def _without_english(job: "Job", grammar: "Grammar", needs_texts: bool) -> "Job":
    """The job for a grammar that the bundled constructions cannot stand in for."""
    from cxg.batch.rendering import FORMATS
    from cxg.comprehension.suiting import gives
    from cxg.events.status import NO_STATUS

    path = job.spec.grammar
    if (job.kinds or FORMATS[job.format].of_events) and not gives(grammar, "status"):
        raise UsageError(f"{path} has no construction that gives a status: {NO_STATUS}")
    reads_texts = any(each.documents for each in grammar.sets.values())
    if needs_texts and not reads_texts:
        raise UsageError(f"{path} has no constructions for the names and dates of whole texts")
    return replace(job, frames_only=not reads_texts)


def _columns(lists: list[str]) -> tuple[str, ...]:
    """The names that --keep gives. One with a comma in it is quoted, as in CSV."""
    from cxg.batch.delimited import split

    names = [name.strip() for each in lists for name in split(" ".join(each.splitlines()), ",")]
    if lists and not any(names):
        raise UsageError("--keep needs the name of a column")
    return tuple(dict.fromkeys(filter(None, names)))


def _report(run: "Run") -> None:
    """Do the run, with progress and refusals on standard error."""
    sentences = _sentences(run)
    if sys.stderr.isatty() and not (run.output == "-" and sys.stdout.isatty()):
        sentences = track(sentences, "Comprehending", None if run.resume else _lines(run.source))
    for _ in sentences:
        pass
    _print_counts(run)
    if refused := run.tally.sentences["refused"]:
        raise CxgError(f"refused {refused:,} of the sentences")


def _print_counts(run: "Run") -> None:
    """Say what the output leaves out, or holds only in part."""
    from cxg.batch.rendering import FORMATS

    tally, source = run.tally, run.source
    if languages := tally.languages:
        listed = ", ".join(f"{code} {count:,}" for code, count in languages.most_common())
        cause = "taken for another language than English, and given no frames"
        log.warning("%s %s (%s)", _counted(languages.total()), cause, listed)
    if cut := tally.sentences["cut"]:
        log.warning("%s cut into pieces, between which no role or negation reaches", _counted(cut))
    if FORMATS[run.job.format].of_events:
        formats = map(source.format_of, source.files())
        units = {"rows" if each in ("csv", "jsonl") else "sentences" for each in formats}
        unit = " or ".join(sorted(units)) or "sentences"
        if account := tally.account(unit, source.blank_rows.total()):
            print(f"cxg: {account}", file=sys.stderr)


def _counted(sentences: int) -> str:
    return "1 sentence was" if sentences == 1 else f"{sentences:,} sentences were"


def _sentences(run: "Run") -> Iterator[int]:
    shown = 0
    for result in run:
        for refusal in result.refusals[: REFUSALS_SHOWN - shown]:
            log.warning("%s", "".join(filter(str.isprintable, refusal)))
            shown += 1
        yield from range(result.sentences)


def _lines(source: "Source") -> int | None:
    """How many sentences are to come, where a quick look can tell."""
    from cxg.batch.inputs import read_exact_lines

    files = source.files()
    if source.format in ("lines", "tokens") and files and all(map(os.path.isfile, files)):
        return sum(1 for file in files for _ in read_exact_lines(file, source.encoding))
    return None
