import re

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.events.aliases import full_names
from cxg.events.graph import graphml, node_id, sketch
from cxg.interop import to_graph

TEXT = ["Maria Lopez sued Acme Corp. in May.", "Ms. Lopez sued Acme.", "Lopez did not pay Acme."]


def edges(graph):
    found = graph.edges(data=True)
    return {(a, b, d["roleset"], d["status"]): (d["count"], d["sentences"]) for a, b, d in found}


def test_one_person_is_one_node_and_edges_are_counted(bundled):
    assert edges(to_graph(bundled.pipe(TEXT))) == {
        ("Maria Lopez", "Acme Corp.", "sue.02", "asserted"): (2, "1; 2"),
        ("Maria Lopez", "Acme Corp.", "pay.01", "negated"): (1, "3"),
    }


def test_a_short_name_is_resolved_only_in_its_own_text(bundled):
    graph = to_graph(bundled.pipe(TEXT), text=lambda frameset: frameset.id)
    assert {"Maria Lopez", "Ms. Lopez", "Lopez"} <= set(graph)


def test_joined_names_are_a_node_each_and_a_title_makes_no_other(bundled):
    texts = ["President Barack Obama sued Google, Acme and Waze.", "Barack Obama sued Waze."]
    graph = to_graph(bundled.pipe(texts), text=lambda frameset: frameset.id)
    counts = {key[:2]: count for key, (count, _) in edges(graph).items()}
    assert counts == {("Barack Obama", n): 1 + (n == "Waze") for n in ("Google", "Acme", "Waze")}


def test_pronouns_never_merge(bundled):
    graph = to_graph(bundled.pipe(["She sold the car.", "She sold the car."]))
    assert sorted(label for _, label in graph.nodes(data="label")) == ["She", "She", "car"]


@pytest.mark.parametrize(
    "names, short, full",
    [
        (["Maria Lopez", "Juan Lopez", "Lopez"], "Lopez", "Lopez"),
        (["Mr. Lopez", "Mrs. Lopez", "Lopez"], "Mrs. Lopez", "Mrs. Lopez"),
        (["New Mexico", "Mexico"], "Mexico", "Mexico"),
        (["Acme Corp.", "Acme"], "Acme", "Acme Corp."),
        (["Maria Elena Lopez", "Maria Lopez", "Dr. Lopez"], "Dr. Lopez", "Maria Elena Lopez"),
    ],
)
def test_a_name_grows_only_if_one_fits(names, short, full):
    assert full_names(names)[short] == full_names(reversed(names))[short] == full


def test_no_event_is_lost_where_parallel_edges_are_merged(bundled):
    texts = ["Acme bought Zoë Corp.", "Acme did not sue Zoë Corp.", "Acme bought Zoë Corp."]
    data = graphml(sketch(each, "") for each in bundled.pipe([*texts, "She sued AT&T."]))
    graph = networkx.parse_graphml(data.decode())
    assert not graph.is_multigraph() and all(re.fullmatch(r"[\w.:-]+", n, re.A) for n in graph)
    keys = re.findall(rb'<key id="(\w+)"', data)
    assert len(set(keys)) == len(keys) > 10
    ids = {label: node for node, label in graph.nodes(data="label")}
    edge = graph[ids["Acme"]][ids["Zoë Corp."]]
    assert (edge["label"], edge["weight"]) == ("buy.01 | sue.02 (negated)", 3)
    assert (edge["counts"], edge["sentences"]) == ("2 | 1", "1; 3 | 2")
    assert graph[ids["She"]][ids["AT&T"]]["roleset"] == "sue.02"


@given(st.sets(st.text("a _:5f&é", max_size=4), max_size=30))
def test_no_two_names_have_one_id(names):
    assert len({*map(node_id, names)} - {""}) == len(names)


def test_the_file_is_the_same_on_two_cores_and_after_a_resume(cxg_command, tmp_path):
    rows = [f"r{n},{' '.join(TEXT[n % 2 :])}" for n in range(110)]
    (tmp_path / "in.csv").write_text("\n".join(["id,text", *rows, 'x,"<b>&\x01 sued Lopez."']))
    run = ["comprehend", "-i", "in.csv", "-o", "out.graphml"]
    cxg_command(*run, "--jobs", 2, cwd=tmp_path)
    whole = (tmp_path / "out.graphml").read_bytes()
    cxg_command(*run, "--jobs", 1, "--resume", cwd=tmp_path)
    assert (tmp_path / "out.graphml").read_bytes() == whole
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.graphml"]
    edge = networkx.read_graphml(tmp_path / "out.graphml")["Maria_Lopez"]["Acme_Corp."]
    assert (edge["roleset"], edge["counts"]) == ("sue.02 | pay.01", "110 | 55")
