import os
import subprocess
import sys
from importlib.metadata import version

import pytest

import cxg

ESCAPE = "\x1b[2J"


@pytest.fixture(scope="module")
def folder(toy_corpus, tmp_path_factory):
    """A corpus with an escape code and a letter that cp1252 lacks, and its grammar."""
    folder = tmp_path_factory.mktemp("streams")
    text = toy_corpus.read_text().replace("give.01", f"łgive{ESCAPE}.01")
    (folder / "c.gold_conll").write_text(text, "utf-8")
    cxg.learn(folder / "c.gold_conll", constructions="whole").save(folder / "g.cxg")
    return folder


def run(folder, arguments, stdout):
    command = [sys.executable, "-m", "cxg", *arguments.split()]
    return subprocess.run(command, cwd=folder, stdout=stdout, stderr=subprocess.PIPE)


def test_the_version(cxg_command):
    assert cxg_command("--version").stdout == f"cxg {version('cxg-frames')}\n"


def test_output_is_utf8_under_any_code_page_and_has_no_escape_code(folder, cxg_command):
    options = {"cwd": folder, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}}
    shown = cxg_command("inspect", "g.cxg", "--find", "łgive", **options).stdout
    assert "łgive\\u001b[2j" in shown.lower() and "\x1b" not in shown


def test_a_message_has_no_escape_code(cxg_command):
    message = cxg_command("corpus", "convert", f"no{ESCAPE}such", status=1).stderr
    assert message == "cxg: no\\u001b[2Jsuch: No such file or directory\n"


def test_data_is_exact_in_a_pipe_and_harmless_on_a_terminal(folder):
    arguments = "corpus convert c.gold_conll -f conll05"
    assert b"\x1b" in run(folder, arguments, subprocess.PIPE).stdout
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as terminal, open(theirs) as stdout:
        run(folder, arguments, stdout)
        shown = terminal.read(10_000)
    assert b"\\u001b" in shown and b"\x1b" not in shown


@pytest.mark.parametrize(
    "arguments",
    [
        "--version",
        "corpus convert c.gold_conll",
        "evaluate c.gold_conll --predictions c.gold_conll",
    ],
)
def test_a_closed_pipe_is_quiet(folder, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as stdout:
        result = run(folder, arguments, stdout)
    assert (result.returncode, result.stderr) == (141, b"")
