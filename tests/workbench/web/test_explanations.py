"""The page answers the question that was asked, in plain words, and in view."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import cxg
from cxg.corpus.selection import EVERYTHING
from cxg.heuristics.sense_features import SENSE_ATTRIBUTES
from cxg.heuristics.slot_features import SLOT_ATTRIBUTES
from cxg.workbench.corpora import Corpus
from cxg.workbench.glosses import ATTRIBUTES, plain
from cxg.workbench.mistake_report import Filters, report
from cxg.workbench.mistakes import Comparison, analysed
from cxg.workbench.workspace import Workspace

WATCH = "Sarah gives Peter a new watch."
PHONE = {"width": 375, "height": 600}


def answer(client, text, word, **question):
    return client("explain", {"text": text, "word": word, "question": question})["answer"]


def test_a_role_that_lost_has_its_score_and_what_beat_it(english):
    found = answer(english, WATCH, 1, name="ARG1", start=2, end=3)
    assert found["offer"]["construction"] == "v(v)+arg1(np)@vp[_,_]"
    steps = english("explain", {"text": WATCH, "word": 1})["analyses"][0]["steps"]
    rivals = [s["score"] for s in steps for r in s["roles"] if r["start"] > 1]
    assert f"ARG2 “Peter” ({rivals[0]:.2f}) and ARG1 “a new watch”" in found["why"]
    assert f"{sum(rivals) - found['offer']['score']:.2f} more" in found["why"]
    assert "no phrase" in answer(english, WATCH, 1, name="ARG1", start=2, end=4)["why"]
    assert (
        "none of them gives ARG9" in answer(english, WATCH, 1, name="ARG9", start=2, end=3)["why"]
    )
    assert "linked to eat.01" in answer(english, WATCH, 1, name="eat.01")["why"]
    assert "linked to eat.01" in answer(english, WATCH, 3, name="eat.01")["why"]
    assert "No construction" in answer(english, WATCH, 6, name="ARG0", start=0, end=1)["why"]


def test_every_feature_has_plain_words(bundled):
    assert {*SENSE_ATTRIBUTES, *SLOT_ATTRIBUTES} <= ATTRIBUTES.keys()
    for table in (bundled.grammar.weights.senses, bundled.grammar.weights.slots):
        for key in table.keys[::200].tolist():
            feature = table.feature(key)
            said = plain(", ".join(map(" = ".join, feature)))
            assert not any(f"{name} = " in said for name, _ in feature), said


def test_a_click_on_another_systems_role_or_sense_answers_for_that(
    page, visit, english, bundled, dev
):
    place, gold, ours = next(
        (place, gold, own)
        for place, frameset in enumerate(bundled.pipe(gold.sentence for gold in dev))
        for gold in dev[place]
        for own in frameset
        if own.predicate == gold.predicate and own.lemma == gold.lemma
        if own.roleset != gold.roleset and gold.roleset in bundled.inventory
    )
    visit(english, "comprehend", corpus=0, sentence=place, word=gold.predicate.start)
    page.locator(".frames .current .predicate").last.click()
    expect(page.locator(".why h2")).to_contain_text(f"does not evoke {gold.roleset}")
    expect(page.locator(".why")).to_contain_text(f"for {ours.roleset}.")
    expect(page.locator(".role[aria-current] .label")).to_have_text(f"≠ {gold.roleset}")
    visit(english, "comprehend", text=WATCH, word=1, role="ARG1:2:3")
    expect(page.locator(".why")).to_contain_text(re.compile(r"offers it, and scores −?\d"))
    expect(page.locator(".why table")).not_to_contain_text(" = ")


def test_a_tie_is_called_one(page, visit, english):
    visit(english, "comprehend", text="She runs.", heuristic="none", role="V:1:2", sense="run.03")
    expect(page.locator(".why")).to_contain_text("It is a tie")
    expect(page.locator(".alternatives")).to_contain_text("a tie")


def test_the_main_verb_is_first_a_guess_is_marked_and_heuristics_are_explained(
    page, visit, english
):
    visit(english, "comprehend", text="She has been told to blorfle the company.")
    expect(page.locator(".frames .evoker")).to_have_text(["told", "blorfle", "has", "been"])
    expect(page.locator(".frames .guessed .meaning")).to_contain_text("guessed")
    size = page.locator(".meaning").first.evaluate("e => parseFloat(getComputedStyle(e).fontSize)")
    assert size >= 13
    page.get_by_text("What these mean").click()
    expect(page.locator(".heuristics li")).to_have_count(page.locator(".tick").count() + 1)
    expect(page.get_by_text("locality prefers roles near the predicate")).to_be_visible()


def test_what_was_chosen_is_in_view_on_a_phone(page, visit, english):
    page.set_viewport_size(PHONE)
    text = " ".join(f"She bought {n} apples." for n in range(2, 42))
    visit(english, "comprehend", text=text, sentence=30)
    expect(page.locator(".sentences [aria-current]")).to_be_in_viewport()
    page.locator(".sentences a").nth(31).click()
    expect(page.locator(".sentences [aria-current]")).to_contain_text("32.")
    expect(page.locator(".sentences [aria-current]")).to_be_in_viewport()

    visit(english, "comprehend", text=WATCH, step=3)
    expect(page.get_by_role("heading", name="Step 3:")).to_be_in_viewport()
    page.locator("textarea").fill("She said that he wants to try to give up smoking.")
    page.get_by_role("button", name="Comprehend").click()
    expect(page.locator(".frames .evoker").first).to_have_text("said")
    expect(page.locator(".frames .evoker").first).to_be_in_viewport()
    page.locator(".frames .evoker a").last.click()
    expect(page.locator(".frames .current .evoker")).not_to_have_text("said")
    expect(page.locator(".frames .current .evoker")).to_be_in_viewport()
    assert page.locator(".frames").evaluate("list => list.scrollHeight <= list.clientHeight + 1")

    for view, params, first in [
        ("search", {"pattern": "arg1"}, ".hit"),
        ("errors", {}, ".wrong"),
        ("constructicon", {"query": "give"}, ".inventory tbody tr"),
    ]:
        visit(english, view, **params)
        page.get_by_role("link", name="Next →").click()
        expect(page.locator(".pager")).to_contain_text("page 2 of")
        expect(page.locator(first).first).to_be_in_viewport()
    page.locator(".inventory td a").last.click()
    expect(page.locator(".details h2").first).to_be_in_viewport()


def test_the_form_outlives_a_silent_server_and_a_long_wait_is_explained(page, visit, toy):
    visit(toy, "comprehend")
    page.route("**/api/**", lambda route: route.abort())
    page.locator("textarea").fill("I run a marathon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("textarea")).to_have_value("I run a marathon")
    page.unroute("**/api/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".frames")).to_be_visible()
    assert "ERR_FAILED" in page.problems.pop()

    held = []
    page.route("**/api/comprehend", lambda route: held.append(route))
    page.get_by_role("checkbox", name="neural").click()
    expect(page.locator(".awaiting")).to_be_in_viewport()
    expect(page.get_by_text("up to a minute to load")).to_be_visible()
    held.pop().fulfill(json=toy("comprehend", {"text": "I run a marathon"}))
    expect(page.locator(".system")).to_have_count(2)
    expect(page.locator(".awaiting")).to_have_count(0)


def test_a_roleset_filter_is_named_keeps_the_strength_and_goes_with_its_pattern(page, visit, toy):
    visit(toy, "search", pattern="arg3(np)")
    row = page.locator(".attracted tr", has_text="give")
    figures = row.text_content()
    row.get_by_role("link").click()
    expect(page.locator(".filter")).to_contain_text("Only give")
    expect(page.locator(".attracted tbody tr")).to_have_text([figures])
    page.get_by_label("Pattern").fill("run")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(4)
    expect(page.get_by_label("Only this roleset")).to_have_count(0)


def test_two_corpora_are_set_against_each_other(page, visit, serve, toy_grammar, toy_corpus):
    golds = list(cxg.read_corpus(toy_corpus))
    corpora = [Corpus("first", golds[:4]), Corpus("second", golds[4:])]
    visit(serve(Workspace(cxg.Comprehender(toy_grammar), corpora=corpora)), "search", pattern="v")
    page.get_by_label("Against").select_option(label="second")
    row = page.locator(".contrast .pair > div").last.locator("tbody tr").first
    expect(row.locator("td")).to_have_text(["run", "4", "0", "0.97"])  # p = 35 / 330
    row.get_by_role("link").click()
    expect(page.locator(".hit")).to_have_count(4)
    expect(page.get_by_label("Corpus")).to_have_value("1")


def test_a_misspelt_name_leads_on(page, visit, english):
    visit(english, "constructicon", query="ditransitve")
    page.locator(".also").get_by_role("link", name="ditransitive").click()
    expect(page.locator("figcaption")).to_contain_text("ditransitive-cxn")


@pytest.mark.parametrize(
    ("construction", "frames"),
    [("*(v)", 1), ("give(v)", 1), ("caused motion", 0), ("transitive", 2)],
)
def test_errors_and_applied_are_those_of_the_constructions_own_frames(
    bundled, construction, frames
):
    texts = ["She blorfled the company.", "She sold the company.", "She gave him a watch."]
    golds = [
        replace(
            each, frames=tuple(replace(frame, roles=frame.roles[1:]) for frame in each.frames[:1])
        )
        for each in bundled.pipe(texts)
    ]
    sentences, comparison = [gold.sentence for gold in golds], Comparison(EVERYTHING)
    parsed = [*zip(sentences, bundled.parser.parse(sentences), strict=True)]
    for gold, found in zip(golds, analysed(bundled.engine, parsed), strict=True):
        comparison.add(gold, found[:1])
    filters = Filters(construction=construction)
    found = report(comparison, Corpus("few", golds), bundled.grammar, filters, slice(None))
    assert found["total"] == frames
    assert [(c["mistakes"], c["applied"]) for c in found["constructions"]] == [(frames, frames)][
        :frames
    ]
