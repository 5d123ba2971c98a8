import csv
import io
import json
from contextlib import closing

import pytest

from cxg.backends import BackendSpec
from cxg.batch.chunks import chunked
from cxg.batch.inputs import Source
from cxg.batch.job import Job
from cxg.batch.journal import ResumableFile
from cxg.batch.rendering import FORMATS, output_format
from cxg.batch.tables import Fields
from cxg.batch.tally import Tally
from cxg.errors import InputError, UsageError

CSV = """id,Date,text,label,change
a,2024-01-02,Sarah gives Peter a hat. Oh!,=1+1,-3.5
b,2024-01-03,"Stop," she said.,x,1
c,2024-02-04,
"""
JSONL = """{"text": "Oh!", "n": -2, "tags": ["é"], "ok": true}
{"text": 5, "n": NaN, "late": "here"}
"""


@pytest.fixture
def output(tmp_path, bundled, monkeypatch):
    def predict(inputs):
        return bundled.pipe(each.sentence for each in inputs)

    monkeypatch.setattr(BackendSpec, "load", lambda spec, noting: predict)

    def output(name, text, format, *keep):
        (tmp_path / name).write_text(text, "utf-8")
        job = Job(BackendSpec(), format, keep)
        chunks = chunked(Source(path=str(tmp_path / name), fields=Fields(keep=keep)))
        text = b"".join([job.header(), *(job.load()(chunk).data for chunk in chunks)]).decode()
        if format in ("csv", "tsv"):
            return list(csv.DictReader(io.StringIO(text), delimiter=",\t"[format == "tsv"]))
        return list(map(json.loads, text.splitlines())) if format == "jsonl" else text

    return output


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_each_row_has_the_kept_cells_and_none_is_a_formula(output, format):
    rows = output("a.csv", CSV, format, "date", "label", "change")
    assert list(rows[0])[:5] == ["id", "date", "input_label", "change", "sentence"]
    assert [tuple(row.values())[:4] for row in rows] == [
        *[("a", "2024-01-02", "'=1+1", "-3.5")] * 4,
        ("b", "", "", ""),
        ("c", "2024-02-04", "", ""),
    ]
    assert [row["label"] for row in rows[:3]] == ["ARG0", "ARG2", "ARG1"]


def test_each_record_has_the_kept_values_beside_its_own(output):
    first, second, *_ = output("a.csv", CSV, "jsonl", "label", "text")
    assert first["label"] == second["label"] == "=1+1"
    assert (second["text"], second["input_text"]) == ("Oh!", "Sarah gives Peter a hat. Oh!")
    assert "Oh!\n  (Date: 2024-01-02)\n" in output("a.csv", CSV, "table", "Date")


def test_json_values_keep_their_types_and_may_be_missing(output):
    keep = "n", "tags", "ok", "late"
    records, rows = (output("a.jsonl", JSONL, format, *keep) for format in ("jsonl", "csv"))
    assert [[record[key] for key in keep] for record in records] == [
        [-2, ["é"], True, None],
        [None, None, None, "here"],
    ]
    assert [rows[0][key] for key in keep] == ["-2", '["é"]', "true", ""]


def test_no_key_of_a_record_can_be_overwritten(bundled):
    long = "the tenant pays the rent ; " * 55
    records = (each.to_record() for each in bundled.pipe([long], trace=True, meaning=True))
    [best] = bundled.pipe(["Sarah gives Peter a hat."], n_best=2)
    assert {*next(records), *best.to_record()} <= {*FORMATS["jsonl"].names}


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.csv", CSV, r"no field \"day\": choose with --keep from \['id', 'Date', 'text'"),
        ("a.jsonl", JSONL, r"--keep from \['text', 'n', 'tags', 'ok', 'late'\]"),
        ("a.csv", "day,text,day\n", 'two columns are named "day"'),
    ],
)
def test_an_unknown_column_is_refused_with_those_that_there_are(output, name, text, message):
    with pytest.raises(InputError, match=message):
        output(name, text, "csv", "day")


def test_other_kept_columns_cannot_resume(tmp_path):
    begun, other = (Job(BackendSpec(), "csv", (name,)).identity() for name in ("date", "day"))
    with closing(ResumableFile(tmp_path / "out", begun, False)) as file:
        file.write(b"begun")
    assert not list(ResumableFile(tmp_path / "out", begun, True).remaining([], Tally()))
    with pytest.raises(InputError, match="--keep changed"):
        list(ResumableFile(tmp_path / "out", other, True).remaining([], Tally()))


def test_a_files_name_gives_its_format_or_a_refusal():
    names = ["a.TSV", "a.jsonl.bz2", "a.txt", "a"]
    assert [output_format(None, name) for name in names] == ["tsv", "jsonl", "table", "table"]
    for format, name in (None, "a.xlsx"), (None, "a.parquet.gz"), ("jsonl", "a.jsonl.zst"):
        with pytest.raises(UsageError, match="cannot write"):
            output_format(format, name)
    with pytest.raises(UsageError, match="no place"):
        Job(BackendSpec(), "conll", ("date",))
