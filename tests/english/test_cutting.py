import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from cxg.english import cutting
from cxg.english.special_cases import SPECIAL_CASES

PARTS = """( ) " , . : ; - / ' $ % 1 25 a D U.S e word n't 's km www.a.com -- ... ☺"""
parts = st.sampled_from(PARTS.split()) | st.sampled_from(sorted(SPECIAL_CASES))
runs = st.lists(parts, min_size=1, max_size=5)


@pytest.fixture(scope="module")
def by_spacy():
    tokenizer = Tokenizer(
        Vocab(),
        {word: [{"ORTH": part} for part in parts] for word, parts in SPECIAL_CASES.items()},
        prefix_search=cutting.PREFIX.match,
        suffix_search=cutting.SUFFIX.search,
        infix_finditer=cutting.INFIX.finditer,
        token_match=re.compile(f".{{{cutting.LONGEST_CUT}}}").match,
        url_match=cutting.UNCUT.fullmatch,
        max_cache_size=0,  # or a run's tokens would depend on what was cut before
    )
    return lambda run: tuple(token.text for token in tokenizer(run))


@settings(max_examples=1000)
@given(runs.map("".join))
def test_any_run_is_cut_as_spacy_cuts_it(by_spacy, run):
    assert cutting.cut(run) == by_spacy(run)


def test_the_treebank_is_cut_as_spacy_cuts_it(by_spacy, corpora):
    distinct = set((corpora / "ewt" / "train.txt").read_text("utf-8").split())
    assert [run for run in distinct if cutting.cut(run) != by_spacy(run)] == []


def test_new_words_do_not_pile_up():
    for number in range(30_000):
        cutting.cut(f"w{number}x")
    assert cutting._cut.cache_info().currsize <= 20_000


def test_comprehending_needs_no_spacy_and_leaves_lemminflect_whole():
    code = """
import sys, cxg
from concurrent.futures import ThreadPoolExecutor
from cxg.english.inflection import inflect
with ThreadPoolExecutor(4) as threads:
    forms = threads.map(inflect, ["go", "do", "see", "eat"], ["VBD"] * 4)
assert [*forms] == ["went", "did", "saw", "ate"]
assert cxg.load().comprehend("She didn't unfrobnicate the gizmoids.").frames
assert inflect("frobnicate", "VBG") == "frobnicating"
assert not {"spacy", "torch", "lemminflect"} & {*sys.modules}
import lemminflect.config, spacy
assert spacy.tokens.Token.has_extension("inflect") and lemminflect.config.lemma_lu_fn
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
