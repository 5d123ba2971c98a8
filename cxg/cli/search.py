"""`cxg search`: a concordance of the frames that match a pattern."""

import json
import shutil
import sys
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cxg.cli import options
from cxg.cli.inspect import Json, print_counts
from cxg.cli.terminal import print_table, track

if TYPE_CHECKING:
    from cxg.workbench.search import Hit, Results

TOP = 10
ID_WIDTH = 16
PIPE_WIDTH = 60  # of the left context, which a pipe gets whole


def command(
    pattern: Annotated[
        str,
        Argument(
            help="Such as caused-motion, give.01, arg1=money or, for double objects,"
            " 'v arg2(np) arg1(np) ...'."
            " With a v, the roles stand in that order and are all of the core roles;"
            " three dots allow others, such as a subject."
        ),
    ],
    corpus: Annotated[
        list[str],
        Argument(metavar="CORPUS...", help="Annotated files or folders, our own output, or -."),
    ],
    limit: Annotated[
        int | None,
        Option(
            "--limit",
            "-n",
            min=0,
            metavar="N",
            help="Hits to show; 0 for all, with every roleset and lemma."
            " By default 20, or all in JSON.",
        ),
    ] = None,
    grammar: options.Grammar = None,
    patch: options.Patch = None,
    as_json: Json = False,
) -> None:
    """Find frames by construction, roleset or role filler, and the verbs most drawn to them."""
    from cxg.corpus import read_corpus
    from cxg.workbench.grammars import open_grammar
    from cxg.workbench.naming import Namer
    from cxg.workbench.search import search

    framesets = track(chain.from_iterable(map(read_corpus, corpus)), "Searching")
    limit = 20 if limit is None and not as_json else limit
    results = search(pattern, framesets, limit or None, Namer(open_grammar(grammar, patch)))
    if as_json:
        print(json.dumps(results.to_record()))
    else:
        _print_results(results, None if limit == 0 else TOP)


def _print_results(results: "Results", top: int | None) -> None:
    _print_concordance(results.hits)
    if len(results.hits) < results.frames:
        print(f"... and {results.frames - len(results.hits):,} more: --limit 0 shows all")
    print(
        "\n"
        * bool(results.hits)
        + f"{results.frames:,} of {results.searched_frames:,} frames match,"
        f" in {results.sentences:,} of {results.searched_sentences:,} sentences."
    )
    if results.hint:
        print(results.hint)
    print_counts("Rolesets", results.rolesets, top)
    print_counts("Lemmas", sorted(results.lemmas.items(), key=lambda n: (-n[1], n[0])), top)
    if attracted := results.attracted[:top]:
        print("\nMost attracted to the pattern")
        print_table(["lemma", "observed", "expected", "frequency", "strength"], attracted)
        if more := len(results.attracted) - len(attracted):
            print(f"... and {more:,} more: --limit 0 shows all")


def _print_concordance(hits: "list[Hit]") -> None:
    """Predicates stand in one column. A terminal gets as much of each sentence as fits."""
    hits = [hit.escaped() for hit in hits]
    named = [",".join(n for n in hit.frame.constructions if "@" not in n) for hit in hits]
    beside = ID_WIDTH + 5 + max(map(len, named), default=0)
    room = max(shutil.get_terminal_size().columns - beside, 30)
    widest = room // 3 if sys.stdout.isatty() else PIPE_WIDTH
    width = min(max((len(hit.left) for hit in hits), default=0), widest)
    for hit, names in zip(hits, named, strict=True):
        left, right, id = hit.left, f"<{hit.keyword}> {hit.right}".rstrip(), hit.frameset.id
        if sys.stdout.isatty():
            left, id = _tail(left, width), _tail(id, ID_WIDTH).ljust(ID_WIDTH)
            right = _tail(right[::-1], room - width)[::-1].ljust(room - width)
        line = f"{left:>{width}} {right}  {id}  {names}".rstrip()
        print("".join(character if character.isprintable() else "\ufffd" for character in line))


def _tail(text: str, width: int) -> str:
    return text if len(text) <= width else "…" + text[1 - width :]
