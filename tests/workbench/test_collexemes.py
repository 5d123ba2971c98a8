"""Figures that a linguist can quote, and the ways in and out of `cxg search`."""

import csv
import io
import json
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

import cxg
from cxg.corpus import write_corpus
from cxg.errors import InputError
from cxg.workbench.collostructions import preferences
from cxg.workbench.search import Concordancer
from cxg.workbench.sources import Reader

PROSE = (
    "2024 was a good year for all of us in the firm. She gave him a watch.\r\n\r\n"
    '=He sent Zoë a "letter". They told us that it rained. Give me a call!\r\n'
)


def fisher(a, b, c, d):
    return pytest.approx(-math.log10(fisher_exact([[a, b], [c, d]], "greater").pvalue), abs=1e-6)


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4))
def test_a_distinctive_collexeme_is_fishers_exact_test(cells):
    a, b, c, d = cells
    both = preferences(+Counter(give=a, other=c), +Counter(give=b, other=d))
    found = [each for each in both if each.lemma == "give"]
    expected = pytest.approx((a + b) * (a + c) / max(sum(cells), 1))
    if a * d == b * c:
        assert not found
    elif a * d > b * c:
        assert found == [("give", "corpus", a, b, expected, fisher(a, b, c, d))]
    else:
        assert found == [("give", "against", a, b, expected, fisher(b, a, d, c))]


@pytest.mark.parametrize(
    ("pattern", "roleset"),
    [
        ("transitive", "say"),
        ("transitive", "say.01"),
        ("transitive say", ""),
        ("transitive sa*", "say"),
        ("transitive v=said", ""),
    ],
)
def test_a_word_that_is_asked_for_is_tested_against_all_words(dev, pattern, roleset):
    corpus, other = Concordancer(dev[:50]), Concordancer(dev[50:])
    whole = corpus.search("transitive")
    a, said = whole.lemmas["say"], sum(frame.lemma == "say" for s in dev[:50] for frame in s)
    strength = fisher(
        a, said - a, whole.frames - a, whole.searched_frames - whole.frames - said + a
    )
    narrowed = corpus.search(pattern, roleset)
    assert [(each.lemma, each.strength) for each in narrowed.attracted] == [("say", strength)]
    [distinctive] = narrowed.distinctive(other.search(pattern, roleset))
    assert distinctive in whole.distinctive(other.search("transitive"))


def test_a_word_alone_is_not_tested_but_an_ending_is(dev):
    corpus = Concordancer(dev)
    assert corpus.search("say").frames and not corpus.search("say").attracted
    assert corpus.search("*.LV").attracted and corpus.search("v=*ing").attracted


def test_raw_text_gives_a_csv_of_its_hits(tmp_path, cxg_command):
    (text := tmp_path / "news.txt").write_bytes(PROSE.encode("utf-8-sig"))
    cxg_command("search", "double object", text, "-o", table := tmp_path / "hits.csv")
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(table.read_text("utf-8-sig"))))
    assert [(row["id"], row["lemma"], row["ARG2"]) for row in rows[:2]] == [
        (f"{text}:2", "give", "him"),
        (f"{text}:3", "send", "Zoë"),
    ]
    assert [row["text"] for row in rows[1:]] == ['\'=He sent Zoë a "letter".', "Give me a call!"]
    assert "overwrite" in cxg_command("search", "give", text, "-o", text, status=2).stderr


def test_two_corpora_give_their_distinctive_collexemes(toy_corpus, tmp_path, cxg_command):
    toy = list(cxg.read_corpus(toy_corpus))
    write_corpus(toy[:4], first := tmp_path / "first.gold_conll")
    write_corpus(toy[4:], second := tmp_path / "second.gold_conll")
    arguments = "search", "arg0 v ...", "-", "--against", second
    table = cxg_command(*arguments, "-f", "csv", input=first.read_text()).stdout
    rows = {row.pop("lemma"): row for row in csv.DictReader(io.StringIO(table))}
    own, others = (Counter(frame.lemma for s in part for frame in s) for part in (toy[:4], toy[4:]))
    assert rows.keys() == {*own, *others}
    assert (rows["run"]["prefers"], rows["run"]["against"]) == ("against", "4")
    assert float(rows["run"]["strength"]) == fisher(4, 0, others.total() - 4, own.total())
    printed = cxg_command(*arguments, input=first.read_text()).stdout.partition(f"of {second}")[2]
    assert printed.splitlines()[2].split()[:4] == ["run", "4", f"{4 * 7 / 11:.2f}", "0"]
    record = json.loads(cxg_command(*arguments, "--json", input=first.read_text()).stdout)
    assert [each["lemma"] for each in record["distinctive"]] == [*rows]
    assert (record["frames"], record["against"]["frames"]) == (own.total(), others.total())


def test_a_damaged_corpus_is_not_taken_for_prose(toy_corpus, tmp_path):
    (path := tmp_path / "corpus.txt").write_text(toy_corpus.read_text().replace("*))", "*", 1))
    with pytest.raises(InputError, match=r"corpus\.txt:\d"):
        list(Reader()(str(path)))


def test_every_layout_of_a_corpus_is_read_as_one_whatever_its_name(corpora, tmp_path):
    for path in (corpora / "formats").iterdir():
        if "conll05" not in path.name and "standoff" not in path.name:  # each needs a second file
            (renamed := tmp_path / "corpus.txt").write_bytes(path.read_bytes())
            assert next(Reader()(str(renamed))) == next(cxg.read_corpus(renamed)), path
