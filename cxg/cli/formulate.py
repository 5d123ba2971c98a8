"""`cxg formulate`: from a frame to a clause."""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cxg.cli import options
from cxg.errors import CxgError, UsageError

if TYPE_CHECKING:
    from cxg.formulation.clauses import Formulation

EXAMPLE = """'give.01 ARG0=Sarah ARG1="a watch" ARG2=Peter'"""


def command(
    frames: Annotated[
        list[str] | None,
        Argument(metavar="[FRAME]...", help=f"Such as {EXAMPLE}, or JSON from comprehend."),
    ] = None,
    input: Annotated[
        str | None,
        Option("-i", "--input", metavar="FILE", help="A frame a line, or - for standard input."),
    ] = None,
    construction: Annotated[
        str | None,
        Option(metavar="NAME", help="One that the clause must have, such as ditransitive."),
    ] = None,
    tense: Annotated[
        str | None,
        Option(metavar="present|past|future", help="By default the frame's own, or present."),
    ] = None,
    mood: Annotated[
        str | None,
        Option(metavar="statement|question|order", help="By default as the frame's modality says."),
    ] = None,
    n_best: Annotated[
        int, Option("--n-best", metavar="K", help="Give up to K alternations, the best first.")
    ] = 1,
    trace: Annotated[
        bool, Option("--trace", help="Show what each construction matched and merged.")
    ] = False,
    grammar: options.Grammar = None,
    patch: options.Patch = None,
) -> None:
    """Put frames into words."""
    from cxg.api import load

    if frames and input is not None:
        raise UsageError("give frames or -i, not both")
    if not frames and input is None and sys.stdin.isatty():
        raise UsageError(f"give a frame in quotes, such as {EXAMPLE}, or -i FILE")
    formulator = load(grammar, patch=patch).formulator
    formulator.check(construction, tense, n_best, mood)
    given = failed = said = 0
    for place, text in _frames(frames or [], input or "-"):
        given += 1
        try:
            meanings = formulator.meanings(text)
        except CxgError as error:
            meanings, failed = [], failed + _report(place, error)
        for meaning in meanings:
            try:
                clauses = formulator.formulate(meaning, construction, tense, n_best, trace, mood)
            except CxgError as error:
                failed += _report(place + f"{meaning.roleset}: " * (len(meanings) > 1), error)
                continue
            for note in clauses[0].unused:
                print(f"cxg: {place}{note}", file=sys.stderr)
            if said and (n_best > 1 or trace):
                print()
            said += 1
            print("\n".join(line for clause in clauses for line in _lines(clause)), flush=True)
    if failed:
        raise Exit(1)
    if not said:
        raise CxgError("no frame has a role to say" if given else "there is no frame in the input")


def _frames(arguments: list[str], path: str) -> Iterator[tuple[str, str]]:
    """Each frame, after what a message calls its place."""
    from cxg.files import read_lines

    if any(re.match(r"[\w-]+=", each) for each in arguments[1:]):
        raise UsageError(f"put a whole frame in single quotes, as in {EXAMPLE}")
    for number, text in enumerate(arguments, 1):
        yield f"frame {number}: " * (len(arguments) > 1), text
    for number, line in () if arguments else read_lines(path):
        line = line.lstrip("\ufeff").rstrip()
        if line and not line.lstrip().startswith("#"):
            yield f"{'standard input' if path == '-' else path}:{number}: ", line


def _lines(clause: "Formulation") -> Iterator[str]:
    from cxg.formulation.trace import lines

    yield clause.text
    if clause.trace:
        yield f"  score {clause.score:.2f}: {', '.join(clause.frame.constructions)}"
        yield from (f"  {line}" for line in lines(clause.trace))


def _report(place: str, error: CxgError) -> int:
    print(f"cxg: {place}{error}", file=sys.stderr)
    return 1
