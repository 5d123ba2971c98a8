"""The `cxg` command. Each subcommand is a module that imports heavy libraries only when run."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cxg.cli.terminal import Guarded, finish_output, guard_output
from cxg.errors import CxgError, UsageError, described

COMMANDS = (
    *("comprehend", "formulate", "learn", "tune", "evaluate", "inspect", "experiment"),
    *("export", "compile", "diff", "teach", "search", "serve"),
)
GROUPS = ("corpus", "parser", "neural")
YOUNG_OBJECTS = 50_000  # between collections: at Python's 700, it collects all through loading
CLOSED_PIPE = 141  # the status of any filter whose reader has left


@contextmanager
def _quiet_if_unread() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # which Typer would report as a failure
        raise typer.Exit(CLOSED_PIPE) from None


class _Commands(TyperGroup):
    """Builds only the subcommand that is asked for: all of them take a tenth of a second."""

    make_context = _quiet_if_unread()(TyperGroup.make_context)  # where --help and --version print
    invoke = _quiet_if_unread()(TyperGroup.invoke)

    def list_commands(self, ctx: Any) -> list[str]:
        return [*COMMANDS, *GROUPS]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        names, wanted = self.list_commands(ctx), typer.Typer(rich_markup_mode=None)
        for name in [cmd_name] if cmd_name in names else names:  # a mistyped one gets suggestions
            module = import_module(f"cxg.cli.{name}")
            if name in GROUPS:
                wanted.add_typer(module.app, name=name, no_args_is_help=True)
            else:
                wanted.command(name)(module.command)
        self.commands.update(typer.main.get_group(wanted).commands)
        return self.commands.get(cmd_name)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cxg {version('cxg-frames')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


app = typer.Typer(
    cls=_Commands,
    help="Learn a construction grammar, and find who did what to whom.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback()(_options)


def main() -> None:
    """Run the command line. A user's mistake ends it with one line, and never a traceback."""
    gc.set_threshold(YOUNG_OBJECTS)
    guard_output()
    messages = Guarded(sys.stderr)
    logging.basicConfig(format="cxg: warning: %(message)s", stream=messages)
    try:
        try:
            app(prog_name="cxg")
        finally:
            gc.freeze()  # or Python would search the whole grammar for garbage as it exits
            finish_output()
    except BrokenPipeError:
        sys.exit(CLOSED_PIPE)
    except (CxgError, OSError) as error:
        messages.write(f"cxg: {described(error) if isinstance(error, OSError) else error}\n")
        sys.exit(2 if isinstance(error, UsageError) else 1)
