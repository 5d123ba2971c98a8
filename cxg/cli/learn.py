"""`cxg learn`: from annotated corpora to a grammar file."""

import gc
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.terminal import print_table, track
from cxg.errors import InputError, UsageError
from cxg.files import require_writable

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar
    from cxg.learning.recipe import Recipe

SHOWN = 5  # of the frames that are still wrong
PARTS = {"held_out": "held out", "learned": "learned from", "examples": "the grammar's examples"}

Output = Annotated[Path, Option("-o", "--output", metavar="GRAMMAR", help="The file to write.")]
Annotation = Annotated[
    str | None,
    Option("--annotated", metavar="all|verbs|listed", help="The words whose frames are given."),
]


def command(
    output: Output,
    corpora: Annotated[
        list[str] | None, Argument(metavar="CORPUS...", help="Annotated files or folders.")
    ] = None,
    base: Annotated[
        str | None,
        Option("-g", "--grammar", metavar="FILE|bundled", help="Go on from this grammar."),
    ] = None,
    patch: options.Patch = None,
    constructions: Annotated[
        str | None,
        Option(metavar="whole|slots", help="whole gives the paper's. The default is slots."),
    ] = None,
    roles: Annotated[
        str | None, Option(metavar="core|all", help="core leaves out the modifiers.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="auxiliaries|ROLESET,...", help="Rolesets to leave out.")
    ] = None,
    parser: Annotated[
        str | None,
        Option(
            metavar="P",
            help="gold (the default), gold:FILE, bundled, spacy:MODEL, benepar:MODEL, or a folder.",
        ),
    ] = None,
    frames: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="PropBank frame files. Repeat it to add a later release."),
    ] = None,
    annotated: Annotation = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Such as fi. By default it is told from the text.")
    ] = None,
    recipe: Annotated[
        Path | None, Option(metavar="TOML", help="Corpora and options. Flags given here win.")
    ] = None,
) -> None:
    """Learn a grammar from PropBank-annotated sentences, or go on from one."""
    from cxg.learning.continuing.run import KEPT_OPTIONS
    from cxg.learning.recipe import Recipe, Source
    from cxg.workbench.grammars import grammar_path, open_grammar

    if patch and base is None:
        raise UsageError("--patch is laid over the grammar to go on from: give that with -g")
    if base is not None and (constructions or roles or exclude):
        raise UsageError(KEPT_OPTIONS)
    plan = Recipe.read(recipe) if recipe else Recipe([])
    sources = [*plan.sources, *map(Source, corpora or ())]
    if not sources:
        raise UsageError("give a corpus to learn from, or a --recipe that names one")
    plan = Recipe(
        [
            replace(each, parser=parser or each.parser, annotated=annotated or each.annotated)
            for each in sources
        ],
        constructions or plan.constructions,
        roles or plan.roles,
        exclude or plan.exclude,
        frames or plan.frames,
        plan.blend,
        plan.written,
        plan.tune,
        plan.prepositions,
        language or plan.language,
    )
    corpora_read = (*sources, *plan.tune, *plan.prepositions)
    inputs = [*(source.path for source in corpora_read), *plan.releases, recipe]
    inputs += [] if base is None else [grammar_path(base), *(patch or ())]
    check_output(output, [Path(path) for path in (*inputs, plan.written) if path])

    gc.set_threshold(100_000)  # the inventory only grows, so frequent collections find little
    if base is None:
        _learn(plan, output)
    else:
        _go_on(open_grammar(base, patch), plan, output)


def _learn(plan: "Recipe", output: Path) -> None:
    from cxg.grammar import storage

    grammar = plan.learn(track)
    storage.save(grammar, output)

    report = grammar.report
    print(
        f"Learned {output} from {report['sentences']:,} sentences and {report['frames']:,} frames."
    )
    if not grammar.trees.are_english_phrases:
        print(f"It is for {grammar.trees}.")
    kinds = [(f"{kind.replace('_', '-')} constructions", n) for kind, n in grammar.counts().items()]
    print_table(["learned", "count"], [*kinds, ("categorial links", len(grammar.network))])
    if report["skipped"]:
        print()
        print_table(["skipped", "count"], report["skipped"].items())


def _go_on(old: "Grammar", plan: "Recipe", output: Path) -> None:
    from cxg.grammar import storage
    from cxg.learning.continuing.run import go_on

    outcome = go_on(old, plan, track)
    storage.save(new := outcome.grammar, output)

    report, before = new.report["continued"], old.counts()
    sizes = f"{report['sentences']:,} more sentences and {report['frames']:,} frames"
    print(f"Learned {output} from {sizes}.")
    added = {kind.replace("_", "-"): n - before.get(kind, 0) for kind, n in new.counts().items()}
    rows = [(f"{kind} constructions", n) for kind, n in added.items() if n]
    print_table(
        ["added", "count"], [*rows, ("categorial links", len(new.network) - len(old.network))]
    )
    if report["skipped"]:
        print()
        print_table(["skipped", "count"], report["skipped"].items())
    print()
    header = ["sentences", "frames", "wrong before", "wrong after", "mended", "broken"]
    print_table(header, [(PARTS[part], *effect) for part, effect in outcome.effects.items()])
    if wrong := sorted(outcome.still_wrong, key=len):
        first = f"The {SHOWN} shortest that" if len(wrong) > SHOWN else "Those that"
        print(f"\n{first} it learned from and still gets wrong, for cxg teach:")
        print(*[f"  {line}" for line in wrong[:SHOWN]], sep="\n")
    print(f"\n{outcome.verdict}")


def check_output(output: Path, inputs: list[Path]) -> None:
    """Refuse now what could not be written after minutes of work, or should not be."""
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise UsageError(f"{output} is an input, and would be overwritten")
    if output.is_dir() or not output.parent.is_dir():
        raise InputError("cannot write: give a file in a folder that exists", output)
    require_writable(output)
