import bz2
import csv
import gzip
import io
import lzma
import re

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.batch.inputs import Source
from cxg.batch.tables import Fields, csv_rows
from cxg.errors import InputError, UsageError

ROWS = [("a7", "Zoë sleeps, I think."), ("b", "He left."), ("b", "So did she."), ("c", "")]
CSV = 'id,text\na7,"Zoë sleeps, I think."\nb,He left. So did she.\nc,\n'
JSONL = """{"id": "a7", "text": "Zoë sleeps, I think."}
{"text": "He left. So did she.", "id": "b", "more": [1]}
{"id": "c", "text": ""}
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")

    def read(content, name="input", **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(Source(path=str(folder / name), **options))

    return read


def texts(items):
    return [(item.id, item.text) for item in items]


@pytest.mark.parametrize("format", ["lines", "tokens"])
def test_each_line_is_one_record(read, format):
    lines = ["One. Two.", "", " ", "a\rb\x0cc\u2028d\x85e", "last"]
    items = read("\n".join(lines), format=format)
    assert texts(items) == [(str(number), line) for number, line in enumerate(lines, 1)]


def test_given_tokens_stay_as_they_are(read):
    [item] = read(" didn't \t go.\n", format="tokens")
    assert (item.tokens, item.sentence.offsets) == (("didn't", "go."), (1, 10))


@pytest.mark.parametrize(
    "format, text",
    [("text", "Zoë\nsleeps. Go\n\nNow\n"), ("lines", "Zoë\n\nb\n"), ("csv", CSV), ("jsonl", JSONL)],
)
def test_how_a_file_was_saved_changes_nothing(read, format, text):
    clean = read(text, format=format)
    for saved in "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text[:-1]:
        assert read(saved, format=format) == clean
    for encoding in "utf-16", "cp1252":
        assert read(text.encode(encoding), format=format, encoding=encoding) == clean
    assert read(gzip.compress(text.encode()), "input.GZ", format=format) == clean
    assert read(lzma.compress(text.encode()), "input.xz", format=format) == clean
    assert read(bz2.compress(text.encode()), "input.bz2", format=format) == clean


@pytest.mark.parametrize(
    "name, text",
    [
        ("rows.jsonl", JSONL),
        ("rows.ndjson", "\n" + JSONL.replace('"text"', '"Text"').replace("\n", "\n\n")),
        ("rows.csv", CSV),
        ("rows.CSV", "My survey\n\n" + CSV.replace("id,text", "ID, Text ") + ",\n\n"),
        ("rows.csv", "id;text\na7;Zoë sleeps, I think.\nb;He left. So did she.\nc;\n"),
        ("rows.tsv", "text\tid\nZoë sleeps, I think.\ta7\nHe left. So did she.\tb\n\tc\n"),
    ],
)
def test_rows_keep_their_ids(read, name, text):
    items = read(text, name)
    assert texts(items) == ROWS
    assert [item.offset for item in items] == [0, 0, 9, 0]


def test_fields_are_chosen_and_rows_without_ids_are_numbered(read):
    rows = '{"key": 0, "body": "Go.", "text": "No."}\n{"body": "Stay."}\n'
    assert texts(read(rows, "a.jsonl", fields=Fields("body", "key"))) == [
        ("0", "Go."),
        ("2", "Stay."),
    ]


STRAY = ['"Stop," she said.', '"Never closed', "Plain words", 'He is 6 ft 2"', 'A "word" here']


@given(st.lists(st.sampled_from(STRAY), max_size=6))
def test_between_tabs_quotes_are_text(read, cells):
    rows = [(f"r{number}", cell) for number, cell in enumerate(cells)]
    assert texts(read("id\ttext\n" + "".join(f"{a}\t{b}\n" for a, b in rows), "a.tsv")) == rows
    cells = [cell for cell in cells if not cell.endswith('"')]  # or two lines may be one cell
    assert [item.text for item in read("\n".join(["text", *cells]), "a.tsv")] == cells


def test_a_stray_quote_costs_no_other_row(read):
    rows = '1,"Open\n2,Go.\n3,"Two\nlines, here."\n4,"Stop," she said.\n5,"Open\n6,Last.\n'
    items = read("id,text\n" + rows, "a.csv")
    assert [item.id for item in items] == list("123456")
    assert [item.text for item in items] == ["", "Go.", "Two\nlines, here.", "", "", "Last."]
    assert [re.search(r"csv:(\d)", item.error)[1] for item in items if item.error] == list("267")


def test_the_only_column_may_have_commas_and_quotes(read):
    lines = ["Well, no.", '"Stop," she said.', "Dear Bob,"]
    items = read("\n".join(["text", *lines, '"Yes, ""she""\nsaid."']), "a.csv")
    assert [item.text for item in items] == [*lines, 'Yes, "she"\nsaid.']


@given(st.sampled_from(",\t;"), st.lists(st.tuples(*[st.text('a",;\n', max_size=5)] * 2)))
def test_what_a_spreadsheet_writes_is_read_back(delimiter, cells):
    rows = [[before, "x" + text, after] for before, text in cells for after in ["", text]]
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, lineterminator="\n")
    writer.writerows([["a", "text", "b"], *rows])
    file.seek(0)
    found = csv_rows(file, "a", Fields(keep=("a", "text", "b")))
    assert [list(row.kept) for row in found] == rows


def test_an_empty_text_in_the_only_column_keeps_its_place(read):
    assert texts(read('text\n""\nGo.\n\n', "a.csv")) == [("1", ""), ("2", "Go.")]


@pytest.mark.parametrize(
    "name, good, bad, cause",
    [
        ("a.jsonl", '{"text": "Go."}', '{"text": "cut', "not a JSON object"),
        ("a.jsonl", '{"text": "Go."}', "[" * 100_000, "not a JSON object"),
        ("a.jsonl", '{"text": "Go."}', '{"text": null}', "is not a string"),
        ("a.jsonl", '{"text": "Go."}', '{"text": "\\ud83d"}', "half of a character"),
        ("a.csv", "id,text", "1,Well, no.", "3 cells, where the header has 2"),
        ("a.csv", "id,text", '2,"Stop," she said.', "a quotation mark is astray"),
        ("a.csv", "id,text", '2,"Never closed', "a quotation mark is astray"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_refused_alone(read, name, good, bad, cause):
    *_, refused, after = read(f"{good}\n{bad}\n{good}\n", name)
    assert re.search(f"{name}:2: .*{cause}", refused.error)
    assert after.text


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.txt", b"Fine.\ncaf\xe9\n", r"a\.txt:2: not UTF-8 text.*--encoding"),
        ("a.gold_conll", b"d 0 0 caf\xe9 NN * - -\n", r"a\.gold_conll:1: not UTF-8 .*--encoding"),
        ("a.txt.gz", gzip.compress(b"Fine.")[:-9], r"a\.txt\.gz: "),
        ("a.csv", "id,body\n1,Go.\n", r"no field \"text\".*--text-field.*'body'"),
        ("a.csv", "text,Text\n1,Go.\n", "two columns"),
        ("a.csv", "text\nGo.".encode("utf-16"), r"a\.csv:1: not UTF-8 .*--encoding.*utf-16$"),
        ("a.jsonl", '{"body": "Go."}', r"a\.jsonl:1: no field \"text\""),
        ("a.json", '[{"text": "Go."}]', "not JSON Lines"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@given(st.sampled_from(["a.csv", "a.jsonl", "a.txt"]), st.integers(0, 60), st.binary(max_size=8))
def test_a_damaged_file_gives_text_or_our_own_error(read, name, place, damage):
    data = (JSONL if name == "a.jsonl" else CSV).encode()
    try:
        items = read(data[:place] + damage + data[place + 2 :], name)
    except InputError as error:
        assert name in str(error)
    else:
        assert items and all(item.id.encode() + item.text.encode() for item in items)


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    for name, text in {"b.txt": "B. Go", "a/z.csv": "text\nZ", ".git/x": "No", "c": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert texts(Source(path=str(tmp_path))) == [("a/z.csv:1", "Z"), ("b.txt:1", "B. Go")]


def test_every_argument_gives_a_record():
    assert texts(Source(("Go. Stay.", ""))) == [("1", "Go."), ("2", "Stay."), ("3", "")]
    assert texts(Source(("Go. Stay.",), format="lines")) == [("1", "Go. Stay.")]


def test_a_huge_line_is_refused_before_it_is_tokenised(read):
    huge, after = read("a " * 500_001 + "\nGo\n", format="lines")
    assert "1,000,000 characters" in huge.error and after.text == "Go"


def test_a_skeleton_brings_one_warning(read, caplog):
    read("d 0 0 [WORD] VB (TOP*) go go.02 (V*)\n\n" * 2, "a.gold_skel")
    assert caplog.text.count("assume known predicates") == 1


@pytest.mark.parametrize(
    "options", [{"format": "xml"}, {"encoding": "base64"}, {"arguments": ("caf\udce9",)}]
)
def test_wrong_options(options):
    with pytest.raises(UsageError):
        Source(**options)


@pytest.mark.parametrize(
    "table, names",
    [
        ("id,type,body\n1,text,Acme hired Tom.\n", "'id', 'type', 'body'"),
        ("My survey\n\nid;body\n1;Go.\n2;Text\n", "'id', 'body'"),
        ("id,type,body\n\n1,text,Acme hired Tom.\n", "'id', 'type', 'body'"),
        ("id,,body\n1,text,Go.\n", "'id', '', 'body'"),
        (",body\n0,text\n", "'', 'body'"),
        ("body\nGo.\ntext\nStay.\n", "'body'"),
        ('id,body\n1,"Some\n\ntext\nmore"\n', "'id', 'body'"),
        ("id;body\n1;Sound, text, film\n", "'id', 'body'"),
    ],
)
def test_a_row_is_never_taken_for_the_header(read, table, names):
    with pytest.raises(InputError, match=rf'no field "text": .* from \[{names}\]'):
        read(table, "a.csv")


@pytest.mark.parametrize(
    "title",
    ["My survey,,", "sep=,", "Key,Facts,,", "# from Acme, in May", "Survey, May\nBy,Ann\n,,"],
)
def test_a_title_may_stand_above_the_header(read, title):
    assert texts(read(f"{title}\nid,day,text\na,Mon,Go.\n", "a.csv")) == [("a", "Go.")]


@given(
    st.sampled_from(",\t"),
    st.booleans(),
    st.lists(st.text('a", \n', max_size=6).map("x{}".format), min_size=1, max_size=5),
)
def test_what_pandas_writes_is_read_back(delimiter, index, cells):
    table = pandas.DataFrame({"text": cells}).to_csv(sep=delimiter, index=index)
    rows = csv_rows(io.StringIO(table), "a.tsv" if delimiter == "\t" else "a.csv", Fields())
    assert [row.text for row in rows] == cells


@pytest.mark.parametrize(
    "name, table, found",
    [
        ("a.csv", 'id,text\n1,Go\n2,"Stop\n3,Stay"\n', ["Go", "Stop\n3,Stay"]),
        ("a.tsv", 'id\ttext\n1\tGo\n2\t"Stop\n3\tStay"\n', ["Go", '"Stop', 'Stay"']),
        ("a.tsv", 'text\nGo\n"two\nlines"\nStay\n', ["Go", "two\nlines", "Stay"]),
    ],
)
def test_lines_that_read_as_a_cell_and_as_rows_are_named(name, table, found, caplog):
    assert [row.text for row in csv_rows(io.StringIO(table), name, Fields())] == found
    [warning] = caplog.messages
    assert warning.startswith(f"{name}:3: a quotation mark opens here")


def test_an_ordinary_cell_of_several_lines_brings_no_message(read, caplog):
    read('id,text\n1,"Dear Bob,\nthanks\nBest, Al"\n', "a.csv")
    assert not caplog.messages


def test_a_row_of_empty_cells_has_its_number_as_in_pandas(read):
    assert texts(read("day,text\nMon,Go.\n,\n\nTue,Stay.\n", "a.csv")) == [
        ("1", "Go."),
        ("3", "Stay."),
    ]
