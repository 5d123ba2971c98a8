import csv
import io
from itertools import islice

import pytest

import cxg
from cxg.events.event import events
from cxg.events.table import COLUMNS, event_rows
from cxg.interop import to_events

CELLS = ("who", "what", "whom", "when", "where", "how", "why", "amount", "other")


def cells(grammar, sentence, predicate):
    [row] = [r for r in event_rows(grammar.comprehend(sentence)) if r["predicate"] == predicate]
    return {name: row[name] for name in CELLS if name in row}


@pytest.mark.parametrize(
    "sentence, predicate, expected",
    [
        ("The train arrived in Paris.", "arrived", {"who": "The train", "where": "in Paris"}),
        (
            "Sarah gave Peter a bicycle on Monday.",
            "gave",
            {"who": "Sarah", "whom": "Peter", "what": "a bicycle", "when": "on Monday"},
        ),
        (
            "The firm was bought by Acme Corp. last year.",
            "bought",
            {"who": "by Acme Corp.", "what": "The firm", "when": "last year"},
        ),
        (
            "She left quietly because it rained.",
            "left",
            {"who": "She", "how": "quietly", "why": "because it rained"},
        ),
        ("The clerk who stole the money left.", "stole", {"who": "The clerk", "what": "the money"}),
        ("She gave the job up.", "gave up", {"who": "She", "what": "the job"}),
        ("She did not pay.", "pay", {"who": "She", "other": "not"}),
        ("Tom rowed to the island.", "rowed", {"who": "Tom", "where": "to the island"}),
        ("Tom is guilty of stealing it.", "stealing", {"who": "Tom", "what": "it"}),
        ("Tom cycled to the harbour.", "cycled", {"who": "Tom", "where": "to the harbour"}),
        (
            "Acme cut its staff from 16 to 4.",
            "cut",
            {"who": "Acme", "what": "its staff", "amount": "from 16; to 4"},
        ),
        (
            "Acme bought it for $40 million.",
            "bought",
            {"who": "Acme", "what": "it", "amount": "for $40 million"},
        ),
        ("She paid 5 euros.", "paid", {"who": "She", "what": "5 euros", "amount": "5 euros"}),
        (
            "The dog was praised for finding the child.",
            "finding",
            {"who": "The dog", "what": "the child"},
        ),
        (
            "Which drug do doctors think causes the rash?",
            "causes",
            {"who": "Which drug", "what": "the rash"},
        ),
        ("She was happy on Monday.", "was happy", {"who": "She", "when": "on Monday"}),
    ],
)
def test_roles_go_to_their_columns(bundled, sentence, predicate, expected):
    assert cells(bundled, sentence, predicate) == expected


@pytest.mark.parametrize(
    "sentence, rolesets",
    [
        ("The car has been sold.", ["sell.01"]),
        ("She made a decision.", ["decide.01"]),
        ("She is afraid of dogs.", ["fear.01"]),
    ],
)
def test_auxiliaries_copulas_and_light_verbs_are_no_events(bundled, sentence, rolesets):
    assert list(to_events(bundled.comprehend(sentence)).roleset) == rolesets


@pytest.mark.parametrize(
    "sentence, heads",
    [
        ("Two senior engineers were hired by Acme Corp. today.", ["engineers", "Acme Corp."]),
        ("None of the passengers saw Smith and Jones.", ["passengers", "Smith and Jones"]),
        ("No one saw the car.", ["No one", "car"]),
        ("Maria Lopez, the founder, sold the old house.", ["Maria Lopez", "house"]),
        ("The chief executive, Maria Lopez, resigned.", ["Maria Lopez"]),
        ("Apple, Inc. sued Google, LLC.", ["Apple, Inc.", "Google, LLC"]),
        ("Google, Inc. and Acme, LLC merged.", ["Google, Inc. and Acme, LLC"]),
        ("Dozens of protesters blocked the road.", ["protesters", "road"]),
        ("Two of the engineers and a manager resigned.", ["engineers"]),
        ("Three of the soldiers shot the driver.", ["soldiers", "driver"]),
    ],
)
def test_a_head_is_a_word_or_a_whole_name(bundled, sentence, heads):
    *_, frame = bundled.comprehend(sentence)
    assert [role.head.text for role in frame.roles][:2] == heads


@pytest.mark.xfail(strict=True, reason="the learned heuristic takes the object for the seller")
def test_who_promises_is_who_acts(bundled):
    assert cells(bundled, "She promised Tom to sell the car.", "sell")["who"] == "She"


def test_no_role_of_a_corpus_is_lost(corpora):
    from cxg.events import with_status

    golds = islice(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"), 300)
    found = [event for frameset in with_status(golds) for event in events(frameset)]
    assert len(found) > 500
    for frame, _, columns in found:
        placed = {role.span for roles in columns.values() for role in roles}
        for role in frame.roles:
            in_predicate = role.label in ("C-V", "ARGM-LVB", "ARGM-PRR")
            assert role.span in placed or in_predicate or role.antecedent or role.label[0] == "R"


def test_the_command_keeps_columns_and_writes_no_formula(cxg_command, bundled, tmp_path):
    (tmp_path / "in.csv").write_text("id,Date,text\na,=NOW(),@Sarah paid. No one left.\n")
    run = cxg_command("comprehend", "-i", tmp_path / "in.csv", "--keep", "date", "-f", "events")
    rows = list(csv.DictReader(io.StringIO(run.stdout)))
    assert list(rows[0]) == ["id", "date", *COLUMNS[1:]]
    assert [(r["date"], r["sentence"], r["status"]) for r in rows] == [
        ("'=NOW()", "'@Sarah paid.", "asserted"),
        ("'=NOW()", "No one left.", "negated"),
    ]


def test_no_events_are_an_empty_table_with_its_columns(bundled):
    table = to_events(bundled.pipe(["Oh!"]))
    assert table.empty and tuple(table.columns) == COLUMNS
