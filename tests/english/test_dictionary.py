from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

from cxg.english.dictionary import lemmatiser


def test_searching_gives_what_lemminflects_own_table_has():
    searched, table = lemmatiser().lemma_dict, LemmaLUCodec.load(lemmatiser().lemma_lu_fn)
    assert {word: searched.get(word) for word in table} == table
    assert [searched.get(word, {}) for word in ("", "gav", "gave,verb", "zzzz")] == [{}] * 4
