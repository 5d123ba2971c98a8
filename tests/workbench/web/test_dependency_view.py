"""The page on a grammar of dependency trees."""

import time
from itertools import islice

from playwright.sync_api import expect

import cxg
from cxg.workbench.corpora import Corpus
from cxg.workbench.review import Review
from cxg.workbench.workspace import Workspace


def test_a_dependency_tree_is_drawn_with_its_roles(serve, page, visit, corpora, tmp_path):
    golds = [*islice(cxg.read_corpus(corpora / "dependency/fi-propbank/dev.conll09.xz"), 12)]
    grammar = cxg.learn(golds, constructions="whole")
    client = serve(Workspace(grammar, corpora=[Corpus("fi", golds, head_words=True)]))
    visit(client, "comprehend", corpus=0, sentence=11, word=7)
    tree = page.locator("svg.dependencies")
    expect(tree.locator(".word")).to_have_text([*golds[11].tokens])
    expect(tree.locator("path.edge")).to_have_count(len(golds[11].tokens))
    expect(tree.locator(".bar text").first).to_have_text("ARG1")
    typed = client("comprehend", {"text": golds[11].text.replace(" ,", ",")})
    assert [frame["roleset"] for frame in typed[0]["frames"]] == ["todeta.2", "kiristyä.1"]

    text = [golds[11].sentence]
    workspace = Workspace(grammar, texts=text)
    client = serve(workspace, Review(workspace, text, str(tmp_path / "review.brackets")))
    while not (review := client("review"))["ready"]:
        time.sleep(0.02)
    assert review["due"] == 2
