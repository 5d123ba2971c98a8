import pytest

import cxg
from cxg import Frame, FrameSet, Role, Sentence
from cxg.display import as_table
from cxg.english.language import other_language
from cxg.english.text import tokenise
from cxg.sentence import Phrase, Tree

GERMAN = "Die Firma will die Fabrik nicht kaufen."


@pytest.mark.parametrize(
    "text, language",
    [
        (GERMAN.upper(), "de"),
        ("Die Bank will die Filiale in Berlin schließen.", "de"),
        ("Il a vendu son pain.", "fr"),
        ("La empresa no quiere comprar la fábrica.", "es"),
        ("<p>Het bedrijf wil de fabriek <b>niet</b> kopen.</p>", "nl"),
        ("Компания не хочет покупать этот завод.", "ru"),
        ("会社は工場を買いたくない。", "ja"),
    ],
)
def test_other_languages(text, language):
    assert other_language(tokenise(text)) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Die!",
        "Ursula von der Leyen met Charles de Gaulle.",
        "angela merkel met francois hollande",
        "BANCO SANTANDER BUYS GRUPO FINANCIERO SERFIN",
        "Mix ricotta, mascarpone, mozzarella.",
        "Cook spaghetti aglio e olio.",
        "Patient denies dyspnea, orthopnea, hemoptysis.",
        "idk wat u r talkin abt lol",
        'He said "ich bin ein Berliner und ich bleibe hier".',
        "Xi met 安倍晋三 in 東京.",
    ],
)
def test_english_stays_english(text):
    assert other_language(tokenise(text)) is None


def test_under_one_in_a_thousand_of_the_treebank_is_taken_for_another(corpora):
    lines = (corpora / "ewt" / "dev.txt").read_text("utf-8").splitlines()
    assert sum(bool(other_language(tokenise(line))) for line in lines) < len(lines) / 1000


def test_another_language_has_a_key_and_no_frames(bundled):
    german, english = bundled.pipe([GERMAN, "Sarah sleeps."])
    assert (german.frames, german.to_record()["language"]) == ((), "de")
    assert english.frames and "language" not in english.to_record()
    assert "not English: taken for de" in as_table(german)


def annotated(words, tags, roleset):
    tree = Tree(tags, (Phrase("S", 0, len(tags)), Phrase("NP", 0, 2), Phrase("VP", 2, len(tags))))
    sentence = Sentence.from_tokens(words.split(), tree=tree)
    frame = Frame(roleset, sentence.span(2, 3), (Role("ARG0", sentence.span(0, 2)),))
    return FrameSet(sentence, (frame,))


def test_a_given_tree_or_a_grammar_of_another_language_is_not_stopped():
    gold = annotated(
        "Die Kinder schlafen heute nicht", ("DT", "NN", "VB", "RB", "RB"), "schlafen.01"
    )
    assert other_language(gold.sentence) == "de"
    assert "language" not in cxg.load(parser="gold").comprehend(gold.sentence).extras
    german = cxg.learn([gold], constructions="whole")
    assert "language" not in german.comprehend(gold.text).extras
