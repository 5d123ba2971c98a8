import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.corpus import read_corpus
from cxg.english import prose
from cxg.english.layout import LEADING_MARKER
from cxg.english.reading import masked, masked_lines
from cxg.english.text import MAX_TOKENS, refusal, split_sentences, tokenise
from cxg.english.tokenizer import token_bounds, without_typography
from cxg.english.words import plain

PARTS = [
    *" \n\t.!?\"'(),-*1。\u200b\u00a0\u0301\ufeff’👍",
    "Dr.",
    "The ",
    "n't",
    "U.S.",
    "word",
    "don 't",
    "4 p.m. ",
    "1. A",
    *("<p>", "<b", "</b>", "<!--", "-->", "&amp;", "&nbsp;", "â€™", "[4]", "](a)", "**", "pur-\n"),
]
texts = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=40).map("".join)


def visible(text):
    kept = (c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Mn", "Mc", "Me"))
    return "".join("".join(kept).split())


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("SHE DIDN'T SAY IT'S DR. LEE'S.", "SHE DID N'T SAY IT 'S DR. LEE 'S ."),
        ("i dont think im gonna", "i do nt think i m gon na"),
        ("A well-known co-worker's e-mail!!", "A well - known co-worker 's e-mail !!"),
        ("Pay $1,200.50 (5%) by 7:30PM.", "Pay $ 1,200.50 ( 5 % ) by 7:30 PM ."),
        ("Call (713) 853-3989 or 1-800-991-9019.", "Call ( 713 ) 853-3989 or 1-800-991-9019 ."),
        ("See <https://a.example/x-y/?q=1>.", "See < https://a.example/x-y/?q=1 > ."),
        ("Ask jo-ann@a.example, and/or me", "Ask jo-ann@a.example , and / or me"),
        ("J. Lee left the U.S. in Jan. too...", "J. Lee left the U.S. in Jan. too ..."),
        ("“She didn’t—did she?”", "“ She did n’t — did she ? ”"),
        ("Nice👍🏽👩‍👩‍👧 work :)", "Nice 👍🏽👩‍👩‍👧 work :)"),
        ("\ufeffa\u00a0b\tgi\u00adves\u200b \u200b c", "a b gi\u00adves c"),
        ("Le cafe\u0301. Привет, мир!", "Le cafe\u0301 . Привет , мир !"),
        (" \n ", ""),
    ],
)
def test_tokens(text, tokens):
    assert " ".join(tokenise(text).tokens) == tokens


@pytest.mark.parametrize(
    "loose, tight",
    [
        ("They don 't, can ’t, won' t or do n ' t go.", "They don't, can't, won't or don't go."),
        ("It isn`t, wasn;t and DIDN 'T, so I don t.", "It isn't, wasn't and DIDN'T, so I dont."),
        ("I 'm sure it ' s so, we' re in, SHE 'LL go", "I'm sure it's so, we're in, SHE'LL go"),
        ("Zoe\u0308 `s dog doesn\u00a0’t", "Zoë's dog doesn't"),
    ],
)
def test_a_loosely_typed_contraction_is_still_one(loose, tight):
    assert [*map(plain, tokenise(loose).tokens)] == [*tokenise(tight).tokens]


@pytest.mark.parametrize(
    "text", ["Don T. Lee", "They don t-shirts", "an 's' sound", "the boys' re-entry", "Jones' M 16"]
)
def test_other_spaces_stay_between_tokens(text):
    assert not any(" " in t or t.lower() in ("do", "'re", "'m") for t in tokenise(text).tokens)


@given(texts)
def test_tokens_lead_back_to_the_text_and_leave_out_nothing_visible(text):
    sentence, end = tokenise(text), 0
    for token, offset in zip(sentence.tokens, sentence.offsets, strict=True):
        assert offset >= end and text[offset : (end := offset + len(token))] == token
        assert visible(token) or visible(masked(token))
        assert len(token.split()) == 1 or " " not in plain(token)
    mask = masked(text)
    left_out = [*mask]
    for start, end in token_bounds(text):
        left_out[start:end] = " " * (end - start)
    marker = LEADING_MARKER.match(without_typography(mask))
    assert visible(without_typography("".join(left_out))) == visible(marker[0] if marker else "")


@given(st.lists(st.sampled_from([*" .,-'\"(é", "didn't", "José's", "re", "A", "7", "..."])))
def test_typography_alone_changes_no_token(parts):
    typed = "".join(parts)
    fancy = typed.translate(str.maketrans({"'": "’", '"': "“", " ": "\u00a0\u200b", "-": "–"}))
    fancy = unicodedata.normalize("NFD", fancy)
    assert [*map(plain, tokenise(fancy).tokens)] == [*map(plain, tokenise(typed).tokens)]


def test_tokens_are_nearly_those_of_the_treebank(corpora):
    lines = (corpora / "ewt" / "dev.txt").read_text("utf-8").splitlines()
    gold = read_corpus(corpora / "ewt" / "dev.gold_conll.xz")
    same = [tokenise(line).tokens == each.tokens for line, each in zip(lines, gold, strict=True)]
    assert sum(same) / len(same) > 0.94


def test_the_limit_is_exact():
    assert refusal(tokenise("a " * MAX_TOKENS)) is None
    assert "5,001 tokens" in refusal(tokenise("a " * (MAX_TOKENS + 1))).error


@pytest.mark.parametrize(
    "marked",
    [
        "Sarah gives\nPeter a watch. |He thanks\nher",
        "A Heading\n \n|No final stop\n\n\n|Done.",
        "Dr. Lee met J. K. Smith, e.g. The Boss, at 5 p.m. on Jan. 3. |They ate.",
        "She lives in the U.S. |He read No. 5 of U.S. News.",
        '"Why?" she asked. |"Go." |(He went.) |Well... maybe!',
        "“Stop.”\u00a0|She stopped.\u200b |it is late. |so late",
        "Buy:\n|- Milk\n|• bread\n\n|1. Mix it\n|2. Bake it.",
        "He was born in\n1984. |It cost 3.50 at a.example.com. |So did I. |Then we left.",
        "Trade closed at 4 p.m. |Investors sold. |It opens at 9 a.m. |Maria Lopez will speak.",
        "At 4 p.m. I left. |It shut at 4 p.m. New York time, 9 p.m. GMT, or 5 a.m. Monday.",
        "He joined Acme Inc. |Shares rose in the U.S. |Prices fell. |The U.S. Marines left.",
        "Acme Corp. Chairman Lee left Warner Bros. Pictures and St. Louis in May.",
        "Storm damages bridge\n|The road was shut.\n|Markets fall\r\n|Investors sold.",
        "STORM HITS U.S.\n|Lee shut it.\n\n|Mayor Quits After Vote\n|Lee left.",
        "Storm damages bridge\n|Maria Lopez, who runs the ferry, said that trade\nhad doubled.",
        "Last week Sarah gave\nJames a watch and\nThe Times.",
        "Sarah gives\nPeter a new watch. |Kim gives Lee a pen.",
        "She left. |She saw\nLee, who had not been there for years.",
        "Monks built the mill.[4] |Soldiers burned it.[5][a] |It rose.[citation needed] |It fell.",
        "They left. [7] |We came.⁴ |I saw.12 |It ended.<sup>[3]</sup> |[4] shows it.[^1] |Go.",
        "The plant in Aurora, Ill. closed in May. |He was ill. |He went to Mass. |Tom stayed.",
        "She joined the Dept. of Agric. & Fish. last spring. |I met Tom. |he left.",
        "We saw Paris. |great city. |Thanks. |will do",
        "Add 2 tsp. salt. |See ch. 4 in J. Biol. Chem. today. |Atty. Gen. Lee spoke.",
        "Plan:\n|1. hire Tom\n|2. fire Bob",
        "Plan:\n|1.hire Tom\n|2.fire Bob\n\n|-hire Tom\n|-fire Bob\n\n|\uf0b7 eat\n|\uf0b7 sleep",
        "Monks built it.[4]|Soldiers came.[4]: 12 |They left.[iv] |We stayed.(2) |It fell.",
        "Plan\n|- hire Tom\n|- fire Bob\n  who is late\n  |+ pay him\n|The rest can wait.",
        "Do:\r\n|a) hire Tom\r\n|b) fire Bob\n\n|i. eat\n|ii. sleep\n\n|A. Hire Tom\n|B. Fire Bob",
        "The plan that the board had drawn up in the spring of that year\n- and lost - failed.",
        "**He left. |She stayed.** |<i>Go.</i> |&ldquo;Stop.&rdquo; |â€œNo.â€\x9d |Fine.",
        "猫が寝る。|犬が走る。",
    ],
)
def test_sentences(marked):
    expected = [part.strip().strip("\u200b") for part in marked.split("|")]
    assert list(split_sentences(marked.replace("|", ""))) == expected


@given(texts)
def test_sentences_lead_back_to_the_text_however_it_arrives(text):
    whole = list(prose.sentences([text]))
    assert all(text.startswith(sentence, offset) for offset, sentence in whole)
    mask = "".join(mask for _, mask in masked_lines([text]))
    assert visible("".join(mask[at : at + len(each)] for at, each in whole)) == visible(mask)
    assert list(prose.sentences(iter(text))) == whole


@pytest.mark.parametrize("width", [40, 72])
def test_hard_wrapping_moves_almost_no_boundary(corpora, width):
    lines = (corpora / "ewt" / "dev.txt").read_text("utf-8").splitlines()
    lines = [line for line in lines if len(line) > width and len([*split_sentences(line)]) == 1]
    wrapped = [textwrap.fill(line, width, break_long_words=False) for line in lines]
    assert sum(len([*split_sentences(text)]) > 1 for text in wrapped) < 0.01 * len(lines)


def test_an_endless_sentence_is_let_go():
    _, sentence = next(prose.sentences(iter(lambda: "word " * 10_000, None)))
    assert prose.MAX_CHARACTERS < len(sentence) < 1.1 * prose.MAX_CHARACTERS


def test_a_stray_space_hides_no_negation(bundled):
    frames = {frame.roleset: frame for frame in bundled.comprehend("They don 't want the job.")}
    assert "don.01" not in frames
    assert ("ARGM-NEG", "n 't") in [(role.label, role.text) for role in frames["want.01"].roles]
