"""The graph of events: entities, joined by what they do to each other.

    Maria Lopez ──sell.01, asserted, count 2, sentences "r1; r7"──▶ Acme Corp.

Each sentence is first boiled down to a `Sketch`, which workers can make and a file can keep.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import TYPE_CHECKING, NamedTuple

from cxg.english.aliases import full_names
from cxg.events.event import events
from cxg.events.table import BETWEEN
from cxg.frames import FrameSet, Role

if TYPE_CHECKING:
    import networkx

_JOINED = ("who", "what", "whom", "where")  # the first that has an entity is where edges start
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Sketch(NamedTuple):
    """A sentence's entities and edges, as plain values that survive JSON."""

    id: str
    text: str  # a key that the sentences of one text share
    entities: list[tuple[str, str]]  # the kind and the head of each
    edges: list[tuple[int, int, str, str, str, str]]  # ends, roleset, description, status, column


def sketch(frameset: FrameSet, text: str) -> Sketch:
    """What the graph needs of one sentence."""
    entities: dict[tuple[int, int], tuple[str, str]] = {}
    places: dict[tuple[int, int], int] = {}

    def place(role: Role) -> int:
        head = role.head or role.span
        key = head.start, head.end
        entities.setdefault(key, (role.entity or "", _clean(" ".join(head.text.split()))))
        return places.setdefault(key, len(places))

    edges = []
    for frame, _, columns in events(frameset):
        for role in (role for roles in columns.values() for role in roles):
            if role.entity == "name":  # even in no edge, it may be the full form of another
                place(role)
        ends = [(name, place(r)) for name in _JOINED for r in columns.get(name, ()) if r.entity]
        about = _clean(frame.roleset), _clean(frame.description or ""), frame.status or ""
        edges += [(ends[0][1], end, *about, column) for column, end in ends[1:]]
    return Sketch(_clean(frameset.id), text, list(entities.values()), edges)


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def graph(sketches: Iterable[Sketch]) -> "networkx.MultiDiGraph":
    """One edge for each two entities, roleset, status and column."""
    import networkx

    found = networkx.MultiDiGraph()
    keys: dict[tuple[str, ...], int] = {}
    sentences: list[dict[str, None]] = []
    for each, nodes in _with_nodes(sketches):
        for start, end, roleset, description, status, column in each.edges:
            (source, of_source), (target, of_target) = nodes[start], nodes[end]
            key = keys.setdefault((source, target, roleset, status, column), len(keys))
            if key == len(sentences):
                sentences.append({})
                found.add_nodes_from([(source, of_source), (target, of_target)])
                about = {"roleset": roleset, "description": description, "status": status}
                found.add_edge(source, target, key, **about, column=column, count=0)
            found[source][target][key]["count"] += 1
            sentences[key][each.id] = None
    for *_, key, edge in found.edges(keys=True, data=True):
        edge["sentences"] = BETWEEN.join(sentences[key])
    return found


def _with_nodes(
    sketches: Iterable[Sketch],
) -> Iterator[tuple[Sketch, list[tuple[str, dict[str, str]]]]]:
    """Each sketch with the name and the attributes of its entities' nodes."""
    mentions = count(1)
    for _, group in groupby(sketches, lambda each: each.text):
        text = list(group)
        full = full_names(head for each in text for kind, head in each.entities if kind == "name")
        for each in text:
            nodes = []
            for kind, head in each.entities:
                label = full[head] if kind == "name" else head.lower() if kind == "noun" else head
                name = f"{label} #{next(mentions)}" if kind == "pronoun" else label
                nodes.append((name, {"label": label, "kind": kind}))
            yield each, nodes


def graphml(sketches: Iterable[Sketch]) -> bytes:
    """The graph as a GraphML file."""
    import io

    import networkx

    networkx.write_graphml_xml(graph(sketches), file := io.BytesIO(), named_key_ids=True)
    return file.getvalue()
