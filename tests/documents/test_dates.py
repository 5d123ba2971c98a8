from datetime import date

import pytest

from cxg import CxgError
from cxg.documents.dates import read_date
from cxg.interop import to_events

THURSDAY = "2026-03-12"


def values(grammar, text, today=THURSDAY):
    return [each.value for frameset in grammar.read(text, date=today) for each in frameset.dates]


@pytest.mark.parametrize(
    "text, found",
    [
        ("They met on Tuesday.", "2026-03-10"),
        ("They met on Thursday.", "2026-03-12"),
        ("They met last Thursday.", "2026-03-05"),
        ("They will meet on Tuesday.", "2026-03-17"),
        ("He said on Monday that they would meet on Friday.", "2026-03-09 2026-03-13"),
        ("The trial was postponed until Monday.", "2026-03-16"),
        ("The hearing was moved to Monday.", "2026-03-16"),
        ("The match was delayed from Tuesday to Friday.", "2026-03-10 2026-03-13"),
        ("They moved to Rome on Tuesday.", "2026-03-10"),
        ("Oil fell to $60 three days ago.", "2026-03-09"),
        ("They met last month.", "2026-02"),
        ("They met last week.", "2026-03-02/2026-03-08"),
        ("They met yesterday, and will part next year.", "2026-03-11 2027"),
        ("They met two years ago.", "2024"),
        ("They met in November.", "2025-11"),
        ("They met in June last year.", "2025-06"),
        ("They plan to meet on 3 January.", "2027-01-03"),
        ("They met on Monday, May 18, 2015.", "2015-05-18"),
        ("They met on 2019-04-30, and in the 1960s.", "2019-04-30 1960/1969"),
        ("They met in May 1835. They parted in June.", "1835-05"),
        ("They met in October, 1805, and parted two years later.", "1805-10 1807"),
        ("They met in 1805, and parted the next day.", "1805"),
        ("They met in 1230 BC.", ""),
        ("She left thirty five years ago.", ""),
        ("They met 10 000 years ago.", ""),
        ("They met on February 30, 2020.", ""),
        ("They meet every Tuesday in 2000 homes.", ""),
        ("Theresa May spent the last month there.", ""),
    ],
)
def test_a_date_is_as_precise_as_its_words(bundled, text, found):
    assert values(bundled, text) == found.split()


def test_no_year_is_guessed(bundled):
    assert values(bundled, "They met on Tuesday, on 3 May and in 2019.", None) == ["2019"]


def test_an_event_has_only_its_own_date(bundled):
    rows = to_events(bundled.read("She retired after Tom sold it in 2019.", date=THURSDAY))
    assert rows.set_index("predicate").when_date.dropna().to_dict() == {"sold": "2019"}


@pytest.mark.parametrize(
    "text", ["2026-03-13", "2026-03-13T23:30:00-05:00", "13/3/2026", "Mar 13, 2026"]
)
def test_a_table_may_spell_its_dates_in_many_ways(text):
    assert read_date(text) == date(2026, 3, 13)


@pytest.mark.parametrize("text", ["3/4/2026", "March 2026", "Tuesday", "soon", "1" * 30])
def test_a_date_that_is_open_to_doubt_is_refused(bundled, text):
    with pytest.raises(CxgError, match="cannot read the date"):
        bundled.read("They met.", date=text)
