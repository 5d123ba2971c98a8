"""The results of `cxg search`, printed for reading or as CSV."""

import csv
import logging
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from cxg.brackets import escaped
from cxg.cli.inspect import print_counts
from cxg.cli.terminal import print_table
from cxg.files import inert
from cxg.workbench.collostructions import Attraction, Preference
from cxg.workbench.concordance import HIT_COLUMNS, Hit, Results

log = logging.getLogger(__name__)

ID_WIDTH = 16
PIPE_WIDTH = 60  # of the left context, which a pipe gets whole


def print_csv(results: Results, other: Results | None, of_hits: bool, limit: int | None) -> None:
    """The hits or the collexemes. Hints go to standard error."""
    header: Sequence[str]
    rows: Iterable[Iterable[object]]
    if of_hits:
        header, rows = HIT_COLUMNS, (hit.to_row().values() for hit in results.hits)
    elif other:
        header, rows = Preference._fields, results.distinctive(other)[: limit or None]
    else:
        header, rows = Attraction._fields, results.attracted[: limit or None]
    lines = (map(inert, row) for row in chain([header], rows))
    csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    for hint in filter(None, [results.hint, other and other.hint and f"--against: {other.hint}"]):
        log.warning("%s", hint)


def print_results(results: Results, top: int | None) -> None:
    """The concordance, its counts, and the `top` words that it attracts."""
    _print_concordance(results.hits)
    if len(results.hits) < results.frames:
        print(f"... and {results.frames - len(results.hits):,} more: --limit 0 shows all")
    print("\n" * bool(results.hits) + _totals(results))
    print_counts("Rolesets", results.rolesets, top)
    print_counts("Lemmas", sorted(results.lemmas.items(), key=lambda n: (-n[1], n[0])), top)
    header = ["lemma", "observed", "expected", "frequency", "strength"]
    _print_top("Most attracted to the pattern", header, results.attracted, top)


def print_contrast(
    results: Results, other: Results, paths: tuple[list[str], list[str]], top: int | None
) -> None:
    """The other corpus's counts, and the distinctive collexemes of each."""
    names = [", ".join(each) for each in paths]
    print(f"\nIn {names[1]}, {_totals(other)}")
    distinctive = results.distinctive(other)
    for side, name in zip(("corpus", "against"), names, strict=True):
        rows = [_as_preferred(each) for each in distinctive if each.prefers == side]
        header = ["lemma", "here", "expected", "in the other", "strength"]
        _print_top(f"Distinctive collexemes of {name}", header, rows, top)
    if not distinctive:
        print("No lemma is distinctive: that takes hits of several lemmas, in both corpora.")


def _as_preferred(preference: Preference) -> tuple[str, int, float, int, float]:
    """Its figures from the side of the corpus that it prefers."""
    lemma, prefers, observed, against, expected, strength = preference
    if prefers == "corpus":
        return lemma, observed, expected, against, strength
    return lemma, against, observed + against - expected, observed, strength


def _totals(results: Results) -> str:
    totals = (
        f"{results.frames:,} of {results.searched_frames:,} frames match,"
        f" in {results.sentences:,} of {results.searched_sentences:,} sentences."
    )
    return "\n".join(filter(None, [totals, results.hint]))


def _print_top(title: str, header: list[str], rows: Sequence[Any], top: int | None) -> None:
    if shown := rows[:top]:
        print(f"\n{title}")
        print_table(header, shown)
        if more := len(rows) - len(shown):
            print(f"... and {more:,} more: --limit 0 shows all")


def _print_concordance(hits: list[Hit]) -> None:
    """Predicates stand in one column. A terminal gets as much of each sentence as fits."""
    hits = [hit.escaped() for hit in hits]
    named = [",".join(n for n in hit.frame.constructions if "@" not in n) for hit in hits]
    beside = ID_WIDTH + 5 + max(map(len, named), default=0)
    room = max(shutil.get_terminal_size().columns - beside, 30)
    widest = room // 3 if sys.stdout.isatty() else PIPE_WIDTH
    width = min(max((len(hit.left) for hit in hits), default=0), widest)
    for hit, names in zip(hits, named, strict=True):
        predicate = f"<{hit.keyword}:{escaped(hit.frame.roleset)}>"
        left, right, id = hit.left, f"{predicate} {hit.right}".rstrip(), hit.frameset.id
        if sys.stdout.isatty():
            left, id = _tail(left, width), _tail(id, ID_WIDTH).ljust(ID_WIDTH)
            right = _tail(right[::-1], room - width)[::-1].ljust(room - width)
        line = f"{left:>{width}} {right}  {id}  {names}".rstrip()
        print("".join(character if character.isprintable() else "\ufffd" for character in line))


def _tail(text: str, width: int) -> str:
    return text if len(text) <= width else "…" + text[1 - width :]
