"""The `cxg` command. Each subcommand is a module that imports heavy libraries only when run."""

import logging
import os
import sys
from importlib import import_module

import typer

from cxg.errors import CxgError, UsageError

COMMANDS = "comprehend learn evaluate inspect experiment export compile diff search serve"
GROUPS = "corpus parser neural"

app = typer.Typer(
    help="Learn a construction grammar, and find who did what to whom in English.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback()(lambda: None)
for name in COMMANDS.split():
    app.command(name)(import_module(f"cxg.cli.{name}").command)
for name in GROUPS.split():
    app.add_typer(import_module(f"cxg.cli.{name}").app, name=name, no_args_is_help=True)


def main() -> None:
    logging.basicConfig(format="cxg: warning: %(message)s")
    try:
        app(prog_name="cxg")
    except CxgError as error:
        print(f"cxg: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        print(f"cxg: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(1)
