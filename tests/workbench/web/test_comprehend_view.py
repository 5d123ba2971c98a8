"""What the Comprehend view explains, and what it keeps."""

import re

import pytest
from playwright.sync_api import expect

PHRASAL = "She picked the kids up yesterday."
STORY = "I gave my sister a story"


def test_every_role_says_what_it_means(page, visit, english, bundled):
    visit(english, "comprehend", text=PHRASAL)
    [frame] = bundled.comprehend(PHRASAL)
    agent, thing = (role.description for role in frame.roles[:2])
    meanings = [agent, frame.description, thing, "rest of the predicate", "time"]
    expect(page.locator(".frames .meaning")).to_have_text(meanings)
    expect(page.locator(".frames .meaning").last).to_be_visible()


@pytest.mark.parametrize("width", [1280, 375])
def test_a_click_on_a_role_shows_why_in_view(page, visit, english, width):
    page.set_viewport_size({"width": width, "height": 600})
    visit(english, "comprehend", text=PHRASAL)
    expect(page.locator(".steps [aria-current=true] .filled")).to_have_text("ARG0 She")
    for label, title in [("ARGM-TMP", "“yesterday” is"), ("C-V", "“up” is"), ("pick_up", "evokes")]:
        page.locator(".frames .role", has_text=label).click()
        expect(page.locator(".why h2")).to_contain_text(f"{title} {label}")
        expect(page.locator(".why h3").first).to_be_in_viewport()


def test_a_gold_role_says_why_the_grammar_does_not_give_it(page, visit, toy):
    visit(toy, "comprehend", corpus=0, sentence=3)
    page.locator(".role", has_text="ARG3").click()
    expect(page.locator(".why h2")).to_have_text("Why “mother” is not ARG3")
    expect(page.locator(".why")).to_contain_text("ARG2 mother")


def test_a_rival_that_scored_higher_says_why_it_lost(page, visit, toy):
    explained = toy("explain", {"text": STORY})
    roles = [{"label": "ARG1", "start": 2, "end": 6}]
    rival = {"construction": "other", "roles": roles, "score": 99, "why": "It takes two's words."}
    explained["analyses"][0]["steps"][1]["runner_up"] = rival | {"decided_by": []}
    page.route("**/api/explain", lambda route: route.fulfill(json=explained))
    visit(toy, "comprehend", text=STORY, role="ARG2:2:4")
    expect(page.locator(".why .rival")).to_contain_text("ARG1 my sister a story" + rival["why"])


def test_any_word_says_why_it_has_no_frame(page, visit, english):
    visit(english, "comprehend", text="The man gave up his skulduggery.")
    for word, why in {
        "skulduggery": "as a noun, and no lexical construction matches skulduggery(n)",
        "up": "part of the predicate that evokes give_up",
        ".": "as punctuation",
    }.items():
        page.locator(".picker").get_by_role("link", name=word, exact=True).click()
        expect(page.locator(".verdict")).to_contain_text(why)
        expect(page.locator(".verdict")).to_be_in_viewport()


def test_what_is_being_typed_outlives_a_result_a_step_a_tick_and_a_view(page, visit, toy):
    visit(toy, "comprehend")
    held, box = [], page.locator("textarea")
    page.route("**/api/explain", lambda route: held.append(route), times=1)
    box.fill(STORY)
    with page.expect_request("**/api/explain"):
        box.press("Enter")
    box.fill("I ran")
    box.press("ArrowLeft")
    held.pop().continue_()
    expect(page.locator(".frames")).to_be_visible()
    page.keyboard.insert_text("i")
    expect(box).to_have_value("I rain")
    page.locator(".steps a").last.click()
    expect(page.get_by_role("heading", name="Step 3")).to_be_visible()
    page.get_by_role("checkbox", name="frequency").click()
    expect(page.locator(".system")).to_have_count(2)
    expect(page.get_by_role("heading", name="Step 3")).to_be_visible()
    page.get_by_role("link", name="Network", exact=True).click()
    expect(page.locator("#category")).to_be_visible()
    page.go_back()
    expect(box).to_have_value("I rain")
    page.get_by_role("checkbox", name="frequency").click()
    expect(page.locator(".system")).to_have_count(0)


def test_a_link_to_other_text_replaces_a_draft(page, visit, toy):
    visit(toy, "comprehend")
    page.locator("textarea").fill("I ran")
    page.locator(".examples a").first.click()
    expect(page.locator("textarea")).to_have_value(re.compile("^Sarah"))


def test_long_input_is_all_in_sight(page, visit, toy):
    visit(toy, "comprehend", text="I run.\n" * 8)
    box, unclipped = page.locator("textarea"), "box => box.scrollHeight <= box.clientHeight + 1"
    assert box.evaluate(unclipped)
    box.fill("I run a marathon. " * 80)
    assert box.evaluate(unclipped)


def test_doubt_shows_and_each_side_has_its_own_count_and_meanings(
    page, visit, english, bundled, dev
):
    def doubts(frameset):
        return sum(part.confidence < 0.7 for frame in frameset for part in (frame, *frame.roles))

    pairs = enumerate(zip(dev, bundled.pipe(gold.sentence for gold in dev), strict=True))
    place, (gold, ours) = next(
        (place, (gold, ours))
        for place, (gold, ours) in pairs
        if doubts(ours) and 1 < len(gold.frames) != len(ours.frames) > 1
    )
    visit(english, "comprehend", corpus=0, sentence=place)
    counts = f"learned: {len(ours.frames)} frames · gold: {len(gold.frames)} frames"
    expect(page.locator("h2").first).to_have_text(counts)
    expect(page.locator(".frames .doubtful .doubt")).to_have_count(doubts(ours))
    expect(page.locator(".frames .doubtful").first).to_have_css("border-bottom-style", "dotted")
    described = [bundled.grammar.rolesets[frame.roleset].description for frame in gold]
    expect(page.locator(".system:last-child .predicate .meaning")).to_have_text(described)
