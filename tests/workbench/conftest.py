import pytest

import cxg


@pytest.fixture(scope="session")
def toy_grammar_file(toy_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.cxg"
    cxg.learn(toy_corpus, constructions="whole").save(path)
    return path
