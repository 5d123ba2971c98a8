import tarfile

import pytest

from cxg.corpus import read_corpus

GOLD_CONLL = """\
notes/a 0 0 Sarah NNP (TOP(S(NP*) - - (ARG0*) (ARG0*)
notes/a 0 1 wants VBZ (VP* want want.01 (V*) *
notes/a 0 2 to TO (S(VP* - - (ARG1* *
notes/a 0 3 give VB (VP* give give_up.07 * (V*
notes/a 0 4 up RP (PRT*) - - * *)
notes/a 0 5 today NN (NP*))))) - - *) (ARGM-TMP*)
notes/a 0 6 . . *)) - - * *

notes/a 1 0 Oh UH (TOP(INTJ* - -
notes/a 1 1 ! . *)) - -

"""


@pytest.fixture
def gold_conll():
    return GOLD_CONLL


@pytest.fixture
def read(tmp_path):
    """Reads a text as a corpus, from a file whose name tells nothing."""

    def read(text, name="corpus"):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_corpus(tmp_path / name))

    return read


@pytest.fixture(scope="session")
def outline():
    """A frameset's frames as plain values, to compare with what a test spells out."""
    return lambda frameset: [
        (frame.roleset, frame.predicate.text, [(role.label, role.text) for role in frame.roles])
        for frame in frameset
    ]


@pytest.fixture(scope="session")
def upstream(corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upstream")
    with tarfile.open(corpora / "upstream" / "ewt-sources.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
