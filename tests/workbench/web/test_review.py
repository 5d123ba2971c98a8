"""Reviewing a text with the keys, into a corpus."""

import time

import pytest
from playwright.sync_api import expect

import cxg
from cxg.batch.inputs import Source
from cxg.errors import InputError
from cxg.workbench.review import Review, reviewable, sureness
from cxg.workbench.workspace import Workspace

TEXT = (
    "Sarah gave Peter a new watch. The old dog slept in the garden. Whisk in the stock and simmer."
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.brackets"


@pytest.fixture
def reviewing(serve, bundled, path):
    def started():
        workspace = Workspace(bundled)
        return serve(workspace, Review(workspace, reviewable(Source((TEXT,))), str(path)))

    return started


def due(client):
    while not (found := client("review"))["ready"]:
        time.sleep(0.02)
    return found["item"]


def answer(client, item, status=200, **given):
    word = {"tokens": item["record"]["tokens"], "start": item["word"], "end": item["word"] + 1}
    return client("review", word | given, status, Origin=client.url.rstrip("/"))


def keys(page, *pressed):
    page.wait_for_selector("main[aria-busy=false] .correction[aria-busy=false]")
    for key in pressed:
        page.keyboard.press(key)


def test_the_most_doubtful_come_first_and_a_restart_goes_on(reviewing, bundled, path):
    frames = [(sureness(f), f.predicate.text) for each in bundled.read(TEXT) for f in each]
    client, seen = reviewing(), []
    while item := due(client):
        seen.append(item["record"]["tokens"][item["word"]])
        answer(client, item, **({"roleset": "none"} if len(seen) % 2 else {}))
        client = reviewing() if len(seen) == 2 else client
    assert len(seen) >= 4 and seen == [text.split()[0] for _, text in sorted(frames)]
    marked = [each.tokens[word] for each in cxg.read_corpus(path) for word in each.annotated]
    assert sorted(marked) == sorted(seen[::2])
    first = client("review")["first_skipped"]
    answer(client, client("review?sentence={sentence}&word={word}".format(**first))["item"])
    assert client("review")["first_skipped"] != first


def test_frames_are_confirmed_and_corrected_with_keys(page, visit, reviewing, path):
    client, tally = reviewing(), page.locator(".tally")
    visit(client, "review")
    expect(tally).to_contain_text("0 reviewed")
    visit(client, "review", sentence=0, word=1)
    keys(page, "Enter")
    expect(tally).to_contain_text("1 reviewed")
    gave = "[ARG0 Sarah] <gave:give.01> [ARG2 Peter] [ARG1 a new watch].\n"
    assert path.read_text().startswith(gave)

    visit(client, "review", sentence=1, word=3, roleset="sleep.01", roles="ARG0:0:3")
    keys(page, "ArrowLeft", "Delete", "ArrowRight", "ArrowRight", "+", "t")
    page.reload()
    expect(page.locator(".corrected .label")).to_contain_text(["sleep.01", "ARGM-TMP"])
    page.locator("#select-1").click()
    expect(page.locator(".selector [aria-current]")).to_have_text("old")
    keys(page, "Shift+ArrowRight", "0", "Enter")
    expect(page.locator("h2")).not_to_contain_text("slept")
    assert "The [ARG0 old dog] <slept:sleep.01> [ARGM-TMP in the garden].\n" in path.read_text()

    keys(page, "b")
    expect(page.locator("h2")).to_have_text("“slept” · reviewed")
    keys(page, "ArrowUp")
    expect(page.locator(".corrected")).not_to_contain_text("sleep.01")
    keys(page, "x")
    expect(page.locator("h2")).not_to_contain_text("slept")
    assert [line for line in path.read_text().splitlines() if "slept" in line] == [
        "The old dog <slept:none> in the garden."
    ]
    keys(page, "s")
    expect(tally).to_contain_text("1 skipped")


def test_an_answer_from_another_tab_or_an_editor_is_not_overwritten(page, visit, reviewing, path):
    client = reviewing()
    visit(client, "review", sentence=0, word=1)
    path.write_bytes(own := b"# mine\r\nSarah <gave:none> Peter a new watch.\r\n")
    keys(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("reviewed elsewhere")
    expect(page.locator(".corrected")).to_contain_text("no frame")
    assert "status of 400" in page.problems.pop() and path.read_bytes() == own
    path.chmod(0o444)
    keys(page, "ArrowDown", "Enter")
    expect(page.locator(".said")).to_contain_text("read-only")
    page.problems.pop()
    path.chmod(0o644)
    keys(page, "Enter")
    expect(page.locator("h2")).not_to_contain_text("gave")
    assert path.read_bytes() == own.replace(b"none", b"give.01")


def test_bad_answers_and_files_are_refused(reviewing, path, toy):
    client = reviewing()
    item = due(client)
    assert "no roleset" in answer(client, item, 400, roleset="a b")["error"]
    assert "no longer has" in answer(client, item, 400, tokens=["Other"])["error"]
    assert "own page" in client("review", {}, 403)["error"] and not path.exists()
    assert "--review" in toy("review", status=400)["error"]
    path.write_text("Some prose of my own.\n")
    with pytest.raises(InputError, match=r"notes.brackets:1: .*no predicate"):
        reviewing()
