from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.access.front_matter import declared_limits
from knowledge.access.limits import NOBODY, Limits
from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.readers.front_matter import split


@pytest.mark.parametrize(
    "matter",
    [
        "readers: [hr, no]",
        "readers:\n- hr\n- no\ntitle: Pay",
        "title: a: b\nreaders:\n  - no # comment\n\n  - 'hr'\n",
        "  readers: hr, no\n  title: Pay",
        "Readers：hr，no",
        "readers:[hr,no]",
        "readers: [\n  hr,\n  no,\n]",
        'readers = ["hr", "no"]',
        '"readers": ["hr", "no"]\r\ntitle: Pay\r\n',
        "readers:\t[hr, no]",
    ],
)
def test_readers_as_people_write_them(matter):
    assert declared_limits(matter) == (Limits((("hr", "no"),)), None)


@pytest.mark.parametrize(
    "matter",
    [
        *(f"{key}: [hr]" for key in ("reader", "raeders", "reeders", "readres", "eaders", "读者")),
        *("allowed_readers: [hr]", "reader_groups: [hr]", "title: Pay\n readers: [hr]"),
        *("meta:\n  readers: [hr]", "{readers: [hr]}", "meta: {a: 1, readers: [hr]}"),
        *("- readers: [hr]", "readers [hr]", "readers:", "readers: ~", "readers: [hr"),
        *("readers: {hr: true}", "readers: [[hr]]", "readers: [hr]\nreaders: [all]"),
        *("readers: *hr", "readers: " + "[" * 5000),
    ],
    ids=lambda matter: matter[:30],
)
def test_a_slip_in_readers_closes_the_file(matter):
    limits, error = declared_limits(matter)
    assert limits.audience == NOBODY and error.code == "BAD_FRONT_MATTER"


@pytest.mark.parametrize(
    "line",
    [
        *("expire: 2020-01-01", "expiry_date: 2020-01-01", "efective: 2030-01-01"),
        *("生效日期: 2030-01-01", "expires: soon", "expires: 2026-02-30", "expires: [2026-01-01]"),
        "effective: 2026-02-01\nexpires: 2026-01-01",
    ],
)
def test_a_slip_in_dates_is_told_to_the_files_readers(line):
    limits, error = declared_limits(f"readers: [hr]\n{line}")
    assert limits == Limits((("hr",),)) and error


def test_other_programs_keys_are_left_alone():
    keys = ["title", "date", "headers", "leader", "reviewers", "reading_time", "readme", "experts"]
    matter = "".join(f"{key}: x\n" for key in [*keys, "proofreaders", "render", "effect", "tags"])
    matter += "summary: >\n  For new\n  readers of this guide\nversion: {a: b}\nexpires:\nbad: ['"
    assert declared_limits(matter) == (Limits(), None)


@given(st.text(), st.text(alphabet="ab :[]{}'\"#-\n|>&*!"))
def test_no_neighbouring_text_opens_a_file(before, after):
    limits, _ = declared_limits(f"{before}\nreaders: [hr]\n{after}")
    assert not limits.admits(frozenset(["staff"]))


@pytest.mark.parametrize(
    "value",
    [
        *("2026-01-31", "2026/1/31", "2026.01.31", "20260131", 20260131, " 2026 年 1 月 31 号"),
        *(
            "２０２６－０１－３１",
            "二〇二六年一月三十一日",
            "民國115年1月31日",
            "31/1/2026",
            "1/31/2026",
        ),
        *("31 Jan 2026", "January 31st, 2026", "31st of January 2026", "31-JAN-2026"),
        *("2026-01-31T23:00:00+08:00", "2026/1/31 0:00", datetime(2026, 1, 31, 9), "2026 Jan. 31"),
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


@pytest.mark.parametrize(
    "top",
    [
        *(
            "readers: [hr]",
            "# Pay\n\nreaders: hr",
            "# Pay\n---\nreaders: [hr]\n---",
            "Readers：人事部",
        ),
        *("title: Pay\nreaders:\n  - hr", "--\nreaders: [hr]\n--", "<!-- readers: [hr] -->"),
        *("**Readers:** hr, legal", "```yaml\nreaders: [hr]\n```", "—\nREADERS = [hr]\n—"),
        *("---\ntitle: Pay\n---\nreaders: [hr]", "\ufeff- reader: [hr]", "readers: the hr team"),
    ],
)
def test_a_readers_line_outside_front_matter_is_refused(top):
    with pytest.raises(YoujuError, match="not in its front matter"):
        split(f"{top}\n\nPay is secret.")


@pytest.mark.parametrize(
    "text",
    [
        "# Guide\n\nReaders: please send corrections to the desk.",
        "# Guide\n\nProofreaders: Kim\n\nCard readers: two",
        "# Guide\n\nWrite this:\n\n```\n---\nreaders: [hr]\n---\n```",
        "A line.\n" * 40 + "readers: 200",
    ],
)
def test_other_words_about_readers_are_text(text):
    assert split(text) == ("", text)
