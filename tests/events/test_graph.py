import re

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.errors import InputError
from cxg.events.aliases import read_aliases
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


def graph_of(grammar, *texts, **options):
    return to_graph((each for text in texts for each in grammar.read(text)), **options)


@pytest.mark.parametrize(
    "text, edge",
    [
        ("Mrs. Clinton thanked Bill Clinton.", ("Mrs. Clinton", "Bill Clinton")),
        ("Acme Corp. sued Acme Ltd.", ("Acme Corp.", "Acme Ltd.")),
        ("Lopez Inc. fired Maria Lopez.", ("Lopez Inc.", "Maria Lopez")),
        ("Acme sued Marks and Spencer.", ("Acme", "Marks and Spencer")),
        pytest.param(
            "Procter and Gamble sued Marks and Spencer.",
            ("Procter and Gamble", "Marks and Spencer"),
            marks=pytest.mark.xfail(reason="the ranker takes Gamble for a firm of its own"),
        ),
        ("Maria Lopez arrived. She sued Apple, Inc.", ("Maria Lopez", "Apple, Inc.")),
        ("Lopez sued Acme. Maria Lopez won.", ("Maria Lopez", "Acme")),
    ],
)
def test_an_edge_joins_referents(bundled, text, edge):
    assert list(graph_of(bundled, text).edges()) == [edge]


@pytest.mark.parametrize("pair", ["Britain and France", "Tom and Mary", "Google and Microsoft"])
def test_two_names_that_stand_alone_are_two_nodes(bundled, pair):
    graph = graph_of(bundled, f"{pair} sued Acme Corp.")
    assert set(graph.predecessors("Acme Corp.")) == set(pair.split(" and "))


@pytest.mark.parametrize(
    "texts",
    [
        ("Michael Jordan left Chicago.", "Israel attacked Jordan."),
        ("The company hired Tom.", "The company fired Bob."),
        ("She sold the car.", "She sold the car."),
    ],
)
def test_only_the_same_name_joins_two_texts(bundled, texts):
    assert networkx.number_weakly_connected_components(graph_of(bundled, *texts)) == 2


@pytest.mark.parametrize(
    "table",
    [
        "Armonk Machines,IBM\n",
        "\ufeffVariant\tName\r\n\r\n# firms\r\narmonk  machines\tIBM\r\n",
        'name;alias\nIBM;"I.B.M., Inc."\nI.B.M., Inc.;Armonk Machines\n',
    ],
)
def test_aliases_join_names(bundled, tmp_path, table):
    (path := tmp_path / "aliases.csv").write_bytes(table.encode())
    graph = graph_of(bundled, "IBM sued Acme.", "Armonk Machines sued Acme.", aliases=path)
    assert list(graph.edges(data="count")) == [("IBM", "Acme", 2)]


@pytest.mark.parametrize("table", ["a,b\na,c", "a,b\nApple, Inc.,Apple", "a,b\nc", "x,y\na,b\nb,a"])
def test_a_doubtful_alias_is_refused_at_its_line(tmp_path, table):
    (path := tmp_path / "aliases.csv").write_text(table)
    with pytest.raises(InputError, match=r"aliases\.csv:2"):
        read_aliases(path)


def test_no_event_is_lost_where_parallel_edges_are_merged(bundled):
    texts = ["Acme bought Zoë Corp.", "Acme did not sue Zoë Corp.", "Acme bought Zoë Corp."]
    data = graphml(
        map(sketch, [*bundled.read("\n\n".join(texts)), *bundled.read("She sued AT&T.")])
    )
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
    rows = [f"r{n},2026-03-12,{' '.join(TEXT[n % 2 :])}" for n in range(110)]
    (tmp_path / "in.csv").write_text("\n".join(["id,day,text", *rows, 'x,,"<b>&\x01 sued Lopez."']))
    run = [
        "comprehend",
        "-i",
        "in.csv",
        "-o",
        "out.graphml",
        "--date-field",
        "day",
        "--keep",
        "day",
    ]
    cxg_command(*run, "--jobs", 2, cwd=tmp_path)
    whole = (tmp_path / "out.graphml").read_bytes()
    cxg_command(*run, "--jobs", 1, "--resume", cwd=tmp_path)
    assert (tmp_path / "out.graphml").read_bytes() == whole
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.graphml"]
    edge = networkx.read_graphml(tmp_path / "out.graphml")["Maria_Lopez"]["Acme_Corp."]
    assert (edge["roleset"], edge["counts"]) == ("sue.02 | pay.01", "110 | 55")
    assert (edge["dates"], edge["day"]) == ("2025-05 | ", "2026-03-12 | 2026-03-12")


def test_a_variant_is_found_in_either_form_of_its_accents(bundled):
    graph = graph_of(bundled, "Zo\u00eb Corp. sued Acme.", aliases={"Zoe\u0308 Corp.": "Zed"})
    assert list(graph.edges()) == [("Zed", "Acme")]
