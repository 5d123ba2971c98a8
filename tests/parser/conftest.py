import pytest
from typer.testing import CliRunner

import cxg
from cxg.cli.parser import app
from cxg.corpus import write_corpus
from cxg.english.text import tokenise
from cxg.files import DATA

FRAME_FILE = """<frameset><predicate lemma="ablate">
<roleset id="ablate.01" name="remove"><aliases><alias pos="v">ablate</alias></aliases>
<roles><role n="0" f="PAG" descr="remover"/><role n="1" f="PPT" descr="removed"/></roles></roleset>
</predicate></frameset>"""


@pytest.fixture(scope="session")
def command():
    """Runs `cxg parser` in this process, since importing torch takes seconds."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """Saves a tiny, untrained encoder of a real architecture, with the bundled tokenizer."""
    import torch
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(DATA / "parser" / "tokenizer.json"))

    def make(kind, dtype=torch.float32, **options):
        folder = tmp_path_factory.mktemp(kind)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        sizes |= {"intermediate_size": 48, "hidden_dim": 48, "embedding_size": 32}
        sizes |= {"vocab_size": len(tokenizer), "max_position_embeddings": 514}
        torch.manual_seed(0)
        config = AutoConfig.for_model(kind, initializer_range=0.1, **sizes | options)
        model = AutoModel.from_config(config).to(dtype).eval()
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder, model

    return make


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder):
    return make_encoder("bert")[0]


@pytest.fixture(scope="session")
def listed(tmp_path_factory):
    """A corpus without trees, which leaves open whether "run" evokes a frame."""
    sentence = tokenise("I run the business")
    frame = cxg.Frame("business.01", sentence.span(3, 4), (cxg.Role("ARG0", sentence.span(0, 1)),))
    path = tmp_path_factory.mktemp("listed") / "train.jsonl"
    write_corpus([cxg.FrameSet(sentence, (frame,))], path)
    return path


@pytest.fixture(scope="session")
def teacher(command, tiny_encoder, toy_corpus, listed, tmp_path_factory):
    """The folder of a parser that has learned the toy corpus by heart."""
    folder, frames = tmp_path_factory.mktemp("teacher"), tmp_path_factory.mktemp("frames")
    (frames / "ablate.xml").write_text(FRAME_FILE)
    corpora = [toy_corpus, listed, "--weights", "30,0.5", "--frames", frames]
    schedule = ["--epochs", 3, "--batch", 50, "--rate", 0.005]
    command("train", *corpora, "--encoder", tiny_encoder, *schedule, "-o", folder)
    return folder
