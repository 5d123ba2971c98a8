from playwright.sync_api import expect

TEXT = "🙂 Maria Lopez bought a <shop> on Tuesday. She hired Tom Reed. Tom Reed sold a van."


def test_a_text_shows_its_entities_and_their_events(page, visit, english):
    visit(english, "text", text=TEXT, date="2026-03-12")
    expect(page.locator(".reading")).to_have_text(TEXT)
    events = page.locator("section").last.locator("tbody tr")
    expect(events).to_contain_text(["Tuesday = 2026-03-10", "She = Maria Lopez", "sold"])
    page.locator(".reading a", has_text="She").click()
    expect(page.locator(".reading [aria-current]")).to_have_text(["Maria Lopez", "She"])
    expect(events).to_have_count(2)
    expect(page.locator("section", has_text="Why")).to_contain_text("the ranker: Maria Lopez")
