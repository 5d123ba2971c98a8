import os
from importlib.util import find_spec
from itertools import islice

import pytest

import cxg
from cxg.corpus import write_corpus


@pytest.fixture(scope="session")
def finnish_train(corpora):
    return [*islice(cxg.read_corpus(corpora / "dependency/fi-propbank/train.conll09.xz"), 250)]


@pytest.fixture(scope="session")
def finnish_dev(corpora):
    return [*islice(cxg.read_corpus(corpora / "dependency/fi-propbank/dev.conll09.xz"), 60)]


@pytest.fixture(scope="session")
def finnish(finnish_train):
    return cxg.learn(finnish_train)


@pytest.fixture(scope="session")
def files(tmp_path_factory, finnish, finnish_dev):
    """A folder with fi.cxg, dev.conll09, and dev.conllu as a parser would write it."""
    folder = tmp_path_factory.mktemp("finnish")
    finnish.save(folder / "fi.cxg")
    write_corpus(finnish_dev, folder / "dev.conll09")
    write_corpus([cxg.FrameSet(gold.sentence) for gold in finnish_dev], folder / "dev.conllu")
    return folder


@pytest.fixture(scope="session")
def spacy_model():
    if not find_spec("en_core_web_sm"):
        assert not os.environ.get("CI"), "CI must install en_core_web_sm"
        pytest.skip("install spaCy's en_core_web_sm")
    return "en_core_web_sm"
