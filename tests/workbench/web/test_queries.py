"""Network, Search and Errors read what users type, and no view is a dead end."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import cxg
from cxg.workbench.corpora import Corpus
from cxg.workbench.workspace import Workspace


def test_network_finds_the_entry_or_suggests_it(page, visit, english):
    for typed, entry in {"gave": "give(v)", "give.1": "give.01", "give(v)-cxn": "give(v)"}.items():
        visit(english, "network", category=typed)
        expect(page.locator(".centre code")).to_have_text(entry)
    for typed, entry in {"saw": "see(v)", "left": "leave(v)"}.items():
        visit(english, "network", category=typed)
        page.locator(".also").get_by_role("link", name=entry).click()
        expect(page.locator(".centre code")).to_have_text(entry)
    visit(english, "network", category="v")
    expect(page.locator(".centre")).to_contain_text("the word “v”")


def test_network_has_a_legend_and_states_its_cap(page, visit, english):
    [commonest] = english("constructions?kind=argument_structure&limit=1")["constructions"]
    visit(english, "network", category=commonest["name"], limit=5000)
    expect(page.locator(".legend")).to_contain_text("weight 0")
    expect(page.get_by_text("at most 1,000 links")).to_be_visible()
    expect(page.locator("#more")).to_have_count(0)


def test_search_says_what_to_change(page, visit, toy):
    for pattern, advice in {
        "agr2(np)": "did you mean arg2?",
        "argm-temp": "did you mean argm-tmp?",
        "give.1": "did you mean give.01?",
        "arg3(pron)": "write arg3(np)",
        "gave": "did you mean give?",
    }.items():
        visit(toy, "search", refused=True, pattern=pattern)
        expect(page.locator(".failure, .warning")).to_contain_text(advice)


def test_search_explains_its_dots_and_a_roleset_keeps_the_pattern(page, visit, toy):
    visit(toy, "search")
    expect(page.locator(".examples a").first).to_have_text("double-object")
    expect(page.get_by_text("... allows further core roles")).to_be_visible()
    visit(toy, "search", pattern="arg0=i+v+arg3(np)+arg1")
    expect(page.locator(".hit")).to_have_count(2)
    page.locator(".rolesets").get_by_role("link", name="give.01").click()
    expect(page.locator(".hit")).to_have_count(1)
    expect(page.get_by_label("Pattern")).to_have_value("arg0=i+v+arg3(np)+arg1")


def test_errors_read_their_filters_as_search_does(page, visit, serve, toy_grammar, toy_corpus):
    def damaged(gold):
        """Each ARG2 continues the ARG1, and each modifier is one of manner in a light verb."""
        [frame] = gold
        relabelled = {"ARG2": "C-ARG1", "ARGM-TMP": "ARGM-MNR"}
        roles = tuple(replace(r, label=relabelled.get(r.label, r.label)) for r in frame.roles)
        name = "run.LV" if any(r.label == "ARGM-MNR" for r in roles) else frame.roleset
        return replace(gold, frames=(replace(frame, roles=roles, roleset=name),))

    golds = [*cxg.read_corpus(toy_corpus)]
    corpus = Corpus("toy", [damaged(golds[1]), damaged(golds[6]), golds[2], golds[9]])
    client = serve(Workspace(cxg.Comprehender(toy_grammar, parser="gold"), corpora=[corpus]))
    dative = "arg0(np)+v(v)+arg1(np)+arg2(pp)"
    for filters, found in [
        ({"role": "A2"}, "1 mistake in"),
        ({"role": "ARGM"}, "1 mistake in"),
        ({"role": "C-ARG1"}, "1 mistake in"),
        ({"roleset": "*.LV"}, "2 mistakes in"),
        ({"construction": dative}, "2 mistakes in"),
    ]:
        visit(client, "errors", **filters)
        expect(page.get_by_role("heading", name=found)).to_be_visible()
    expect(page.locator(".culprits td.number")).to_have_text(["2", "2"])
    visit(client, "errors", construction=dative, roleset="tell")
    expect(page.locator(".culprits td.number")).to_have_text(["2", "1"])
    for filters, advice in [({"role": "agr2"}, "arg2?"), ({"construction": "tel.01"}, "tell.01?")]:
        visit(client, "errors", refused=True, **filters)
        expect(page.get_by_role("alert")).to_contain_text(f"did you mean {advice}")


def test_our_own_output_as_the_corpus_gets_a_warning(
    page, visit, serve, toy, toy_grammar, toy_corpus
):
    grammar = cxg.Comprehender(toy_grammar, parser="gold")
    golds = list(cxg.read_corpus(toy_corpus))
    output = list(grammar.pipe(gold.sentence for gold in golds))
    client = serve(
        Workspace(grammar, corpora=[Corpus("output", output), Corpus("seen", golds[:7])])
    )
    for place, warning in enumerate(["not gold", "no mistake at all"]):
        visit(client, "errors", corpus=place)
        expect(page.locator(".warning")).to_contain_text(warning)
    visit(toy, "errors")
    expect(page.locator(".culprits")).to_be_visible()
    expect(page.locator(".warning")).to_have_count(0)


CROWDED = "Then she took him out there with us by car for a day at no cost as a treat to rest."


@pytest.mark.parametrize(
    ("view", "params", "table"),
    [
        ("search", {"pattern": "arg0"}, ".rolesets"),
        ("errors", {}, ".culprits"),
        ("network", {"category": "give"}, ".similar"),
        ("comprehend", {"text": CROWDED}, ".passed"),
    ],
)
def test_a_long_table_offers_more(page, visit, english, view, params, table):
    visit(english, view, **params)
    rows, more = page.locator(f"{table} tbody tr"), page.locator(f"{table} .more")
    expect(rows).to_have_count(15)
    total = int(re.search(r"15 of ([\d,]+)", more.inner_text())[1].replace(",", ""))
    more.click()
    expect(rows).to_have_count(min(total, 45))


def test_a_page_past_the_end_is_the_last(page, visit, english):
    last = -(-english("search?pattern=arg2")["frames"] // 25)
    visit(english, "search", pattern="arg2", page="9" * 30)
    expect(page.locator(".pager .quiet")).to_have_text(f"page {last} of {last}")
    expect(page.locator(".hit").first).to_be_visible()


def test_a_bad_address_says_so_in_plain_words_and_goes_on(page, visit, toy):
    for bad, cause in [
        ({"word": 99}, "no word at place 99"),
        ({"word": "abc"}, "must be a whole number"),
        ({"sentence": -1}, "must be 0 or more"),
        ({"sentence": 7, "heuristic": "best"}, "no sentence at place 7"),
    ]:
        visit(toy, "comprehend", refused=True, text="I run a marathon", **bad)
        expect(page.locator(".warning").first).to_contain_text(cause)
        expect(page.get_by_role("heading", name="Search for “run”")).to_be_visible()
        assert page.url.endswith("text=I+run+a+marathon")
    visit(toy, "search", refused=True, pattern="give", corpus=4)
    expect(page.locator(".hit")).to_have_count(3)


def test_every_view_fits_a_phone(page, visit, english):
    page.set_viewport_size({"width": 360, "height": 700})
    for view, params, drawn in [
        ("comprehend", {"corpus": 0, "sentence": 1, "role": "V:0:1"}, ".steps"),
        ("constructicon", {}, ".gallery"),
        ("constructicon", {"name": "ditransitive"}, ".construction"),
        ("constructicon", {"verb": "give"}, ".verb"),
        ("teach", {"corpus": 0, "sentence": 1, "from": 0}, ".editor"),
        ("network", {}, ".starts"),
        ("network", {"category": "give"}, ".similar"),
        ("errors", {}, ".culprits"),
        ("search", {"pattern": "arg0 v arg1"}, ".rolesets"),
    ]:
        visit(english, view, **params)
        expect(page.locator(drawn)).to_be_visible()
        parts = "[...document.querySelectorAll('html, section')]"
        overflow = f"{parts}.filter(e => e.scrollWidth > e.clientWidth)"
        assert page.evaluate(f"{overflow}.map(e => e.innerText.slice(0, 40))") == [], view
