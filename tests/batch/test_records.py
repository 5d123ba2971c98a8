import csv
import io
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxg.backends import BackendSpec
from cxg.batch import job
from cxg.batch.chunks import chunked
from cxg.batch.inputs import Source
from cxg.batch.rendering import header, render
from cxg.english.words import plain
from cxg.frames import FrameSet
from cxg.sentence import Sentence


@pytest.fixture(scope="module")
def records():
    run = job.Job(BackendSpec(), "jsonl").load()

    def records(*texts, format="lines"):
        data = b"".join(run(chunk).data for chunk in chunked(Source(texts, format=format)))
        return [json.loads(line) for line in data.decode().splitlines()]

    return records


def outline(record):
    return [
        (frame["roleset"], [(role["label"], role["start"], role["end"]) for role in frame["roles"]])
        for frame in record["frames"]
    ]


def test_a_record_has_the_promised_keys(records):
    [record] = records("Sarah gives Peter a new watch.")
    assert (record["id"], record["tokens"][:2]) == ("1", ["Sarah", "gives"])
    frame = record["frames"][0]
    assert frame["roleset"] == "give.01"
    assert frame["predicate"] == {
        "start": 1,
        "end": 2,
        "start_char": 6,
        "end_char": 11,
        "text": "gives",
    }
    roles = {role["label"]: role["text"] for role in frame["roles"]}
    assert roles == {"ARG0": "Sarah", "ARG2": "Peter", "ARG1": "a new watch"}


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["She gave ", "it up. ", "\u2028", "\n"]) | st.text(), max_size=8))
def test_any_text_gives_exact_offsets(records, parts):
    text = "".join(parts)
    for record in records(text, format="text"):
        assert "error" not in record
        assert text.startswith(record["text"], record["offset"])
        for frame in record["frames"]:
            for span in frame["predicate"], *frame["roles"]:
                assert record["text"][span["start_char"] : span["end_char"]] == span["text"]
                assert span["text"].startswith(record["tokens"][span["start"]])
                assert span["text"].endswith(record["tokens"][span["end"] - 1])


def test_typography_alone_changes_no_frame(records):
    typed = 'José didn\'t say "we left" -- he sold a well-known café...'
    fancy = "\ufeffJosé\u00a0didn’t\tsay “we le\u00adft” — he\u200b sold\r\na well‑known café…"
    first, *others = records(typed, fancy, unicodedata.normalize("NFD", fancy))
    assert len(first["frames"]) >= 3
    for record in others:
        assert [*map(plain, record["tokens"])] == first["tokens"]
        assert outline(record) == outline(first)


def test_a_long_sentence_comes_in_pieces_and_a_longer_one_is_refused(records):
    clause = "the tenant pays the rent ; "
    long, longer, after = records(clause * 70, clause * 900, "Sarah sleeps.")
    assert len(long["pieces"]) == 2 and long["frames"][-1]["predicate"]["start"] > 400
    assert longer["frames"] == [] and "5,000" in longer["error"]
    assert after["frames"]


def test_a_fault_costs_only_the_sentence_that_brings_it_out():
    def predict(inputs):
        return (each for each in inputs if 1 / len(each.tokens))

    inputs = [FrameSet(Sentence.from_tokens(tokens)) for tokens in (["a"], [], ["b"])]
    first, failed, last = job._guarded(predict, inputs)
    assert [first, last] == inputs[::2] and "ZeroDivisionError" in failed.error


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1-A1", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_no_csv_cell_is_a_formula(text):
    written = render([FrameSet(Sentence(text, text, (), ()))], "csv")
    [row] = csv.DictReader(io.StringIO(header("csv") + written, newline=""))
    assert row["id"] == row["sentence"] == f"'{text}"


def test_half_of_a_character_is_a_token_like_any_other(bundled):
    frameset = bundled.comprehend("Sarah gives Peter a \ud83d watch.")
    assert frameset.frames[0].roleset == "give.01" and "\ud83d" in frameset.tokens
