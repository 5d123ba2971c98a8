"""Progress, tables and the standard streams, alike in every command."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from cxg.files import harmless

Item = TypeVar("Item")


class Guarded:
    """A text stream through which no escape code of a corpus or a grammar reaches a terminal."""

    def __init__(self, stream: Any) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        """Write the text with its control characters spelled out."""
        self.unguarded.write(harmless(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        """Write each of the lines."""
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


def guard_output() -> None:
    """Make standard output safe for a terminal, and UTF-8 whatever the system's code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
        sys.stdout = Guarded(sys.stdout)


def finish_output() -> None:
    """Flush standard output now, since a failure as Python exits would be told as a crash."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """The items, with a progress bar on standard error if that is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield from bar.track(items, total, description=harmless(description))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print cells as plain text, with numbers to the right and floats to two decimals."""
    from rich.console import Console
    from rich.table import Table

    rows = list(rows)
    table = Table(box=None, pad_edge=False)
    for column, name in enumerate(header):
        numeric = bool(rows) and isinstance(rows[0][column], int | float)
        table.add_column(harmless(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{c:.2f}" if isinstance(c, float) else harmless(str(c)) for c in row))
    terminal = Console()
    # Rich, left to write by itself, would answer a closed pipe with a status of its own.
    console = Console(
        file=(text := io.StringIO()),
        width=terminal.width if terminal.is_terminal else 1000,  # a pipe gets whole lines
        force_terminal=terminal.is_terminal,
        markup=False,
        emoji=False,
        highlight=False,
    )
    console.print(table)
    getattr(sys.stdout, "unguarded", sys.stdout).write(text.getvalue())  # the header is bold
