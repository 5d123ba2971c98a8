"""The graph of events: entities, joined by what they do to each other.

    Maria Lopez ──sell.01, asserted, count 2, sentences "r1; r7"──▶ Acme Corp.

A node is a referent. Only a name reaches across texts: a noun or pronoun gets a number of its own.

Gephi merges the edges between two nodes and keeps the attributes of one, so the file has a single
edge for them, which lists all their events.

Each sentence is first boiled down to a `Sketch`, which workers can make and a file can keep.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, product
from typing import TYPE_CHECKING, Any, NamedTuple

from cxg.english.reading import read_span
from cxg.events.entities import dates_of, mentions_in
from cxg.events.event import events
from cxg.events.table import BETWEEN
from cxg.frames import FrameSet

if TYPE_CHECKING:
    import networkx

ATTRIBUTES = (  # of nodes and edges, which no kept column may be called
    *("label", "edgelabel", "kind", "type", "roleset", "description", "status", "column", "count"),
    *("counts", "weight", "sentences", "dates", "id", "key"),
)
_JOINED = ("who", "what", "whom", "where")  # the first that has an entity is where edges start
_BETWEEN_EVENTS = " | "  # the events of one edge in the file
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Sketch(NamedTuple):
    """A sentence's entities and edges, as plain values that survive JSON."""

    id: str
    follows: bool  # it is in the text of the sketch before
    kept: dict[str, str]
    entities: list[tuple[int, str, str, str, list[int]]]  # referent, kind, label, type, members
    edges: list[tuple[int, int, str, str, str, str, list[str]]]  # as `_Edge`


class _Edge(NamedTuple):
    source: int
    target: int
    roleset: str
    description: str
    status: str
    column: str
    dates: list[str]


class _Node(NamedTuple):
    kind: str
    label: str
    type: str
    members: list[int]


def sketch(frameset: FrameSet, kept: Mapping[str, Any] | None = None) -> Sketch:
    """What the graph needs of one sentence that was read in its text."""
    edges = []
    for event in events(frameset):
        frame, roles = event.frame, [(n, r) for n in _JOINED for r in event.columns.get(n, ())]
        ends = [(name, mentions_in(frameset, role)) for name, role in roles if role.entity]
        about = _clean(frame.roleset), _clean(frame.description or ""), frame.status or ""
        for column, targets in ends[1:]:
            pairs, dates = product(ends[0][1], targets), dates_of(frameset, event)
            edges += [(a.referent, b.referent, *about, column, dates) for a, b in pairs]
    entities = []
    for each in frameset.mentions or ():
        head = " ".join(read_span(frameset.sentence, each.head).split())
        kind, label = ("name", each.name or head) if each.named else (each.kind, head)
        label = label.lower() if kind == "noun" else label
        entities.append((each.referent, kind, _clean(label), each.type, [*each.members]))
    cells = {_clean(k): "" if v is None else _clean(str(v)) for k, v in (kept or {}).items()}
    return Sketch(_clean(frameset.id), frameset.follows, cells, entities, edges)


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def graph(sketches: Iterable[Sketch]) -> "networkx.MultiDiGraph":
    """One edge for each two entities, roleset, status and column."""
    import networkx

    found = networkx.MultiDiGraph()
    keys: dict[tuple[str, ...], int] = {}
    lists: list[dict[str, dict[str, None]]] = []  # for each edge, the values that it gathers
    for each, edge, ends in _between_nodes(sketches):
        source, target = (name for name, _ in ends)
        key = keys.setdefault((source, target, edge.roleset, edge.status, edge.column), len(keys))
        if key == len(lists):
            lists.append({name: {} for name in ("sentences", "dates", *each.kept)})
            for name, node in ends:
                if name not in found or found.nodes[name]["type"] == "other":
                    found.add_node(name, label=node.label, kind=node.kind, type=node.type)
            about = dict(zip(edge._fields[2:6], edge[2:6], strict=True))
            found.add_edge(source, target, key, **about, count=0)
        found[source][target][key]["count"] += 1
        lists[key]["dates"] |= dict.fromkeys(edge.dates)
        for name, value in {"sentences": each.id, **each.kept}.items():
            lists[key][name][value] = None
    for *_, key, data in found.edges(keys=True, data=True):
        status = f" ({data['status']})" * (data["status"] not in ("asserted", ""))
        data["label"], data["weight"] = data["roleset"] + status, data["count"]
        data |= {name: BETWEEN.join(filter(None, values)) for name, values in lists[key].items()}
    return found


def _between_nodes(
    sketches: Iterable[Sketch],
) -> Iterator[tuple[Sketch, _Edge, tuple[tuple[str, _Node], ...]]]:
    """Each edge, with its ends as they are known when their text is over, and their names."""
    numbers = count(1)
    for nodes, text in _texts(sketches):
        names: dict[int, str] = {}
        for each in text:
            for edge in map(_Edge._make, each.edges):
                for pair in product(*(nodes[end].members or [end] for end in edge[:2])):
                    for referent in (end for end in pair if end not in names):
                        kind, label, _, _ = nodes[referent]
                        names[referent] = label if kind == "name" else f"{label} #{next(numbers)}"
                    yield each, edge, tuple([(names[end], nodes[end]) for end in pair])


def _texts(sketches: Iterable[Sketch]) -> Iterator[tuple[dict[int, _Node], list[Sketch]]]:
    """Each text's entities by their referents, and those of its sketches that have edges."""
    nodes: dict[int, _Node] = {}
    text: list[Sketch] = []
    for each in sketches:
        if not each.follows:
            yield nodes, text
            nodes, text = {}, []
        for referent, kind, label, type, members in each.entities:
            known = nodes.get(referent)
            is_better = not known or kind == "name" or known.kind == "pronoun" != kind
            nodes[referent] = _Node(kind, label, type, members) if is_better or not known else known
        text += [each._replace(entities=[])] * bool(each.edges)
    yield nodes, text


def graphml(sketches: Iterable[Sketch]) -> bytes:
    """The graph as a GraphML file."""
    import io

    import networkx

    whole, simple = graph(sketches), networkx.DiGraph()
    simple.add_nodes_from((node_id(name), about) for name, about in whole.nodes(data=True))
    for source, targets in whole.adjacency():
        for target, parallel in targets.items():
            simple.add_edges_from(
                [(node_id(source), node_id(target), _merged([*parallel.values()]))]
            )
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
