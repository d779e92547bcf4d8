import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.access.front_matter import declared_limits
from knowledge.access.limits import NOBODY, Limits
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
