from itertools import islice

import pytest

from cxg.corpus import read_corpus, write_corpus


@pytest.fixture(scope="session")
def scoring(corpora):
    return corpora / "scoring"


@pytest.fixture(scope="session")
def pairs(scoring):
    sides = (read_corpus(scoring / f"{side}.gold_conll") for side in ("gold", "predicted"))
    return list(zip(*sides, strict=True))


@pytest.fixture(scope="session")
def small_ewt(corpora, tmp_path_factory):
    """A folder with 300 sentences to learn from and 60 others, of all genres, to score on."""
    folder = tmp_path_factory.mktemp("ewt")
    sentences = list(read_corpus(corpora / "ewt" / "dev.gold_conll.xz"))
    write_corpus(islice(sentences[::6], 300), folder / "train.gold_conll")
    write_corpus(islice(sentences[1::30], 60), folder / "test.gold_conll")
    return folder
