import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

import cxg
from cxg.evaluation.metrics import score
from cxg.workbench.constructicon import lookup
from cxg.workbench.corpora import Corpus
from cxg.workbench.web.guard import MAX_BODY_BYTES, Hosts
from cxg.workbench.workspace import Workspace

GIFT = "I gave mother flowers"


def finished(client, **filters):
    while "scores" not in (found := client(f"errors?{urlencode(filters)}")):
        time.sleep(0.05)
    return found


def test_comprehend_gives_the_usual_records(english, bundled):
    texts = ["Sarah gives Peter a new watch.", "Zoë’s 😀 cat sleeps."]
    for options in ({}, {"trace": True, "meaning": True, "n_best": 2}):
        expected = [frameset.to_record() for frameset in bundled.pipe(texts, **options)]
        assert english("comprehend", {"text": " ".join(texts), **options}) == expected
    assert english("comprehend", {"text": " \n"}) == []


def test_each_heuristic_answers_as_it_does_alone_even_when_asked_at_once(toy, toy_grammar):
    def ask(name):
        return toy("comprehend", {"text": "I run a marathon", "heuristic": name, "trace": True})

    names = toy("grammar")["heuristics"]
    with ThreadPoolExecutor(len(names)) as pool:
        answers = list(pool.map(ask, names))
    assert len(set(map(json.dumps, answers))) == len(names) == 5
    for name, answer in zip(names, answers, strict=True):
        alone = cxg.Comprehender(toy_grammar, heuristic=name)
        assert answer == [alone.comprehend("I run a marathon", trace=True).to_record()]


def test_explain_shows_the_matched_units_and_what_each_step_adds(toy):
    explained = toy("explain", {"corpus": 0, "sentence": 3})
    lexical, structure, sense = explained["analyses"][0]["steps"]
    assert (explained["record"]["text"], explained["word"]) == (GIFT, 1)
    assert [(explained["units"][m["unit"]]["name"], m["role"]) for m in structure["matched"]] == [
        *[("s-0-4", None), ("np-0-1", "ARG0"), ("vp-1-4", None)],
        *[("gave-1", None), ("np-2-3", "ARG2"), ("np-3-4", "ARG1")],
    ]
    assert (lexical["before"], lexical["after"]) == ({}, {"lex-category": ["give(v)"]})
    assert structure["before"] == lexical["after"] and sense["before"] == structure["after"]
    assert sense["after"]["meaning"] == [
        "frame-element(arg0, gave-1, np-0-1)",
        "frame-element(arg2, gave-1, np-2-3)",
        "frame-element(arg1, gave-1, np-3-4)",
        "frame(give.01, gave-1)",
    ]
    assert toy("explain", {"corpus": 0, "sentence": 3, "word": 0})["analyses"] == []


def test_every_winner_is_the_recorded_frame_with_all_its_units_matched(english, bundled, dev):
    checked = 0
    for place in range(12):
        source = {"corpus": 0, "sentence": place}
        for frame in english("comprehend", source)[0]["frames"]:
            explained = english("explain", source | {"word": frame["predicate"]["start"]})
            scores = [analysis["score"] for analysis in explained["analyses"]]
            assert explained["analyses"][0]["frame"] == frame
            assert scores == sorted(scores, reverse=True)
            for step in explained["analyses"][0]["steps"]:
                variables = [match["variable"] for match in step["matched"] if match["variable"]]
                construction = lookup(bundled.grammar, step["construction"])
                form = construction.variables[step["kind"] == "constellation" :]  # less its voice
                assert variables == form or construction.is_proposal
                checked += 1
    assert checked > 50


def test_errors_agree_with_the_scorer_and_add_up(english, bundled, dev):
    found = finished(english, limit=1000)
    pairs = zip(dev, bundled.pipe(gold.sentence for gold in dev), strict=True)
    assert found["scores"] == {name: counts.to_record() for name, counts in score(pairs).items()}
    sense, kinds = found["scores"]["sense"], found["kinds"]
    assert kinds["wrong sense"] + kinds["missed frame"] == sense["gold"] - sense["correct"]
    assert kinds["wrong sense"] + kinds["spurious frame"] == sense["predicted"] - sense["correct"]
    counts = [culprit["mistakes"] for culprit in found["constructions"]]
    assert counts == sorted(counts, reverse=True)
    worst = found["constructions"][0]
    assert finished(english, construction=worst["construction"])["mistakes"] == worst["mistakes"]


@pytest.mark.parametrize(
    ("filters", "mistakes"),
    [
        ({"role": "arg3 "}, 7),
        ({"role": "ARG0"}, 0),
        ({"role": "A2"}, 7),
        ({"role": "arg"}, 7),
        ({"roleset": "*.01"}, 8),
        ({"roleset": "give(v)"}, 3),
        ({"construction": "ARG0(np)+v(v)+arg2(np)+arg1(np)-cxn"}, 2),
        ({"construction": "arg0 v arg2(np) arg1"}, 2),
        ({"role": "ARG2", "roleset": "Give.01"}, 3),
        ({"roleset": "tell", "kind": "wrong label"}, 2),
        ({"construction": "arg0(np)+v(v)+arg2(np)+arg1(np)@s[_,vp[_,_,_]]"}, 2),
    ],
)
def test_errors_are_filtered(toy, filters, mistakes):
    assert finished(toy, **filters)["mistakes"] == mistakes


def test_filters_and_applied_agree_with_counting_by_hand(english, bundled, dev):
    everything = finished(english, limit=1000)["frames"]
    mistakes = [mistake for frame in everything for mistake in frame["mistakes"]]
    modifiers = [m for m in mistakes if "ARGM-" in f"{m['gold']} {m['predicted']}"]
    assert finished(english, role="AM")["mistakes"] == len(modifiers) > 0
    on_roles = [m for m in mistakes if " ARG" in f" {m['gold']} {m['predicted']}"]
    assert finished(english, role="arg")["mistakes"] == len(on_roles)

    given, found = Counter(), finished(english, roleset="be", listed=1000)
    for gold, guess in zip(dev, bundled.pipe(gold.sentence for gold in dev), strict=True):
        places = {f.predicate.start for f in (*gold, *guess) if f.lemma == "be"}
        given.update(r.construction for f in guess if f.predicate.start in places for r in f.roles)
    slots = [each for each in found["constructions"] if "@" in each["construction"]]
    assert slots and all(each["applied"] == given[each["construction"]] for each in slots)


def test_a_corpus_that_cannot_be_compared_says_why(serve, toy_grammar, corpora):
    skeleton = next(cxg.read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"))
    loaded = [Corpus("skeleton", [skeleton]), Corpus("heads", [skeleton], head_words=True)]
    client = serve(Workspace(cxg.Comprehender(toy_grammar), corpora=loaded))
    while (answer := client.send("GET", "/api/errors"))[0].status == 200:
        assert b"scores" not in answer[1]
    assert b"--parser gold" in answer[1]
    assert "head words" in client("errors?corpus=1", status=400)["error"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("comprehend", {}, 400, 'give "text"'),
        ("comprehend", [], 422, "JSON object"),
        ("comprehend", {"text": 3}, 422, "text: "),
        ("comprehend", {"text": "\ud800"}, 422, "text: "),
        ("comprehend", {"text": "a" * 100_001}, 422, "100000"),
        ("comprehend", {"text": "a" * MAX_BODY_BYTES}, 413, "limit"),
        ("comprehend", {"text": "Go.", "grammar": "other.cxg"}, 422, "grammar: "),
        ("comprehend", {"text": "Go.", "n_best": 0}, 400, "n-best"),
        ("comprehend", {"text": "Go.", "heuristic": "builtins:hash"}, 400, "must be one of"),
        ("comprehend", {"text": "Go.", "backend": "neural", "trace": True}, 400, "grammar backend"),
        ("comprehend", {"corpus": 1, "sentence": 0}, 400, "not loaded"),
        ("explain", {"text": ""}, 400, "no sentence"),
        ("explain", {"text": "Go.", "word": 2}, 400, "no word"),
        ("explain", {"text": "a " * 5001}, 400, "limit"),
        ("construction?name=giv.01", None, 400, "give.01"),
        ("constructions?offset=-1", None, 422, "offset: "),
        ("search?pattern=v&corpus=toy.gold_conll", None, 422, "corpus: "),
        ("explain", {"text": "Go.", "word": "x"}, 422, "word: must be a whole number"),
        ("constructions?limit=1001", None, 422, "limit: must be at most 1000"),
        ("constructions?kind=x", None, 422, "kind: must be 'lexical', "),
        ("network", None, 422, "category: must be given"),
        ("../../guard.py", None, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_their_cause(toy, route, body, status, cause):
    assert cause in toy(route, body, status)["error"]


def test_a_body_without_a_length_is_limited_too(toy):
    chunks = iter([b" " * MAX_BODY_BYTES, b'{"text": "Go."}'])
    assert toy.send("POST", "/api/comprehend", chunks)[0].status == 413


@pytest.mark.parametrize("path", ["/", "/api/grammar"])
def test_only_the_servers_own_names_are_answered(toy, path):
    for host in ("localhost", f"LocalHost:{toy.port}", f"[::1]:{toy.port}"):
        response, _ = toy.send("GET", path, Host=host)
        assert response.status == 200
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    for host in ("example.org", "localhost.example.org", "192.0.2.1", "[", ""):
        assert toy.send("GET", path, Host=host)[0].status == 400


def test_listening_everywhere_allows_addresses_but_only_named_hosts():
    hosts = Hosts("0.0.0.0", ["Lab.example.org"])
    assert "192.0.2.1:8000" in hosts and "lab.example.org:8000" in hosts
    assert "example.org" not in hosts


def test_every_route_is_documented(toy, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "workbench.md").read_text(encoding="utf-8")
    paths = toy("openapi.json")["paths"]
    routes = [f"`{method.upper()} {path}`" for path in paths for method in paths[path]]
    assert len(routes) == 24
    assert [route for route in routes if route not in manual] == []


def test_a_word_with_no_linked_structure_is_still_a_candidate(toy):
    explained = toy("explain", {"text": "Tell!", "word": 0})
    assert (explained["candidates"], explained["analyses"]) == ([0], [])


def test_typed_markup_and_another_language_are_read_as_everywhere(english):
    text = "<p>Die Firma will die Fabrik nicht kaufen.</p>Acme did _not_ pay."
    german, marked = (
        english("explain", {"text": text, "sentence": place})["record"] for place in (0, 1)
    )
    assert (german["frames"], german["language"]) == ([], "de")
    assert marked["frames"][-1]["status"] == "negated"
