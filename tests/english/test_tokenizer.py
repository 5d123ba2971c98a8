from cxg.english import tokenizer
from cxg.english.text import tokenise
from cxg.english.treebank_rules import treebank_tokenizer


def test_new_words_do_not_pile_up(monkeypatch):
    treebank_tokenizer.cache_clear()
    most = len(treebank_tokenizer().vocab) + 500
    monkeypatch.setattr(tokenizer, "MOST_WORDS", most)
    words = tuple(f"w{number}x" for number in range(800))
    assert tokenise(" ".join(words)).tokens == words
    assert len(treebank_tokenizer().vocab) <= most


def test_words_that_look_like_contractions_stay_whole():
    words = ("Wed", "wed", "id", "ID", "shed", "well", "its", "whys", "were")
    assert tokenise(" ".join(words)).tokens == words
