"""cxg serve"""

import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from cxg.cli import options
from cxg.errors import CxgError, UsageError


def command(
    grammar: options.Grammar = None,
    patches: Annotated[
        list[str] | None,
        Option(
            "--patch",
            metavar="FILE",
            help="Edits to lay over the grammar. May be repeated. Lessons are kept in the last.",
        ),
    ] = None,
    heuristic: options.Heuristic = None,
    parser: options.GrammarsParser = None,
    corpus: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A corpus for the Errors and Search views. May be repeated."),
    ] = None,
    review: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Your own text, to go through in the Review view."
            " --input-format, --text-field and --encoding are for it.",
        ),
    ] = None,
    reviewed: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Where the review is saved. By default notes.txt gives notes.brackets.",
        ),
    ] = None,
    input_format: options.InputFormat = None,
    text_field: options.TextField = "text",
    encoding: options.Encoding = "utf-8",
    roles: options.Roles = "all",
    exclude: options.Exclude = None,
    model: options.Model = None,
    encoder: options.Encoder = None,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Another host name to answer to. May be repeated."),
    ] = None,
) -> None:
    """Serve the workbench, a local web page, and its JSON API."""
    import uvicorn

    from cxg.api import Comprehender
    from cxg.backends import BackendSpec
    from cxg.batch.inputs import Source
    from cxg.batch.tables import Fields
    from cxg.comprehension.suiting import usual_parser
    from cxg.corpus.selection import Selection
    from cxg.english.text import tokenise
    from cxg.grammar.patch import with_patch
    from cxg.parser.parsers import tokeniser
    from cxg.workbench.corpora import Corpus
    from cxg.workbench.grammars import open_grammar, protect
    from cxg.workbench.patch_file import PatchFile
    from cxg.workbench.review import Review, reviewable
    from cxg.workbench.sources import Reader
    from cxg.workbench.web.app import create_app
    from cxg.workbench.web.guard import Hosts
    from cxg.workbench.workspace import Workspace

    selection = Selection.parse(roles, exclude or ())
    *earlier, patch = patches or [""]
    if review:
        reviewed = reviewed or _beside(review)
        protect(reviewed, review, grammar, *earlier, patch)
    elif reviewed or input_format or (text_field, encoding) != ("text", "utf-8"):
        raise UsageError("--reviewed, --input-format, --text-field and --encoding need --review")
    with _listen(host, port) as listener:
        base, file = open_grammar(grammar, earlier), PatchFile(patch) if patch else None
        if patch and patch != "-" and not Path(patch).exists():
            print(f"{patch} is new: it is written when you first keep a change.", file=sys.stderr)
        loaded = with_patch(base, file.text, file.path) if file and file.text else base
        stored = [each for each in patches or () if Path(each).is_file()]
        # Raw text has no gold trees, so it goes to the bundled parser wherever that suits.
        trees = parser if parser and parser.lower() != "gold" else usual_parser(loaded)
        reader = Reader(
            BackendSpec(grammar=grammar, patch=stored, heuristic=heuristic, parser=trees)
        )
        comprehender, sentences = Comprehender(loaded, heuristic=heuristic, parser=parser), []
        if review:
            format = input_format and input_format.lower()
            text = Source((), review, format, encoding, Fields(text_field))
            sentences = reviewable(text, tokeniser(comprehender.parser))
        workspace = Workspace(
            comprehender,
            " + ".join(filter(None, [grammar or "bundled grammar", *earlier, patch])),
            heuristic,
            [Corpus.read(path, reader) for path in corpus or ()],
            selection,
            BackendSpec(backend="neural", model=model, encoder=encoder),
            (base, file) if file else None,
            sentences,
        )
        workspace.comprehend([tokenise("This loads the parser.")], typed=True)
        current = None
        if review and reviewed:
            current = Review(workspace, sentences, reviewed)
            print(f"The Review view saves your answers in {reviewed}.", file=sys.stderr)
        if workspace.editor.notice:
            print(f"The changes to {patch} that were not kept are back.", file=sys.stderr)
        app = create_app(workspace, Hosts(host, allow_host or ()), current)
        name = f"[{host}]" if ":" in host else host
        print(f"The workbench is at http://{name}:{listener.getsockname()[1]}/", flush=True)
        print("Ctrl+C stops it.", file=sys.stderr)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # to stop as on Ctrl+C
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
        if unkept := workspace.editor.close():
            print(unkept, file=sys.stderr)


def _beside(text: str) -> str:
    """The default name of a text's review."""
    if text == "-" or not Path(text).name.strip("."):
        raise UsageError("name the file to save the review in, with --reviewed")
    return str(Path(text).with_suffix(".brackets"))


def _listen(host: str, port: int) -> socket.socket:
    """The socket comes first, so that a port in use is reported before any loading."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host or "127.0.0.1", port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        raise CxgError(f"cannot listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener
