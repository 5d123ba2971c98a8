"""Teaching, undoing, editing and restarting, in the page and through its routes."""

import codecs
import time

import pytest
from playwright.sync_api import expect

import cxg
from cxg.errors import CxgError
from cxg.grammar.patch import with_patch
from cxg.sentence import Tree
from cxg.workbench.corpora import Corpus
from cxg.workbench.diff import compare_analyses
from cxg.workbench.parse_cache import CachingParser
from cxg.workbench.patch_file import PatchFile
from cxg.workbench.workspace import Workspace

IDIOM = "The old dog kicked the bucket."
NO_RUNNING = {"text": "I run a marathon", "roleset": "none", "start": 1, "end": 2}


def change(client, route, body=None, status=200):
    return client(f"patch/{route}", body or {}, status, Origin=client.url.rstrip("/"))


def rolesets(client, text):
    return [frame["roleset"] for frame in client("comprehend", {"text": text})[0]["frames"]]


def click(page, group, name):
    page.get_by_role("navigation", name=group).get_by_role("link", name=name).first.click()
    page.wait_for_selector("main[aria-busy=false]")


def test_an_idiom_is_taught_by_descriptions_and_downloaded(page, visit, serve, bundled):
    client = serve(Workspace(bundled))
    visit(client, "comprehend", text=IDIOM)
    page.get_by_role("link", name="Correct it").first.click()
    page.get_by_label("Another word’s sense").fill("die")
    page.keyboard.press("Enter")
    click(page, "Senses", f"die.01 {bundled.grammar.rolesets['die.01'].description}")
    expect(page.locator(".corrected .predicate .label")).to_contain_text("die.01")
    click(page, "Words", "The")
    expect(page.locator(".selector [aria-current]")).to_have_count(1)
    click(page, "Words", "dog")
    expect(page.locator(".selector [aria-current]")).to_have_count(3)
    click(page, "Roles", bundled.grammar.rolesets["die.01"].roles["ARG1"])
    expect(page.locator(".selector [aria-current]")).to_have_count(0)
    page.locator("#select-4").drag_to(page.locator("#select-5"))
    click(page, "Roles", "part of the predicate")
    expect(page.locator(".corrected .predicate")).to_contain_text("kicked the bucket")
    page.get_by_role("button", name="Teach this").click()

    expect(page.locator(".pending pre").first).to_contain_text("die.01")
    expect(page.locator(".now .label")).to_have_text(["ARG1", "die.01"])
    assert "die.01" in rolesets(client, "Her cat will kick the bucket.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    example = "# example: [ARG1 The old dog] <kicked the bucket:die.01>.\n"
    assert download.value.path().read_text().startswith(example)
    assert download.value.suggested_filename == "lessons.patch"


def test_a_lesson_shows_its_effect_and_is_undone_or_kept_over_a_restart(
    page, visit, start, tmp_path
):
    client = start(path := tmp_path / "fix.patch")

    def teach():
        click(page, "Senses", "no frame")
        page.get_by_role("button", name="Teach this").click()
        expect(page.locator(".now")).to_contain_text("no frame")

    visit(client, "teach", text="I run a marathon")
    teach()
    expect(page.locator(".effect .worse").first).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".now .predicate")).to_contain_text("run.02")
    expect(page.get_by_role("textbox", name="Patch")).to_have_value("")
    teach()
    assert not path.exists()
    page.get_by_role("button", name="Keep in").click()
    expect(page.locator(".pending")).to_have_count(0)
    assert [each.name for each in tmp_path.iterdir()] == ["fix.patch"]

    visit(start(path), "teach", text="I run a marathon", word=1)
    expect(page.locator(".now")).to_contain_text("no frame")
    expect(page.get_by_role("textbox", name="Patch")).to_have_value(path.read_text())


def test_the_editor_shows_an_error_at_its_line_and_loses_no_edit(page, visit, start, tmp_path):
    client = start(tmp_path / "fix.patch")
    visit(client, "teach", text="I run a marathon")
    box = page.get_by_role("textbox", name="Patch")
    box.fill("# a note\n\nremove sedn.01\n")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("alert")).to_contain_text("fix.patch:3: ")
    expect(page.locator(".gutter .faulty")).to_have_text("3")
    assert "status of 400" in page.problems.pop()
    click(page, "Senses", "no frame")
    page.get_by_role("button", name="Teach this").click()
    expect(page.get_by_role("alert")).to_contain_text("not applied")
    expect(box).to_have_value("# a note\n\nremove sedn.01\n")
    box.fill("remove send.01\n")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".effect h3")).to_contain_text("0 better, 1 worse")


def test_correcting_shows_the_gold_frame_and_says_when_find_finds_nothing(page, visit, toy):
    visit(toy, "teach", corpus=0, sentence=0)
    expect(page.get_by_role("navigation", name="Senses").locator("a").first).to_have_text(
        "no frame"
    )
    expect(page.locator(".side.gold .differs")).to_contain_text("ARG3")
    page.get_by_role("link", name="Take the gold frame").click()
    expect(page.locator(".corrected .differs")).to_contain_text("ARG3")
    page.get_by_label("Another word’s sense").fill("zzz")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("No sense has “zzz”")


def test_a_lesson_on_a_corpus_sentence_keeps_its_tokens(page, visit, serve, toy_grammar):
    sentence = cxg.Sentence.from_tokens(["I", "run", "a", "half-marathon", "."])
    corpus = Corpus("own", [cxg.FrameSet(sentence)])
    client = serve(Workspace(cxg.Comprehender(toy_grammar), corpora=[corpus]))
    visit(client, "teach", corpus=0, sentence=0, word=1)
    click(page, "Senses", "no frame")
    page.get_by_role("button", name="Teach this").click()
    expect(page.locator(".lesson code")).to_have_text(r"\tokens I <run:none> a half-marathon .")
    expect(page.locator(".now")).to_contain_text("no frame")


def test_a_lesson_that_fails_on_the_gold_tree_says_so(serve, toy_grammar):
    flat = cxg.Sentence.from_tokens(["I", "run", "a", "marathon"], tree=Tree(("NN",) * 4, ()))
    corpus = Corpus("own", [cxg.FrameSet(flat)])
    client = serve(Workspace(cxg.Comprehender(toy_grammar, parser="gold"), corpora=[corpus]))
    frame = {"corpus": 0, "sentence": 0, "roleset": "run.02", "start": 1, "end": 2}
    assert "not on the corpus's own" in change(client, "teach", frame)["notice"]


def test_the_effect_is_that_on_the_whole_corpus_and_all_views_follow(start, toy_corpus, tmp_path):
    client = start(path := tmp_path / "fix.patch")
    change(client, "teach", NO_RUNNING)
    while not (found := client("patch/effect"))["finished"]:
        time.sleep(0.02)
    assert rolesets(client, "I run a marathon") == []
    named = client("comprehend", {"text": "I run a marathon", "heuristic": "frequency"})
    assert named[0]["frames"] == []
    change(client, "keep")
    base = cxg.learn(toy_corpus, constructions="whole")
    patched = cxg.Comprehender(with_patch(base.grammar, path.read_text(), path))
    whole = compare_analyses(
        (base.engine, patched.engine), base.parser, cxg.read_corpus(toy_corpus)
    )
    assert found["total"] == 4 < whole.sentences
    assert {e["id"]: e["verdict"] for e in found["changed"]} == {
        each.gold.id: each.verdict for each in whole.changed
    }
    assert found["worse"] > 0


def test_only_the_pages_own_origin_changes_the_patch(start, tmp_path):
    client = start(path := tmp_path / "fix.patch")
    change(client, "edit", {"text": "remove send.01\n", "revision": client("patch")["revision"]})
    for route in ("teach", "edit", "undo", "keep", "reread"):
        for origin in ({}, {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{client.port}0"}):
            assert "own page" in client(f"patch/{route}", {}, 403, **origin)["error"]
    assert not path.exists() and len(client("patch")["changes"]) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"end": 9}, "4 words"),
        ({"roleset": "run.01", "roles": [{"label": "ARG0", "start": 0, "end": 2}]}, "only one"),
        ({"roleset": "run.01", "roles": [{"label": "who", "start": 0, "end": 1}]}, "no label"),
        ({"roleset": "run.01\nremove send.01"}, "no roleset"),
    ],
)
def test_a_bad_correction_changes_nothing(toy, fault, cause):
    assert cause in change(toy, "teach", NO_RUNNING | fault, 400)["error"]
    assert toy("patch")["text"] == ""


def test_the_file_keeps_its_line_ends_and_is_whole_after_a_failure(tmp_path):
    (path := tmp_path / "fix.patch").write_bytes(codecs.BOM_UTF8 + b"# one\r\n")
    file = PatchFile(str(path))
    file.write(file.text + "# two\n")
    with pytest.raises((CxgError, UnicodeError)):
        file.write("# \ud800\n")
    assert path.read_bytes() == codecs.BOM_UTF8 + b"# one\r\n# two\r\n"
    assert list(tmp_path.iterdir()) == [path]


def test_parses_are_remembered_within_their_room():
    class Counting(list):
        def parse(self, sentences):
            self.extend(sentence.text for sentence in sentences)
            return [[sentence.text] for sentence in sentences]

    a, b, c = (cxg.Sentence.from_tokens([word]) for word in "abc")
    parser = CachingParser(asked := Counting(), room=2)
    assert parser.parse([a, b, a, c]) == [["a"], ["b"], ["a"], ["c"]]
    assert parser.parse([c, a]) == [["c"], ["a"]]
    assert asked == ["a", "b", "c", "a"]
