"""Every link and count of the named constructions' pages, walked in Chromium."""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

import cxg
from cxg.learning.instances import with_instances
from cxg.parser.parsing import GoldParser
from cxg.workbench.corpora import Corpus
from cxg.workbench.naming import named_constructions
from cxg.workbench.workspace import Workspace

# Draws an address, opens all its tables, and tells what it shows, in JSON, which travels faster.
LOOK = """async (address) => {
  const main = document.querySelector("main");
  const all = (selector, within = main) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((each) => each.textContent);
  main.hidden = true; // laying pages out would take most of the time
  await new Promise((drawn) => {
    const isWhole = () => !document.querySelector("[aria-busy=true], progress");
    const watcher = new MutationObserver(() => isWhole() && drawn(watcher.disconnect()));
    watcher.observe(main, { childList: true, subtree: true });
    location.hash = address;
  });
  while (main.querySelector("button.more")) main.querySelector("button.more").click();
  const beside = (link) => link.closest("td:first-child")?.nextSibling ?? link;
  return JSON.stringify({
    problems: texts(".failure, .warning"),
    sections: all("section").length,
    heading: texts(".hits h2, .wrongs h2").join(),
    listed: all(".hit, .wrong li").length,
    tables: all("table").map((table) => [texts("th", table)[0], table.tBodies[0].rows.length]),
    causes: texts(".culprits td:nth-child(2), .unattributed a"),
    sources: texts(".sources a"),
    text: main.textContent,
    links: all("a:not(.sources a)").map((link) => [link.hash, beside(link).textContent]),
  });
}"""


def parts(address):
    view, _, query = address[2:].partition("?")
    return view, {key: value for key, value in parse_qsl(query) if (key, value) != ("corpus", "0")}


def key(address):
    view, params = parts(address)
    return view, frozenset(params.items())


def named_page(name):
    return key(f"#/constructicon?name={name}")


def number(text):
    found = re.search(r"^[\d,]+$|[\d,]+(?= frames? of| mistakes?\b| of [\d,]+ frames)", text)
    return found and int(found[0].replace(",", ""))


def without_first_roles(gold):
    """So that even the best grammar has mistakes to list."""
    return replace(gold, frames=tuple(replace(frame, roles=frame.roles[1:]) for frame in gold))


@pytest.fixture(scope="module")
def small(serve, bundled, dev, toy_corpus):
    """The bundled grammar with its whole frames counted on a few sentences, nearly those loaded."""
    toy, short = [*cxg.read_corpus(toy_corpus)], sorted(dev, key=lambda s: abs(len(s.tokens) - 11))
    golds = [toy[2], toy[3], *map(without_first_roles, short[:3]), toy[0]]
    parses = GoldParser().parse([gold.sentence for gold in golds])
    grammar = with_instances(bundled.grammar, [*zip(golds, parses, strict=True)][1:])
    corpus = Corpus("few", golds[:-1])
    client = serve(Workspace(cxg.Comprehender(grammar, parser=bundled.parser), corpora=[corpus]))
    return client, named_constructions(grammar)


def test_no_link_is_a_dead_end_and_each_count_equals_its_list(page, visit, small):
    client, named = small
    tables = client.send("GET", "/tables.js")[1].decode()
    shorter = tables.replace("MOST = 1000;", "MOST = 60;")  # rows, which take most of the time
    assert shorter != tables
    page.route(
        "**/tables.js", lambda route: route.fulfill(body=shorter, content_type="text/javascript")
    )
    visit(client, "network")
    page.unroute("**/tables.js")
    pages, waiting, links = {}, ["#/constructicon"], []
    while waiting:
        if key(address := waiting.pop()) in pages:
            continue
        shown = pages[key(address)] = json.loads(page.evaluate(LOOK, address))
        assert shown["sections"] and not shown["problems"], address
        view, params = parts(address)
        subject = params.get("name") or params.get("pattern") or params.get("construction")
        if subject in named or "verb" in params or (view, params) == ("constructicon", {}):
            links += [(address, target, number(text)) for target, text in shown["links"]]
            waiting += [target for target, _ in shown["links"]]

    for (view, params), shown in pages.items():
        for heading, rows in shown["tables"]:
            if total := re.search(r"\(([\d,]+)\)$", heading):
                is_cut = f"{rows:,} of {total[1]} are listed" in shown["text"]
                assert rows == number(total[1]) or is_cut, (params, heading)
        if view in ("search", "errors") and "Next →" not in shown["text"]:
            assert number(shown["heading"]) == shown["listed"], params
        if view == "search":
            assert shown["listed"], params
        if view == "errors":
            assert sum(map(number, shown["causes"])) == number(shown["heading"]), params
            assert shown["listed"] or "That construction applies" in shown["text"], params

    for name in {name for each in named for name in pages[named_page(each)]["sources"]}:
        assert client(f"construction?name={name}")["name"] == name  # too many to draw

    checked = []
    for source, target, count in links:
        view, there = parts(target)[0], pages[key(target)]
        if count is not None and view in ("search", "errors"):
            assert number(there["heading"]) == count, (source, target)
            checked.append(view)
        elif count and view == "constructicon":
            is_sense = re.search(r"\.\w+$", parts(target)[1].get("name", ""))
            back = [number(text) for link, text in there["links"] if key(link) == key(source)]
            if not is_sense:
                assert count in back, (source, target)
                checked.append(view)
    assert all(checked.count(view) > 5 for view in ("search", "errors", "constructicon"))
