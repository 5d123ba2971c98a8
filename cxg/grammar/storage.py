"""The grammar file: a zip archive of JSON and plain arrays. docs/grammars.md describes it."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from cxg.constructions.construction import in_order, word_classes, written
from cxg.errors import InputError
from cxg.fcg.inventory import ConstructionSet
from cxg.fcg.network import CategorialNetwork
from cxg.fcg.notation import read_parts, write_parts
from cxg.fcg.tokens import Mistake, split
from cxg.files import DATA, StrPath, replacing
from cxg.frames import Roleset
from cxg.grammar.columns import from_columns, to_columns
from cxg.grammar.features import NAME_CLASSES, UNITS
from cxg.grammar.grammar import Grammar
from cxg.grammar.sparse import SparseRows
from cxg.grammar.tree_rules import TreeRules
from cxg.grammar.weights import Blend, Table, Weights
from cxg.memory import collection_paused

BUNDLED_GRAMMAR = DATA / "english.cxg"
FORMAT = "cxg-grammar"
FORMAT_VERSION = 3  # earlier ones are brought up to date as they are read
MAX_BYTES = 1 << 30  # unpacked, and for a table of weights
_AS_THEY_ARE = ("slots/columns.npy", "slots/weights.npy")  # too large to unpack quickly


def save(grammar: Grammar, path: StrPath) -> None:
    """Write the file whole or not at all. The same grammar always gives the same bytes."""
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in _members(grammar):
            if isinstance(content, np.ndarray):
                np.save(buffer := io.BytesIO(), content, allow_pickle=False)
                data = buffer.getvalue()
            else:
                data = json.dumps(content, separators=(",", ":")).encode()
            packing = zipfile.ZIP_STORED if name in _AS_THEY_ARE else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, packing)


def load(path: StrPath) -> Grammar:
    """The grammar in a file."""
    with _opened(path) as (archive, header):
        return with_units(_grammar(archive, header))


@cache
def bundled_written() -> Grammar:
    """`load_written` for the bundled grammar."""
    return load_written(BUNDLED_GRAMMAR)


def load_written(path: StrPath) -> Grammar:
    """Only a grammar's written constructions, with what goes with them. It is quick."""
    with _opened(path) as (archive, _):
        return _written(archive)


def with_units(grammar: Grammar) -> Grammar:
    """The grammar, with the bundled way of de-rendering if it evokes frames and has none."""
    if UNITS in grammar.sets or all(c.written for c in grammar.inventory.values()):
        return grammar
    if grammar.trees.are_dependencies:
        return replace(grammar, sets={UNITS: ConstructionSet(once=True)} | grammar.sets)
    english = bundled_written()
    first = {c.name: replace(c, frequency=0) for c in english.members(UNITS)}
    needed = {name for c in first.values() for name in word_classes(c)}
    classes = {n: words for n, words in english.classes.items() if n in needed or n in NAME_CLASSES}
    # A grammar may have given one of these names to a construction of its own.
    first = {f"{UNITS}:{n}" if n in grammar.inventory else n: c for n, c in first.items()}
    added = [replace(c, name=name, category=name) for name, c in first.items()]
    return replace(
        grammar,
        inventory=in_order([*added, *grammar.inventory.values()]),
        sets={UNITS: english.sets[UNITS]} | grammar.sets,
        classes=classes | grammar.classes,
        tree=english.tree | grammar.tree,
    )


@contextmanager
def _opened(path: StrPath) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with open(path, "rb") as file:
            is_zip = file.read(2) == b"PK"
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    if not is_zip:
        raise InputError("not a cxg grammar file: cxg compile makes one of a grammar's text", path)
    try:
        with zipfile.ZipFile(path) as archive, collection_paused():
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to more than the limit of {MAX_BYTES >> 20} MiB", path)
            header = _read(archive, "header.json") if "header.json" in archive.namelist() else {}
            if header.get("format") != FORMAT:
                raise InputError("not a cxg grammar file", path)
            if (version := header["format_version"]) > FORMAT_VERSION:
                cause = f"format version {version} is newer than this cxg reads ({FORMAT_VERSION})"
                raise InputError(f"{cause}: upgrade cxg", path)
            yield archive, header
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
        *(LookupError, TypeError, ValueError, AttributeError, Mistake),
    ) as error:
        raise InputError(f"the grammar file is truncated or damaged ({error})", path) from error


def _members(grammar: Grammar) -> Iterator[tuple[str, Any]]:
    header = {"format": FORMAT, "format_version": FORMAT_VERSION}
    yield "header.json", header | {"recipe": grammar.recipe, "report": grammar.report}
    yield "inventory.json", to_columns([c for c in grammar.inventory.values() if not c.written])
    in_full = [
        [c.name, c.set, c.description, " ".join(write_parts(c.written)), c.frequency, c.examples]
        for c in grammar.inventory.values()
        if c.written
    ]
    classes = {name: sorted(words) for name, words in sorted(grammar.classes.items())}
    by_hand = {"sets": grammar.sets, "classes": classes, "tree": grammar.tree}
    yield "written.json", by_hand | {"constructions": in_full}
    yield "sentences.json", {n: c.sentences for n, c in grammar.inventory.items() if c.sentences}
    network = grammar.network.spelt_out()
    yield "categories.json", network.categories
    yield "links.npy", np.asfortranarray(network.table)
    yield "rolesets.json", {name: roleset[:3] for name, roleset in grammar.rolesets.items()}
    linked = {n: (r.framenet, r.verbnet) for n, r in grammar.rolesets.items() if any(r[4:])}
    yield "roleset-links.json", linked
    if grammar.weights:
        yield "blend.json", grammar.weights.blend._asdict()
        yield "eventive.json", dict(sorted(grammar.weights.eventive.items()))
        for name, table in {f"{n}s": each for n, each in grammar.weights.tables.items()}.items():
            names = ("templates", "values", "labels", "heuristics")
            yield f"{name}/names.json", {key: getattr(table, key) for key in names}
            yield f"{name}/key-steps.npy", np.diff(table.keys, prepend=0)
            sparse = SparseRows.of(table.weights)
            yield f"{name}/sizes.npy", sparse.sizes
            yield f"{name}/columns.npy", sparse.columns
            yield f"{name}/weights.npy", sparse.values


def _read(archive: zipfile.ZipFile, name: str) -> Any:
    data = archive.read(name)
    return (
        json.loads(data)
        if name.endswith(".json")
        else np.load(io.BytesIO(data), allow_pickle=False)
    )


def _grammar(archive: zipfile.ZipFile, header: dict[str, Any]) -> Grammar:
    inventory = from_columns(_read(archive, "inventory.json"), header["format_version"])
    by_hand = _written(archive)
    inventory |= by_hand.inventory
    if "sentences.json" in archive.namelist():
        for name, sentences in _read(archive, "sentences.json").items():
            inventory[name].sentences = tuple(map(str, sentences))
    categories, links = _read(archive, "categories.json"), _read(archive, "links.npy")
    if len(links) and not (links.min() >= 0 and links[:, :2].max() < len(categories)):
        raise ValueError("a link is out of range")
    has_links = "roleset-links.json" in archive.namelist()
    linked = _read(archive, "roleset-links.json") if has_links else {}
    rolesets = {
        name: Roleset(description, roles, functions, (), *map(tuple, linked.get(name, ())))
        for name, (description, roles, functions) in _read(archive, "rolesets.json").items()
    }
    weights = None
    if "blend.json" in archive.namelist():
        blend = Blend(**_read(archive, "blend.json"))
        eventive = {noun: int(count) for noun, count in _read(archive, "eventive.json").items()}
        weights = Weights(_table(archive, "senses"), _table(archive, "slots"), blend, eventive)
        if "prepositions/names.json" in archive.namelist():
            weights.prepositions = _table(archive, "prepositions")
    network = CategorialNetwork(categories, links)
    return Grammar(
        *(inventory, network, weights, rolesets, header["recipe"], header["report"]),
        sets=by_hand.sets,
        classes=by_hand.classes,
        tree=by_hand.tree,
    )


def _written(archive: zipfile.ZipFile) -> Grammar:
    grammar = Grammar({}, CategorialNetwork.of({}))
    if "written.json" in archive.namelist():
        stored = _read(archive, "written.json")
        grammar.sets = {name: ConstructionSet(*flags) for name, flags in stored["sets"].items()}
        grammar.classes = {name: frozenset(words) for name, words in stored["classes"].items()}
        TreeRules(tree := {key: tuple(words) for key, words in stored.get("tree", {}).items()})
        grammar.tree = tree
        for name, in_set, description, text, frequency, ids in stored["constructions"]:
            c = grammar.inventory[name] = written(
                name, read_parts(split(text)), in_set, description
            )
            c.frequency, c.examples = int(frequency), tuple(ids)
            if in_set not in grammar.sets or not word_classes(c) <= grammar.classes.keys():
                raise ValueError(f"{name} names a set or a word class that is missing")
    return grammar


def _table(archive: zipfile.ZipFile, name: str) -> Table:
    names = _read(archive, f"{name}/names.json")
    keys = np.cumsum(_read(archive, f"{name}/key-steps.npy"), dtype=np.int64)
    size = (len(keys) + 1) * len(names["labels"])
    if 2 * size > MAX_BYTES:
        raise ValueError(f"its weights are past the limit of {MAX_BYTES >> 20} MiB")
    width, values = len(names["labels"]), _read(archive, f"{name}/weights.npy")
    if f"{name}/present.npy" in archive.namelist():  # earlier files have a bit for each weight
        present = np.unpackbits(_read(archive, f"{name}/present.npy"), count=size)
        marks = SparseRows.of(present.reshape(len(keys) + 1, width))
        sizes, columns = marks.sizes, marks.columns
    else:
        sizes, columns = (_read(archive, f"{name}/{part}.npy") for part in ("sizes", "columns"))
    if len(sizes) != len(keys) + 1:
        raise ValueError("its weights do not fit their keys")
    sparse = SparseRows(sizes, columns, values, width)
    matrix = sparse if width > 1 else np.asarray(sparse)
    templates = [tuple(template) for template in names["templates"]]
    return Table(templates, names["values"], names["labels"], keys, matrix, names["heuristics"])
