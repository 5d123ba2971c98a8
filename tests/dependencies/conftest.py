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


@pytest.fixture
def parsed(tmp_path):
    """A file as UDPipe writes it, with tokens that English would cut otherwise."""
    rows = """\
        1,Liisa,Liisa,PROPN,N,Case=Nom,2,nsubj,_,_
        2,sanoi,sanoa,VERB,V,VerbForm=Fin,0,root,_,_
        3-4,ettei,_,_,_,_,_,_,_,_
        3,ett,että,SCONJ,C,_,5,mark,_,_
        4,ei,ei,VERB,V,_,5,neg,_,_
        5,anna,antaa,VERB,V,VerbForm=Fin,2,ccomp,_,_
        6,H&M:lle,H&M,PROPN,N,Case=All,5,nmod,_,_
        7,10 000,10 000,NUM,Num,_,8,nummod,_,_
        8,euroa,euro,NOUN,N,Case=Par,5,dobj,_,SpaceAfter=No
        9,.,.,PUNCT,Punct,_,2,punct,_,_"""
    lines = ["# newdoc", "# sent_id = 1", *[r.strip().replace(",", "\t") for r in rows.split("\n")]]
    (path := tmp_path / "parsed.conllu").write_text("\r\n".join(lines), "utf-8-sig")
    return path


@pytest.fixture(scope="session")
def spacy_model():
    if not find_spec("en_core_web_sm"):
        assert not os.environ.get("CI"), "CI must install en_core_web_sm"
        pytest.skip("install spaCy's en_core_web_sm")
    return "en_core_web_sm"
