import json

import pytest

from cxg.backends import BackendSpec
from cxg.batch.inputs import Raw
from cxg.batch.job import Job
from cxg.corpus.jsonl import from_record
from cxg.english.text import tokenise
from cxg.errors import UsageError
from cxg.interop import to_events
from cxg.workbench.classes import classes_of, rolesets_in

MIXED = "She said that the price rose."


@pytest.mark.parametrize(
    "sentence, word, kind",
    [
        ("Acme bought Borealis.", "bought", "event"),
        ("Acme will buy Borealis.", "buy", "event"),
        ("The merger surprised us.", "merger", "event"),
        ("She took a walk.", "walk", "event"),
        ("Storm damages bridge", "damages", "event"),
        ("Acme buys Borealis.", "buys", "event"),
        ("Police arrest two men.", "arrest", "event"),
        ("He stood up.", "stood up", "event"),
        pytest.param(
            *("He sat down.", "sat down", "event"),
            marks=pytest.mark.xfail(reason="the bundled parser takes the particle for an adverb"),
        ),
        ("The mayor denies it.", "denies", "speech"),
        ("She explained the delay.", "explained", "speech"),
        ("Acme owned a warehouse.", "owned", "state"),
        ("Acme sells cars.", "sells", "state"),
        ("Smoking causes cancer.", "causes", "state"),
        ("She always left early.", "left", "state"),
        ("She is happy.", "happy", "state"),
        ("Acme has bought Borealis.", "has", "state"),
        ("She found a way to win.", "way", "thing"),
    ],
)
def test_kind(bundled, sentence, word, kind):
    assert [f.kind for f in bundled.comprehend(sentence) if f.predicate.text == word] == [kind]


def test_a_table_leaves_out_things_unless_they_are_asked_for(bundled):
    frameset = bundled.comprehend(MIXED)
    assert list(to_events(frameset).predicate) == ["said", "rose"]
    assert list(to_events(frameset, kinds="all").predicate) == ["said", "price", "rose"]
    assert list(to_events(frameset, kinds=["Thing"]).predicate) == ["price"]
    with pytest.raises(UsageError, match="some of event, speech, state, thing, not 'events'"):
        to_events(frameset, kinds="events")


def test_other_formats_have_all_kinds_unless_some_are_asked_for(bundled):
    def predict(inputs):
        return bundled.pipe(each.sentence for each in inputs)

    def kinds(**options):
        result = Job(BackendSpec(), "jsonl", **options)._run(predict, tokenise, [Raw("1", MIXED)])
        return [frame["kind"] for frame in json.loads(result.data)["frames"]]

    assert (kinds(), kinds(kinds=("speech",))) == (["speech", "thing", "event"], ["speech"])


def test_a_record_reads_back_with_all_that_it_says(bundled):
    record = bundled.comprehend("She was happy, and may buy it for $5.").to_record()
    read = from_record(record)
    assert read.to_record() == record and not any(frame.extras for frame in read)
    assert [frame["modality"] for frame in record["frames"]] == [None, None, "possibility"]


def test_one_filter_finds_buy_purchase_and_acquire(bundled):
    events = to_events(
        bundled.pipe(f"She {v} it." for v in ["bought", "purchased", "acquired", "ate"])
    )
    found = events[events.verbnet.str.contains("-13.5.", regex=False, na=False)]
    assert list(found.roleset) == ["buy.01", "purchase.01", "acquire.01"]
    assert events.framenet[0] == "Commerce_buy"


@pytest.mark.parametrize("name", ["Commerce_buy", "commerce buy", "13.5"])
def test_a_class_lists_its_rolesets(bundled, name):
    found = {row.roleset for row in rolesets_in(bundled.grammar, name)}
    assert {"buy.01", "purchase.01"} <= found and "sell.01" not in found


@pytest.mark.parametrize("word", ["bought", "Buy", "buy.01"])
def test_a_word_lists_its_classes(bundled, word):
    first = classes_of(bundled.grammar, word)[0]
    assert first == ("buy.01", "purchase", ("Commerce_buy",), ("get-13.5.1",))


def test_a_mistyped_class_or_word_is_refused(bundled):
    with pytest.raises(UsageError, match="did you mean commerce_buy"):
        rolesets_in(bundled.grammar, "Comerce_buy")
    with pytest.raises(UsageError, match="no word or roleset 'bouhgt'"):
        classes_of(bundled.grammar, "bouhgt")
