"""From tables to tables through the command, which runs in this process with one grammar."""

import codecs
import gzip
import json

import pandas
import pytest

from cxg.backends import BackendSpec
from cxg.batch.job import Job
from cxg.batch.journal import ResumableFile
from cxg.cli.comprehend import command
from cxg.errors import CxgError, InputError, UsageError
from cxg.files import inert_value

MIXED = """id,text
a,Oh! Zoë hired Tom.
b,
,
c,Well, no.
d,Oh! Ah!
e,Die Firma will die Fabrik nicht kaufen.
f,Acme bought Borealis. Oh!
"""
ACCOUNT = "7 rows: 2 with events, 1 refused, 1 in another language, 1 without events, 2 empty"


@pytest.fixture
def run(tmp_path, monkeypatch, bundled):
    def predict(inputs):
        return bundled.pipe(each.sentence for each in inputs)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cxg.batch.machine.ONE_THREAD", {})
    monkeypatch.setattr(BackendSpec, "load", lambda spec, noting: predict)
    monkeypatch.setattr(Job, "load_alone", Job.load)
    monkeypatch.setattr("cxg.batch.job.installation", lambda: "the same")

    def run(table, output="out.csv", format="events", input="in.csv", **options):
        (tmp_path / "in.csv").write_text(table, "utf-8")
        command(inputs=[input], output=output, format=format, jobs=1, **options)
        return tmp_path / output

    return run


@pytest.mark.parametrize("size", [1, 2, 256])
def test_the_rows_add_up_wherever_a_chunk_ends(run, monkeypatch, capsys, size):
    monkeypatch.setattr("cxg.batch.chunks.SENTENCES", size)
    with pytest.raises(CxgError, match="refused 1 "):
        run(MIXED)
    assert ACCOUNT in capsys.readouterr().err
    assert list(pandas.read_csv("out.csv").id) == ["a", "f"]


def test_a_resumed_run_has_the_counts_and_one_mark(run, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("cxg.batch.chunks.SENTENCES", 1)
    with monkeypatch.context() as broken, pytest.raises(CxgError):
        broken.setattr(ResumableFile, "finish", lambda file: None)
        run(MIXED)
    whole, _ = (tmp_path / "out.csv").read_bytes(), capsys.readouterr()
    for size in len(whole) - 5, 2, len(whole):  # after the first, there is no journal
        (tmp_path / "out.csv").write_bytes(whole[:size])
        with pytest.raises(CxgError, match="refused 1 "):
            run(MIXED, resume=True)
        assert ACCOUNT in capsys.readouterr().err
        assert (tmp_path / "out.csv").read_bytes() == whole
    assert whole.count(codecs.BOM_UTF8) == 1


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "brackets", "graphml"])
def test_other_languages_are_counted_in_every_format(run, caplog, format):
    german = "Die Firma will die Fabrik nicht kaufen. Der Mann hat das Haus gestern verkauft."
    run(f"text\n{german}\nTom left.\n", "out", format)
    [warning] = caplog.messages
    assert warning.startswith("2 sentences were taken for another") and "(de 2)" in warning


@pytest.mark.parametrize("format", ["events", "csv"])
def test_the_rows_of_a_long_sentence_say_that_it_was_cut(run, caplog, format):
    long = "the tenant pays the rent ; " * 55
    rows = pandas.read_csv(run(f"id,text\na,{long}\nb,Tom left.\n", format=format))
    assert set(zip(rows.id, rows.cut.fillna(""), strict=True)) == {
        ("a", "cut into 2 pieces"),
        ("b", ""),
    }
    assert "1 sentence was cut" in caplog.text


def test_a_file_has_the_mark_that_excel_needs_and_a_pipe_has_none(run, capfd):
    table = "id,text\n-7,Zoë hired Tom.\n"
    assert run(table).read_bytes().startswith(codecs.BOM_UTF8 + b"id,")
    assert pandas.read_csv("out.csv")[["id", "who"]].values.tolist() == [[-7, "Zoë"]]
    assert gzip.decompress(run(table, "o.tsv.gz", "tsv").read_bytes()).startswith(codecs.BOM_UTF8)
    assert run(table, "out.jsonl", "jsonl").read_bytes().startswith(b"{")
    run(table, "-")
    assert capfd.readouterr().out.startswith("id,")


def test_numbers_stay_numbers_and_formulas_stay_text(run):
    numbers = [
        "-3,25",
        "-1,200.50",
        "+5.2",
        "-.5",
        "-1e-05",
        "-12%",
        "-1 200,50 €",
        "-$5",
        "-1'200",
    ]
    formulas = ["-1+1", "+A1", "-2*3", "=5", "-5 apples", "+1 555 0100", "-1\n=A1", "-1e1(2)", "-"]
    table = pandas.DataFrame({"text": "Tom left.", "n": numbers + formulas}).to_csv(index=False)
    kept = pandas.read_csv(run(table, keep=["n"]), dtype=str).n
    assert list(kept) == numbers + [f"'{formula}" for formula in formulas]
    assert inert_value("-" + "1," * 50_000 + "x").startswith("'")


def test_the_tables_of_a_folder_are_told_apart(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text("id,file,text\n1,x,Acme hired Tom.\n")
    (tmp_path / "in" / "b.jsonl").write_text('{"id": 1, "file": "y", "text": "Acme hired Tom."}')
    rows = pandas.read_csv(run("", input="in", keep=["file"]))
    assert rows[["id", "file", "input_file"]].values.tolist() == [
        [1, "a.csv", "x"],
        [1, "b.jsonl", "y"],
    ]
    records = map(json.loads, run("", "out", "jsonl", "in").read_text().splitlines())
    assert [(each["id"], each["file"]) for each in records] == [("1", "a.csv"), ("1", "b.jsonl")]
    assert "a.csv:1; b.jsonl:1" in run("", "out", "graphml", "in").read_text()


def test_a_second_input_is_refused_and_not_dropped():
    with pytest.raises(UsageError, match="give -i once"):
        command(inputs=["a.csv", "b.csv"])


@pytest.mark.parametrize("name, format", [("out.graphml", "graphml"), ("out.csv", "events")])
def test_another_runs_file_and_a_read_only_one_stay(run, tmp_path, name, format):
    before = (out := run("text\nAcme hired Tom.\n", name, format)).read_bytes()
    run("text\nAcme hired Tom.\n", name, format, resume=True)
    with pytest.raises(InputError, match="cannot resume"):
        run("text\nAcme fired Bob.\n", name, format, resume=True)
    out.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        run("text\nAcme fired Bob.\n", name, format)
    assert out.read_bytes() == before and len(list(tmp_path.iterdir())) == 2
