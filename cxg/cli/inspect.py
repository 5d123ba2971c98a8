"""`cxg inspect`: look into a grammar's constructicon and its categorial network."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.terminal import print_table
from cxg.errors import UsageError

if TYPE_CHECKING:
    from cxg.grammar.grammar import Grammar

Limit = Annotated[int, Option("--limit", "-n", min=0, metavar="N", help="Rows to show; 0 for all.")]
Json = Annotated[bool, Option("--json", help="Give JSON.")]


def command(
    grammar: Annotated[
        str | None, Argument(help="A grammar file, in place of the bundled one.")
    ] = None,
    patch: options.Patch = None,
    find: Annotated[
        str | None, Option(metavar="WORDS", help="List constructions by name or description.")
    ] = None,
    kind: Annotated[
        str | None,
        Option(
            "--kind",
            metavar="KIND",
            help="List only lexical, sense, argument_structure, modifier, constellation or"
            " written ones.",
        ),
    ] = None,
    show: Annotated[str | None, Option(metavar="NAME", help="Draw one construction.")] = None,
    links: Annotated[str | None, Option(metavar="CATEGORY", help="What is it linked to?")] = None,
    words: Annotated[str | None, Option(metavar="STRUCTURE", help="Which words share it?")] = None,
    structures: Annotated[
        str | None, Option(metavar="ROLESET", help="Which structures does it take?")
    ] = None,
    similar: Annotated[
        str | None, Option(metavar="WORD", help="Which words behave most like it?")
    ] = None,
    units: Annotated[
        str | None, Option(metavar="SENTENCE", help="Which units and functions does it have?")
    ] = None,
    rolesets: Annotated[
        str | None,
        Option(metavar="CLASS", help="Which rolesets has this FrameNet frame or VerbNet class?"),
    ] = None,
    classes: Annotated[
        str | None, Option(metavar="WORD", help="Which FrameNet frames and VerbNet classes has it?")
    ] = None,
    parser: options.GrammarsParser = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """Say what a grammar holds, or answer one question about it."""
    from cxg.comprehension.suiting import parser_for
    from cxg.workbench import constructicon, network
    from cxg.workbench.classes import classes_of, rolesets_in
    from cxg.workbench.counting import caveat
    from cxg.workbench.grammars import open_grammar
    from cxg.workbench.names import see_also
    from cxg.workbench.units import units_of

    listing = None if find is None and kind is None else find or ""
    questions = (listing, show, links, words, structures, similar, units)
    if sum(question is not None for question in (*questions, rolesets, classes)) > 1:
        raise UsageError("ask one question at a time")
    loaded = open_grammar(grammar, patch)
    if units is not None:
        _rows(_records(list(units_of(units, parser_for(loaded, parser), loaded))), 0, as_json)
        return
    if listing is not None:
        _find(loaded, listing, kind, limit, as_json)
    elif show is not None:
        _show(loaded, show, limit, as_json)
    elif links is not None:
        _rows(_records(network.neighbourhood(loaded, links)), limit, as_json)
    elif words is not None:
        _rows(_records(network.words_sharing(loaded, words)), limit, as_json)
        if warning := caveat(loaded, words):
            print(warning, file=sys.stderr)
    elif structures is not None:
        _rows(_records(network.structures_of(loaded, structures)), limit, as_json)
    elif similar is not None:
        _rows(
            _records(network.similar_words(loaded, similar, len(loaded.inventory))), limit, as_json
        )
    elif rolesets is not None:
        _rows(_records(rolesets_in(loaded, rolesets)), limit, as_json)
    elif classes is not None:
        _rows(_records(classes_of(loaded, classes)), limit, as_json)
    elif as_json:
        print(json.dumps(constructicon.summary(loaded), indent=2))
    else:
        _print_summary(constructicon.summary(loaded))
    if (asked := next(filter(None, questions), None)) and (others := see_also(loaded, asked)):
        print(f"See also: {', '.join(others)}", file=sys.stderr)


def _records(rows: Sequence[Any]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]


def _find(grammar: "Grammar", query: str, kind: str | None, limit: int, as_json: bool) -> None:
    """The list and, if a named construction heads it, that one in full."""
    from cxg.constructions.construction import Kind
    from cxg.grammar.text.entries import KEYWORDS
    from cxg.workbench.constructicon import describe, description, find
    from cxg.workbench.naming import is_named

    kinds = {each.value: each for each in Kind} | KEYWORDS
    if kind is not None and (kind := kind.lower().replace("-", "_")) not in kinds:
        raise UsageError(f"unknown kind {kind!r}: choose from {', '.join(Kind)}")
    found = find(grammar, query, kinds.get(kind or ""))
    rows = [
        {"name": c.name, "kind": c.kind.value, "frequency": c.frequency, "weight": c.weight}
        | {"description": description(grammar, c)}
        for c in found
    ]
    first = found[0] if query.strip() and found and is_named(found[0]) else None
    _rows(rows, limit, as_json, **({"construction": describe(grammar, first)} if first else {}))
    if first and not as_json:
        print()
        _show(grammar, first.name, limit, as_json)


def print_counts(title: str, counts: Sequence[tuple[str, int]], top: int | None) -> None:
    """The first counts on one line."""
    if counts:
        shown = [f"{name} {count:,}" for name, count in counts[:top]]
        more = [f"and {len(counts) - len(shown):,} more"] * (len(shown) < len(counts))
        print(f"{title}: {', '.join(shown + more)}")


def _rows(rows: list[dict[str, Any]], limit: int, as_json: bool, **more: Any) -> None:
    shown = rows[: limit or None]
    if as_json:
        print(json.dumps({"total": len(rows), "results": shown, **more}, indent=2))
    elif not rows:
        print("None found.")
    else:
        cells = [
            [" ".join(v) if isinstance(v, tuple) else v for v in row.values()] for row in shown
        ]
        print_table(list(rows[0]), cells)
        if len(shown) < len(rows):
            print(f"... and {len(rows) - len(shown):,} more: --limit 0 shows all")


def _show(grammar: "Grammar", name: str, limit: int, as_json: bool) -> None:
    from cxg.workbench.constructicon import describe, lookup
    from cxg.workbench.network import neighbourhood

    construction = lookup(grammar, name)
    record = describe(grammar, construction)
    links = _records(neighbourhood(grammar, construction.category or construction.name))
    if as_json:
        print(json.dumps(record | {"links": links[: limit or None]}, indent=2))
        return
    print(construction, "", sep="\n")
    if roleset := grammar.rolesets.get(construction.roleset or ""):
        roles = [f"{label} {meaning}" for label, meaning in roleset.roles.items()]
        print("Meaning:", "; ".join(filter(None, [roleset.description, *roles])))
        if classes := [*roleset.framenet, *roleset.verbnet]:
            print("Classes:", ", ".join(classes))
    if construction.sentences:
        print("Examples:", *construction.sentences, sep="\n  ")
    elif construction.examples:
        print("Examples:", ", ".join(construction.examples))
    for feature, names in record["builds_on"].items():
        print(f"Its {feature} comes from: {', '.join(names)}")
    print("As text:", record["text"])
    for title, key in (("Verbs", "verbs"), ("An instance of", "instance_of")):
        print_counts(title, [tuple(each.values()) for each in record[key]], limit or None)
    if record["instances"]:
        print("\nInstances")
        _rows(record["instances"], limit, as_json=False)
    elif links and not record["verbs"]:
        print("\nLinks")
        _rows(links, limit, as_json=False)


def _print_summary(summary: dict[str, Any]) -> None:
    recipe, report = summary.pop("recipe"), summary.pop("report")
    print(
        f"A grammar for {summary.pop('trees')} trees, in the language {summary.pop('language')}.\n"
    )
    sizes = {f"{kind} constructions": n for kind, n in summary.pop("constructions").items()}
    sizes["  of these, slots"] = summary.pop("slots")
    rows = [(name.replace("_", " "), n) for name, n in (sizes | summary).items()]
    print_table(["holds", "count"], rows)
    for title, record in (("Recipe", recipe), ("Learning", report)):
        if record:
            print(f"\n{title}", *_outline(record, "  "), sep="\n")


def _outline(record: dict[str, Any], indent: str) -> Iterator[str]:
    for key, value in record.items():
        items = [
            item for item in (value if isinstance(value, list) else [value]) if item or item == 0
        ]
        plain = ", ".join(str(item) for item in items if not isinstance(item, dict))
        yield f"{indent}{key}: {plain if items else 'none'}".rstrip()
        for item in items:
            if isinstance(item, dict):
                yield from _outline(item, indent + "  ")
