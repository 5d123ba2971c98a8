"""Each view, walked in Chromium. The `page` fixture fails a test on any console error."""

import re
from dataclasses import replace

from playwright.sync_api import expect

import cxg
from cxg.workbench.corpora import Corpus
from cxg.workbench.workspace import Workspace

DITRANSITIVE = "arg0(np)+v(v)+arg2(np)+arg1(np)@s[_,vp[_,_,_]]"
MARKUP = "<script>alert(1)</script><img/src=x/onerror=alert(2)>"
SIXTY_WORDS = (
    "Although the committee had promised in March that it would publish the report before the "
    "election, several members who had read the draft told journalists on Friday that the "
    "government had asked them to delay its release until lawyers could check whether the evidence "
    "gathered by the police might be used against the two ministers who resigned late last year."
)


def heading(page, text):
    return page.get_by_role("heading", name=text)


def type_in(page, text):
    expect(page.locator("main[aria-busy=false] [data-key='/']")).to_be_visible()
    for key in ("Escape", "/"):
        page.keyboard.press(key)
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def test_comprehend_by_keyboard_alone_and_back_again(page, toy):
    page.goto(toy.url)
    type_in(page, "I gave my sister a story")
    expect(page.locator(".frame .label")).to_have_text(["ARG0", "give.01", "ARG2", "ARG1"])
    expect(page.locator(".unit.lit > text:first-of-type")).to_have_text(
        ["NP", "VBD", "NP", "NP", "VP", "S"]
    )
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    expect(heading(page, "Step 3: sense")).to_be_visible()
    before, after = page.locator(".transient").all()
    expect(before).not_to_contain_text("give.01")
    expect(after.locator("ins")).to_have_text(["give.01"])
    expect(page.locator(".unit.lit")).to_have_count(1)

    page.reload()
    expect(heading(page, "Step 3: sense")).to_be_visible()
    page.go_back()
    expect(heading(page, "Step 2: argument structure")).to_be_visible()
    page.keyboard.press("2")
    expect(page).to_have_title("Constructicon · cxg")
    page.keyboard.press("1")
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value("I gave my sister a story")


def test_a_long_sentence_its_frames_and_the_alternatives_that_lost(page, visit, english):
    visit(english, "comprehend", text=SIXTY_WORDS)
    page.locator(".picker").get_by_role("link", name="told").click()
    expect(heading(page, "Search for “told”")).to_be_visible()
    expect(page.locator(".tree polygon").first).to_be_visible()
    page.get_by_role("link", name="Show the whole tree").click()
    expect(page.locator(".tree .word")).to_have_count(len(SIXTY_WORDS.split()) + 2)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator(".alternatives .differs").first).to_be_visible()
    page.get_by_role("link", name="Alternative 1").click()
    expect(page.get_by_text("This analysis lost.")).to_be_visible()
    page.keyboard.press("]")
    expect(heading(page, "Search for “told”")).to_have_count(0)


def test_heuristics_and_gold_stand_side_by_side_with_differences_marked(page, visit, toy):
    visit(toy, "comprehend", corpus=0, sentence=3)
    page.get_by_role("checkbox", name="frequency").click()
    captions = ["network", "gold · differs", "frequency · same"]
    expect(page.locator(".system .caption")).to_have_text(captions)
    expect(page.locator(".system .differs .label")).to_have_text(["≠ ARG2", "≠ ARG3"])


def test_the_shipped_neural_model_stands_beside_the_grammar(page, visit, english):
    visit(english, "comprehend", text="Sarah gives Peter a book.", compare="neural")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    assert page.get_by_role("alert").all_inner_texts() == []
    expect(page.locator(".current .system .caption")).to_have_text(["learned", "neural · same"])


def test_an_unavailable_neural_backend_says_why_beside_the_grammars_answer(page, visit, toy):
    refusal = toy("comprehend", {"text": "Go.", "backend": "neural"}, status=400)["error"]
    visit(toy, "comprehend", text="I gave my sister a story", compare="neural")
    expect(page.get_by_role("alert")).to_have_text(f"neural: {refusal}")
    expect(page.locator(".frame .label").first).to_have_text("ARG0")
    assert "status of 400" in page.problems.pop()  # Chromium logs each refusal


def test_constructicon_finds_draws_and_links(page, visit, toy):
    visit(toy, "constructicon")
    type_in(page, "arg2(np)")
    expect(heading(page, "1 construction")).to_be_visible()
    expect(page.locator("figcaption")).to_have_text(
        f"{DITRANSITIVE}-cxn (argument structure, frequency 2)"
    )
    contributing, conditional = page.locator(".part").all()
    expect(contributing).to_contain_text("frame-element(arg2, ?fee, ?arg2-4)")
    expect(conditional.locator(".box")).to_have_count(6)
    page.get_by_role("link", name="I tell my sister a story").click()
    expect(heading(page, "Search for “tell”")).to_be_visible()


def test_constructicon_pages_through_the_bundled_grammar(page, visit, english):
    names = [c["name"] for c in english("constructions?limit=50")["constructions"]]
    visit(english, "constructicon", page=1)
    expect(page.locator(".inventory td a")).to_have_text(names[:25])
    page.keyboard.press("n")
    expect(page.locator(".inventory td a")).to_have_text(names[25:])


def test_network_answers_its_three_questions(page, visit, toy):
    visit(toy, "network")
    type_in(page, "Give")
    expect(page.locator(".similar td:first-child")).to_have_text(["tell(v)", "send(v)"])
    page.locator(".graph").get_by_role("link", name="give.01").click()
    expect(page.locator(".centre code")).to_have_text("give.01")
    expect(page.locator(".right .number")).to_have_text(["2", "1"])
    page.locator(".graph").get_by_title(DITRANSITIVE).click()
    expect(page.locator(".right a")).to_have_text(["give(v)", "tell(v)"])
    type_in(page, "arg0(np) v arg1(np) arg2(pp)")
    expect(page.locator(".graph a")).to_have_text(["give(v)", "send(v)", "tell(v)"])


def test_errors_lead_from_the_worst_construction_to_its_search(page, visit, toy):
    visit(toy, "errors")
    worst = page.locator(".culprits td a").first
    expect(worst).to_contain_text("arg0(np)+v(v)+arg1(np)+arg2(pp)")
    worst.click()
    expect(heading(page, "4 mistakes in 4 frames")).to_be_visible()
    page.get_by_label("Roleset or lemma").fill("send.01")
    page.keyboard.press("Enter")
    expect(page.locator(".wrong .differs .label")).to_have_text(["≠ ARG3", "≠ ARG2"])
    page.get_by_role("link", name="See why").click()
    expect(heading(page, "Search for “send”")).to_be_visible()


def test_search_gives_a_concordance_and_recovers_from_a_bad_pattern(page, visit, toy):
    visit(toy, "search", pattern="arg0(np")
    expect(page.get_by_role("alert")).to_contain_text("arg0(np")
    assert "status of 400" in page.problems.pop()
    type_in(page, "arg0(np) v arg3(np) arg1(np)")
    expect(page.locator(".hit .role-v .label")).to_have_text(["tell.01", "give.01"])
    expect(page.locator("td").first).to_have_text("tell")
    page.get_by_role("link", name="Open").last.click()
    expect(heading(page, "Search for “gave”")).to_be_visible()


def test_views_that_need_a_corpus_say_how_to_load_one(page, visit, serve, toy_grammar):
    client = serve(Workspace(cxg.Comprehender(toy_grammar)))
    for view in ("errors", "search"):
        visit(client, view)
        expect(page).to_have_title(re.compile(view, re.IGNORECASE))
        expect(page.locator("main")).to_contain_text("cxg serve --corpus FILE")


def test_markup_in_sentences_and_names_stays_text(page, visit, serve, toy_corpus):
    gold = next(cxg.read_corpus(toy_corpus))
    sentence = cxg.Sentence.from_tokens([MARKUP, *gold.tokens[1:]], MARKUP, gold.sentence.tree)
    marked = cxg.FrameSet(sentence, (replace(gold.frames[0], roleset=MARKUP),))
    grammar = cxg.learn([marked], constructions="whole").grammar
    corpus = Corpus(MARKUP, [replace(marked, frames=gold.frames)])
    client = serve(Workspace(cxg.Comprehender(grammar, parser="gold"), corpora=[corpus] * 2))
    for view, params, place in [
        ("comprehend", {"text": f"I tell my sister {MARKUP.replace('<', '< ')}"}, ".picker"),
        ("constructicon", {"name": MARKUP}, "figcaption"),
        ("comprehend", {"corpus": 0, "sentence": 0}, ".steps"),
        ("network", {"category": "tell"}, ".graph"),
        ("errors", {}, ".wrong"),
        ("search", {"pattern": "tell.01"}, ".hit"),
    ]:
        visit(client, view, **params)
        expect(page.locator(place)).to_contain_text(re.compile(r"<\s*script\s*>"))
        expect(page.locator("main script, main img")).to_have_count(0)
