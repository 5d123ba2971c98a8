"""From the words of a date to its value, by the day on which the text was written.

Constructions find the words, and dateutil knows the calendar. Written on Thursday 2026-03-12:

    met on Tuesday      2026-03-10       last month      2026-02
    will meet Tuesday   2026-03-17       last week       2026-03-02/2026-03-08
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from cxg.fcg.units import InitialStructure, Unit
from cxg.sentence import Sentence, Span

_NAMES = parser.parserinfo()
_YEAR = re.compile(r"(1\d|20)\d\d")
_DECADE = re.compile(r"((?:1\d|20)\d0)['’]?s")
_DAY = re.compile(r"([0-3]?\d)(?:st|nd|rd|th)?")
_NUMERIC = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}")
_LENGTHS = {"year": 4, "month": 7}  # in ISO 8601
_OUTLOOKS = {"back": -1, "ahead": 1}


class Expression(NamedTuple):
    """What a date's words say of it."""

    span: Span
    unit: str  # how precise it is: day, weekday, week, month, year or decade
    year: int | None = None
    month: int | None = None
    day: int | None = None  # of the month, or of the week
    shift: int | None = None  # in units from today; with a month's or day's name, which way
    outlook: int = 0  # which way its clause looks
    anchored: bool = False  # it counts from the last date in the text, as "a year later" does


def read_date(text: str) -> date:
    """A whole date as a table has it. Raises a `ValueError` with the cause.

    >>> read_date("2026-03-10T09:30:00Z") == read_date("10 March 2026") == read_date("3/10/2026 ")
    Traceback (most recent call last):
    ValueError: its day and month could be either way round
    """
    try:
        found: set[date] = {
            parser.parse(text, default=default, ignoretz=True, dayfirst=dayfirst).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for dayfirst in {False, not re.match(r"\s*\d{4}", text)}
        }
    except (ValueError, OverflowError):
        raise ValueError("it is no date") from None
    if len(found) == 1:
        return found.pop()
    first, *_, last = sorted(found)
    if first.year == last.year and (first.month, first.day) == (last.day, last.month):
        raise ValueError("its day and month could be either way round")
    raise ValueError("it does not say which day, month and year it means")


def expressions(sentence: Sentence, structure: InitialStructure) -> list[Expression]:
    """The dates that constructions marked, with neighbours that are one date joined."""
    found: list[Expression] = []
    for new in _marked(sentence, structure):
        last = found[-1] if found else None
        if last and new.span.start < last.span.end:  # a month's year
            continue
        if last and new.span.start - last.span.end <= 1:
            whole = sentence.span(last.span.start, new.span.end)
            is_joined = set(sentence.tokens[last.span.end : new.span.start]) <= {","}
            if is_joined and last.unit == "weekday" and new.month and new.day:
                found[-1] = new._replace(span=whole)
                continue
            if last.month and not last.year and new.unit == "year" and new.shift is not None:
                found[-1] = last._replace(span=whole, shift=new.shift, outlook=0, year=0)
                continue
        if last and last.month and last.year is None and new.month and new.year:
            is_range = new.span.start - last.span.end == 1  # "from March to May 2010"
            year = new.year - (last.month > new.month)
            found[-1] = last._replace(year=year) if is_range else last
        found.append(new)
    return found


def _marked(sentence: Sentence, structure: InitialStructure) -> Iterator[Expression]:
    for word in structure.words:
        features = word.features
        if "/" in word.word or word.word[4:5] == "-":
            with suppress(ValueError):
                day = read_date(word.word if _NUMERIC.fullmatch(word.word) else "")
                span = sentence.span(word.start, word.end)
                yield Expression(span, "day", day.year, day.month, day.day)
                continue
        if ("calendar" in features or "figure" in features) and (one := _at(sentence, word)):
            yield one


def _at(sentence: Sentence, word: Unit) -> Expression | None:
    features, words = word.features, [word, *word.features.get("date-word", ())]
    unit = features.get("calendar", ("",))[0]
    shift = int(features["shift"][0]) if "shift" in features else None
    year = month = day = None
    if month := _NAMES.month(word.word.rstrip(".")):
        for figure in features.get("figure", ()):
            if not day and (digits := _DAY.fullmatch(figure.word)):
                day, words = int(digits[1]), [*words, figure]
        for figure in (*features.get("figure", ()), *features.get("late-figure", ()) * bool(day)):
            if figure.start > word.start and _YEAR.fullmatch(figure.word):
                year, words = int(figure.word), [*words, figure]
        if not (unit or day or year):
            return None
        unit = "day" if day else "month"
    elif unit == "weekday":
        day = _NAMES.weekday(word.word)
    elif "count" in features:
        count = features["count"][0]
        if not (figure := count.features.get("value", (count.word,))[0]).isdecimal():
            return None
        shift = (shift or 0) * int(figure[:6])
    elif shift is None:
        if decade := _DECADE.fullmatch(word.word):
            unit, year = "decade", int(decade[1])
        elif _YEAR.fullmatch(word.word):
            year = int(word.word)
        else:
            return None
    span = sentence.span(min(each.start for each in words), max(each.end for each in words))
    return Expression(span, unit, year, month, day, shift, _outlook(word), "anchor" in features)


def _outlook(word: Unit) -> int:
    unit: Unit | None = word
    while unit and "outlook" not in unit.features:
        unit = unit.parent
    return _OUTLOOKS.get(unit.features["outlook"][0], 0) if unit else 0


def value(said: Expression, today: date | None) -> str | None:
    """A date in ISO 8601, unless it needs a `today` that is not known, or does not exist."""
    try:
        if said.year:
            if said.unit == "decade":  # "the 1800s" may be a century
                return (
                    f"{said.year}/{said.year + (9 if said.year % 100 or said.year >= 2000 else 99)}"
                )
            return _written(date(said.year, said.month or 1, said.day or 1), said.unit)
        return _written(_day(said, today), said.unit) if today else None
    except (ValueError, OverflowError):
        return None


def counted_on(said: Expression, earlier: str | None) -> str | None:
    """The value of "a year later", if the earlier date is at least as precise."""
    if not earlier or "/" in earlier or len(earlier) < _LENGTHS.get(said.unit, 10):
        return None
    return value(said, date.fromisoformat(f"{earlier}-01-01"[:10]))


def _day(said: Expression, today: date) -> date:
    """A day within the period that is meant."""
    shift = said.shift or 0
    if said.month and said.year == 0:  # "in March last year"
        return date(today.year + shift, said.month, said.day or 1)
    if said.month:
        today = today if said.day else today.replace(day=1)
        start, step = date(today.year, said.month, said.day or 1), relativedelta(years=1)
    elif said.unit == "weekday":
        start, step = today + relativedelta(weekday=said.day), relativedelta(weeks=1)
    else:
        moved: date = today + relativedelta(**{f"{said.unit}s": shift})
        return moved
    days: list[date] = [start - step, start, start + step]
    if way := shift or said.outlook:  # "last Tuesday" is never today, but "on Tuesday" may be
        days = [day for day in days if (day - today).days * way >= abs(shift)]
    return min(days, key=lambda day: abs(day - today))


def _written(day: date, unit: str) -> str:
    if unit == "week":
        monday = day - relativedelta(days=day.weekday())
        return f"{monday}/{monday + relativedelta(days=6)}"
    return day.isoformat()[: _LENGTHS.get(unit, 10)]
