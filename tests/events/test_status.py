import json
from dataclasses import replace
from itertools import islice

import pytest

import cxg
from cxg.events import with_status
from cxg.files import read_lines


def frame_of(grammar, sentence, word):
    [frame] = [f for f in grammar.comprehend(sentence) if f.predicate.text == word]
    return frame


@pytest.mark.parametrize(
    "sentence, word, status, cue",
    [
        ("The dam burst.", "burst", "asserted", None),
        ("She did not pay.", "pay", "negated", "not"),
        ("No one was injured.", "injured", "negated", "No one"),
        ("Neither side signed the deal.", "signed", "negated", "Neither side"),
        ("The attack never happened.", "attack", "negated", "never"),
        ("The vote will not take place.", "vote", "negated", "not"),
        ("He was charged with murder.", "murder", "reported", "charged"),
        ("He was acquitted of murder.", "murder", "possible", "acquitted"),
        ("The talks did not end until midnight.", "end", "asserted", None),
        ("She signed nothing.", "signed", "negated", "nothing"),
        ("The firm no longer sells tobacco.", "sells", "negated", "no longer"),
        ("He hardly slept.", "slept", "negated", "hardly"),
        ("He left without paying.", "paying", "negated", "without"),
        ("Police failed to arrest him.", "arrest", "negated", "failed"),
        ("Police failed to arrest him.", "failed", "asserted", None),
        ("She refused to pay.", "pay", "negated", "refused"),
        ("They prevented him from leaving.", "leaving", "negated", "prevented"),
        ("He denied taking the money.", "taking", "negated", "denied"),
        ("She managed to pay.", "pay", "asserted", None),
        ("She did not manage to pay.", "pay", "negated", "not"),
        ("She did not fail to pay.", "pay", "asserted", None),
        ("She does not regret that she paid.", "paid", "asserted", None),
        ("She may pay.", "pay", "possible", "may"),
        ("She will pay.", "pay", "possible", "will"),
        ("If she pays, we leave.", "pays", "possible", "If"),
        ("Did she pay?", "pay", "possible", "?"),
        ("Close the door.", "Close", "possible", "Close"),
        ("She wants to pay.", "pay", "possible", "wants"),
        ("She may have managed to pay.", "pay", "possible", "may"),
        ("She sold the car to pay the rent.", "pay", "possible", "to"),
        ("Officials said the dam burst.", "burst", "reported", "said"),
        ("Officials said the dam did not burst.", "burst", "negated", "not"),
        ("Injuries: none.", "Injuries", "negated", "none"),
        ("Damage was nil.", "Damage", "negated", "nil"),
        ("The test was negative.", "test", "asserted", None),
        ("Damage: none reported.", "Damage", "negated", "none"),
        ("Conclusion: no further repairs needed.", "Conclusion", "asserted", None),
        ("A takeover is likely.", "takeover", "possible", "likely"),
        ("Having a pet is hard.", "Having", "possible", "Having"),
        ("The horse is negative for infection.", "infection", "negated", "negative"),
        ("No leak was detected.", "leak", "negated", "No leak"),
        ("They did not find any leaks or damage.", "leaks", "negated", "not"),
        ("Police found no evidence of an attack.", "attack", "negated", "no evidence"),
        ("The suspect denies any involvement.", "involvement", "negated", "denies"),
        ("Conclusion: no further repairs needed.", "needed", "negated", "no further repairs"),
        ("Acme neither hired Tom nor sued Bob.", "hired", "negated", "neither"),
        ("Acme neither hired Tom nor sued Bob.", "sued", "negated", "nor"),
        ("Acme's acquisition of Borealis was called off.", "acquisition", "negated", "called"),
        ("A merger could be in the making.", "merger", "possible", "could"),
        ("The march ended with no arrests.", "ended", "asserted", None),
        ("She met with no one.", "met", "negated", "no one"),
        ("There is no doubt that Acme bought Borealis.", "bought", "asserted", None),
        ("I do not doubt that she paid.", "paid", "asserted", None),
        ("I doubt that she paid.", "paid", "possible", "doubt"),
    ],
)
def test_status_and_cue(bundled, sentence, word, status, cue):
    frame = frame_of(bundled, sentence, word)
    assert (frame.status, frame.cue and frame.cue.text) == (status, cue)


@pytest.mark.parametrize(
    "sentence, source",
    [
        ("Officials said the dam burst.", "Officials"),
        ("The dam burst, according to the mayor.", "the mayor"),
        ("The dam burst.", None),
    ],
)
def test_a_report_has_its_source(bundled, sentence, source):
    frame = frame_of(bundled, sentence, "burst")
    assert (frame.source and frame.source.text) == source


def test_a_negator_reaches_all_joined_nouns(bundled):
    frames = bundled.comprehend("There were no delays, cancellations or complaints.")
    assert [frame.status for frame in frames] == ["negated"] * 4


@pytest.mark.parametrize(
    "sentence, word, polarity, modality",
    [
        ("She paid.", "paid", "positive", None),
        ("She did not pay.", "pay", "negative", None),
        ("The tenant must not keep a dog.", "keep", "negative", "obligation"),
        ("The tenant shall not keep a dog.", "keep", "negative", "obligation"),
        ("No employee shall disclose the password.", "disclose", "negative", "obligation"),
        ("The tenant is prohibited from keeping a dog.", "keeping", "negative", "obligation"),
        ("The tenant is forbidden to keep a dog.", "keep", "negative", "obligation"),
        ("The tenant must refrain from smoking.", "smoking", "negative", "obligation"),
        ("The tenant is required to pay the rent.", "pay", "positive", "obligation"),
        ("The owner is responsible for repairing it.", "repairing", "positive", "obligation"),
        ("She left in order to win.", "win", "positive", "intention"),
        ("If it rains, she must leave.", "leave", "positive", "obligation"),
        ("The tenant does not have to pay the fee.", "pay", "negative", "possibility"),
        ("The tenant may keep a cat.", "keep", "positive", "permission"),
        ("The tenant is not allowed to keep a dog.", "keep", "negative", "permission"),
        ("It may rain.", "rain", "positive", "possibility"),
        ("She could not pay.", "pay", "negative", "ability"),
        ("She will not pay.", "pay", "negative", "future"),
        ("She is going to sell the car.", "sell", "positive", "future"),
        ("Acme does not plan to hire drivers.", "hire", "negative", "intention"),
        ("If it rains, she must leave.", "rains", "positive", "condition"),
        ("Did she pay?", "pay", "positive", "question"),
        ("Who paid the rent?", "paid", "positive", "question"),
        ("Do not open the door.", "open", "negative", "order"),
    ],
)
def test_polarity_and_modality(bundled, sentence, word, polarity, modality):
    frame = frame_of(bundled, sentence, word)
    assert (frame.polarity, frame.modality) == (polarity, modality)


def test_a_patch_puts_a_verb_in_a_class(bundled, tmp_path):
    (tmp_path / "a.patch").write_text("class failing hope\n")
    patched = cxg.load(patch=tmp_path / "a.patch")
    statuses = [frame_of(each, "She hoped to pay.", "pay").status for each in (bundled, patched)]
    assert statuses == ["possible", "negated"]


def test_frames_from_elsewhere_get_the_status_that_the_grammars_own_have(bundled):
    own = bundled.comprehend("Officials said that police failed to arrest him.")
    bare = [replace(frame, status=None, cue=None, source=None) for frame in own]
    [given] = with_status([replace(own, frames=tuple(bare))])
    assert [(f.status, f.cue, f.source) for f in given] == [
        (f.status, f.cue, f.source) for f in own
    ]


def test_most_asserted_events_happened(bundled, corpora):
    lines = islice(read_lines(corpora / "factuality" / "dev.jsonl.xz"), 300)
    records = [json.loads(line) for _, line in lines]
    framesets = bundled.pipe(cxg.Sentence.from_tokens(record["tokens"]) for record in records)
    happened = [
        rating > 0
        for record, frameset in zip(records, framesets, strict=True)
        for word, rating in record["labels"]
        if abs(rating) >= 0.8
        and any(f.evoking_token == word and f.status == "asserted" for f in frameset)
    ]
    assert len(happened) > 200 and sum(happened) / len(happened) >= 0.9
