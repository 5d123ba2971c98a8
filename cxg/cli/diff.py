"""`cxg diff`: what differs between two grammars, and what that does to a corpus."""

import json
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.inspect import Json, Limit
from cxg.cli.terminal import print_table, track
from cxg.errors import UsageError

if TYPE_CHECKING:
    from cxg.constructions.construction import Construction
    from cxg.frames import Frame
    from cxg.workbench.diff import CorpusDiff, GrammarDiff


def command(
    a: Annotated[str, Argument(help="A grammar file, or bundled.")],
    b: Annotated[
        str | None, Argument(help="Another. With --patch it may be left out, and is A.")
    ] = None,
    patch: Annotated[
        list[str] | None,
        Option("--patch", metavar="FILE", help="Edits to lay over B. May be repeated."),
    ] = None,
    corpus: Annotated[
        str | None, Option(metavar="GOLD", help="Also compare their analyses and scores on this.")
    ] = None,
    heuristic: options.Heuristic = None,
    parser: options.GrammarsParser = None,
    roles: options.Roles = "all",
    exclude: options.Exclude = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """Compare two grammars, or a grammar with its patched self."""
    from cxg.comprehension.engine import Engine
    from cxg.comprehension.suiting import parser_for
    from cxg.corpus import is_dependency_corpus, read_corpus
    from cxg.corpus.selection import Selection
    from cxg.grammar.patch import patched
    from cxg.workbench.corpora import NOT_GOLD
    from cxg.workbench.diff import compare_analyses, compare_grammars
    from cxg.workbench.grammars import open_grammar

    if b is None and not patch:
        raise UsageError("give a second grammar, or --patch")
    if corpus is None and (heuristic or exclude or parser or roles != "all"):
        raise UsageError("--heuristic, --parser, --roles and --exclude need --corpus")
    selection = Selection.parse(roles, exclude or ())
    before = open_grammar(a)
    if corpus is not None and is_dependency_corpus(corpus) and not before.trees.roles_are_heads:
        raise UsageError(f"the roles of {corpus} are head words: give a corpus with spans")
    after = patched(before, patch) if b is None else open_grammar(b, patch)
    grammars, analyses = compare_grammars(before, after), None
    if corpus is not None:
        engines = Engine(before, heuristic), Engine(after, heuristic)
        gold = track(read_corpus(corpus), "Comprehending")
        analyses = compare_analyses(engines, parser_for(after, parser), gold, selection)
        if analyses.is_output:
            logging.getLogger(__name__).warning(NOT_GOLD)
    if as_json:
        more = {"corpus": analyses.to_record()} if analyses else {}
        print(json.dumps(grammars.to_record() | more, indent=2))
        return
    _print_grammars(grammars, limit)
    if analyses:
        _print_analyses(analyses, limit)


def _section(title: str, entries: Sequence[str], limit: int) -> None:
    if entries:
        print(f"{title}: {len(entries):,}", *(f"  {e}" for e in entries[: limit or None]), sep="\n")
        if 0 < limit < len(entries):
            print(f"  ... and {len(entries) - limit:,} more: --limit 0 shows all")


def _print_grammars(diff: "GrammarDiff", limit: int) -> None:
    from cxg.workbench.constructicon import definition

    if not diff:
        print("The grammars have the same constructions, links and weights.")
    sections = {
        "Constructions added": [f"+ {c.name}" for c in _by_frequency(diff.added)],
        "Constructions removed": [f"- {c.name}" for c in _by_frequency(diff.removed)],
        "Constructions reweighted": [
            f"~ {a.name}  {_reweighting(a, b)}" for a, b in sorted(diff.reweighted, key=_shift)
        ],
        "Constructions redefined": [
            f"- {definition(a)}\n  + {definition(b)}" for a, b in diff.redefined
        ],
        "Links added": [f"+ {a} {b}  {weight}" for (a, b), weight in diff.links.added],
        "Links removed": [f"- {a} {b}  {weight}" for (a, b), weight in diff.links.removed],
        "Links reweighted": [
            f"~ {a} {b}  {old} -> {new}" for (a, b), old, new in diff.links.changed
        ],
    }
    for title, changes in (
        ("Roleset descriptions", diff.rolesets),
        ("Learned weights", diff.learned),
        ("Word classes and sets", diff.settings),
    ):
        for sign, (verb, found) in zip("+-~", changes._asdict().items(), strict=True):
            sections[f"{title} {verb}"] = [f"{sign} {key}" for key, *_ in found]
    for title, entries in sections.items():
        _section(title, entries, limit)


def _by_frequency(constructions: "list[Construction]") -> "list[Construction]":
    return sorted(constructions, key=lambda construction: -construction.frequency)


def _shift(pair: "tuple[Construction, Construction]") -> tuple[float, int]:
    a, b = pair
    return -abs(a.weight - b.weight), -abs(a.frequency - b.frequency)


def _reweighting(a: "Construction", b: "Construction") -> str:
    values = {"weight": (a.weight, b.weight), "frequency": (a.frequency, b.frequency)}
    return ", ".join(f"{name} {x:.10g} -> {y:.10g}" for name, (x, y) in values.items() if x != y)


def _print_analyses(diff: "CorpusDiff", limit: int) -> None:
    from cxg.workbench.diff import BETTER, NEITHER, WORSE

    print()
    entries = [
        "\n    ".join(
            [
                f"{each.verdict}  {each.gold.id}  {each.gold.text}",
                *(f"before  {line}" for line in _frames(each.lost)),
                *(f"after   {line}" for line in _frames(each.gained)),
                *(f"gold    {line}" for line in _frames(each.wanted)),
            ]
        )
        for verdict in (WORSE, BETTER, NEITHER)
        for each in diff.changed
        if each.verdict == verdict
    ]
    _section("Sentences changed", entries, limit)
    verdicts = ", ".join(f"{diff.count(each):,} {each}" for each in (BETTER, WORSE, NEITHER))
    tally = f": {verdicts} (sign test: p = {diff.chance:.2g})" if diff.changed else ""
    print(
        "\n" * bool(entries)
        + f"{len(diff.changed):,} of {diff.sentences:,} sentences changed{tally}\n"
    )
    rows = [
        (
            name,
            old.f1,
            new.f1,
            f"{new.f1 - old.f1:+.2f}",
            f"{new.correct - old.correct:+}",
            f"{new.predicted - old.predicted:+}",
        )
        for (name, old), new in zip(diff.before.items(), diff.after.values(), strict=True)
    ]
    print_table(["metric", "F1 before", "F1 after", "change", "correct", "predicted"], rows)


def _frames(frames: "list[Frame]") -> list[str]:
    return [
        f"{frame.roleset} ({frame.predicate.text})"
        + "".join(f" [{role.label} {role.text}]" for role in frame.roles)
        for frame in frames
    ] or ["no frame"]
