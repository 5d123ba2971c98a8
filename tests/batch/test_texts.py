"""A text's sentences reach each other, wherever the chunks are cut."""

import csv
import io
import json
from itertools import islice

import pytest

from cxg.backends import BackendSpec
from cxg.batch import chunks
from cxg.batch.inputs import Source
from cxg.batch.job import Job
from cxg.batch.running import Run
from cxg.batch.tables import Fields

STORY = (
    'Maria Lopez founded Acme Corp. on Tuesday. She hired a clerk. "I fired him. He stole a van.'
    ' We sued him," Lopez said. "The company won." The clerk left. He moved to Leeds.'
)


@pytest.fixture
def run(tmp_path, monkeypatch, bundled):
    monkeypatch.setattr("cxg.api.load", lambda *_, **__: bundled)
    monkeypatch.setattr(Job, "load_alone", Job.load)

    def run(name, content, format, size=256, stop=None, resume=False, fields=Fields(), layout=None):  # noqa: B008
        monkeypatch.setattr(chunks, "SENTENCES", size)
        (tmp_path / name).write_text(content, "utf-8")
        source = Source(path=str(tmp_path / name), fields=fields, format=layout)
        results = iter(
            Run(source, Job(BackendSpec(), format), str(tmp_path / "out"), resume=resume)
        )
        done = len(list(islice(results, stop)))
        results.close()
        return (tmp_path / "out").read_text("utf-8-sig") if stop is None else "", done

    return run


@pytest.mark.parametrize("format", ["jsonl", "events", "graphml"])
def test_the_bytes_depend_on_neither_chunks_nor_a_resume(run, format):
    table = "".join(json.dumps({"text": STORY, "day": f"2026-03-1{n}"}) + "\n" for n in (1, 9))
    given = "in.jsonl", table, format
    whole, one = run(*given, fields=Fields(date="day"))
    assert one == 1 and "2026-03-10" in whole and "2026-03-17" in whole
    assert run(*given, size=1, fields=Fields(date="day")) == (whole, 12)
    _, done = run(*given, size=2, stop=2, fields=Fields(date="day"))
    resumed, rest = run(*given, size=2, resume=True, fields=Fields(date="day"))
    assert resumed == whole and (done, rest) == (2, 5)


@pytest.mark.parametrize("layout, name", [("text", "Maria Lopez"), ("lines", "")])
def test_a_file_of_prose_is_one_text_and_each_line_is_its_own(run, layout, name):
    table, _ = run("in.txt", "Maria Lopez had a shop.\nShe sold it.\n", "events", 1, layout=layout)
    *_, sold = csv.DictReader(io.StringIO(table))
    assert (sold["who"], sold["who_name"], sold["who_type"]) == ("She", name, "person")


def test_a_doubtful_date_is_named_and_not_used(run, caplog):
    rows = "Day,text\n" + "".join(
        f"{d},It sank yesterday.\n" for d in ("03/04/2026", "", "2026-04-03")
    )
    table, _ = run("in.csv", rows, "events", fields=Fields(date="day"))
    assert [row["when_date"] for row in csv.DictReader(io.StringIO(table))] == [
        "",
        "",
        "2026-04-02",
    ]
    [message] = caplog.messages
    assert "in.csv:2: the date '03/04/2026' is not used" in message


def test_roles_alone_cost_no_reading(run, monkeypatch):
    monkeypatch.delattr("cxg.documents.notes.Noter.__call__")
    table, _ = run("in.txt", STORY, "csv")
    assert "hire.01" in table and "failed with" not in table
