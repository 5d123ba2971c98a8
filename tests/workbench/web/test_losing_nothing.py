"""Each way in which the page or the server could lose a lesson or an edit."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import cxg
from cxg.workbench.merging import NOT_MERGED, merged
from cxg.workbench.workspace import Workspace

TEXT = "I run a marathon"
NO_RUNNING = {"text": TEXT, "roleset": "none", "start": 1, "end": 2}
LESSON = "I <run:none> a marathon"
NO_SENDING = "remove send.01\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fix.patch"


def elsewhere(client, route, body=None, status=200):
    """What another tab sends."""
    seen = {} if route == "teach" else {"revision": client("patch")["revision"]}
    return client(f"patch/{route}", seen | (body or {}), status, Origin=client.url.rstrip("/"))


def box(page):
    return page.get_by_role("textbox", name="Patch")


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).click()


def refused(page, cause):
    expect(page.get_by_role("alert")).to_contain_text(cause)
    assert "status of 400" in page.problems.pop()


def come_back(page):
    page.evaluate("dispatchEvent(new Event('focus'))")


def test_undo_keep_and_drop_act_only_on_what_the_tab_shows(page, visit, start, path):
    client = start(path)
    text = elsewhere(client, "teach", NO_RUNNING)["text"]
    visit(client, "teach")
    for count, button in enumerate(["Undo", "Keep in", "Drop all"], 2):
        elsewhere(client, "edit", {"text": (text := f"{text}# {count}\n")})
        press(page, button)
        expect(page.locator(".lesson")).to_have_count(count)
        refused(page, "has changed since")
        assert (client("patch")["text"], path.exists()) == (text, False)
    press(page, "Drop all")
    expect(box(page)).to_have_value("")


def test_an_apply_from_before_a_restart_keeps_the_kept_lessons(page, visit, start, path):
    client = start(path)
    old = client("patch")["revision"]
    visit(client, "teach")
    box(page).fill(NO_SENDING)
    elsewhere(client, "teach", NO_RUNNING)
    lesson = elsewhere(client, "keep")["text"]
    start(path, stopped=client)
    assert elsewhere(client, "edit", {"text": "", "revision": old}, 400)["field"] == "revision"
    press(page, "Apply")
    press(page, "Keep in")
    expect(page.locator(".pending")).to_have_count(0)
    assert LESSON in lesson and path.read_text() == lesson + NO_SENDING


def test_an_unapplied_edit_outlives_a_reload_an_error_and_a_lesson(page, visit, start, path):
    client = start(path)
    visit(client, "teach")
    box(page).fill(NO_SENDING)
    page.reload()
    expect(box(page)).to_have_value(NO_SENDING)

    page.route("**/api/patch", lambda route: route.abort(), times=1)
    lesson = elsewhere(client, "teach", NO_RUNNING)["text"]
    come_back(page)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.problems.pop()
    visit(client, "teach", text=TEXT)
    expect(page.locator(".lesson")).to_contain_text(LESSON)
    expect(box(page)).to_have_value(NO_SENDING)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == NO_SENDING
    press(page, "Apply")
    expect(box(page)).to_have_value(lesson + NO_SENDING)
    page.reload()
    expect(box(page)).to_have_value(lesson + NO_SENDING)
    expect(page.locator(".patch [role=status]")).to_have_count(0)


def test_the_edit_of_a_closed_tab_passes_to_the_next(browser, start, path):
    address = start(path).url + "#/teach"
    with browser.new_context() as window:
        first, second = window.new_page(), window.new_page()
        first.goto(address)
        box(first).fill(NO_SENDING)
        first.goto("about:blank")
        second.goto(address)
        expect(box(second)).to_have_value(NO_SENDING)


def test_unkept_lessons_are_back_after_a_stop_and_keep_writes_them(page, visit, start, path):
    client = start(path)
    lesson = elsewhere(client, "teach", NO_RUNNING)["text"]
    visit(client, "teach")
    start(path, stopped=client)
    assert "not yet kept when" in client("patch")["notice"]
    assert client("comprehend", {"text": TEXT})[0]["frames"] == []
    press(page, "Keep in")
    expect(page.locator(".pending")).to_have_count(0)
    assert path.read_text() == lesson and list(path.parent.iterdir()) == [path]


def test_lessons_with_no_file_of_their_own_are_saved_at_a_stop(start, path, toy_grammar):
    first = start(path).state.workspace.editor  # which has the journal
    for editor in (
        start(path).state.workspace.editor,
        Workspace(cxg.Comprehender(toy_grammar)).editor,
    ):
        editor.teach(LESSON)
        spare = Path(editor.close().split()[-1])
        assert spare.read_text() == editor.text
        spare.unlink()
    assert first.close() is None


def test_an_edit_on_disk_is_noticed_and_goes_under_the_lessons(page, visit, start, path):
    client = start(path)
    elsewhere(client, "teach", NO_RUNNING)
    visit(client, "teach")
    path.write_text("remove sedn.01\n")
    come_back(page)
    expect(page.get_by_role("alert")).to_contain_text("fix.patch:1: ")
    assert "Mend the file" in elsewhere(client, "keep", status=400)["error"]
    path.write_text(NO_SENDING)
    come_back(page)
    expect(page.get_by_role("status")).to_contain_text("read again")
    press(page, "Keep in")
    expect(page.locator(".pending")).to_have_count(0)
    assert path.read_text().startswith(NO_SENDING) and LESSON in path.read_text()


def test_an_edit_that_no_longer_fits_the_file_stays_as_a_comment(start, path):
    path.write_text("# one\n")
    client = start(path)
    elsewhere(client, "edit", {"text": "# mine\n"})
    elsewhere(client, "edit", {"text": "# mine\n" + NO_SENDING})
    path.write_text(NO_SENDING + "# theirs\n")
    text = elsewhere(client, "keep")["text"]
    assert "# # mine" in text and "# theirs" in text and text.count("\n" + NO_SENDING) == 0


def test_a_statement_is_merged_whole():
    base = "construction a\n  one\n"
    assert merged(base, base + "  two\n", base + "other\n") == (base + "  two\nother\n", False)
    aside = f"# {NOT_MERGED}:\n# # construction a\n# #   one\n# #   two\n"
    assert merged(base, base + "  two\n", "") == (aside, True)


EDITS = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=5, max_size=5)


@given(EDITS, EDITS)
def test_a_merge_loses_no_new_line_and_revives_no_dropped_one(ours, theirs):
    def edited(edits, side):
        ways = {"keep": "old{0}\n", "drop": "", "change": "{1}{0}\n", "add": "old{0}\n{1}{0}\n"}
        return "".join(ways[edit].format(n, side) for n, edit in enumerate(edits))

    base, mine, other = edited(["keep"] * 5, ""), edited(ours, "mine"), edited(theirs, "other")
    text, clashed = merged(base, mine, other)
    live = {line for line in text.splitlines() if line[0] != "#"}
    old, mine, other = (set(each.split()) for each in (base, mine, other))
    assert mine - old <= set(text.split()) and other - old <= live and not (old - other) & live
    assert clashed or live == (mine & other) | (mine | other) - old
