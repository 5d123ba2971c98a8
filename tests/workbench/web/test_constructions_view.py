"""Written constructions and constellations in the page."""

from playwright.sync_api import expect

GIFT = "Sarah has not given Peter a book."


def test_the_constructicon_starts_from_the_named_constructions(page, visit, english, bundled):
    visit(english, "constructicon")
    card = page.locator(".card", has=page.get_by_role("link", name="ditransitive", exact=True))
    expect(card).to_contain_text("X causes Y to receive Z")
    expect(card.locator(".predicate")).to_have_count(1)
    card.locator("h2 a").click()
    expect(page.locator(".example")).to_have_count(len(bundled.inventory["ditransitive"].sentences))
    expect(page.locator(".example .meaning").first).to_be_visible()
    expect(page.locator(".verbs")).to_contain_text("give")
    page.locator(".instances a").first.click()
    expect(page.locator("figcaption")).to_contain_text("constellation")
    page.get_by_role("link", name="Find it in a corpus").click()
    expect(page.locator(".hit .named").first).to_contain_text("ditransitive")


def test_a_frame_shows_its_construction_status_and_paraphrases(page, visit, english):
    visit(english, "comprehend", text=GIFT)
    frame = page.locator(".frame.current").first
    expect(frame.locator(".facts > .chip")).to_have_text(["double-object", "ditransitive"])
    expect(frame.locator(".status")).to_have_text("negated by “not”")
    expect(frame.locator(".paraphrases")).to_contain_text("given a book to Peter")
    auxiliary = page.locator(".frames .frame", has_text="auxiliary").last
    auxiliary.get_by_text("Paraphrases").click()
    expect(auxiliary.locator(".paraphrases")).to_contain_text("None: ")


def test_a_written_construction_is_a_step_with_its_merge_marked(page, visit, english):
    visit(english, "comprehend", text=GIFT)
    page.locator(".steps").get_by_role("link", name="ditransitive").first.click()
    expect(page.locator(".step .gloss")).to_contain_text("X causes Y to receive Z")
    before, after = page.locator(".transient").all()
    expect(before).to_contain_text("recipient:np-4-5")
    expect(before).not_to_contain_text("ditransitive")
    expect(after.locator("ins", has_text="receive(np-4-5, np-5-7)")).to_have_count(1)


def test_each_steps_before_and_after_differ_by_just_its_merges(english):
    checked = 0
    for sentence in range(6):
        explained = english("explain", {"corpus": 0, "sentence": sentence})
        for analysis in explained["analyses"][:1]:
            for step in analysis["earlier"] + analysis["steps"] + analysis["later"]:
                changed = {
                    (explained["units"][unit["unit"]]["start"], feature)
                    for unit in step["matched"]
                    for feature in unit["before"] | unit["after"]
                    if unit["before"].get(feature) != unit["after"].get(feature)
                }
                assert changed == {(merge["start"], merge["feature"]) for merge in step["merges"]}
                checked += 1
    assert checked > 50
