"""The graph of events: entities, joined by what they do to each other.

    Maria Lopez ──sell.01, asserted, count 2, sentences "r1; r7"──▶ Acme Corp.

Gephi merges the edges between two nodes and keeps the attributes of one, so the file has a single
edge for them, which lists all their events.

Each sentence is first boiled down to a `Sketch`, which workers can make and a file can keep.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, groupby, product
from typing import TYPE_CHECKING, Any, NamedTuple

from cxg.english.reading import read_span
from cxg.events.aliases import full_names, untitled
from cxg.events.event import events
from cxg.events.table import BETWEEN
from cxg.frames import FrameSet, Role
from cxg.grammar.storage import bundled_written

if TYPE_CHECKING:
    import networkx

_JOINED = ("who", "what", "whom", "where")  # the first that has an entity is where edges start
_BETWEEN_EVENTS = " | "  # the events of one edge in the file
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Sketch(NamedTuple):
    """A sentence's entities and edges, as plain values that survive JSON."""

    id: str
    text: str  # a key that the sentences of one text share
    entities: list[tuple[str, str]]  # the kind and the head of each
    edges: list[tuple[int, int, str, str, str, str]]  # ends, roleset, description, status, column


def sketch(frameset: FrameSet, text: str) -> Sketch:
    """What the graph needs of one sentence."""
    places: dict[tuple[int, str, str], int] = {}

    def entities(role: Role) -> list[int]:
        head, kind = role.head or role.span, role.entity or ""
        text = _clean(" ".join(read_span(frameset.sentence, head).split()))
        names = _between_names().split(text) if kind == "name" else [text]
        return [places.setdefault((head.start, kind, name), len(places)) for name in names]

    edges = []
    for frame, _, columns in events(frameset):
        for role in (role for roles in columns.values() for role in roles):
            if role.entity == "name":  # even in no edge, it may be the full form of another
                entities(role)
        ends = [(name, entities(r)) for name in _JOINED for r in columns.get(name, ()) if r.entity]
        about = _clean(frame.roleset), _clean(frame.description or ""), frame.status or ""
        for column, targets in ends[1:]:
            edges += [(*pair, *about, column) for pair in product(ends[0][1], targets)]
    return Sketch(_clean(frameset.id), text, [(kind, name) for _, kind, name in places], edges)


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
        status = f" ({edge['status']})" * (edge["status"] not in ("asserted", ""))
        edge["label"], edge["weight"] = edge["roleset"] + status, edge["count"]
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
                label = head.lower() if kind == "noun" else head
                if kind == "name":
                    label = untitled(full[head])
                name = f"{label} #{next(mentions)}" if kind == "pronoun" else label
                nodes.append((name, {"label": label, "kind": kind}))
            yield each, nodes


def graphml(sketches: Iterable[Sketch]) -> bytes:
    """The graph as a GraphML file."""
    import io

    import networkx

    whole, simple = graph(sketches), networkx.DiGraph()
    simple.add_nodes_from((node_id(name), about) for name, about in whole.nodes(data=True))
    for source, targets in whole.adjacency():
        for target, parallel in targets.items():
            simple.add_edge(node_id(source), node_id(target), **_merged(list(parallel.values())))
    networkx.write_graphml_xml(simple, file := io.BytesIO(), named_key_ids=True)
    # Each key needs an id of its own, and NetworkX would give that of the nodes' label again.
    return file.getvalue().replace(b'attr.name="edgelabel"', b'attr.name="label"', 1)


def _merged(edges: list[dict[str, Any]]) -> dict[str, Any]:
    listed = {key: _BETWEEN_EVENTS.join([str(edge[key]) for edge in edges]) for key in edges[0]}
    total = sum(edge["count"] for edge in edges)
    listed["edgelabel"] = listed.pop("label")
    return listed | {"counts": listed["count"], "count": total, "weight": total}


def node_id(name: str) -> str:
    """A name as the NMTOKEN that GraphML asks for. No two names get the same.

    >>> node_id("Acme Corp."), node_id("AT&T"), node_id("a_b")
    ('Acme_Corp.', 'AT:26:T', 'a:5f:b')
    """
    escaped = re.sub(r"[^A-Za-z0-9. -]", lambda other: f":{ord(other[0]):x}:", name)
    return escaped.replace(" ", "_") or ":"


@cache
def _between_names() -> re.Pattern[str]:
    conjunctions = "|".join(sorted(bundled_written().classes["name-conjunction"]))
    return re.compile(rf" ?,? (?:{conjunctions}) | ?, ")
