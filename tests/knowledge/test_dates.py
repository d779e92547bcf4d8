from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.figures import figures


@pytest.mark.parametrize(
    "value",
    [
        *("2026-01-31", "2026/1/31", "2026.01.31", "20260131", 20260131, " 2026 年 1 月 31 号"),
        *("２０２６－０１－３１", "二〇二六年一月三十一日", "二○二六年一月三十一日", "2026年1月31"),
        *("民國115年1月31日", "民國115/01/31", "2026.1.31日", "2026年1-31"),
        *("31 Jan 2026", "January 31st, 2026", "31st of January 2026", "31-JAN-2026"),
        *("2026-01-31T23:00:00+08:00", "2026/1/31 0:00", datetime(2026, 1, 31, 9), "2026 Jan. 31"),
        *("31/1/2026", "1/31/2026", "2026_01_31", "2026 1 31", "2026–01–31", "Jan-31-2026"),
    ],
)
def test_spellings_of_a_date(value):
    assert parse_date(value) == date(2026, 1, 31)


@pytest.mark.parametrize("value", ["", "2026", "2026-01", "26-01-31", "2026-31-01", "today", True])
def test_what_is_no_date(value):
    with pytest.raises(YoujuError, match="not a date"):
        parse_date(value)


def test_an_ambiguous_date_says_what_it_could_mean():
    assert parse_date("02/02/2026") == date(2026, 2, 2)
    with pytest.raises(YoujuError, match="2026-01-02 or 2026-02-01"):
        parse_date("01/02/2026")


@given(st.dates(date(1000, 1, 1)), st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%Y%m%d"]))
def test_any_day_survives_its_spelling(day, form):
    assert parse_date(day.strftime(form)) == day


@given(
    st.dates(date(1912, 1, 1), date(2999, 1, 1)),
    st.sampled_from(["%Y/%m/%d", "%d %B %Y", "%Y年%m月%d日"]),
)
def test_a_setting_and_a_text_read_a_day_alike(day, form):
    [found] = figures(f"From {day.strftime(form)}, it applies.")
    assert found.value == parse_date(day.strftime(form)).isoformat()


def test_a_year_of_the_republic_is_read_in_a_text_too():
    assert [figure.value for figure in figures("自民國115年1月31日起")] == ["2026-01-31"]
