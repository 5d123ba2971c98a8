"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

InputFormat = Annotated[
    str | None,
    Option(
        "--input-format",
        metavar="text|lines|tokens|conll|jsonl|csv",
        help="Running prose, a sentence a line, spaced tokens, a corpus, or rows with ids."
        " By default text, unless the file's name tells otherwise.",
    ),
]
TextField = Annotated[
    str,
    Option(
        "--text-field", metavar="NAME", help="The key or column with the text, in jsonl or csv."
    ),
]
Encoding = Annotated[str, Option("--encoding", metavar="NAME", help="The input's encoding.")]
Jobs = Annotated[
    int | None, Option("-j", "--jobs", metavar="N", min=1, help="Cores to use. By default all.")
]
Backend = Annotated[str, Option("--backend", metavar="grammar|neural", help="What comprehends.")]
Grammar = Annotated[
    str | None,
    Option(
        "-g",
        "--grammar",
        metavar="FILE",
        help="A grammar file, in place of the bundled one.",
        callback=lambda name: None if name == "bundled" and not Path(name).is_file() else name,
    ),
]
Patch = Annotated[
    list[str] | None,
    Option("--patch", metavar="FILE", help="Edits to lay over the grammar. May be repeated."),
]
Heuristic = Annotated[
    str | None,
    Option(
        "--heuristic",
        metavar="H",
        help="learned, network, network-raw, frequency, locality, none, module:object, "
        "file.py:object, or a sum such as network:1,locality:0.5. By default learned if the "
        "grammar has it, else network.",
    ),
]
Parser = Annotated[
    str,
    Option("--parser", metavar="P", help="bundled, fast, gold, benepar:MODEL, or a folder."),
]
GrammarsParser = Annotated[
    str | None,
    Option(
        "--parser",
        metavar="P",
        help="bundled, fast, gold, gold:FILE, spacy:MODEL, benepar:MODEL, or a folder. "
        "By default bundled, or gold for a grammar of dependency trees.",
    ),
]
Trace = Annotated[
    bool, Option("--trace", help="Show the constructions applied, their scores, and what lost.")
]
Meaning = Annotated[bool, Option("--meaning", help="Add the meaning as predicates.")]
NBest = Annotated[int, Option("--n-best", metavar="K", help="Give the K best framesets.")]
Model = Annotated[
    str | None,
    Option("--model", metavar="PATH", help="A neural model, in place of the shipped one."),
]
Inventory = Annotated[
    str | None,
    Option("--inventory", metavar="NAME|all", help="Which of a neural model's inventories to use."),
]
Encoder = Annotated[
    str | None,
    Option("--encoder", metavar="DIR", help="A folder that holds the neural model's encoder."),
]
Device = Annotated[str, Option("--device", metavar="D", help="cpu, or a torch device like cuda.")]
GivenPredicates = Annotated[
    bool, Option("--given-predicates", help="Take the predicates' positions from the input.")
]
Roles = Annotated[str, Option("--roles", metavar="core|all", help="core leaves out the modifiers.")]
Exclude = Annotated[
    list[str] | None,
    Option("--exclude", metavar="auxiliaries|ROLESET,...", help="Rolesets to leave out."),
]
