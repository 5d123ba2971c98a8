from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cxg.cli.neural import app
from cxg.corpus import read_corpus, write_corpus
from cxg.neural import settings

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TINY = replace(
    settings.PRESETS["small"],
    encoder=ENCODER,
    layers=(1, 2),
    word_size=48,
    sentence_layers=1,
    sentence_size=24,
    argument_layers=1,
    argument_size=24,
    pair_size=48,
    sense_size=24,
    role_size=48,
    rates=(1e-3, 2e-2),
    dropout=0.05,
)

# word, sense, and a column of roles for each predicate
FINNISH = """\
Liisa _ A0, antaa antaa.1 _, Pekalle _ A2, kellon _ A1
Koira _ A0, nukkuu nukkua.1 _
Hän _ A0 A0, haluaa haluta.1 _ _, nukkua nukkua.1 A1 _, nyt _ _ AM-TMP
Hyvää _, huomenta _"""


@pytest.fixture(scope="session")
def tiny():
    """Settings that fit a few sentences in seconds, on a small real encoder."""
    return TINY


@pytest.fixture(scope="session")
def spans(tmp_path_factory, toy_corpus):
    path = tmp_path_factory.mktemp("spans") / "toy.gold_conll"
    write_corpus(list(read_corpus(toy_corpus))[:5], path)
    return path


@pytest.fixture(scope="session")
def heads(tmp_path_factory):
    lines = []
    for sentence in FINNISH.splitlines():
        for number, (word, sense, *roles) in enumerate(map(str.split, sentence.split(",")), 1):
            evokes = "_" if sense == "_" else "Y"
            lines.append("\t".join([str(number), word, *"_" * 10, evokes, sense, *roles]))
        lines.append("")
    path = tmp_path_factory.mktemp("heads") / "fi.conll09"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def neural():
    """Runs `cxg neural` with the tiny preset, in this process: importing torch takes seconds."""

    def run(*arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(settings.PRESETS, "small", TINY)
            result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture(scope="session")
def trained(neural, spans, heads, tmp_path_factory):
    """The folder of a frozen model with the inventories en (spans) and fi (head words)."""
    folder = tmp_path_factory.mktemp("trained")
    corpora = [f"EN={spans}", f"fi={heads}"]
    neural("train", *corpora, "-o", folder, "--epochs", 30, "--batch-size", 3)
    return folder
